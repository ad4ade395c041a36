"""From a board to probabilities: which set is meant, who is in the class, and where it ends."""

import json
from dataclasses import dataclass
from functools import cache, cached_property
from importlib.resources import files
from typing import NamedTuple

import numpy as np

from suchlike.expansion.auto.features import Verdicts, View, candidate_features, set_features
from suchlike.expansion.auto.incidence import Table
from suchlike.expansion.auto.network import Network, sigmoid
from suchlike.expansion.auto.readings import taking_as_meant
from suchlike.expansion.graphs.adjacency import Array
from suchlike.expansion.graphs.selection import softmax

THIN_F1 = 0.5
_DOUBTED_BELOW = 0.2


class Model(NamedTuple):
    sets: Network
    candidates: Network


@cache
def bundled_model() -> Model:
    plain = json.loads(files("suchlike.expansion.auto").joinpath("weights.json").read_bytes())
    return Model(*(Network.from_plain(plain[name]) for name in Model._fields))


@dataclass
class Belief:
    view: View
    verdicts: Verdicts
    posterior: Array
    """For each set: the probability that it is the one meant, before any choice by the user."""
    chances: Array
    """For each candidate: of being in the class."""

    @cached_property
    def say(self) -> Array:
        """For each set: a flatter posterior, so that the runners-up are heard too."""
        return softmax(self.verdicts.scores / 2)

    @cached_property
    def doubted(self) -> tuple[int, ...]:
        """Seeds that the sets which might be meant leave out, while holding most of the others."""
        count = self.view.table.seed_count
        belonging = self.say @ self.view.holds[:, :count]
        if count < 3 or np.count_nonzero(belonging > 0.5) <= count / 2:
            return ()
        return tuple(np.flatnonzero(belonging < _DOUBTED_BELOW).tolist())


def judge_sets(network: Network, view: View) -> Verdicts:
    scores, precision, recall = network(set_features(view), len(view.hits)).T
    return Verdicts(scores, sigmoid(precision), sigmoid(recall))


def infer(model: Model, table: Table, meant: int | None = None) -> Belief:
    """`meant` is a set that the user has chosen as the reading."""
    view = View(table)
    verdicts = judge_sets(model.sets, view)
    posterior = softmax(verdicts.scores)
    if meant is not None:
        verdicts = taking_as_meant(view, verdicts, meant)
    log_odds = model.candidates(candidate_features(view, verdicts), view.open.shape[1])[:, 0]
    # Rounding hides the order of summation, which differs between layouts of the index.
    return Belief(view, verdicts, posterior, sigmoid(log_odds.round(4).astype(np.float64)))


def best_cut(chances: Array) -> tuple[int, float]:
    """How many of the falling `chances` to keep for the highest expected F1, and that F1."""
    found = np.cumsum(chances, dtype=np.float64)
    f1 = 2 * found / (np.arange(1, len(found) + 1) + found[-1])
    cut = int(np.searchsorted(-chances, -chances[f1.argmax()], side="right"))
    return cut, float(f1[cut - 1])
