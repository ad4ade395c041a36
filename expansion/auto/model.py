"""From an incidence matrix to probabilities: which set is meant, who is in the class, and where it ends."""

import json
from dataclasses import dataclass
from functools import cache, cached_property
from importlib.resources import files
from itertools import product
from typing import Any

import numpy as np

from suchlike.expansion.auto.features import CANDIDATE_INPUTS, SET_INPUTS
from suchlike.expansion.auto.incidence import Incidence
from suchlike.expansion.auto.measuring import Measures
from suchlike.expansion.auto.network import Inputs, Weights, forward, layer_sizes, sigmoid
from suchlike.expansion.auto.readings import rival_groups
from suchlike.expansion.graphs.adjacency import Array
from suchlike.expansion.graphs.selection import softmax

INPUTS = {"sets": SET_INPUTS, "candidates": CANDIDATE_INPUTS}
_LEAST_CHANCE = 0.1
_DOUBTED_BELOW = 0.2
_MOSTLY_IN, _FAIR_SAMPLE, _MERGED = 0.7, 50, 0.15
# The log-odds that choosing a reading adds to its members, and takes from all others.
_READING_PULL = 2.0
# People ask pages for wider classes than those trained on, so a wider list's members get these log-odds more.
_AROUND, _AMPLE_VOTES, _AMPLE_DOUBT = 0.6, 0.15, 0.3
# And this much more again where the seeds are the wider list's best-known members, as typed ones are.
_FAMOUS = 1.2
_STRONG_RIVAL, _CLEAR_LEAD = 0.12, 0.4
_WIDER_ON_PAGES = 0.9
# The log-odds for each unit of a term's merit, and the number of answers at which that is halved.
_MERIT_PULL, _HALVING_ANSWERS = 3.0, 10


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
    sets, candidates = measures.open.shape
    return Inputs(
        measures.of_sets(chosen),
        measures.of_candidates(),
        measures.open,
        np.zeros(sets, np.float32),
        np.ones(candidates, np.float32),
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
        return np.argsort(-self.chances, kind="stable")

    @cached_property
    def cut(self) -> tuple[int, float]:
        """How many of the best candidates to keep for the highest expected F1, and that F1.

        The accepted names count as found, so that a class that is used up is not filled with guesses.
        """
        given, chances = self.measures.incidence.given, self.chances[self.order]
        accepted = given.member_count - given.seed_count
        found = accepted + np.cumsum(np.append(0, chances))
        f1 = 2 * found / (accepted + np.arange(len(found)) + found[-1] + 1e-9)
        lowest = max(chances[f1.argmax() - 1], _LEAST_CHANCE) if f1.argmax() else np.inf
        kept = int(np.count_nonzero(chances >= lowest))
        return kept, float(f1[kept])

    @cached_property
    def left_out(self) -> int:
        """How many more members there may be in large sets, of which only a part were candidates."""
        measures = self.measures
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


def infer(weights: Weights, incidence: Incidence, chosen: int | None = None) -> Belief:
    """`chosen` is a set that the user has picked as the reading."""
    measures = Measures(incidence)
    return believe(weights, measures, inputs_of(measures, chosen), chosen)


def believe(weights: Weights, measures: Measures, inputs: Inputs, chosen: int | None) -> Belief:
    crowds = measures.incidence.crowds
    members, meant, precision, _ = forward(weights, crowds.thinned(inputs))[-1]
    members = _in_order_of_merit(measures.incidence, crowds.spread(members))
    members = members + _WIDER_ON_PAGES * _leaning(measures, softmax(meant))
    if chosen is not None:
        members = members + _READING_PULL * (2 * measures.open[chosen] - 1)
    # Rounding hides the order of summation, which differs between layouts of the index.
    return Belief(measures, meant, sigmoid(precision), sigmoid(members.round(3).astype(np.float64)))


def _leaning(measures: Measures, posterior: Array) -> Array:
    """For each candidate: up to 1 if it only widens the likeliest set, and -1 if it is of a rival reading.

    A wider list holds the likeliest set. A rival does not, and a blend of the two is what nobody means.
    """
    leader, is_list = posterior.argmax(), measures.incidence.traits["lists.proposed"]
    is_around = measures.overlaps[leader] >= _AROUND * measures.overlaps[leader, leader]
    is_around &= measures.rejections <= measures.rejections[leader]
    say = (np.sqrt(posterior) * is_around * is_list).astype(np.float32)
    votes, famous_votes = np.minimum(
        np.array([say, say * measures.led_by_seeds]) @ measures.open / _AMPLE_VOTES, 1
    )
    groups = rival_groups(measures, posterior)
    doubt = min((1 - sum(group.probability for group in groups[:1])) / _AMPLE_DOUBT, 1)
    leaning: Array = (votes + _FAMOUS * famous_votes) * (posterior @ is_list) * doubt
    for likeliest, rival in product(groups[:1], groups[1:]):
        pair = [likeliest.leader, rival.leader]
        are_apart = measures.overlaps[*pair] < _AROUND * measures.others[pair].min()
        if are_apart and rival.probability >= _STRONG_RIVAL and likeliest.probability >= _CLEAR_LEAD:
            leaning[measures.open[rival.leader] > measures.open[likeliest.leader]] = -1
    return leaning


def _in_order_of_merit(incidence: Incidence, members: Array) -> Array:
    """Of the candidates that only prose offers, the network tells how many belong, and merit mostly which.

    The order that the network learns on some texts carries over to others less well than merit does.
    """
    given, is_text = incidence.given, incidence.traits["text.proposed"] > 0
    if not is_text.any():
        return members
    places = np.flatnonzero(~incidence.holds[~is_text, given.decided :].any(axis=0))
    pull = _MERIT_PULL / (1 + (given.decided - given.seed_count) / _HALVING_ANSWERS)
    order = np.argsort(members[places] + pull * incidence.clues["text.merit"][given.decided + places])
    ordered = members.copy()
    ordered[places[order]] = np.sort(members[places])
    return ordered
