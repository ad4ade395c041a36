"""What each source hands to the model: sets that might be the one meant, over a few thousand entities."""

from collections.abc import Callable
from copy import copy
from dataclasses import dataclass
from typing import TYPE_CHECKING, Protocol

import numpy as np

from suchlike.expansion.auto.features import Features
from suchlike.expansion.evidence import SOURCES, Evidence, Source
from suchlike.expansion.graphs.adjacency import Array
from suchlike.expansion.graphs.id_sets import is_in
from suchlike.expansion.graphs.vocabulary import MISSING
from suchlike.expansion.ranker import Query

if TYPE_CHECKING:
    from suchlike.expansion.auto.proposers.lists import ListSets


@dataclass(frozen=True)
class Given:
    """Where the decided names lie among the columns. Seeds and accepted names are the known members."""

    seed_count: int
    member_count: int
    decided: int

    @property
    def accepted_count(self) -> int:
        return self.member_count - self.seed_count

    @property
    def seeds(self) -> slice:
        return slice(0, self.seed_count)

    @property
    def accepted(self) -> slice:
        return slice(self.seed_count, self.member_count)

    @property
    def members(self) -> slice:
        return slice(0, self.member_count)

    @property
    def rejected(self) -> slice:
        return slice(self.member_count, self.decided)


@dataclass(frozen=True)
class GivenIds:
    """The decided names by their ids in one source; `MISSING` where it lacks one."""

    ids: Array
    member_count: int

    @property
    def members(self) -> Array:
        return _known(self.ids[: self.member_count])

    @property
    def rejected(self) -> Array:
        return _known(self.ids[self.member_count :])


class EntityColumns:
    """The entities that a query considers, by id in each source: those decided, then the candidates."""

    def __init__(self, query: Query) -> None:
        members = query.seeds
        self.given = Given(len(members) - query.accepted, len(members), len(members) + len(query.rejected))
        self.ids = dict(zip(SOURCES, np.array([*members, *query.rejected], np.int64).T, strict=True))
        self.lists: ListSets | None = None
        """The lists that the names come from. Their links help to tell which node a name means."""

    def __len__(self) -> int:
        return len(self.ids["lists"])

    def decided(self, source: Source) -> GivenIds:
        return GivenIds(self.ids[source][: self.given.decided], self.given.member_count)

    def only(self, columns: Array) -> "EntityColumns":
        """A copy with some of the columns, which must start with all those decided."""
        some = copy(self)
        some.ids = {source: ids[columns] for source, ids in self.ids.items()}
        return some

    def extend(self, source: Source, ids: Array) -> None:
        """Add a column for each of `ids` that has none."""
        new = ids[~is_in(ids, self.ids[source])]
        for name, present in self.ids.items():
            self.ids[name] = np.concatenate([present, new if name == source else np.full(len(new), MISSING)])


@dataclass
class Proposals:
    source: Source
    ids: Array
    """The entity of each column: those given, then the candidates."""
    holds: Array
    """A row per set; true where it holds the column's entity."""
    sizes: Array
    """Of the whole sets, which may reach beyond the columns."""
    counted: Array
    """False for a set that is too large to list, of which only the columns were tested."""
    keys: Array
    """A hash of each set that does not depend on how the index is laid out."""
    traits: Features
    """What else the model may know of each set."""
    fame: Array
    """For each column: the logarithm of its number of lists or facts."""
    clues: dict[str, Array]
    """What else the model may know of each column."""
    labels: Callable[[int], list[tuple[str, float]]]
    """Possible names of a set, each with its merit."""
    evidence: Callable[[int, int, float], Evidence]
    """For a set, a column and a share of the score."""
    rivals: Callable[[int], list[int]] = lambda row: []
    """The sets to offer as readings whenever a set leads, however unlikely they are."""
    are_whole: Callable[[], Array] | None = None
    """Marks the sets whose members all have a column, where counting the columns would not tell."""


class Proposer(Protocol):
    def proposals(self) -> Proposals:
        """Called once every proposer has added its columns."""


def _known(ids: Array) -> Array:
    known: Array = ids[ids != MISSING]
    return known
