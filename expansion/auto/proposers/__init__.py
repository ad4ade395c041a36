"""What each source hands to the model: sets that might be the one meant, over a few thousand entities."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from suchlike.expansion.evidence import Evidence
from suchlike.expansion.graphs.adjacency import Array
from suchlike.expansion.graphs.vocabulary import MISSING
from suchlike.expansion.ranker import Query


@dataclass(frozen=True)
class Given:
    """The seeds, then the rejections, by their ids in one source; `MISSING` where it lacks one."""

    ids: Array
    seed_count: int

    @classmethod
    def of(cls, query: Query, side: str) -> "Given":
        ids = [getattr(entity, side) for entity in (*query.seeds, *query.rejected)]
        return cls(np.array(ids, np.int64), len(query.seeds))

    @property
    def seeds(self) -> Array:
        return _known(self.ids[: self.seed_count])

    @property
    def rejected(self) -> Array:
        return _known(self.ids[self.seed_count :])


@dataclass
class Proposals:
    ids: Array
    """The entity of each column: those given, then the candidates."""
    holds: Array
    """A row per set; true where it holds the column's entity."""
    sizes: Array
    """Of the whole sets, which may reach beyond the columns."""
    keys: Array
    """A hash of each set that does not depend on how the index is laid out."""
    traits: dict[str, Array]
    """What else the model may know of each set."""
    fame: Array
    """For each column: the logarithm of its number of lists or facts."""
    clues: dict[str, Array]
    """What else the model may know of each column."""
    labels: Callable[[int], list[tuple[str, float]]]
    """Possible names of a set, each with its merit."""
    evidence: Callable[[int, int, float], Evidence]
    """For a set, a column and a share of the score."""


def _known(ids: Array) -> Array:
    known: Array = ids[ids != MISSING]
    return known
