"""Classes that an ontology implies by a relation: "has role insecticide", "part of heart".

As with OWL's `someValuesFrom`, a term inherits the relations of the terms above it, and a relation to a term
holds for the terms above that one too. A part of a part is a part.
"""

from typing import NamedTuple

import numpy as np

from suchlike.expansion.evidence import Hop
from suchlike.expansion.graphs.adjacency import Array
from suchlike.expansion.graphs.id_sets import among, distinct, pack, unpack
from suchlike.expansion.graphs.knowledge_graph import KnowledgeGraph, closure

_PART_OF = ("part of", "is part of")
_PART_OF_IN_OBO = "/BFO_0000050"
# A thesaurus's concepts inherit nothing.
_SKOS = ("http://www.w3.org/2004/02/skos/core#", "skos:")
_WIDEST_FAN = 400


class Restrictions(NamedTuple):
    """Each is a step and the term that it leads to, its filler."""

    steps: Array
    fillers: Array
    hits: Array
    """How many of some terms meet each."""
    distances: Array
    """How far above their own fillers it lies, on average, counting from one."""

    def where(self, kept: Array) -> "Restrictions":
        return Restrictions(*(column[kept] for column in self))


def restrictions_on(graph: KnowledgeGraph, terms: Array) -> Restrictions:
    """All that any of the terms meets."""
    owners, above = closure(graph.superclasses, np.arange(len(terms)), terms)
    places, steps, sizes = graph.facts.fans(above)
    forward = distinct(steps[steps & 1 == 0]).tolist()
    inherited = [step for step in forward if not graph.relations[step >> 1].startswith(_SKOS)]
    fans = np.flatnonzero(np.isin(steps, inherited) & (sizes <= _WIDEST_FAN))
    # A walk is one term's way up from the fillers of one step.
    walks, walk = np.unique(pack(steps[fans], owners[places[fans]]), return_inverse=True)
    walk_steps = unpack(walks)[0]
    is_transitive = _are_transitive(graph, walk_steps)
    fan, fillers = graph.follow(above[places[fans]], steps[fans])
    levels = [found := distinct(pack(walk[fan], fillers))]
    while len(levels[-1]):
        walk, nodes = unpack(levels[-1])
        below, parents = graph.superclasses.take(nodes, "node")
        walk_on, nodes_on = walk[is_transitive[walk]], nodes[is_transitive[walk]]
        parts, wholes = graph.follow(nodes_on, walk_steps[walk_on])
        reached = distinct(np.append(pack(walk[below], parents), pack(walk_on[parts], wholes)))
        levels.append(reached[~among(reached, found)])
        found = np.sort(np.append(found, levels[-1]))
    walk, fillers = unpack(np.concatenate(levels))
    pairs, pair = np.unique(pack(walk_steps[walk], fillers), return_inverse=True)
    hits, heights = np.bincount(pair), np.repeat(np.arange(len(levels)) + 1, list(map(len, levels)))
    return Restrictions(*unpack(pairs), hits, np.bincount(pair, heights) / hits)


def meeting_terms(graph: KnowledgeGraph, restrictions: Restrictions, limits: Array) -> list[Array]:
    """For each: the terms that meet it, sorted; or none if it takes more reading than its limit."""
    count, steps = len(limits), restrictions.steps
    is_transitive, spent = _are_transitive(graph, steps), np.zeros(count)
    # An even owner walks among a restriction's fillers, and the odd one after it among its members.
    found = frontier = pack(2 * np.arange(count), restrictions.fillers)
    while len(frontier):
        owners, nodes = unpack(frontier)
        rows = owners >> 1
        crosses = (owners & 1 == 0) | is_transitive[rows]
        costs = graph.subclasses.lengths(nodes) + crosses * graph.facts.fan_sizes(nodes, steps[rows] ^ 1)
        spent += np.bincount(rows, costs, count)
        goes_on = (spent <= limits)[rows]
        crosses &= goes_on
        above, children = graph.subclasses.take(nodes[goes_on], "node")
        ends, subjects = graph.follow(nodes[crosses], steps[rows[crosses]] ^ 1)
        reached = np.append(pack(owners[goes_on][above], children), pack(owners[crosses][ends] | 1, subjects))
        frontier = distinct(reached[~among(reached, found)])
        found = np.sort(np.append(found, frontier))
    owners, nodes = unpack(found)
    return [nodes[(owners == 2 * row + 1) & (spent[row] <= limits[row])] for row in range(count)]


def way_to(graph: KnowledgeGraph, term: int, step: int, filler: int) -> tuple[Hop, ...]:
    """A shortest way by which a term meets a restriction."""
    relation, is_transitive = graph.relation_name(step >> 1), _are_transitive(graph, np.array([step]))[0]
    # A stop is a node, and whether the relation has been crossed on the way to it.
    ways: dict[tuple[int, bool], tuple[tuple[int, str, int], ...]] = {(term, False): ()}
    for node, has_crossed in (queue := [(term, False)]):
        if (filler, True) in ways:
            break
        moves = [("under", has_crossed, graph.superclasses.row(node, "node"))]
        if is_transitive or not has_crossed:
            moves.insert(0, (relation, True, graph.follow(np.array([node]), step)[1]))
        for word, crossed, ends in moves:
            for end in ends[graph.tiebreak(ends).argsort()].tolist():
                if (end, crossed) not in ways:
                    ways[end, crossed] = (*ways[node, has_crossed], (node, word, end))
                    queue.append((end, crossed))
    name = graph.class_name
    return tuple(Hop(name(start), word, name(end)) for start, word, end in ways[filler, True])


def _are_transitive(graph: KnowledgeGraph, steps: Array) -> Array:
    transitive = [
        relation
        for relation in distinct(steps >> 1).tolist()
        if graph.relation_name(relation) in _PART_OF or graph.relations[relation].endswith(_PART_OF_IN_OBO)
    ]
    return np.isin(steps >> 1, transitive)
