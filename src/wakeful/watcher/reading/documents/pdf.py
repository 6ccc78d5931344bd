"""The text of a PDF."""

import threading
from contextlib import closing

import pypdfium2

from wakeful.watcher.reading.readings import Unreadable

MAX_PAGES = 1000
_MAX_CHARACTERS = 10_000_000
_LOCKED = (pypdfium2.raw.FPDF_ERR_PASSWORD, pypdfium2.raw.FPDF_ERR_SECURITY)
# PDFium crashes if two threads call it at once, even for different documents.
_ONE_AT_A_TIME = threading.Lock()


def pdf_lines(body: bytes) -> list[str]:
    if b"%PDF-" not in body[:1024]:
        raise Unreadable("The server calls the body a PDF, but it is not one.")
    # PDFium would mend a part of a file into a document with fewer pages.
    if b"%%EOF" not in body.rstrip(b"\0\r\n ")[-1024:]:
        raise Unreadable("The PDF is cut off before its end.")
    try:
        with _ONE_AT_A_TIME, closing(pypdfium2.PdfDocument(body)) as document:
            text = _text(document)
    except pypdfium2.PdfiumError as error:
        if error.err_code in _LOCKED:
            raise Unreadable("The PDF is encrypted. Watch a copy that opens without a password.") from None
        raise Unreadable("The PDF is damaged.") from None
    if not text.strip():
        raise Unreadable("The PDF has no text, perhaps only scanned images. Watch a version with text.")
    # PDFium's mark for a hyphen at which it joined two lines.
    return text.replace("\ufffe", "").splitlines()


def _text(document: pypdfium2.PdfDocument) -> str:
    if len(document) > MAX_PAGES:
        raise Unreadable(f"The PDF has {len(document):,} pages. Watch one with at most {MAX_PAGES:,}.")
    pages: list[str] = []
    room = _MAX_CHARACTERS
    for page in document:
        with closing(page), closing(page.get_textpage()) as words:
            room -= words.count_chars()
            if room < 0:
                raise Unreadable(f"The PDF has over {_MAX_CHARACTERS:,} characters. Watch a shorter one.")
            pages.append(words.get_text_range())
    return "\n".join(pages)
