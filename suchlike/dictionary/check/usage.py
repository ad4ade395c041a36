"""Tallies of how a text uses each name. They take memory by the name, however long the text is."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np

from suchlike.dictionary.check.matching import NameFinder, SearchText
from suchlike.dictionary.check.passages import Passages
from suchlike.dictionary.check.samples import Samples
from suchlike.expansion.graphs.adjacency import Array

_BEFORE_A_SENTENCE = [*map(ord, '\n.!?:"“‘«([•*-–—')]
_OPENING, _CLOSING = ([*map(ord, marks)] for marks in ("`\"'“‘«「『《*_", "`\"'”’»」』》*_"))
# Paragraphs are compared with those of about their length: up to twice as long.
_LENGTHS = 14


class _Matches(NamedTuple):
    keys: Array
    starts: Array
    ends: Array
    passages: Array


class MentionCounts:
    """Each array has a count for each key. All but `mentions` are of the mentions in prose."""

    def __init__(self, keys: Sequence[str], owners: Array, samples: int) -> None:
        """`owners` gives each key the number of its entry."""
        self._finder, self._owners = NameFinder(keys), owners
        self.samples = Samples(len(keys), samples)
        self.characters = 0
        self.mentions, self.in_prose, self.marked_up, self.punctuated, self.capitalised, self.cased = (
            np.zeros((6, len(keys)), np.int64)
        )
        """`cased` counts the mentions whose case says something: not those that only open a sentence."""
        self._paragraphs, self._with_entries = np.zeros((2, _LENGTHS), np.int64)
        self._holding, self._alone = np.zeros((2, len(keys), _LENGTHS), np.int64)

    def add_segment(self, batches: Iterable[Passages], first_page: int) -> None:
        by_page: dict[str, list[tuple[Array, Array]]] = {"prose": [], "markup": [], "line": []}
        for kind, texts, pages in batches:
            text = SearchText(texts)
            keys, starts, ends = self._finder.find(text)
            found = _Matches(keys, starts, ends, np.searchsorted(text.starts, starts, "right") - 1)
            by_page[kind].append(np.unique(pages[found.passages] << 32 | keys, return_counts=True))
            if kind != "markup":
                self.characters += len(text.points) - len(texts) - 1
                np.add.at(self.mentions, keys, 1)
                self.samples.offer(text, *found, pages + first_page, is_prose=kind == "prose")
            if kind == "prose":
                np.add.at(self.in_prose, keys, 1)
                self._count_signs(text, found)
                self._count_company(text, found)
        (plain, mentions), (marked, spans) = _summed(by_page["prose"]), _summed(by_page["markup"])
        both, first, second = np.intersect1d(plain, marked, assume_unique=True, return_indices=True)
        # Markup within markup gives a mention twice.
        np.add.at(self.marked_up, both & 0xFFFFFFFF, np.minimum(mentions[first], spans[second]))

    def _count_signs(self, text: SearchText, found: _Matches) -> None:
        keys, starts, ends, _ = found
        before, after = text.points[starts - 1], text.points[ends]
        is_quoted = np.isin(before, _OPENING) & np.isin(after, _CLOSING)
        is_called = (after == ord("(")) | (text.points[ends - 2] == ord("("))
        np.add.at(self.punctuated, keys[is_quoted | is_called], 1)

        capitals = np.flatnonzero(text.is_capital)
        has_inner_capital = np.searchsorted(capitals, ends) > np.searchsorted(capitals, starts + 1)
        previous = np.where(before == ord(" "), text.points[starts - 2], before)
        only_opens = text.is_capital[starts] & np.isin(previous, _BEFORE_A_SENTENCE) & ~has_inner_capital
        np.add.at(self.cased, keys[~only_opens], 1)
        np.add.at(self.capitalised, keys[~only_opens & (text.is_capital[starts] | has_inner_capital)], 1)

    def _count_company(self, text: SearchText, found: _Matches) -> None:
        lengths = np.minimum(np.log2(np.diff(text.starts)).astype(np.int64), _LENGTHS - 1)
        pairs = np.unique(found.passages << 32 | found.keys)
        passages, keys = pairs >> 32, pairs & 0xFFFFFFFF
        entries = np.bincount(np.unique(passages << 32 | self._owners[keys]) >> 32, minlength=len(lengths))
        np.add.at(self._paragraphs, lengths, 1)
        np.add.at(self._with_entries, lengths[entries > 0], 1)
        np.add.at(self._holding, (keys, lengths[passages]), 1)
        np.add.at(self._alone, (keys, lengths[passages]), entries[passages] == 1)

    def company(self) -> tuple[Array, Array, Array]:
        """A key's paragraphs; those that hold another entry too; and how many would by chance."""
        chance = (self._with_entries - self._alone) / np.maximum(self._paragraphs, 1)
        holding = self._holding.sum(axis=1)
        return holding, holding - self._alone.sum(axis=1), (self._holding * chance).sum(axis=1)


def _summed(tallies: list[tuple[Array, Array]]) -> tuple[Array, Array]:
    values, counts = map(np.concatenate, zip(np.zeros((2, 0), np.int64), *tallies, strict=True))
    distinct, places = np.unique(values, return_inverse=True)
    return distinct, np.bincount(places, counts).astype(np.int64)
