"""The one interface behind every method."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, NamedTuple, Protocol

import numpy as np

from suchlike.expansion.evidence import SOURCES, Evidence
from suchlike.expansion.graphs.adjacency import Array
from suchlike.expansion.graphs.decided import NOTHING_DECIDED, Decided
from suchlike.expansion.graphs.vocabulary import MISSING
from suchlike.expansion.options import DEFAULT_OPTIONS, Options

if TYPE_CHECKING:
    from suchlike.expansion.graphs.knowledge_graph import KnowledgeGraph
    from suchlike.expansion.graphs.list_graph import ListGraph
    from suchlike.expansion.graphs.text_index import TextIndex


@dataclass(frozen=True)
class Sources:
    lists: ListGraph | None = None
    graph: KnowledgeGraph | None = None
    text: TextIndex | None = None

    def names(self, entities: Array) -> list[str]:
        """For each row of ids, as in an `Entity`: its name in the first source that knows it, if any."""
        names, is_named = [""] * len(entities), np.zeros(len(entities), bool)
        for source, ids in zip(SOURCES, entities.T, strict=True):
            places = np.flatnonzero((ids != MISSING) & ~is_named)
            if len(places):
                is_named[places] = True
                for place, name in zip(
                    places.tolist(), getattr(self, source).names(ids[places]), strict=True
                ):
                    names[place] = name
        return names


class Entity(NamedTuple):
    """One thing, by its id in each source; `MISSING` where that source does not know it."""

    listed: int = MISSING
    node: int = MISSING
    term: int = MISSING


@dataclass(frozen=True)
class Query:
    seeds: tuple[Entity, ...]
    rejected: tuple[Entity, ...] = ()
    options: Options = DEFAULT_OPTIONS
    top: int = 300
    """A ranker may leave out what is both below its cut and past this rank."""
    reading: str | None = None
    """The key of the reading to take as meant."""
    accepted: int = 0
    """How many of the seeds, the last ones, are answers: members, but no sample that hints at a size."""
    stand_ins: int = 0
    """How many of the seeds, the first ones, were drawn from the reading's set. They are ranked too."""
    is_seedless: bool = False
    """The user gave no seeds, only the reading. Its set is kept whole until a name is rejected."""
    decided: Decided = NOTHING_DECIDED
    """Further names that are no candidates, and teach nothing. Only `auto` heeds them."""


@dataclass(frozen=True)
class Reading:
    """One thing that the seeds could mean."""

    key: str
    label: str
    probability: float
    size: int
    examples: tuple[str, ...]
    """Members that tell it from the other readings."""

    @property
    def title(self) -> str:
        """The label, or else words that stand in for one."""
        return self.label or (
            f"{self.examples[0]} and suchlike" if self.examples else "Only the names so far"
        )


class SetQuestion(NamedTuple):
    """A set whose undecided members probably all belong, or none of them."""

    key: str
    teaches_most: bool
    """Whether an answer is worth more than one about any single candidate."""


class RankedSet(NamedTuple):
    positions: Array
    label: str
    evidence: Evidence


@dataclass(frozen=True)
class Insight:
    """What a method can say about the query beyond its ranking. Positions are those of the ranking."""

    label: str = ""
    readings: tuple[Reading, ...] = ()
    questions: tuple[int, ...] = ()
    best_seed: int | None = None


class WeighedSets(NamedTuple):
    """The sets behind a ranking whose scores are probabilities."""

    keys: Array
    holds: Array
    """A row for each set. The columns are the query's seeds, its rejections, and then the candidates."""
    say: Array
    """How far each set is heard."""
    label: Callable[[int], str]
    explain_given: Callable[[int], tuple[Evidence, ...]]
    """The evidence for a seed or rejection, by its column."""


