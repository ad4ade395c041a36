"""How like some known terms every other term is."""

from functools import cached_property

import numpy as np

from suchlike.expansion.graphs.adjacency import Array
from suchlike.expansion.graphs.decided import NOTHING_DECIDED, Decided
from suchlike.expansion.graphs.selection import strongest
from suchlike.expansion.graphs.text_index import VECTOR_LENGTH, TextIndex

# What each sign adds to a term's merit. Similarity is in standard deviations, and a walk is a logarithm.
_SIMILARITY, _SAME_HEAD, _WALK, _SECOND_WALK = 1.0, 0.4, 0.7, 0.5
_STANDING = {"whole": 0.5, "edges": 1.2, "nested": -1.0}
_ALWAYS_NESTED = -1.5
_BY_COUNT = np.array([0, -3, -2.2, 0], np.float32)
_UNLIKE_CASE, _UNLIKE_FIGURES, _UNLIKE_LENGTH = -1.0, -0.5, -0.4
_ENCODER_SAY = 2.0

# Rocchio's feedback: towards the best candidates, and away from the also-rans and the rejected.
_BEST, _ALSO_RANS, _FEEDBACK, _REJECTION = 20, slice(100, 300), 0.7, 0.5
_STEPS, _MOST_WALKERS, _SECOND_WALKERS = 4, 2_000, 40
_MOST_COMPARED, _RIDGE = 200, 0.5
_LEAST_SPREAD = 0.05
_TERMS_PER_STEP = 10_000


class Likeness:
    """`termhood`, `walk` and `merit` have a value for every term of the text."""

    def __init__(self, text: TextIndex, members: Array, rejected: Array) -> None:
        self._text, self._members, self._rejected = text, members, rejected
        self.termhood = _termhood(text, members)
        self.walk = np.log1p(100 * _walk(text, members, np.full(len(members), 1 / len(members)), _STEPS))
        direction = self._centre(members)
        direction -= _REJECTION * len(rejected) / (len(rejected) + 3) * self._centre(rejected)
        self.merit = self._merit(direction)
        """All that is known, as one number."""
        best = self.best(_ALSO_RANS.stop)
        if len(best) == _ALSO_RANS.stop:
            # The also-rans share the members' topic. What sets the best apart from them is the kind.
            direction += _FEEDBACK * (self._centre(best[:_BEST]) - self._centre(best[_ALSO_RANS]))
            reached = _walk(text, best[:_SECOND_WALKERS], (np.arange(_SECOND_WALKERS) + 4) ** -0.5, 1)
            self.merit = self._merit(direction) + _SECOND_WALK * np.log1p(20 * reached)

    def best(self, count: int, decided: Decided = NOTHING_DECIDED) -> Array:
        """The undecided terms of most merit, in order."""
        hashes = self._text.keys.hashes.whole()
        merit = np.where(decided.holds(hashes), -np.inf, self.merit)
        merit[self._members] = merit[self._rejected] = -np.inf
        best = strongest(merit, hashes, count)
        undecided: Array = best[merit[best] > -np.inf]
        return undecided

    @cached_property
    def cohesion(self) -> float:
        """The mean cosine of two members."""
        vectors = _unit(self._vectors(self._members[:_MOST_COMPARED]))
        cosines = vectors @ vectors.T
        return float(cosines.sum() - cosines.trace()) / max(len(vectors) * (len(vectors) - 1), 1)

    def by_answers(self, terms: Array) -> Array:
        """A ridge regression that gives the members one, and the rejected minus one."""
        members, rejected = self._members[:_MOST_COMPARED], self._rejected[-_MOST_COMPARED:]
        decided = _unit(self._vectors(np.append(members, rejected)))
        answers = np.repeat([1, -1], [len(members), len(rejected)])
        pulls = np.linalg.solve(decided @ decided.T + _RIDGE * np.eye(len(decided)), answers)
        estimates: Array = _unit(self._vectors(terms)) @ (pulls @ decided)
        return estimates

    def _merit(self, direction: Array) -> Array:
        text = self._text
        steps = (slice(start, start + _TERMS_PER_STEP) for start in range(0, len(text), _TERMS_PER_STEP))
        products = np.concatenate([self._vectors(step) @ direction for step in steps]) / VECTOR_LENGTH
        usual = products[text.typical]
        similarity = (products - usual.mean()) / max(usual.std(), _LEAST_SPREAD)
        # Terms that end in one word tend to be of one kind, so they vouch for each other.
        say = np.where(text.counts > 1, 1, 0.1)
        of_head = np.bincount(text.heads, similarity * say) / np.bincount(text.heads, say).clip(1e-9)
        merit: Array = _SIMILARITY * similarity + _SAME_HEAD * of_head[text.heads]
        merit += _WALK * self.walk + self.termhood
        return merit

    def _centre(self, terms: Array) -> Array:
        centre: Array = self._vectors(terms).sum(axis=0) / (VECTOR_LENGTH * max(len(terms), 1))
        return centre

    def _vectors(self, terms: Array | slice) -> Array:
        plain, encoded = self._text.vectors[terms], self._text.encoded
        if encoded is None:
            return plain.astype(np.float32)
        return np.hstack([plain, encoded[terms] * np.float32(_ENCODER_SAY**0.5)])


def _unit(vectors: Array) -> Array:
    scaled: Array = vectors / (np.linalg.norm(vectors, axis=1, keepdims=True) + 1e-9)
    return scaled


def _termhood(text: TextIndex, members: Array) -> Array:
    """How far each phrase is a term in its own right, written as the members are."""

    def unlike(values: Array) -> Array:
        distances: Array = np.abs(values - values[members].mean())
        return distances

    termhood: Array = _BY_COUNT.take(text.counts, mode="clip")
    termhood += sum(weight * text.trait(name) for name, weight in _STANDING.items())
    termhood += _ALWAYS_NESTED * np.square(np.square(text.trait("nested"))) * (text.counts > 1)
    termhood += _UNLIKE_CASE * unlike(text.trait("is_capitalised"))
    termhood += _UNLIKE_FIGURES * unlike(text.trait("is_numbered"))
    termhood += _UNLIKE_LENGTH * unlike(np.log(text.trait("length")))
    return termhood


def _walk(text: TextIndex, terms: Array, shares: Array, steps: int) -> Array:
    """How much of a walk through enumerations reaches each term."""
    reached = np.zeros(len(text), np.float32)
    for _ in range(steps):
        owners, neighbours, weights = text.neighbours.take(terms, "term", "weight")
        terms, places = np.unique(neighbours, return_inverse=True)
        shares = np.bincount(places, shares[owners] * weights)
        reached[terms] += shares
        most = strongest(shares, terms, _MOST_WALKERS)
        terms, shares = terms[most], shares[most]
    return reached
