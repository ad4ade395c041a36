"""Libraries of a few pages, as a short crawl gives, each with a class that some of its pages list."""

from collections.abc import Iterator
from copy import copy

import numpy as np

from suchlike.evaluation import GoldClass
from suchlike.expansion.graphs.list_graph import ListGraph
from suchlike.expansion.graphs.vocabulary import MISSING
from suchlike.expansion.names import name_keys

_OTHER_PAGES = [0, 0, 0, 1, 3, 10, 30]


class SmallLibraries:
    def __init__(self, whole: ListGraph, chance: np.random.Generator) -> None:
        self._whole, self._chance = whole, chance
        self._live = np.flatnonzero(whole.weights)
        self._pages = whole.about(self._live, "page")

    def about(self, gold: GoldClass) -> ListGraph:
        return self._around(self._lists_like(self._entities(gold)))

    def with_a_rival(self, gold: GoldClass) -> tuple[ListGraph, np.ndarray] | None:
        """Also gives the rival: a set that shares some members with the class, as gods do with planets."""
        whole, members = self._whole, self._entities(gold)
        lists, shared = np.unique(whole.lists_of(members)[1], return_counts=True)
        sizes = whole.members.lengths(lists)
        odds = (shared >= 2) * (shared < 0.7 * np.minimum(sizes, len(members))) * (shared / sizes) ** 2
        if not odds.any():
            return None
        chosen = self._chance.choice(lists, p=odds / odds.sum())
        rival = whole.members.row(chosen, "entity")
        lists = np.concatenate([[chosen], self._lists_like(members), self._lists_like(rival)])
        return self._around(lists), rival

    def listed_classes(self) -> Iterator[GoldClass]:
        whole = self._whole
        odds = whole.weights[self._live].astype(float) ** 2
        for number in self._chance.choice(self._live, 50_000, p=odds / odds.sum()).tolist():
            names = whole.names(whole.members.row(number, "entity"))
            if len(names) >= 5 and all(name[0].isalpha() for name in names):
                yield GoldClass(f"list {number}", [[name] for name in names], [])

    def _entities(self, gold: GoldClass) -> np.ndarray:
        found = self._whole.find(name_keys([name for names in gold.members for name in names]))
        return found[found != MISSING]

    def _lists_like(self, entities: np.ndarray) -> np.ndarray:
        """A few lists, drawn by how well they match."""
        lists, shared = np.unique(self._whole.lists_of(entities)[1], return_counts=True)
        odds = (shared / (len(entities) + self._whole.members.lengths(lists) - shared)) ** 4
        return self._chance.choice(lists, self._chance.choice([1, 2, 4, 8]), p=odds / odds.sum())

    def _around(self, lists: np.ndarray) -> ListGraph:
        whole, chance = self._whole, self._chance
        pages = np.append(whole.about(lists, "page"), chance.choice(self._pages, chance.choice(_OTHER_PAGES)))
        # Most pages have far fewer lists than Wikipedia's.
        thinned = chance.random(len(self._live)) < chance.choice([0.02, 0.2, 1])
        kept = np.union1d(lists, self._live[np.isin(self._pages, pages) & thinned])
        small = copy(whole)
        small.weights, small.copies = np.zeros_like(whole.weights), np.minimum(whole.copies, 1)
        small.weights[kept], small.list_count = whole.weights[kept], len(kept)
        small.degrees = np.bincount(whole.members.take(kept, "entity")[1], minlength=len(whole.degrees))
        return small
