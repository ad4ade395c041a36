"""Phrases that are written side by side: "wheat, cotton and corn", and "chronic myeloid leukemia (CML)"."""

from typing import NamedTuple

import numpy as np

from suchlike.expansion.graphs.adjacency import Array
from suchlike.extraction.prose.grammar import Grammar
from suchlike.extraction.prose.phrases import Phrases
from suchlike.extraction.prose.tokens import Tokens

NONE = -1
_SEPARATORS = ",;/、・，،"
# How much each form says that two phrases are of one kind.
_IN_A_SERIES, _JOINED, _ONLY_A_COMMA, _BRACKETED = 1.0, 0.7, 0.2, 0.5
_UNLIKE_CASE = 0.2
_REACH = 4
_LEAST_LIFT = 1.5
_PADDING = 5


class Enumerations(NamedTuple):
    leaders: Array
    """For each phrase, the first of its enumeration, or `NONE`."""
    left: Array
    right: Array
    weights: Array
    """With `left` and `right`: pairs of phrases, and how strongly each is tied."""


def find_enumerations(tokens: Tokens, grammar: Grammar, phrases: Phrases) -> Enumerations:
    def padded(marked: Array) -> Array:
        return np.append(marked, np.zeros(_PADDING, marked.dtype))

    starting, ending = (_likeliest(phrases, edge, len(tokens)) for edge in (phrases.first, phrases.last))
    is_separator, words = padded(tokens.are(_SEPARATORS)), padded(tokens.words)
    left = ending[ending != NONE]
    after = phrases.last[left] + 1
    past_separator = after + is_separator[after]
    before = phrases.first[left] - 1
    may_join = padded(grammar.is_function)[past_separator]
    conjunctions = _conjunctions(
        words[past_separator[may_join]],
        (is_separator[before] & (ending[before - 1] != NONE))[may_join],
        tokens,
    )
    is_joined = may_join & conjunctions[words[past_separator]]
    start = past_separator + is_joined
    is_listed = start > after
    start += is_listed & padded(grammar.is_article)[start]
    is_bracketed = padded(tokens.are("(（"))[after]
    right = starting[start + is_bracketed]
    is_bracketed &= padded(tokens.are(")）"))[phrases.last[right] + 1]

    glosses = np.flatnonzero(is_bracketed & (right != NONE))
    pairs = [(left[glosses], right[glosses], np.full(len(glosses), _BRACKETED))]
    left, right, is_joined = (part[is_listed & (right != NONE)] for part in (left, right, is_joined))
    # The pairs are in the order of the text, so those of one series follow each other.
    goes_on = np.append(phrases.last[right[:-1]] == phrases.last[left[1:]], False)[: len(left)]
    goes_on &= ~is_joined | np.roll(is_joined, -1)
    weights = np.select([goes_on | np.roll(goes_on, 1), is_joined], [_IN_A_SERIES, _JOINED], _ONLY_A_COMMA)
    capitals = grammar.is_capitalised[phrases.first]
    weights *= np.where(capitals[left] == capitals[right], 1, _UNLIKE_CASE)
    pairs.append((left, right, weights))

    is_sure = weights > _ONLY_A_COMMA
    opens = ~np.roll(goes_on & is_sure, 1)[is_sure]
    left, right, series = left[is_sure], right[is_sure], np.cumsum(opens) - 1
    leaders = np.full(len(phrases.first), NONE)
    leaders[left] = leaders[right] = left[opens][series]
    for step in range(1, _REACH):
        near = np.flatnonzero(series[:-step] == series[step:])
        pairs.append((left[near], right[near + step], np.full(len(near), _IN_A_SERIES / 2)))
    return Enumerations(leaders, *map(np.concatenate, zip(*pairs, strict=True)))


def _likeliest(phrases: Phrases, edges: Array, token_count: int) -> Array:
    """For each token, the phrase with that edge which is most likely whole. A longer one is favoured."""
    merit = phrases.whole * (1 + 0.3 * (phrases.last - phrases.first))
    highest, chosen = np.zeros(token_count, merit.dtype), np.full(token_count + _PADDING, NONE)
    np.maximum.at(highest, edges, merit)
    best = np.flatnonzero(merit == highest[edges])
    chosen[edges[best]] = best
    return chosen


def _conjunctions(words: Array, after_a_series: Array, tokens: Tokens) -> Array:
    """Of the function words that follow phrases, those that do so far more often after "A, B"."""
    anywhere, closing = (
        np.bincount(some, minlength=len(tokens.examples)) for some in (words, words[after_a_series])
    )
    expected = anywhere * closing.sum() / max(len(words), 1)
    surplus = closing - expected
    found: Array = (closing > _LEAST_LIFT * (expected + 5)) | ((surplus == surplus.max()) & (closing > 0))
    return found
