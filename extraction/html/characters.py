"""One long text, and questions about many spans of it at once."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache, cached_property

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from suchlike.expansion.graphs.adjacency import Array
from suchlike.extraction.affixes import EDGE_MARKS
from suchlike.extraction.arrays import substrings
from suchlike.extraction.html.columns import Columns, Grouping, Marks
from suchlike.extraction.text import figures_among

LETTER, DIGIT, LOWER, BLANK, EDGE, SIGN = (1 << bit for bit in range(6))
"""Classes of characters. An edge is a blank or a mark that no name starts or ends with."""
BREAK = "\n"

# Above this lie only rare ideographs, which the last entry of a table stands for.
_TABULATED = 0x20001
_LONGEST_FIGURE = 250
_BASE, _WRAP = 0x9E3779B97F4A7C15, 1 << 64


@dataclass
class Spans(Columns):
    start: Array
    end: Array

    @property
    def length(self) -> Array:
        length: Array = self.end - self.start
        return length

    def cut(self, longest: Array | int) -> "Spans":
        return Spans(self.start, np.minimum(self.end, self.start + longest))


@cache
def _classes() -> Array:
    every = np.arange(_TABULATED, dtype=np.uint32).view("U1")
    is_digit = np.strings.isdecimal(every)
    classes = np.where(np.strings.isalnum(every), np.where(is_digit, DIGIT, LETTER), SIGN).astype(np.uint8)
    classes[np.strings.islower(every)] |= LOWER
    classes[_table(" " + BREAK)] = BLANK | EDGE
    classes[_table(EDGE_MARKS)] |= EDGE
    return classes


@cache
def _table(characters: str) -> Array:
    table = np.zeros(_TABULATED, bool)
    table[list(map(ord, characters))] = True
    return table


def _slices(string: str, spans: Spans) -> list[str]:
    return [string[start:end] for start, end in zip(spans.start.tolist(), spans.end.tolist(), strict=True)]


class Text:
    """Places count characters. The text ends with a line break, so that a span may be looked past."""

    def __init__(self, data: bytes) -> None:
        self._data = bytearray(data + BREAK.encode())
        self.string = self._data.decode()
        self._data = self._data.replace(BREAK.encode(), b" ")
        self._one_line = self._data.decode()
        self._codes = np.frombuffer(self.string.encode("utf-32-le"), np.int32)
        self._classes = _classes().take(self._codes, mode="clip")
        self._marks: dict[object, Marks] = {}
        continuing = np.flatnonzero(np.frombuffer(data, np.int8) < -0x40)
        self._continuing = Marks(continuing, len(self._data))
        self._wide = Marks(continuing - np.arange(len(continuing)) - 1, len(self))

    @classmethod
    def of(cls, strings: pa.Array) -> tuple["Text", Spans]:
        """The strings, a line each."""
        lengths = pc.utf8_length(strings).to_numpy().astype(np.intp)
        ends = np.cumsum(lengths + 1) - 1
        lines = pc.binary_join(
            pa.LargeListArray.from_arrays([0, len(strings)], strings), pa.scalar(BREAK, strings.type)
        )
        return cls(lines[0].as_buffer().to_pybytes()), Spans(ends - lengths, ends)

    def __len__(self) -> int:
        return len(self._codes)

    def place_of(self, offsets: Array) -> Array:
        """The places that lie so many bytes in."""
        places: Array = offsets - self._continuing.before(offsets)
        return places

    def has(self, places: Array, classes: int) -> Array:
        found: Array = self._classes.take(places, mode="clip") & classes > 0
        return found

    def is_at(self, places: Array, characters: str) -> Array:
        return _table(characters).take(self.code_at(places), mode="clip")

    def code_at(self, places: Array) -> Array:
        return self._codes.take(places, mode="clip")

    def marks(self, what: int | str, followed_by: str = "") -> Marks:
        """Where the characters of some classes stand, or some signs."""
        if (what, followed_by) not in self._marks:
            if isinstance(what, int):
                places = np.flatnonzero(self._classes & what > 0)
            else:
                places = np.flatnonzero(self._codes == ord(BREAK)) if what == BREAK else self._signs(what)
            places = places[self.is_at(places + 1, followed_by)] if followed_by else places
            self._marks[what, followed_by] = Marks(places, len(self))
        return self._marks[what, followed_by]

    def count(self, spans: Spans, what: int | str, followed_by: str = "") -> Array:
        return self.marks(what, followed_by).count(spans.start, spans.end)

    def holds(self, spans: Spans, what: int | str, followed_by: str = "") -> Array:
        found: Array = self.marks(what, followed_by).next(spans.start) < spans.end
        return found

    def holds_any(self, spans: Spans, classes: int) -> Array:
        """As `holds`, but quicker for classes as common as letters."""
        found: Array = spans.start < spans.end
        if len(rest := (found & ~self.has(spans.start, classes)).nonzero()[0]):
            found[rest] = self._runs(classes)[0].next(spans.start[rest]) < spans.end[rest]
        return found

    def holds_pair(self, spans: Spans, classes: int) -> Array:
        """Two such characters in a row."""
        if (classes, 2) not in self._marks:
            starts, ends = (marks.places for marks in self._runs(classes))
            self._marks[classes, 2] = Marks(starts[ends - starts > 1], len(self))
        opens = self.has(spans.start, classes) & self.has(spans.start + 1, classes)
        found: Array = np.where(opens, spans.start, self._marks[classes, 2].next(spans.start)) + 1 < spans.end
        return found

    def strip(self, spans: Spans, classes: int = BLANK) -> Spans:
        start, end = spans.start.copy(), spans.end.copy()
        if len(padded := self.has(start, classes).nonzero()[0]):
            start[padded] = np.minimum(self._runs(classes)[1].next(start[padded] + 1), end[padded])
        if len(padded := self.has(end - 1, classes).nonzero()[0]):
            end[padded] = np.maximum(self._runs(classes)[0].previous(end[padded]), start[padded])
        return Spans(start, end)

    def split(self, spans: Spans, separators: Marks | None = None) -> tuple[Grouping, Spans]:
        """The pieces that show any text, by their spans. The separators are line breaks unless given."""
        separators = separators or self.marks(BREAK)
        first = separators.before(spans.start)
        by_span = Grouping.of_sizes(separators.before(spans.end) - first + 1)
        edges = np.concatenate([[-1], separators.places, [len(self)]])
        own, whole = first[by_span.owner] + by_span.rank, spans[by_span.owner]
        pieces = Spans(np.maximum(edges[own] + 1, whole.start), np.minimum(edges[own + 1], whole.end))
        pieces = self.strip(pieces)
        shown = np.flatnonzero(pieces.length)
        return by_span.only(shown), pieces[shown]

    def first_lines(self, spans: Spans) -> Spans:
        """Of spans that are stripped."""
        return self.strip(Spans(spans.start, np.minimum(spans.end, self.marks(BREAK).next(spans.start))))

    def hashes(self, spans: Spans) -> Array:
        """Equal for equal texts, in any `Text`."""
        sums, powers = self._polynomial
        hashes: Array = (sums[spans.end] - sums[spans.start]) * powers[len(self) - spans.start]
        hashes *= np.uint64(pow(_BASE, -len(self), _WRAP))
        return hashes

    def are_figures(self, spans: Spans) -> Array:
        """Numbers, prices, dates, scores or mere marks."""
        has_letter = self.holds_any(spans, LETTER)
        found: Array = ~has_letter & (spans.length > 0)
        mixed = np.flatnonzero(has_letter & self.holds_any(spans, DIGIT) & (spans.length <= _LONGEST_FIGURE))
        texts = self.lines(spans[mixed])
        found[mixed] = list(map(set(figures_among(set(texts))).__contains__, texts))
        return found

    def strings(self, spans: Spans) -> list[str]:
        return _slices(self.string, spans)

    def lines(self, spans: Spans) -> list[str]:
        """Each text on one line."""
        return _slices(self._one_line, spans)

    def where(self, spans: Spans, flags: Array, test: Callable[[str], object]) -> Array:
        """Marks the spans that are flagged and pass the test."""
        found = flags.copy()
        if len(flagged := flags.nonzero()[0]):
            found[flagged] = list(map(bool, map(test, self.lines(spans[flagged]))))
        return found

    def keep(self, strings: Sequence[str]) -> Spans:
        """Spans for strings that are not in the text. They are good only for `column`."""
        encoded = [string.encode() for string in strings]
        lengths = np.fromiter(map(len, encoded), np.int64, len(encoded))
        ends = len(self._data) - len(self._wide.places) + np.cumsum(lengths)
        self._data += b"".join(encoded)
        return Spans(ends - lengths, ends)

    def column(self, spans: Spans) -> pa.Array:
        """Each text on one line."""
        data = np.array(self._data)  # A copy, since `keep` may yet add to it.
        return substrings(data, *(places + self._wide.before(places) for places in (spans.start, spans.end)))

    def _signs(self, characters: str) -> Array:
        places, codes = self._all_signs
        return places.compress(_table(characters).take(codes, mode="clip"))

    @cached_property
    def _all_signs(self) -> tuple[Array, Array]:
        places = self.marks(SIGN).places
        return places, self._codes[places].astype(np.intp)

    def _runs(self, classes: int) -> tuple[Marks, Marks]:
        """Where each run of such characters starts, and ends."""
        if (classes, True) not in self._marks:
            is_inside = np.concatenate([[False], self._classes & classes > 0, [False]])
            edges = (is_inside[1:] != is_inside[:-1]).nonzero()[0]
            self._marks[classes, True] = Marks(edges[::2], len(self))
            self._marks[classes, False] = Marks(edges[1::2], len(self))
        return self._marks[classes, True], self._marks[classes, False]

    @cached_property
    def _polynomial(self) -> tuple[Array, Array]:
        powers = np.full(len(self) + 1, _BASE, np.uint64)
        powers[0] = 1
        np.cumprod(powers, out=powers)
        sums = np.zeros(len(self) + 1, np.uint64)
        np.multiply(self._codes.view(np.uint32), powers[:-1], out=sums[1:])
        return np.cumsum(sums, out=sums), powers
