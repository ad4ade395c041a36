"""A knowledge graph's facts, which can be followed from either end."""

from collections.abc import Sequence

import numpy as np

from suchlike.expansion.graphs.adjacency import Adjacency, Array, Layer, spans
from suchlike.expansion.graphs.id_sets import pack

_WORTH_SORTING = 256


class Facts(Adjacency):
    """A row per node, with the columns `step` and `node`.

    A step is `2 * relation`, plus one if the fact is walked from its object, so `step ^ 1` leads back.
    A fan is one node's entries with one step. Each layer lists its fans, so a hub's row is never scanned.
    """

    def __init__(self, layers: Sequence[Layer]) -> None:
        super().__init__(layers, "facts")
        self._fans = [
            (layer["fans.keys"], layer["fans.offsets"], layer["facts.node"])
            for layer in layers
            if len(layer["fans.keys"])
        ] or [(np.array([-1]), np.zeros(2, np.int64), np.empty(0, np.int32))]

    def follow(self, nodes: Array, step: Array | int) -> tuple[Array, Array]:
        """For each fact that leaves one of `nodes` by `step`: the position in `nodes`, and the far end.

        `step` is one for all, or one for each node.
        """
        wanted = pack(nodes, step)
        parts = []
        for keys, offsets, ends in self._fans:
            starts, sizes = _extent(keys, offsets, wanted)
            parts.append((np.repeat(np.arange(len(nodes)), sizes), ends[spans(starts, sizes)]))
        owners, reached = parts[0] if len(parts) == 1 else map(np.concatenate, zip(*parts, strict=True))
        return owners, reached

    def fan_sizes(self, nodes: Array, step: Array | int) -> Array:
        """How many nodes `follow` would reach from each, without reading them."""
        wanted = pack(nodes, step)
        sizes: Array = np.sum([_extent(keys, offsets, wanted)[1] for keys, offsets, _ in self._fans], axis=0)
        return sizes

    def fans(self, nodes: Array) -> tuple[Array, Array, Array]:
        """For each fan of `nodes`: the position in `nodes` (rising), the step, and the fan's size."""
        parts = []
        for keys, offsets, _ in self._fans:
            first, beyond = _search(keys, pack(np.append(nodes, nodes + 1), 0)).reshape(2, -1)
            counts = beyond - first
            places = spans(first, counts)
            owners = np.repeat(np.arange(len(nodes)), counts)
            parts.append((owners, keys[places] & 0xFFFFFFFF, offsets[places + 1] - offsets[places]))
        if len(parts) == 1:
            return parts[0]
        owners, steps, sizes = map(np.concatenate, zip(*parts, strict=True))
        _, places, fan = np.unique(pack(owners, steps), return_index=True, return_inverse=True)
        return owners[places], steps[places], np.bincount(fan, sizes).astype(np.int64)


def _extent(keys: Array, offsets: Array, wanted: Array) -> tuple[Array, Array]:
    places = _search(keys, wanted)
    starts = offsets[places]
    return starts, offsets[places + (keys.take(places, mode="clip") == wanted)] - starts


def _search(keys: Array, wanted: Array) -> Array:
    """Many lookups in a large array are several times faster in order."""
    if len(wanted) < _WORTH_SORTING:
        return np.searchsorted(keys, wanted)
    order = np.argsort(wanted)
    places = np.empty(len(wanted), np.int64)
    places[order] = np.searchsorted(keys, wanted[order])
    return places
