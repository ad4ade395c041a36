"""Grouping and slicing on whole columns, for the work that is done on many pages at once."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from suchlike.expansion.graphs.adjacency import Array, spans

_ODD = np.uint64(0x9E3779B97F4A7C15)


def mix(*columns: Array | int) -> Array:
    """One 64-bit hash for each row of the integer columns."""
    # Not a small number, which would give some id the hash zero.
    mixed = np.full(1, _ODD)
    for column in columns:
        mixed = (mixed ^ np.asarray(column).astype(np.uint64)) * _ODD
        mixed ^= mixed >> np.uint64(29)
    return mixed


def factorize(*columns: Array) -> Array:
    """Numbers the distinct rows from zero, in the order in which they first come."""
    keys = columns[0] if len(columns) == 1 else mix(*columns)
    ids: Array = pc.dictionary_encode(pa.array(keys)).indices.to_numpy()
    return ids


def firsts(ids: Array) -> Array:
    """Where each number that `factorize` gave first stands."""
    return np.flatnonzero(np.diff(np.maximum.accumulate(ids), prepend=-1))


def count_distinct(groups: Array, values: Array, count: int = 0) -> Array:
    """For each of the groups 0, 1, ..., how many different values it has."""
    return np.bincount(groups[firsts(factorize(groups, values))], minlength=count)


def latest(marked: Array) -> Array:
    """For each position, the last marked one up to it, or -1."""
    found: Array = np.maximum.accumulate(np.where(marked, np.arange(len(marked)), -1))
    return found


def substrings(text: Array, starts: Array, ends: Array) -> pa.Array:
    """Pieces of UTF-8 bytes, which may overlap."""
    offsets = np.concatenate([[0], np.cumsum(ends - starts)])
    data = text[spans(starts, ends - starts)]
    return pa.LargeStringArray.from_buffers(len(starts), pa.py_buffer(offsets), pa.py_buffer(data))


def to_mask(flags: pa.Array) -> Array:
    mask: Array = flags.fill_null(False).to_numpy(zero_copy_only=False)
    return mask


def encode(strings: pa.Array | pa.ChunkedArray) -> tuple[Array, pa.Array]:
    """Each string's number, and the distinct strings in order of appearance. Zero is the empty one."""
    chunks = strings.chunks if isinstance(strings, pa.ChunkedArray) else [strings]
    encoded = pc.dictionary_encode(pa.chunked_array([pa.array([""], strings.type), *chunks])).combine_chunks()
    return encoded.indices.to_numpy()[1:], encoded.dictionary


def matches(strings: pa.Array, pattern: str) -> Array:
    return to_mask(pc.match_substring_regex(strings, pattern))


def varies(groups: Array, values: Array) -> Array:
    """Marks the rows whose group, as `factorize` numbered them, has more than one value."""
    found: Array = (np.bincount(groups, values != values[firsts(groups)][groups]) > 0)[groups]
    return found
