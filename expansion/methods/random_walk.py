"""A walk from the seeds, entity to list to entity, that keeps going back to them.

This is how SEAL ranks (Wang and Cohen, 2007), here on our lists. A candidate's score is the share of the
time that the walk spends on it.

    library.expand(["Ohio", "Texas"], method="random-walk")
"""

import numpy as np

from suchlike.expansion.graphs.adjacency import Array
from suchlike.expansion.graphs.id_sets import among, sums_by
from suchlike.expansion.graphs.vocabulary import MISSING
from suchlike.expansion.methods.list_ranking import (
    edge_weights,
    list_evidence,
    listed_ids,
    listed_seeds,
    require_lists,
)
from suchlike.expansion.ranker import Query, Ranking, Sources, best_first, otsu_cut

# A walk ends where less than this is left for each list, so that a query stays near its seeds.
_SMALLEST_FLOW = 1e-6


class RandomWalk:
    def __init__(self, sources: Sources) -> None:
        self._graph = require_lists(sources)

    def rank(self, query: Query) -> Ranking:
        graph, seeds, rejected = self._graph, listed_seeds(query.seeds), listed_ids(query.rejected)
        restart = query.options.restart
        entities, chances = seeds, np.full(len(seeds), restart / len(seeds))
        visits, flows = [], []
        while len(entities):
            owners, lists = graph.lists_of(entities)
            weights = edge_weights(graph, lists, query.options)
            leaving = (1 - restart) * chances / np.bincount(owners, weights)
            lists, flow = _sum_by_id(lists, leaving[owners] * weights)
            flow /= graph.members.lengths(lists)
            holders, members = graph.members.take(lists, "entity")
            entities, chances = _sum_by_id(members, flow[holders])
            visits.append((entities, chances))
            flows.append((lists, flow))
            going_on = (chances > _SMALLEST_FLOW * graph.degrees[entities]) & ~among(entities, rejected)
            entities, chances = entities[going_on], chances[going_on]

        entities, scores = _sum_by_id(*map(np.concatenate, zip(*visits, strict=True)))
        lists, flow = _sum_by_id(*map(np.concatenate, zip(*flows, strict=True)))
        order = best_first(scores, graph.tiebreak(entities))
        order = order[
            ~among(entities[order], seeds) & ~among(entities[order], rejected) & (scores[order] > 0)
        ]
        entities, scores = entities[order], scores[order]
        return Ranking(
            entities,
            np.full(len(entities), MISSING),
            scores,
            cut=otsu_cut(scores),
            explain=lambda place: list_evidence(graph, entities[place : place + 1], seeds, lists, flow),
        )


def _sum_by_id(ids: Array, values: Array) -> tuple[Array, Array]:
    distinct_ids, _, sums = sums_by(ids, values)
    return distinct_ids, sums
