"""What a text shows of its own grammar: which words only link others, and where phrases tend to end.

A noun often stands before a comma or full stop, and an adjective after an article. A frequent word that does
neither is a function word. The articles are the commonest of those that no other of them follows.
"""

import numpy as np

from suchlike.expansion.graphs.adjacency import Array
from suchlike.extraction.arrays import factorize
from suchlike.extraction.prose.tokens import (
    BREAK,
    CAPITAL,
    DIGIT,
    KANA,
    MARK,
    SMALL,
    Tokens,
    following,
    preceding,
)

_OPENERS, _FEW = 10, 4
# A word is taken never to stand in a place if it does so this much less often than words at large.
_SELDOM = 0.35
_LONGEST_PARTICLE = 3
# Of rarer words, standing after any opener is enough to show that they start phrases.
_COMMON = 1 / 1500


class Grammar:
    """Each attribute has a value for each token."""

    def __init__(self, tokens: Tokens) -> None:
        self._tokens, kinds, words = tokens, tokens.kinds, tokens.words
        self.is_apostrophe = tokens.are("'") & tokens.touches & preceding(tokens.touches)
        self.is_apostrophe &= (preceding(kinds) >= DIGIT) & (following(kinds) >= DIGIT)
        """One inside a word, as in "Kaposi's" and "l'eau"."""
        self.is_mark = (kinds <= MARK) & ~self.is_apostrophe
        self.opens_sentence = preceding(kinds) == BREAK
        has_capital = kinds == CAPITAL
        capitals = tokens.tally(has_capital & ~self.opens_sentence)
        # A word that is never small may be a name, unless it opens sentences often and does nothing else.
        is_name = capitals + (tokens.tally(has_capital) <= _FEW) > tokens.tally(kinds == SMALL)
        self.is_capitalised = has_capital & (~self.opens_sentence | is_name[words])
        """For its own sake, and not only for opening a sentence."""
        function_words, articles = self._function_words()
        is_clitic = (preceding(self.is_apostrophe) | following(self.is_apostrophe)) & (
            tokens.ends - tokens.starts <= 2
        )
        self.is_function = ((function_words[words] | is_clitic) & ~self.is_capitalised) | self.is_apostrophe
        self.is_article = articles[words] & self.is_function
        self.is_content = ~self.is_mark & ~self.is_function

    def _function_words(self) -> tuple[Array, Array]:
        """Marks them among the words, and the articles too."""
        tokens, words = self._tokens, self._tokens.words
        plain = (tokens.kinds > MARK) & ~self.is_capitalised
        counts, kinds = tokens.tally(plain), tokens.kinds[tokens.examples]
        is_spelt = kinds >= SMALL
        # In a short text the counts say little, and it is the short words that are likely to be particles.
        is_short = (tokens.ends - tokens.starts)[tokens.examples] <= _LONGEST_PARTICLE
        expected = np.where(is_short, 0.3, 1)

        def lift(place: Array) -> Array:
            seen = tokens.tally(plain & place)
            ratio: Array = (seen + expected) / (counts * seen.sum() / max(counts.sum(), 1) + 1)
            return ratio

        ending = lift(following(self.is_mark & ~tokens.are('("“«')))
        odds = counts * (ending < _SELDOM) * is_spelt
        openers = np.zeros(len(counts), bool)
        openers[np.argsort(-odds, kind="stable")[: min(_OPENERS, np.count_nonzero(odds))]] = True
        followed = tokens.tally(plain & following(openers[words])) / np.maximum(counts, 1)
        articles = openers & (followed <= max(0.02, followed[openers].min(initial=1)))
        starting = np.maximum(
            lift(preceding(articles[words])) * articles.any(),
            lift(preceding(openers[words])) / 2 * (counts < _COMMON * len(tokens)),
        )
        is_function = (ending < _SELDOM) & (starting < np.where(openers, 1, _SELDOM)) & is_spelt
        return is_function | (kinds == KANA), articles

    def gaps(self) -> Array:
        """The chance that a phrase ends after each token."""
        tokens, content, capital = self._tokens, self.is_content, self.is_capitalised
        words, endings = tokens.words, tokens.affixes()[1]
        counts = tokens.tally(content)

        def share(place: Array) -> Array:
            """A rare word is taken to behave like the others with its ending."""
            seen = tokens.tally(content & place)
            usual = (np.bincount(endings, seen) + 1) / (np.bincount(endings, counts) + 2)
            shares: Array = ((seen + 2 * usual[endings]) / (counts + 2)).astype(np.float32)[words]
            return shares

        inner = np.flatnonzero(content & following(content))
        left, right = words[inner], words[inner + 1]
        pairs = factorize(left, right)
        looseness = 1 - (np.bincount(pairs)[pairs] - 1) / np.minimum(counts[left], counts[right])
        parting = share(~following(content))[inner] * share(~preceding(content))[inner + 1]
        touching, kinds = tokens.touches[inner], (tokens.kinds[inner], tokens.kinds[inner + 1])
        chances = np.select(
            [
                (kinds[0] == DIGIT) != (kinds[1] == DIGIT),
                touching,
                capital[inner] & capital[inner + 1],
                capital[inner] | capital[inner + 1],
            ],
            [np.where(touching, 0.2, 0.7), 0.7 * parting * looseness, 0.05, 0.75 * looseness],
            parting * looseness,
        )
        gaps = np.ones(len(tokens), np.float32)
        gaps[inner] = chances.clip(0.02, 0.95)
        return gaps
