"""Candidates that lie in the very same sets form a crowd, which can be judged as one, through a sample.

That is done for a crowd that is unlikely to belong, as most candidates are. It is also done among thousands
of a graph's nodes, so that a huge branch costs little, and is not cut in two by accidents of spelling.
"""

from functools import lru_cache
from typing import NamedTuple

import numpy as np

from suchlike.expansion.auto.incidence import Incidence
from suchlike.expansion.graphs.adjacency import Array, stable_order
from suchlike.expansion.graphs.id_sets import starts_run
from suchlike.expansion.graphs.vocabulary import MISSING, hash_texts

# Fewer nodes than this are all judged one by one, unless they are unlikely.
_MANY_NODES = 4_000
_SAMPLE_OF_NODES, _LEAST_SAMPLE, _ONE_IN = 16, 2, 10
# Sums of 500 keys of this many bits are exact in single precision.
_KEY_BITS = 15


class Crowds(NamedTuple):
    decided: int
    judged: Array
    """The columns that the network sees, rising. The decided ones come first."""
    stand_ins: Array
    """For each column, a position in `judged`: its own, or that of one of its crowd."""
    stands_for: Array
    """For each of `judged`, how many columns it is the stand-in of."""
    crowds: Array
    """For each of `judged`, a number that only those of its crowd share."""

    def is_sampled(self) -> Array:
        """Marks the candidates whose crowd has others in it."""
        return np.asarray(np.bincount(self.crowds)[self.crowds] > 1)[self.stand_ins[self.decided :]]

    def spread(self, values: Array) -> Array:
        """From a value for each candidate that was judged, to its crowd's mean for every candidate."""
        if len(self.judged) == len(self.stand_ins):
            return values
        crowds = self.crowds[self.decided :]
        means = np.bincount(crowds, values)[crowds] / np.bincount(crowds)[crowds]
        spread: Array = means[self.stand_ins[self.decided :] - self.decided]
        return spread


def find_crowds(incidence: Incidence, unlikely: Array | None = None) -> Crowds:
    """`unlikely` marks the candidates that need not be judged one by one."""
    decided, ids = incidence.given.decided, incidence.columns.ids
    everything = np.arange(len(incidence.columns))
    # What is told of a term in prose differs much within a set.
    is_sampled = (ids["text"][decided:] == MISSING) & (unlikely is not None and unlikely)
    is_node = (ids["lists"][decided:] == MISSING) & (ids["text"][decided:] == MISSING)
    is_node &= np.count_nonzero(is_node) >= _MANY_NODES
    sampled = (is_sampled | is_node).nonzero()[0]
    if not len(sampled):
        return Crowds(decided, everything, everything, np.ones(len(everything), np.float32), everything)
    high, low = (_keys(len(incidence.sizes)) @ incidence.open).astype(np.int64)[:, sampled]
    patterns = ((high << _KEY_BITS) + low) * 2 + is_node[sampled] & 0x7FFFFFFF
    order = stable_order(patterns)
    starts, sampled = starts_run(patterns[order]), sampled[order]
    numbers = starts.cumsum() - 1
    firsts, samples = starts.nonzero()[0][numbers], (_LEAST_SAMPLE + np.bincount(numbers) // _ONE_IN)[numbers]
    turns = (np.arange(len(sampled)) - firsts) % np.where(is_node[sampled], _SAMPLE_OF_NODES, samples)
    sampled += decided
    speakers, crowds = everything.copy(), everything.copy()
    speakers[sampled], crowds[sampled] = sampled[firsts + turns], sampled[firsts]
    is_judged = speakers == everything
    judged, stand_ins = is_judged.nonzero()[0], (is_judged.cumsum() - 1)[speakers]
    return Crowds(decided, judged, stand_ins, np.bincount(stand_ins).astype(np.float32), crowds[judged])


@lru_cache
def _keys(count: int) -> Array:
    """Two random numbers for each set. Their sums tell which sets hold a candidate."""
    hashes = hash_texts([b"%d" % number for number in range(2 * count)])
    return (hashes >> np.uint64(64 - _KEY_BITS)).astype(np.float32).reshape(2, count)
