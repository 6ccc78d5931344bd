"""Links on one page whose words say nothing, or that search engines are told not to follow."""

from typing import NamedTuple

from selectolax.lexbor import LexborNode

from wakeful.checks.pages import Page
from wakeful.fetch.urls import origin_of, resolve_if_valid

_MOST = 5
_TRIMMED = " .…:!>»«<→←\u203a\u2039[]()。"
_VAGUE_BY_LANGUAGE = (
    "here|click|click here|right here|go here|see here|tap here|this|this link|this page|link|more|read more",
    "learn more|see more|view more|find out more|more info|more information|read on|continue reading",
    "hier|hier klicken|klicken sie hier|klick hier|mehr|mehr erfahren|mehr lesen|weiterlesen|mehr dazu",
    "ici|cliquez ici|cliquer ici|en savoir plus|lire la suite|voir plus|ce lien",
    "aquí|clic aquí|haz clic aquí|haga clic aquí|pincha aquí|leer más|ver más|más información|saber más",
    "aqui|clique aqui|saiba mais|leia mais|ver mais|qui|clicca qui|leggi di più|leggi tutto|scopri di più",
    "klik hier|lees meer|lees verder|meer info|här|klicka här|läs mer|klik her|læs mere|les mer|lue lisää",
    "tutaj|kliknij tutaj|więcej|czytaj więcej|zde|více",
    "здесь|тут|подробнее|читать далее|нажмите здесь|детальніше|هنا|اضغط هنا|انقر هنا|المزيد|اقرأ المزيد",
    "こちら|ここ|ここをクリック|詳しくはこちら|詳細はこちら|もっと見る|続きを読む",
    "这里|点击这里|更多|了解更多|阅读更多|這裡|點擊這裡|여기|더보기|더 보기|자세히 보기",
)
_VAGUE = frozenset("|".join(_VAGUE_BY_LANGUAGE).split("|"))


class Anchors(NamedTuple):
    vague: tuple[tuple[str, str], ...]
    """The words, and where they lead."""
    nofollow: tuple[str, ...]
    follows_none: bool


def anchors_at_fault(page: Page) -> Anchors | None:
    vague: dict[tuple[str, str], None] = {}
    for link in page.tree.tags("a"):
        if _is_vague(words := link.text()) and not _says_more(link) and (target := _inside(link, page)):
            vague[" ".join(words.split()), target] = None
            if len(vague) == _MOST:
                break
    links = page.tree.css('a[rel~="nofollow" i]:not([rel~="ugc" i], [rel~="sponsored" i])')
    nofollow = dict.fromkeys(target for link in links if (target := _inside(link, page)))
    follows_none = page.tree.css_matches('meta[name="robots" i][content*="nofollow" i]')
    anchors = Anchors(tuple(vague), tuple(nofollow)[: 2 * _MOST], follows_none)
    return anchors if any(anchors) else None


def _is_vague(words: str) -> bool:
    return " ".join(words.lower().split()).strip(_TRIMMED) in _VAGUE


def _says_more(link: LexborNode) -> bool:
    """A label or an image may, and `more` or `this` set as code is a name."""
    nodes = list(link.traverse())
    labels = [node.attrs.sget(name).strip() for node in nodes for name in ("aria-label", "alt")]
    return (
        "aria-labelledby" in link.attrs
        or any(label and not _is_vague(label) for label in labels)
        or any(node and node.tag in ("code", "tt", "kbd") for node in (link.parent, *nodes))
    )


def _inside(link: LexborNode, page: Page) -> str | None:
    """Where it leads, if that is another address on the site."""
    target = resolve_if_valid(page.base, link.attrs.sget("href")[:2000]) if "href" in link.attrs else None
    return target if target and target != page.url and origin_of(target) == origin_of(page.url) else None
