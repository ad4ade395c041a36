"""Keys, hashes and ids for Arrow strings, and their arrays in one layer of a `Vocabulary`."""

from collections.abc import Sequence

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from suchlike.expansion.graphs.adjacency import Array, Layer
from suchlike.expansion.graphs.id_sets import starts_run
from suchlike.expansion.graphs.vocabulary import MISSING, Vocabulary, hash_texts
from suchlike.expansion.names import name_keys
from suchlike.extraction.arrays import matches, replaced, to_bytes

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
    text, offsets = to_bytes(strings)
    return {f"{name}.offsets": offsets, f"{name}.text": text}


def strings_of(arrays: Layer, name: str) -> pa.Array:
    offsets, text = arrays[f"{name}.offsets"], arrays[f"{name}.text"]
    return pa.LargeStringArray.from_buffers(len(offsets) - 1, pa.py_buffer(offsets), pa.py_buffer(text))


def key_strings(names: pa.Array | pa.ChunkedArray) -> pa.Array:
    """`name_keys` for a column. In batches, as Python's strings are several times the size of Arrow's."""
    keys = [pa.array([], pa.large_string())]
    for chunk in names.chunks if isinstance(names, pa.ChunkedArray) else [names]:
        for start in range(0, len(chunk), _BATCH):
            batch = chunk.slice(start, _BATCH).cast(pa.large_string())
            odd = np.flatnonzero(matches(batch, _MORE_THAN_CASE))
            folded = pa.array(name_keys(batch.take(odd).to_pylist()), batch.type)
            # `ascii_lower` gives a corrupt array for a slice that has been cast.
            keys.append(replaced(pc.utf8_lower(batch), odd, folded))
    return pa.concat_arrays(keys)


def hash_strings(strings: pa.Array | pa.ChunkedArray) -> Array:
    texts = strings.cast(pa.large_binary())
    batches = [hash_texts(texts.slice(start, _BATCH).to_pylist()) for start in range(0, len(texts), _BATCH)]
    return np.concatenate([np.empty(0, np.uint64), *batches])
