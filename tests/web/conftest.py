import pytest


@pytest.fixture
def database_url():
    """The web layer is the same on both databases."""
