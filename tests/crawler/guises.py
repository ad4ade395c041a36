"""A child process for which 127.0.0.2 is public, so that loopback servers can play both parts.

`turncoat.test` resolves to it once, and to 127.0.0.1 from then on. No name is ever really looked up.
"""

import socket
from itertools import chain, repeat

from suchlike.crawler import spider
from suchlike.crawler.fetch import resolver

PUBLIC = "127.0.0.2"

if __name__ == "__main__":
    turncoat = chain([PUBLIC], repeat("127.0.0.1"))

    async def look_up(host):
        return [
            next(turncoat) if host == "turncoat.test" else "127.0.0.1" if host.endswith(".test") else host
        ]

    resolver.look_up = look_up
    socket.getaddrinfo = None
    resolver.is_private = lambda address: address != PUBLIC
    spider.main()
