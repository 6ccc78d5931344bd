import pytest

from tests.changes.reviewing import FILES, Desk
from tests.repositories import Repository


@pytest.fixture
def database_url(request):
    """SQLite, unless a test asks for PostgreSQL."""
    is_postgresql = getattr(request, "param", None) == "postgresql"
    return request.getfixturevalue("postgresql").new_database() if is_postgresql else None


@pytest.fixture
def clone(tmp_path):
    return Repository.make(tmp_path / "clone", FILES)


@pytest.fixture
def origin(tmp_path, clone):
    origin = clone.clone(tmp_path / "origin.git", bare=True)
    clone.git("remote", "add", "origin", origin)
    return origin


@pytest.fixture
def desk(project, model, origin):
    return Desk(project, model, origin)
