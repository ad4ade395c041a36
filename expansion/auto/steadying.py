"""Keeps a review steady. One answer can tip the network to another reading, and the next tip it back.

So what the seeds alone gave keeps a say, for as long as the answers are those that it expected.
"""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from suchlike.expansion.auto.model import Belief
from suchlike.expansion.evidence import Source
from suchlike.expansion.graphs.adjacency import Array
from suchlike.expansion.graphs.id_sets import places_in
from suchlike.expansion.graphs.vocabulary import MISSING

_FIRST_SAY, _LIKELY = 0.9, 0.6
# The squared error on the answers at which that say has fallen to about a third.
_TELLING_SURPRISE = 0.45


class FirstView(NamedTuple):
    """The candidates of the seeds alone, by id in each source, and their chances."""

    ids: dict[Source, Array]
    chances: Array

    @classmethod
    def of(cls, belief: Belief) -> "FirstView":
        columns = belief.measures.incidence.columns
        return cls(
            {source: ids[columns.given.decided :] for source, ids in columns.ids.items()}, belief.chances
        )


def steadied(belief: Belief, first: FirstView) -> Belief:
    columns, given = belief.measures.incidence.columns, belief.measures.incidence.given
    places = np.full(len(columns), MISSING)
    for source, ids in columns.ids.items():
        places = np.where((places == MISSING) & (ids != MISSING), places_in(first.ids[source], ids), places)
    expected = np.append(first.chances, 0)[places]
    yes, no, before = expected[given.accepted], expected[given.rejected], expected[given.decided :]
    # A yes to a name that was likely anyway is no reason to drop any other.
    say = np.where(belief.chances < before, _say(yes[yes < _LIKELY], no), _say(yes, no))
    return replace(belief, chances=(say * before + (1 - say) * belief.chances).round(5))


def _say(yes: Array, no: Array) -> float:
    """From the chances that the seeds alone gave to the names that were accepted, and rejected."""
    surprise = np.square(1 - yes).sum() + np.square(no).sum()
    return float(_FIRST_SAY * np.exp(-surprise / _TELLING_SURPRISE))
