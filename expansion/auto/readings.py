"""Rival readings: groups of sets that agree with one another, and not with the other groups."""

from typing import NamedTuple

import numpy as np

from suchlike.expansion.auto.features import Verdicts, View
from suchlike.expansion.graphs.adjacency import Array
from suchlike.expansion.graphs.selection import softmax

_ALIKE = 0.45
_LEAST_PROBABILITY = 0.05
_MOSTLY_INSIDE, _BORNE_OUT, _STRONG = 0.7, 0.75, 0.15
_MOST_READINGS = 4
_RULED_OUT = 12


class Group(NamedTuple):
    leader: int
    probability: float


def rival_groups(view: View, posterior: Array) -> list[Group]:
    """Likeliest first."""
    groups, left = [], posterior * view.counted * (view.hits >= 0.6 * view.table.seed_count)
    for _ in range(2 * _MOST_READINGS):
        leader = int(left.argmax())
        if not left[leader]:
            break
        alike = _alike(view, leader)
        groups.append(Group(leader, float(left[alike].sum())))
        left[alike] = 0
    groups.sort(key=lambda group: -group.probability)
    # A set that nothing bears out, inside a likelier one, is a sample of that one and no rival.
    rivals = groups[:1]
    for group in groups[1:]:
        inside = view.overlaps[group.leader, [rival.leader for rival in rivals]] / view.others[group.leader]
        if (
            inside.max() > _MOSTLY_INSIDE
            and view.likeness[group.leader].max() < _BORNE_OUT
            and group.probability < _STRONG
        ):
            whole = rivals[int(inside.argmax())]
            rivals[int(inside.argmax())] = whole._replace(probability=whole.probability + group.probability)
        elif group.probability >= _LEAST_PROBABILITY:
            rivals.append(group)
    return sorted(rivals, key=lambda group: -group.probability)[:_MOST_READINGS]


def taking_as_meant(view: View, verdicts: Verdicts, leader: int) -> Verdicts:
    """The verdicts on all sets, once it is known that the class is like this one."""
    scores = verdicts.scores - _RULED_OUT * ~_alike(view, leader)
    scores[leader] = scores.max() + 1
    members = softmax(scores) @ view.open
    right = view.open @ members
    return Verdicts(scores, np.minimum(right / view.others, 0.98), np.minimum(right / members.sum(), 0.98))


def _alike(view: View, leader: int) -> Array:
    alike: Array = view.likeness[leader] >= _ALIKE
    alike[leader] = True
    return alike
