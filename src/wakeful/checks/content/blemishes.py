"""Text that was never meant for the reader: placeholders, a template's leftovers and garbled characters."""

import re
from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import NamedTuple

from wakeful.checks.blocks import CODE, Block
from wakeful.checks.content.sentences import sentence_at

_URL = re.compile(r"(?<!\]\()(?:https?://|www\.)\S+")
_OPENING_QUOTES = frozenset("\"'`\u2018\u201c\u201e\u00ab")
_MOST = 3


class Kind(NamedTuple):
    rule: str
    cues: tuple[str, ...]
    """A text with none of these is not searched."""
    pattern: re.Pattern[str]
    topic: str
    """The words of a page that is about such things."""
    is_jargon: bool = False
    """Any page that shows code may mean it."""


def _kind(rule: str, cues: Sequence[str], pattern: str, topic: str, is_jargon: bool = False) -> Kind:
    return Kind(rule, tuple(cues), re.compile(pattern, re.MULTILINE), topic, is_jargon)


_VALUE = r"(?:undefined|NaN|Invalid Date)"
_TEMPLATES = "templat|syntax|variable|placeholder|jinja|liquid|handlebars|mustache|interpolat|expression"
_SCRIPTS = "javascript|typescript|floating.point|ieee|not a number|tostring|stringif|variable"
_ENCODINGS = "mojibake|encod|utf-8|unicode|charset|character set"
# What Windows-1252 and Latin-1 show for the later bytes of a UTF-8 character.
_TAIL = f"[\x80-\xbf{bytes(range(0x80, 0xA0)).decode('cp1252', 'ignore')}]"
MUSTACHE = _kind("template-leftover", ["{{"], r"\{\{[-<%#/ ]{0,3}[A-Za-z_.$][^{}\n]{0,80}\}\}", _TEMPLATES)
KINDS = (
    _kind(
        "placeholder-text",
        ["psum", "IPSUM", "sit amet", "adipis"],
        r"(?i)lorem ipsum(?:,? dolor|\.?$| [|\u2013-])|dolor sit amet|consectetur,? adipis",
        "placeholder text|dummy text|filler text|typesetting|generator|cicero",
    ),
    _kind(
        "placeholder-text",
        [" here", " HERE", " Here", "WordPress", "n example page"],
        r"(?i)\[(?:insert|add|your) [\w ]{1,30} here\]|^(?:insert |add )?(?:your )?(?:text|title|headline|"
        r"content|description|tagline) (?:goes )?here[.!]?$|just another wordpress site"
        r"|this is your first post\. edit or delete it|this is an example page\. it.s different",
        "placeholder|default|tagline",
    ),
    _kind(
        "placeholder-text",
        [
            "laceholder",
            "LACEHOLDER",
            "ummy text",
            "ample text",
            "ame]",
            "AME]",
            "[Insert",
            "[insert",
            "[INSERT",
        ],
        r"(?i)^(?:this is (?:just )?(?:a |some )?)?(?:placeholder|dummy|sample) (?:text|copy|content)"
        r"(?: goes)?(?: here)?[.!]?$"
        r"|\[(?:placeholder[\w ]{0,20}|(?:your|company|client|product) name|insert [\w ]{1,30})\]",
        "templat|replace|placeholder",
        is_jargon=True,
    ),
    _kind(
        "todo-marker",
        ["TODO", "TBD", "FIXME"],
        r"(?<![\w/.-])(?<!\b[Aa] )(?<!\b[Tt]he )(?:(?:TODO|FIXME|TBD)(?=:|\(\w)|(?<![A-Z] )(?:TBD|FIXME|TODO)"
        r"(?![\w/-]|\.\w| [A-ZÁÉÍÓÚ]{2}| (?i:lists?|comments?|items?|files?|markers?|apps?|notes?"
        r"|stands|means"
        r"|el|la|los?|las|en|por|para|incluido|sobre|o)\b))",
        "comment|marker|keyword|abbreviation|linter",
    ),
    MUSTACHE,
    _kind("template-leftover", ["{%", "<%"], r"\{%-? ?[a-z][^{}\n]{0,80}%\}|<%=[^<>\n]{1,80}%>", _TEMPLATES),
    _kind("template-leftover", ["${"], r"\$\{[A-Za-z_][\w.]{0,60}\}", _TEMPLATES, is_jargon=True),
    _kind(
        "template-leftover",
        ["%", "*|"],
        r"%%[a-z_]{3,30}%%|(?<![\w%])%[A-Z]{2,20}_[A-Z_]{2,20}%(?!\\)|\*\|[A-Z_]{3,30}\|\*"
        r"|(?<=[A-Za-z,] )%(?:\d\$|\(\w{1,30}\))?[sd](?=[ ,.!]|$)",
        f"{_TEMPLATES}|format|printf|substitut",
        is_jargon=True,
    ),
    _kind("template-leftover", ["[object "], r"\[object (?:Object|Promise)\]", _SCRIPTS),
    _kind("template-leftover", ["undefined", "NaN"], rf"[$€£¥] ?{_VALUE}\b|\b{_VALUE} ?[%€]", _SCRIPTS),
    _kind(
        "template-leftover",
        ["undefined", "NaN", "Invalid Date"],
        rf"(?:^|(?<=[:|\u2013-] )|(?<=\bby )|(?<=\bon )|(?<=Hello )|(?<=Hi )|(?<=Dear )"
        rf"|(?<=Hello, )|(?<=Hi, )"
        rf"|(?<=Welcome, )|(?<=back, )|(?<=\bof )){_VALUE}(?=$|[.!,]| [|\u2013-])|\b{_VALUE}[ /]{_VALUE}\b"
        rf"|\b{_VALUE} (?:items|results|reviews|comments|stars|left|in stock|min read|\w{{3,8}} ago)\b",
        _SCRIPTS,
        is_jargon=True,
    ),
    _kind(
        "unrendered-markup",
        ["[/", '="', "=\u201d", "=\u2033", "[vc_", "[et_pb", "[gallery"],
        r"\[/[a-z][\w-]{2,30}\]|\[[a-z][\w-]{2,30} [a-z_]{1,30}=[\"\u201d\u2033][^\[\]\n]{0,200}\]"
        r"|\[(?:vc_\w{1,30}|et_pb_\w{1,30}|gallery)\]",
        "shortcode|bbcode|syntax",
        is_jargon=True,
    ),
    _kind(
        "unrendered-markup",
        ["**", "](", "## ", "```"],
        r"(?<![\w*])\*\*[^\W\d_][^*\n]{1,80}(?<! )\*\*(?![\w*])|\[[^\[\]\n]{1,80}\]\((?:https?://"
        r"|/)[^\s()]{0,200}\)"
        r"|^#{2,6} \w+|^```",
        "markdown|syntax|asterisk",
    ),
    _kind(
        "unrendered-markup",
        ["</", "<br"],
        r"</(?:p|a|b|em|strong|span|div|li|h[1-6])>|<br ?/?>",
        r"html|markup|\btags?\b|element",
        is_jargon=True,
    ),
    _kind("garbled-text", ["\ufffd"], "\ufffd+", f"{_ENCODINGS}|replacement character"),
    _kind(
        "garbled-text",
        [*"ÃÂÐÑÅÄ", "â€", "â\x80", "â\u201a", "â\u201e", "ðŸ", "ï»", "ï¿", "ã\x81", "ã\u0192", "ä\xb8", "çš"],
        rf"(?=[Â-ð])(?:(?<![A-Z])[ÃÂ]{_TAIL}|Ã[\x80-\x9f¡-ª¬-º¼-¿]|(?<=[a-z])[ÅÄ]{_TAIL}|(?<=[a-z\d.,:])[ÂÃ] "
        rf"|â[€\x80\u201a\u201e]{_TAIL}?|ðŸ|ï»¿|ï¿½|(?:[ÐÑ]{_TAIL}){{2}}|(?:[ã-é]{_TAIL}{{2}}){{2}})",
        _ENCODINGS,
    ),
    _kind(
        "garbled-text",
        ["&"],
        r"&(?:amp|nbsp|quot|apos|lt|gt|copy|reg|euro|hellip|[mn]dash|[lr][sd]quo|[lr]aquo|szlig"
        r"|[A-Za-z](?:acute|grave|uml|circ|tilde|cedil)|#\d{2,6}|#x[\da-fA-F]{2,5});",
        "entit(?:y|ies)|escap|html|xml|ampersand",
    ),
)


