"""Gives ids to Arrow strings, all at once or as a stream, and builds one layer of a `Vocabulary`."""

from collections.abc import Sequence

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from suchlike.expansion.graphs.adjacency import Array, Layer
from suchlike.expansion.graphs.vocabulary import MISSING, Vocabulary, hash_texts

_BATCH = 1 << 18

_LEAST_BACKLOG = 1 << 21


def intern(name: str, strings: pa.ChunkedArray, below: Sequence[Layer]) -> tuple[Array, dict[str, Array]]:
    """The id of each string (`MISSING` for a null), and the layer arrays for those that `below` lacks."""
    # Chunks that are encoded already get one dictionary as they are combined.
    encoded = pc.dictionary_encode(strings).combine_chunks()
    ids, arrays = intern_few_repeats(name, encoded.dictionary, below)
    return np.append(ids, np.int32(MISSING))[encoded.indices.fill_null(len(ids)).to_numpy()], arrays


def intern_few_repeats(
    name: str, strings: pa.Array, below: Sequence[Layer]
) -> tuple[Array, dict[str, Array]]:
    """Like `intern`, and faster when there are no nulls and most strings differ."""
    texts = strings.cast(pa.large_binary())
    hashes, first_places, inverse = np.unique(hash_strings(texts), return_index=True, return_inverse=True)
    known = Vocabulary(below, name)
    ids = known.find_hashes(hashes)
    new = np.flatnonzero(ids == MISSING)
    ids[new] = np.arange(len(new)) + len(known)
    _, offsets, text = texts.take(first_places[new]).buffers()
    bounds = np.frombuffer(offsets, np.int64, len(new) + 1)
    return ids[inverse], {
        f"{name}.hashes": hashes[new],
        f"{name}.offsets": bounds,
        f"{name}.text": np.frombuffer(text, np.uint8, int(bounds[-1])),
    }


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
        self._distinct = pa.array([], pa.large_string())
        self._backlog: list[pa.Array] = []
        self._places: list[Array] = []
        self._issued = self._settled = 0

    def add(self, column: Coded, rows: Array) -> Array:
        codes = column.codes[rows]
        used = np.zeros(len(column.strings), bool)
        used[codes] = True
        tickets: Array = np.cumsum(used, dtype=np.int32)[codes] + (self._issued - 1)
        self._backlog.append(column.strings.filter(used).cast(pa.large_string()))
        self._issued += len(self._backlog[-1])
        if self._issued - self._settled > max(_LEAST_BACKLOG, 2 * len(self._distinct)):
            self._settle()
        return tickets

    def finish(self) -> tuple[Array, pa.Array]:
        """The distinct strings come second; first, the place among them for each ticket."""
        self._settle()
        return np.concatenate(self._places), self._distinct

    def _settle(self) -> None:
        # Arrow numbers strings as it first meets them, so those already settled keep their places.
        encoded = pc.dictionary_encode(pa.chunked_array([self._distinct, *self._backlog])).combine_chunks()
        self._places.append(encoded.indices.to_numpy()[len(self._distinct) :].copy())
        self._distinct, self._backlog, self._settled = encoded.dictionary, [], self._issued
