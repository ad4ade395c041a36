"""Grouping and slicing on whole columns, for the work that is done on many pages at once."""

from collections.abc import Callable

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from suchlike.expansion.graphs.adjacency import Array, spans
from suchlike.expansion.graphs.id_sets import starts_run

_ODD = np.uint64(0x9E3779B97F4A7C15)
_WORD = 8
_LOW_BYTES = np.array([(1 << 8 * count) - 1 for count in range(_WORD + 1)], np.uint64)
# So many rows stay in the processor's cache from one step to the next.
_BLOCK = 1 << 15
_FEWEST_BUCKET_BITS = 16


def mix(*columns: Array | int) -> Array:
    """One 64-bit hash for each row of the integer columns."""
    arrays = [np.atleast_1d(column) for column in columns]
    # Not a small number, which would give some id the hash zero.
    mixed = np.full(np.broadcast(*arrays, 0).shape, _ODD)
    for start in range(0, len(mixed), _BLOCK):
        block = mixed[start : start + _BLOCK]
        for column in arrays:
            block ^= (column[start : start + _BLOCK] if len(column) > 1 else column).astype(np.uint64)
            block *= _ODD
            block ^= block >> np.uint64(29)
    return mixed


def words_of(data: Array) -> Array:
    """The eight bytes that start at each position, as one number."""
    return np.ndarray(len(data) - _WORD + 1, "<u8", data, strides=(1,))


def text_hashes(strings: pa.Array) -> Array:
    """One 64-bit hash for each string. With `earliest`, it groups them in far less memory than `encode`."""
    hashes = np.empty(len(strings), np.uint64)
    for first in range(0, len(strings), _BLOCK):
        data, bounds = to_bytes(strings[first : first + _BLOCK])
        padded, lengths = np.append(data, np.zeros(_WORD, np.uint8)), np.diff(bounds)
        counts = lengths // _WORD + 1
        offsets, last = spans(np.zeros_like(counts), counts) * _WORD, np.cumsum(counts) - 1
        words = words_of(padded)[np.repeat(bounds[:-1], counts) + offsets]
        words[last] &= _LOW_BYTES[lengths % _WORD]
        hashes[first : first + _BLOCK] = mix(np.add.reduceat(mix(words, offsets), last + 1 - counts), lengths)
    return hashes


def factorize(*columns: Array) -> Array:
    """Numbers the distinct rows from zero, in the order in which they first come."""
    first = earliest(*columns)
    once, number = np.flatnonzero(first == np.arange(len(first), dtype=first.dtype)), np.empty_like(first)
    number[once] = np.arange(len(once), dtype=first.dtype)
    return number.take(first)


def firsts(ids: Array) -> Array:
    """Where each number that `factorize` gave first stands."""
    return np.flatnonzero(starts_run(np.maximum.accumulate(ids)))


def earliest(*columns: Array) -> Array:
    """For each row, the first that equals it. Quicker than sorting, or Arrow's hash table."""
    keys = mix(*columns)
    bits = max(len(keys).bit_length(), _FEWEST_BUCKET_BITS)
    buckets = (keys >> np.uint64(64 - bits)).view(np.int64)
    table = np.empty(1 << bits, np.int32)
    # Of several values for one place, numpy keeps the last.
    table[buckets[::-1]] = np.arange(len(keys) - 1, -1, -1, dtype=np.int32)
    first = table.take(buckets)
    del buckets, table
    if len(crowded_out := np.flatnonzero(keys.take(first) != keys)):
        first[crowded_out] = crowded_out.take(earliest(keys.take(crowded_out)))
    return first


def distinct_rows(*columns: Array) -> Array:
    """Where each row first stands."""
    first = earliest(*columns)
    return np.flatnonzero(first == np.arange(len(first), dtype=first.dtype))


def count_distinct(groups: Array, values: Array, count: int = 0) -> Array:
    """For each of the groups 0, 1, ..., how many different values it has."""
    return np.bincount(groups.take(distinct_rows(groups, values)), minlength=count)


def compact(ids: Array, count: int) -> tuple[Array, Array]:
    """Those of the ids below `count` that occur, in order, and each id's position among them."""
    occurs = np.zeros(count, bool)
    occurs[ids] = True
    used, place = np.flatnonzero(occurs), np.empty(count, np.int32)
    place[used] = np.arange(len(used), dtype=np.int32)
    return used, place[ids]


def narrowed(ids: Array) -> Array:
    """In as few bytes as they fit, so not for sums."""
    return ids.astype(np.min_scalar_type(-1 - int(ids.max(initial=0))), copy=False)


def latest(marked: Array) -> Array:
    """For each position, the last marked one up to it, or -1."""
    found: Array = np.maximum.accumulate(np.where(marked, np.arange(len(marked)), -1))
    return found


def substrings(text: Array, starts: Array, ends: Array) -> pa.Array:
    """Pieces of UTF-8 bytes, which may overlap."""
    if not len(starts):
        return pa.array([], pa.large_string())
    if (starts[1:] < ends[:-1]).any():
        text, starts, ends = _laid_in_order(text, starts, ends)
    # Pieces in order are every other item of an array that copies nothing.
    bounds = np.stack([starts, ends], axis=1, dtype=np.int64)
    buffers = [None, pa.py_buffer(bounds), pa.py_buffer(text)]
    alternating = pa.Array.from_buffers(pa.large_binary(), bounds.size - 1, buffers)
    return alternating.take(np.arange(0, bounds.size, 2)).view(pa.large_string())


