"""From an incidence matrix to probabilities: which set is meant, who is in the class, and where it ends."""

import json
from dataclasses import dataclass, replace
from functools import cache, cached_property
from importlib.resources import files
from typing import Any

import numpy as np

from suchlike.expansion.auto.corrections import in_order_of_merit, leaning
from suchlike.expansion.auto.crowds import find_crowds
from suchlike.expansion.auto.cut import LEAST_CHANCE, before_a_long_tail, best_cut
from suchlike.expansion.auto.features import CANDIDATE_INPUTS, SET_INPUTS
from suchlike.expansion.auto.incidence import Incidence
from suchlike.expansion.auto.measuring import Measures
from suchlike.expansion.auto.network import Inputs, Weights, forward, layer_sizes, sigmoid
from suchlike.expansion.auto.restatements import restated
from suchlike.expansion.auto.widening import LIFT, whole_of_a_blend, without_short_lists
from suchlike.expansion.graphs.adjacency import Array
from suchlike.expansion.graphs.selection import falling_order, softmax

INPUTS = {"sets": SET_INPUTS, "candidates": CANDIDATE_INPUTS}
# A candidate is unlikely if it gets less than this share of the sets' votes, and is not among the best.
_FAINT_VOTE, _ALWAYS_JUDGED, _FLATNESS = 0.05, 150, 3
_DOUBTED_BELOW = 0.2
_MOSTLY_IN, _FAIR_SAMPLE, _MERGED = 0.7, 50, 0.15
# The log-odds that choosing a reading adds to its members, and takes from all others.
_READING_PULL = 2.0
# What is left of a restatement's chance, and the log-odds that a set of nothing else would get.
_RESTATED, _SET_OF_RESTATEMENTS = 0.09, -8.0


def load_weights(stored: dict[str, Any]) -> Weights:
    """Weights trained on other features would give nonsense without failing, so they are refused."""
    for side, names in INPUTS.items():
        if stored["inputs"][side] != names:
            differing = ", ".join(sorted({*stored["inputs"][side]} ^ {*names})) or "their order"
            raise ValueError(f"The weights do not match the features of {side}: {differing}. Retrain them.")
    weights = {name: np.array(values, np.float32) for name, values in stored["layers"].items()}
    if {name: (len(layer) - 1, layer.shape[1]) for name, layer in weights.items()} != layer_sizes():
        raise ValueError("The weights do not match the layers of the network. Retrain them.")
    return weights


@cache
def bundled_weights() -> Weights:
    return load_weights(json.loads(files(__package__).joinpath("weights.json").read_bytes()))


def inputs_of(measures: Measures, chosen: int | None) -> Inputs:
    """The candidates are those that are judged."""
    prior = np.zeros(len(measures.hits), np.float32)
    return Inputs(
        measures.of_sets(chosen), measures.of_candidates(), measures.judged, prior, measures.stands_for
    )


@dataclass
class Belief:
    measures: Measures
    meant: Array
    """For each set: the log-odds, up to a constant, that it is the one meant."""
    precision: Array
    """For each set: the share of its members that are in the class."""
    chances: Array
    """For each candidate: of being in the class."""

    @cached_property
    def say(self) -> Array:
        """For each set: a flatter posterior, so that the runners-up are heard too."""
        return softmax(self.meant / 2)

    @cached_property
    def order(self) -> Array:
        return falling_order(self.chances)

    @cached_property
    def cut(self) -> tuple[int, float]:
        """How many of the best candidates to keep, and the F1 that the ranking promises."""
        chances = self.chances[self.order]
        kept, f1 = best_cut(chances, self.measures.incidence.given.accepted_count)
        return before_a_long_tail(chances[:kept], self._match), f1

    def _match(self, count: int) -> float:
        """The F1 of the accepted names and so many candidates, if one of the sets is the class."""
        measures, accepted = self.measures, self.measures.incidence.given.accepted_count
        shared = measures.open[:, self.order[:count]].sum(axis=1) + measures.accepted
        sizes = measures.others + measures.accepted + accepted + count
        return float(softmax(self.meant) @ (2 * shared / sizes))

    @cached_property
    def left_out(self) -> int:
        """How many more members there may be in large sets, of which only a part were candidates."""
        measures = self.measures
        if self.cut[0] < _FAIR_SAMPLE:
            return 0
        seen, inside = measures.overlaps.diagonal(), measures.open[:, self.order[: self.cut[0]]].sum(axis=1)
        is_in = (inside >= np.maximum(_MOSTLY_IN * seen, _FAIR_SAMPLE)) & measures.incidence.counted
        unseen = (measures.others - seen) * is_in
        # Names that were merged into one candidate seem to be missing too.
        return int(unseen[unseen > _MERGED * seen].sum())

    @cached_property
    def doubted(self) -> tuple[int, ...]:
        """Seeds that the sets which might be meant leave out, while holding most of the others."""
        belonging = self.say @ self.measures.holds[:, self.measures.incidence.given.seeds]
        if len(belonging) < 3 or np.count_nonzero(belonging > 0.5) <= len(belonging) / 2:
            return ()
        return tuple(np.flatnonzero(belonging < _DOUBTED_BELOW).tolist())


