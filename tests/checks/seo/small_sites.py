"""Pieces of small sites. `@/` in a body or a header stands for the site's own address."""

from dataclasses import replace

from tests.sites import Reply, link, page

NOINDEX = '<meta name="robots" content="noindex">'
LIVE = "https://example.com"


def canonical(href):
    return f'<link rel="canonical" href="{href}">'


def refresh(url, seconds=0):
    return f'<meta http-equiv="refresh" content="{seconds}; url={url}">'


def good(path, *body, head=""):
    return page(f"<p>All about {path}</p>", *body, title=f"On {path}", head=canonical(f"@{path}") + head)


def home(*paths):
    return good("/", *map(link, paths))


def text(body):
    return Reply(body, type="text/plain")


def disallow(path, agent="*"):
    return text(f"User-agent: {agent}\nDisallow: {path}")


def urlset(*entries):
    """An entry is an address, or an address and more markup."""
    pairs = [(entry, "") if isinstance(entry, str) else entry for entry in entries]
    urls = "".join(f"<url><loc>{url}</loc>{more}</url>" for url, more in pairs)
    names = 'xmlns="http://www.sitemaps.org/schemas/sitemap/0.9" xmlns:xhtml="http://www.w3.org/1999/xhtml"'
    return Reply(f'<?xml version="1.0"?><urlset {names}>{urls}</urlset>', type="application/xml")


def publish(site, pages):
    for path, answer in pages.items():
        reply = Reply(answer) if isinstance(answer, str) else answer
        site.pages[path] = replace(
            reply,
            body=reply.body.replace("@/", site.url) if isinstance(reply.body, str) else reply.body,
            headers={name: value.replace("@/", site.url) for name, value in reply.headers.items()},
        )


def rules(findings):
    return " ".join(sorted(finding.rule for finding in findings))
