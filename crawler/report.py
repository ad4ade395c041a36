"""What a crawl did, what it left out, and why it stopped or failed."""

import json
from collections import Counter
from dataclasses import dataclass, field
from enum import StrEnum

from suchlike.expansion.errors import SuchlikeError
from suchlike.extraction.inputs import Skips

NOT_A_PAGE = "not a web page"
NO_CONNECTION = "cannot connect"
BROKEN_OFF = "the answer broke off"


class Stop(StrEnum):
    EXHAUSTED = "no pages were left to fetch"
    NOTHING_NEW = "further pages added nothing new"
    SET_COMPLETE = "the set stopped growing"
    SEARCHED = "the last round of searches was done"
    UNAVAILABLE = "a site stopped answering or asked for a long pause; try again later"
    PAGE_BUDGET = "the page budget was reached; raise --max-pages to go on"
    TIME_BUDGET = "the time budget was reached; run it again to go on"


@dataclass
class CrawlReport:
    fetched: int = 0
    """Pages that this run got, `unchanged` included."""
    unchanged: int = 0
    resumed: int = 0
    """Pages that the unfinished crawl, which this run went on with, had already."""
    gone: int = 0
    """Pages of an earlier run that the site no longer has, and that were dropped."""
    archived: int = 0
    """Pages in the archive, from all runs."""
    lists: int = 0
    """Lists on the archived pages, once a library has read them."""
    members: int = 0
    """With seeds: how many names seemed to be of their kind."""
    searches: int = 0
    skipped: Skips = field(default_factory=Skips)
    stopped: Stop = Stop.EXHAUSTED
    notes: list[str] = field(default_factory=list)
    """From the library that read the pages, such as that their prose is stored and not searched."""

    @classmethod
    def total(cls, reports: list["CrawlReport"]) -> "CrawlReport":
        """Of several sites' crawls. It gives the gravest of their reasons to stop."""
        counts = [name for name, value in vars(cls()).items() if isinstance(value, int)]
        total = cls(stopped=max((report.stopped for report in reports), key=list(Stop).index))
        for report in reports:
            total.skipped.update(report.skipped)
            for name in counts:
                setattr(total, name, getattr(total, name) + getattr(report, name))
        return total

    def to_json(self) -> str:
        return json.dumps(vars(self) | {"skipped": vars(self.skipped)})

    @classmethod
    def from_json(cls, text: str) -> "CrawlReport":
        fields = json.loads(text)
        skipped = Skips(Counter(fields["skipped"]["counts"]), fields["skipped"]["examples"])
        return cls(**fields | {"skipped": skipped, "stopped": Stop(fields["stopped"])})


class CrawlError(SuchlikeError):
    """A crawl cannot start, or got nothing."""


class SkipError(Exception):
    """One address is left out. The message is the reason that the report gives."""

    def __init__(self, reason: str, target: str | None = None) -> None:
        super().__init__(reason)
        self.target = target
        """Where a redirect that was not followed leads."""


class UnavailableError(SkipError):
    """The fault seems to lie with the whole site, and may pass."""


class BusyError(UnavailableError):
    def __init__(self, status: int) -> None:
        super().__init__(f"the site is busy (HTTP {status})")
        self.status = status


class PausedError(UnavailableError):
    """The address was not asked for, since the site wants a long pause."""