def infer(weights: Weights, incidence: Incidence, chosen: int | None = None, in_full: bool = False) -> Belief:
    """`chosen` is a set that the user has picked as the reading. `in_full` judges the unlikely one by one."""
    unlikely = np.zeros(incidence.open.shape[1], bool) if in_full else _unlikely(incidence, chosen)
    while True:
        measures = Measures(incidence, find_crowds(incidence, unlikely))
        inputs = inputs_of(measures, chosen)
        belief = believe(weights, measures, inputs, chosen)
        if chosen is None:
            belief = _widened(weights, inputs, belief)
        is_sampled = unlikely & measures.crowds.is_sampled()
        if belief.chances.max(where=is_sampled, initial=0) < LEAST_CHANCE:
            return _without_restatements(belief, chosen)
        # Whatever might be above the cut is judged by itself.
        unlikely &= belief.chances < LEAST_CHANCE / 4


def _widened(weights: Weights, inputs: Inputs, belief: Belief) -> Belief:
    """Only the chances change, so the narrow readings stay on offer."""
    measures, chances, posterior = belief.measures, belief.chances, softmax(belief.meant)
    cut = belief.cut[0]
    if (prior := without_short_lists(measures, posterior, cut)) is not None:
        longer = believe(weights, measures, inputs._replace(prior=prior), None)
        return replace(belief, chances=np.maximum(chances, longer.chances))
    if (whole := whole_of_a_blend(measures, posterior, chances, belief.order[:cut])) is not None:
        odds = np.exp(LIFT * measures.open[whole].astype(np.float64)) * chances
        return replace(belief, chances=odds / (odds + 1 - chances))
    return belief


def _without_restatements(belief: Belief, chosen: int | None) -> Belief:
    """They sink, and so do the sets that are full of them. Those of a chosen reading are wanted."""
    measures, chances = belief.measures, belief.chances
    found = restated(measures.incidence, belief.order[: np.count_nonzero(chances >= LEAST_CHANCE)])
    if chosen is not None:
        found = found[measures.open[chosen, found] == 0]
    if not len(found):
        return belief
    chances = chances.copy()
    chances[found] *= _RESTATED
    shares = measures.open[:, found].sum(axis=1) / measures.others
    return replace(belief, chances=chances, meant=belief.meant + _SET_OF_RESTATEMENTS * shares**2)


def _unlikely(incidence: Incidence, chosen: int | None) -> Array:
    """Marks the candidates that the likely sets hardly vote for."""
    say = softmax((incidence.fit + incidence.answers_fit) / _FLATNESS)
    if chosen is not None:
        say[chosen] = 1
    votes = (say @ incidence.open).round(4)
    unlikely: Array = votes < min(_FAINT_VOTE, np.sort(votes)[-_ALWAYS_JUDGED:][0])
    return unlikely


def believe(weights: Weights, measures: Measures, inputs: Inputs, chosen: int | None) -> Belief:
    members, meant, precision, _ = forward(weights, inputs)[-1]
    members = in_order_of_merit(measures.incidence, measures.crowds.spread(members))
    members = members + leaning(measures, softmax(meant))
    if chosen is not None:
        members = members + _READING_PULL * (2 * measures.open[chosen] - 1)
    # Rounding hides the order of summation, which differs between layouts of the index.
    return Belief(measures, meant, sigmoid(precision), sigmoid(members.round(3).astype(np.float64)))
