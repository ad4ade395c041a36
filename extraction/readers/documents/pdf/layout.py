"""The paragraphs, list items, code and tables of a page that has no tags."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise

from suchlike.extraction.readers.documents.pdf.blocks import LEADER, MARKER, SENTENCE_END, Block
from suchlike.extraction.readers.documents.pdf.columns import find_columns
from suchlike.extraction.readers.documents.pdf.lines import Line, Phrase, are_all
from suchlike.extraction.readers.documents.pdf.tables import with_tables

# In ems.
_USUAL_LEADING = 1.3
_WIDEST_LEADING = 2.6
_INDENT = 0.8
_RAGGED = 1.5
_NARROWEST_PROSE = 11
_WIDE_PROSE = 26

_LOOSER = 1.15
_OTHER_SIZE = 0.08
_MARGIN_RANK = 0.85


def layout_blocks(phrases: list[Phrase]) -> Iterator[list[Block]]:
    """The blocks of each column."""
    for lines in find_columns(phrases):
        yield list(_blocks(lines))


def _blocks(lines: list[Line]) -> Iterator[Block]:
    column, held = _Column.of(lines), list[Line]()
    for part in with_tables(lines):
        if held and (isinstance(part, Block) or not column.goes_on(held, part)):
            yield _block(held)
            held = []
        if isinstance(part, Block):
            yield part
        else:
            held.append(part)
    if held:
        yield _block(held)


def _block(lines: list[Line]) -> Block:
    words = [word for line in lines for word in line.words]
    return Block("code" if len(lines) > 1 and are_all(words, "code") else "paragraph", words)


@dataclass(frozen=True)
class _Column:
    right: float
    """Where its lines wrap, in points."""
    leading: float
    is_prose: bool
    """Whether many of its lines reach that far, as those of a list of names do not."""

    @classmethod
    def of(cls, lines: list[Line]) -> "_Column":
        long = [line for line in lines if _width(line) > _NARROWEST_PROSE] or lines
        right = sorted(line.right for line in long)[int(_MARGIN_RANK * len(long))]
        wrapped = [
            (line, below)
            for line, below in pairwise(lines)
            if _width(line) > _NARROWEST_PROSE and _is_full(line, below, right)
        ]
        gaps = sorted((below.y - line.y) / line.size for line, below in wrapped)
        leading = min(gaps[len(gaps) // 4], _WIDEST_LEADING) if gaps else _USUAL_LEADING
        unfinished = sum(not below.text[0].isupper() for _, below in wrapped)
        return cls(right, leading, 3 * unfinished > len(wrapped) > 2)

    def goes_on(self, held: list[Line], line: Line) -> bool:
        above = held[-1]
        gap = (line.y - above.y) / line.size
        if abs(line.size - above.size) > _OTHER_SIZE * line.size or LEADER.search(above.text):
            return False
        if gap > _LOOSER * max(self.leading, _USUAL_LEADING if len(held) == 1 else 0):
            return False
        if are_all(held[0].words, "code") and are_all(above.words, "code"):
            return are_all(line.words, "code")
        is_full = _is_full(above, line, self.right)
        has_ended = bool(SENTENCE_END.search(above.text))
        # A wrapped line may happen to start with a dash or a number.
        if (marker := MARKER.match(line.text)) and (
            has_ended or not is_full or MARKER.match(held[0].text) or not marker[0].isascii()
        ):
            return False
        if are_all(above.words, "b") != are_all(line.words, "b") and not is_full:
            return False
        shift = (line.left - above.left) / line.size
        if has_ended and abs(shift) > _INDENT and len(held) > 1:
            return False
        if _width(above) > _WIDE_PROSE:
            return is_full or (line.text[0].islower() and not has_ended and shift < _INDENT)
        is_likely = self.is_prose or line.text[0].islower() or above.text.endswith(("-", ","))
        return is_full and is_likely and _width(above) > _NARROWEST_PROSE


def _width(line: Line) -> float:
    return (line.right - line.left) / line.size


def _is_full(line: Line, below: Line, right: float) -> bool:
    """Whether the next word would not have fitted."""
    word = below.words[0]
    # Scripts without spaces wrap anywhere, and their characters are an em wide.
    is_unspaced = word.right - word.left > 0.9 * word.style.size * len(word.text)
    return line.right + (0 if is_unspaced else word.right - word.left) + _RAGGED * line.size > right
