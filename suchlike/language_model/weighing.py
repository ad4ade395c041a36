"""From the ranker's scores and a model's fallible votes to the probability that each candidate belongs.

A logistic regression corrects the scores, with a weight for each set, so that votes on a few members move
all the others. The true labels are hidden behind the model's error rates, which are estimated along with it.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from scipy.linalg import cholesky, solve_triangular
from scipy.optimize import minimize
from scipy.special import expit

from suchlike.expansion.graphs.adjacency import Array
from suchlike.language_model.pool import Pool
from suchlike.language_model.reliability import Errors, Votes, estimate_errors

# Before any vote: the weights of the two scores, and how far these, the offset and a set's may move.
_FIRST_WEIGHT, _LATEST_WEIGHT = 0.25, 0.55
_SCORE_SPREAD, _OFFSET_SPREAD, _SET_SPREAD = 0.15, 0.7, 1.6
_MOST_SETS = 300
# A set that the ranker hardly hears moves less, or stray votes would fit one of the many.
_SAY_POWER, _LEAST_SAY = 0.4, 0.01
_PROPOSED_SCORE, _PROPOSED_SPREAD = -1.0, 1.5
_ALTERNATIONS = 2


class SetVote(NamedTuple):
    members: Array
    most_belong: bool


@dataclass(frozen=True)
class Estimate:
    chances: Array
    loadings: Array
    """A row for each candidate. The product of two rows is the covariance of their log-odds."""
    errors: Errors


def weigh(pool: Pool, tally: Votes, set_votes: Sequence[SetVote], errors: Errors) -> Estimate:
    """`errors` is where their estimate starts."""
    yes, no, _ = tally
    offsets, features = _design(pool)
    asked = np.flatnonzero(yes + no)
    # A set is judged as its average member would be.
    rows, starts = (
        np.concatenate([values[asked], *(values[vote.members].mean(0, keepdims=True) for vote in set_votes)])
        for values in (features, offsets)
    )
    verdicts = np.array([vote.most_belong for vote in set_votes], bool)
    votes = np.append(yes[asked], verdicts), np.append(no[asked], ~verdicts)
    weights = np.zeros(features.shape[1])
    for _ in range(_ALTERNATIONS):
        evidence = errors.log_ratio(*votes)
        weights = _most_probable(rows, starts, evidence, weights)
        odds, root = _left_out(rows, starts + rows @ weights, evidence)
        errors = estimate_errors(expit(odds[: len(asked)]), Votes(*(part[asked] for part in tally)))
    loadings = solve_triangular(root, features.T, lower=True).T
    every = offsets + features @ weights
    every[asked] = odds[: len(asked)]
    # Rounding hides the order of summation, so that a query asks the same again, and finds it in the cache.
    return Estimate(expit((every + errors.log_ratio(yes, no)).round(3)), loadings, errors)


def _design(pool: Pool) -> tuple[Array, Array]:
    """Each candidate's log-odds before any vote, and features scaled so that all weights have variance 1."""
    first, latest = pool.scores()
    is_proposed = np.array([entrant.is_proposed for entrant in pool.entrants])
    offsets = _FIRST_WEIGHT * first + _LATEST_WEIGHT * latest
    offsets[is_proposed] = np.maximum(offsets[is_proposed], _PROPOSED_SCORE)
    say = np.array([one.say for one in pool.sets.values()])
    kept = np.argsort(-say.round(6), kind="stable")[:_MOST_SETS]
    holds = pool.holds()[kept].astype(np.float32)
    overlaps = holds @ holds.T
    sizes = np.maximum(overlaps.diagonal(), 1)
    # Near copies of a set share one weight's worth of freedom.
    copies = ((overlaps / (sizes + sizes[:, None] - overlaps)) ** 2).sum(axis=1)
    sets = holds.T * (say[kept] / say.max() + _LEAST_SAY) ** _SAY_POWER / np.sqrt(np.maximum(copies, 1))
    plain = [np.full(len(pool), _OFFSET_SPREAD), _SCORE_SPREAD * first, _SCORE_SPREAD * latest]
    return offsets, np.column_stack([*plain, _PROPOSED_SPREAD * is_proposed, _SET_SPREAD * sets])


def _most_probable(rows: Array, starts: Array, evidence: Array, weights: Array) -> Array:
    def loss(weights: Array) -> tuple[float, Array]:
        odds = starts + rows @ weights
        fit = np.logaddexp(0, odds + evidence) - np.logaddexp(0, odds)
        return weights @ weights / 2 - fit.sum(), weights - (expit(odds + evidence) - expit(odds)) @ rows

    best: Array = minimize(loss, weights, jac=True, method="L-BFGS-B", options={"ftol": 1e-7}).x
    return best


def _left_out(rows: Array, odds: Array, evidence: Array) -> tuple[Array, Array]:
    """By Laplace's approximation: each row's log-odds, had its own votes been left out.

    Also gives the Cholesky factor of the weights' precision.
    """
    before, after = expit(odds), expit(odds + evidence)
    curvature = np.maximum(before * (1 - before) - after * (1 - after), 0)
    root = cholesky(np.eye(rows.shape[1]) + (rows.T * curvature) @ rows, lower=True)
    variances = (solve_triangular(root, rows.T, lower=True) ** 2).sum(axis=0)
    variances /= 1 - variances * curvature
    return odds - variances * (after - before), root
