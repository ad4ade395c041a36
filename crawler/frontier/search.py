"""Finds pages by searching a MediaWiki or a SearXNG for several names at once."""

import asyncio
import json
import logging
import re
from collections import deque
from itertools import combinations, islice
from time import monotonic
from typing import Any
from urllib.parse import urlencode

from scrapy.http import Response

from suchlike.crawler.fetch.client import Client, Target
from suchlike.crawler.fetch.politeness import Politeness
from suchlike.crawler.fetch.settings import user_agent
from suchlike.crawler.frontier.policy import SelectionPolicy
from suchlike.crawler.frontier.queue import QueuedUrl
from suchlike.crawler.frontier.scheduler import Scheduler
from suchlike.crawler.job import CrawlJob
from suchlike.crawler.report import BusyError, CrawlError, CrawlReport, SkipError, Stop
from suchlike.crawler.urls import host_of
from suchlike.extraction.web_address import normalise

logger = logging.getLogger(__name__)

_HITS = 10
_ROUNDS = 4
_QUERIES_PER_ROUND = 4
_PAUSES = (1, 3)
"""Seconds before each further try of a query that the search could not run."""
# Wikimedia's limit for a client whose user agent gives no contact. With one, it is more than we ever ask.
_ANONYMOUS_REQUESTS, _WINDOW_SECONDS = 10, 61
_HAS_CONTACT = re.compile(r"@|https?://|User:").search
_PASSING_ERROR = re.compile(
    r"cirrussearch-(?:too-busy|backend)-error|maxlag|ratelimited|readonly|internal_api_error_.*"
).fullmatch
_THIS_MACHINE = {"localhost", "127.0.0.1", "::1"}
_GIVE_CONTACT = "the wiki may want a contact, as in --header 'From: you@example.org'"
_TOO_MANY = f"too many requests; {_GIVE_CONTACT}"
_ALLOW_JSON = "in SearXNG's settings.yml, add json to search.formats"
_LIMITER = (
    "SearXNG's limiter refuses it, as it does after four searches in an hour; "
    "add this machine to pass_ip in its limiter.toml, or use a SearXNG without the limiter"
)
_NOT_AN_API = "its answer is not a search result; give a wiki's api.php or a SearXNG address"


class _PassingError(SkipError):
    """The search answered, but could not run the query just now."""


