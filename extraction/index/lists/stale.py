"""Which segments of the lower layers a new layer must take in, as their sites or listings have changed."""

from collections.abc import Sequence

import numpy as np

from suchlike.expansion.graphs.adjacency import Array, Column, Layer
from suchlike.expansion.graphs.id_sets import distinct, pack, unpack


def stale_segments(layers: Sequence[Layer], live: Array, links: Array) -> Array:
    """Their hashes. The last layer is the new one; `live` and `links` are of all the layers' pages."""
    if len(layers) == 1:
        return np.empty(0, np.uint64)
    layer = np.repeat(np.arange(len(layers)), [len(one["page.segment"]) for one in layers])
    is_stale = _in_changed_realm(layers, layer, live)
    joined = Column(layers, "listing.links").whole()
    changed = np.setxor1d(pack(*links.T), pack(*joined.T))
    is_stale[np.concatenate(unpack(changed))] = True
    return distinct(Column(layers, "page.segment").whole()[is_stale & live & (layer < len(layers) - 1)])


def _in_changed_realm(layers: Sequence[Layer], layer: Array, live: Array) -> Array:
    """A realm's sets hold if one layer gathered them from the very pages that count now."""
    hashes, gathered = (Column(layers, f"page.{name}").whole() for name in ("realm", "gathered"))
    realms, realm = np.unique(hashes, return_inverse=True)
    home = np.full(len(realms), -1)
    home[realm[live]] = layer[live]
    is_changed = np.zeros(len(realms), bool)
    is_changed[realm[live != (gathered & (layer == home[realm]))]] = True
    found: Array = is_changed[realm] & (hashes != 0)
    return found
