"""Thousands of a graph's nodes that lie in the very same sets are judged as one, through a sample of them.

So a huge branch costs the network little, and is not cut in two by accidents of spelling.
"""

from typing import NamedTuple

import numpy as np

from suchlike.expansion.auto.network import Inputs
from suchlike.expansion.auto.proposers import Columns
from suchlike.expansion.graphs.adjacency import Array
from suchlike.expansion.graphs.id_sets import starts_run
from suchlike.expansion.graphs.vocabulary import MISSING

# Fewer candidates than this are all judged one by one.
_MANY_CANDIDATES = 4_000
_SAMPLE = 16


class Crowds(NamedTuple):
    decided: int
    judged: Array
    """The columns that the network sees, rising. The decided ones come first."""
    stand_ins: Array
    """For each column, a position in `judged`: its own, or that of one of its crowd."""
    crowds: Array
    """For each of `judged`, a number that only those of its crowd share."""

    def thinned(self, inputs: Inputs) -> Inputs:
        if len(self.judged) == len(self.stand_ins):
            return inputs
        kept = self.judged[self.decided :] - self.decided
        stands_for = np.bincount(self.stand_ins)[self.decided :].astype(np.float32)
        return inputs._replace(
            candidates=inputs.candidates[kept], holds=inputs.holds[:, kept], stands_for=stands_for
        )

    def spread(self, values: Array) -> Array:
        """From a value for each candidate that was judged, to its crowd's mean for every candidate."""
        if len(self.judged) == len(self.stand_ins):
            return values
        crowds = self.crowds[self.decided :]
        means = np.bincount(crowds, values) / np.maximum(np.bincount(crowds), 1)
        spread: Array = means[self.crowds[self.stand_ins[self.decided :]]]
        return spread


def find_crowds(holds: Array, columns: Columns) -> Crowds:
    decided, everything = columns.given.decided, np.arange(len(columns))
    is_only_a_node = (columns.ids["lists"] == MISSING) & (columns.ids["text"] == MISSING)
    nodes = decided + np.flatnonzero(is_only_a_node[decided:])
    if len(nodes) < _MANY_CANDIDATES:
        return Crowds(decided, everything, everything, everything)
    patterns = np.zeros(len(columns), np.uint64)
    for row, key in zip(holds, np.random.default_rng(0).integers(1 << 63, size=len(holds)), strict=True):
        patterns += row * np.uint64(key)
    nodes = nodes[np.argsort(patterns[nodes], kind="stable")]
    starts = starts_run(patterns[nodes])
    firsts = np.flatnonzero(starts)[np.cumsum(starts) - 1]
    speakers, crowds = everything.copy(), everything.copy()
    speakers[nodes], crowds[nodes] = nodes[firsts + (np.arange(len(nodes)) - firsts) % _SAMPLE], nodes[firsts]
    is_judged = speakers == everything
    return Crowds(decided, everything[is_judged], (np.cumsum(is_judged) - 1)[speakers], crowds[is_judged])
