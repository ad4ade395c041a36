"""How alike sets are, and a choice among them without near-duplicates."""

from collections.abc import Iterator

import numpy as np
from scipy import sparse

from suchlike.expansion.graphs.adjacency import Array
from suchlike.expansion.graphs.id_sets import numbered

_DUPLICATE = 0.75
# The log-odds that a set loses for being wholly like one before it, and for each before it of its family.
_LIKENESS_COST, _FAMILY_COST = 2.0, 0.5


def likeness(owners: Array, members: Array, count: int) -> Array:
    """The F1 of each of `count` sets against each. A set and a member are paired once at most."""
    ids, columns = numbered(members)
    holds = sparse.csr_array((np.ones(len(owners), np.float32), (owners, columns)), (count, len(ids)))
    shared = (holds @ holds.T).toarray()
    sizes = np.maximum(shared.diagonal(), 1)
    shared *= 2 / (sizes[:, None] + sizes)
    return np.asarray(shared)


def diverse(scores: Array, alike: Array, families: Array) -> Iterator[tuple[int, float]]:
    """Positions with their scores, best first. Sets of one family, such as one field's values, take turns."""
    left, nearest, taken = scores.astype(np.float32), np.zeros(len(scores)), np.zeros(len(scores))
    while len(left):
        worth = left - _LIKENESS_COST * nearest**2 - _FAMILY_COST * np.log1p(taken)
        if worth[best := int(worth.argmax())] == -np.inf:
            return
        yield best, float(worth[best])
        nearest, taken = np.maximum(nearest, alike[best]), taken + (families == families[best])
        left[nearest >= _DUPLICATE] = left[best] = -np.inf
