"""The paper's baselines that walk paths (§5.3)."""

from functools import partial

import numpy as np

from suchlike.expansion.evidence import MOST_EVIDENCE, Evidence, hops_in_words
from suchlike.expansion.graphs.adjacency import Array
from suchlike.expansion.graphs.id_sets import distinct
from suchlike.expansion.methods.paths.candidates import candidates_among, common_classes, most_specific
from suchlike.expansion.methods.paths.scoring import PathScores
from suchlike.expansion.methods.paths.search import GraphRanker, Search, hops_along
from suchlike.expansion.methods.paths.smpg import generate_paths
from suchlike.expansion.ranker import Query, Ranking

# Each node of the pool costs a look at all of its fans.
_POOL_SHARE = 1 / 8


class NearestNeighbour(GraphRanker):
    """Counts the facts, relation and neighbour alike, that a candidate shares with a seed."""

    def rank(self, query: Query) -> Ranking:
        search = Search(self.graph, query)
        scores = shared_neighbours(search)
        return scores.ranking(np.ones(len(scores.reaches)))


class Pcrw(GraphRanker):
    """Path-constrained random walks (Lao and Cohen, 2010) over the meta paths between any two seeds."""

    def rank(self, query: Query) -> Ranking:
        search = Search(self.graph, query)
        search.require_pair("pcrw")
        scores = PathScores(search, generate_paths(search, min_pairs=1), "pcrw")
        return scores.ranking(np.ones(len(scores.reaches)))


def shared_neighbours(search: Search) -> PathScores:
    steps = distinct(search.fans(search.seeds)[1])
    steps = steps[np.argsort(search.graph.step_tiebreak(steps))]
    return PathScores(search, [(step, step ^ 1) for step in steps.tolist()], "path-count")


class LinkBased(GraphRanker):
    """Counts the relations, with their direction, that a candidate shares with a seed."""

    def rank(self, query: Query) -> Ranking:
        search = Search(self.graph, query)
        holders = np.bincount(search.fans(search.seeds)[1], minlength=2 * len(self.graph.relations))
        step_weights = holders / max(int(holders.sum()), 1)
        candidates = candidates_among(search, _pool(search))
        owners, steps, _ = search.fans(candidates)
        scores = np.bincount(owners, step_weights[steps], len(candidates))
        return search.ranking(candidates, scores, partial(_explain, search, step_weights))


def _pool(search: Search) -> Array:
    """The instances of the seeds' classes, or if these are none or too many, whatever shares a neighbour."""
    graph, allowance = search.graph, int(search.options.work_budget * _POOL_SHARE)
    classes = graph.with_subclasses(most_specific(graph, common_classes(graph, search.seeds)))
    size = graph.instances.lengths(classes).sum()
    if size <= search.options.work_budget:
        pool = distinct(graph.instances.take(classes, "node")[1])
    else:
        search.over_budget = True
        pool = np.empty(0, np.int32)
    if not search.may_answer(pool).any():
        pool = shared_neighbours(search).candidates
    if len(pool) > allowance:
        search.over_budget = True
        pool = pool[np.argsort(graph.tiebreak(pool))[:allowance]]
    return pool


def _explain(search: Search, step_weights: Array, node: int, score: float) -> tuple[Evidence, ...]:
    graph = search.graph
    _, steps, _ = search.fans(np.array([node]))
    steps = steps[step_weights[steps] > 0]
    evidence = []
    order = np.lexsort((graph.step_tiebreak(steps), -step_weights[steps]))
    for step in steps[order[:MOST_EVIDENCE]].tolist():
        _, ends = graph.follow(np.array([node]), step)
        end = int(ends[np.argmin(graph.tiebreak(ends))])
        hops = hops_along(graph, (step,), [graph.name(node), graph.name(end)])
        seeds = search.seeds[graph.facts.fan_sizes(search.seeds, step) > 0]
        evidence.append(
            Evidence(
                source="graph",
                text=hops_in_words(hops),
                share=min(float(step_weights[step]) / score, 1),
                seeds=tuple(sorted(map(graph.name, seeds.tolist()))),
                path=hops,
            )
        )
    return tuple(evidence)
