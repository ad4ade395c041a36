"""The columns of text on a page, in the order of reading."""

from collections.abc import Iterator
from itertools import groupby, takewhile

from suchlike.extraction.readers.documents.pdf.lines import Line, Phrase, find_lines

_FEWEST_LINES = 4
# The share of its half of the page that a line of running text fills.
_FULL = 0.75
_SHORTEST_LINE = 20
# In ems.
_INDENT = 3
_ROW_HEIGHT = 8


def find_columns(phrases: list[Phrase]) -> list[list[Line]]:
    if not phrases:
        return []
    return [find_lines(column) for part in _halves(phrases) for column in _as_drawn(part) if column]


def _halves(phrases: list[Phrase]) -> Iterator[list[Phrase]]:
    """Parts running text on both sides of the middle, in whatever order it was drawn."""
    left, right = min(phrase.left for phrase in phrases), max(phrase.right for phrase in phrases)
    middle = (left + right) / 2

    def crosses(line: Line) -> bool:
        return any(phrase.left < middle < phrase.right for phrase in line.phrases)

    def is_running_text(half: list[Phrase]) -> bool:
        full = sum(
            phrase.right - phrase.left > _FULL * (middle - left) and len(phrase.text) > _SHORTEST_LINE
            for phrase in half
        )
        return full >= max(_FEWEST_LINES, len(find_lines(half)) / 2)

    whole: list[Phrase] = []
    for is_crossed, lines in groupby(find_lines(phrases), crosses):
        band = [phrase for line in lines for phrase in line.phrases]
        halves = [[phrase for phrase in band if (phrase.left < middle) == side] for side in (True, False)]
        if not is_crossed and all(map(is_running_text, halves)):
            yield from (whole, *halves)
            whole = []
        else:
            whole += band
    yield whole


def _as_drawn(phrases: list[Phrase]) -> Iterator[list[Phrase]]:
    """Most programs draw a whole column, and then go up and to the right for the next."""
    column: list[Phrase] = []
    for phrase in sorted(phrases, key=lambda phrase: phrase.words[0].order):
        if column and column[-1].y - phrase.y > phrase.size and _opens_column(phrase, column):
            yield column
            column = []
        column.append(phrase)
    yield column


def _opens_column(phrase: Phrase, column: list[Phrase]) -> bool:
    """A tall cell of a table ends in the same way, but it is under a row, or not at the left edge."""
    beside = list(takewhile(lambda other: other.y > phrase.y - phrase.size, reversed(column)))
    if len(beside) < _FEWEST_LINES or any(other.right > phrase.left for other in beside):
        return False
    top = min(other.y for other in beside) - _ROW_HEIGHT * phrase.size
    above = list(takewhile(lambda other: other.y > top, reversed(column)))[len(beside) :]
    if any(len(line.phrases) > 1 and line.right > phrase.left for line in find_lines(above)):
        return False
    edge = min(other.left for other in beside) + _INDENT * phrase.size
    return sum(other.left < edge for other in beside) >= max(_FEWEST_LINES, len(find_lines(beside)) / 2)
