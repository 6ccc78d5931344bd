"""Keeps requests away from this machine and the network behind it."""

import socket
from collections.abc import Collection
from ipaddress import IPv4Address, IPv6Address, IPv6Network, ip_address

from aiohttp import AddrInfoType
from yarl import URL

_NAT64 = IPv6Network("64:ff9b::/96")


class PrivateAddress(OSError):
    """An `OSError`, so that the connector moves on to the host's other addresses."""


def is_public(address: str) -> bool:
    ip = ip_address(address)
    if isinstance(ip, IPv6Address):
        carried = IPv4Address(int(ip) & 0xFFFFFFFF) if ip in _NAT64 else ip.ipv4_mapped or ip.sixtofour
        if carried:
            ip = carried
        elif ip.is_site_local:
            return False
    return ip.is_global and not ip.is_multicast and not ip.is_reserved


def is_allowed(url: URL, allow_private: Collection[str]) -> bool:
    """Whether the operator named this host, alone or with this port."""
    host = url.host_subcomponent
    return any(entry in allow_private for entry in (host, url.host, f"{host}:{url.port}"))


def public_socket(address: AddrInfoType) -> socket.socket:
    """Judges the very address that will be connected to, so no name or DNS answer can get around it."""
    family, kind, protocol, _, endpoint = address
    if not is_public(str(endpoint[0])):
        raise PrivateAddress
    return socket.socket(family, kind, protocol)
