"""Which segments of the lower layers a new layer must take in, as their sites or listings have changed."""

from collections.abc import Sequence

import numpy as np

from suchlike.expansion.graphs.adjacency import Array, Column, Layer
from suchlike.expansion.graphs.id_sets import distinct, pack, unpack
from suchlike.extraction.index.lists.components import components


def stale_segments(layers: Sequence[Layer], live: Array, links: Array) -> Array:
    """Their hashes. The last layer is the new one; `live` and `links` are of all the layers' pages."""
    if len(layers) == 1:
        return np.empty(0, np.uint64)
    layer = np.repeat(np.arange(len(layers)), [len(one["page.segment"]) for one in layers])
    is_stale = _in_changed_realm(layers, layer, live)
    joined = Column(layers, "listing.links").whole()
    changed = np.setxor1d(pack(*links.T), pack(*joined.T))
    is_stale[np.concatenate(unpack(changed))] = True
    is_below = live & (layer < len(layers) - 1)
    if not (is_stale & is_below).any():
        return np.empty(0, np.uint64)
    segments, segment = np.unique(Column(layers, "page.segment").whole(), return_inverse=True)
    # A segment that moves up brings its other realms and listings along, and so their other segments.
    ties = np.concatenate([segment[links], _sharing_a_realm(layers, segment, live)])
    group = components(ties, len(segments))[segment]
    return distinct(segments[segment[is_below & np.isin(group, group[is_stale & is_below])]])


def _sharing_a_realm(layers: Sequence[Layer], segment: Array, live: Array) -> Array:
    """Rows of two segments, enough to connect all those of each realm."""
    realms = Column(layers, "page.realm").whole()
    pages = np.flatnonzero(live & (realms != 0))
    pages = pages[np.argsort(realms[pages])]
    neighbours = np.column_stack((pages[:-1], pages[1:]))
    pairs: Array = segment[neighbours[realms[pages[:-1]] == realms[pages[1:]]]]
    return pairs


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
