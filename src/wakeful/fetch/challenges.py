"""Tells a bot test from a page. A test says little, so any page with much to say is let through at once."""

import html
import re
from typing import NamedTuple

_MAX_BYTES = 500_000
_MAX_TAGS = 800
_MAX_TEXT = 2_000
# For a page that is served as a success, and that no vendor's markup gives away.
_MAX_PLEA = 500
_MAX_LINKS = 8

_TOKEN = re.compile(
    r"<!--.*?(?:-->|\Z)|<(script|style|svg|title)\b[^>]*+(?<!/)>(?:[^<]++|<(?!/\1))*+|</?[a-z!?][^>]*+>?",
    re.DOTALL,
)
_INLINE = re.compile(r"</?(?:a|b|i|em|strong|span|code|q)\b")
# Only what the test itself has, and not the sensors that the same vendors put in every page.
_VENDOR_MARKUP = (
    # Cloudflare
    "_cf_chl_opt",
    "cf-browser-verification",
    "__cf_chl_jschl_tk__",
    "__cf_chl_captcha_tk__",
    "/cdn-cgi/l/chk_",
    "/orchestrate/chl_page/",
    # Akamai
    "sec-if-cpt-container",
    "/_sec/cp_challenge/",
    "/_sec/verify?provider=interstitial",
    # Imperva
    "_incapsula_resource?cwudnsai",
    "_incapsula_resource?swudnsai",
    "distil_r_captcha",
    # DataDome
    "captcha-delivery.com/c.js",
    "captcha-delivery.com/i.js",
    "captcha-delivery.com/captcha/",
    "captcha-delivery.com/interstitial/",
    # HUMAN, once PerimeterX
    'id="px-captcha"',
    "/captcha.js?a=",
    # AWS WAF, Sucuri, Anubis, DDoS-Guard, SiteGround, Amazon and Google
    "window.gokuprops",
    "sucuri_cloudproxy_js",
    'id="anubis_challenge"',
    "/cmd/anubis/static/js/main.mjs",
    "/.well-known/ddos-guard/js-challenge/",
    "/.well-known/sgcaptcha/",
    "/errors/validatecaptcha",
    "getelementbyid('captcha');if(e){e.focus();}",
)
# These are a test only when the page has nothing else, not even a title.
_SENSORS = ("_incapsula_resource", "awswaf.com/", "window.kpsdk", "/tspd/")
_VENDOR_TITLE = re.compile(
    r"attention required! \| cloudflare|.* used cloudflare to restrict access.*|please wait\W+cloudflare"
    r"|ddos-guard|vercel security checkpoint|sucuri website firewall - .*"
    r"|access to this page has been denied\.?"
)
_WAITING_TITLE = re.compile(
    r"(?:just a moment|one moment, please|un (?:instant|momento)|einen moment|nur einen moment|um momento"
    r"|even geduld|один момент|请稍候|しばらくお待ちください|pardon our interruption"
    r"|robot check|bot verification|human verification|captcha|client challenge)\W*"
)
_PLEA = re.compile(
    r"(?:^|[.!?:] )"
    r"(?:sorry, |please |to continue, (?:please )?|we (?:just )?(?:need|have) to |we(?:'re| are) )*+"
    r"(?:(?:verify|confirm|prove|mak(?:e|ing) sure|check)(?:ing)? (?:that )?you(?: are|'re) "
    r"(?:an? )?(?:human|real person|not a (?:ro)?bot)"
    r"|(?:checking|verifying) (?:your browser|(?:if|that) (?:the site|your) connection is secure)"
    r"|are you (?:a )?(?:human|robot)\?|robot or human\?|press (?:&|and) hold to confirm"
    r"|(?:complete|solve) (?:the|this|a) (?:captcha|security check)"
    r"|enable (?:javascript and cookies to continue|js and disable any ad blocker)"
    r"|wait while (?:we (?:verify|check) (?:your browser|(?:that )?you\b)|your request is being verified)"
    r"|performing security verification|our systems have detected unusual traffic"
    r"|(?:request unsuccessful\. )?incapsula incident id"
    r"|the requested url was rejected\. please consult with your administrator"
    r"|(?:as you were browsing|something about your browser).{0,80} made us think you were a bot"
    r"|(?:bitte )?bestätigen sie, dass sie (?:ein mensch|kein roboter)|ihr browser wird (?:über|ge)prüft"
    r"|(?:veuillez )?(?:vérifi|confirm)e[rz] que vous (?:êtes (?:un )?humain|n'êtes pas un robot)"
    r"|vérification de votre navigateur"
    r"|(?:verifi(?:ca|que)|confirm[ae]) que (?:eres|es|usted es|você é) (?:un )?(?:ser )?humano"
    r"|подтвердите, что вы (?:человек|не робот)"
    r")",
    re.MULTILINE,
)
_DENIAL = re.compile(r"^(?:access denied|you have been blocked|request (?:blocked|rejected))", re.MULTILINE)
_DENIED_AS_A_BOT = re.compile(
    r"your support id is|captcha|automated|reference #\d+\.[0-9a-f]|unusual (?:traffic|activity)"
)
_CONTENT = re.compile(
    r"""<article|<textarea(?![^<>]*captcha)|<input[^<>]*(?:type|name)=["']?(?:email|password)"""
)


