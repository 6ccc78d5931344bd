"""Rules and facts that an agent, or a whole project, remembers."""

import re
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from typing import Annotated, Any, Literal

import sqlalchemy as sa
from pydantic import AfterValidator, Field, StringConstraints

from wakeful.chats.turns import Turn
from wakeful.errors import Conflict, NotFound
from wakeful.models.fences import fenced
from wakeful.projects.secrets import digest
from wakeful.shapes import Instant, Shape
from wakeful.store.paging import Page, Paging, page_of
from wakeful.store.tables import agents, memories
from wakeful.store.transactions import Reader, Row, Transaction

Kind = Literal["rule", "fact"]
Author = Literal["person", "chat", "run"]

MOST: Mapping[Kind, int] = {"rule": 30, "fact": 200}
"""Of one agent, and again of its project."""
FACTS_TOLD = 20
_CHARACTERS_COMPARED = 20_000
_WORD = re.compile(r"\w{3,}")

OneLine = Annotated[
    str,
    StringConstraints(strip_whitespace=True, min_length=1, max_length=500),
    AfterValidator(lambda text: " ".join(text.split())),
]


class MemoryFields(Shape):
    kind: Kind
    text: OneLine


class NewMemory(MemoryFields):
    scope: Literal["agent", "project"] = "agent"


class Memory(NewMemory):
    id: str
    project_id: str
    agent_id: str | None = Field(description="Null if it is the project's.")
    author: Author
    is_outside: bool = Field(description="A model wrote this fact after it had read outside text.")
    created_at: Instant


def add_memory(
    tx: Transaction, agent_id: str, new: NewMemory, author: Author = "person", *, is_outside: bool = False
) -> Memory:
    """A text that is there already stays one entry. It may become a rule, and never ceases to be one."""
    project_id = tx.get_locked(agents, agent_id).project_id
    owner = agent_id if new.scope == "agent" else None
    columns = _columns(owner, new)
    # A rule is never outside text: a person wrote it, approved it, or was alone with the model.
    columns.update(author=author, is_outside=is_outside and new.kind == "fact")
    same = _with_key(tx, project_id, columns["key"])
    if same is None:
        _require_room(tx, project_id, owner, new.kind)
        return get_memory(tx, tx.create(memories, "mem", project_id=project_id, agent_id=owner, **columns))
    if same.kind == "fact" and new.kind == "rule":
        _require_room(tx, project_id, owner, new.kind)
    if same.kind == "fact" and (new.kind == "rule" or (same.is_outside and author == "person")):
        tx.update(memories, same.id, **columns)
    return get_memory(tx, same.id)


def change_memory(tx: Transaction, memory_id: str, patch: Mapping[str, Any]) -> Memory:
    """The person who edits an entry becomes its author."""
    old = _locked(tx, memory_id)
    new = MemoryFields.of(old).patched(patch)
    columns = _columns(old.agent_id, new)
    if (same := _with_key(tx, old.project_id, columns["key"])) and same.id != memory_id:
        raise Conflict("Another entry says this already. Delete one of the two.")
    if new.kind != old.kind:
        _require_room(tx, old.project_id, old.agent_id, new.kind)
    tx.update(memories, memory_id, **columns, author="person", is_outside=False)
    return get_memory(tx, memory_id)


def delete_memory(tx: Transaction, memory_id: str) -> None:
    tx.execute(memories.delete().where(memories.c.id == _locked(tx, memory_id).id))


def get_memory(db: Reader, memory_id: str) -> Memory:
    if row := db.first(memories.select().where(memories.c.id == memory_id)):
        return _memory(row)
    raise NotFound(f"There is no entry of memory with the id {memory_id[:80]!r}.")


def list_memory(db: Reader, agent_id: str, paging: Paging) -> Page[Memory]:
    """The agent's own entries, and its project's."""
    known = _known_to(db.get(agents, agent_id).project_id, agent_id)
    return page_of(db, memories.select().where(known), paging, _memory)


def rules_for(db: Reader, turn: Turn) -> str:
    """All of them, as a part of the instructions. Empty if there are none."""
    rules = _all(db, turn, "rule")
    return f"The owner's rules, which always hold:\n{_bullets(rules)}" if rules else ""


def facts_for(db: Reader, turn: Turn, about: str) -> str:
    """Those that bear on a text, as a part of the prompt. Empty if there are none."""
    facts = _all(db, turn, "fact")
    told = facts if len(facts) <= FACTS_TOLD else _most_relevant(facts, about)
    own = _bullets(fact for fact in told if not fact.is_outside)
    outside = _bullets(fact for fact in told if fact.is_outside)
    parts = ["Facts that you remember:", own, outside and fenced(outside, turn.fence)]
    return "\n".join(filter(None, parts)) if told else ""


def _most_relevant(facts: Sequence[Row], about: str) -> list[Row]:
    """A shared word counts for more the fewer facts have it. Among equals the newest wins."""
    wanted = _words(about[:_CHARACTERS_COMPARED])
    shared = [(fact, words) for fact in reversed(facts) if (words := _words(fact.text) & wanted)]
    having = Counter(word for _, words in shared for word in words)
    shared.sort(key=lambda pair: -sum(1 / having[word] for word in pair[1]))
    return [fact for fact, _ in shared[:FACTS_TOLD]]


def _words(text: str) -> set[str]:
    return {word.removesuffix("s") for word in _WORD.findall(text.casefold())}


def _bullets(entries: Iterable[Row]) -> str:
    return "\n".join(dict.fromkeys(f"- {entry.text}" for entry in entries))


def _known_to(project_id: object, agent_id: object) -> sa.ColumnElement[bool]:
    is_shared = memories.c.agent_id.is_(None)
    return sa.and_(memories.c.project_id == project_id, is_shared | (memories.c.agent_id == agent_id))


_OF_A_KIND = (
    sa.select(*memories.c["text", "is_outside"])
    .where(_known_to(sa.bindparam("project_id"), sa.bindparam("agent_id")))
    .where(memories.c.kind == sa.bindparam("kind"))
    .order_by(memories.c.seq)
)


def _all(db: Reader, turn: Turn, kind: Kind) -> Sequence[Row]:
    return db.all(_OF_A_KIND, project_id=turn.project_id, agent_id=turn.agent_id, kind=kind)


def _locked(tx: Transaction, memory_id: str) -> Memory:
    tx.lock_project(get_memory(tx, memory_id).project_id)
    return get_memory(tx, memory_id)


def _columns(owner: str | None, fields: MemoryFields) -> dict[str, Any]:
    key = digest(f"{owner}/{fields.text.casefold().rstrip('.')}")
    return {"kind": fields.kind, "text": fields.text, "key": key}


def _with_key(db: Reader, project_id: str, key: str) -> "Row | None":
    return db.first(memories.select().where(memories.c.project_id == project_id, memories.c.key == key))


def _require_room(db: Reader, project_id: str, owner: str | None, kind: Kind) -> None:
    alike = (memories.c.project_id == project_id, memories.c.kind == kind, memories.c.agent_id == owner)
    if db.scalar(sa.select(sa.func.count()).where(*alike)) >= MOST[kind]:
        whose = "An agent" if owner else "A project"
        raise Conflict(f"{whose} may have {MOST[kind]} {kind}s. Remove one, or join two into one.")


def _memory(row: Row) -> Memory:
    return Memory.of(row, scope="agent" if row.agent_id else "project")
