"""What readers take and give."""

import logging
from collections import Counter
from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal

from suchlike.expansion.errors import SuchlikeError
from suchlike.extraction.web_address import without_secrets

logger = logging.getLogger(__name__)

UNCLEAR_TABLE = "Its columns could be lists or head-relation-tail triples"
"""The cause in a failure, or in the reason for a skip, that `ReadOptions.tables` would settle."""

_EXAMPLES = 3


class ReadError(SuchlikeError):
    """A file or page cannot be read. The message gives cause and remedy; the caller adds the file's name."""

    def __init__(self, message: str) -> None:
        super().__init__(without_secrets(message))


class NotReadableError(ReadError):
    """A file is empty or of no kind that we read. Inside a folder or archive it is merely skipped."""


@dataclass(frozen=True, kw_only=True)
class ReadOptions:
    """How to read a source. Kept with it, and part of its fingerprint."""

    item_selector: str | None = None
    name_selector: str | None = None
    tables: Literal["lists", "triples"] | None = None
    """What a CSV or TSV file holds, for one that could be either."""


@dataclass(frozen=True)
class Part:
    """A file, or a byte range of one that is large enough to share between processes."""

    path: Path
    start: int = 0
    end: int | None = None
    url: str | None = None
    """A saved page's address, from a map of addresses."""
    in_folder: bool = False
    """The file was found rather than named, so it may be somebody's notes."""


@dataclass(frozen=True, slots=True)
class Page:
    """HTML that is yet to be parsed."""

    body: bytes | str
    origin: str = ""
    url: str | None = None
    captured: float | None = None
    content_type: str | None = None
    is_renewable: bool = True
    """See `Document`."""


@dataclass
class Skips:
    """What was left out: how often for each reason, and the first few places."""

    counts: Counter[str] = field(default_factory=Counter)
    examples: dict[str, list[str]] = field(default_factory=dict)

    def add(self, reason: str, place: str, count: int = 1, log_level: int = logging.DEBUG) -> None:
        reason = without_secrets(reason)
        self.counts[reason] += count
        # A crawl skips hundreds of links on each page, and few of them are ever shown.
        if len(self.examples.get(reason, ())) < _EXAMPLES or logger.isEnabledFor(log_level):
            place = without_secrets(place)
            logger.log(log_level, "Skipped %s: %s", place, reason)
            self._note(reason, [place])

    def update(self, other: "Skips") -> None:
        self.counts.update(other.counts)
        for reason, places in other.examples.items():
            self._note(reason, places)

    def _note(self, reason: str, places: list[str]) -> None:
        self.examples[reason] = (self.examples.get(reason, []) + places)[:_EXAMPLES]
