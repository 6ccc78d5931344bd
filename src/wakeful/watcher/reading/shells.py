"""Telling the text of a page from what stands in for it until its scripts have run."""

import re

from wakeful.fetch.text import BREAK
from wakeful.watcher.reading.lines import tidy

_SLIGHT = 300
_MOST_WITH_WHITE_SPACE = 30_000
_WAIT = re.compile(
    r"(?:loading|please wait|one moment|wird geladen|lädt|laden|chargement|cargando|carregando|caricamento"
    r"|ładowanie|загрузка|読み込み中|加载中|로딩 ?중)(?:[\w ,]{0,30}(?:\.\.\.|…))?(?:,? ?please wait)?[.!…]*"
    r"|skip to (?:main )?content|[.…\s]*",
    re.IGNORECASE,
)
_NOTE = re.compile(
    r"(?:enable|requires?|needs?|without|turn on|active[rz]?|activa|habilita) javascript"
    r"|javascript (?:is |must be )?(?:required|disabled|enabled|aktivieren)",
    re.IGNORECASE,
)


def is_slight(marked: str) -> bool:
    """Whether it is no more than a menu or a note might be."""
    return len(marked) < _MOST_WITH_WHITE_SPACE and len(tidy(marked)) < _SLIGHT


def is_placeholder(marked: str) -> bool:
    """Whether it is nothing, or only the like of "Loading…"."""
    if len(marked) > _MOST_WITH_WHITE_SPACE:
        return False
    lines = (tidy(piece) for piece in marked.split(BREAK) if piece.strip())
    return all(_WAIT.fullmatch(line) or (len(line) < _SLIGHT and _NOTE.search(line)) for line in lines)
