import pytest


@pytest.fixture
def no_polls_unasked():
    """Here polls start by themselves, as they do in the product."""
