"""Two signs that a set is cut too early, because short lists happen to hold all the seeds.

The constants were set by hand, on the training sites and the development classes.
"""

import numpy as np

from suchlike.expansion.auto.measuring import Measures
from suchlike.expansion.graphs.adjacency import Array

# A list with no more names than this besides the seeds is little more than the question.
_HANDFUL = 3
_SET_ASIDE = -8.0
# Likeness, and the share of one set that lies in another.
_ALIKE, _SAME, _WITHIN = 0.45, 0.7, 0.6
_MOST_OF_THE_ANSWER, _WIDER, _NARROWER = 0.7, 0.2, 1.5
_LEAST_PROBABILITY, _NEARLY_ALL, _MAJORITY = 0.1, 0.9, 0.5
# How many sets must say nearly the same as the whole, and the mean chance of its names below the cut.
_BORNE_OUT, _PLAUSIBLE = 2.5, 0.12
# An answer with this F1 against some set is that set, and no blend.
_MATCHED = 0.93
LIFT = 2.0
"""The log-odds that the members of the whole gain."""


def without_short_lists(measures: Measures, posterior: Array, cut: int) -> Array | None:
    """A prior that sets short lists aside, if they made the answer though longer ones are likelier."""
    is_short = (measures.others <= _HANDFUL) & (measures.incidence.traits["lists.proposed"] > 0)
    if cut > _HANDFUL or not is_short[posterior.argmax()]:
        return None
    if posterior @ (_holds_every_seed(measures) & ~is_short) <= posterior @ is_short:
        return None
    return np.where(is_short, _SET_ASIDE, 0).astype(np.float32)


def whole_of_a_blend(measures: Measures, posterior: Array, chances: Array, answer: Array) -> int | None:
    """The list around the likely sets, if those disagree and the `answer` is a blend of them.

    Short lists that each hold the seeds with different company are samples of one class, and not classes.
    """
    if not len(answer):
        return None
    held, others = measures.open[:, answer], measures.others
    shared = held.sum(axis=1)
    if (2 * shared / (others + len(answer))).max() > _MATCHED:
        return None
    is_around = held @ chances[answer] >= _MOST_OF_THE_ANSWER * chances[answer].sum()
    is_around &= _holds_every_seed(measures) & (others - shared >= _WIDER * len(answer))
    support = (posterior + (measures.likeness >= _SAME) @ posterior) * is_around
    # Twins have the same support, and the likeliest of them is taken.
    whole = int((posterior * (support >= support.max() - 1e-6)).argmax())
    if support[whole] < _LEAST_PROBABILITY or measures.crowd[whole] < _BORNE_OUT:
        return None
    is_within = measures.overlaps[whole] >= _WITHIN * measures.overlaps.diagonal()
    readings = (posterior + (measures.likeness >= _ALIKE) @ posterior) * (_NARROWER * others < others[whole])
    rest = np.setdiff1d(np.flatnonzero(measures.open[whole]), answer, assume_unique=True)
    is_blend = posterior @ is_within >= _NEARLY_ALL and readings.max() <= _MAJORITY
    return whole if is_blend and len(rest) and chances[rest].mean() >= _PLAUSIBLE else None


def _holds_every_seed(measures: Measures) -> Array:
    """Marks the lists that do, and that hold no rejected name."""
    incidence = measures.incidence
    holds: Array = (measures.hits == incidence.given.seed_count) & (measures.rejections == 0)
    return holds & (incidence.traits["lists.proposed"] > 0)
