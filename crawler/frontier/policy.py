"""Decides what to fetch next from what has been fetched. It does no downloading."""

from collections.abc import Iterable

from suchlike.crawler.frontier.queue import LAST, URGENT, Frontier, Kind, QueuedUrl
from suchlike.crawler.frontier.scope import Scope
from suchlike.crawler.frontier.sitemaps import Sitemap
from suchlike.crawler.frontier.traps import NOTHING_NEW, Traps
from suchlike.crawler.job import CrawlJob
from suchlike.crawler.parsing import HtmlPage
from suchlike.crawler.urls import site_of
from suchlike.extraction.inputs import Skips
from suchlike.extraction.readers.archives.responses import is_document
from suchlike.extraction.web_address import normalise

_SITEMAP_DEPTH = 2
"""A sitemap is one step from the start, so its pages are two."""
_MOST_VERDICTS = 500_000
_NOFOLLOW = "the links of pages that say nofollow"


class SelectionPolicy:
    """Start addresses, search hits and listings go first. Then the focus chooses, or else the depth."""

    def __init__(self, job: CrawlJob, frontier: Frontier, skips: Skips) -> None:
        self.scope, self._traps = Scope(job), Traps()
        self._skips = skips
        self._frontier = frontier
        self._wants_sitemaps = job.options.sitemaps and job.options.max_depth >= _SITEMAP_DEPTH
        self._mapped: set[str] = set()
        self._admitted: dict[str, bool] = {}
        self.focus = None
        if job.seeds:
            # This brings in NumPy, which a plain crawl can start without.
            from suchlike.crawler.focus.links import Focus

            self.focus = Focus(job.seeds)

    def take(self, origin: str) -> QueuedUrl | None:
        while (entry := self._take(origin)) and self._traps.is_trapped(entry):
            self._skips.add(NOTHING_NEW, entry.url)
            self._frontier.mark_passed(entry.url)
        return entry

    def learn(self, entry: QueuedUrl, page: HtmlPage, trusted: bool) -> None:
        """Queue what `page`, which answered `entry`, leads to. `trusted` is for those addresses."""
        barren = entry.barren + 1 if self._traps.is_barren(entry, page) else 0
        if page.nofollow:
            if page.links:
                self._skips.add(_NOFOLLOW, page.url)
            if self.focus:
                self.focus.read(entry.url, page, [])
            return
        if entry.kind == "hit":
            self._learn_hit(entry._replace(trusted=trusted, barren=barren), page)
            return
        links = self._admit(url for url in page.links if url != page.next_url)
        is_wanted = self.focus is None or self.focus.read(entry.url, page, links)
        for url in self._admit([page.next_url] if page.next_url else []):
            following = QueuedUrl(url, "link", entry.depth, trusted, barren)
            self._frontier.add([(following, URGENT if is_wanted else entry.depth)])
            if self.focus and not is_wanted:
                self.focus.offer_next_page(url)
        depth = entry.depth + 1
        # A shelf of PDF files must not use up the budget before the site's pages are fetched.
        ranks = (LAST - 1 if is_document(url, "") else depth for url in links)
        queued = (QueuedUrl(url, "link", depth, trusted, barren) for url in links)
        self._frontier.add(zip(queued, ranks, strict=True))

    def _learn_hit(self, hit: QueuedUrl, page: HtmlPage) -> None:
        """Of a search hit's links, only a listing that holds some of the set is followed."""
        assert self.focus
        held_some = self.focus.read(hit.url, page, [])
        if held_some and page.next_url and site_of(page.next_url) == site_of(page.url):
            self.add_hits([hit._replace(url=page.next_url)])

    def learn_sitemap(self, entry: QueuedUrl, sitemap: Sitemap, trusted: bool) -> None:
        self._add_from_sitemap(self._admit_sitemaps(sitemap.sitemaps), "sitemap", entry.depth, trusted)
        self._add_from_sitemap(self._admit(sitemap.pages), "link", entry.depth, trusted)

    def add_sitemaps_of(self, origin: str, named: Iterable[str], trusted: bool) -> None:
        """Queue the sitemaps that robots.txt has `named`, or else the one at the usual address."""
        if self._wants_sitemaps and origin not in self._mapped:
            self._mapped.add(origin)
            urls = self._admit_sitemaps(filter(None, (normalise(text, origin) for text in named)))
            kind: Kind = "sitemap" if urls else "guess"
            self._add_from_sitemap(urls or [f"{origin}/sitemap.xml"], kind, _SITEMAP_DEPTH, trusted)

    def _admit_sitemaps(self, urls: Iterable[str]) -> list[str]:
        """A site may keep its sitemaps on another host. The pages that they name must still be in scope."""
        return [url for url in urls if self._accepts(url, any_site=True, included=True)]

    def _add_from_sitemap(self, urls: list[str], kind: Kind, depth: int, trusted: bool) -> None:
        # What a site links to comes before what only its sitemap knows, unless we started at the sitemap.
        rank = LAST - 1 if depth else 0
        self._frontier.add((QueuedUrl(url, kind, depth, trusted), rank) for url in urls)
        self.offer(urls)

    def add_hits(self, hits: Iterable[QueuedUrl]) -> None:
        self._frontier.add([(hit, URGENT) for hit in hits if self._accepts(hit.url, any_site=True)])

    def offer(self, urls: Iterable[str]) -> None:
        """Let the focus weigh addresses that came with no link text."""
        if self.focus:
            for url in urls:
                self.focus.offer(url)

    def _take(self, origin: str) -> QueuedUrl | None:
        if self.focus is None:
            return self._frontier.take_first(origin)
        entry = self._frontier.take_first(origin, URGENT)
        if entry or self.focus.is_complete:
            return entry
        while url := self.focus.choose(origin):
            if entry := self._frontier.take(url):
                return entry
        return self._frontier.take_first(origin)

    def _admit(self, urls: Iterable[str]) -> list[str]:
        """Those in scope. Each of the others is counted once, however often it is linked."""
        if len(self._admitted) > _MOST_VERDICTS:
            self._admitted.clear()
        admitted = []
        for url in urls:
            if (verdict := self._admitted.get(url)) is None:
                verdict = self._admitted[url] = self._accepts(url)
            if verdict:
                admitted.append(url)
        return admitted

    def _accepts(self, url: str, *, any_site: bool = False, included: bool = False) -> bool:
        if objection := self.scope.objection(url, any_site=any_site, included=included):
            self._skips.add(objection, url)
        return not objection
