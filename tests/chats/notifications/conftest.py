import pytest

from tests.inboxes import http_endpoint, mail_server


@pytest.fixture
def mailbox():
    with mail_server() as box:
        yield box


@pytest.fixture
def endpoint():
    with http_endpoint() as endpoint:
        yield endpoint
