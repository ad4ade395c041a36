"""Candidate extraction (§4.1): the instances of the most specific classes that all seeds share.

The paper's seeds are instances. Where they are classes, the branch that they share takes that place.
"""

import numpy as np

from suchlike.expansion.graphs.adjacency import Array
from suchlike.expansion.graphs.hierarchy import Ancestry, Branches, is_term
from suchlike.expansion.graphs.id_sets import among, distinct, pack
from suchlike.expansion.graphs.knowledge_graph import KnowledgeGraph, closure
from suchlike.expansion.methods.paths.search import Search

# Dumps give these to everything but leave them out of the taxonomy, so they would pass for specific.
_UNIVERSAL = (
    "http://www.w3.org/2002/07/owl#Thing",
    "http://www.w3.org/2002/07/owl#NamedIndividual",
    "http://www.w3.org/2000/01/rdf-schema#Resource",
    "http://wikiba.se/ontology#Item",
    "http://wikiba.se/ontology-beta#Item",
)
# A class is taken for an accident if it holds no more than a handful among very many nodes reached.
_HANDFUL = 10
_VERY_MANY = 200
_MOST_TOPS = 16


def common_classes(graph: KnowledgeGraph, seeds: Array) -> Array:
    classes, holders = np.unique(graph.classes_of(seeds)[1], return_counts=True)
    return np.setdiff1d(classes[holders == len(seeds)], graph.nodes.find(_UNIVERSAL))


def most_specific(graph: KnowledgeGraph, classes: Array) -> Array:
    """Those of the sorted classes with no other strictly below them. Classes on one cycle are equals."""
    owners, upper = closure(graph.superclasses, np.arange(len(classes)), classes)
    lower = classes[owners]
    strictly = ~among(pack(upper, lower), pack(lower, upper))
    return classes[~among(classes, distinct(upper[strictly]))]


def common_branch(search: Search) -> tuple[Array, Array]:
    """The tops of the lowest branches that hold all seeds and more, and the candidates in them, sorted."""
    graph, seeds = search.graph, search.seeds
    if len(seeds) and is_term(graph, seeds).all():
        ancestry = Ancestry(graph, seeds)
        level = ancestry.is_lowest & (ancestry.hits == len(seeds))
        tried = level
        while len(tops := ancestry.best(level, _MOST_TOPS)):
            branches = Branches(graph)
            branches.add(tops, search.options.work_budget)
            if not branches.is_whole.all():
                search.over_budget = True
                break
            nodes = branches.nodes
            if len(nodes := nodes[search.may_answer(nodes) & ~np.isin(nodes, tops)]):
                return tops, nodes
            level = ancestry.above(level) & ~tried
            tried = tried | level
    return seeds[:0], seeds[:0]


def candidates_among(search: Search, reached: Array) -> Array:
    """The candidates among the nodes reached: all of them, when the seeds share no class of any use.

    Testing what was reached spares reading a class with a million instances.
    """
    graph = search.graph
    reached = reached[search.may_answer(reached)]
    if len(branch := common_branch(search)[1]):
        return reached[among(reached, branch)]
    classes = common_classes(graph, search.seeds)
    if not len(classes):
        return reached
    owners, types = graph.types.take(reached, "node")
    fewest = min(_HANDFUL, len(reached) // _VERY_MANY) + 1
    while len(classes):
        specific = most_specific(graph, classes)
        members = distinct(owners[np.isin(types, graph.with_subclasses(specific))])
        if len(members) >= fewest:
            return reached[members]
        classes = classes[~among(classes, specific)]
    return reached
