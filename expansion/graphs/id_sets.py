"""Sets of ids and of pairs of ids, as sorted arrays."""

import numpy as np

from suchlike.expansion.graphs.adjacency import Array, stable_order
from suchlike.expansion.graphs.vocabulary import MISSING

# For this many lookups, among not too many ids, a table is faster than a search.
_MANY, _SLOTS_PER_ID, _LARGEST_TABLE = 1_000, 16, 200_000
# Comparing with each of this many ids is faster than a search.
_FEW = 12


def pack(high: Array, low: Array | int) -> Array:
    """Two 31-bit ids as one integer that sorts by the first, then the second."""
    packed: Array = high.astype(np.int64) << 32
    packed |= low
    return packed


def unpack(packed: Array) -> tuple[Array, Array]:
    return packed >> 32, packed & 0xFFFFFFFF


def starts_run(ordered: Array) -> Array:
    """Marks each value that differs from the one before it."""
    starts = np.empty(len(ordered), bool)
    starts[:1] = True
    np.not_equal(ordered[1:], ordered[:-1], out=starts[1:])
    return starts


def distinct(values: Array) -> Array:
    """`np.unique`, which hashes integers, is many times slower than this sort."""
    ordered = np.sort(values)
    return ordered.compress(starts_run(ordered))


def numbered(ids: Array) -> tuple[Array, Array]:
    """The distinct 31-bit ids, sorted, and each id's position among them. Faster than `np.unique`."""
    order = stable_order(ids)
    ordered, places = ids[order], np.empty(len(ids), np.int64)
    starts = starts_run(ordered)
    places[order] = _run_numbers(starts)
    return ordered.compress(starts), places


def tally(values: Array) -> tuple[Array, Array]:
    """The distinct values, sorted, and how often each occurs."""
    ordered = np.sort(values)
    firsts = starts_run(ordered).nonzero()[0]
    return ordered[firsts], np.concatenate([firsts, [len(ordered)]])[1:] - firsts


def sums_by(keys: Array, weights: Array | None) -> tuple[Array, Array, Array]:
    """The distinct keys, sorted; each key's position among them; and the sum of the weights of each."""
    order = keys.argsort()
    ordered, places = keys[order], np.empty(len(keys), np.int64)
    starts = starts_run(ordered)
    places[order] = _run_numbers(starts)
    return ordered.compress(starts), places, np.bincount(places, weights)


def _run_numbers(starts: Array) -> Array:
    numbers = starts.astype(np.int64)
    numbers[:1] = 0
    return numbers.cumsum(out=numbers)


def among(values: Array, ordered: Array) -> Array:
    """Marks the values that a sorted array holds."""
    if not len(ordered):
        return np.zeros(len(values), bool)
    found: Array = ordered.take(ordered.searchsorted(values), mode="clip") == values
    return found


def is_in(values: Array, ids: Array) -> Array:
    """Marks the values that `ids` hold. `np.isin` takes longer to start than this takes on a query's ids."""
    if len(ids) <= _FEW:
        return np.asarray((ids[:, None] == values).any(axis=0))
    return np.asarray(places_in(ids, values) != MISSING)


def places_in(ids: Array, wanted: Array) -> Array:
    """The position in `ids` of each wanted id, or `MISSING`."""
    if not len(ids):
        return np.full(len(wanted), MISSING)
    if len(wanted) <= _MANY or len(ids) > _LARGEST_TABLE:
        return _searched(ids, wanted)
    # A small table by the last bits settles most lookups. Those that meet in one slot are searched.
    table = np.zeros(1 << (_SLOTS_PER_ID * len(ids)).bit_length(), np.int32)
    slots, numbers = (ids & (len(table) - 1)).astype(np.int64), np.arange(1, len(ids) + 1)
    table[slots[::-1]] = numbers[::-1]
    table[slots[ids[table[slots] - 1] != ids]] = MISSING
    places = table.take((wanted & (len(table) - 1)).astype(np.int64)) - np.int64(1)
    found = np.where(ids.take(places, mode="clip") == wanted, places, MISSING)
    shared = (places < MISSING).nonzero()[0]
    found[shared] = _searched(ids, wanted[shared]) if len(shared) else MISSING
    return found


def _searched(ids: Array, wanted: Array) -> Array:
    order = ids.argsort() if ids.dtype == np.uint64 else stable_order(ids)
    places = order.take(ids[order].searchsorted(wanted), mode="clip")
    return np.where(ids[places] == wanted, places, MISSING)
