"""Notices addresses that never end and bring nothing new: calendars, `?page=N`, facets and session ids."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from urllib.parse import unquote

from suchlike.crawler.frontier.queue import QueuedUrl
from suchlike.crawler.parsing import HtmlPage
from suchlike.crawler.urls import origin_of, shape_of
from suchlike.extraction.html.next_page import SAYS_PAGE

NOTHING_NEW = "in a series of pages that added nothing new"
# Six barren pages in a chain use this up, or 36 side by side. A short gap in a real series does not.
_PATIENCE = 36
# A parameter is idle once so many values of it have changed nothing on so many pages, with few exceptions.
_IDLE_VALUES = _IDLE_PAGES = 4
_REPEATS_PER_EXCEPTION = 10
_YEAR = re.compile(r"(?<!\d)[12]\d{3}(?!\d)")
_HAS_LETTER = re.compile(r"[^\W\d_]").search
_HAS_DIGIT = re.compile(r"\d").search
_TOKEN = re.compile(r"(?<![a-z\d])(?=[a-z\d]{8})(?=[a-z\d]{0,64}?\d[a-z]+\d)[a-z\d]+|\d{10,}", re.IGNORECASE)
"""What looks drawn at random, or read off a clock."""
_WORDS = re.compile(r"\w+").findall
_JOINTS = str.maketrans(dict.fromkeys(",;+/|&=", " "))
_COUNT = re.compile(r"\(\d+\)$")
_PARAMETERS = re.compile("[?&;]").split


class Traps:
    """A page is *barren* if it has no word or item that an earlier one lacked."""

    def __init__(self) -> None:
        self._words: set[int] = set()
        self._items: set[int] = set()
        self._years: dict[str, set[str]] = defaultdict(set)
        self._series_run: Counter[str] = Counter()
        self._section_run: Counter[str] = Counter()
        self._next_pages: set[int] = set()
        self._parameters = _IdleParameters()

    def is_barren(self, entry: QueuedUrl, page: HtmlPage) -> bool:
        """Only a page that may have endless variants can keep a crawl going, so no other is examined."""
        shape, section = shape_of(page.url), _section_of(page.url)
        if page.next_url:
            self._next_pages.add(hash(page.next_url))
        elif not (entry.barren or _parts(page.url)[1] or _links_to_its_like(page, shape)):
            return False
        words = {word for word in set(page.text.translate(_JOINTS).split()) if not _HAS_DIGIT(word)}
        barren = not (self._has_new_items(page, shape) | self._has_new_words(words))
        self._series_run[shape] = (self._series_run[shape] + 1) * barren
        self._section_run[section] = (self._section_run[section] + 1) * barren
        self._parameters.learn(page.url, hash(frozenset(words)), barren)
        return barren

    def is_trapped(self, entry: QueuedUrl) -> bool:
        # A series whose addresses share no shape is known by its chain alone.
        run = self._series_run.get(shape_of(entry.url), entry.barren)
        # A listing may group known names anew, so it is judged by its own pages only.
        if hash(entry.url) not in self._next_pages:
            if self._parameters.repeats(entry.url):
                return entry.kind != "start"
            run = max(run, self._section_run[_section_of(entry.url)])
        return entry.barren * run >= _PATIENCE

    def _has_new_words(self, words: set[str]) -> bool:
        known = len(self._words)
        self._words.update(map(hash, words))
        return len(self._words) > known

    def _has_new_items(self, page: HtmlPage, shape: str) -> bool:
        """Names may differ only in their digits, as part numbers do. Page labels and dates are no names."""
        items = {item for item in page.item_texts() if hash(item) not in self._items}
        self._items.update(map(hash, items))
        # A page repeats the filters in its address, in any order, and counts what each other one would leave.
        echoes = {word for word in _WORDS(unquote(page.url).casefold()) if word.isalpha()}
        gists = {
            item: hash(tuple(word for word in _WORDS(_COUNT.sub("", item.casefold())) if word not in echoes))
            for item in items
        }
        items = {item for item, gist in gists.items() if gist not in self._items}
        self._items.update(gists.values())
        years = {
            item: set(_YEAR.findall(item)) for item in items if _HAS_LETTER(item) and not SAYS_PAGE(item)
        }
        # A number that looks like a year is one if the series comes back to it.
        found = any(self._years[shape].isdisjoint(numbers) for numbers in years.values())
        self._years[shape].update(*years.values())
        return found


@dataclass
class _Trials:
    """What came of fetching pages again with other values of a parameter."""

    repeats: int = 0
    exceptions: int = 0
    values: set[int] = field(default_factory=set)
    pages: set[int] = field(default_factory=set)

    @property
    def is_idle(self) -> bool:
        is_tried = len(self.values) >= _IDLE_VALUES and len(self.pages) >= _IDLE_PAGES
        return is_tried and self.repeats >= _REPEATS_PER_EXCEPTION * (self.exceptions + 1)


class _IdleParameters:
    """Learns which parameters do not say which page is meant. A session id is one, whatever its name."""

    def __init__(self) -> None:
        self._trials: dict[tuple[str, frozenset[str]], _Trials] = defaultdict(_Trials)
        self._content: dict[int, int] = {}

    def learn(self, url: str, content: int, barren: bool) -> None:
        for names, page, values in _variations(url):
            if page not in self._content:
                self._content[page] = content
                continue
            trials = self._trials[origin_of(url), names]
            # An advertisement may change from one visit to the next, which a token is not to blame for.
            if barren and (content == self._content[page] or all(map(_TOKEN.search, values))):
                trials.repeats += 1
                trials.values.add(hash(values))
                trials.pages.add(page)
            else:
                trials.exceptions += 1

    def repeats(self, url: str) -> bool:
        """Whether the address differs only in idle parameters from one that was fetched."""
        return any(
            page in self._content and self._trials[origin_of(url), names].is_idle
            for names, page, _ in _variations(url)
        )


def _section_of(url: str) -> str:
    """The address up to the end of its first folder or file."""
    return "/".join(_parts(url)[0].split("/")[:4])


def _parts(url: str) -> tuple[str, list[tuple[str, str]]]:
    """An address without its parameters, and those. A token in the path counts as one."""
    origin = origin_of(url)
    path, *given = _PARAMETERS(url[len(origin) :])
    pairs = [part.partition("=")[::2] if "=" in part else ("", part) for part in given]
    return origin + _TOKEN.sub("*", path), pairs + [("/", token) for token in _TOKEN.findall(path)]


def _variations(url: str) -> Iterator[tuple[frozenset[str], int, tuple[str, ...]]]:
    """For each parameter, and for all tokens together: the names, a hash of the rest, and the values."""
    stem, pairs = _parts(url)
    tokens = frozenset(name for name, value in pairs if _TOKEN.search(value))
    for names in filter(None, {tokens, *(frozenset([name]) for name, _ in pairs)}):
        rest = frozenset(pair for pair in pairs if pair[0] not in names)
        yield names, hash((stem, names, rest)), tuple(value for name, value in pairs if name in names)


def _links_to_its_like(page: HtmlPage, shape: str) -> bool:
    """To its own address with more added, or with other numbers."""
    longer = tuple(page.url.rstrip("/") + mark for mark in "/?;,+")
    number = _HAS_DIGIT(page.url, len(origin_of(page.url)))
    stem = page.url[: number.start()] if number else page.url
    return any(
        url.startswith(longer) or (number and url.startswith(stem) and shape_of(url) == shape)
        for url in page.links
    )
