"""What a ranker found, with names. Aliases and evidence wait until they are asked for."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import asdict, dataclass, field, replace
from functools import cached_property
from hashlib import sha256
from typing import Any

import numpy as np

from suchlike.expansion.evidence import Evidence
from suchlike.expansion.graphs.adjacency import Array
from suchlike.expansion.graphs.id_sets import among, pack
from suchlike.expansion.graphs.node_names import ALIAS
from suchlike.expansion.graphs.vocabulary import MISSING
from suchlike.expansion.linking.identity import JudgedNames, identify
from suchlike.expansion.linking.other_names import Bearer, other_names
from suchlike.expansion.linking.seed_report import Seed, report_on
from suchlike.expansion.linking.seeds import Found, named
from suchlike.expansion.linking.stated_aliases import StatedAliases
from suchlike.expansion.linking.surroundings import Surroundings
from suchlike.expansion.names import name_keys
from suchlike.expansion.ranker import Entity, Ranking, Sources

_ID_DIGITS = 16
# How many of the members stand for the set when a name's identity is judged.
_MOST_WITNESSES = 100


@dataclass
class Candidate:
    name: str
    score: float
    in_set: bool
    iri: str | None
    _named: NamedRanking = field(repr=False, compare=False)
    _position: int = field(repr=False, compare=False)

    @cached_property
    def aliases(self) -> tuple[str, ...]:
        return self._named.aliases(self._position)

    @cached_property
    def evidence(self) -> tuple[Evidence, ...]:
        """The strongest lists, paths and sentences behind it. Worked out on first use."""
        return self._named.ranking.explain(self._position)

    def to_dict(self, explain: bool = False) -> dict[str, Any]:
        row = {
            "name": self.name,
            "score": self.score,
            "in_set": self.in_set,
            "aliases": list(self.aliases),
            "iri": self.iri,
        }
        return row | {"evidence": [asdict(piece) for piece in self.evidence]} if explain else row


@dataclass(frozen=True)
class WholeSet:
    """The undecided members of a set, for one answer to them all."""

    key: str
    label: str
    """Empty if no name is known."""
    members: list[Candidate]
    """Best first."""
    evidence: Evidence
    """What holds the set together, and where."""

    @property
    def title(self) -> str:
        return self.label or self.evidence.heading or "a list without a name"

    @cached_property
    def id(self) -> str:
        """The same for two sets only if they have the same key and members."""
        return digest([self.key, *sorted((one.name, one.iri or "") for one in self.members)])


@dataclass
class NamedRanking:
    """A ranking's ids as names, aliases and IRIs."""

    sources: Sources
    ranking: Ranking
    seeds: list[Found]
    excluded: list[Found]
    around: Surroundings | None
    stated: StatedAliases | None
    stand_ins: Sequence[Found] = ()
    """What the ranker got as seeds before `seeds`."""
    _named: dict[int, tuple[str, int, str | None]] = field(default_factory=dict)
    """Name, node and IRI. Keeping candidates would make a cycle, and hold a query's arrays in memory."""
    _aliases: dict[int, tuple[str, ...]] = field(default_factory=dict)

    def candidates(self, start: int, stop: int) -> list[Candidate]:
        return self.at(np.arange(len(self.ranking.scores))[start:stop])

    def whole_set(self, key: str, without: Sequence[Entity] = ()) -> WholeSet | None:
        if (found := self.ranking.find_set(key)) is None:
            return None
        positions, is_open = found.positions, np.ones(len(found.positions), bool)
        for own, ids in zip(self.ranking.entities(positions).T, zip(*without, strict=True), strict=False):
            is_open &= (own == MISSING) | ~np.isin(own, ids)
        return WholeSet(key, found.label, self.at(positions[is_open]), found.evidence)

    def at(self, positions: Array) -> list[Candidate]:
        """Each is named once, as telling which node a name is takes a look at the whole set."""
        places, known, cut = positions.tolist(), self._named, self.ranking.cut
        if new := [place for place in places if place not in known]:
            known.update(zip(new, self._name(np.array(new)), strict=True))
        rows = zip(
            places, map(known.__getitem__, places), self.ranking.scores[positions].tolist(), strict=True
        )
        return [
            Candidate(name, score, place < cut, iri, self, place) for place, (name, _, iri), score in rows
        ]

    def _name(self, positions: Array) -> list[tuple[str, int, str | None]]:
        graph, nodes = self.sources.graph, self._identified(positions)
        iris = iter(graph.iris(nodes[nodes != MISSING]) if graph else ())
        rows = zip(self._names(positions), nodes.tolist(), strict=True)
        return [(name, node, None if node == MISSING else next(iris)) for name, node in rows]

    def candidate(self, position: int) -> Candidate:
        return self.at(np.array([position]))[0]

    def aliases(self, position: int) -> tuple[str, ...]:
        """Who reads one candidate's aliases mostly reads all, and they are found much faster together."""
        if position not in self._aliases:
            ranking = self.ranking
            # A copy, as another thread may be naming more.
            new = [place for place in list(self._named) if place not in self._aliases]
            bearers = [
                Bearer(self._named[place][0], entity, ranking.aliases(place), self._named[place][1], guess)
                for place, entity, guess in zip(
                    new, ranking.listed[new].tolist(), ranking.nodes[new].tolist(), strict=True
                )
            ]
            self._aliases.update(
                zip(new, other_names(self.sources, self.around, self.stated, bearers), strict=True)
            )
        return self._aliases[position]

    def seed_reports(self) -> list[Seed]:
        doubted = {entity for entity, place in self._places.items() if place in self.ranking.doubted}
        reports = zip(report_on(self.sources, self.seeds, self.around), self.seeds, strict=True)
        return [replace(seed, doubtful=True) if one.entity in doubted else seed for seed, one in reports]

    def seed_aliases(self, seeds: Sequence[Seed]) -> list[tuple[str, ...]]:
        bearers = []
        for seed, (_, entity, node, _) in zip(seeds, self.seeds, strict=True):
            listed = [entity.listed, *self.ranking.seed_aliases(self._places[entity])] if seed.name else []
            known = [one for one in listed if one != MISSING]
            bearers.append(Bearer(seed.name or "", entity.listed, known, node, entity.node))
        return other_names(self.sources, self.around, self.stated, bearers)

    @cached_property
    def _places(self) -> dict[Entity, int]:
        return {
            entity: place for place, entity in enumerate(distinct_entities([*self.stand_ins, *self.seeds]))
        }

    def _names(self, positions: Array) -> list[str]:
        return named(self.sources, self.around, self.ranking.entities(positions))

    def _identified(self, positions: Array) -> Array:
        """A ranker joins names to nodes by its best guess. Only what the evidence bears out is shown."""
        graph, ranking = self.sources.graph, self.ranking
        guesses: Array = ranking.nodes[positions]
        if graph is None or np.all((ranking.listed[positions] == MISSING) & (guesses != MISSING)):
            return guesses
        seeds = self.seeds[:_MOST_WITNESSES]
        seed_ids, seed_nodes = (
            np.array([(one.entity.listed, one.node) for one in seeds], np.int64).reshape(-1, 2).T
        )
        witnesses = min(ranking.cut, _MOST_WITNESSES)
        judged = np.union1d(positions, np.arange(witnesses))
        listed = ranking.listed[judged]
        names = JudgedNames(
            [*self._names(judged), *(seed.name for seed in seeds)],
            np.append(listed, seed_ids),
            np.append(np.where(listed == MISSING, ranking.nodes[judged], MISSING), seed_nodes),
            np.append(
                (judged < witnesses) * ranking.scores[judged] / max(ranking.scores[0], 1e-30),
                np.ones(len(seeds)),
            ),
        )
        nodes = identify(graph, self.around, names)[np.searchsorted(judged, positions)]
        if all(seed.node == MISSING for seed in seeds):
            # The seeds may be presidents and the members counties. Only a name's own bearer is safe then.
            keys = graph.keys.find(name_keys(names.texts))[np.searchsorted(judged, positions)]
            is_own = among(pack(np.arange(len(nodes)), nodes), graph.bearers(keys, ALIAS))
            nodes[~is_own & (ranking.listed[positions] != MISSING)] = MISSING
        # One node is one row.
        taken = np.append(ranking.nodes, [one.entity.node for one in (*self.seeds, *self.excluded)])
        is_first = np.isin(np.arange(len(nodes)), np.unique(nodes, return_index=True)[1])
        return np.where((nodes == guesses) | (is_first & ~np.isin(nodes, taken)), nodes, MISSING)


def digest(offered: object) -> str:
    return sha256(ascii(offered).encode()).hexdigest()[:_ID_DIGITS]


def distinct_entities(found: Sequence[Found]) -> tuple[Entity, ...]:
    """What a ranker gets: those that were found, each once."""
    return tuple(dict.fromkeys(one.entity for one in found if one.entity != Entity()))
