"""From what a server answered to what a spec watches in it."""

from selectolax.lexbor import LexborNode

from wakeful.fetch.responses import Response
from wakeful.fetch.text import BREAK, break_lines, remove
from wakeful.watcher.reading.documents.reader import read_document
from wakeful.watcher.reading.extraction import find_sources, read_values
from wakeful.watcher.reading.items import CLOSE, OPEN, mark_items
from wakeful.watcher.reading.lines import marked_text, tidy
from wakeful.watcher.reading.page import Page, outermost
from wakeful.watcher.reading.readings import Missing, NeedsScripts, Reading, Unreadable
from wakeful.watcher.reading.shells import is_placeholder, is_slight
from wakeful.watcher.reading.spec import Spec
from wakeful.watcher.reading.vanishing import nothing_found

_LONGEST_TITLE = 500
_BARE_LINES = ("p", "span", "td", "dd")


def read(response: Response, spec: Spec, *, rendered: bool = False, has_baseline: bool = False) -> Reading:
    """Raises `Missing`, `Unreadable` or `NeedsScripts`.

    `rendered` says that a browser has run the scripts, so a selected element that is empty really is.
    With `has_baseline`, a page may have none of its single values, and `compare` tells whether that is news.
    """
    return read_document(response, spec) or _read_html(
        response, spec, rendered=rendered, has_baseline=has_baseline
    )


def _read_html(response: Response, spec: Spec, *, rendered: bool, has_baseline: bool) -> Reading:
    page = Page(response.text, spec)
    selection = page.select(spec.select) if spec.select else page.main()
    sources = find_sources(page, selection or [page.body], spec) if spec.extract else None
    page.remove_noise()
    if spec.select and not selection:
        _refuse_shell(page, _without(page.chrome(), page))
        raise Missing(f"`{spec.select}` finds nothing on the page.")
    marked = _marked(selection) if spec.select else _main_content(page, selection)
    try:
        values = read_values(sources, spec) if sources else {}
        if sources and not values and not has_baseline:
            raise nothing_found(spec)
    except Missing:
        _refuse_shell(page, marked)
        raise
    # Values may be in attributes or JSON-LD, where they need no text around them.
    if not values and not (rendered and spec.select and not tidy(marked)):
        _refuse_shell(page, marked)
    return Reading("html", marked_text(marked, spec), tidy(page.title[:_LONGEST_TITLE]), values)


def _refuse_shell(page: Page, marked: str) -> None:
    if not is_placeholder(marked):
        return
    if page.has_scripts:
        raise NeedsScripts("The page is empty until its scripts have run, so it needs a browser.")
    if not tidy(marked) and not tidy(page.body.text()):
        raise Unreadable("The page has no text.")


def _marked(roots: list[LexborNode]) -> str:
    for root in roots:
        mark_items(break_lines(root))
    texts, tags = [root.text() for root in roots], {root.tag for root in roots}
    # Like matches are a list too, unless they are bare lines, which mean something only by their place.
    if len(texts) > 1 and len(tags) == 1 and tags.isdisjoint(_BARE_LINES):
        return "".join(OPEN + text + CLOSE for text in texts)
    return BREAK.join(texts)


def _main_content(page: Page, main: list[LexborNode]) -> str:
    marked = _marked(main)
    if not is_placeholder(marked):
        return marked
    chrome = page.chrome()
    rest = _without(chrome, page)
    if page.has_scripts:
        return marked if main and is_slight(rest) else rest
    # With no scripts to fill the page, its header and footer may be all that it has to say.
    return _marked(outermost(chrome)) if is_placeholder(rest) and not tidy(rest) else rest


def _without(chrome: list[LexborNode], page: Page) -> str:
    remove(chrome)
    return _marked([page.body])
