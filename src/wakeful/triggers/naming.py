"""What an explanation calls a name: plain words where they can mean nothing else, or the name in quotes."""

import re
from collections.abc import Iterable, Mapping
from itertools import chain

from wakeful.triggers.catalog import KINDS, Field
from wakeful.triggers.inventory import Inventory
from wakeful.triggers.keys import parse_key
from wakeful.triggers.locales import language_name, normal_locale
from wakeful.triggers.operators import Scalar
from wakeful.triggers.wording import MEDIA, is_identifier, spoken, verbatim

_JOINING_WORDS = frozenset(
    ("and", "or", "nor", "either", "neither", "not", "is", "when", "than", "change", "changes", "form")
)
_OTHER_SUBJECTS = frozenset((*(kind.subject.partition(" ")[2] for kind in KINDS.values()), *MEDIA.values()))
_ONE_TOKEN = re.compile(r"[\w\[\]@*-]+(?:[./][\w\[\]@*-]+)*", re.ASCII)
_PLAIN_PHRASE = re.compile(r"[^\W_]+(?: [^\W_]+){0,7}")
_COMMON_LOCALE = re.compile(r"[a-z]{2,3}(?:-(?:[a-z]{2}|[0-9]{3}|han[st]|latn|cyrl))?")


def called(value: Scalar, field: Field, inventory: Inventory) -> str:
    """A value of this field."""
    name = str(value)
    match field.names:
        case "contentType":
            # `a video changes` is said of a file.
            is_taken = spoken(name) in _OTHER_SUBJECTS
            return verbatim(name) if is_taken else _in_words(name, inventory.content_types)
        case "form":
            return _in_words(name, inventory.forms)
        case "locale":
            return _language(name)
        case "routine":
            return _title(name, inventory.routines)
        case "watch":
            return _title(name, inventory.watches)
    return field_called(name, inventory) if field.type == "list" and field.parts_of else verbatim(value)


def field_called(name: str, inventory: Inventory) -> str:
    return _in_words(name, set(chain(*inventory.content_types.values(), *inventory.forms.values())))


def value_name(key: str) -> str:
    """`plans[Lite].price` as `Lite price`. The row is a page's own text, so escape it before showing it."""
    _, row, field = parse_key(key)
    return f"{row} {spoken(field)}".strip() or key


def is_plain_phrase(words: str) -> bool:
    """Whether it can stand in a sentence with no quotes."""
    return bool(_PLAIN_PHRASE.fullmatch(words)) and _JOINING_WORDS.isdisjoint(words.lower().split())


def bare(name: str) -> str:
    """A hostname, a file, a branch or a key needs no quotes while it is one word."""
    return name if _ONE_TOKEN.fullmatch(name) and name not in _JOINING_WORDS else verbatim(name)


def _in_words(name: str, known: Iterable[str]) -> str:
    """`blog post` stands for the one known name that reads so; if there is none, for `blogPost`."""
    words = spoken(name)
    if not is_identifier(name) or _JOINING_WORDS.intersection(words.split()):
        return verbatim(name)
    first, *rest = words.split()
    camel_case = first + "".join(word[0].upper() + word[1:] for word in rest)
    owners = [other for other in known if spoken(other) == words] or [camel_case]
    return words if owners == [name] else verbatim(name)


def _language(locale: str) -> str:
    normal = normal_locale(locale)
    is_named = _COMMON_LOCALE.fullmatch(normal) and language_name(normal) != normal
    return language_name(normal) if is_named else verbatim(locale)


def _title(key: str, titles: Mapping[str, str]) -> str:
    by_id = f"with the id {verbatim(key)}"
    if key not in titles:
        return by_id
    is_shared = list(titles.values()).count(titles[key]) > 1
    return f"{verbatim(titles[key])} {by_id}" if is_shared else verbatim(titles[key])
