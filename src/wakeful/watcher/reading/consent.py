"""Finding consent banners, but not a page that is about cookies or sells them."""

import re
from collections.abc import Iterator

import re2
from selectolax.lexbor import LexborNode

from wakeful.fetch.prices import read_price

# fmt: off
_COOKIES = (
    "cookie", "çerez", "куки", "クッキー", "쿠키", "eväste", "ciasteczk", "informasjonskaps", "kakor",
    "süti", "témoins", "traceurs", "تعريف الارتباط", "कुकी", "คุกกี้",
)
_PRIVACY = (
    "privac", "consent", "datenschutz", "privatsphäre", "einwillig", "vie privée",
    "confidentialité", "prywatno", "конфиденциальн", "隐私", "プライバシー",
    "tracking",
)
_DATA = (
    *(word for word in _PRIVACY if word not in ("consent", "einwillig")),
    "gdpr", "your data", "personal data", "our partners", "ihre daten", "vos données", "nos partenaires",
)
"""Consent may be to anything, such as an operation. These say that it is to tracking."""
# fmt: on
_VENDORS = (
    "#onetrust-consent-sdk, #onetrust-banner-sdk, #onetrust-pc-sdk, #CybotCookiebotDialog, #cmpbox,"
    "#usercentrics-root, #didomi-host, #didomi-notice, .qc-cmp2-container, #truste-consent-track, #klaro,"
    "[id^=sp_message_container], .osano-cm-window, .cc-window, #cc-main, .cky-consent-container, .cky-modal,"
    "#cookie-law-info-bar, .cmplz-cookiebanner, #iubenda-cs-banner, #BorlabsCookieBox, #tarteaucitronRoot,"
    "#axeptio_overlay, .fc-consent-root, #hs-eu-cookie-confirmation, #shopify-pc__banner, #coiOverlay,"
    "#cookiescript_injected, #termly-code-snippet-support, #moove_gdpr_cookie_info_bar"
)
_ANY_SIGN = re2.compile(
    "|".join([f"(?i:gdpr|{'|'.join(_COOKIES + _PRIVACY)})", *re.findall(r"[\w-]{5,}", _VENDORS)]).encode()
)
"""Every page's markup is searched for these, and RE2 does it in one quick pass."""
_SUSPECTS = (
    "[id*=cookie i], [class*=cookie i], [id*=consent i], [class*=consent i], [id*=gdpr i], [class*=gdpr i],"
    "[id*=privacy i], [class*=privacy i], [aria-label*=cookie i], [role$=dialog], dialog, [style*=fixed]"
)
_BUTTONS = "button, [role=button], input[value], a[onclick], a[href='#'], a[class*=btn], a[class*=button]"
_BANNER_NAME = re.compile(r"banner|bar\b|notice|popup|modal|overlay|dialog|toast|fixed|message|alert")
_DOCUMENT_NAME = re.compile(r"policy|statement|declaration|table|article|product|recipe")
_TALK = re.compile(
    r"\b(?:us(?:es?|ing) (?:\w+ ){0,3}cookies|verwende|nutz|utili[sz]|usa(?:mos)?\b|gebruik|używa|korzyst"
    r"|использ|använder|bruker|bruger|kullan)|使用|利用|사용|" + "|".join(_PRIVACY)
)
_ANSWER = re.compile(
    r"(?:(?:i|yes,?|yes,? i|ich|alle[sn]?|tout|tümünü|我|全部|すべて|모두) ?|j['\u2019])?(?:cookies )?"
    r"(?:ok(?:ay)?\b|got it|understand|understood|allow\b|agree\b|reject|decline|dismiss|accept(?!able)"
    r"|akzept|akcept|acept|accett|aceit|zustimm|stimme zu|einverstanden|verstanden|ablehnen|refuser"
    r"|(?:ai )?compris|d['\u2019]accord|rechaz|entend|de acuerdo|concordo|rifiut|ho capito|akkoord|zgadzam"
    r"|zaakcept|godkänn|godta|hyväksy|kabul|souhlas|приня|принима|соглас|понятно|同意|接受|承諾|동의|수락"
    r"|قبول|موافق|स्वीकार|ยอมรับ)"
)
_LONGEST_BANNER = 3000
_LONGEST_UNNAMED = 700
_MOST_SUSPECTS = 200
_CLIMB = 4


