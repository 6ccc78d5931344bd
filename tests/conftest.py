import gc
import logging
import os
from datetime import timedelta

import pytest
from hypothesis import settings

pytest.register_assert_rewrite("tests.api")

from tests import sites  # noqa: E402
from tests.judge import scripted_judge  # noqa: E402
from tests.model import scripted_model  # noqa: E402
from tests.postgresql import throwaway_cluster  # noqa: E402
from tests.searches import searching_provider  # noqa: E402
from tests.servers import App  # noqa: E402
from wakeful.checks.inspect import inspect_together  # noqa: E402
from wakeful.sources import polls  # noqa: E402

settings.register_profile("seeded", derandomize=True, database=None, deadline=None, max_examples=100)
settings.load_profile("seeded")

for name in [name for name in os.environ if name.startswith("WAKEFUL_")]:
    del os.environ[name]


def pytest_collection_finish():
    """Or else every full collection would walk through all tests and libraries again."""
    gc.collect()
    gc.freeze()
    gc.set_threshold(20_000)


@pytest.fixture(scope="session")
def anyio_backend():
    return "asyncio"


@pytest.fixture(scope="session")
def postgresql():
    with throwaway_cluster() as cluster:
        yield cluster


@pytest.fixture(params=["sqlite", "postgresql"])
def database_url(request):
    return request.getfixturevalue("postgresql").new_database() if request.param == "postgresql" else None


@pytest.fixture(autouse=True)
def no_polls_unasked(monkeypatch):
    """Moving the clock would start polls, whose requests a test would count among its own."""
    monkeypatch.setattr(polls, "FIRST_AFTER", timedelta(days=3650))


@pytest.fixture
def model(monkeypatch):
    with scripted_model() as model:
        for name, value in model.environment.items():
            monkeypatch.setenv(name, value)
        yield model


@pytest.fixture
def judge(monkeypatch):
    with scripted_judge() as judge:
        for name, value in judge.environment.items():
            monkeypatch.setenv(name, value)
        yield judge


@pytest.fixture
def crawls_in_process(monkeypatch):
    """Starting a process for a crawl takes a second, and the crawl of a test's site a hundredth."""
    monkeypatch.setattr("wakeful.routines.crawls.inspect_apart", inspect_together)


@pytest.fixture
def provider():
    with searching_provider() as provider:
        yield provider


@pytest.fixture
def site():
    pages = {"/": sites.page(sites.link("/about"), sites.link("/prices")), "/about": "Us", "/prices": "Cheap"}
    with sites.serve(pages) as site:
        yield site


@pytest.fixture
def app(request, tmp_path, database_url, site, caplog):
    """It has a model only in a test that asks for `model`, and likewise a judge."""
    for name in {"model", "judge"} & set(request.fixturenames):
        request.getfixturevalue(name)
    app = App(data=tmp_path / "data", database_url=database_url, allow_private=site.host)
    yield app
    app.stop()
    logged = [*caplog.get_records("call"), *caplog.records]
    if not request.node.get_closest_marker("logs_errors"):
        assert [record.getMessage() for record in logged if record.levelno >= logging.ERROR] == []


@pytest.fixture
def project(app, site):
    return app.project(siteUrl=site.url.rstrip("/"))
