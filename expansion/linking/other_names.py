"""The aliases that are shown for a seed or candidate: from tables, from the lists, and from the graph."""

from collections.abc import Sequence
from itertools import compress
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from suchlike.expansion.graphs.adjacency import Array
from suchlike.expansion.graphs.id_sets import among, pack, unpack
from suchlike.expansion.graphs.node_names import OWN_NAME
from suchlike.expansion.graphs.vocabulary import MISSING
from suchlike.expansion.linking.aliases import are_alike
from suchlike.expansion.linking.seeds import spelt
from suchlike.expansion.linking.stated_aliases import StatedAliases
from suchlike.expansion.linking.surroundings import Surroundings, has_own_page
from suchlike.expansion.names import distinct_names, name_keys
from suchlike.expansion.ranker import Sources

if TYPE_CHECKING:
    from suchlike.expansion.graphs.knowledge_graph import KnowledgeGraph


class Bearer(NamedTuple):
    name: str
    entity: int
    merged: Sequence[int]
    """The list entities that the ranker took to be names of it."""
    node: int
    """The node that it is on evidence."""
    guess: int
    """The node that the ranker took it for."""


def other_names(
    sources: Sources, around: Surroundings | None, stated: StatedAliases | None, bearers: Sequence[Bearer]
) -> list[tuple[str, ...]]:
    found = [[one.name, *(stated.of(one.entity) if stated else ())] for one in bearers]
    for place, name in _from_lists(sources, around, bearers):
        found[place].append(name)
    if graph := sources.graph:
        known = [place for place, one in enumerate(bearers) if one.node != MISSING]
        nodes = [bearers[place].node for place in known]
        for place, node, name in zip(known, nodes, graph.names(np.array(nodes, np.int64)), strict=True):
            found[place] += [name, *graph.aliases(node)]
    return [tuple(distinct_names(names)[1:]) if len(names) > 1 else () for names in found]


def _from_lists(
    sources: Sources, around: Surroundings | None, bearers: Sequence[Bearer]
) -> list[tuple[int, str]]:
    """Pairs of a position in `bearers` and a name."""
    merged = [(place, entity) for place, one in enumerate(bearers) for entity in one.merged]
    if (lists := sources.lists) is None or not merged:
        return []
    names = spelt(sources, around, np.array([entity for _, entity in merged]))
    # Pages link "Great Britain" to the United Kingdom, but each also has a page of its own.
    pairs = [
        (place, name)
        for (place, entity), name in zip(merged, names, strict=True)
        if are_alike(name, bearers[place].name)
        or not (has_own_page(lists, entity) and has_own_page(lists, bearers[place].entity))
    ]
    if (graph := sources.graph) is None or not pairs:
        return pairs
    keys = graph.keys.find(name_keys(name for _, name in pairs))
    nodes, guesses = np.array([(bearers[place].node, bearers[place].guess) for place, _ in pairs]).T
    is_taken = among(np.arange(len(keys)), unpack(graph.bearers(keys, OWN_NAME))[0])
    # Neither what only a guess brought together, nor the own name of another thing than the IRI's.
    return list(compress(pairs, _bear(graph, nodes, keys) | ~(_bear(graph, guesses, keys) | is_taken)))


def _bear(graph: "KnowledgeGraph", nodes: Array, keys: Array) -> Array:
    """Marks the nodes that have the key beside them. Either may be `MISSING`."""
    known = np.flatnonzero(nodes != MISSING)
    owners, their_keys = graph.keys_of(nodes[known])
    return among(pack(np.arange(len(keys)), keys), pack(known[owners], their_keys))