def consent_banners(body: LexborNode, markup: bytes) -> list[LexborNode]:
    if not _ANY_SIGN.search(markup):
        return []
    on_topic = any(_mentions(_words(heading), _COOKIES) for heading in body.css("h1"))
    suspects = {node.mem_id: node for node in body.css(_SUSPECTS)}
    named = [
        node for node in list(suspects.values())[-_MOST_SUSPECTS:] if _is_banner(node, on_topic=on_topic)
    ]
    return [*body.css(_VENDORS), *named, *_unnamed(body)]


def _is_banner(node: LexborNode, *, on_topic: bool) -> bool:
    """`on_topic` says that the page itself is about cookies, so that talk of them proves little."""
    text, name = _words(node), _name(node)
    if len(text) > _LONGEST_BANNER or _holds_content(node):
        return False
    asks, floats = any(_answers(node, f"{_BUTTONS}, a")), _BANNER_NAME.search(name) is not None
    prominent = floats or "consent" in name
    is_section = on_topic or node.tag == "section" or node.css_matches("h2, h3, table")
    if _DOCUMENT_NAME.search(name) and not (asks and prominent):
        return False
    if not _mentions(text, _COOKIES):
        # A dialog about a new privacy policy is news, unless its name says otherwise.
        if not asks or not _mentions(name, ("cookie", "consent", "gdpr")):
            return False
        about_data = _mentions(text + name, _DATA)
        return (about_data and floats) if is_section else (about_data or (floats and "consent" in name))
    talks = _TALK.search(text) is not None
    if not talks and (price := read_price(text)) and price.currency:
        return False
    return asks or (prominent and talks and (not is_section or _mentions(name, ("banner", "dialog"))))


def _unnamed(body: LexborNode) -> Iterator[LexborNode]:
    """From a button that agrees, outwards for as long as all that is added is about cookies or privacy."""
    for button in _answers(body, _BUTTONS):
        banner, known = None, ""
        for node in _ancestors(button):
            text = _words(node)
            if len(text) > _LONGEST_UNNAMED or _holds_content(node) or _DOCUMENT_NAME.search(_name(node)):
                break
            more = text.replace(known, "").strip()
            if banner and more and (len(more) > 60 or not _mentions(more, _COOKIES + _PRIVACY)):
                break
            if _mentions(text.replace(_words(button), ""), _COOKIES) and _TALK.search(text):
                banner, known = node, text
        if banner and not read_price(known):
            yield banner


def _ancestors(node: LexborNode) -> Iterator[LexborNode]:
    for _ in range(_CLIMB):
        if node.parent is None or node.parent.tag in ("body", "main", "article"):
            return
        yield (node := node.parent)


def _answers(node: LexborNode, controls: str) -> list[LexborNode]:
    labelled = ((button, _words(button) or button.attrs.get("value") or "") for button in node.css(controls))
    return [button for button, label in labelled if len(label) < 40 and _ANSWER.match(label.lower())][-10:]


def _holds_content(node: LexborNode) -> bool:
    if node.css_matches("body, main, [role=main], article"):
        return True
    return node.css_matches("h1") and "dialog" not in _name(node)


def _name(node: LexborNode) -> str:
    attributes = node.attrs
    names = (attributes.get(name) or "" for name in ("id", "class", "role", "aria-label", "style"))
    return f"{node.tag} {' '.join(names)}".lower()


def _words(node: LexborNode) -> str:
    return " ".join(node.text(separator=" ").lower().split())


def _mentions(text: str, words: tuple[str, ...]) -> bool:
    return any(word in text for word in words)
