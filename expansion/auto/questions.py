"""What to ask next: about one candidate, or about a whole set."""

from typing import NamedTuple

import numpy as np

from suchlike.expansion.graphs.adjacency import Array

_CONSIDERED = 250
_QUESTIONS = 10
_SET_QUESTIONS = 6
_SMALLEST_SET = 5
# A set counts as wholly inside another, or wholly outside it, despite this share of strays.
_STRAYS = 0.04
# A question that would mostly get the answer "some do" only wastes the reader's time.
_LEAST_ANSWERABLE = 0.5


class Questions(NamedTuple):
    candidates: list[int]
    best_seed: int | None
    """The likely member that would teach most as a seed."""
    gain: float
    """How much doubt the first answer removes."""


def choose_questions(holds: Array, say: Array, chances: Array) -> Questions:
    """`holds` has a row per set and a column per candidate.

    Two candidates' memberships are correlated as far as the sets that might be meant hold both or neither;
    an answer removes that share of the other's variance.
    """
    doubt = chances * (1 - chances)
    open_to = np.argsort(-doubt, kind="stable")[:_CONSIDERED]
    doubt = doubt[open_to]
    centred = (holds[:, open_to] - say @ holds[:, open_to]) * np.sqrt(say)[:, None]
    centred /= np.sqrt((centred**2).sum(axis=0) + 0.01)
    settles = (centred.T @ centred) ** 2
    np.fill_diagonal(settles, 1)
    removed = settles @ doubt
    gains = doubt * removed
    likely = np.flatnonzero(chances[open_to] >= 0.5)
    best_seed = int(open_to[likely[gains[likely].argmax()]]) if len(likely) else None
    first_gain = float(removed[gains.argmax()])
    questions: list[int] = []
    for _ in range(min(_QUESTIONS, len(open_to))):
        gains = doubt * (settles @ doubt)
        gains[questions] = -1
        questions.append(int(gains.argmax()))
        doubt = doubt * (1 - settles[questions[-1]])
    return Questions(open_to[questions].tolist(), best_seed, first_gain)


def choose_sets(holds: Array, meant: Array, chances: Array, askable: Array) -> list[tuple[int, float]]:
    """Rows to ask about, each with the doubt that it is expected to remove once those before are answered.

    An answer settles all of a set's candidates, but can be given only if the class holds all or none.
    """
    overlaps = holds @ holds.T
    sizes = overlaps.diagonal()
    inside = overlaps / np.maximum(sizes, 1)[:, None]
    answerable = (np.abs(inside - 0.5) >= 0.5 - _STRAYS) @ meant
    worth = answerable * (askable & (sizes >= _SMALLEST_SET) & (answerable >= _LEAST_ANSWERABLE))
    doubt, chosen = (chances * (1 - chances)).astype(np.float32), list[tuple[int, float]]()
    for _ in range(_SET_QUESTIONS):
        gains = worth * (holds @ doubt)
        if not gains[row := int(gains.argmax())]:
            break
        chosen.append((row, float(gains[row])))
        doubt = doubt * (1 - holds[row])
    return chosen