class Wording:
    """Blocks of one page, searched as one text."""

    def __init__(self, blocks: Sequence[Block]) -> None:
        self._blocks = blocks
        prose = "\n".join([block.prose for block in blocks])
        self.prose = _URL.sub(CODE, prose) if "://" in prose or "www." in prose else prose

    def blemishes(self, kinds: Sequence[Kind]) -> Iterator[tuple[str, str]]:
        """Each rule with a sentence that breaks it."""
        for kind in kinds:
            if any(cue in self.prose for cue in kind.cues) and not (kind.is_jargon and self.code):
                spans = [found.span() for found in kind.pattern.finditer(self.prose)]
                used = [span for span in spans if self.prose[span[0] - 1 : span[0]] not in _OPENING_QUOTES]
                if used and not self._is_about(kind):
                    yield from ((kind.rule, sentence_at(self.prose, *span)) for span in used[:_MOST])

    @cached_property
    def code(self) -> str:
        """The blocks that are code, or hold some."""
        return "\n".join([block.text for block in self._blocks if block.text != block.prose])

    def _is_about(self, kind: Kind) -> bool:
        if self.code:
            beside = "\n".join([block.prose for block in self._blocks if block.text != block.prose])
            if len(kind.pattern.findall(self.code)) > len(kind.pattern.findall(beside)):
                return True
        mentions = re.findall(kind.topic, kind.pattern.sub(" ", self.prose).lower())
        return len(mentions) >= (1 if self.code else 2)


def has_cue(text: str) -> bool:
    return any(cue in text for kind in KINDS for cue in kind.cues)
