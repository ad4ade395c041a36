"""A ranking's ids as names. Whatever a caller may never look at waits until it is asked for."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import compress
from typing import NamedTuple

import numpy as np

from suchlike.expansion.evidence import Evidence
from suchlike.expansion.graphs.adjacency import Array
from suchlike.expansion.graphs.id_sets import unpack
from suchlike.expansion.graphs.node_names import OWN_NAME
from suchlike.expansion.graphs.vocabulary import MISSING
from suchlike.expansion.linking.identity import Names, identify
from suchlike.expansion.linking.seeds import Found, Seed, report_on, spelt
from suchlike.expansion.linking.surroundings import Surroundings
from suchlike.expansion.names import distinct_names, name_keys
from suchlike.expansion.ranker import Entity, Insight, Ranking, Sources
from suchlike.results import Candidate

# How many of the members stand for the set when a name's identity is judged.
_MOST_WITNESSES = 100


class Asked(NamedTuple):
    found: list[Found]
    """The seeds and then the exclusions."""
    seed_count: int
    around: Surroundings | None


class Details:
    def __init__(self, sources: Sources, ranking: Ranking, asked: Asked, seeds: tuple[Entity, ...]) -> None:
        """`seeds` are those that the ranker got: found, and each once."""
        self._sources, self._ranking, self._asked, self._seeds = sources, ranking, asked, seeds
        self._nodes: dict[int, int] = {}

    def candidates(self, start: int, stop: int) -> list[Candidate]:
        graph, ranking = self._sources.graph, self._ranking
        positions = np.arange(len(ranking.scores))[start:stop]
        nodes = self._identified(positions)
        self._nodes.update(zip(positions.tolist(), nodes.tolist(), strict=True))
        iris = iter(graph.iris(nodes[nodes != MISSING]) if graph else ())
        rows = zip(self._names(positions), nodes.tolist(), ranking.scores[positions].tolist(), strict=True)
        return [
            Candidate(
                name, score, position < ranking.cut, None if node == MISSING else next(iris), self, position
            )
            for position, (name, node, score) in enumerate(rows, start)
        ]

    def candidate(self, position: int) -> Candidate:
        return self.candidates(position, position + 1)[0]

    def aliases(self, position: int, name: str) -> tuple[str, ...]:
        listed, guess = self._ranking.aliases(position), int(self._ranking.nodes[position])
        return self._other_names(name, listed, self._nodes[position], guess)

    def evidence(self, position: int) -> tuple[Evidence, ...]:
        return self._ranking.explain(position)

    def insight(self) -> Insight:
        return self._ranking.insight()

    def seeds(self) -> list[Seed]:
        doubted = {self._seeds[place] for place in self._ranking.doubted}
        found = zip(self._reports(slice(self._asked.seed_count)), self._asked.found, strict=False)
        return [replace(seed, doubtful=True) if one.entity in doubted else seed for seed, one in found]

    def seed_aliases(self, seeds: list[Seed]) -> list[tuple[str, ...]]:
        places, aliases = {entity: place for place, entity in enumerate(self._seeds)}, []
        for seed, (_, entity, node, _) in zip(seeds, self._asked.found, strict=False):
            listed = [entity.listed, *self._ranking.seed_aliases(places[entity])] if seed.name else []
            aliases.append(
                self._other_names(
                    seed.name or "", [one for one in listed if one != MISSING], node, entity.node
                )
            )
        return aliases

    def excluded(self) -> list[Seed]:
        return self._reports(slice(self._asked.seed_count, None))

    def _reports(self, part: slice) -> list[Seed]:
        return report_on(self._sources, self._asked.found[part], self._asked.around)

    def _names(self, positions: Array) -> list[str]:
        graph, listed = self._sources.graph, self._ranking.listed[positions]
        node_names = iter(graph.names(self._ranking.nodes[positions][listed == MISSING]) if graph else ())
        return [name or next(node_names) for name in spelt(self._sources, self._asked.around, listed)]

    def _identified(self, positions: Array) -> Array:
        """A ranker joins names to nodes by its best guess. Only what the evidence bears out is shown."""
        graph, ranking = self._sources.graph, self._ranking
        guesses: Array = ranking.nodes[positions]
        if graph is None or np.all(ranking.listed[positions] == MISSING):
            return guesses
        seeds = self._asked.found[: self._asked.seed_count][:_MOST_WITNESSES]
        witnesses = min(ranking.cut, _MOST_WITNESSES)
        judged = np.union1d(positions, np.arange(witnesses))
        listed = ranking.listed[judged]
        names = Names(
            [*self._names(judged), *(seed.name for seed in seeds)],
            np.append(listed, [seed.entity.listed for seed in seeds]),
            np.append(
                np.where(listed == MISSING, ranking.nodes[judged], MISSING), [seed.node for seed in seeds]
            ),
            np.append(
                (judged < witnesses) * ranking.scores[judged] / max(ranking.scores[0], 1e-30),
                np.ones(len(seeds)),
            ),
        )
        nodes = identify(graph, self._asked.around, names)[np.searchsorted(judged, positions)]
        # One node is one row.
        taken = np.append(ranking.nodes, [one.entity.node for one in self._asked.found])
        is_first = np.isin(np.arange(len(nodes)), np.unique(nodes, return_index=True)[1])
        return np.where((nodes == guesses) | (is_first & ~np.isin(nodes, taken)), nodes, MISSING)

    def _other_names(self, name: str, listed: Sequence[int], node: int, guess: int) -> tuple[str, ...]:
        graph, names = self._sources.graph, [name]
        others = spelt(self._sources, self._asked.around, np.array(listed, np.int64)) if listed else []
        if graph and others and guess != MISSING:
            keys = graph.keys.find(name_keys(others))
            of_guess = np.isin(keys, graph.keys_of(np.array([guess]))[1])
            is_taken = np.isin(np.arange(len(keys)), unpack(graph.bearers(keys, OWN_NAME))[0])
            # Neither what only a guess brought together, nor the own name of another thing than the IRI's.
            others = list(compress(others, of_guess | ~is_taken if node == guess else ~of_guess))
        names += others
        if graph and node != MISSING:
            names += [graph.name(node), *graph.aliases(node)]
        return tuple(distinct_names(names)[1:])
