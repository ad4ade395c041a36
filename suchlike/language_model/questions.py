"""Which names and sets to ask about next."""

from collections.abc import Container
from random import Random

import numpy as np

from suchlike.expansion.graphs.adjacency import Array
from suchlike.language_model.pool import Pool
from suchlike.language_model.reliability import Votes
from suchlike.language_model.weighing import Estimate

LOW_ANCHORS, HIGH_ANCHORS = 4, 2
_SURELY_OUT, _SURELY_IN = 0.05, 0.9
_CONSIDERED = 400
_MOST_VOTES = 5
# The doubt, in members, that is not worth a question.
_LEAST_GAIN = 1e-4
_LEAST_SET, _LEAST_SET_DOUBT = 8, 0.5


def choose_names(estimate: Estimate, tally: Votes, count: int) -> Array:
    """Those whose answers should remove most doubt, about themselves and about the names that share sets."""
    chances, errors, (yes, no, _) = estimate.chances, estimate.errors, tally
    now = errors.likelihoods(yes, no)
    if_outside, if_inside = errors.likelihoods(yes + 1, no) / now
    says_yes = chances * if_inside + (1 - chances) * if_outside
    doubt = chances * (1 - chances)
    # The share of a name's own doubt that one more vote removes.
    settles = doubt * (if_inside - if_outside) ** 2 / (says_yes * (1 - says_yes)) * (yes + no < _MOST_VOTES)
    open_to = np.argsort(-(settles * doubt).round(9), kind="stable")[:_CONSIDERED]
    settles, doubt, loadings = (
        one[open_to].astype(np.float32) for one in (settles, doubt, estimate.loadings)
    )
    covariance, information = loadings @ loadings.T, settles * doubt
    chosen: list[int] = []
    for _ in range(min(count, len(open_to))):
        shrinking = information / (1 + information * covariance.diagonal())
        gains = settles * doubt + shrinking * (covariance**2 @ doubt**2)
        gains[chosen] = 0
        best = int(gains.round(6).argmax())
        if gains[best] < _LEAST_GAIN:
            break
        chosen.append(best)
        covariance -= shrinking[best] * covariance[best] * covariance[best][:, None]
    return open_to[chosen]


def choose_anchors(estimate: Estimate, tally: Votes, taken: Array, chance: Random) -> list[int]:
    """A few names that we are sure of. They show how often the model errs, or that we did."""
    is_open = tally.yes + tally.no == 0
    is_open[taken] = False
    anchors = []
    for is_sure, count in (
        (estimate.chances < _SURELY_OUT, LOW_ANCHORS),
        (estimate.chances > _SURELY_IN, HIGH_ANCHORS),
    ):
        places = np.flatnonzero(is_sure & is_open).tolist()
        anchors += chance.sample(places, min(count, len(places)))
    return anchors


def choose_sets(pool: Pool, estimate: Estimate, judged: Container[int], count: int) -> list[int]:
    """The keys of sets that are in doubt as a whole, and that share few members."""
    keys, holds = list(pool.sets), pool.holds()
    sizes = holds.sum(axis=1)
    holds[(sizes < _LEAST_SET) | [key in judged for key in keys]] = False
    doubt, chosen = estimate.chances * (1 - estimate.chances), []
    for _ in range(count):
        totals = holds @ doubt
        best = int((totals**2 / np.maximum(sizes, 1)).astype(np.float32).argmax())
        if totals[best] < _LEAST_SET_DOUBT:
            break
        chosen.append(keys[best])
        doubt = doubt * ~holds[best]
    return chosen
