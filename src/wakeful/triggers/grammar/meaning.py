"""The rule that one reading of a sentence stands for."""

from collections.abc import Iterator, Sequence

from wakeful.errors import Invalid
from wakeful.triggers.catalog import KINDS
from wakeful.triggers.grammar.comparisons import compared, named, path_tests
from wakeful.triggers.grammar.drafts import Draft, Senseless, Test, Tests, contradict, opposite, rule_of
from wakeful.triggers.grammar.parser import Part, Value
from wakeful.triggers.grammar.verbs import KEYS_BY_VERB, SENSES, sense_of
from wakeful.triggers.grammar.watched_values import with_keys
from wakeful.triggers.grammar.watches import with_ids
from wakeful.triggers.inventory import Inventory
from wakeful.triggers.refusals import Refused
from wakeful.triggers.rules import Rule

_NAMING = (
    *("contentType", "locale", "formId", "routineId", "watchId", "hostname", "sourceBranch"),
    *("name", "outcome", "kind"),
)
"""Slots that list values for the event's field of the same name."""
_NAME_FIELDS = ("name", "sourceBranch", "hostname")


def rule_from(reading: Part, inventory: Inventory) -> Rule | Refused | None:
    """A refusal if the words fit a form, but call a watch or a value that is not there."""
    limits = reading.values_of("limit")
    try:
        if len(limits) > 1 or any(isinstance(limit, float) for limit in limits):
            raise Senseless
        drafts = _drafts(reading.parts("event"), inventory)
        # "A person" says nothing more only where a routine's doings are left out anyway.
        if "person" in reading.values and not all(KINDS[draft.on].people_only for draft in drafts):
            raise Senseless
        return rule_of(drafts, int(limits[0]) if limits else None)
    except Refused as refusal:
        return refusal
    except (Senseless, Invalid):
        return None


def _drafts(events: Sequence[Part], inventory: Inventory) -> list[Draft]:
    drafts: list[Draft] = []
    earlier: list[Part] = []
    for event in events:
        beside = [part for part in event.parts() if part.slot not in ("thing", "does")]
        resolved = (one for thing in event.parts("thing") for one in _resolved(thing, earlier))
        things = [Part("thing", (*thing.items, *event.values, *beside)) for thing in resolved]
        # In "a post's title or image", the image is the post's and not any file.
        sorts = [thing.values[0] for thing in things]
        if "run-on" in event.values and sorts[0] == "field" and sorts[-1] != "field":
            raise Senseless
        # In "a price or a headline on Rival", the price is not on just any watch.
        is_placed = {bool(thing.parts("watchId")) for thing in things}
        if len(is_placed) > 1 and any("unplaced" in thing.values for thing in things):
            raise Senseless
        # In "Link check fails or SEO audit", the verb is left out because it is the same.
        if "verbless" in event.values and any(_lends_its_verb(one, sorts) for one in earlier):
            raise Senseless
        for does in event.parts("does"):
            latest = [
                _draft(*settled, inventory)
                for thing in things
                for verb in does.values_of("verb")
                for settled in _settled(Part("", (*thing.items, *does.items)), str(verb), inventory)
            ]
            # In "a post changes or a story changes, except in French", the post may be meant too.
            is_wide = "wide" in (*event.values, *does.values) and event is events[-1]
            if is_wide and {one.on for one in latest} & {one.on for one in drafts}:
                raise Senseless
            drafts += latest
        last = event.parts("does")[-1]
        earlier = [Part("thing", (*thing.items, Part("after", last.items))) for thing in things]
    return drafts


def _lends_its_verb(thing: Part, sorts: Sequence[Value]) -> bool:
    return thing.values[0] in sorts and thing.parts("after")[-1].values_of("verb") != ["occur"]


