"""Joins the lists' candidates to a graph's entities, and adds the graph's own."""

from typing import NamedTuple

import numpy as np

from suchlike.expansion.auto.proposers import Given, Proposals
from suchlike.expansion.auto.proposers.graph.sets import GraphSets
from suchlike.expansion.auto.proposers.lists import ListSets
from suchlike.expansion.graphs.adjacency import Array
from suchlike.expansion.graphs.id_sets import places_in
from suchlike.expansion.graphs.knowledge_graph import KnowledgeGraph
from suchlike.expansion.graphs.selection import likelihood, softmax
from suchlike.expansion.linking.joining import choose_nodes, senses_of
from suchlike.expansion.ranker import Query


class Fused(NamedTuple):
    nodes: Array
    """The node of each of the lists' columns, then the nodes that only the graph proposes."""
    proposals: Proposals | None
    """None if the graph knows no seed."""


def fuse(graph: KnowledgeGraph, query: Query, lists: ListSets | None) -> Fused:
    """Names in `lists` that turn out to be one node are merged there."""
    given = Given.of(query, "node")
    nodes, decided = given.ids, len(given.ids)
    senses = lists and senses_of(lists.graph, graph, lists.ids[decided:], lists.links()[decided:])
    guests = senses.nodes if senses else np.empty(0, np.int64)
    proposals = GraphSets(graph, given, query.top, guests).proposals if len(given.seeds) else None
    if lists and senses:
        fit = _fit(proposals, given)[places_in(proposals.ids, guests)] if proposals else np.zeros(len(guests))
        nodes = np.append(nodes, choose_nodes(senses, fit, len(lists.ids) - decided))
        nodes = lists.merge_namesakes(nodes)
    if proposals is None:
        return Fused(nodes, None)
    candidates = proposals.ids[decided:]
    held = proposals.holds[~proposals.traits["uncounted"], decided:].any(axis=0)
    return Fused(np.append(nodes, candidates[held & ~np.isin(candidates, nodes)]), proposals)


def _fit(proposals: Proposals, given: Given) -> Array:
    """For each column, from 0 to 1: the vote of the likely sets, or else its kinship with the seeds."""
    holds = proposals.holds.astype(np.float32)
    hits, rejections = (
        part.sum(axis=1) for part in np.split(holds, [given.seed_count, len(given.ids)], axis=1)[:2]
    )
    say = softmax(likelihood(hits, proposals.sizes, rejections, len(given.seeds)) / 3)
    fit: Array = np.maximum(
        (say * ~proposals.traits["uncounted"]) @ holds, 0.7 * np.sqrt(proposals.clues["kinship"])
    )
    return fit
