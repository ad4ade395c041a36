"""Two corrections to what the network gives, whose constants were set by hand and not learned."""

from itertools import product

import numpy as np

from suchlike.expansion.auto.families import outside_the_family
from suchlike.expansion.auto.incidence import Incidence
from suchlike.expansion.auto.measuring import Measures
from suchlike.expansion.auto.readings import rival_groups
from suchlike.expansion.graphs.adjacency import Array

# People ask pages for wider classes than those trained on, so a wider list's members get these log-odds more.
_LIFT = 0.9
# And this many times that again where the seeds are the wider list's best-known members, as typed ones are.
_FAMOUS = 1.2
# A set that holds this share of another lies around it.
_AROUND = 0.6
# The lift is whole with these votes from wider lists, and with this much doubt of the likeliest reading.
_AMPLE_VOTES, _AMPLE_DOUBT = 0.15, 0.3
# A rival that is this likely is lowered, if the likeliest reading is this likely.
_STRONG_RIVAL, _CLEAR_LEAD = 0.12, 0.4
# The network is nearly sure of the members of a rival this likely, so they go this many times as far down.
_EVEN_RIVAL, _EVEN_PUSH = 0.35, 1.6
# The log-odds for each unit of a term's merit, and the number of answers at which that is halved.
_MERIT_PULL, _HALVING_ANSWERS = 3.0, 10


def leaning(measures: Measures, posterior: Array) -> Array:
    """For each candidate, log-odds to add: more if it only widens the likeliest set, less if a rival's.

    A wider list holds the likeliest set. A rival does not, and a blend of the two is what nobody means.
    Nor is a wider list meant if the seeds are spelt like a family within it.
    """
    leader, is_list = posterior.argmax(), measures.incidence.traits["lists.proposed"]
    is_around = measures.overlaps[leader] >= _AROUND * measures.overlaps[leader, leader]
    is_around &= measures.rejections <= measures.rejections[leader]
    say = (np.sqrt(posterior) * is_around * is_list).astype(np.float32)
    votes = np.minimum(np.array([say, say * measures.led_by_seeds]) @ measures.open / _AMPLE_VOTES, 1)
    groups = rival_groups(measures, posterior)
    doubt = min((1 - sum(group.probability for group in groups[:1])) / _AMPLE_DOUBT, 1)
    lean: Array = (votes[0] + _FAMOUS * votes[1]) * (float(posterior @ is_list) * doubt)
    if (outside := outside_the_family(measures, posterior)) is not None:
        lean[outside] = -1
    for likeliest, rival in product(groups[:1], groups[1:]):
        pair = [likeliest.leader, rival.leader]
        are_apart = measures.overlaps[*pair] < _AROUND * measures.others[pair].min()
        is_even = rival.probability >= _EVEN_RIVAL
        is_beaten = rival.probability >= _STRONG_RIVAL and likeliest.probability >= _CLEAR_LEAD
        if are_apart and (is_even or is_beaten):
            lean[measures.open[rival.leader] > measures.open[likeliest.leader]] = (
                -_EVEN_PUSH if is_even else -1
            )
    return _LIFT * lean


def in_order_of_merit(incidence: Incidence, members: Array) -> Array:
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