def _resolved(thing: Part, earlier: Sequence[Part]) -> list[Part]:
    """The word "it" is the thing before, and a field that names no type belongs to the entries before."""
    if "unplaced" in thing.values and (places := [part for one in earlier for part in one.parts("watchId")]):
        # In "Rival's Lite price rises or the Pro price drops", both are Rival's.
        if len(places) > 1 or not {"the", "its"}.intersection(thing.values):
            raise Senseless
        return [Part("thing", (*thing.items, *places))]
    is_it = thing.values[0] == "it"
    owners = [one for one in earlier if is_it or one.values[0] in ("entry", "field")]
    if owners and (is_it or "loose" in thing.values):
        # In "a post changes in French or it is deleted", the second post may or may not be French.
        if len(earlier) > 1 or owners[0].parts("after")[0].parts("contentType", "locale", "test", "not"):
            raise Senseless
        kept = owners[0].parts("contentType", "locale", "test", "not")
        return owners if is_it else [Part("thing", (*thing.items, *kept))]
    if (
        is_it
        or "its" in thing.values
        or ("loose" in thing.values and earlier and earlier[0].values[0] == "value")
    ):
        raise Senseless
    return [Part("thing", (*thing.items, *(part for of in thing.parts("of") for part in of.parts())))]


def _settled(said: Part, verb: str, inventory: Inventory) -> list[tuple[Part, str]]:
    """With the ids of watches and the keys of values, in place of the words for them."""
    if not said.parts("term"):
        # Only a value that is named can rise or be added, and "the text changes" does not say of what.
        is_loose = "unplaced" in said.values and not said.parts("watchId")
        if said.values[0] == "value" and (verb in KEYS_BY_VERB or is_loose):
            raise Senseless
        return [(with_ids(said, inventory), verb)]
    if verb not in SENSES["value"] and verb not in ("drop", "arrive"):
        raise Senseless
    found = with_keys(said, "create" if verb == "arrive" else verb, inventory)
    return [(with_ids(one, inventory), fitting) for one, fitting in found]


def _draft(said: Part, verb: str, inventory: Inventory) -> Draft:
    """`said` holds the thing's sort, then all that was said of the thing and of what it does."""
    sort, marks = str(said.values[0]), said.values[1:]
    if said.parts("fields") and sort == "entry":
        sort = "field"
    if "successfully" in marks and verb in ("finish", "complete") and sort == "routine":
        verb = "succeed"
    sense = sense_of(sort, verb, is_new="new" in marks)
    if sense is None or any(sort not in part.values for part in said.parts("sort")):
        raise Senseless
    # "The newsletter is sent" and "a message arrives" need not be about a form.
    if "unsaid" in marks and (sense.on != "form.submitted" or verb in ("arrive", "send")):
        raise Senseless
    # "A new contact form" is more often a submission than a second form of that name.
    if sort == "form" and verb == "occur" and said.parts("formId"):
        raise Senseless
    if "formless" in marks and not said.parts("formId"):
        raise Senseless
    draft = Draft(sense.on)
    if sense.values:
        draft.require(_verb_field(draft), named(_verb_field(draft), sense.values))
    for slot, tests in _listed(said, draft):
        draft.require(slot, tests)
    if "main" in marks and not KINDS[draft.on].main_only:
        raise Senseless
    required = [*_changes(said, verb, draft, inventory), *_tested(said, draft, inventory)]
    for exception in said.parts("not"):
        required += _excepted(exception, sort, draft, inventory)
    if contradict(required):
        raise Senseless
    for index, tests in enumerate(required):
        draft.require(f"test {index}", tests)
    return draft


def _verb_field(draft: Draft) -> str:
    return "outcome" if draft.on == "routine.finished" else "action"


def _listed(said: Part, draft: Draft) -> Iterator[tuple[str, Tests]]:
    """Whether the kind has these fields is left to the rule's own validation."""
    for part in said.parts(*_NAMING):
        yield part.slot, named(part.slot, part.values)
    if media := said.values_of("mimeType"):
        yield "mimeType", named("mimeType", media)
    for part in said.parts("under", "ending"):
        start = "*." if part.slot == "under" else "*"
        yield "hostname", named("hostname", [f"{start}{value}" for value in part.values])
    for part in said.parts("actor"):
        yield "actor", named("actor.type", part.values)
    for part in said.parts("branch"):
        if KINDS[draft.on].main_only:
            raise Senseless
        yield "branch", named("branch", part.values)
    if places := said.parts("paths", "folders", "endings"):
        if len(places) - bool(said.parts("endings")) > 1:
            raise Senseless
        lists = ([*map(str, said.values_of(slot))] for slot in ("paths", "folders", "endings"))
        yield "paths", path_tests(*lists)


