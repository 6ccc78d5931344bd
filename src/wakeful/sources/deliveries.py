"""A source hook's delivery becomes events, in the transaction that logs it."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from hashlib import sha256

from wakeful.errors import Invalid, Malformed, WakefulError
from wakeful.prose import counted, listed
from wakeful.routines.deliveries import Delivered, Delivery, Taken, answer_all
from wakeful.sources.providers.payloads import Payload
from wakeful.sources.providers.provider import Ignored, Post, Provider
from wakeful.sources.providers.registry import PROVIDERS
from wakeful.sources.recording import record
from wakeful.sources.whole_entries import as_patches, in_every_locale
from wakeful.store.tables import hooks, projects
from wakeful.store.transactions import Row, Transaction
from wakeful.triggers.catalog import KINDS
from wakeful.triggers.events import Event, parse_event
from wakeful.triggers.wording import quoted


@dataclass(frozen=True)
class News:
    events: Sequence[Event]
    note: str | None = None
    """With no events, why there are none."""
    channel: str = ""


def read_delivery(provider: Provider, post: Post, payload: Payload) -> Delivery[News]:
    key = provider.name_delivery(post.headers, payload) or post.headers.get("idempotency-key")
    if not key and not provider.may_repeat_itself:
        key = sha256(post.body).hexdigest()
    try:
        told = provider.tell(post.headers, payload)
        events = [parse_event(draft, post.received_at) for draft in told.events]
    except Ignored as why:
        return Delivery(key, News([], str(why)))
    except Invalid as fault:
        raise Malformed(f"The payload makes no valid event. {fault}") from None
    return Delivery(key, News(events, told.note, told.channel))


def deliver_news(
    tx: Transaction, hook_id: str, arrivals: Sequence[Delivery[News] | WakefulError]
) -> list[Delivered | WakefulError]:
    hook = tx.get_locked(hooks, hook_id)
    return answer_all(tx, hook, arrivals, partial(_take, tx, hook))


def _take(tx: Transaction, hook: Row, news: News) -> Taken:
    events, entries = news.events, PROVIDERS[hook.source].entries
    if not events:
        return Taken("ignored", news.note)
    if entries == "whole in every locale":
        events = in_every_locale(tx, hook.project_id, events)
    if entries != "as given":
        events = as_patches(tx, hook.project_id, events)
    known = record(tx, hook.project_id, hook.id + news.channel, events)
    if not hook.has_published and any(event.on == "site.published" for event in events):
        tx.update(hooks, hook.id, has_published=True)
    notes = (_summary(events, known), news.note, _off_main(events[0], tx.get(projects, hook.project_id)))
    return Taken("accepted", " ".join(filter(None, notes)))


def _off_main(event: Event, project: Row) -> str | None:
    """A site that is built from `master` would otherwise stay silent, with no hint of why."""
    if event.branch in (None, project.main_branch) or not KINDS[event.on].main_only:
        return None
    return f"It is on {quoted(event.branch)}, and only {quoted(project.main_branch)} wakes routines."


def _summary(events: Sequence[Event], known: Sequence[bool]) -> str:
    kinds = listed(sorted({event.on for event in events}))
    if all(known):
        return f"The project had this {kinds} already."
    return f"{counted(known.count(False), f'{kinds} event')}."
