"""Sentences as columns of tokens. Nothing here knows a language, only the scripts that Unicode names."""

from collections.abc import Sequence
from functools import cache
from unicodedata import category, name, normalize

import numpy as np

from suchlike.expansion.graphs.adjacency import Array
from suchlike.expansion.names import name_key
from suchlike.extraction.arrays import factorize, firsts, mix

# The kinds of character. A token has the kind of its first, or CAPITAL if it holds any capital.
SPACE, BREAK, MARK, KANA, UNSPACED, KATAKANA, DIGIT, SMALL, CAPITAL, ACCENT = range(10)
_SCRIPTS = {"HIRAGANA": KANA, "KATAKANA": KATAKANA, "HALFWIDTH": KATAKANA} | dict.fromkeys(
    ("CJK", "IDEOGRAPHIC", "THAI", "LAO", "KHMER", "MYANMAR", "TIBETAN"), UNSPACED
)
_JOINERS = np.array([*map(ord, "-‐‑_./&・＝")])
_SUFFIXES = np.array([*map(ord, "+#")])
_BASE = 0xD6E8FEB86659FD93
_STEM, _ENDING = 5, 3


class Tokens:
    """A word is a token, and so is each mark, and each character of a script without spaces.

    A `BREAK` token stands before and after every sentence.
    """

    def __init__(self, sentences: Sequence[str]) -> None:
        self.text = "\n".join(["", *sentences, ""])
        points = np.frombuffer(self.text.encode("utf-32-le", "replace"), np.uint32)
        kinds, folded = _classify(points)
        _join(points, kinds)
        runs = np.minimum(kinds, DIGIT)
        opens = np.append(True, (runs[1:] != runs[:-1]) | (runs[1:] <= UNSPACED)) & (kinds != ACCENT)
        # An accent takes the letter before it for granted, and must not part it from the next.
        opens[1:] &= (kinds[:-1] != ACCENT) | (runs[1:] != DIGIT)
        edges = np.flatnonzero(opens)
        visible = np.flatnonzero(kinds[edges] != SPACE)
        self.starts, self.ends = edges[visible], np.append(edges[1:], len(points))[visible]
        self.kinds: Array = np.maximum.reduceat(kinds * (kinds != ACCENT), edges)[visible]
        self.initials: Array = folded[self.starts]
        """The first character of each token."""
        self.sentences: Array = np.cumsum(self.kinds == BREAK, dtype=np.int32) - 1
        powers, self._inverses = _powers(len(points).bit_length())
        self._sums = np.zeros(len(points) + 1, np.uint64)
        np.cumsum(folded * powers[: len(points)], out=self._sums[1:])
        hashes = self._hash(self.starts, self.ends)
        self.words = factorize(hashes)
        """The number of each token's word, whatever its case."""
        self.examples = firsts(self.words)
        """For each word, a token."""
        self.word_hashes: Array = hashes[self.examples]
        self.touches: Array = self.ends == following(self.starts)
        """Whether no space parts each token from the next."""

    def __len__(self) -> int:
        return len(self.starts)

    def hashes(self, first: Array, last: Array) -> Array:
        """Of the text from each first token to its last, whatever its case."""
        return self._hash(self.starts[first], self.ends[last])

    def affixes(self) -> tuple[Array, Array]:
        """For each word, a number for its first few letters, and one for its last."""
        starts, ends = self.starts[self.examples], self.ends[self.examples]
        stems = self._hash(starts, np.minimum(starts + _STEM, ends))
        return factorize(stems), factorize(self._hash(np.maximum(ends - _ENDING, starts), ends))

    def are(self, characters: str) -> Array:
        """Marks the tokens that are one of these marks."""
        found: Array = np.isin(self.initials, [*map(ord, characters)], kind="sort") & (self.kinds == MARK)
        return found

    def tally(self, marked: Array) -> Array:
        """For each word, how many of its tokens are marked."""
        return np.bincount(self.words[marked], minlength=len(self.examples))

    def _hash(self, starts: Array, ends: Array) -> Array:
        """A polynomial's running sums give the hash of any span at once."""
        return mix((self._sums[ends] - self._sums[starts]) * self._inverses[starts])


def preceding(values: Array) -> Array:
    """For each token, the value of the one before it."""
    return np.roll(values, 1)


def following(values: Array) -> Array:
    return np.roll(values, -1)


@cache
def _powers(bits: int) -> tuple[Array, Array]:
    base, inverse = (np.full(1 << bits, pow(_BASE, sign, 1 << 64), np.uint64) for sign in (1, -1))
    return base.cumprod(), inverse.cumprod()


def _classify(points: Array) -> tuple[Array, Array]:
    """The kind of each character, and the character as in a name's key."""
    counts = np.bincount(points)
    present = np.flatnonzero(counts)
    kinds, folded = np.zeros(len(counts), np.uint8), np.zeros(len(counts), np.uint32)
    kinds[present], folded[present] = zip(*map(_character, present.tolist()), strict=True)
    return kinds.take(points), folded.take(points)


@cache
def _character(point: int) -> tuple[int, int]:
    character = chr(point)
    group, plain = category(character), name_key(character) or normalize("NFKC", character)
    if character.isspace():
        kind = BREAK if character == "\n" else SPACE
    elif group[0] == "L":
        script = name(character, "").replace("-", " ").partition(" ")[0]
        kind = CAPITAL if group in ("Lu", "Lt") else _SCRIPTS.get(script, SMALL)
    else:
        kind = {"M": ACCENT, "N": DIGIT}.get(group[0], MARK)
    return kind, ord(plain) if len(plain) == 1 else point


def _join(points: Array, kinds: Array) -> None:
    """Makes the marks in "HL-60", "os.path", "U.S." and "C++" part of their words."""
    marks = np.flatnonzero(kinds == MARK)
    before, after = (np.minimum(kinds[marks + step], DIGIT) for step in (-1, 1))
    inside = (before == after) & (before >= KATAKANA) & np.isin(points[marks], _JOINERS)
    initial = (points[marks] == ord(".")) & (kinds[marks - 1] == CAPITAL) & (kinds[marks - 2] < DIGIT)
    initial &= (kinds[marks + 1] != BREAK) | (points[marks - 2] == ord("."))
    kinds[marks[inside]], kinds[marks[initial]] = before[inside], DIGIT
    suffixes = marks[np.isin(points[marks], _SUFFIXES)]
    for _ in range(2):
        kinds[suffixes[kinds[suffixes - 1] >= DIGIT]] = DIGIT
    kinds[marks[points[marks] == ord("_")]] = DIGIT
