"""One run of a crawl: each address is fetched, archived and learned from until the work or a budget ends."""

import asyncio
import logging
import re
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from functools import partial
from pathlib import Path
from time import monotonic

from scrapy.crawler import Crawler
from scrapy.http import Response

from suchlike.crawler.archive import Archive, ArchivedPage, page_record
from suchlike.crawler.batching import BatchExtractor
from suchlike.crawler.extracts import ExtractWriter, discard_extracts
from suchlike.crawler.fetch.client import Client, Target, header
from suchlike.crawler.fetch.politeness import Politeness
from suchlike.crawler.fetch.resolver import Resolver
from suchlike.crawler.frontier.policy import SelectionPolicy
from suchlike.crawler.frontier.queue import LAST, URGENT, Frontier, QueuedUrl
from suchlike.crawler.frontier.scheduler import Scheduler
from suchlike.crawler.frontier.scope import OTHER_SITE
from suchlike.crawler.frontier.search import WebSearch
from suchlike.crawler.frontier.sitemaps import read_sitemap
from suchlike.crawler.frontier.traps import NOTHING_NEW
from suchlike.crawler.job import CrawlJob, CrawlOptions
from suchlike.crawler.parsing import HtmlPage, page_in, says_nofollow
from suchlike.crawler.report import (
    BROKEN_OFF,
    NOT_A_PAGE,
    CrawlReport,
    PausedError,
    SkipError,
    Stop,
    UnavailableError,
)
from suchlike.crawler.state import open_state
from suchlike.crawler.urls import origin_of, site_of
from suchlike.extraction.readers.archives.responses import is_document
from suchlike.extraction.text import is_html

logger = logging.getLogger(__name__)

_COMMIT_SECONDS = 0.25
_ENDS = re.compile(rb"</html\s*>", re.IGNORECASE).search
_GONE = (404, 410)
_MOVED = (301, 308)
_SITEMAPS = ("sitemap", "guess")
_REPEAT = "the same page as another address, by a redirect or a session id"


