"""Sparse rows, kept in layers so that a small addition leaves the large arrays as they are.

An index is a sequence of layers: a base and perhaps a few deltas. A layer is a flat mapping of named arrays,
in memory or memory-mapped. Ids are shared: a later layer numbers its new things after the earlier ones,
and may add entries to any row.
"""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]
Layer = Mapping[str, Array]
_SCAN_STEP = 1 << 18


def spans(starts: Array, lengths: Array) -> Array:
    """The ranges `start, ..., start + length - 1`, end to end."""
    positions: Array = (starts - lengths.cumsum() + lengths).repeat(lengths)
    positions += np.arange(len(positions))
    return positions


def pack_rows(name: str, row_count: int, rows: Array, **columns: Array) -> dict[str, Array]:
    """One layer's arrays for `Adjacency(layers, name)`. Entries of one row keep their order."""
    offsets = np.zeros(row_count + 1, np.int64)
    np.cumsum(np.bincount(rows, minlength=row_count), out=offsets[1:])
    if np.any(rows[1:] < rows[:-1]):
        order = stable_order(rows)
        columns = {column: values[order] for column, values in columns.items()}
    return {f"{name}.offsets": offsets} | {f"{name}.{column}": values for column, values in columns.items()}


def stable_order(ids: Array) -> Array:
    """A stable argsort of 31-bit ids. Sorting id and position as one integer is several times faster."""
    packed = ids.astype(np.int64) << 32
    packed |= np.arange(len(ids))
    packed.sort()
    packed &= 0xFFFFFFFF
    return packed


class Adjacency:
    """Compressed sparse rows whose entries have named columns.

    A layer with few filled rows lists them in `rows`, and has offsets for those alone.
    """

    def __init__(self, layers: Sequence[Layer], name: str) -> None:
        self._layers = layers
        self._name = name

    def lengths(self, rows: Array) -> Array:
        lengths: Array = sum(self._extent(layer, rows)[1] for layer in self._layers)  # type: ignore[assignment]
        return lengths

    def take(self, rows: Array, *columns: str) -> tuple[Array, ...]:
        """For each entry of `rows`: the position of its row in `rows`, then the columns asked for.

        Entries come layer by layer, so those of one row need not be adjacent.
        """
        parts = []
        for layer in self._layers:
            starts, lengths = self._extent(layer, rows)
            positions = spans(starts, lengths)
            owners = np.arange(len(rows)).repeat(lengths)
            parts.append((owners, *(layer[f"{self._name}.{column}"].take(positions) for column in columns)))
        return parts[0] if len(parts) == 1 else tuple(map(np.concatenate, zip(*parts, strict=True)))

    def row(self, row: int, column: str) -> Array:
        parts = []
        for layer in self._layers:
            offsets = layer[f"{self._name}.offsets"]
            if (filled := layer.get(f"{self._name}.rows")) is None:
                start, end = min(row, len(offsets) - 1), min(row + 1, len(offsets) - 1)
            else:
                start, end = filled.searchsorted((row, row + 1))
            parts.append(layer[f"{self._name}.{column}"][offsets[start] : offsets[end]])
        return parts[0] if len(parts) == 1 else np.concatenate(parts)

    def _extent(self, layer: Layer, rows: Array) -> tuple[Array, Array]:
        offsets = layer[f"{self._name}.offsets"]
        if (filled := layer.get(f"{self._name}.rows")) is not None:
            starts = offsets[filled.searchsorted(rows)]
            return starts, offsets[filled.searchsorted(rows, side="right")] - starts
        # Clipping makes a row that is newer than the layer an empty one.
        starts = offsets.take(rows, mode="clip")
        return starts, offsets.take(rows + 1, mode="clip") - starts


class Column:
    """One value per id, each held by the layer that introduced the id."""

    def __init__(self, layers: Sequence[Layer], name: str) -> None:
        self._parts = [layer[name] for layer in layers]

    def __len__(self) -> int:
        return sum(map(len, self._parts))

    def __getitem__(self, ids: Array) -> Array:
        if len(self._parts) == 1:
            return self._parts[0].take(ids)
        values = np.empty(len(ids), self._parts[0].dtype)
        first = 0
        for part in self._parts:
            here = (ids >= first) & (ids < first + len(part))
            values[here] = part[ids[here] - first]
            first += len(part)
        return values

    def find(self, value: np.generic) -> Array:
        """The ids that have this value, by a scan in steps."""
        found, first = [np.empty(0, np.int64)], 0
        for part in self._parts:
            for start in range(0, len(part), _SCAN_STEP):
                found.append(np.flatnonzero(part[start : start + _SCAN_STEP] == value) + first + start)
            first += len(part)
        return np.concatenate(found)

    def whole(self) -> Array:
        return self._parts[0] if len(self._parts) == 1 else np.concatenate(self._parts)