def _changes(said: Part, verb: str, draft: Draft, inventory: Inventory) -> list[Tests]:
    """Requires that the fields or watched values changed, and gives the tests of what they became."""
    keys, becomes = said.values_of("key"), said.parts("becomes")
    fields = [str(name) for name in said.values_of("fields")]
    paths = [_path(name, draft, inventory) for name in fields] or [f"values.{key}.after" for key in keys]
    if fields and verb != "hold":
        draft.require("changedFields", named("changedFields", fields, "includes"))
    # An event holds only the values that changed, so a test of one needs no other.
    if said.parts("key", "pattern") and (verb in KEYS_BY_VERB or not becomes):
        field = KEYS_BY_VERB.get(verb, "changedValues")
        patterns = [Test(field, "matches", one) for one in said.values_of("pattern")]
        draft.require("keys", patterns or [Test(field, "includes", key) for key in keys])
    if not becomes:
        return []
    if len(paths) != 1:
        raise Senseless
    return compared(paths[0], becomes[0])


def _path(name: str, draft: Draft, inventory: Inventory) -> str:
    """A field that only some of the named types have was not said of them all."""
    is_form = draft.on == "form.submitted"
    owners = draft.values("formId" if is_form else "contentType")
    known = inventory.forms if is_form else inventory.content_types
    if len({name in known[owner] for owner in owners if known.get(owner)}) > 1:
        raise Senseless
    return f"{'answers' if is_form else 'entry'}.{name}"


def _tested(said: Part, draft: Draft, inventory: Inventory) -> list[Tests]:
    tests = said.parts("test")
    if "either" in said.values and len(tests) > 1:  # "A or B and C."
        raise Senseless
    required: list[Tests] = []
    for test in tests:
        choices = [compared(_subject(one, draft, inventory), one) for one in test.parts("any")]
        if len(choices) == 1:
            required += choices[0]
        elif any(len(choice) > 1 for choice in choices):
            raise Senseless
        else:
            required.append(tuple(one for choice in choices for one in choice[0]))
    return required


def _subject(test: Part, draft: Draft, inventory: Inventory) -> str:
    for name in test.values_of("field"):
        return _path(str(name), draft, inventory)
    own = str(test.values_of("own")[0])
    if own == "name":
        return next((name for name in _NAME_FIELDS if name in KINDS[draft.on].fields), own)
    return own


def _excepted(said: Part, sort: str, draft: Draft, inventory: Inventory) -> list[Tests]:
    ruled_out = _tested(said, draft, inventory)
    for slot, tests in _listed(said, draft):
        # Taking French from French and Spanish makes no sense, but taking SVG from images does.
        if slot in draft.slots and slot != "locale" and all(one.op == "eq" for one in draft.slots[slot]):
            raise Senseless
        ruled_out.append(tests)
    if len(ruled_out) > 1:
        raise Senseless
    return [*(one for tests in ruled_out for one in opposite(tests)), *_other_verbs(said, sort, draft)]


def _other_verbs(said: Part, sort: str, draft: Draft) -> list[Tests]:
    field = _verb_field(draft)
    values: list[str] = []
    for verb in said.values_of("verb"):
        sense = sense_of("entry" if sort == "field" else sort, str(verb))
        if sense is None or (sense.on == draft.on and not sense.values):
            raise Senseless
        # "Created but not published" is about a state, unlike "created, but not when it is published".
        if (field in draft.slots or sense.on != draft.on) and "apart" not in said.values:
            raise Senseless
        values += sense.values if sense.on == draft.on else ()
    if set(values) & set(draft.values(field)):
        raise Senseless
    return [(Test(field, "not_in", tuple(values)),)] if values and field not in draft.slots else []
