"""Lay a table's cells out in the rows and columns that a browser shows."""

import re
from dataclasses import dataclass

from selectolax.lexbor import LexborNode

from suchlike.extraction.html.marked_text import plain_all

_MAX_COLSPAN = 1000
_MAX_ROWSPAN = 65534
_MAX_COLUMNS = 200
_SPAN = re.compile(r"\s*\+?0*(\d{1,9})")


@dataclass(slots=True)
class Grid:
    cells: list[LexborNode]
    marked: list[str]
    texts: list[str]
    """`cells`, `marked` and `texts` run in step. The last two end with an empty text, for holes."""
    rows: list[list[int]]
    """The cell in each slot, or -1 in a hole. All rows are equally long."""


def table_rows(table: LexborNode) -> list[LexborNode]:
    return [row for section in table.iter() for row in section.iter() if row.tag == "tr"]


def lay_out(table: LexborNode, rows: list[LexborNode]) -> Grid:
    spanning = {row.mem_id for cell in table.css("[colspan], [rowspan]") if (row := cell.parent)}
    cells: list[LexborNode] = []
    slots: list[list[int]] = []
    hanging: dict[int, tuple[int, int]] = {}
    for number, row in enumerate(rows):
        start = len(cells)
        cells += [cell for cell in row.iter() if cell.tag in ("td", "th")]
        if hanging or row.mem_id in spanning:
            slots.append(_place(cells, start, number, hanging))
        else:
            slots.append(list(range(start, min(len(cells), start + _MAX_COLUMNS))))
    # Columns in which no cell starts have no width in a browser.
    width = max((filled.index(max(filled)) + 1 for filled in slots if filled), default=1)
    for filled in slots:
        if len(filled) != width:
            filled[width:] = [-1] * (width - len(filled))
    marked = [cell.text_lexbor() for cell in cells] + [""]
    return Grid(cells, marked, plain_all(marked), slots)


def _place(
    cells: list[LexborNode], start: int, number: int, hanging: dict[int, tuple[int, int]]
) -> list[int]:
    """Fill one row. `hanging` maps a column to the cell that reaches down into it, and its last row."""
    slots: list[int] = []
    for index in range(start, len(cells)):
        while len(slots) in hanging:
            slots.append(hanging[len(slots)][0])
        attributes = cells[index].attributes
        across = min(_span(attributes["colspan"]) or 1, _MAX_COLSPAN) if "colspan" in attributes else 1
        across = min(across, _MAX_COLUMNS - len(slots))
        if "rowspan" in attributes:
            down = min(_span(attributes["rowspan"]) or _MAX_ROWSPAN, _MAX_ROWSPAN)
            hanging.update(dict.fromkeys(range(len(slots), len(slots) + across), (index, number + down - 1)))
        slots += [index] * across
    for column, (index, last_row) in sorted(hanging.items()):
        if column >= len(slots):
            slots += [-1] * (column - len(slots)) + [index]
        if last_row <= number:
            del hanging[column]
    return slots


def _span(value: str | None) -> int:
    match = _SPAN.match(value or "")
    return int(match[1]) if match else 1
