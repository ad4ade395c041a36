"""Where a ranking ends."""

import numpy as np

from suchlike.expansion.graphs.adjacency import Array

LEAST_CHANCE = 0.1
_EVEN = 0.5
# A fall of this much between neighbours is a cliff, which a slight gain in expected F1 is not worth.
_CLIFF, _SLIGHT_GAIN = 0.3, 0.02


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