class _Page(NamedTuple):
    """All in lower case."""

    title: str
    text: str
    markup: str


def may_be_a_challenge(body: bytes) -> bool:
    """Rules out most pages before they are even decoded."""
    return len(body) <= _MAX_BYTES and body.count(b"</", 0, 50_000) <= _MAX_TAGS / 2


def is_challenge_page(source: str, *, ok: bool) -> bool:
    """`ok` is whether the status was a success, which earns a page the benefit of the doubt."""
    page = _short_page(source.lower())
    if page is None:
        return False
    if any(mark in page.markup for mark in _VENDOR_MARKUP) or _VENDOR_TITLE.fullmatch(page.title):
        return True
    if not page.text and not page.title:
        return any(sensor in page.markup for sensor in _SENSORS)
    is_waiting = _WAITING_TITLE.fullmatch(page.title) is not None
    if is_waiting and (not ok or len(page.text) <= len(page.title)):
        return True
    if _has_content(page) or (ok and len(page.text) > _MAX_PLEA):
        return False
    words = f"{page.title}\n{page.text}"
    return bool(_PLEA.search(words) or (_DENIAL.search(words) and _DENIED_AS_A_BOT.search(words)))


def _has_content(page: _Page) -> bool:
    return page.markup.count("<a ") > _MAX_LINKS or _CONTENT.search(page.markup) is not None


def _short_page(source: str) -> _Page | None:
    """None as soon as it proves too long for a test. That is why this is not left to an HTML parser."""
    title = ""
    words: list[str] = []
    tags: list[str] = []
    position = length = 0
    for token in _TOKEN.finditer(f"{source}<br>"):
        between = source[position : token.start()]
        length += len(between.strip())
        if length > _MAX_TEXT or len(tags) > _MAX_TAGS:
            return None
        words.append(between)
        tags.append(token[0])
        position = token.end()
        if token[1] == "title" and not title:
            title = token[0].partition(">")[2][:_MAX_PLEA]
    ends = ("" if _INLINE.match(tag) else "\n" for tag in tags)
    text = "".join(re.sub(r"\s+", " ", piece) + end for piece, end in zip(words, ends, strict=True))
    return _Page(" ".join(_tidy(title).split()), _tidy(text), "".join(tags))


def _tidy(text: str) -> str:
    lines = html.unescape(text).replace("\u2019", "'").split("\n")
    return "\n".join(" ".join(line.split()) for line in lines if line.strip())
