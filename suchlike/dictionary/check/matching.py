"""Finds many names in much text in one pass: whole words, in any case, and the longest name first."""

from collections.abc import Sequence
from functools import cache, cached_property
from itertools import chain
from unicodedata import category, name, normalize

import numpy as np
from ahocorasick_rs import AhoCorasick, MatchKind

from suchlike.expansion.graphs.adjacency import Array

# The kinds of character. A word is a run of one kind; scripts without spaces have no such runs.
_OTHER, _LETTER, _KATAKANA, _HANGUL = range(4)
_SCRIPTS = {"KATAKANA": _KATAKANA, "HALFWIDTH": _KATAKANA, "HANGUL": _HANGUL} | dict.fromkeys(
    ("CJK", "IDEOGRAPHIC", "HIRAGANA", "THAI", "LAO", "KHMER", "MYANMAR", "TIBETAN"), _OTHER
)
_PLAIN = {"’": "'", "‐": "-", "‑": "-", "ς": "σ", "İ": "i"}
_WORD_START, _WORD_END, _SEPARATOR = "\x01", "\x02", "\n"


class SearchText:
    """Passages as one array of characters, with a line break before and after each."""

    def __init__(self, passages: Sequence[str]) -> None:
        self.string = _SEPARATOR.join(["", *passages, ""])
        self.points: Array = np.frombuffer(self.string.encode("utf-32-le", "replace"), np.uint32)
        self.starts: Array = np.cumsum([1, *(len(passage) + 1 for passage in passages)])
        """Of each passage, and of what would follow the last."""
        counts = np.bincount(self.points)
        present = np.flatnonzero(counts)
        self._table = np.zeros((3, len(counts)), np.uint32)
        self._table[:, present] = np.array(list(map(_character, present.tolist()))).T

    @cached_property
    def is_capital(self) -> Array:
        found: Array = self._table[2].astype(bool).take(self.points)
        return found

    def with_boundaries(self) -> tuple[str, Array]:
        """In lower case, with a mark on each side of every word; and where those marks stand.

        Names get the same marks, so that the search itself keeps to whole words.
        """
        kinds = self._table[0].astype(np.uint8).take(self.points)
        edges = np.flatnonzero(kinds[1:] != kinds[:-1]) + 1
        # Korean puts its particles straight after a name.
        ends = edges[(kinds[edges - 1] != _OTHER) & (kinds[edges - 1] != _HANGUL)]
        starts = edges[kinds[edges] != _OTHER]
        places = np.append(ends, starts)
        order = np.argsort(places, kind="stable")
        marks = np.where(order < len(ends), ord(_WORD_END), ord(_WORD_START))
        marked = np.insert(self._table[1].take(self.points), places[order], marks)
        return marked.tobytes().decode("utf-32-le"), places[order] + np.arange(len(places))


def search_keys(names: Sequence[str]) -> list[str]:
    """Names that the search cannot tell apart have the same key."""
    return SearchText(names).with_boundaries()[0].split(_SEPARATOR)[1:-1]


class NameFinder:
    def __init__(self, keys: Sequence[str]) -> None:
        self._automaton = AhoCorasick(keys, MatchKind.LeftmostLongest, store_patterns=False)

    def find(self, text: SearchText) -> tuple[Array, Array, Array]:
        """For each match in order, the number of its key, its start and its end."""
        marked, marks = text.with_boundaries()
        found = self._automaton.find_matches_as_indexes(marked)
        keys, starts, ends = np.fromiter(chain.from_iterable(found), np.int64).reshape(-1, 3).T
        return keys, starts - np.searchsorted(marks, starts), ends - np.searchsorted(marks, ends)


@cache
def _character(point: int) -> tuple[int, int, bool]:
    """Its kind, its plain form in lower case, and whether it is a capital."""
    character = chr(point)
    plain = _PLAIN.get(character) or normalize("NFKC", character).lower()
    if character != _SEPARATOR and (character.isspace() or character in (_WORD_START, _WORD_END)):
        plain = " "
    kind = _OTHER
    if category(character)[0] in "LMN" or character == "_":
        kind = _SCRIPTS.get(name(character, "").replace("-", " ").partition(" ")[0], _LETTER)
    return kind, ord(plain) if len(plain) == 1 else point, character.isupper()
