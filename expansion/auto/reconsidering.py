"""Where a first answer is unsure, ask again with slightly different seeds and average the answers.

With few seeds, one odd seed or one chance overlap sways the whole board. Such accidents differ between the
variants, while the class stays the same.
"""

from dataclasses import replace
from itertools import combinations

import numpy as np

from suchlike.expansion.auto.incidence import Board, lay_out
from suchlike.expansion.auto.model import THIN_F1, Belief, best_cut, bundled_model, infer
from suchlike.expansion.graphs.adjacency import Array
from suchlike.expansion.graphs.id_sets import places_in
from suchlike.expansion.graphs.vocabulary import MISSING
from suchlike.expansion.ranker import Entity, Query, Sources

Seeds = tuple[Entity, ...]

# With fewer seeds the variants ask for another class; with more, no one seed sways the answer.
_SEED_COUNTS = (3, 4)
# Of each kind of variant, where the first answer counts once.
_WEIGHT = 3


def reconsidered(sources: Sources, query: Query, board: Board, belief: Belief) -> Array:
    """The chance of each of the board's candidates."""
    if len(query.seeds) not in _SEED_COUNTS:
        return belief.chances
    trusted = tuple(seed for place, seed in enumerate(query.seeds) if place not in belief.doubted)
    drops_a_seed = bool(belief.doubted) and len(trusted) in _SEED_COUNTS
    total, weights = belief.chances.copy(), 1.0
    for seeds, weight in [(trusted, _WEIGHT)] if drops_a_seed else _if_thin(query.seeds, board, belief):
        variant = replace(query, seeds=seeds)
        other = lay_out(sources, variant)
        if other.table.has_candidates:
            second = infer(bundled_model(), other.table)
            # Without its wrong seed, a query gets all the care that it would have had.
            chances = reconsidered(sources, variant, other, second) if drops_a_seed else second.chances
            total += weight * _carried_over(other, chances, board, belief.chances)
            weights += weight
    return total / weights


def _if_thin(seeds: Seeds, board: Board, belief: Belief) -> list[tuple[Seeds, float]]:
    """The seeds with the best candidate, and without each in turn. None if the evidence is ample."""
    if best_cut(-np.sort(-belief.chances))[1] >= THIN_F1:
        return []
    best = board.table.decided + belief.chances.argmax()
    more = (*seeds, Entity(int(board.listed[best]), int(board.nodes[best])))
    fewer = combinations(seeds, len(seeds) - 1)
    return [(more, _WEIGHT), *((some, _WEIGHT / len(seeds)) for some in fewer)]


def _carried_over(other: Board, chances: Array, board: Board, first_chances: Array) -> Array:
    """The chances from `other`, for the candidates of `board`; zero for those that it lacks."""
    # A candidate that served as a seed has no chance there, and stays at the top.
    padded = np.concatenate(
        [np.full(other.table.decided, max(chances.max(), first_chances.max())), chances, [0]]
    )
    places = np.full(len(board.listed), MISSING)
    for theirs, ours in ((other.nodes, board.nodes), (other.listed, board.listed)):
        found = places_in(theirs, ours)
        places = np.where((ours == MISSING) | (found == MISSING), places, found)
    carried: Array = padded[places[board.table.decided :]]
    return carried
