"""Whether this machine has a network at all. Finding out contacts no one."""

import socket
from ipaddress import ip_address
from urllib.parse import urlsplit

import psutil

from wakeful.errors import Offline


def is_offline() -> bool:
    """True when no interface that is up has an address that reaches beyond this machine's own link."""
    up = {name for name, state in psutil.net_if_stats().items() if state.isup}
    addresses = [
        ip_address(address.address)
        for name, assigned in psutil.net_if_addrs().items()
        if name in up
        for address in assigned
        if address.family in (socket.AF_INET, socket.AF_INET6)
    ]
    return all(address.is_loopback or address.is_link_local for address in addresses)


def is_cut_off_from(url: str | None) -> bool:
    """Whether work that needs `url` must wait. None stands for some server elsewhere."""
    return not (url and is_on_loopback(url)) and is_offline()


def is_on_loopback(url: str) -> bool:
    host = urlsplit(url).hostname or ""
    try:
        return ip_address(host).is_loopback
    except ValueError:
        return host == "localhost" or host.endswith(".localhost")


def require_network(url: str) -> None:
    if is_cut_off_from(url):
        raise Offline(f"This machine has no network, so {url} cannot be reached. Connect, and try again.")