class CrawlRun:
    def __init__(
        self, crawler: Crawler, job: CrawlJob, folder: Path, progress: Callable[[int, int, str], None]
    ) -> None:
        self._job, self._progress, self._report = job, progress, CrawlReport()
        self._database = open_state(folder)
        discard_extracts(folder)
        self._extractor, self._extracts = BatchExtractor(), ExtractWriter()
        # The focus needs the lists, and a polite crawl has time to spare. Else several workers are faster.
        self._extracts_pages = bool(job.seeds) or job.options.delay >= CrawlOptions.delay
        # PDFium allows only one thread.
        self._converter = ThreadPoolExecutor(1)
        self._archive = Archive(folder, self._database, self._extracts.finish)
        self._frontier = Frontier(self._database, job)
        self._report.resumed = self._frontier.pages
        self._policy = SelectionPolicy(job, self._frontier, self._report.skipped)
        self._client = Client(crawler, job, Resolver.installed())
        self._politeness = Politeness(self._client, job.options.delay)
        self._browser = None
        if job.options.render:
            from suchlike.crawler.fetch.browser import Browser

            self._browser = Browser(crawler, self._client, self._politeness, self._report.skipped)
        self._scheduler = Scheduler(
            self._frontier, job.options, self._policy.take, self._visit, self._checkpoint, self._is_up
        )
        self._committed = 0.0

    async def run(self) -> CrawlReport:
        try:
            async with asyncio.timeout(self._job.options.max_minutes * 60):
                await self._crawl()
        except TimeoutError:
            self._report.stopped = Stop.TIME_BUDGET
        except asyncio.CancelledError:
            self._close()
            raise
        else:
            stop = self._report.stopped = self._why_stopped()
            # A site that stays down must not hold the round open for ever.
            was_cut_off = stop is Stop.UNAVAILABLE and self._report.fetched and self._frontier.waiting(1)
            self._frontier.end_round(can_go_on=stop is Stop.PAGE_BUDGET or bool(was_cut_off))
        for url in self._frontier.left(too_deep=True):
            self._report.skipped.add("deeper than --max-depth", url)
        self._report.archived = len(self._archive)
        self._close()
        self._report.members = len(self._policy.focus.members.beliefs) if self._policy.focus else 0
        return self._report

    def _close(self) -> None:
        self._frontier.forget_secrets()
        self._archive.close()
        # On Windows, an open file could not give way to its backup.
        self._database.close()

    async def _crawl(self) -> None:
        self._frontier.add((QueuedUrl(url, "start", 0, trusted=True), URGENT) for url in self._job.urls)
        if self._policy.focus:
            await self._replay()
        if self._job.search:
            search = WebSearch(self._job, self._client, self._politeness)
            self._report.stopped = await search.run(
                self._job.seeds, self._policy, self._scheduler, self._report
            )
        await self._scheduler.drain()
        if self._frontier.pages and self._scheduler.has_room():
            await self._recheck()

    async def _recheck(self) -> None:
        """Pages of earlier rounds that nothing links to now may have been taken down."""
        starts = [Target(url, trusted=True) for url in self._job.urls]
        private = {site_of(start.url) for start in starts if self._client.trusts_links_of(start)}
        known = (url for url in self._archive.urls() if not self._policy.scope.objection(url))
        self._frontier.add((QueuedUrl(url, "recheck", 0, site_of(url) in private), LAST) for url in known)
        await self._scheduler.drain()

    async def _replay(self) -> None:
        """The focus keeps nothing on disk. It learns again from the pages that the round has so far."""
        for entry in self._frontier.archived():
            if capture := self._archive.find(entry.url):
                record, is_file = self._archive.record(capture), is_document(entry.url, capture.content_type)
                # An earlier release archived a few pages that this one leaves out.
                with suppress(SkipError):
                    page = await self._read(entry.url, record, capture.nofollow, is_file)
                    await self._extractor.extract(page)
                    self._policy.learn(entry, page, entry.trusted)
            await asyncio.sleep(0)
        self._policy.offer(self._frontier.left())

    def _checkpoint(self, entry: QueuedUrl) -> None:
        if monotonic() - self._committed > _COMMIT_SECONDS:
            self._archive.commit()
            self._committed = monotonic()
            pages = self._frontier.pages
            expected = pages + self._frontier.waiting(self._job.options.max_pages - pages)
            self._progress(pages, expected, entry.url)

    def _why_stopped(self) -> Stop:
        if self._frontier.waiting(1):
            if not self._scheduler.has_room():
                return Stop.PAGE_BUDGET
            focus = self._policy.focus
            return Stop.SET_COMPLETE if focus and focus.is_complete else Stop.UNAVAILABLE
        if any(self._scheduler.failures[origin_of(url)] for url in self._job.urls):
            return Stop.UNAVAILABLE
        return Stop.NOTHING_NEW if NOTHING_NEW in self._report.skipped.counts else self._report.stopped

    async def _visit(self, entry: QueuedUrl) -> bool:
        """Whether the site answered. If it did not, the entry is left for the next run."""
        try:
            await self._fetch(entry)
        except SkipError as error:
            if entry.kind == "guess":
                logger.info("Skipped %s: %s", entry.url, error)
            else:
                place = f"{entry.url} -> {error.target}" if error.target else entry.url
                self._report.skipped.add(str(error), place, log_level=logging.INFO)
                if isinstance(error, UnavailableError):
                    if not isinstance(error, PausedError):
                        self._frontier.send_to_back(entry.url)
                    return False
        self._frontier.mark_passed(entry.url)
        return True

    async def _fetch(self, entry: QueuedUrl) -> None:
        if entry.kind == "start":
            start = Target(entry.url, entry.trusted)
            named = (await self._politeness.rules(start)).sitemaps
            self._policy.add_sitemaps_of(origin_of(start.url), named, self._client.trusts_links_of(start))
        target, response = await self._client.follow(
            Target(entry.url, entry.trusted), partial(self._hop, entry)
        )
        old = self._archive.find(target.url) if response.status == 304 else None
        if old is None and response.status not in (200, 203):
            raise SkipError(f"HTTP {response.status}")
        entry = entry._replace(trusted=self._client.trusts_links_of(target))
        kind = header(response, "Content-Type")
        is_page = old or is_html(response.body, kind) or is_document(target.url, kind)
        if is_page and entry.kind not in _SITEMAPS:
            await self._take_page(entry, target, response, old)
        elif entry.kind != "hit" and (
            sitemap := read_sitemap(target.url, response.body, self._report.skipped)
        ):
            self._policy.learn_sitemap(entry, sitemap, entry.trusted)
        else:
            raise SkipError("named as a sitemap, but not one" if entry.kind == "sitemap" else NOT_A_PAGE)

    async def _take_page(
        self, entry: QueuedUrl, target: Target, response: Response, old: ArchivedPage | None
    ) -> None:
        """`old` is the capture that the site has called unchanged."""
        # With no length to go by, a lost connection looks like the end of the page.
        if "partial" in response.flags and not old and not _ENDS(response.body):
            earlier = self._archive.find(target.url)
            if earlier and _ENDS(self._archive.record(earlier)):
                raise UnavailableError(BROKEN_OFF)
        rules = [value.decode(errors="replace") for value in response.headers.getlist("X-Robots-Tag")]
        nofollow = bool(old.nofollow) if old and not rules else any(map(says_nofollow, rules))
        began = response.meta["began"]
        is_file = is_document(target.url, old.content_type if old else header(response, "Content-Type"))
        if self._browser and not is_file:
            response = await self._browser.render(target, response)
        record = self._archive.record(old) if old else page_record(target.url, response, began)
        page = await self._read(target.url, record, nofollow, is_file)
        if self._policy.focus or (self._extracts_pages and not old):
            await self._extractor.extract(page)
        # Nothing is awaited from here on, so a commit holds all of this page or none of it.
        if self._frontier.is_archived(target.url):
            raise SkipError(_REPEAT)
        logger.debug("Fetched %s: HTTP %d", target.url, response.status)
        is_new = not old and self._archive.store(target.url, response, record, nofollow)
        self._report.fetched += 1
        self._report.unchanged += not is_new
        self._frontier.mark_archived(entry._replace(url=target.url))
        self._policy.learn(entry, page, entry.trusted)
        if is_new and self._extracts_pages:
            if page.document:
                self._extracts.add(self._archive.current, page.document, page.rows)
            else:
                self._report.skipped.add("archived, but nested too deeply to read", target.url)

    async def _read(self, url: str, record: bytes, nofollow: bool, is_file: bool) -> HtmlPage:
        if is_file:
            # A long PDF takes many seconds, in which the crawl must stay able to stop.
            page = await asyncio.wrap_future(self._converter.submit(page_in, record))
        else:
            page = page_in(record)
        return HtmlPage(url, page, nofollow=nofollow, rendered=self._job.options.render)

    async def _is_up(self, origin: str) -> bool:
        if not (witness := self._frontier.witness(origin)):
            return False
        target = Target(witness.url, witness.trusted)
        try:
            await self._politeness.check(target)
            response = await self._politeness.in_turn(target, partial(self._client.send, pages_only=True))
        except SkipError as error:
            return not isinstance(error, UnavailableError)
        return response.status < 500

    async def _hop(self, entry: QueuedUrl, hop: Target) -> Response:
        if self._frontier.is_archived(hop.url):
            raise SkipError(_REPEAT)
        any_site = entry.kind == "hit" or entry.kind in _SITEMAPS
        if hop.url != entry.url and (
            objection := self._policy.scope.objection(hop.url, any_site=any_site, included=True)
        ):
            remedy = "; to go there, make it a start address" if objection == OTHER_SITE else ""
            raise SkipError(f"the end of its redirect is {objection}{remedy}", hop.url)
        await self._politeness.check(hop)
        # A page that scripts fill can change while its own text does not.
        old = None if self._browser else self._archive.find(hop.url)
        send = partial(self._client.send, headers=old.conditions if old else None, pages_only=True)
        response = await self._politeness.in_turn(hop, send)
        if response.status in (*_GONE, *_MOVED) and not self._frontier.is_archived(hop.url):
            self._report.gone += self._archive.drop(hop.url)
        return response
