"""MP_ESE: find the meta paths that join the seeds, weigh them, and rank what they lead to.

Tom Hanks, Tom Cruise and Ben Kingsley are joined by `acted in, directed⁻¹, directed, acted in⁻¹`, which also
leads from each of them to the other actors of Steven Spielberg's films.
"""

from dataclasses import replace
from typing import Any

import numpy as np

from suchlike.expansion.evidence import Evidence
from suchlike.expansion.graphs.adjacency import Array
from suchlike.expansion.graphs.hierarchy import chain, chain_evidence
from suchlike.expansion.graphs.knowledge_graph import KnowledgeGraph
from suchlike.expansion.methods.paths.candidates import common_branch
from suchlike.expansion.methods.paths.pu_learning import pu_weights
from suchlike.expansion.methods.paths.scoring import PathScores
from suchlike.expansion.methods.paths.search import GraphRanker, MetaPath, Search
from suchlike.expansion.methods.paths.smpg import generate_paths, paper_threshold
from suchlike.expansion.ranker import Query, Ranking


class MpEse(GraphRanker):
    """Learns its weights from positive and unlabelled pairs, unless `path_weights` says otherwise."""

    def rank(self, query: Query) -> Ranking:
        scores, pairs = _important_paths(self.graph, query)
        if not len(scores.candidates) and (branch := _unranked_branch(scores.search)):
            return branch
        return scores.ranking(_weights(scores, np.array([pairs[path] for path in scores.reaches], float)))


class MpEseHeuristic(MpEse):
    """A path's weight is its share of the seed pairs joined (Eq. 1)."""

    def rank(self, query: Query) -> Ranking:
        return super().rank(_with(query, path_weights="heuristic"))


def _with(query: Query, **options: Any) -> Query:
    return replace(query, options=replace(query.options, **options))


def _important_paths(graph: KnowledgeGraph, query: Query) -> tuple[PathScores, dict[MetaPath, int]]:
    """The paths that the options ask for; failing those, the nearest that give an answer."""
    attempts = [(query, "")]
    if query.options.hub_limit:
        attempts.append((_with(query, hub_limit=0), "Only paths through hubs join most of the seeds."))
    if not query.options.min_pairs:
        note = "No meta path from most of the seeds leads on, so those that join any two were used."
        attempts.append((_with(query, min_pairs=1), note))
    for attempt, note in attempts:
        search, options = Search(graph, attempt), attempt.options
        search.require_pair("mp-ese")
        threshold = options.min_pairs or paper_threshold(len(search.seeds))
        pairs = generate_paths(search, threshold, options.symmetric_only)
        scores = PathScores(search, pairs, options.measure)
        if len(scores.candidates):
            search.notes += filter(None, [note])
            break
    return scores, pairs


def _unranked_branch(search: Search) -> Ranking | None:
    """Many ontologies have a hierarchy and no facts. Their candidates then all tie."""
    graph, (tops, nodes) = search.graph, common_branch(search)
    if not len(nodes):
        return None

    def explain(node: int, score: float) -> tuple[Evidence, ...]:
        return (chain_evidence(graph, chain(graph, node, tops.tolist()), search.seeds, len(nodes), 1),)

    search.notes.append("No meta path leads on from the seeds, so this is their whole branch, unranked.")
    return search.ranking(nodes, np.ones(len(nodes)), explain)


def _weights(scores: PathScores, pairs: Array) -> Array:
    match scores.search.options.path_weights:
        case "pu":
            return pu_weights(scores, pairs)
        case "heuristic":
            return pairs
        case "average":
            return np.ones(len(pairs))
        case "random":
            # Drawn afresh for other seeds, and alike for the same ones.
            return np.random.default_rng(scores.search.graph.tiebreak(scores.search.seeds)).random(len(pairs))
