"""The runs of tokens that may be terms: those that stand whole between boundaries, and those that recur."""

from typing import NamedTuple

import numpy as np

from suchlike.expansion.graphs.adjacency import Array
from suchlike.extraction.arrays import factorize
from suchlike.extraction.prose.grammar import Grammar
from suchlike.extraction.prose.tokens import DIGIT, KANA, SMALL, UNSPACED, Tokens

_MOST_WORDS, _MOST_CHARACTERS = 8, 16
# Function words in a row, and in all, that a term may hold: "Rage Against the Machine".
_MOST_LINKS = 2
# A phrase that does not recur must be this likely to be whole, and one that does, to have both its edges.
_LEAST_WHOLE, _LEAST_EDGES = 0.25, 0.15
# A word that is this rare may be a name, however it is used.
_RARE = 5


class Phrases(NamedTuple):
    """One entry for each occurrence."""

    first: Array
    last: Array
    hashes: Array
    edges: Array
    """The chance that phrases end on both sides of it."""
    whole: Array
    """The chance that, besides, none ends inside it."""


def find_phrases(tokens: Tokens, grammar: Grammar) -> Phrases:
    """Phrases grow a token at a time, for as long as they recur or might still be whole."""
    gaps, content, kinds = grammar.gaps(), grammar.is_content, tokens.kinds
    counts = np.bincount(tokens.words)[tokens.words]
    is_link = grammar.is_function & ~grammar.is_apostrophe & ~np.roll(grammar.is_apostrophe, 1)
    is_named = grammar.is_capitalised | ((kinds > KANA) & (kinds < DIGIT))
    holding = np.where(gaps < 1, 1 - gaps, 1)
    first = np.flatnonzero(content | ((kinds == SMALL) & (counts <= _RARE)))
    unbroken, links = gaps[first - 1], np.zeros(len(first), np.int8)
    found = []
    for length in range(_MOST_CHARACTERS):
        last = first + length
        hashes = tokens.hashes(first, last) if length else tokens.word_hashes[tokens.words[first]]
        phrase = factorize(hashes) if length else tokens.words[first]
        repeats = np.bincount(phrase)[phrase]
        edges, whole = gaps[first - 1] * gaps[last], unbroken * gaps[last]
        if length:
            # "Liberal Party of Canada" and "pomme de terre" are terms only by recurring.
            cohesion = (repeats - 1) / np.minimum(counts[first], counts[last])
            named, plain = is_named[first] & is_named[last], ~is_named[first] & ~is_named[last]
            bond = np.where(
                named, np.where(repeats > 1, 0.5 + 0.3 * cohesion, 0.1), cohesion * (repeats > 2) * plain / 2
            )
            whole = whole * np.where(links > 0, bond, 1)
            kept = content[last] & ((links == 0) | named | (bond > 0.1))
            kept &= (whole > _LEAST_WHOLE) | (
                (repeats > 1) & (np.bincount(phrase, edges)[phrase] > _LEAST_EDGES)
            )
        else:
            kept = (kinds[first] != UNSPACED) | (np.bincount(phrase, edges)[phrase] > _LEAST_WHOLE)
        kept &= (kinds[first] != DIGIT) | (kinds[last] != DIGIT)
        found.append([part[kept] for part in (first, last, hashes, edges, whole)])

        unbroken, links = unbroken * holding[last], links + is_link[last]
        goes_on = ~grammar.is_mark[last + 1] & (links <= _MOST_LINKS) & content[first]
        goes_on &= (length + 1 < _MOST_WORDS) | tokens.touches[last]
        goes_on &= (repeats > 1) | ((unbroken > _LEAST_WHOLE) & (links == 0))
        first, unbroken, links = first[goes_on], unbroken[goes_on], links[goes_on]
    return Phrases(*map(np.concatenate, zip(*found, strict=True)))
