"""Fetches one entry of the frontier, archives it, and hands it to the plan."""

import re
from dataclasses import dataclass
from functools import partial
from typing import TYPE_CHECKING

from scrapy.http import Response

from suchlike.crawler.archive import Archive
from suchlike.crawler.client import BROKEN_OFF, NOT_A_PAGE, Client, Target, header
from suchlike.crawler.frontier import Entry, Frontier
from suchlike.crawler.manners import Manners
from suchlike.crawler.pages import HtmlPage, is_html, read_sitemap
from suchlike.crawler.plan import Plan
from suchlike.crawler.report import CrawlReport, SkipError, UnavailableError
from suchlike.crawler.scope import OTHER_SITE
from suchlike.crawler.urls import origin_of

if TYPE_CHECKING:
    from suchlike.crawler.browser import Browser

_ENDS = re.compile(rb"</html\s*>", re.IGNORECASE).search
_GONE = (404, 410)
_MOVED = (301, 308)
_REPEAT = "the same page as another address, by a redirect or a session id"


@dataclass
class Visitor:
    client: Client
    manners: Manners
    browser: "Browser | None"
    frontier: Frontier
    archive: Archive
    plan: Plan
    report: CrawlReport

    async def visit(self, entry: Entry) -> bool:
        """Whether the site answered. If it did not, the entry is left for the next run."""
        try:
            await self._fetch(entry)
        except SkipError as error:
            if entry.kind != "guess":
                self.report.skipped.add(
                    str(error), f"{entry.url} -> {error.target}" if error.target else entry.url
                )
                if isinstance(error, UnavailableError):
                    return False
        self.frontier.mark_passed(entry.url)
        return True

    async def _fetch(self, entry: Entry) -> None:
        if entry.kind == "start":
            start = Target(entry.url, entry.trusted)
            named = (await self.manners.rules(start)).sitemaps
            self.plan.add_sitemaps_of(origin_of(start.url), named, self.client.trusts_links_of(start))
        target, response = await self.client.follow(
            Target(entry.url, entry.trusted), partial(self._hop, entry)
        )
        old = self.archive.find(target.url) if response.status == 304 else None
        if old is None and response.status not in (200, 203):
            raise SkipError(f"HTTP {response.status}")
        body = self.archive.body(old) if old else response.body
        content_type = old.content_type if old else header(response, "Content-Type")
        trusted = self.client.trusts_links_of(target)
        if not is_html(body, content_type) or entry.kind in ("sitemap", "guess"):
            pages, sitemaps = read_sitemap(target.url, body) if entry.kind != "hit" else ([], [])
            if not pages and not sitemaps:
                raise SkipError(NOT_A_PAGE)
            self.plan.learn_sitemap(entry, pages, sitemaps, trusted)
            return
        # With no length to go by, a lost connection looks like the end of the page.
        if "partial" in response.flags and not old and not _ENDS(body):
            earlier = self.archive.find(target.url)
            if earlier and _ENDS(self.archive.body(earlier)):
                raise UnavailableError(BROKEN_OFF)
        page = HtmlPage(target.url, body, content_type)
        if self.browser:
            response = await self.browser.render(target, response)
            page = HtmlPage(target.url, response.body, header(response, "Content-Type"), rendered=True)
        # Nothing is awaited from here on, so a commit holds all of this page or none of it.
        if self.frontier.is_archived(target.url):
            raise SkipError(_REPEAT)
        self.report.fetched += 1
        self.report.unchanged += old is not None or not self.archive.store(target.url, response)
        self.frontier.mark_archived(entry._replace(url=target.url, trusted=trusted))
        self.plan.learn(entry, page, trusted)

    async def _hop(self, entry: Entry, hop: Target) -> Response:
        if self.frontier.is_archived(hop.url):
            raise SkipError(_REPEAT)
        if hop.url != entry.url and (
            objection := self.plan.scope.objection(hop.url, any_site=entry.kind == "hit", included=True)
        ):
            remedy = "; to go there, make it a start address" if objection == OTHER_SITE else ""
            raise SkipError(f"the end of its redirect is {objection}{remedy}", hop.url)
        await self.manners.check(hop)
        # A page that scripts fill can change while its own text does not.
        old = None if self.browser else self.archive.find(hop.url)
        send = partial(self.client.send, headers=old.conditions if old else None, pages_only=True)
        response = await self.manners.in_turn(hop, send)
        if response.status in (*_GONE, *_MOVED) and not self.frontier.is_archived(hop.url):
            self.report.gone += self.archive.drop(hop.url)
        return response
