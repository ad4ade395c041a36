"""A ranker's best guess at the graph node of each name in a list, so that both sources vote on one row.

A guess is never shown: `identity` decides which IRIs and aliases the names get.
"""

from typing import NamedTuple

import numpy as np

from suchlike.expansion.graphs.adjacency import Array
from suchlike.expansion.graphs.id_sets import among, distinct, starts_run, unpack
from suchlike.expansion.graphs.iris import title_key
from suchlike.expansion.graphs.knowledge_graph import KnowledgeGraph
from suchlike.expansion.graphs.list_graph import ListGraph
from suchlike.expansion.graphs.memory import Memory
from suchlike.expansion.graphs.node_names import ALIAS, OWN_NAME
from suchlike.expansion.graphs.vocabulary import MISSING

_MOST_SENSES = 6
# A sense is taken when its merit, with its fit to the seeds (0 to 1), reaches 1.
_NAMED, _ALIASED, _QUALIFIED, _LINKED = 0.9, 0.8, 0.6, 0.7
# From a link's hash to the graph's key for its title.
_titles = Memory[int, int](50_000)


class Senses(NamedTuple):
    """One entry per pair of a name and a node that it may mean."""

    owners: Array
    nodes: Array
    merit: Array


def senses_of(lists: ListGraph, graph: KnowledgeGraph, entities: Array, links: Array) -> Senses:
    """`links` holds where each entity's name leads, or `MISSING`."""
    keys = graph.keys.find_hashes(lists.keys.hashes[entities])
    linked = np.flatnonzero(links != MISSING)
    titles = np.full(len(entities), MISSING)
    titles[linked] = _titles.recall(
        graph,
        lists.links.hashes[links[linked]].tolist(),
        lambda new: graph.keys.find(map(title_key, lists.links.texts(links[linked[new]]))).tolist(),
    )
    by_link, by_name = graph.bearers(titles, OWN_NAME), graph.bearers(keys, OWN_NAME)
    by_alias, loosely = graph.bearers(keys, ALIAS), graph.namesakes(keys)
    pairs = distinct(np.concatenate([by_link, loosely]))
    merit = np.select(
        [among(pairs, by_name), among(pairs, by_alias), among(pairs, loosely)], [_NAMED, _ALIASED, _QUALIFIED]
    )
    owners, nodes = unpack(pairs)
    merit += _LINKED * among(pairs, by_link) + 0.01 * np.log1p(graph.facts.lengths(nodes))
    order = np.lexsort((graph.tiebreak(nodes), -merit, owners))
    order = order[np.arange(len(order)) - np.searchsorted(owners, owners[order]) < _MOST_SENSES]
    return Senses(owners[order], nodes[order], merit[order])


def choose_nodes(senses: Senses, fit: Array, count: int) -> Array:
    """For each of `count` names its node, or `MISSING`. `fit` says how like the seeds each sense is."""
    merit = (senses.merit + fit).astype(np.float32)
    order = np.lexsort((-merit, senses.owners))
    best = order[starts_run(senses.owners[order]) & (merit[order] >= 1)]
    nodes = np.full(count, MISSING)
    nodes[senses.owners[best]] = senses.nodes[best]
    return nodes
