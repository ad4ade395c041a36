"""Joins the lists' candidates to a graph's entities, and adds the graph's own."""

import numpy as np

from suchlike.expansion.auto.proposers import EntityColumns, GivenIds, Proposals
from suchlike.expansion.auto.proposers.graph.sets import GraphSets
from suchlike.expansion.graphs.adjacency import Array
from suchlike.expansion.graphs.id_sets import places_in
from suchlike.expansion.graphs.selection import likelihood, softmax
from suchlike.expansion.linking.joining import choose_nodes, senses_of
from suchlike.expansion.ranker import Query, Sources


def propose_conditions(sources: Sources, query: Query, columns: EntityColumns) -> GraphSets | None:
    """Names that turn out to be one node are merged."""
    graph, lists, given = sources.graph, columns.lists, columns.decided("graph")
    if graph is None:
        return None
    decided = len(given.ids)
    senses = lists and senses_of(lists.graph, graph, lists.ids[decided:], lists.links()[decided:])
    guests = senses.nodes if senses else np.empty(0, np.int64)
    sets = GraphSets(graph, given, query, guests) if len(given.members) else None
    proposals = sets and sets.proposals()
    if lists and senses:
        fit = _fit(proposals, given)[places_in(proposals.ids, guests)] if proposals else np.zeros(len(guests))
        nodes = np.append(given.ids, choose_nodes(senses, fit, len(lists.ids) - decided))
        nodes = lists.merge_namesakes(nodes)
        # So far only the lists have candidates, so the other sources just lose as many empty places.
        columns.ids = columns.only(np.arange(len(nodes))).ids | {"graph": nodes, "lists": lists.ids}
    if proposals:
        held = proposals.holds[proposals.counted, decided:].any(axis=0)
        columns.extend("graph", proposals.ids[decided:][held])
    return sets


def _fit(proposals: Proposals, given: GivenIds) -> Array:
    """For each column, from 0 to 1: the vote of the likely sets, or else its kinship with the seeds."""
    holds = proposals.holds.astype(np.float32)
    hits, rejections = (
        part.sum(axis=1) for part in np.split(holds, [given.member_count, len(given.ids)], axis=1)[:2]
    )
    say = softmax(likelihood(hits, proposals.sizes, rejections, len(given.members)) / 3)
    fit: Array = np.maximum((say * proposals.counted) @ holds, 0.7 * np.sqrt(proposals.clues["kinship"]))
    return fit
