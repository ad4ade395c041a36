"""A small graph network over the incidence matrix: sets vote for candidates, and candidates vouch for sets.

Each round judges every set, pools the sets' votes for each candidate, and gives it a probability. The next
round sees how likely each set's members have turned out, which finds the parts of a class that hold no seed.
It is written for any array library, so that training differentiates the very code that answers queries.
"""

from collections.abc import Mapping
from types import ModuleType
from typing import NamedTuple

import numpy as np

from suchlike.expansion.auto.features import CANDIDATE_INPUTS, SET_INPUTS
from suchlike.expansion.graphs.adjacency import Array

Weights = Mapping[str, Array]
ROUNDS = 2
_SET_WIDTH, _CANDIDATE_WIDTH, _CANDIDATE_STATE = 64, 64, 32
# The votes: shares of one whole, sums over the sets that hold a candidate, and sums over those that lack it.
_SHARES, _PRESENT, _ABSENT = 6, 6, 3
_VOTES = _SHARES + _PRESENT + _ABSENT
# How much of its state each side passes to the other.
_PASSED = 12
_MEMBER_SUMS = 5


class Inputs(NamedTuple):
    sets: Array
    candidates: Array
    holds: Array
    """A row per set, a column per candidate."""
    prior: Array
    """Added to each set's log-odds of every vote. Very low takes a set out."""
    stands_for: Array
    """For each candidate: one, or more where the columns are a sample."""


class Outputs(NamedTuple):
    """All are log-odds."""

    members: Array
    """For each candidate: that it is in the class."""
    meant: Array
    """For each set, up to a constant: that it is the one meant."""
    precision: Array
    """The share of its members that are in the class."""
    recall: Array
    """The share of the class that it holds."""


def layer_sizes() -> dict[str, tuple[int, int]]:
    """The inputs and outputs of each layer."""
    sizes: dict[str, tuple[int, int]] = {}
    sets, candidates = len(SET_INPUTS), len(CANDIDATE_INPUTS)
    for turn in range(ROUNDS):
        sizes |= {
            f"{turn}.sets": (sets, _SET_WIDTH),
            f"{turn}.sets_again": (_SET_WIDTH, _SET_WIDTH),
            f"{turn}.votes": (_SET_WIDTH, _VOTES + 2),
            f"{turn}.context": (_SET_WIDTH, _CANDIDATE_WIDTH),
            f"{turn}.candidates": (candidates + _SHARES + _VOTES, _CANDIDATE_WIDTH),
            f"{turn}.candidates_again": (_CANDIDATE_WIDTH, _CANDIDATE_STATE),
            f"{turn}.members": (_CANDIDATE_STATE, 1),
        }
        sets, candidates = _SET_WIDTH + _PASSED + _MEMBER_SUMS, _CANDIDATE_STATE + 1
    return sizes


def forward(weights: Weights, inputs: Inputs, xp: ModuleType = np) -> list[Outputs]:
    """What each round concludes. A layer's last row is its bias."""
    sets, candidates, holds, prior, stands_for = inputs
    rounds: list[Outputs] = []

    def layer(name: str, values: Array) -> Array:
        matrix = weights[f"{len(rounds)}.{name}"]
        summed: Array = values @ matrix[:-1] + matrix[-1]
        return summed

    def rectified(name: str, values: Array) -> Array:
        positive: Array = xp.maximum(layer(name, values), 0)
        return positive

    while True:
        sets = rectified("sets_again", rectified("sets", sets))
        verdicts = layer("votes", sets)
        odds = verdicts[:, :_VOTES] + prior[:, None]
        shares = xp.exp(odds[:, :_SHARES] - odds[:, :_SHARES].max(axis=0))
        shares = shares / shares.sum(axis=0)
        votes = _pooled(xp, holds, shares, xp.exp(xp.minimum(odds[:, _SHARES:], 6)))
        context = layer("context", shares[:, 0] @ sets)
        hidden = xp.maximum(layer("candidates", xp.concatenate([candidates, votes], axis=1)) + context, 0)
        candidates = rectified("candidates_again", hidden)
        members = layer("members", candidates)
        if rounds:
            members = members + rounds[-1].members[:, None]
        rounds.append(Outputs(members[:, 0], odds[:, 0], verdicts[:, -2], verdicts[:, -1]))
        if len(rounds) == ROUNDS:
            return rounds
        sets = xp.concatenate([sets, _vouched(xp, holds, stands_for, members[:, 0], candidates)], axis=1)
        candidates = xp.concatenate([candidates, members / 4], axis=1)


def _pooled(xp: ModuleType, holds: Array, shares: Array, strengths: Array) -> Array:
    """For each candidate, the votes of the sets. The logarithm of a sum is also a soft maximum."""
    votes = holds.T @ xp.concatenate([shares, strengths], axis=1)
    absent = xp.maximum(strengths[:, _PRESENT:].sum(axis=0) - votes[:, -_ABSENT:], 0)
    logarithms = [xp.log(votes[:, :-_ABSENT] + 2e-3) / 2 + 1, xp.log1p(absent) / 2]
    pooled: Array = xp.concatenate([3 * votes[:, :_SHARES], *logarithms], axis=1)
    return pooled


def _vouched(xp: ModuleType, holds: Array, stands_for: Array, members: Array, states: Array) -> Array:
    """For each set, what its candidates say of it."""
    chances = sigmoid(members, xp)
    columns = xp.concatenate(
        [xp.stack([xp.ones_like(chances), chances], axis=1), states[:, :_PASSED]], axis=1
    )
    sums = holds @ (columns * stands_for[:, None])
    size, right, wanted = sums[:, 0] + 0.5, sums[:, 1] + 0.01, chances @ stands_for + 0.5
    measures = [right / size, right / wanted, 2 * right / (size + wanted)]
    logarithms = [xp.log(right / size) / 2, xp.log(size / wanted) / 2]
    scaled = xp.stack([*(3 * measure for measure in measures), *logarithms], axis=1)
    vouched: Array = xp.concatenate([scaled, sums[:, 2:] / size[:, None]], axis=1)
    return vouched


def sigmoid(log_odds: Array, xp: ModuleType = np) -> Array:
    chances: Array = 0.5 + 0.5 * xp.tanh(log_odds / 2)
    return chances
