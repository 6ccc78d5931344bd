"""Reading the files in `forms/`. Each defines patterns, as `name = pattern`, with indented lines running on.

| Written | Means |
| --- | --- |
| `post/posts` | one of these words |
| `NUMBER` | a token that `tokens` found, which brings its value |
| `<name>` | another pattern |
| `a | b`, `(a b)`, `[a]`, `a*` | either, a group, optional, any number of times |
| `a+<or>` | a list: `a`, `a or a`, `a, a or a` |
| `{text}` | brings this value, and takes no word |
| `slot:a` | keeps what `a` brings under this name |
| `&a`, `!a` | only if `a` comes next, or does not |
| `~` | a doubtful reading, which counts only if there is no better one |
"""

import re
from collections import deque
from functools import cache
from importlib.resources import files

from wakeful.triggers.grammar.parser import Choice, Form, Mark, Pattern, Peek, Repeat, Series, Slot, Token

_COMMENT = re.compile(r"^ *#.*", re.M)
_DEFINITION = re.compile(r"^([\w-]+) += (.*(?:\n+ .*)*)", re.M)
_SYMBOL = re.compile(r"\{[^}]*\}|<[\w-]+>|\w+:|!=|[()\[\]|*+&!~]|[^\s()\[\]|*+]+")


class Forms:
    def __init__(self, text: str) -> None:
        self._sources: dict[str, str] = dict(_DEFINITION.findall(_COMMENT.sub("", text)))
        self._patterns: dict[str, Pattern] = {}
        self.words: set[str] = set()
        """Every word that a pattern spells out."""
        for name in self._sources:
            self.pattern(name)

    def pattern(self, name: str) -> Pattern:
        if name not in self._patterns:
            symbols = deque([*_SYMBOL.findall(self._sources[name]), ")"])
            self._patterns[name] = Form(self._choice(symbols))
            assert not symbols, f"The brackets of {name} do not pair up."
        return self._patterns[name]

    def _choice(self, symbols: deque[str]) -> Pattern:
        """Reads up to the closing bracket, and takes that too."""
        options: list[Pattern] = []
        while True:
            steps = []
            while symbols[0] not in ("|", ")", "]"):
                steps.append(self._step(symbols))
            options.append(steps[0] if len(steps) == 1 else Series(steps))
            if symbols.popleft() != "|":
                return options[0] if len(options) == 1 else Choice(options)

    def _step(self, symbols: deque[str]) -> Pattern:
        if symbols[0] in ("&", "!"):
            wanted = symbols.popleft() == "&"
            return Peek(self._step(symbols), wanted=wanted)
        if symbols[0].endswith(":"):
            return Slot(symbols.popleft()[:-1], self._step(symbols))
        item = self._item(symbols)
        if symbols[0] not in ("*", "+"):
            return item
        if symbols.popleft() == "*":
            return Repeat(item)
        # Commas alone make no list: in "when a post changes, deploy" the last word is no second event.
        comma = Token([","])
        middle, last = Repeat(Series([comma, item])), [Repeat(comma, once=True), self._item(symbols), item]
        return Series([item, Repeat(Series([middle, *last]))])

    def _item(self, symbols: deque[str]) -> Pattern:
        symbol = symbols.popleft()
        if symbol in ("(", "["):
            inner = self._choice(symbols)
            return inner if symbol == "(" else Repeat(inner, once=True)
        if symbol == "~":
            return Mark(doubt=1)
        if symbol.startswith("{"):
            return Mark((symbol[1:-1],))
        if symbol.startswith("<") and symbol.endswith(">"):
            return self.pattern(symbol[1:-1])
        names = symbol.split("/")
        self.words.update(name for name in names if not name.isupper())
        return Token(names)


@cache
def load_forms(*names: str) -> Forms:
    folder = files(__package__) / "forms"
    return Forms("\n".join((folder / f"{name}.txt").read_text(encoding="utf-8") for name in names))


def trigger_forms() -> Forms:
    return load_forms("sentences", "things", "verbs", "conditions", "idioms", "watches")
