"""The few operations on columns that all the list finders are written in."""

from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np

from suchlike.expansion.graphs.adjacency import Array, stable_order
from suchlike.extraction.arrays import count_distinct, factorize

NONE = -1
# A binary search costs about as much as tabulating this many places.
_PLACES_PER_SEARCH = 200
# And starting a table as much as this many searches.
_FREE_SEARCHES = 1500
# Python numbers this many rows in the time that one call of Arrow takes.
_FEW = 200


@dataclass
class Columns:
    """Arrays that run in step. Indexing picks the same rows of each."""

    def __len__(self) -> int:
        return len(next(iter(vars(self).values())))

    def __getitem__(self, rows: Array) -> Self:
        rows = rows.nonzero()[0] if rows.dtype == bool else rows
        return type(self)(*[column.take(rows) for column in vars(self).values()])

    @classmethod
    def concat(cls, *parts: Self) -> Self:
        return cls(*map(np.concatenate, zip(*(vars(part).values() for part in parts), strict=True)))


class Grouping:
    """Members, each of which has one of `count` owners. Results are by owner, unless said otherwise."""

    def __init__(self, owner: Array, count: int) -> None:
        self.owner, self.count = owner.astype(np.intp, copy=False), count

    @classmethod
    def by(cls, *keys: Array) -> "Grouping":
        """Owners are numbered in the order of their first members."""
        if len(keys[0]) < _FEW:
            numbers: dict[object, int] = {}
            rows = zip(*[key.tolist() for key in keys], strict=True)
            return cls(
                np.array([numbers.setdefault(row, len(numbers)) for row in rows], np.intp), len(numbers)
            )
        owner = factorize(*keys)
        return cls(owner, int(owner.max(initial=NONE)) + 1)

    @classmethod
    def of_sizes(cls, sizes: Array) -> "Grouping":
        grouping = cls(np.arange(len(sizes)).repeat(sizes), len(sizes))
        grouping.size = sizes
        return grouping

    def only(self, members: Array) -> "Grouping":
        return Grouping(self.owner[members], self.count)

    @cached_property
    def size(self) -> Array:
        return np.bincount(self.owner, minlength=self.count)

    @cached_property
    def start(self) -> Array:
        """Where each owner's members start, if they are in the order of their owners."""
        start: Array = self.size.cumsum() - self.size
        return start

    @cached_property
    def first(self) -> Array:
        """The first member, or `NONE`."""
        first = np.full(self.count, NONE)
        first[self.owner[::-1]] = np.arange(len(self.owner))[::-1]
        return first

    @cached_property
    def rank(self) -> Array:
        """For each member, how many of its owner's come before it."""
        rank: Array = np.arange(len(self.owner))
        if not (self.owner[1:] < self.owner[:-1]).any():
            rank -= self.start[self.owner]
            return rank
        order = stable_order(self.owner)
        rank[order] = rank - self.start[self.owner[order]]
        return rank

    def sum(self, values: Array) -> Array:
        return np.bincount(self.owner, values, self.count)

    def mean(self, values: Array) -> Array:
        mean: Array = self.sum(values) / np.maximum(self.size, 1)
        return mean

    def any(self, flags: Array) -> Array:
        found = np.zeros(self.count, bool)
        found[self.owner[flags]] = True
        return found

    def all(self, flags: Array) -> Array:
        return ~self.any(~flags)

    def max(self, values: Array, least: float = NONE) -> Array:
        most = np.full(self.count, least, values.dtype)
        np.maximum.at(most, self.owner, values)
        return most

    def min(self, values: Array) -> Array:
        return -self.max(-values, -values.max(initial=0))

    def best(self, scores: Array) -> Array:
        """The first member with the highest score, or `NONE`."""
        return self.first_of(scores == self.max(scores)[self.owner])

    def first_of(self, flags: Array) -> Array:
        """The first member that is flagged, or `NONE`."""
        members = np.flatnonzero(flags)[::-1]
        first = np.full(self.count, NONE)
        first[self.owner[members]] = members
        return first

    def distinct(self, values: Array) -> Array:
        return count_distinct(self.owner, values, self.count) if len(values) else self.size

    def running_sum(self, values: Array) -> Array:
        """For each member, the sum over those before it. They must be in the order of their owners."""
        before = np.cumsum(values) - values
        own: Array = before - before[self.start[self.owner]]
        return own

    def slices(self, owners: Array) -> list[slice]:
        """The members of these owners, if all are in the order of their owners."""
        return list(map(slice, self.start[owners].tolist(), (self.start + self.size)[owners].tolist()))


class Tally:
    """Counts the flags before any place. With a bit for each, it is quick to make and stays in the cache."""

    def __init__(self, flags: Array) -> None:
        self._size, packed = len(flags), np.packbits(flags, bitorder="little")
        self._bits = np.zeros(len(flags) // 64 + 1, "<u8")
        self._bits.view(np.uint8)[: len(packed)] = packed
        self._through = np.bitwise_count(self._bits).cumsum(dtype=np.intp)

    def before(self, places: Array) -> Array:
        places = np.maximum(places, 0, dtype=np.int64)
        np.minimum(places, self._size, out=places)
        words = places >> 6
        places &= 63
        later = self._bits.take(words)
        later >>= places.view(np.uint64)
        counts: Array = self._through.take(words)
        counts -= np.bitwise_count(later)
        return counts


class Marks:
    """Some of the places 0 to `size`, such as the commas in a text or the tables among elements."""

    def __init__(self, places: Array, size: int) -> None:
        self.places, self._size = places, size
        self._padded = np.concatenate([places, [size, NONE]])
        self._tally: Tally | None = None
        self._searches = 0

    @classmethod
    def of(cls, flags: Array) -> "Marks":
        return cls(flags.nonzero()[0], len(flags))

    def before(self, places: Array) -> Array:
        """How many marks lie before each place."""
        if len(places) < _FEW:
            return self.places.searchsorted(places)
        if self._tally is None:
            self._searches += len(places)
            if (self._searches - _FREE_SEARCHES) * _PLACES_PER_SEARCH < self._size or self._has_repeats:
                return self.places.searchsorted(places)
            self._tally = Tally(mask_of(self.places, self._size + 1))
        return self._tally.before(places)

    @cached_property
    def _has_repeats(self) -> bool:
        return bool((self.places[1:] == self.places[:-1]).any())

    def count(self, start: Array, end: Array) -> Array:
        count: Array = self.before(end) - self.before(start)
        return count

    def next(self, places: Array) -> Array:
        """The first mark at or after each place, or `size`."""
        return self._padded.take(self.before(places))

    def previous(self, places: Array) -> Array:
        """The last mark before each place, or `NONE`."""
        return self._padded.take(self.before(places) - 1)


def pick(values: Array, places: Array, missing: object) -> Array:
    """`values[places]`, with `missing` for `NONE`."""
    picked: Array = np.concatenate([values, np.array([missing], values.dtype)])[places]
    return picked


def mask_of(places: Array, size: int) -> Array:
    mask = np.zeros(size, bool)
    mask[places] = True
    return mask
