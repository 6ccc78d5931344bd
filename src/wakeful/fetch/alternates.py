"""The other languages that a page names for itself."""

from selectolax.lexbor import LexborHTMLParser

from wakeful.fetch.responses import Response

# A feed or a PDF in another language is no version of the page.
ANNOTATION = 'link[hreflang][rel~="alternate" i]:is(:not([type]), [type*="html" i])'


def annotations_in(tree: LexborHTMLParser, response: Response) -> list[tuple[str, str]]:
    """Each `hreflang` of a `<link>` or a Link header, with its address. Both are as written."""
    tags = [(node.attrs.sget("hreflang"), node.attrs.sget("href")) for node in tree.css(ANNOTATION)]
    headers = [
        (link["hreflang"], link["url"])
        for link in response.links
        if "hreflang" in link and "alternate" in link.get("rel", "alternate").lower().split()
    ]
    return [(code.strip(), address.strip()) for code, address in tags + headers]
