"""The answer to a query. Whatever a caller may never look at waits until it is asked for."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from dataclasses import asdict, dataclass, field, replace
from functools import cached_property
from hashlib import sha256
from html import escape
from typing import TYPE_CHECKING, Any

import numpy as np

from suchlike.expansion.evidence import Evidence
from suchlike.expansion.graphs.adjacency import Array
from suchlike.expansion.graphs.id_sets import among, pack
from suchlike.expansion.graphs.node_names import ALIAS
from suchlike.expansion.graphs.vocabulary import MISSING
from suchlike.expansion.linking.identity import Names, identify
from suchlike.expansion.linking.other_names import Bearer, other_names
from suchlike.expansion.linking.seeds import Found, Seed, named, report_on
from suchlike.expansion.linking.stated_aliases import StatedAliases
from suchlike.expansion.linking.surroundings import Surroundings
from suchlike.expansion.names import name_keys
from suchlike.expansion.ranker import Entity, Insight, Ranking, Reading, SetQuestion, Sources
from suchlike.reports import ModelReport

if TYPE_CHECKING:
    import pandas as pd
    import pyarrow as pa


_ROWS_IN_A_NOTEBOOK = 60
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
class Result:
    method: str
    members: list[Candidate]
    """The candidates above the cut."""
    ranking: list[Candidate]
    """The best `top` candidates."""
    notes: tuple[str, ...]
    """Cautions, such as that the evidence is thin."""
    paths: tuple[tuple[str, float], ...]
    """The meta paths used, with their weights."""
    quality: float | None
    """The bipartite paper's Q(X, S)."""
    _named: NamedRanking = field(repr=False, compare=False)
    _whole_set: Callable[[str], WholeSet] = field(repr=False, compare=False)
    model: ModelReport | None = None
    """What a language model was asked, if one was."""

    @cached_property
    def seeds(self) -> list[Seed]:
        """How each seed was understood."""
        return self._named.seed_reports()

    @cached_property
    def seed_aliases(self) -> list[tuple[str, ...]]:
        """For each seed, its other names. They are left out of the ranking, like the seeds."""
        return self._named.seed_aliases(self.seeds)

    @cached_property
    def excluded(self) -> list[Seed]:
        return report_on(self._named.sources, self._named.excluded, self._named.around)

    @cached_property
    def _insight(self) -> Insight:
        return self._named.ranking.insight()

    @property
    def label(self) -> str:
        """A name for the class; empty if none was found."""
        return self._insight.label

    @property
    def readings(self) -> tuple[Reading, ...]:
        """What the seeds could mean, likeliest first; empty if there is no real rival."""
        return self._insight.readings

    @property
    def questions(self) -> list[Candidate]:
        """The candidates whose acceptance or rejection would teach the most, best first."""
        return self._named.at(np.array(self._insight.questions, np.int64))

    def questions_in_turn(self) -> Iterator[Candidate]:
        """For one who needs only the first, and need not wait for the others' names."""
        return map(self._named.candidate, self._insight.questions)

    @property
    def best_seed(self) -> Candidate | None:
        """The likely member that would help most as one more seed."""
        position = self._insight.best_seed
        return None if position is None else self._named.candidate(position)

    @cached_property
    def set_questions(self) -> tuple[SetQuestion, ...]:
        """The sets whose acceptance or rejection as a whole would teach the most, best first."""
        return self._named.ranking.set_questions()

    def whole_set(self, key: str) -> WholeSet:
        """All of a reading, a set question or a library's set, less the names that were given."""
        return self._whole_set(key)

    def to_dict(self, shown: list[Candidate] | None = None, explain: bool = False) -> dict[str, Any]:
        """Plain data for JSON. The candidates are `shown`, or else the ranking."""
        return {
            "method": self.method,
            "label": self.label,
            "seeds": [seed.to_dict() for seed in self.seeds],
            "excluded": [seed.to_dict() for seed in self.excluded],
            "set_size": len(self.members),
            "candidates": [row.to_dict(explain) for row in (self.ranking if shown is None else shown)],
            "readings": list(map(asdict, self.readings)),
            "questions": [candidate.name for candidate in self.questions],
            "best_seed": self.best_seed and self.best_seed.name,
            "notes": list(self.notes),
            "paths": [{"path": path, "weight": weight} for path, weight in self.paths],
            "quality": self.quality,
        } | ({"model": asdict(self.model)} if self.model else {})

    def to_arrow(self) -> pa.Table:
        """The ranking, a row per candidate."""
        import pyarrow as pa

        columns = {"name": pa.string(), "score": pa.float64(), "in_set": pa.bool_()}
        schema = pa.schema(columns | {"aliases": pa.list_(pa.string()), "iri": pa.string()})
        return pa.Table.from_pylist([candidate.to_dict() for candidate in self.ranking], schema)

    def to_pandas(self) -> pd.DataFrame:
        return self.to_arrow().to_pandas()

    def _repr_html_(self) -> str:
        shown = self.ranking[:_ROWS_IN_A_NOTEBOOK]
        rows = []
        for rank, row in enumerate(shown, 1):
            cells = (
                rank,
                row.name,
                f"{row.score:.3f}",
                "✓" * row.in_set,
                ", ".join(row.aliases),
                row.iri or "",
            )
            rows.append(f"<tr>{''.join(f'<td>{escape(str(cell))}</td>' for cell in cells)}</tr>")
        remarks = [remark for seed in self.seeds if (remark := seed.remark())]
        summary = f"{self.label or 'The set'}: {len(self.members)} members, {len(shown)} candidates shown."
        head = "".join(f"<th>{title}</th>" for title in ("#", "name", "score", "in set", "aliases", "IRI"))
        caption = escape(" ".join([summary, *remarks, *self.notes]))
        # The classes keep Jupyter from reading `$...$` in a name as mathematics.
        return (
            f'<table class="tex2jax_ignore mathjax_ignore"><caption>{caption}'
            f"</caption><thead><tr>{head}</tr></thead><tbody>{''.join(rows)}</tbody></table>"
        )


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
    _nodes: dict[int, int] = field(default_factory=dict)
    _made: dict[int, Candidate] = field(default_factory=dict)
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
        if new := [position for position in positions.tolist() if position not in self._made]:
            self._made.update(zip(new, self._make(np.array(new)), strict=True))
        return [self._made[position] for position in positions.tolist()]

    def _make(self, positions: Array) -> list[Candidate]:
        graph, ranking = self.sources.graph, self.ranking
        nodes = self._identified(positions)
        self._nodes.update(zip(positions.tolist(), nodes.tolist(), strict=True))
        iris = iter(graph.iris(nodes[nodes != MISSING]) if graph else ())
        rows = zip(self._names(positions), nodes.tolist(), ranking.scores[positions].tolist(), strict=True)
        return [
            Candidate(
                name, score, position < ranking.cut, None if node == MISSING else next(iris), self, position
            )
            for position, (name, node, score) in zip(positions.tolist(), rows, strict=True)
        ]

    def candidate(self, position: int) -> Candidate:
        return self.at(np.array([position]))[0]

    def aliases(self, position: int) -> tuple[str, ...]:
        """Who reads one candidate's aliases mostly reads all, and they are found much faster together."""
        if position not in self._aliases:
            ranking, new = self.ranking, [place for place in list(self._made) if place not in self._aliases]
            bearers = [
                Bearer(self._made[place].name, entity, ranking.aliases(place), self._nodes[place], guess)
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
        names = Names(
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
