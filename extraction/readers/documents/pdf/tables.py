"""Tables that only the alignment of their cells shows."""

from bisect import bisect_right
from collections.abc import Iterator
from itertools import pairwise
from statistics import median

from suchlike.extraction.readers.documents.pdf.blocks import LEADER, MARKER, Block, Cell
from suchlike.extraction.readers.documents.pdf.lines import Line, Phrase, are_all

# In ems.
_WIDEST_ROW_GAP = 3.2
_WIDEST_LINE_GAP = 1.45
_NARROWEST_GUTTER = 0.35
_LARGER = 1.15
_FEWEST_CELLS = 6
# In lines.
_NEAR = 3

_Span = tuple[float, float]


def with_tables(lines: list[Line]) -> Iterator[Line | Block]:
    """The lines of a column of text, with those that make a table replaced by it."""
    start = 0
    while start < len(lines):
        end, spans = _aligned(lines, start) if _has_cells(lines[start]) else (start, [])
        table = lines[start:end]
        cells = sum(len(line.phrases) for line in table if _has_cells(line))
        is_code = all(are_all(line.words, "code") for line in table)
        if cells >= _FEWEST_CELLS and not is_code and len(rows := _rows(table, spans)) > 1:
            yield Block("table", rows=rows)
            start = end
        else:
            yield lines[start]
            start += 1


def _has_cells(line: Line) -> bool:
    is_item = MARKER.fullmatch(f"{line.phrases[0].text} ")
    return len(line.phrases) > 1 + bool(is_item) and not LEADER.search(line.text)


def _aligned(lines: list[Line], start: int) -> tuple[int, list[_Span]]:
    """Where the lines end that leave the same gutters free, and the spans of their columns."""
    spans = _merged([], lines[start])
    end = start + 1
    for place in range(start + 1, len(lines)):
        line, above = lines[place], lines[place - 1]
        gap = (line.y - above.y) / line.size
        if gap > _WIDEST_ROW_GAP or line.size > _LARGER * above.size:
            break
        is_wrapped = end == place and gap < _WIDEST_LINE_GAP
        if _bridges(line, spans):
            if not _is_pushed_aside(lines, start, place, spans):
                break
            end = place + 1
        elif _has_cells(line) or line.left > spans[0][1] or is_wrapped:
            end = place + 1
            spans = _merged(spans, line)
        elif end < place - 1 and gap > _WIDEST_LINE_GAP:
            break
    return end, spans if len(spans) > 1 else []


def _is_pushed_aside(lines: list[Line], start: int, place: int, spans: list[_Span]) -> bool:
    """Whether a line that fills a gutter is a row with a long cell: it is cut and spaced as those near it."""
    width, near = len(lines[start].phrases), lines[max(start, place - _NEAR) : place + _NEAR + 1]
    rows = [line for line in near if len(line.phrases) == width and not _bridges(line, spans)]
    gaps = [below.y - line.y for line, below in pairwise(near)]
    is_spaced = lines[place].y - lines[place - 1].y <= _LARGER * median(gaps)
    return len(lines[place].phrases) == width and len(rows) >= _NEAR and is_spaced


def _bridges(line: Line, spans: list[_Span]) -> bool:
    return any(
        sum(left < phrase.right and phrase.left < right for left, right in spans) > 1
        for phrase in line.phrases
    )


def _merged(spans: list[_Span], line: Line) -> list[_Span]:
    merged: list[_Span] = []
    for left, right in sorted([*spans, *((phrase.left, phrase.right) for phrase in line.phrases)]):
        if merged and left < merged[-1][1] + _NARROWEST_GUTTER * line.size:
            merged[-1] = merged[-1][0], max(right, merged[-1][1])
        else:
            merged.append((left, right))
    return merged


def _rows(lines: list[Line], spans: list[_Span]) -> list[list[Cell]]:
    """Programs draw cell after cell, so a step back to the left ends a row however its cells wrap."""
    if not spans:
        return []
    columns = _by_order(lines, spans) or _by_place(lines, spans)
    column, width = columns.__getitem__, max(columns.values()) + 1
    across = list(columns)
    drawn = sorted(across, key=lambda phrase: phrase.words[0].order)
    if all(column(first) <= column(second) for first, second in pairwise(drawn)):
        drawn = across
    rows: list[list[Cell]] = []
    for before, phrase in zip([None, *drawn], drawn, strict=False):
        is_below = before and phrase.y - before.y > _WIDEST_LINE_GAP * phrase.size
        if not before or column(phrase) < column(before) or (is_below and not column(phrase)):
            rows.append([[] for _ in range(width)])
        rows[-1][column(phrase)] += phrase.words
    return _under_headers(rows)


def _by_place(lines: list[Line], spans: list[_Span]) -> dict[Phrase, int]:
    edges = [left for left, _ in spans[1:]]
    return {phrase: bisect_right(edges, phrase.left) for line in lines for phrase in line.phrases}


def _by_order(lines: list[Line], spans: list[_Span]) -> dict[Phrase, int] | None:
    """Where cells stray from their columns, a line with all its cells still has them in order."""
    width = len(lines[0].phrases)
    full = [line.phrases for line in lines if len(line.phrases) == width]
    is_grid = len(full) == len(lines) and width > 2
    if any(len(line.phrases) > width for line in lines) or not (
        is_grid or any(_bridges(line, spans) for line in lines)
    ):
        return None
    usual = [
        (median(cell.left for cell in cells), median(cell.right for cell in cells))
        for cells in zip(*full, strict=True)
    ]

    def nearest(phrase: Phrase) -> int:
        distances = [min(abs(phrase.left - left), abs(phrase.right - right)) for left, right in usual]
        return distances.index(min(distances))

    return {
        phrase: place if len(line.phrases) == width else nearest(phrase)
        for line in lines
        for place, phrase in enumerate(line.phrases)
    }


def _under_headers(rows: list[list[Cell]]) -> list[list[Cell]]:
    """A centred header may miss the short cells under it, and so seem to be a column of its own."""
    columns = [list(cells) for cells in zip(*rows, strict=True)]
    for place, (header, *cells) in enumerate(columns):
        if header and not any(cells):
            beside = (other for other in columns[max(place - 1, 0) : place + 2] if not other[0])
            if owner := next(beside, None):
                owner[0], columns[place][0] = header, []
    return [list(row) for row in zip(*filter(any, columns), strict=True)]
