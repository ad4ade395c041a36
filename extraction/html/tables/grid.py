"""Lay the cells of tables out in the rows and columns that a browser shows."""

import re

import numpy as np

from suchlike.expansion.graphs.adjacency import Array, spans, stable_order
from suchlike.extraction.html.batch import Batch
from suchlike.extraction.html.characters import Spans
from suchlike.extraction.html.columns import NONE, Grouping

_MAX_COLUMNS = 200
_LONGEST_REPEATED = 2000
_SPAN = re.compile(r"\s*\+?0*(\d{1,9})")


class Grids:
    """Tables, rows and cells are numbered through all tables, in that order.

    A *slot* is where a row meets a column. It holds a cell, or `NONE` in a hole. So that a hole can be looked
    up like a cell, the arrays of cells end with an empty one.
    """

    def __init__(self, batch: Batch) -> None:
        self.batch, self.tables = batch, batch.all("table")
        rows, cells = batch.all("tr"), batch.all("td", "th")
        rows = rows[batch.named("table")[batch.parent[batch.parent[rows]]]]
        table = self.tables.searchsorted(batch.parent[batch.parent[rows]])
        order = stable_order(table)
        self.rows, self.by_table = rows[order], Grouping(table[order], len(self.tables))
        row_of = np.full(len(batch), NONE)
        row_of[self.rows] = np.arange(len(rows))
        cells = cells[row_of[batch.parent[cells]] != NONE]
        cells = cells[stable_order(row_of[batch.parent[cells]])]
        self.by_row = Grouping(row_of[batch.parent[cells]], len(rows))
        self.cells = np.append(cells, len(batch) - 1)
        self._lay_out(cells)

        texts = batch.spans(cells)
        self.texts = Spans(np.append(texts.start, 0), np.append(texts.end, 0))
        self.is_filled = self.texts.length > 0
        self.is_th = np.append(batch.named("th")[cells], False)
        self.holds_table = np.append(batch.holds(cells, batch.tagged("table")), False)

    def at(self, rows: Array, columns: Array | int) -> Array:
        cells: Array = self._slots[self._row_start[rows] + columns]
        return cells

    def across(self, rows: Array, first: int = 0) -> tuple[Grouping, Array]:
        """The cells in the slots of each row, from the `first` column on."""
        widths = self.width[self.by_table.owner[rows]] - first
        return Grouping.of_sizes(widths), self._slots[spans(self._row_start[rows] + first, widths)]

    def field_texts(self, cells: Array) -> Spans:
        """A cell that holds a table or spans slots is cut short, as its text may be repeated without end."""
        texts = self.texts[cells]
        return texts.cut(
            np.where(self.holds_table[cells] | self._is_spanning[cells], _LONGEST_REPEATED, texts.length)
        )

    def _lay_out(self, cells: Array) -> None:
        row, by_table = self.by_row.owner, self.by_table
        table = by_table.owner[row]
        across = np.clip(self._spans("colspan", cells), 1, _MAX_COLUMNS)
        rows_left, down = (by_table.start + by_table.size)[table] - row, self._spans("rowspan", cells)
        down = np.where(down, np.minimum(down, rows_left), rows_left)
        column = self.by_row.running_sum(across)
        reach = np.maximum.accumulate(np.where(down > 1, row + down, 0))
        pushed = np.flatnonzero(row < reach[(self.by_row.start + self.by_row.size - 1)[row]])
        if len(pushed):
            column[pushed], across[pushed] = _place(*(each[pushed].tolist() for each in (row, across, down)))
        self.column: Array = column
        self._is_spanning = np.append(across * down > 1, False)
        # Columns in which no cell starts have no width in a browser.
        self.width = Grouping(table, by_table.count).max(column * (column < _MAX_COLUMNS), 0) + 1
        widths = self.width[by_table.owner]
        self._row_start = np.cumsum(widths) - widths
        self._slots = np.full(widths.sum(), NONE)
        by_cell = Grouping.of_sizes(down * (column < _MAX_COLUMNS))
        cell = by_cell.owner
        across = np.clip(self.width[table] - column, 0, across)[cell]
        self._slots[spans(self._row_start[row[cell] + by_cell.rank] + column[cell], across)] = cell.repeat(
            across
        )

    def _spans(self, attribute: str, cells: Array) -> Array:
        ids, values = self.batch.attribute_ids(attribute, cells)
        counts: Array = np.array([int(match[1]) if match else 1 for match in map(_SPAN.match, values)])[ids]
        return counts


def _place(rows: list[int], acrosses: list[int], downs: list[int]) -> tuple[list[int], list[int]]:
    """The column and width of each cell, in rows that cells from above reach into."""
    free_from = [0] * (2 * _MAX_COLUMNS)
    columns, last_row, column = [], NONE, 0
    for cell, (row, across, down) in enumerate(zip(rows, acrosses, downs, strict=True)):
        if row != last_row:
            last_row, column = row, 0
        while column < _MAX_COLUMNS and free_from[column] > row:
            column += 1
        columns.append(column)
        if column >= _MAX_COLUMNS:
            continue
        if across > 1:  # Cells that would overlap do not.
            across = acrosses[cell] = next(
                (n for n in range(1, across) if free_from[column + n] > row), across
            )
        if down > 1:
            free_from[column : column + across] = [row + down] * across
        column += across
    return columns, acrosses