@dataclass(frozen=True)
class Ranking:
    """Candidates, best first, without the seeds and rejections. The three arrays run in parallel."""

    listed: Array
    nodes: Array
    scores: Array
    cut: int
    """How many of the first candidates are in the set."""
    explain: Callable[[int], tuple[Evidence, ...]]
    """The strongest evidence for the candidate at a position, `MOST_EVIDENCE` at most. Called on demand."""
    notes: tuple[str, ...] = ()
    """Sentences for the user, such as that a work budget was reached."""
    paths: tuple[tuple[str, float], ...] = ()
    """The meta paths used, in words, with their weights."""
    quality: float | None = None
    """The bipartite paper's Q(X, S)."""
    aliases: Callable[[int], Sequence[int]] = lambda position: ()
    """The other list entities that are names of the candidate at a position. Called on demand."""
    seed_aliases: Callable[[int], Sequence[int]] = lambda position: ()
    """Likewise for the seed at a position in the query."""
    doubted: tuple[int, ...] = ()
    """Positions in the query of seeds that do not fit the others."""
    insight: Callable[[], Insight] = Insight
    """Called on demand."""
    set_questions: Callable[[], tuple[SetQuestion, ...]] = tuple
    """Best first. Called on demand."""
    find_set: Callable[[str], RankedSet | None] = lambda key: None
    """The set with a key, if all its undecided members are ranked."""
    terms: Array | None = None
    """Beside `listed` and `nodes`, from a method that reads text."""
    sets: Callable[[], WeighedSets] | None = None

    def entities(self, positions: Array) -> Array:
        """A row for each position, with the ids of an `Entity`."""
        terms = np.full(len(positions), MISSING) if self.terms is None else self.terms[positions]
        return np.column_stack([self.listed[positions], self.nodes[positions], terms])

    def without(self, entities: Array) -> Ranking:
        """The same ranking, less the candidates that are these list entities."""
        kept = np.flatnonzero(~np.isin(self.listed, entities))
        if len(kept) == len(self.listed):
            return self

        def insight() -> Insight:
            whole = self.insight()
            asked = np.array(whole.questions, np.int64)
            return replace(whole, questions=tuple(kept.searchsorted(asked[np.isin(asked, kept)]).tolist()))

        def find_set(key: str) -> RankedSet | None:
            found = self.find_set(key)
            return found and found._replace(positions=np.flatnonzero(np.isin(kept, found.positions)))

        return replace(
            self,
            listed=self.listed[kept],
            nodes=self.nodes[kept],
            terms=None if self.terms is None else self.terms[kept],
            scores=self.scores[kept],
            cut=int(kept.searchsorted(self.cut)),
            explain=lambda position: self.explain(int(kept[position])),
            aliases=lambda position: self.aliases(int(kept[position])),
            insight=insight,
            find_set=find_set,
            sets=None,
        )


class Ranker(Protocol):
    """Built once on the sources' arrays; holds no state of a query, so threads may share it."""

    def __init__(self, sources: Sources) -> None: ...

    def rank(self, query: Query) -> Ranking: ...


def best_first(scores: Array, tiebreak: Array) -> Array:
    """The order of falling score. Rounding hides the order of summation, which differs between layouts.

    `tiebreak` must not depend on the order in which sources were added: use a hash of the name, not an id.
    """
    return np.lexsort((tiebreak, -scores.astype(np.float32)))


def otsu_cut(scores: Array) -> int:
    """How many of the highest scores to keep so that the variance between kept and dropped is greatest.

    Equal scores stay together, so all are kept when all are equal.
    """
    falling = np.sort(scores.astype(np.float32))[::-1].astype(np.float64)
    kept = np.flatnonzero(falling[:-1] > falling[1:]) + 1
    if not len(kept):
        return len(falling)
    sums = np.cumsum(falling)
    dropped = len(falling) - kept
    gaps = sums[kept - 1] / kept - (sums[-1] - sums[kept - 1]) / dropped
    return int(kept[np.argmax(kept * dropped * gaps**2)])
