import random

import pytest

from tests.api import ENDED, equals, eventually, on
from tests.model import reports
from tests.routines.test_hearings import CHANGE, NUTS, asks, by_title, change


def backtest(project, **body):
    return project.api.post(f"{project.path}/triggers/backtest", 200, **body)


def test_a_back_test_lists_every_match_counts_runs_within_the_cap_and_starts_nothing(app, project):
    ids = []
    for _ in range(4):
        ids += [project.emit("site.published")["id"] for _ in range(2)]
        project.emit("site.published", branch="draft")
        app.later(minutes=10)
    assert backtest(project, text="after each publish")["runs"] == 4
    capped = backtest(project, **on("site.published", runs_per_day=3))
    assert (capped["runs"], capped["eventIds"], capped["waiting"], capped["replayed"]) == (3, ids, 2, 12)
    assert capped["latest"][0]["items"] == ["The site was published"] * 2
    assert app.all(f"{project.path}/runs") == []


def test_it_asks_the_judge_only_on_request_and_the_engine_uses_those_answers(app, project, judge):
    judge.will(by_title(Satay=0.9, Broth=0.1))
    routine = project.routine(event=asks(NUTS))
    satay, broth = (change(project, title)["id"] for title in ("Satay", "Broth"))
    unasked = backtest(project, **asks(NUTS))
    assert (unasked["eventIds"], unasked["unsure"], judge.requests) == ([satay, broth], 2, [])
    for found in backtest(project, **asks(NUTS), judge=True), backtest(project, **asks(NUTS)):
        assert (found["runs"], found["eventIds"], found["unsure"]) == (1, [satay], 0)
    app.later(minutes=1)
    assert routine.ended(1)[0]["itemCount"] == 1
    assert len(judge.requests) == 2


def test_the_likely_cost_comes_from_the_routines_runs(app, project, model):
    model.will(reports("Done."))
    routine = project.routine(instructions="Look.")
    for _ in range(3):
        project.emit("site.down")
        app.later(minutes=10)
    assert backtest(project, **on("site.down"), routineId=routine.id)["cost"] is None
    cost = routine.run()["cost"]
    assert backtest(project, **on("site.down"), routineId=routine.id)["cost"] == pytest.approx(3 * cost)


@pytest.mark.parametrize("seed", range(3))
def test_it_predicts_the_runs_that_the_engine_really_starts(app, project, seed):
    chance = random.Random(seed)
    conditions = [
        equals("locale", "fr"),
        equals("entry.hot", True),
        {"field": "entry.size", "op": "gt", "value": 4},
    ]
    caps = [chance.choice([1, 3, 24]) for _ in range(4)]
    triggers = [
        on(CHANGE, "site.down", runs_per_day=caps[0]),
        *(on(CHANGE, where=chance.sample(conditions, count), runs_per_day=caps[count]) for count in (1, 2)),
        on("routine.finished", runs_per_day=caps[3]),
    ]
    # The clock stops whenever a batch is due. The last routine's are due between the others' runs.
    hours = [*(chance.randint(1, 3) for _ in range(3)), 1.5]
    routines = [
        project.routine(event=one, batchSeconds=3600 * h) for one, h in zip(triggers, hours, strict=True)
    ]
    for _ in range(40):
        for _ in range(chance.choice([0, 0, 1, 3])):
            actor = chance.choice(
                [{}, {}, {}, {"actor": {"type": "routine", "id": chance.choice(routines).id}}]
            )
            entry = chance.choice([{"hot": chance.random() < 0.5}, {"size": chance.randint(0, 9)}])
            place = {
                "locale": chance.choice(["fr", "fr-CA", "en"]),
                "branch": chance.choice(["main"] * 4 + ["draft"]),
            }
            project.emit(CHANGE, entryId=chance.randint(1, 4), entry=entry, **place, **actor)
            project.emit("site.down", **actor)
        for _ in range(2):
            app.later(minutes=30)
            eventually(lambda: all(run["state"] in ENDED for run in app.all(f"{project.path}/runs")))

    for routine, trigger in zip(routines, triggers, strict=True):
        found, runs = backtest(project, **trigger, routineId=routine.id), routine.runs()
        now = app.now.isoformat().replace("+00:00", "Z")
        past = [(run["at"], run["eventCount"]) for run in found["latest"] if run["at"] <= now]
        batches = [[id for item in routine.items(run) for id in item["eventIds"]] for run in runs]
        assert (
            past[::-1]
            == [(run["createdAt"], len(ids)) for run, ids in zip(runs, batches, strict=True)][-len(past) :]
        )
        assert found["runs"] - (len(found["latest"]) - len(past)) == len(runs)
        in_runs = [id for ids in batches for id in ids]
        assert sorted(in_runs) == sorted(found["eventIds"][: len(in_runs)])
    assert sum(len(routine.runs()) for routine in routines) >= 5
