"""Which addresses are out of a crawl's scope."""

import re

from suchlike.crawler.job import CrawlJob
from suchlike.crawler.report import NOT_A_PAGE
from suchlike.crawler.urls import site_of

OTHER_SITE = "on another site"
_FILE_TYPES = (
    "7z|apk|avi|avif|bmp|bz2|css|deb|dmg|doc|epub|exe|flac|gif|ico|iso|jpe?g|m4[av]|mkv|mov|mp[34]|msi|od[pst]"
    "|og[gv]|png|pptx?|rar|rpm|svg|tar|tgz|tiff?|ttf|wav|web[mp]|woff2?|xlsx?|xz|zip"
)
_IS_FILE = re.compile(rf"\w+://[^/]+/[^?]*\.(?:{_FILE_TYPES})(?:\?|$)", re.IGNORECASE).match
_ACTS = re.compile(
    r"[/?&=_](?:(?:log|sign)[-_]?(?:out|off)|add[-_]?to[-_]?cart)(?![\w-])", re.IGNORECASE
).search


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
