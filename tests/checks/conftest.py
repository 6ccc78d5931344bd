import pytest

from tests.sites import serve
from wakeful.checks import asking
from wakeful.checks.inspect import inspect
from wakeful.checks.site import Site
from wakeful.checks.snapshots import Snapshot
from wakeful.fetch import pacing


@pytest.fixture(autouse=True)
def no_pauses(monkeypatch):
    monkeypatch.setattr(asking, "RETRY_SECONDS", 0)
    monkeypatch.setattr(pacing, "USUAL_WAIT", 0)


@pytest.fixture
def site():
    with serve() as site:
        yield site


@pytest.fixture
def other():
    with serve({"/": "Another site"}) as other:
        yield other


@pytest.fixture
def run(site, caplog):
    """Inspect `site` as a routine does: each run is handed the last one's snapshot, through JSON."""
    stored = []

    async def run(*names, at="/", **options):
        previous = Snapshot.model_validate_json(stored[-1]) if stored else None
        subject = Site(site.at(at), **{"allow_private": {"127.0.0.1"}, **options})
        difference, snapshot = await inspect(subject, list(names) or ["broken-links"], previous, None)
        assert not caplog.text, "A check met a fault."
        stored.append(snapshot.model_dump_json())
        return difference

    return run
