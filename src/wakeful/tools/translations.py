"""A model gives a translation's words. Code finds its file, keeps its front matter, and checks it."""

import json
from functools import partial
from typing import Annotated

from pydantic import Field

from wakeful.changes import trees
from wakeful.changes.lookup import files_of
from wakeful.changes.page_sources import meant_file, translated_path
from wakeful.changes.proposing import Wish
from wakeful.chats.tools import Done
from wakeful.checks.content.losses import lost_numbers, lost_placeholders
from wakeful.errors import Invalid
from wakeful.projects.secrets import digest
from wakeful.prose import listed
from wakeful.sources.git.documents import MOST_BYTES
from wakeful.store.transactions import Reader
from wakeful.tools.changes import Line, Text, has_a_repository, proposed, source_of
from wakeful.tools.front_matter import fields_of, with_body, with_field
from wakeful.tools.tool import Situation, Use, tool

_Language = Annotated[str, Field(pattern=r"^[A-Za-z]{2,3}([-_][A-Za-z0-9]{2,8})?$")]
_NAMING_THE_LANGUAGE = ("lang", "language", "locale")
_NAMING_THE_ADDRESS = ("url", "permalink", "aliases")
_BY_HAND = "Use read_source and propose_change for this page."


def _is_translating(db: Reader, situation: Situation) -> bool:
    """It is one more way to propose a change, so it is offered only where that is allowed."""
    run = situation.assignment
    if run is None or "translation" not in run.checks:
        return False
    permissions = (situation.agent.permissions, run.permissions)
    is_allowed = all(one.get("propose_change", "allow") == "allow" for one in permissions)
    return is_allowed and has_a_repository(db, situation)


@tool(in_chat=None, in_run="allow", acts=False, is_useful=_is_translating)
async def propose_translation(
    use: Use,
    path: Annotated[Line, Field(description="The original's file or URL")],
    language: Annotated[_Language, Field(description="The translation's code, such as fr")],
    translated_title: Line,
    translated_description: Line,
    translated_text: Text,
    title: Annotated[Line, Field(description="Of the change")] = "",
) -> Done:
    """Add or replace a page's translation, for review."""
    async with source_of(use) as (mirror, commit):
        entries = await trees.entries_of(mirror, commit)
        files = files_of(entries)
        source = meant_file(path.strip(), files)
        target = translated_path(source, language, files) if source in files else None
        if target is None or entries[source].size > MOST_BYTES:
            raise Invalid(f"Its Markdown file, or the place of its translation, was not found. {_BY_HAND}")
        original = await mirror.git("cat-file", "blob", entries[source].id)
    words = {"title": translated_title, "description": translated_description, "body": translated_text}
    edit = partial(translated, original, language, words)
    wish = Wish(title or f"Translate {source} ({language})", target, edit, digest(json.dumps(words)))
    return await proposed(use, wish)


def translated(original: bytes, language: str, words: dict[str, str], earlier: bytes | None) -> bytes:
    """An earlier translation keeps its own front matter."""
    fields = fields_of(original)
    if fields is None or (earlier is None and fields.keys() & _NAMING_THE_ADDRESS):
        raise Invalid(f"Its front matter cannot simply be copied. {_BY_HAND}")
    text, body = words["body"].strip(), fields["body"]
    if not body.startswith("#"):
        # The page shows its title as a heading, which the file does not hold.
        text = text.removeprefix(f"# {words['title'].strip()}\n").strip()
    if body and " ".join(text.split()) in ("", " ".join(body.split())):
        raise Invalid(f"`translated_text` is not translated. Call this again with the text in {language}.")
    if lost := [*lost_numbers(body, text), *lost_placeholders(body, text)]:
        raise Invalid(f"The translation lacks {listed(lost[:10])}. Call this again with all of the text.")
    content = with_body(text, earlier or original)
    values = words | dict.fromkeys(() if earlier else _NAMING_THE_LANGUAGE, language)
    for name, value in values.items():
        if name in fields and name != "body" and value.strip():
            content = with_field(name, value, content)
    return content
