"""A parsed page, and which of its elements count."""

from collections.abc import Iterable

from selectolax.lexbor import LexborHTMLParser, LexborNode

from wakeful.fetch.hidden import hidden_elements
from wakeful.fetch.text import markup_of, remove
from wakeful.watcher.reading.consent import consent_banners
from wakeful.watcher.reading.patterns import PREFIX
from wakeful.watcher.reading.readings import Unreadable
from wakeful.watcher.reading.selectors import is_path
from wakeful.watcher.reading.spec import Spec

_DEEPEST = 5000
_NESTING = (b"div", b"section", b"article", b"blockquote", b"pre", b"ul", b"ol", b"dl")
_CHROME = "nav, header, footer, aside, [role=navigation], [role=banner], [role=contentinfo]"
# Written out, since after `:is(…)` lexbor takes a space for `>`.
_OWN_PARTS = ", ".join(
    f"{whole} {part}" for whole in ("article", "section") for part in ("header", "footer", "aside")
)


class Page:
    def __init__(self, html: str, spec: Spec) -> None:
        markup = markup_of(html)
        if _nests_too_deep(markup):
            raise Unreadable(f"The page leaves more than {_DEEPEST:,} elements open, so it cannot be read.")
        self.tree = LexborHTMLParser(markup)
        if self.tree.body is None:
            raise Unreadable("The page is made of frames. Watch the address of the frame that you want.")
        self.body = self.tree.body
        self.title = next((node.text() for node in self.tree.tags("title") if not _in_drawing(node)), "")
        self.has_scripts = any(
            "json" not in node.attrs.sget("type") for node in self.tree.tags("script")
        ) or bool(self.tree.tags("noscript"))
        ignores = [entry for entry in spec.ignore if not entry.startswith(PREFIX) and not is_path(entry)]
        ignored = [node for entry in ignores for node in self.body.css(entry) if node.tag != "body"]
        self._hidden = [*hidden_elements(self.tree), *consent_banners(self.body, markup)]
        self._ignored = ignored
        self._unseen = ids_within([*self._hidden, *ignored])

    def remove_noise(self) -> None:
        """Comes after every search, since it shifts what `:nth-child` or `+` finds."""
        remove([*self._hidden, *self._ignored])

    def shows(self, node: LexborNode) -> bool:
        return node.mem_id not in self._unseen

    def select(self, selector: str) -> list[LexborNode]:
        """The outermost matches. If all are hidden, as on a closed tab, they are what was meant."""
        matches = [self.body if node.tag == "html" else node for node in self.tree.css(selector)]
        if matches and not any(map(self.shows, matches)):
            around = ids_around(matches)
            self._hidden = [node for node in self._hidden if node.mem_id not in around]
            self._unseen = ids_within([*self._hidden, *self._ignored])
        return outermost(filter(self.shows, matches))

    def main(self) -> list[LexborNode]:
        return outermost(filter(self.shows, self.body.css("main, [role=main]")))

    def chrome(self) -> list[LexborNode]:
        """What a site puts around every page. A header with the page's heading is more than that."""
        own = {node.mem_id for node in self.body.css(_OWN_PARTS)}
        own |= ids_around(self.body.css("h1"))
        return [node for node in self.body.css(_CHROME) if node.mem_id not in own]


def _nests_too_deep(markup: bytes) -> bool:
    """Parsing takes the square of the depth, so that is guessed beforehand."""
    if (tags := markup.count(b"<")) <= _DEEPEST or tags - 2 * markup.count(b"</") <= _DEEPEST:
        return False
    return sum(markup.count(b"<" + tag) - markup.count(b"/%b>" % tag) for tag in _NESTING) > _DEEPEST


def _in_drawing(title: LexborNode) -> bool:
    return title.parent is not None and title.parent.tag not in ("head", "body", "div")


def outermost(nodes: Iterable[LexborNode]) -> list[LexborNode]:
    """Of nodes in the page's order, those that are not inside another, once each."""
    nodes = list(nodes)
    if len(nodes) < 2:
        return nodes
    kept, covered = [], set[int]()
    for node in nodes:
        if node.mem_id not in covered:
            kept.append(node)
            covered.update(inner.mem_id for inner in node.traverse())
    return kept


def ids_within(nodes: Iterable[LexborNode]) -> set[int]:
    """Nodes are told apart by id, because `==` compares their HTML."""
    ids: set[int] = set()
    for node in nodes:
        if node.mem_id not in ids:
            ids.update(inner.mem_id for inner in node.traverse())
    return ids


def ids_around(nodes: Iterable[LexborNode]) -> set[int]:
    """Those of the nodes and their ancestors."""
    ids: set[int] = set()
    for start in nodes:
        node: LexborNode | None = start
        while node is not None and node.mem_id not in ids:
            ids.add(node.mem_id)
            node = node.parent
    return ids
