"""Identifiers that share a part, as SIGINT and SIGKILL do, may be a kind of their own in a wider list."""

import re
from collections.abc import Sequence

import numpy as np

from suchlike.expansion.auto.measuring import Measures
from suchlike.expansion.graphs.adjacency import Array
from suchlike.expansion.graphs.vocabulary import MISSING
from suchlike.expansion.names import is_identifier

_INNER_WORD = re.compile(r"(?<=[\W_])[^\W_]{3,}(?=[\W_])")
_FEWEST_NAMES = 2
# A set bears a family out if this share of it is spelt so. Such sets must together be this likely.
_MOSTLY, _LIKELY = 0.7, 0.2


def outside_the_family(measures: Measures, posterior: Array) -> Array | None:
    """Marks the candidates that lack a part of every known member's name, if likely sets bear that out."""
    incidence = measures.incidence
    lists, given, ids = incidence.library.lists, incidence.given, incidence.columns.ids["lists"]
    members = ids[given.members].tolist()
    if lists is None or len(members) < _FEWEST_NAMES or MISSING in members:
        return None
    if not all(is_identifier(lists.name(member)) for member in members):
        return None
    if not (parts := shared_parts([lists.keys[member] for member in members])):
        return None
    names = np.array([f"\n{key}\n" for key in lists.keys.texts(ids[given.decided :])], "T")
    families = np.array([np.strings.find(names, part) >= 0 for part in parts])
    bear_out = families @ measures.open.T >= np.maximum(_MOSTLY * measures.others, _FEWEST_NAMES)
    votes = (bear_out & (2 * measures.hits > given.seed_count)) * posterior
    best = votes.sum(axis=1).argmax()
    if (chance := votes[best].sum()) < _LIKELY:
        return None
    # Most exceptions end in Error, and the same sets vouch for StopIteration.
    outside: Array = ~families[best] & (2 * votes[best] @ measures.open < chance)
    return outside


def shared_parts(keys: Sequence[str]) -> list[str]:
    """Beginnings, endings and inner words. A line break, which no key has, stands for a name's edge."""
    first, lengths = keys[0], range(len(keys[0]), 0, -1)
    parts = [f"\n{first[:length]}" for length in lengths] + [f"{first[-length:]}\n" for length in lengths]
    parts = [part for part in parts if all(part in f"\n{key}\n" for key in keys)]
    parts += sorted(set.intersection(*(set(_INNER_WORD.findall(key)) for key in keys)))
    # Marks alone make no family: `-v` is an option like `--help`.
    return [part for part in parts if any(map(str.isalnum, part))]
