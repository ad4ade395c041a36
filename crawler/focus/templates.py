"""Notices when the seeds are titles or fields of pages, and tells which other pages are like those.

This is a running sketch of the library's site sets. It only steers; the library gathers them afterwards.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Collection, Hashable, Iterator
from dataclasses import dataclass, field
from functools import cache
from typing import NamedTuple

import pyarrow as pa

from suchlike.crawler.urls import origin_of
from suchlike.expansion.names import name_key
from suchlike.extraction.index.sites.cleaning import text_without_numbering
from suchlike.extraction.snippet_table import Role

_NAME_END = re.compile(r" ?[(\[（|·]|: |：| (?:[-–—]|::) | [\d.]+%")
_TOKEN_END = re.compile(r"[-/_.?=]")
_LEAST_LIKENESS = 0.4
# What every page has says nothing. A trait counts in full once this many pages have lacked it.
_TELLING_ABSENCES = 10
_MOST_PLACES = 8

_Place = tuple[Hashable, ...]


class _Snippet(NamedTuple):
    text: str
    link: str
    label: str
    heading: str
    role: int
    slot: int
    style: int
    record: int


@dataclass
class _SeedPlace:
    """A place of the template in which a seed has stood."""

    seeds: set[str] = field(default_factory=set)
    paths: list[str] = field(default_factory=list)
    shared: set[Hashable] = field(default_factory=set)
    """The traits that all pages with a seed there have."""
    names: set[str] = field(default_factory=set)
    is_common: bool = False
    """It is no title and no defined term, and any site has endless names in other places."""

    @property
    def beginning(self) -> str:
        """What the addresses of the seeds' pages share, up to a mark. One page shows nothing."""
        shared = set.intersection(*map(_beginnings, self.paths)) if len(self.paths) > 1 else set()
        return max(shared, key=len, default="/")


class Templates:
    def __init__(self, seeds: Collection[str]) -> None:
        """`seeds` are keys."""
        self._seeds = set(seeds)
        self._places: dict[_Place, _SeedPlace] = defaultdict(_SeedPlace)
        self._pages_with: Counter[Hashable] = Counter()
        self._pages = self._listed = 0
        self.most_seeds = 0
        """The most seeds that one place has held."""

    def read(self, url: str, snippets: pa.Table | None, listed: int) -> set[str]:
        """The new names that the page has where the seeds stood, if it is like their pages.

        `listed` is the most seeds that any one list has held.
        """
        if snippets is None:
            return set()
        path = url[len(origin_of(url)) :]
        names, traits = _places_and_traits(snippets)
        traits.update(_beginnings(path))
        self._pages, self._listed = self._pages + 1, listed
        self._pages_with.update(traits)
        for key, held in names.items():
            if seeds := held & self._seeds:
                place = self._places[key]
                if not seeds <= place.seeds:
                    place.shared = place.shared & traits if place.paths else set(traits)
                    place.seeds |= seeds
                    place.paths.append(path)
                    place.is_common |= key[0] == "field" or (key[0] == "heading" and len(held) > 1)
                    self.most_seeds = max(self.most_seeds, len(place.seeds))
        found: set[str] = set()
        for key, place in self._best_places():
            if (
                key in names
                and path.startswith(place.beginning)
                and self._likeness(place, traits) >= _LEAST_LIKENESS
            ):
                found |= names[key] - place.names
                place.names |= names[key]
        return found

    def beginnings(self) -> set[str]:
        return {place.beginning for _, place in self._best_places()} - {"/"}

    def _best_places(self) -> list[tuple[_Place, _SeedPlace]]:
        """A common place is followed only if no single list explains the seeds as well."""
        least = max(self.most_seeds, min(2, len(self._seeds)))
        return [
            (key, place)
            for key, place in self._places.items()
            if len(place.seeds) >= max(least, place.is_common * (self._listed + 1))
        ][:_MOST_PLACES]

    def _likeness(self, place: _SeedPlace, traits: set[Hashable]) -> float:
        """The page's share of what sets the seeds' pages apart. What only one page has is mere content."""
        weights = {
            trait: min(self._pages - count, _TELLING_ABSENCES)
            for trait in place.shared
            if (count := self._pages_with[trait]) > 1
        }
        total = sum(weights.values())
        return sum(weights[trait] for trait in traits & weights.keys()) / total if total else 1.0


def _beginnings(path: str) -> set[str]:
    return {path[: mark.end()] for mark in _TOKEN_END.finditer(path)}


def _places_and_traits(table: pa.Table) -> tuple[dict[_Place, set[str]], set[Hashable]]:
    """The names in each place of a page, and its traits: labels, headings and kinds of markup."""
    names: dict[_Place, set[str]] = defaultdict(set)
    traits: set[Hashable] = set()
    columns = {name: table[name].to_pylist() for name in _Snippet._fields}
    columns["heading"] = list(map(cache(text_without_numbering), columns["heading"]))
    snippets = list(map(_Snippet, *columns.values()))
    lines = Counter(snippet.record for snippet in snippets if snippet.role & (Role.LINE | Role.VALUE))
    for snippet in snippets:
        if not snippet.role & Role.MENU:
            traits.update(
                (("label", snippet.label), ("heading", snippet.heading), (snippet.slot, snippet.style))
            )
            for place in _places(snippet, is_explained=lines[snippet.record] > 1):
                text = text_without_numbering(snippet.text)
                names[place].add(name_key(_NAME_END.split(text, maxsplit=1)[0]))
    return {place: held - {""} for place, held in names.items()}, traits


def _places(snippet: _Snippet, is_explained: bool) -> Iterator[_Place]:
    """Links are left to the lists, unless they are the value of a field."""
    role, leads_away = snippet.role, snippet.link[:1] not in ("", "#")
    if role & Role.HEADING:
        yield "heading", snippet.slot
    elif role & Role.PART and (role & Role.LABELLED or not role & Role.ITEM or not leads_away):
        yield "field", snippet.slot, snippet.label, snippet.heading
    if role & Role.LEAD and role & Role.STYLED and not leads_away:
        yield "term" if is_explained and not role & Role.CELL else "field", snippet.slot, snippet.style
