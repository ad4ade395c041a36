"""Picks the likeliest few of many sets or entities, within a budget of reads."""

import numpy as np

from suchlike.expansion.graphs.adjacency import Array, stable_order

# A seed inside a set of n is about _BACKGROUND / (n + _SMALL_SET) times as likely as one outside it.
_BACKGROUND = 30_000
# Tiny sets are so many that some hold two seeds by chance.
_SMALL_SET = 15
_REJECTION_COST = 4.0


def likelihood(hits: Array, sizes: Array, rejections: Array | float, seed_count: int) -> Array:
    """The size principle: seeds drawn from a small set would seldom all lie in it by chance.

    A logarithm, scaled as if there were three seeds at most, since sets are only rough images of a class.
    """
    fit = hits * np.log1p(_BACKGROUND / (sizes + _SMALL_SET)) - _REJECTION_COST * rejections
    scaled: Array = fit * min(1, 3 / seed_count)
    return scaled


def softmax(scores: Array) -> Array:
    weights: Array = np.exp(scores - scores.max(initial=-np.inf))
    weights /= weights.sum()
    return weights


def strongest(merit: Array, tiebreak: Array, count: int) -> Array:
    """The positions of the `count` greatest, in order."""
    merit = merit.astype(np.float32)
    if len(merit) <= 2 * count or not count:
        return np.lexsort((tiebreak, -merit))[:count]
    contenders = (merit >= np.partition(merit, -count)[-count]).nonzero()[0]
    best: Array = contenders[np.lexsort((tiebreak[contenders], -merit[contenders]))[:count]]
    return best


def falling_order(merit: Array) -> Array:
    """A stable order of falling values in single precision. None may be negative, so that their bits sort."""
    return stable_order(~merit.astype(np.float32).view(np.int32))


def within_budget(costs: Array, budget: float) -> Array:
    """Marks the first item, and those after it that fit. One that is too dear does not block the rest."""
    affordable = costs <= budget / 4
    fits: Array = affordable & ((costs * affordable).cumsum() <= budget)
    fits[:1] = True
    return fits


def lookup(keys: Array, values: Array, wanted: Array) -> Array:
    """The value of each wanted key, or zero. `keys` are sorted."""
    if not len(keys):
        return np.zeros(wanted.shape, values.dtype)
    places = keys.searchsorted(wanted)
    found: Array = values.take(places, mode="clip") * (keys.take(places, mode="clip") == wanted)
    return found
