"""A running guess at the seeds' set and at the words that go with it, cheap enough to renew after each page.

A list counts by the square of its number of seeds. The library's ranking, made afterwards, is the answer;
this one only steers.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable
from heapq import nlargest
from math import log, log1p, sqrt

import numpy as np

from suchlike.expansion.names import name_key, name_keys
from suchlike.expansion.ranker import otsu_cut
from suchlike.extraction.records import ExtractedList

_HALF_WORTH = 4
"""A list with this many known members is worth a half. A seed counts as two."""
_CONVINCING_SCORE = 2.0
"""More than one list with one seed in it can give."""
_WORDS = re.compile(r"[\u3040-\u9fff]{1,2}|[^\W_]{2,}").findall
_PREFIX = 5
_REACH = 150
"""Characters on each side of a mention."""
_MENTIONS = 5
_SAMPLE = 20_000
"""Characters of each page that tell common words from rare ones."""
_KEPT = 300
_CONVINCING_WEIGHT = 8.0


class FoundMembers:
    def __init__(self, seeds: Iterable[str]) -> None:
        self.seeds = set(name_keys(seeds))
        self.beliefs: dict[str, float] = {}
        """For the key of each name above the cut, best first: how surely it belongs, from 0 to 1."""
        self.ever: set[str] = set()
        """Every name that has been above the cut."""
        self.most_seeds = 0
        """The most seeds that one list has held."""
        self._scores: dict[str, float] = defaultdict(float)
        self._seen: set[int] = set()
        self._listings: dict[tuple[str, str], tuple[dict[str, None], float]] = {}

    def read(self, lists: list[ExtractedList], listing: str | None) -> list[float]:
        """Take in a page's lists and say, from 0 to 1, how much each was worth. A repeat is worth nothing.

        Lists of one template are joined over the pages that share a `listing`.
        """
        worths, has_votes = [], False
        for found in lists:
            names = dict.fromkeys(name_keys(found.items))
            if (content := hash(frozenset(names))) in self._seen:
                worths.append(0.0)
                continue
            self._seen.add(content)
            earlier, withdrawn = self._listings.get((listing or "", found.template), ({}, 0.0))
            names = earlier | names
            seeds = len(self.seeds & names.keys())
            weight = seeds**2 * sqrt(found.weight / sqrt(len(names) + 20))
            if listing:
                self._listings[listing, found.template] = names, weight
            if seeds:
                self._vote(earlier, -withdrawn)
                self._vote(names, weight)
                self.most_seeds, has_votes = max(self.most_seeds, seeds), True
            known = 2 * seeds + sum(self.beliefs.get(key, 0.0) for key in names)
            worths.append(known**2 / (known**2 + _HALF_WORTH**2))
        if has_votes and self._scores:
            self._cut()
        return worths

    def _vote(self, names: Iterable[str], weight: float) -> None:
        for key in names:
            if key not in self.seeds:
                self._scores[key] += weight

    def _cut(self) -> None:
        keys, scores = list(self._scores), np.fromiter(self._scores.values(), float).clip(0)
        best = np.argsort(-scores, kind="stable")[: otsu_cut(np.sqrt(scores))]
        beliefs = scores[best] / max(scores.max(), _CONVINCING_SCORE)
        self.beliefs = {
            keys[place]: belief for place, belief in zip(best.tolist(), beliefs.tolist(), strict=True)
        }
        self.ever.update(self.beliefs)


def prefixes(text: str) -> set[str]:
    """Cutting words short lets "India" meet "Indian", in any language that inflects at the end."""
    return {word[:_PREFIX] for word in _WORDS(name_key(text))}


class Topic:
    """The words that go with the seeds, learned from wherever pages mention them."""

    def __init__(self, seeds: Iterable[str]) -> None:
        self._seeds = sorted(seeds)
        self._near: dict[str, dict[str, float]] = defaultdict(lambda: defaultdict(float))
        """For each word and seed: how much they were seen together."""
        self._pages_with: Counter[str] = Counter()
        self._pages = 0
        self.weights: dict[str, float] = {}
        """From 0 to 1. A word counts most if it is rare, and found near several seeds."""

    def read(self, title: str, text: str) -> float:
        """Returns the share of the seeds that the page mentions."""
        self._pages += 1
        self._pages_with.update(prefixes(text[:_SAMPLE]))
        text = text.casefold()
        contexts = {seed: found for seed in self._seeds if (found := _context(seed, text))}
        for seed, context in contexts.items():
            for word in prefixes(f"{title} {context}"):
                self._near[word][seed] += len(contexts)
        if contexts:
            self._weigh()
        return len(contexts) / len(self._seeds)

    def _weigh(self) -> None:
        weights = {
            word: sum(map(log1p, near.values())) * log((self._pages + 2) / (self._pages_with[word] + 1))
            for word, near in self._near.items()
        }
        top = max([*weights.values(), _CONVINCING_WEIGHT])
        self.weights = {word: weights[word] / top for word in nlargest(_KEPT, weights, weights.__getitem__)}


def _context(seed: str, text: str) -> str:
    windows: list[str] = []
    end = 0
    while len(windows) < _MENTIONS and (start := text.find(seed, end)) >= 0:
        end = start + len(seed)
        # Not every script sets its words apart.
        if not (seed.isascii() and any(map(str.isalnum, text[start - 1 : start] + text[end : end + 1]))):
            windows.append(text[max(start - _REACH, 0) : end + _REACH])
    return " ".join(windows)
