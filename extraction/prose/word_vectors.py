"""Vectors of words, from a sample of the text, and of terms, from the words in and around them.

Each word has two: one from the words right beside it, which tell its role, and one from those in the same
stretch of a sentence, which tell its topic. Both are truncated SVDs of positive pointwise mutual information.
"""

import numpy as np
from scipy.sparse import csr_array

from suchlike.expansion.graphs.adjacency import Array
from suchlike.extraction.prose.grammar import Grammar
from suchlike.extraction.prose.tokens import Tokens
from suchlike.extraction.prose.vectors import principal_axes, unit

WINDOW = 8
"""How many content words on each side make a context."""
UNKNOWN = 0
VIEW_WEIGHTS = (1, 1, 0.5, 0.5, 2, 0.25, 0.25, 0.25, 0.25, 0.125, 0.125, 0.125, 0.125)
"""Of the views that `WordVectors.views` gives."""

_SIZE = 64
_MOST_WORDS = 2**16 - 1
_BESIDE = (-2, -1, 1, 2)
_LEAST_CONTEXT = 4
# A word that makes up this share of the text counts half.
_HALVED_AT = 1 / 300


class WordVectors:
    """Words have 16-bit ids. That of `UNKNOWN` has vectors of zeros."""

    def __init__(self, tokens: Tokens, grammar: Grammar) -> None:
        counts = np.bincount(tokens.words)
        kept = np.argsort(-counts, kind="stable")[:_MOST_WORDS]
        kept = kept[np.argsort(tokens.word_hashes[kept])]
        self._hashes, self._counts = tokens.word_hashes[kept], np.append(0, counts[kept]).astype(np.float32)
        self._affixes = [np.append([0], affix[kept] + 1) for affix in tokens.affixes()]
        self._rarity = 1 / (1 + self._counts / len(tokens) / _HALVED_AT)
        ids, count = self.ids(tokens).astype(np.int32), len(self._counts)
        beside = [np.roll(ids, -step) + count * place for place, step in enumerate(_BESIDE)]
        self._roles = self._vectors(
            _counted(np.tile(ids, len(beside)), np.concatenate(beside), count, len(beside) * count)
        )
        ids, sentences = ids[grammar.is_content], tokens.sentences[grammar.is_content]
        near = {step: np.flatnonzero(sentences[:-step] == sentences[step:]) for step in range(1, WINDOW + 1)}
        pairs = np.hstack([(ids[places], ids[places + step]) for step, places in near.items()])
        ahead = _counted(pairs[0], pairs[1], count, count)
        self._topics = self._vectors(ahead + ahead.T)

    def ids(self, tokens: Tokens) -> Array:
        """For each token."""
        places = np.searchsorted(self._hashes, tokens.word_hashes)
        is_known = self._hashes.take(places, mode="clip") == tokens.word_hashes
        ids: Array = ((places + 1) * is_known).astype(np.uint16)[tokens.words]
        return ids

    def views(self, names: Array, bounds: Array, weights: Array, beside: Array, around: Array) -> list[Array]:
        """`names` has each term's words, last first. The rest have a row per mention, in runs by term."""

        def pooled(words: Array, shares: Array, starts: Array) -> csr_array:
            shape = (len(starts) - 1, len(self._counts))
            return csr_array((shares.ravel(), words.ravel(), starts * words.shape[1]), shape)

        name = pooled(names, self._rarity[names], np.arange(len(names) + 1))
        sides = [pooled(column[:, None], weights, bounds) for column in beside.T]
        both = (self._roles, self._topics)
        views = [view for vectors in both for view in (name @ vectors, vectors[names[:, 0]])]
        views.append(pooled(around, self._rarity[around] * weights[:, None], bounds) @ self._topics)
        return views + [side @ vectors for vectors in both for side in sides]

    def _vectors(self, together: csr_array) -> Array:
        of_words, of_contexts = together.sum(axis=1), together.sum(axis=0)
        smoothed = of_contexts**0.75
        rows = np.repeat(np.arange(len(of_words)), np.diff(together.indptr))
        lifts = together.data * smoothed.sum() / of_words[rows] / smoothed[together.indices]
        information = np.log(lifts).clip(0) * (of_contexts >= _LEAST_CONTEXT)[together.indices]
        # Frequent words have more say in the axes, as theirs are the reliable rows.
        say = np.log1p(self._counts)
        scales = np.sqrt(say / (np.bincount(rows, information**2, len(say)) + 1e-9))
        together.data = (information * scales[rows]).astype(np.float32)
        together.eliminate_zeros()
        matrix = together[:, np.flatnonzero(of_contexts >= _LEAST_CONTEXT)]
        axes, values = principal_axes(matrix, _SIZE)
        vectors = unit(matrix @ axes * (values + 1e-9) ** -0.4)
        vectors -= self._counts @ vectors / self._counts.sum()
        vectors *= say[:, None]
        # A rare word leans on the others with its stem or its ending.
        groups = [
            csr_array((np.ones(len(say), np.float32), (affix, np.arange(len(say)))))
            for affix in self._affixes
        ]
        means = [group @ vectors / (group @ say + 1)[:, None] for group in groups]
        return unit(vectors + sum(mean[affix] for mean, affix in zip(means, self._affixes, strict=True)))


def _counted(rows: Array, columns: Array, height: int, width: int) -> csr_array:
    """How often each pair occurs. One sort of packed pairs is several times faster than scipy's summing."""
    cells, counts = np.unique(rows.astype(np.int64) * width + columns, return_counts=True)
    starts = np.searchsorted(cells, np.arange(height + 1) * width)
    return csr_array(
        (counts.astype(np.float32), (cells % width).astype(np.int32), starts.astype(np.int32)),
        (height, width),
    )
