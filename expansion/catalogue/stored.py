"""The sets that a key finds with no seeds: lists, types, single facts, and branches."""

from dataclasses import dataclass

import numpy as np

from suchlike.expansion.auto.labels import Offer, list_labels
from suchlike.expansion.auto.proposers.graph.chosen import extent, plain_conditions
from suchlike.expansion.auto.proposers.graph.conditions import IS_A, NO_STEP, condition_keys
from suchlike.expansion.auto.proposers.graph.wording import Conjunct, condition_labels, describe
from suchlike.expansion.evidence import Source
from suchlike.expansion.graphs.adjacency import Array
from suchlike.expansion.graphs.knowledge_graph import KnowledgeGraph
from suchlike.expansion.graphs.list_evidence import list_origin
from suchlike.expansion.graphs.list_graph import ListGraph
from suchlike.expansion.graphs.set_keys import key_text, lists_with_key, parse_key
from suchlike.expansion.graphs.vocabulary import MISSING
from suchlike.expansion.ranker import Sources

_STRAYS_ONE_IN = 100


@dataclass(frozen=True)
class StoredSet:
    key: str
    source: Source
    ids: Array
    """Its members in that source: in the page's order, or else the best known first."""
    fame: Array
    labels: list[Offer]
    origin: str
    """What holds it together, and where."""

    def names(self, sources: Sources, places: Array | slice = slice(None)) -> list[str]:
        names: list[str] = getattr(sources, self.source).names(self.ids[places])
        return names

    def best_known(self, count: int) -> Array:
        """Positions in `ids`. The very best known of a large set are mostly strays and namesakes."""
        return np.argsort(-self.fame, kind="stable")[len(self.ids) // _STRAYS_ONE_IN :][:count]


def find_set(sources: Sources, key: str) -> StoredSet | None:
    lists, graph, number = sources.lists, sources.graph, parse_key(key)
    found = None
    if lists and len(numbers := lists_with_key(lists, key)):
        found = list_set(lists, int(numbers[0]))
    elif graph and (top := int(graph.nodes.find_hashes(np.array([number]))[0])) != MISSING:
        found = _branch_set(graph, top, graph.with_subclasses(np.array([top])))
    elif graph and len(conditions := plain_conditions(graph, number)):
        found = condition_set(graph, conditions[0])
    return found if found and len(found.ids) else None


def list_set(graph: ListGraph, number: int) -> StoredSet:
    ids, lists = graph.members.row(number, "entity"), np.array([number])
    # A letter or two, such as "x", is met everywhere and tells nothing.
    fame = (graph.degrees[ids] + graph.mentions(ids)) * (graph.keys.lengths(ids) > 2)
    key = key_text(graph.contents[lists][0])
    return StoredSet(key, "lists", ids, fame, list_labels(graph, number), list_origin(graph, number))


def class_set(graph: KnowledgeGraph, top: int, fewest: int) -> StoredSet:
    """Its instances if there are that many, and else its branch."""
    nodes = graph.with_subclasses(np.array([top]))
    if graph.instances.lengths(nodes).sum() >= fewest:
        typed = condition_set(graph, np.array([IS_A, NO_STEP, top]))
        if len(typed.ids) >= fewest:
            return typed
    return _branch_set(graph, top, nodes)


def _branch_set(graph: KnowledgeGraph, top: int, nodes: Array) -> StoredSet:
    name, key = graph.class_name(top), graph.tiebreak(np.array([top]))[0]
    return _graph_set(graph, key, nodes[nodes != top], [(name, 1.0)], f"everything under “{name}”")


def condition_set(graph: KnowledgeGraph, condition: Array) -> StoredSet:
    first, second, end = condition.tolist()
    conjuncts, key = [Conjunct(first, second, [end])], condition_keys(graph, condition[None])[0]
    origin = f"the graph's “{describe(graph, conjuncts)}”"
    return _graph_set(graph, key, extent(graph, condition), condition_labels(graph, conjuncts), origin)


def _graph_set(
    graph: KnowledgeGraph, key: np.uint64, nodes: Array, labels: list[Offer], origin: str
) -> StoredSet:
    nodes = nodes[graph.has_name(nodes)]
    fame = graph.facts.lengths(nodes) + graph.subclasses.lengths(nodes)
    order = np.lexsort((graph.tiebreak(nodes), -fame))
    return StoredSet(key_text(key), "graph", nodes[order], fame[order], labels, origin)
