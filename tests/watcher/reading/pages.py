"""Readings of pages that are given as text."""

from wakeful.fetch.responses import Response
from wakeful.watcher.reading.comparison import compare
from wakeful.watcher.reading.packing import pack, unpack
from wakeful.watcher.reading.reader import read
from wakeful.watcher.reading.spec import Spec

URL = "https://rival.example/shop/pricing"


def spec_of(**fields):
    return Spec.parse({"url": URL, **fields})


def page(body, encoding="utf-8", charset="utf-8"):
    html = f"<!doctype html><html><body>{body}</body></html>".encode(encoding)
    return Response(URL, 200, {"Content-Type": f"text/html; charset={charset}"}, html, 0)


def reading(body, **fields):
    return read(page(body), spec_of(**fields))


def change(before, after, **fields):
    return compare(unpack(pack(reading(before, **fields))), reading(after, **fields), spec_of(**fields))
