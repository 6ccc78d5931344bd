"""The simple selectors that match an element, those likeliest to outlive a redesign first."""

import re
from functools import lru_cache

from wakeful.watcher.proposing.structure.elements import Element

_LABELS = ("itemprop", "data-testid", "data-test", "data-test-id", "data-qa", "data-cy")
_TELLING_TAGS = frozenset(
    {
        "h1",
        "h2",
        "h3",
        "h4",
        "h5",
        "h6",
        "main",
        "article",
        "table",
        "th",
        "dt",
        "dd",
        "time",
        "blockquote",
        "ins",
    }
)
_LONGEST = 60
_MOST_CLASSES = 12

# What build tools make up: `css-1x9kq`, `sc-bdVaJa`, `a8Fk2`, `:r1:`, `post-88213`.
_GENERATED = re.compile(
    r"^(?:css|sc|jsx|svelte|astro|emotion|jss|framer)-|^[_:\d]|\d{3}|(?<![A-Za-z])[A-Za-z]+\d+[A-Za-z]|\d[a-z]\d"
    r"|[A-Z][a-z]?[A-Z][a-z]?[A-Z]|^[a-z]{1,2}[A-Z][a-zA-Z]{2,4}$|^[a-z]{1,2}\d*$"
)
# A CSS module's class, `Plan_price__a8Fk2` or `_price_1x9kq_12`, keeps its first part from build to build.
_MODULE = re.compile(r"([A-Za-z][A-Za-z-]*_[A-Za-z][A-Za-z-]*__)[\w-]{5,6}|(_[A-Za-z-]+_)[a-z\d]{5}_\d+")
# Classes that say how an element looks today, and not what it is.
_STYLING = re.compile(
    r"[:\[/!.]|^-?(?:[mp][trblxyse]?|[whzd]|min|max|gap|space|text|font|fw|fs|bg|border|ring|shadow|rounded|flex"
    r"|grid|col|row|items|justify|align|self|order|leading|tracking|opacity|overflow|inline|display|top|left"
    r"|right|bottom|size|divide|transition|duration|scale|is|has|u)(?:-|$)|^(?:block|relative|absolute|container"
    r"|group|uppercase|italic|truncate|clearfix|active|selected|current|featured|popular|highlight(?:ed)?|odd"
    r"|even|first|last|small|large|bold|center|wrapper|inner)$"
)
_WORD = re.compile(r"[A-Z]?[a-z]{3,}")
_UNSAFE = re.compile(r"^-?\d|^-$|[^\w-]")


def hooks(element: Element) -> list[str]:
    return [*lasting_hooks(element), *_passing_hooks(element)]


def lasting_hooks(element: Element) -> list[str]:
    """Those that say what the element is."""
    attributes = element.node.attributes
    name = attributes.get("id")
    found = [f"#{identifier(name)}"] if name and _is_meaningful(name) and not name[-1].isdigit() else []
    for label in _LABELS:
        if (value := attributes.get(label)) and len(value) <= _LONGEST:
            found.append(f'[{label}="{_quoted(value)}"]')
    for name in _classes(element):
        if module := _MODULE.fullmatch(name):
            found.append(f'[class*="{module[1] or module[2]}"]')
        elif _is_meaningful(name):
            found.append(f".{identifier(name)}")
    if element.tag in _TELLING_TAGS:
        found.append(element.tag)
    marks = [name for name in attributes if name.startswith("data-") and name not in _LABELS]
    return found + [
        f"[{identifier(name)}]" for name in marks[:3] if _is_meaningful(name.removeprefix("data-"))
    ]


def generated_hooks(element: Element) -> list[str]:
    """The site's next build may change these, so even a position is better."""
    return [f".{identifier(name)}" for name in _classes(element) if _is_generated(name)]


def _passing_hooks(element: Element) -> list[str]:
    names = [name for name in _classes(element) if not _is_meaningful(name) and not _is_generated(name)]
    tag = [] if element.tag in _TELLING_TAGS else [identifier(element.tag)]
    return tag + [f".{identifier(name)}" for name in names]


def hook_words(element: Element) -> set[str]:
    """What the page's author called the element: `plan` and `price`, for `.planPrice`."""
    return words_in(" ".join(lasting_hooks(element)))


def words_in(selector: str) -> set[str]:
    words = {word.lower().removesuffix("s") for word in _WORD.findall(selector)}
    words |= {"price"} if words & {"cost", "amount", "fee"} else set()
    return words - {"data", "clas", "testid", "test", "itemprop", "div", "span", "nth", "child", "not"}


def identifier(name: str) -> str:
    """`name` as CSS must have it after `.` or `#`."""
    return _UNSAFE.sub(lambda match: "".join(map(_escaped, match[0])), name)


def _escaped(character: str) -> str:
    # An `@` would be read as the start of a field's attribute, so it too is given by its number.
    plain = (
        character.isascii() and character.isprintable() and not character.isdigit() and character not in "@ "
    )
    return f"\\{character}" if plain else f"\\{ord(character):06x}"


def _quoted(value: str) -> str:
    return re.sub(r"[^\w ./:-]", lambda match: _escaped(match[0]), value)


def _classes(element: Element) -> list[str]:
    return [name for name in element.classes[:_MOST_CLASSES] if len(name) <= _LONGEST]


def _is_generated(name: str) -> bool:
    return _GENERATED.search(name) is not None


@lru_cache(maxsize=4096)
def _is_meaningful(name: str) -> bool:
    return len(name) <= _LONGEST and not _is_generated(name) and not _STYLING.search(name)
