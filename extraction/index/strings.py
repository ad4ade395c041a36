"""Gives ids to Arrow strings, all at once or as a stream, and builds one layer of a `Vocabulary`."""

from collections.abc import Sequence

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from suchlike.expansion.graphs.adjacency import Array, Layer
from suchlike.expansion.graphs.id_sets import starts_run
from suchlike.expansion.graphs.vocabulary import MISSING, Vocabulary, hash_texts
from suchlike.expansion.names import name_keys

_BATCH = 1 << 16
# The key of any other name is that name in lower case.
_MORE_THAN_CASE = "[^ -~]|  |^ | $"


def intern(
    name: str, strings: pa.Array, hashes: Array, below: Sequence[Layer] = ()
) -> tuple[Array, dict[str, Array]]:
    """The id of each string, and the layer arrays for those that `below` lacks."""
    hashes, places, inverse = distinct_hashes(hashes)
    known = Vocabulary(below, name)
    ids = known.find_hashes(hashes)
    new = np.flatnonzero(ids == MISSING)
    ids[new] = np.arange(len(new)) + len(known)
    return ids[inverse], {f"{name}.hashes": hashes[new]} | string_arrays(name, strings.take(places[new]))


def distinct_hashes(hashes: Array) -> tuple[Array, Array, Array]:
    """Those sorted, some place of each, and each hash's number among them. Faster than `np.unique`."""
    order = np.argsort(hashes)
    ordered, numbers = hashes[order], np.empty(len(hashes), np.int32)
    starts = starts_run(ordered)
    numbers[order] = np.cumsum(starts, dtype=np.int32) - 1
    return ordered[starts], order[starts], numbers


def string_arrays(name: str, strings: pa.Array) -> dict[str, Array]:
    _, offsets, text = (strings := strings.cast(pa.large_string())).buffers()
    bounds = np.frombuffer(offsets, np.int64, len(strings) + 1, 8 * strings.offset)
    return {
        f"{name}.offsets": bounds - bounds[0],
        f"{name}.text": np.frombuffer(text, np.uint8, bounds[-1] - bounds[0], bounds[0]),
    }


def strings_of(arrays: Layer, name: str) -> pa.Array:
    offsets, text = arrays[f"{name}.offsets"], arrays[f"{name}.text"]
    return pa.LargeStringArray.from_buffers(len(offsets) - 1, pa.py_buffer(offsets), pa.py_buffer(text))


def key_strings(names: pa.Array | pa.ChunkedArray) -> pa.Array:
    """`name_keys` for a column. In batches, as Python's strings are several times the size of Arrow's."""
    keys = [pa.array([], pa.large_string())]
    for chunk in names.chunks if isinstance(names, pa.ChunkedArray) else [names]:
        for start in range(0, len(chunk), _BATCH):
            batch = chunk.slice(start, _BATCH).cast(pa.large_string())
            is_odd = pc.match_substring_regex(batch, _MORE_THAN_CASE)
            odd = pa.array(name_keys(batch.filter(is_odd).to_pylist()), pa.large_string())
            keys.append(pc.replace_with_mask(pc.ascii_lower(batch), is_odd, odd))
    return pa.concat_arrays(keys)


def hash_strings(strings: pa.Array | pa.ChunkedArray) -> Array:
    texts = strings.cast(pa.large_binary())
    batches = [hash_texts(texts.slice(start, _BATCH).to_pylist()) for start in range(0, len(texts), _BATCH)]
    return np.concatenate([np.empty(0, np.uint64), *batches])


class Coded:
    """A column without nulls, as `strings[codes]`."""

    def __init__(self, column: pa.Array) -> None:
        encoded = pc.dictionary_encode(column)
        self.strings: pa.Array = encoded.dictionary
        self.codes: Array = encoded.indices.to_numpy()


class Numbering:
    """`add` hands out tickets, and `finish` tells the string behind each."""

    def __init__(self) -> None:
        self._strings = [pa.array([], pa.large_string())]
        self._issued = 0

    def add(self, column: Coded, rows: Array) -> Array:
        codes = column.codes[rows]
        used = np.zeros(len(column.strings), bool)
        used[codes] = True
        tickets: Array = np.cumsum(used, dtype=np.int32)[codes] + (self._issued - 1)
        self._strings.append(column.strings.filter(used).cast(pa.large_string()))
        self._issued += len(self._strings[-1])
        return tickets

    def finish(self) -> tuple[Array, pa.Array]:
        """The distinct strings come second; first, the place among them for each ticket."""
        encoded = pc.dictionary_encode(pa.chunked_array(self._strings)).combine_chunks()
        return encoded.indices.to_numpy(), encoded.dictionary