def _laid_in_order(text: Array, starts: Array, ends: Array) -> tuple[Array, Array, Array]:
    """Copies eight bytes at a time, which leaves gaps between the pieces."""
    if ends.max() + _WORD > len(text):
        text = np.append(text, np.zeros(_WORD, np.uint8))
    lengths = ends - starts
    counts = (lengths + _WORD - 1) >> 3
    moved = _WORD * (counts.cumsum() - counts)
    places = (starts - moved).repeat(counts)
    places += np.arange(0, _WORD * len(places), _WORD)
    return words_of(text)[places].view(np.uint8), moved, moved + lengths


def to_bytes(strings: pa.Array) -> tuple[Array, Array]:
    """The strings' bytes, end to end; and where each starts, and the last one ends."""
    strings = strings.cast(pa.large_string())
    _, offsets, data = strings.buffers()
    if not len(strings):
        return np.zeros(0, np.uint8), np.zeros(1, np.int64)
    bounds = np.frombuffer(offsets, np.int64, len(strings) + 1, 8 * strings.offset)
    return np.frombuffer(data, np.uint8)[bounds[0] : bounds[-1]], bounds - bounds[0]


def sliced(strings: pa.Array, starts: Array | int = 0, ends: Array | None = None) -> pa.Array:
    """A piece of each string, by its own places in bytes."""
    data, bounds = to_bytes(strings)
    return substrings(data, bounds[:-1] + starts, bounds[1:] if ends is None else bounds[:-1] + ends)


def byte_lengths(strings: pa.Array) -> Array:
    lengths: Array = pc.binary_length(strings).to_numpy()
    return lengths


def pick(strings: pa.ChunkedArray, places: Array) -> pa.Array:
    """`take` for places in order, which does not first copy all the chunks into one."""
    starts = np.cumsum([0, *map(len, strings.chunks)])
    own = np.split(places, places.searchsorted(starts[1:]))
    parts = zip(strings.chunks, own, starts, strict=False)
    return pa.concat_arrays(
        [chunk.take(mine - start).cast(pa.large_string()) for chunk, mine, start in parts]
    )


def holding(strings: pa.Array, is_wanted: Callable[[Array], Array]) -> Array:
    """The positions of the strings with a wanted byte. For rare bytes, far quicker than a pattern."""
    data, bounds = to_bytes(strings)
    owners = bounds.searchsorted(np.flatnonzero(is_wanted(data)), "right") - 1
    found: Array = owners[starts_run(owners)]
    return found


def replaced(strings: pa.Array, places: Array, others: pa.Array) -> pa.Array:
    if not len(places):
        return strings
    chosen = np.arange(len(strings))
    chosen[places] = len(strings) + np.arange(len(places))
    return pa.concat_arrays([strings, others]).take(chosen)


def release_memory() -> None:
    """Arrow keeps what it has freed, and numpy cannot use that."""
    pa.default_memory_pool().release_unused()


def to_mask(flags: pa.Array) -> Array:
    mask: Array = flags.fill_null(False).to_numpy(zero_copy_only=False)
    return mask


def encode(strings: pa.Array | pa.ChunkedArray) -> tuple[Array, pa.Array]:
    """Each string's number, and the distinct strings in order of appearance. Zero is the empty one."""
    chunks = strings.chunks if isinstance(strings, pa.ChunkedArray) else [strings]
    if pa.types.is_dictionary(strings.type):
        dictionaries = [chunk.dictionary for chunk in chunks]
        ids, distinct = encode(pa.chunked_array(dictionaries))
        own = zip(np.split(ids, np.cumsum(list(map(len, dictionaries)))), chunks, strict=False)
        return np.concatenate([mine.take(chunk.indices) for mine, chunk in own]), distinct
    encoded = pc.dictionary_encode(pa.chunked_array([pa.array([""], strings.type), *chunks])).chunks
    return np.concatenate([chunk.indices.to_numpy() for chunk in encoded])[1:], encoded[-1].dictionary


def matches(strings: pa.Array, pattern: str) -> Array:
    # Compiling a pattern with Unicode classes takes a millisecond or two, at every call.
    return to_mask(pc.match_substring_regex(strings, pattern)) if len(strings) else np.zeros(0, bool)


def without(strings: pa.Array, pattern: str) -> pa.Array:
    """With no groups to fill and no limit on matches, RE2 keeps to its automaton, which is far quicker."""
    return pc.replace_substring_regex(strings, pattern, "") if len(strings) else strings


def varies(groups: Array, values: Array) -> Array:
    """Marks the rows whose group, of those numbered 0, 1, ..., has more than one value."""
    count = int(groups.max(initial=-1)) + 1
    sample, is_mixed = np.empty(count, values.dtype), np.zeros(count, bool)
    sample[groups] = values
    is_mixed[groups[sample.take(groups) != values]] = True
    found: Array = is_mixed.take(groups)
    return found
