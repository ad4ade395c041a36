"""Keeps a public page from steering the crawler to a private address.

Each host is looked up once, and connections go to the very addresses that were judged, so a name
cannot turn private between the check and the request.
"""

import asyncio
import socket
from ipaddress import IPv4Address, IPv6Address, ip_address, ip_network
from typing import Any

from twisted.internet import address as endpoints
from twisted.internet.interfaces import IHostnameResolver
from zope.interface import implementer

from suchlike.crawler.report import SkipError
from suchlike.extraction.web_address import ascii_host

PRIVATE = "a public page led to a private address"
_NAT64 = ip_network("64:ff9b::/96")


def is_private(text: str) -> bool:
    address = ip_address(text)
    if isinstance(address, IPv6Address):
        translated = IPv4Address(address.packed[-4:]) if address in _NAT64 else None
        address = address.ipv4_mapped or address.sixtofour or translated or address
    return not address.is_global or address.is_multicast or address.is_reserved


async def look_up(host: str) -> list[str]:
    try:
        found = await asyncio.get_running_loop().getaddrinfo(host, None, type=socket.SOCK_STREAM)
    except OSError:
        return []
    return [str(entry[4][0]) for entry in found]


@implementer(IHostnameResolver)
class Resolver:
    """The reactor's name resolver, in front of `fallback`, which still finds the proxy."""

    def __init__(self, fallback: Any) -> None:
        self._fallback = fallback
        self._addresses: dict[str, list[str]] = {}
        self._private: set[str] = set()

    @classmethod
    def installed(cls) -> "Resolver":
        # Importing the reactor any sooner would install another than the one that Scrapy chooses.
        from twisted.internet import reactor

        running: Any = reactor
        resolver = cls(running.nameResolver)
        running.installNameResolver(resolver)
        return resolver

    async def check(self, host: str, trusted: bool) -> None:
        """`trusted` says that only the user and private hosts had a hand in choosing this host."""
        if not self._addresses.get(host):
            found = await look_up(host)
            # Another task may have settled this host meanwhile.
            if not self._addresses.get(host):
                public = [address for address in found if not is_private(address)]
                self._addresses[host] = public or found
                if found and not public:
                    self._private.add(host)
        if host in self._private and not trusted:
            raise SkipError(PRIVATE)

    def is_private(self, host: str) -> bool:
        return host in self._private

    def resolveHostName(self, receiver: Any, host: str, portNumber: int = 0, *more: Any, **named: Any) -> Any:
        # Twisted turns an `xn--` name back into Unicode.
        host = host if host.isascii() else ascii_host(host)
        if host not in self._addresses:
            return self._fallback.resolveHostName(receiver, host, portNumber, *more, **named)
        receiver.resolutionBegan(None)
        for address in self._addresses[host]:
            kind = endpoints.IPv6Address if ":" in address else endpoints.IPv4Address
            receiver.addressResolved(kind("TCP", address, portNumber))
        receiver.resolutionComplete()
        return receiver
