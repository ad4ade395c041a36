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
    """What each round concludes. A layer's last row is its bias.

    Within, each set and candidate is a column, so that features are joined and parted as whole blocks.
    """
    sets, candidates, holds, prior, stands_for = inputs
    sets, candidates = sets.T, candidates.T
    rounds: list[Outputs] = []

    def layer(name: str, values: Array, shift: Array | None = None) -> Array:
        matrix = weights[f"{len(rounds)}.{name}"]
        summed: Array = matrix[:-1].T @ values
        summed += matrix[-1, :, None] if shift is None else matrix[-1, :, None] + shift
        return summed

    def rectified(name: str, values: Array, shift: Array | None = None) -> Array:
        summed = layer(name, values, shift)
        # This is several times faster in numpy than a maximum with zero.
        positive: Array = summed * (summed > 0)
        return positive

    while True:
        sets = rectified("sets_again", rectified("sets", sets))
        verdicts = layer("votes", sets)
        odds = verdicts[:_VOTES] + prior
        shares = xp.exp(odds[:_SHARES] - odds[:_SHARES].max(axis=1, keepdims=True))
        shares = shares / shares.sum(axis=1, keepdims=True)
        votes = _pooled(xp, holds, shares, xp.exp(xp.minimum(odds[_SHARES:], 6)))
        context = layer("context", sets @ shares[:1].T)
        hidden = rectified("candidates", xp.concatenate([candidates, *votes]), context)
        candidates = rectified("candidates_again", hidden)
        members = layer("members", candidates)
        if rounds:
            members = members + rounds[-1].members
        rounds.append(Outputs(members[0], odds[0], verdicts[-2], verdicts[-1]))
        if len(rounds) == ROUNDS:
            return rounds
        sets = xp.concatenate([sets, *_vouched(xp, holds, stands_for, members, candidates)])
        candidates = xp.concatenate([candidates, members / 4])


def _pooled(xp: ModuleType, holds: Array, shares: Array, strengths: Array) -> list[Array]:
    """For each candidate, the votes of the sets. The logarithm of a sum is also a soft maximum."""
    votes = xp.concatenate([shares, strengths]) @ holds
    absent = xp.maximum(strengths[_PRESENT:].sum(axis=1, keepdims=True) - votes[-_ABSENT:], 0)
    return [3 * votes[:_SHARES], xp.log(votes[:-_ABSENT] + 2e-3) / 2 + 1, xp.log1p(absent) / 2]


def _vouched(xp: ModuleType, holds: Array, stands_for: Array, members: Array, states: Array) -> list[Array]:
    """For each set, what its candidates say of it."""
    chances = sigmoid(members, xp)
    sums = (xp.concatenate([xp.ones_like(chances), chances, states[:_PASSED]]) * stands_for) @ holds.T
    size, right, wanted = sums[:1] + 0.5, sums[1:2] + 0.01, chances @ stands_for + 0.5
    measures = [3 * right / size, 3 * right / wanted, 6 * right / (size + wanted)]
    return [*measures, xp.log(right / size) / 2, xp.log(size / wanted) / 2, sums[2:] / size]


def sigmoid(log_odds: Array, xp: ModuleType = np) -> Array:
    chances: Array = 0.5 + 0.5 * xp.tanh(log_odds / 2)
    return chances