class WebSearch:
    """Queries go one at a time, as Wikimedia asks. robots.txt governs the hits, but not the API."""

    def __init__(self, job: CrawlJob, client: Client, politeness: Politeness) -> None:
        assert job.search
        self._api, self._client, self._politeness = job.search, client, politeness
        self._is_wiki = self._api.endswith("/api.php")
        self._is_anonymous = not _HAS_CONTACT(user_agent(job))
        self._sent: deque[float] = deque(maxlen=_ANONYMOUS_REQUESTS)
        # SearXNG's limiter turns away a request without this header.
        self._headers = {"Accept-Language": job.public_headers.get("Accept-Language", "*")}

    async def run(
        self, seeds: list[str], policy: SelectionPolicy, scheduler: Scheduler, report: CrawlReport
    ) -> Stop:
        """Search for the seeds, fetch the hits, and search again for the best members that those hold."""
        assert policy.focus
        queries, asked = _seed_queries(seeds), set[str]()
        for _ in range(_ROUNDS):
            for names in queries:
                try:
                    policy.add_hits(await self._hits(names))
                except _PassingError as error:
                    report.skipped.add(f"search failed: {error}", ", ".join(names))
                    continue
                except SkipError as error:
                    if not report.searches:
                        raise CrawlError(f"Cannot search {self._api}: {error}.") from error
                    report.skipped.add(f"search failed: {error}", ", ".join(names))
                    return Stop.UNAVAILABLE
                report.searches += 1
                asked.update(names)
            if not report.searches:
                return Stop.UNAVAILABLE
            finds = policy.focus.finds
            await scheduler.drain()
            if not scheduler.has_room():
                return Stop.PAGE_BUDGET
            queries = _member_queries(
                seeds, [key for key in policy.focus.members.beliefs if key not in asked]
            )
            # A resumed crawl has the hits of its first rounds already.
            if not queries or (policy.focus.finds == finds and report.fetched):
                return Stop.SET_COMPLETE
        return Stop.SEARCHED

    async def _hits(self, names: tuple[str, ...]) -> list[QueuedUrl]:
        for pause in _PAUSES:
            try:
                return await self._ask(names)
            except _PassingError as error:
                logger.info("Searching again in %d s, since %s", pause, error)
                await asyncio.sleep(pause)
        return await self._ask(names)

    async def _send(self, target: Target) -> Response:
        """A public wiki is taken to have Wikimedia's limit."""
        is_limited = self._is_wiki and self._is_anonymous and not self._is_private
        if is_limited and len(self._sent) == self._sent.maxlen:
            wait = max(self._sent[0] + _WINDOW_SECONDS - monotonic(), 0)
            logger.info("Waiting %.0f s; %s", wait, _GIVE_CONTACT)
            await asyncio.sleep(wait)
        self._sent.append(monotonic())
        return await self._client.send(target, self._headers)

    async def _ask(self, names: tuple[str, ...]) -> list[QueuedUrl]:
        # Quotes keep a name whole, and keep `!`, `:` and `-` in it from acting as search syntax.
        query = " ".join('"{}"'.format(name.replace('"', " ").replace("\\", " ")) for name in names)
        parameters = _wiki_parameters(query) if self._is_wiki else {"q": query, "format": "json"}
        target = Target(f"{self._api}?{urlencode(parameters)}", trusted=True)
        try:
            response = await self._politeness.get(target, self._send)
        except BusyError as error:
            if error.status != 429:
                raise
            raise SkipError(f"HTTP 429: {_TOO_MANY if self._is_wiki else _LIMITER}") from error
        if response.status == 403:
            raise SkipError(f"HTTP 403; {_GIVE_CONTACT if self._is_wiki else _ALLOW_JSON}")
        if response.status != 200:
            raise SkipError(f"HTTP {response.status}; give a wiki's api.php or a SearXNG address")
        try:
            answer = json.loads(response.body)
            found = _wiki_hits(answer) if self._is_wiki else _searxng_hits(answer)
        except (ValueError, LookupError, TypeError, AttributeError, RecursionError):
            raise SkipError(_NOT_AN_API) from None
        urls = (normalise(url, self._api) for url in found[:_HITS] if isinstance(url, str))
        return [QueuedUrl(url, "hit", 0, self._is_trusted(url)) for url in urls if url]

    def _is_trusted(self, url: str) -> bool:
        """A private SearXNG passes on what public engines say, so it vouches for its own host only."""
        hosts = {host_of(url), host_of(self._api)}
        return (len(hosts) == 1 or hosts <= _THIS_MACHINE) and self._is_private

    @property
    def _is_private(self) -> bool:
        return self._client.resolver.is_private(host_of(self._api))


def _seed_queries(seeds: list[str]) -> list[tuple[str, ...]]:
    """A page that names three of a kind is likely to list them. Pairs catch the lists that lack one."""
    groups = [*islice(combinations(seeds, 3), _QUERIES_PER_ROUND), *islice(combinations(seeds, 2), 3)]
    return groups or [tuple(seeds)]


def _member_queries(seeds: list[str], members: list[str]) -> list[tuple[str, ...]]:
    """Two new members at a time. Every other query adds a seed, to hold the search to their sense."""
    pairs = [members[start : start + 2] for start in range(0, len(members), 2)][:_QUERIES_PER_ROUND]
    return [(seeds[n // 2 % len(seeds)], *pair) if n % 2 else tuple(pair) for n, pair in enumerate(pairs)]


def _wiki_parameters(query: str) -> dict[str, object]:
    """A generator gives the hits and their addresses in one request. `maxlag` yields to a busy database."""
    search = {"generator": "search", "gsrsearch": query, "gsrwhat": "text", "gsrlimit": _HITS}
    output = {"prop": "info", "inprop": "url", "format": "json", "formatversion": 2}
    return {"action": "query", **search, **output, "maxlag": 5}


def _wiki_hits(answer: dict[str, Any]) -> list[str]:
    if error := answer.get("error"):
        kind = _PassingError if _PASSING_ERROR(error.get("code", "")) else SkipError
        raise kind(f"the wiki says: {str(error['info'])[:200]!r}")
    pages = answer.get("query", {}).get("pages", [])
    return [page["fullurl"] for page in sorted(pages, key=lambda page: page.get("index", 0))]


def _searxng_hits(answer: dict[str, Any]) -> list[str]:
    """It answers with status 200 even when the engines that it asks are blocked or down."""
    if not answer["results"] and (silent := answer.get("unresponsive_engines")):
        causes = ", ".join(f"{engine}: {cause}" for engine, cause in silent)
        raise _PassingError(f"SearXNG's engines did not answer ({causes[:200]!r})")
    return [hit.get("url") for hit in answer["results"]]
