"""Prose has no links or IRIs, so a term is the thing of its name."""

import numpy as np

from suchlike.expansion.graphs.adjacency import Array
from suchlike.expansion.graphs.text_index import TextIndex
from suchlike.expansion.graphs.vocabulary import MISSING
from suchlike.expansion.ranker import Sources


def link_terms(sources: Sources, text: TextIndex, listed: Array, nodes: Array) -> Array:
    """The term for each pair of a list entity and a node: its listed name, or else its commonest other."""
    terms = np.full(len(listed), MISSING)
    if sources.graph is not None:
        places = np.flatnonzero(nodes != MISSING)
        owners, keys = sources.graph.keys_of(nodes[places])
        found = text.keys.find_hashes(sources.graph.keys.hashes[keys])
        owners, found = owners[found != MISSING], found[found != MISSING]
        order = np.lexsort((found, text.counts[found]))
        terms[places[owners[order]]] = found[order]
    if sources.lists is not None:
        places = np.flatnonzero(listed != MISSING)
        found = text.keys.find_hashes(sources.lists.keys.hashes[listed[places]])
        terms[places[found != MISSING]] = found[found != MISSING]
    return terms
