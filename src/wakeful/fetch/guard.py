"""Keeps requests away from this machine and the network behind it."""

import asyncio
import socket
from collections.abc import Collection
from ipaddress import IPv4Address, IPv6Address, IPv6Network, ip_address

from aiohttp import AddrInfoType
from yarl import URL

from wakeful.errors import Invalid
from wakeful.fetch.urls import host_of, resolve_if_valid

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


def private_words(url: str) -> str:
    host = host_of(url)
    return f"{host} is a private address. To let Wakeful fetch it, add {host} to WAKEFUL_ALLOW_PRIVATE."


def refuse_private(url: str, allow_private: Collection[str]) -> None:
    """Refuses what is plainly private, with no look-up. Other names are judged when they are fetched."""
    if normal := resolve_if_valid(url, url):
        address = URL(normal, encoded=True)
        if _is_plainly_private(address.raw_host or "") and not is_allowed(address, allow_private):
            raise Invalid(private_words(normal))


async def require_public(url: str, allow_private: Collection[str]) -> list[str]:
    """For a request that another server or program makes for us, whose socket we cannot see.

    It may pick any of the name's addresses, so all must be public. Gives those that were judged.
    """
    address = URL(url, encoded=True)
    if is_allowed(address, allow_private):
        return []
    host = address.raw_host or ""
    if _is_plainly_private(host):
        raise PrivateAddress
    found = await asyncio.get_running_loop().getaddrinfo(host, address.port, type=socket.SOCK_STREAM)
    judged = [str(endpoint[0]) for *_, endpoint in found]
    if not all(map(is_public, judged)):
        raise PrivateAddress
    return judged


def _is_plainly_private(host: str) -> bool:
    try:
        return not is_public(host)
    except ValueError:
        return host.rstrip(".").rpartition(".")[2] == "localhost"
