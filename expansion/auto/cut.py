"""Where a ranking ends."""

from collections.abc import Callable

import numpy as np

from suchlike.expansion.graphs.adjacency import Array

LEAST_CHANCE = 0.1
_EVEN = 0.5
# A fall of this much between neighbours is a cliff, which a slight gain in expected F1 is not worth.
_CLIFF, _SLIGHT_GAIN = 0.3, 0.02
# A set also ends at a steep fall from a sure name, if the likely sets then match this many times as well.
_STEEP_CLIFF, _SURE, _BETTER_MATCH = 0.35, 0.8, 1.3


def best_cut(chances: Array, accepted: int = 0) -> tuple[int, float]:
    """How many of the falling `chances` to keep for the highest expected F1, and the F1 of those kept.

    The `accepted` names count as found, so that a class that is used up is not filled with guesses.
    Near its peak the expected F1 is flat, so where the likely names end in a cliff, the set ends there too.
    """
    found = accepted + np.concatenate([[0], chances]).cumsum()
    f1 = 2 * found / (accepted + np.arange(len(found)) + found[-1] + 1e-9)
    lowest = max(chances[f1.argmax() - 1], LEAST_CHANCE) if f1.argmax() else np.inf
    kept, likely = int(np.count_nonzero(chances >= lowest)), int(np.count_nonzero(chances >= _EVEN))
    is_past_a_cliff = 0 < likely < kept and chances[likely - 1] - chances[likely] >= _CLIFF
    if is_past_a_cliff and f1[kept] - f1[likely] <= _SLIGHT_GAIN:
        kept = likely
    return kept, float(f1[kept])


def before_a_long_tail(kept: Array, match: Callable[[int], float]) -> int:
    """How many of the falling chances above the cut stay. `match` is the likely sets' F1 with so many.

    The expected F1 takes the candidates as independent, so the faint chances of hundreds add up to a large
    class, even where the likely sets agree on a small one.
    """
    falls = kept[:-1] - kept[1:]
    if falls.max(initial=0) < _STEEP_CLIFF:
        return len(kept)
    head = int(falls.argmax()) + 1
    is_better = kept[head - 1] >= _SURE and match(head) > _BETTER_MATCH * match(len(kept))
    return head if is_better else len(kept)
