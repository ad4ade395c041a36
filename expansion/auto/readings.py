"""Rival readings: groups of sets that agree with one another, and not with the other groups."""

from typing import NamedTuple

from suchlike.expansion.auto.measuring import Measures
from suchlike.expansion.graphs.adjacency import Array

_ALIKE = 0.45
_LEAST_PROBABILITY = 0.05
_MOSTLY_INSIDE, _BORNE_OUT, _STRONG = 0.7, 0.75, 0.15
_MOST_READINGS = 4
WIDER = 1.5
"""A set is wider than another if it holds nearly all of it, and is this many times as large."""
_NEARLY_ALL, _LEAST_CHANCE = 0.8, 0.001


class Group(NamedTuple):
    leader: int
    probability: float
    is_long_shot: bool = False
    """Offered only for being wider, and not worth showing without a name."""


def rival_groups(measures: Measures, posterior: Array) -> list[Group]:
    """Likeliest first. The sets of prose are too loose and nameless to choose among."""
    holds_most = measures.hits >= 0.6 * measures.incidence.given.seed_count
    groups, left = [], posterior * measures.incidence.counted * holds_most
    left[measures.incidence.traits["text.proposed"] > 0] = 0
    for _ in range(2 * _MOST_READINGS):
        leader = int(left.argmax())
        if not left[leader]:
            break
        alike = _alike(measures, leader)
        groups.append(Group(leader, float(left[alike].sum())))
        left[alike] = 0
    groups.sort(key=lambda group: -group.probability)
    # A set that nothing bears out, inside a likelier one, is a sample of that one and no rival.
    rivals = groups[:1]
    for group in groups[1:]:
        shared = [measures.overlaps[group.leader, rival.leader] for rival in rivals]
        if (
            group.probability < _STRONG
            and max(shared) / measures.others[group.leader] > _MOSTLY_INSIDE
            and measures.likeness[group.leader].max() < _BORNE_OUT
        ):
            whole = rivals[place := shared.index(max(shared))]
            rivals[place] = Group(whole.leader, whole.probability + group.probability)
        elif group.probability >= _LEAST_PROBABILITY:
            rivals.append(group)
    rivals.sort(key=lambda group: -group.probability)
    return _with_a_wider(
        measures, posterior, _with_standing_rivals(measures, posterior, rivals[:_MOST_READINGS])
    )


def _with_a_wider(measures: Measures, posterior: Array, groups: list[Group]) -> list[Group]:
    """Seeds that happen to share a small set make the wider class unlikely, yet it is often the one meant."""
    if not groups:
        return groups
    leaders, sizes = [group.leader for group in groups], measures.incidence.sizes
    first = leaders[0]
    is_wider = measures.overlaps[first] >= _NEARLY_ALL * measures.overlaps[first, first]
    is_wider &= (sizes >= WIDER * sizes[first]) & (measures.hits >= measures.hits[first])
    if not is_wider.any() or is_wider[leaders].any():
        return groups
    left = posterior * is_wider * measures.incidence.counted
    shares = (left + (measures.likeness >= _ALIKE) @ left) * (left > 0)
    if shares.max() < _LEAST_CHANCE:
        return groups
    leader = int((left * _alike(measures, int(shares.argmax()))).argmax())
    # A set that is only somewhat wider was counted with the first.
    shared = float(left @ (_alike(measures, leader) & _alike(measures, first)))
    groups = [groups[0]._replace(probability=max(groups[0].probability - shared, 0)), *groups[1:]]
    wider = Group(leader, float(left @ _alike(measures, leader)), shares.max() < _LEAST_PROBABILITY)
    return sorted([*groups, wider], key=lambda group: -group.probability)


def _with_standing_rivals(measures: Measures, posterior: Array, groups: list[Group]) -> list[Group]:
    """A hierarchy always offers the branch above, and the direct siblings."""
    shares = {group.leader: group.probability for group in groups}
    leaders = [group.leader for group in groups]
    for rival in measures.incidence.rivals(leaders[0]) if leaders else ():
        if rival not in leaders:
            shares[rival] = float(posterior[rival])
            if alike := [leader for leader in leaders if _alike(measures, leader)[rival]]:
                shares[alike[0]] = max(shares[alike[0]] - shares[rival], 0)
    return sorted((Group(*share) for share in shares.items()), key=lambda group: -group.probability)


def _alike(measures: Measures, leader: int) -> Array:
    alike: Array = measures.likeness[leader] >= _ALIKE
    alike[leader] = True
    return alike
