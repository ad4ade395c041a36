"""Which names are mostly everyday words. The text's way with the other names is the yardstick."""

import re
from collections.abc import Sequence

import numpy as np

from suchlike.dictionary.check.usage import MentionCounts
from suchlike.expansion.graphs.adjacency import Array

# No everyday word has a digit or an underscore, or is three words long.
_WORDLIKE = re.compile(r"[^\W\d_]+([ '’-][^\W\d_]+)?")
_FEWEST_MENTIONS = 5
_FEWEST_FOR_A_PEER = 2
_FEWEST_PEERS = 3
# The peers include the everyday words, so the habit is that of the better of them.
_MARKUP_QUANTILE, _CASE_QUANTILE = 0.75, 0.5
_LEAST_HABIT = 0.6
_MOSTLY = 0.5
_TIMES_AS_FREQUENT = 20
_FEWEST_FREQUENT = 20
_LEAST_AFFINITY, _NO_AFFINITY = 0.3, 0.05


def everyday_names(names: Sequence[str], usage: MentionCounts) -> dict[int, str]:
    """The reason for each flagged name, by its number."""
    has_capitals = np.array([name != name.lower() for name in names], bool)
    signs = {
        "is marked up": (usage.marked_up, usage.in_prose, _MARKUP_QUANTILE),
        "is quoted or called": (usage.punctuated, usage.in_prose, _MARKUP_QUANTILE),
        "has a capital": (usage.capitalised, usage.cased * has_capitals, _CASE_QUANTILE),
    }
    # What the text mostly writes with a capital is a name, however the dictionary spells it.
    is_suspect = np.array([bool(_WORDLIKE.fullmatch(name)) for name in names], bool)
    is_suspect &= usage.capitalised < _MOSTLY * usage.cased
    reasons: dict[int, str] = {}
    for wording, (shown, total, quantile) in signs.items():
        share = shown / np.maximum(total, 1)
        if (habit := _habit(share, total, quantile)) < _LEAST_HABIT:
            continue
        is_suspect &= (share < _MOSTLY) | (total == 0)
        for key in np.flatnonzero((total >= _FEWEST_MENTIONS) & (share < _MOSTLY * habit)).tolist():
            comparison = f"{share[key]:.0%} of its mentions in sentences; other entries, in {habit:.0%}"
            reasons.setdefault(key, f"It {wording} in {comparison}.")
    strays = {key: reason for key, reason in _frequent_strays(usage).items() if " " not in names[key]}
    return {key: reason for key, reason in (strays | reasons).items() if is_suspect[key]}


def _habit(values: Array, mentions: Array, quantile: float) -> float:
    peers = values[mentions >= _FEWEST_FOR_A_PEER]
    return float(np.quantile(peers, quantile)) if len(peers) >= _FEWEST_PEERS else 0


def _frequent_strays(usage: MentionCounts) -> dict[int, str]:
    """A term that is merely common still keeps the company of its kind. An everyday word is anywhere."""
    paragraphs, shared, by_chance = usage.company()
    # 0 if it meets other entries as often as chance has it, and 1 if it always does.
    affinity = (shared - by_chance) / np.maximum(paragraphs - by_chance, 1)
    if _habit(affinity, paragraphs, 0.5) < _LEAST_AFFINITY:
        return {}
    times = usage.in_prose / np.median(usage.in_prose[usage.in_prose > 0])
    is_frequent = (times >= _TIMES_AS_FREQUENT) & (paragraphs >= _FEWEST_FREQUENT)
    return {
        key: f"It is {times[key]:,.0f} times as frequent as most entries, and meets them only by chance."
        for key in np.flatnonzero(is_frequent & (affinity < _NO_AFFINITY)).tolist()
    }
