"""A turn's conversation with the model, kept while it waits or is held, so that nothing is paid twice."""

from dataclasses import dataclass, field

from wakeful.store.tables import transcripts
from wakeful.store.transactions import Reader, Transaction


@dataclass(frozen=True)
class Transcript:
    messages: str
    approvals: dict[str, bool | None] = field(default_factory=dict)
    """By tool call: the person's answer, or None while there is none."""


def save_transcript(tx: Transaction, turn_id: str, transcript: Transcript) -> None:
    tx.upsert(
        transcripts,
        [{"turn_id": turn_id, "messages": transcript.messages, "approvals": transcript.approvals}],
    )


def load_transcript(db: Reader, turn_id: str) -> Transcript | None:
    row = db.first(transcripts.select().where(transcripts.c.turn_id == turn_id))
    return Transcript(row.messages, row.approvals) if row else None


def drop_transcript(tx: Transaction, turn_id: str) -> None:
    tx.execute(transcripts.delete().where(transcripts.c.turn_id == turn_id))
