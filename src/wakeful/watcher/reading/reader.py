"""From what a server answered to what a spec watches in it."""

import re

from selectolax.lexbor import LexborNode

from wakeful.fetch.responses import Response
from wakeful.fetch.text import BREAK, break_lines, remove
from wakeful.watcher.reading.documents.reader import read_document
from wakeful.watcher.reading.extraction import find_sources, read_values
from wakeful.watcher.reading.items import CLOSE, OPEN, mark_items
from wakeful.watcher.reading.lines import marked_text, tidy
from wakeful.watcher.reading.page import Page, outermost
from wakeful.watcher.reading.readings import Missing, NeedsScripts, Reading, Unreadable
from wakeful.watcher.reading.selectors import is_path
from wakeful.watcher.reading.spec import Spec

_LONGEST_TITLE = 500
_LONGEST_SHELL = 300
_PLACEHOLDER = re.compile(
    r"(?:loading|please wait|one moment|wird geladen|lädt|laden|chargement|cargando|carregando|caricamento"
    r"|ładowanie|загрузка|読み込み中|加载中|로딩 ?중)(?:[\w ,]{0,30}(?:\.\.\.|…)|,? please wait|[.!]?)"
    r"|skip to (?:main )?content|.*(?:(?:enable|requires?|needs?|without|turn on|activer?z?|activa|habilita) javascript"
    r"|javascript (?:is |must be )?(?:required|disabled|enabled|aktivieren)).*|\W*",
    re.IGNORECASE,
)
_NEEDS_SCRIPTS = "The page is empty until its scripts have run, so it needs a browser."


def read(response: Response, spec: Spec, *, rendered: bool = False) -> Reading:
    """Raises `Missing`, `Unreadable` or `NeedsScripts`.

    `rendered` says that a browser has run the scripts, so a selected element that is empty really is.
    """
    return read_document(response, spec) or _read_html(response, spec, rendered=rendered)


def _read_html(response: Response, spec: Spec, *, rendered: bool) -> Reading:
    if spec.select and is_path(spec.select):
        raise Missing(f"`{spec.select}` is a JSONPath, but the address gives an HTML page.")
    page = Page(response.text, spec)
    title = page.tree.css_first("title:not(svg title)")
    scripted = page.tree.css_matches("script:not([type*=json]), noscript")
    selection = page.select(spec.select) if spec.select else page.main()
    sources = find_sources(page, selection or [page.body], spec, response.url) if spec.extract else None
    remove(page.left_out)
    marked = _marked(selection) if spec.select else _main_content(page, selection, scripted=scripted)
    waiting = scripted and _is_placeholder(marked if selection or not spec.select else _outside_chrome(page))
    try:
        if spec.select and not selection:
            raise Missing(f"`{spec.select}` finds nothing on the page.")
        values = read_values(sources, spec) if sources else {}
    except Missing:
        _refuse_if_blank(page, waiting=waiting and not rendered, scripted=scripted)
        raise
    if not values and (waiting or not marked.strip(" \n" + BREAK)):
        _refuse_if_blank(page, waiting=waiting and not (rendered and spec.select), scripted=scripted)
    return Reading(
        "html", marked_text(marked, spec), tidy(title.text()[:_LONGEST_TITLE]) if title else "", values
    )


def _refuse_if_blank(page: Page, *, waiting: bool, scripted: bool) -> None:
    if waiting:
        raise NeedsScripts(_NEEDS_SCRIPTS)
    if not tidy(page.body.text()):
        raise NeedsScripts(_NEEDS_SCRIPTS) if scripted else Unreadable("The page has no text.")


def _marked(roots: list[LexborNode]) -> str:
    for root in roots:
        mark_items(break_lines(root))
    if len(roots) == 1:
        return roots[0].text()
    # Like matches are a list too, unless they are bare lines, which mean something only by their place.
    texts = [root.text() for root in roots]
    if (
        all(root.tag not in ("p", "span", "td", "dd") for root in roots)
        and len({root.tag for root in roots}) == 1
    ):
        return "".join(OPEN + text + CLOSE for text in texts)
    return BREAK.join(texts)


def _main_content(page: Page, main: list[LexborNode], *, scripted: bool) -> str:
    marked = _marked(main)
    if not _is_placeholder(marked):
        return marked
    chrome = page.chrome()
    rest = _outside_chrome(page)
    if main and scripted and len(rest) < 10 * _LONGEST_SHELL and len(tidy(rest)) < _LONGEST_SHELL:
        return marked
    # With no scripts to fill the page, its header and footer are all that it has to say.
    return rest if scripted or tidy(rest[: 100 * _LONGEST_SHELL]) else _marked(outermost(chrome))


def _outside_chrome(page: Page) -> str:
    remove(page.chrome())
    return _marked([page.body])


def _is_placeholder(marked: str) -> bool:
    if len(marked) > 100 * _LONGEST_SHELL:
        return False
    lines = [line for piece in marked.split(BREAK, 200) if (line := tidy(piece))]
    return all(len(line) < _LONGEST_SHELL and _PLACEHOLDER.fullmatch(line) for line in lines)
