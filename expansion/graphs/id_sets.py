"""Sets of ids and of pairs of ids, as sorted arrays."""

import numpy as np

from suchlike.expansion.graphs.adjacency import Array, stable_order
from suchlike.expansion.graphs.vocabulary import MISSING

# For this many lookups among ids this small, a table is faster than a search.
_MANY, _DENSE = 1_000, 1 << 22


def pack(high: Array, low: Array | int) -> Array:
    """Two 31-bit ids as one integer that sorts by the first, then the second."""
    packed: Array = high.astype(np.int64) << 32
    packed |= low
    return packed


def unpack(packed: Array) -> tuple[Array, Array]:
    return packed >> 32, packed & 0xFFFFFFFF


def starts_run(ordered: Array) -> Array:
    """Marks each value that differs from the one before it."""
    starts = np.ones(len(ordered), bool)
    np.not_equal(ordered[1:], ordered[:-1], out=starts[1:])
    return starts


def distinct(values: Array) -> Array:
    """`np.unique`, which hashes integers, is many times slower than this sort."""
    ordered = np.sort(values)
    kept: Array = ordered[starts_run(ordered)]
    return kept


def numbered(ids: Array) -> tuple[Array, Array]:
    """The distinct 31-bit ids, sorted, and each id's position among them. Faster than `np.unique`."""
    order = stable_order(ids)
    ordered, places = ids[order], np.empty(len(ids), np.int64)
    starts = starts_run(ordered)
    places[order] = np.cumsum(starts) - 1
    return ordered[starts], places


def among(values: Array, ordered: Array) -> Array:
    """Marks the values that a sorted array holds."""
    if not len(ordered):
        return np.zeros(len(values), bool)
    found: Array = ordered.take(np.searchsorted(ordered, values), mode="clip") == values
    return found


def places_in(ids: Array, wanted: Array) -> Array:
    """The position in `ids` of each wanted id, or `MISSING`."""
    if len(wanted) > _MANY and (largest := max(ids.max(initial=0), wanted.max())) < _DENSE:
        # Fresh zeros cost nothing until they are touched. `MISSING` falls on the spare last place.
        table = np.zeros(largest + 2, np.int32)
        table[ids[::-1]] = np.arange(len(ids), 0, -1)
        return np.asarray(table[wanted] - np.int64(1))
    order = np.argsort(ids)
    places = np.append(order, [MISSING])[np.searchsorted(ids[order], wanted)]
    found: Array = np.where(np.append(ids, [MISSING])[places] == wanted, places, MISSING)
    return found
