"""The ranking model (Eq. 2): a candidate's weighted ties to the seeds, averaged over the seeds."""

from collections.abc import Iterable
from functools import partial

import numpy as np

from suchlike.expansion.evidence import MOST_EVIDENCE, Evidence, hops_in_words
from suchlike.expansion.graphs.adjacency import Array
from suchlike.expansion.graphs.id_sets import distinct
from suchlike.expansion.methods.paths.candidates import candidates_among
from suchlike.expansion.methods.paths.search import MetaPath, Search, hops_along, reverse
from suchlike.expansion.methods.paths.walks import Walks
from suchlike.expansion.ranker import Ranking


class PathScores:
    """The ties between candidates and seeds, path by path. Paths that are past the budget are dropped."""

    def __init__(self, search: Search, paths: Iterable[MetaPath], measure: str) -> None:
        self.search = search
        self._walks = Walks(search, measure)
        self.reaches = {path: reach for path in paths if (reach := self._walks.along(path)) is not None}
        reached = [np.empty(0, np.int32), *(reach.nodes for reach in self.reaches.values())]
        self.candidates = candidates_among(search, distinct(np.concatenate(reached)))
        # Fresh zeros cost nothing until they are touched.
        numbers = np.zeros(len(search.graph), np.int32)
        numbers[self.candidates] = np.arange(len(self.candidates)) + 1
        self.ties: list[tuple[Array, Array]] = []
        """For each path: positions in `candidates`, and the measure with a column for each seed."""
        for nodes, values in self.reaches.values():
            places = numbers[nodes]
            kept = np.flatnonzero(places)
            self.ties.append((places[kept] - 1, values if len(kept) == len(nodes) else values[kept]))

    def scores(self, weights: Array) -> Array:
        scores = np.zeros(len(self.candidates))
        seed_count = len(self.search.seeds)
        for weight, (places, values) in zip(weights, self.ties, strict=True):
            scores[places] += values @ np.full(seed_count, weight / seed_count)
        return scores

    def ranking(self, weights: Array) -> Ranking:
        """`weights` has a value for each path of `reaches`, in any scale."""
        weights = weights / weights.sum() if len(weights) else weights
        paths = list(self.reaches)
        weighted = tuple(
            (self._describe(paths[number]), float(weights[number])) for number in _strongest_first(weights)
        )
        return self.search.ranking(
            self.candidates, self.scores(weights), partial(self._explain, weights), weighted
        )

    def _describe(self, path: MetaPath) -> str:
        stops = ["candidate", *"•" * (len(path) - 1), "seed"]
        return hops_in_words(hops_along(self.search.graph, reverse(path), stops))

    def _explain(self, weights: Array, node: int, score: float) -> tuple[Evidence, ...]:
        paths = list(self.reaches)
        ties = np.concatenate([reach.of(np.array([node])) for reach in self.reaches.values()])
        shares = np.minimum(weights * ties.mean(axis=1) / score, 1)
        return tuple(
            self._evidence(
                node, paths[number], ties[number], float(shares[number]), len(self.ties[number][0])
            )
            for number in _strongest_first(shares)[:MOST_EVIDENCE]
        )

    def _evidence(self, node: int, path: MetaPath, ties: Array, share: float, size: int) -> Evidence:
        graph, seeds = self.search.graph, self.search.seeds
        walk = self._walks.instance(path, node, _strongest_first(ties))
        hops = hops_along(graph, reverse(path), [graph.name(stop) for stop in walk])
        return Evidence(
            source="graph",
            text=hops_in_words(hops),
            share=share,
            seeds=tuple(sorted(graph.name(seed) for seed in seeds[ties > 0].tolist())),
            size=size,
            path=hops,
        )


def _strongest_first(values: Array) -> list[int]:
    """The positions of the values above zero."""
    order = np.argsort(-values.astype(np.float32), kind="stable")
    positions: list[int] = order[: np.count_nonzero(values)].tolist()
    return positions
