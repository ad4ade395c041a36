"""One run of a crawl: its tasks, its budgets, and its commits."""

import asyncio
from collections.abc import Callable
from pathlib import Path
from time import monotonic

from scrapy.crawler import Crawler

from suchlike.crawler.archive import Archive
from suchlike.crawler.client import Client, Target
from suchlike.crawler.frontier import LAST, URGENT, Entry, Frontier
from suchlike.crawler.job import Job
from suchlike.crawler.lanes import Lanes
from suchlike.crawler.manners import Manners
from suchlike.crawler.network import Network
from suchlike.crawler.pages import HtmlPage
from suchlike.crawler.plan import Plan
from suchlike.crawler.report import CrawlReport, Stop
from suchlike.crawler.search import Search
from suchlike.crawler.state import open_state
from suchlike.crawler.traps import NOTHING_NEW
from suchlike.crawler.urls import origin_of, site_of
from suchlike.crawler.visits import Visitor

_COMMIT_SECONDS = 0.25


class Crawl:
    def __init__(
        self, crawler: Crawler, job: Job, folder: Path, progress: Callable[[int, int, str], None]
    ) -> None:
        self._job, self._progress, self._report = job, progress, CrawlReport()
        database = open_state(folder)
        self._archive = Archive(folder, database)
        self._frontier = Frontier(database, job)
        self._report.resumed = self._frontier.pages
        self._plan = Plan(job, self._frontier, self._report.skipped)
        self._client = Client(crawler, job, Network.installed())
        self._manners = Manners(self._client, job.options.delay)
        browser = None
        if job.options.render:
            from suchlike.crawler.browser import Browser

            browser = Browser(crawler, self._client, self._manners, self._report.skipped)
        visitor = Visitor(
            self._client, self._manners, browser, self._frontier, self._archive, self._plan, self._report
        )
        self._lanes = Lanes(visitor, job.options, self._checkpoint)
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
            self._report.stopped = self._why_stopped()
            # A site that stays down must not hold the round open for ever.
            is_open = self._report.stopped is Stop.PAGE_BUDGET or (
                self._report.stopped is Stop.UNAVAILABLE
                and self._report.fetched
                and self._frontier.waiting(1)
            )
            self._frontier.end_round(can_go_on=bool(is_open))
        for url in self._frontier.left(too_deep=True):
            self._report.skipped.add("deeper than --max-depth", url)
        self._close()
        self._report.archived = len(self._archive)
        self._report.members = len(self._plan.focus.members.beliefs) if self._plan.focus else 0
        return self._report

    def _close(self) -> None:
        self._frontier.forget_secrets()
        self._archive.close()

    async def _crawl(self) -> None:
        self._frontier.add((Entry(url, "start", 0, trusted=True), URGENT) for url in self._job.urls)
        if self._plan.focus:
            await self._replay()
        if self._job.search:
            search = Search(self._job.search, self._client, self._manners)
            self._report.stopped = await search.run(self._job.seeds, self._plan, self._lanes, self._report)
        await self._lanes.drain()
        if self._frontier.pages and self._lanes.has_room():
            await self._recheck()

    async def _recheck(self) -> None:
        """Pages of earlier rounds that nothing links to now may have been taken down."""
        starts = [Target(url, trusted=True) for url in self._job.urls]
        private = {site_of(start.url) for start in starts if self._client.trusts_links_of(start)}
        known = (url for url in self._archive.urls() if not self._plan.scope.objection(url))
        self._frontier.add((Entry(url, "recheck", 0, site_of(url) in private), LAST) for url in known)
        await self._lanes.drain()

    async def _replay(self) -> None:
        """The focus keeps nothing on disk. It learns again from the pages that the round has so far."""
        for entry in self._frontier.archived():
            if capture := self._archive.find(entry.url):
                body = self._archive.body(capture)
                page = HtmlPage(entry.url, body, capture.content_type, rendered=self._job.options.render)
                self._plan.learn(entry, page, entry.trusted)
            await asyncio.sleep(0)
        self._plan.offer(self._frontier.left())

    def _checkpoint(self, entry: Entry) -> None:
        if monotonic() - self._committed > _COMMIT_SECONDS:
            self._archive.commit()
            self._committed = monotonic()
            pages = self._frontier.pages
            expected = pages + self._frontier.waiting(self._job.options.max_pages - pages)
            self._progress(pages, expected, entry.url)

    def _why_stopped(self) -> Stop:
        if self._frontier.waiting(1):
            if not self._lanes.has_room():
                return Stop.PAGE_BUDGET
            return (
                Stop.SET_COMPLETE if self._plan.focus and self._plan.focus.is_complete else Stop.UNAVAILABLE
            )
        if any(self._lanes.failures[origin_of(url)] for url in self._job.urls):
            return Stop.UNAVAILABLE
        return Stop.NOTHING_NEW if NOTHING_NEW in self._report.skipped.counts else self._report.stopped
