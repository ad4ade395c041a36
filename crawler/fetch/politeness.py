"""Politeness: robots.txt (RFC 9309), a pause between requests to a site, and Retry-After."""

import asyncio
from collections import defaultdict
from dataclasses import dataclass, field
from email.utils import mktime_tz, parsedate_tz
from math import inf
from time import monotonic, time

from protego import Protego
from scrapy.http import Response

from suchlike.crawler.fetch.client import Client, Send, Target, header
from suchlike.crawler.job import PRODUCT
from suchlike.crawler.report import NO_CONNECTION, BusyError, PausedError, SkipError, UnavailableError
from suchlike.crawler.urls import host_of, origin_of, site_of

DISALLOWED = f"robots.txt does not allow {PRODUCT}"
_BUSY = (429, 503)
_PASSING_FAULTS = (408, 500, 502, 504, *_BUSY)
_TRIES = 3
_SHORTEST_BACKOFF = 0.25
_LONGEST_WAIT = 300
_LONG_PAUSE = f"the site asks for a pause of over {_LONGEST_WAIT // 60} minutes"
# RFC 9309, sections 2.4 and 2.5: keep the rules for a day at most, and read at least 500 KiB of them.
_RULES_SECONDS = 24 * 3600
_RULES_BYTES = 1 << 20


@dataclass
class _Pace:
    delay: float
    longest_wait: float
    last_request: float = -inf
    held_until: float = -inf
    queue: asyncio.Lock = field(default_factory=asyncio.Lock)

    async def take_turn(self) -> None:
        # Timers that end together fire in any order, so a later request could pass an earlier one.
        async with self.queue:
            while (wait := max(self.last_request + self.delay, self.held_until) - monotonic()) > 0:
                if wait > self.longest_wait:
                    raise PausedError(_LONG_PAUSE)
                await asyncio.sleep(wait)
            self.last_request = monotonic()

    def hold(self, seconds: float) -> None:
        self.held_until = max(self.held_until, monotonic() + seconds)


class Politeness:
    def __init__(self, client: Client, delay: float) -> None:
        self._client = client
        self._paces: dict[str, _Pace] = defaultdict(lambda: _Pace(delay, delay + _LONGEST_WAIT))
        self._rules: dict[str, tuple[float, asyncio.Task[Protego]]] = {}

    async def rules(self, target: Target) -> Protego:
        await self._client.resolver.check(host_of(target.url), target.trusted)
        origin = origin_of(target.url)
        if origin not in self._rules or self._rules[origin][0] < monotonic():
            reading = asyncio.create_task(self._read_rules(Target(f"{origin}/robots.txt", target.trusted)))
            self._rules[origin] = monotonic() + _RULES_SECONDS, reading
        return await asyncio.shield(self._rules[origin][1])

    async def check(self, target: Target) -> None:
        if not (await self.rules(target)).can_fetch(target.url, PRODUCT):
            raise SkipError(DISALLOWED)

    async def get(self, target: Target, send: Send | None = None) -> Response:
        """Follow redirects, each hop in its turn. For what robots.txt does not govern: itself, and an API."""
        sending = send or self._client.send
        _, response = await self._client.follow(target, lambda hop: self.in_turn(hop, sending))
        return response

    async def in_turn(self, target: Target, send: Send) -> Response:
        """Call `send` when the site is due, and again after a fault that may pass."""
        pace = self._paces[site_of(target.url)]
        for attempt in range(1, _TRIES + 1):
            await pace.take_turn()
            backoff = max(pace.delay, _SHORTEST_BACKOFF) * attempt
            try:
                response = await send(target)
            except UnavailableError:
                if attempt == _TRIES:
                    raise
                await asyncio.sleep(backoff)
                continue
            # MediaWiki says that its database lags with status 200 and Retry-After.
            busy = response.status in _BUSY or "X-Database-Lag" in response.headers
            if busy:
                pace.hold(pause := max(backoff, retry_after(header(response, "Retry-After"))))
                if pause > pace.longest_wait:
                    raise UnavailableError(_LONG_PAUSE)
            elif response.status not in _PASSING_FAULTS or attempt == _TRIES:
                return response
            else:
                await asyncio.sleep(backoff)
        raise BusyError(response.status)

    async def _read_rules(self, target: Target) -> Protego:
        """Missing rules allow everything. Rules that cannot be reached allow nothing."""
        try:
            response = await self.get(target)
        except SkipError as error:
            # It is merely the first address asked for, and a site that is not there is no fault of it.
            if str(error).startswith(NO_CONNECTION):
                raise
            kind = UnavailableError if isinstance(error, UnavailableError) else SkipError
            raise kind(f"robots.txt cannot be read: {error}") from error
        if response.status >= 500:
            raise UnavailableError(f"robots.txt cannot be read: HTTP {response.status}")
        text = response.body[:_RULES_BYTES].decode("utf-8-sig", "replace") if response.status < 300 else ""
        rules = Protego.parse(text)
        pace = self._paces[site_of(target.url)]
        pace.delay = max(pace.delay, rules.crawl_delay(PRODUCT) or 0)
        return rules


def retry_after(value: str) -> float:
    """The seconds that a Retry-After header asks for, as a number or as a date."""
    if value.strip().isdecimal():
        return float(value)
    date = parsedate_tz(value)
    return mktime_tz(date) - time() if date and date[0] < 10_000 else 0.0
