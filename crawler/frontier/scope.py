"""Which addresses a crawl leaves alone: those out of its scope, and those in a crawler trap."""

import re
from collections import Counter, defaultdict

from suchlike.crawler.frontier.queue import QueuedUrl
from suchlike.crawler.job import CrawlJob
from suchlike.crawler.parsing import HtmlPage
from suchlike.crawler.report import NOT_A_PAGE
from suchlike.crawler.urls import origin_of, shape_of, site_of
from suchlike.extraction.html.next_page import SAYS_PAGE

OTHER_SITE = "on another site"
_FILE_TYPES = (
    "7z|apk|avi|avif|bmp|bz2|css|deb|dmg|docx?|epub|exe|flac|gif|ico|iso|jpe?g|m4[av]|mkv|mov|mp[34]|msi|od[pst]"
    "|og[gv]|pdf|png|pptx?|rar|rpm|svg|tar|tgz|tiff?|ttf|wav|web[mp]|woff2?|xlsx?|xz|zip"
)
_IS_FILE = re.compile(rf"\w+://[^/]+/[^?]*\.(?:{_FILE_TYPES})(?:\?|$)", re.IGNORECASE).match
_ACTS = re.compile(
    r"[/?&=_](?:(?:log|sign)[-_]?(?:out|off)|add[-_]?to[-_]?cart)(?![\w-])", re.IGNORECASE
).search
NOTHING_NEW = "in a series of pages that added nothing new"
# Six barren pages in a chain use this up, or 36 side by side. A short gap in a real series does not.
_PATIENCE = 36
_YEAR = re.compile(r"(?<!\d)[12]\d{3}(?!\d)")
_HAS_LETTER = re.compile(r"[^\W\d_]").search
_HAS_DIGIT = re.compile(r"\d").search


class Scope:
    def __init__(self, job: CrawlJob) -> None:
        self._sites = set(map(site_of, job.urls))
        self._include = [re.compile(pattern) for pattern in job.options.include]
        self._exclude = [re.compile(pattern) for pattern in job.options.exclude]

    def objection(self, url: str, *, any_site: bool = False, included: bool = False) -> str | None:
        """Why not to fetch `url`, if there is a reason. With `included`, it need match no include pattern."""
        if not any_site and site_of(url) not in self._sites:
            return OTHER_SITE
        if any(pattern.search(url) for pattern in self._exclude):
            return "excluded by a pattern"
        if self._include and not included and not any(pattern.search(url) for pattern in self._include):
            return "not included by any pattern"
        if _IS_FILE(url):
            return NOT_A_PAGE
        return "a way to log out or to fill a cart" if _ACTS(url) else None


class Traps:
    """Notices a series of pages that never ends and says nothing new, such as a calendar or `?page=N`."""

    def __init__(self) -> None:
        self._words: set[int] = set()
        self._items: set[int] = set()
        self._years: dict[str, set[str]] = defaultdict(set)
        self._barren_run: Counter[str] = Counter()

    def is_barren(self, page: HtmlPage) -> bool:
        """Only a page that leads on to its like can keep a crawl going, so no other is examined."""
        shape = shape_of(page.url)
        if not (page.next_url or _links_to_its_like(page, shape)):
            return False
        barren = not (self._has_new_items(page, shape) | self._has_new_words(page))
        self._barren_run[shape] = self._barren_run[shape] + 1 if barren else 0
        return barren

    def is_trapped(self, entry: QueuedUrl) -> bool:
        # A series whose addresses share no shape is known by its chain alone.
        return entry.barren * self._barren_run.get(shape_of(entry.url), entry.barren) >= _PATIENCE

    def _has_new_words(self, page: HtmlPage) -> bool:
        new = [word for word in set(page.text.split()) if hash(word) not in self._words]
        self._words.update(map(hash, new))
        return any(not _HAS_DIGIT(word) for word in new)

    def _has_new_items(self, page: HtmlPage, shape: str) -> bool:
        """Names may differ only in their digits, as part numbers do. Page labels and dates are no names."""
        items = {item for item in page.item_texts() if hash(item) not in self._items}
        self._items.update(map(hash, items))
        years = {
            item: set(_YEAR.findall(item)) for item in items if _HAS_LETTER(item) and not SAYS_PAGE(item)
        }
        # A number that looks like a year is one if the series comes back to it.
        found = any(self._years[shape].isdisjoint(numbers) for numbers in years.values())
        self._years[shape].update(*years.values())
        return found


def _links_to_its_like(page: HtmlPage, shape: str) -> bool:
    number = _HAS_DIGIT(page.url, len(origin_of(page.url)))
    if number is None:
        return False
    stem = page.url[: number.start()]
    return any(url.startswith(stem) and shape_of(url) == shape for url in page.links)
