import socket
from types import SimpleNamespace

import psutil
import pytest

from wakeful.fetch.network import is_cut_off_from, is_offline


@pytest.fixture
def connect(monkeypatch):
    """Give the machine loopback and one more interface."""

    def connect(address, up=True):
        interfaces = {"lo": ("127.0.0.1", True), "en0": (address, up)}
        states = {name: SimpleNamespace(isup=up) for name, (_, up) in interfaces.items()}
        addresses = {
            name: [SimpleNamespace(family=socket.AF_INET6 if ":" in ip else socket.AF_INET, address=ip)]
            for name, (ip, _) in interfaces.items()
        }
        monkeypatch.setattr(psutil, "net_if_stats", lambda: states)
        monkeypatch.setattr(psutil, "net_if_addrs", lambda: addresses)

    return connect


@pytest.mark.parametrize(
    ("address", "up", "offline"),
    [("192.168.1.5", True, False), ("192.168.1.5", False, True), ("fe80::1%en0", True, True)],
)
def test_a_machine_is_offline_without_a_live_routable_address(connect, address, up, offline):
    connect(address, up)
    assert is_offline() == offline


def test_an_offline_machine_still_reaches_itself(connect):
    connect("192.168.1.5", up=False)
    urls = ["http://localhost:1/", "http://127.0.0.1/", "http://[::1]/", "https://example.com/", None]
    assert [is_cut_off_from(url) for url in urls] == [False, False, False, True, True]
