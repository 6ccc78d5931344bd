"""One revision of a change: a single commit on top of main as it then was."""

import re
from typing import Literal

from wakeful.changes.diffs import visible
from wakeful.prose import clipped
from wakeful.shapes import Shape

CHANGE_TRAILER = "Wakeful-Change"
ROUTINE_TRAILER = "Wakeful-Routine"
TITLE_CHARACTERS = 120


class File(Shape):
    path: str
    action: Literal["created", "updated", "deleted"]
    blob: str | None


class Proposal(Shape):
    title: str
    base: str
    commit: str
    files: list[File] = []
    allowed: list[str] = []
    """The routine's paths, for a revision that is asked for once the routine is gone."""
    fixes: list[str] = []
    """The model's words for the findings that it means to fix."""

    @property
    def blobs(self) -> dict[str, str | None]:
        return {file.path: file.blob for file in self.files}


def branch_of(change_id: str) -> str:
    return f"wakeful/{change_id}"


def as_a_title(words: str) -> str:
    """One line, which is no trailer wherever a host puts it."""
    line = visible(" ".join(words.split()))
    return clipped(re.sub(r"^((?:[\w-]+-by|wakeful-\w+)) ?:", r"\1", line, flags=re.I), TITLE_CHARACTERS)


def commit_message(subject: str, change_id: str, routine_id: str | None) -> str:
    of_routine = f"{ROUTINE_TRAILER}: {routine_id}\n" if routine_id else ""
    return f"{subject}\n\n{CHANGE_TRAILER}: {change_id}\n{of_routine}"
