"""Tell tables of data from those that lay a page out, and read the former and the lists in their cells."""

from collections.abc import Iterator

import numpy as np

from suchlike.expansion.graphs.adjacency import Array
from suchlike.extraction.arrays import mix
from suchlike.extraction.html.batch import LISTS, Batch
from suchlike.extraction.html.characters import BREAK
from suchlike.extraction.html.columns import NONE, Grouping, mask_of, pick
from suchlike.extraction.html.elements import BLOCKS
from suchlike.extraction.html.groups import Groups, Tree
from suchlike.extraction.html.headings import without_controls
from suchlike.extraction.html.inline_lists import SHORTEST_RUN, line_lists, may_hold_run, run_lists
from suchlike.extraction.html.layout import Starts
from suchlike.extraction.html.names import read_names
from suchlike.extraction.html.raw_lists import Items, ListKind, Lists, RawLists, Sheets
from suchlike.extraction.html.tables.grid import Grids
from suchlike.extraction.html.tables.headers import DataTables
from suchlike.extraction.html.tables.lists import are_transposed, column_lists, row_lists

_MANY_TABLES = 4
_LONGEST_HEADER_ROW = 300
_LONGEST_LABEL = 100
_PLAIN_CELL = 40
_LONG_CELL = 80
_PART_OF_A_PAGE = 1500


class TableFinder:
    """A table is *finished* if its cells are read here. Only the `open_cells` of it are left to read."""

    def __init__(self, batch: Batch) -> None:
        self._batch = batch
        self._grids = grids = Grids(batch)
        path, like = _like_tables(batch)
        top = pick(grids.rows, grids.by_table.first, 0)
        is_tall = grids.by_table.size > 1
        # A first row that comes again in a like table is a header, however it is marked up.
        texts = batch.spans(top)
        same = Grouping.by(like.owner, batch.text.hashes(texts), is_tall)
        has_header = (
            is_tall & (same.size[same.owner] > 1) & (texts.length > 0) & (texts.length < _LONGEST_HEADER_ROW)
        )
        has_header &= self._holds_pair(top, "td", "td")
        is_headed = has_header | (is_tall & self._have_headers(top))
        # Many small like tables are records, each laid out by a table.
        is_data = is_headed | (grids.by_table.size >= np.where(like.size < _MANY_TABLES, 2, 5)[like.owner])
        self._tables = DataTables(grids, is_data, has_header, path)
        self.captioned = grids.tables[self._tables.captions != ""]
        self.captions = self._tables.captions[self._tables.captions != ""]

        self._table = grids.by_table.owner[grids.by_row.owner]
        self._has_block = batch.holds(grids.cells[:-1], batch.tagged(*BLOCKS))
        is_plain = ~Grouping(self._table, len(top)).any(
            self._has_block | (grids.texts.length[:-1] >= _PLAIN_CELL)
        )
        self._is_finished = is_data & (
            is_headed | is_plain | self._holds_pair(grids.tables, "th", "td", "th")
        )
        self._sort_cells()

    def lists(self, sheets: Sheets) -> Iterator[RawLists]:
        is_transposed = are_transposed(self._tables)
        yield from column_lists(self._tables, np.where(is_transposed, 0.6, 1.0), sheets)
        yield from row_lists(self._tables, is_transposed, sheets)
        if len(self._listing):
            yield from self._cell_lists(self._listing)

    def _holds_pair(self, nodes: Array, first: str, *second: str) -> Array:
        batch = self._batch
        cells = batch.all(first)
        return batch.holds(nodes, batch.marks(cells[batch.named(*second)[batch.next_sibling(cells)]]))

    def _have_headers(self, top: Array) -> Array:
        """Column headers, or a title above lists as a navbox has."""
        batch, grids = self._batch, self._grids
        cells = grids.cells[:-1]
        is_listing = batch.holds(cells, batch.tagged("li", "th")) | (
            batch.count_in(cells, batch.tagged("a")) >= 3
        )
        has_lists = grids.by_table.any(grids.by_row.any(is_listing & ~grids.is_th[:-1]))
        found: Array = self._holds_pair(top, "th", "th") | (has_lists & batch.holds(top, batch.tagged("th")))
        return found

    def _sort_cells(self) -> None:
        """Into those that may list names, those that hold a part of the page, and the rest."""
        batch, grids = self._batch, self._grids
        cells, texts, table = grids.cells[:-1], grids.texts[np.arange(len(self._table))], self._table
        is_finished = self._is_finished[table]
        is_title = grids.is_th[:-1] & (grids.by_table.rank[grids.by_row.owner] == 0)
        is_read = (
            is_finished & ~is_title & (texts.length >= SHORTEST_RUN) & (grids.column < grids.width[table])
        )
        holds_much = grids.holds_table[:-1] | (batch.count_in(cells, batch.tagged(*LISTS)) > 1)
        is_holder = is_read & (holds_much | (self._has_block & (texts.length > _PART_OF_A_PAGE)))
        self._listing = np.flatnonzero(is_read & ~is_holder)

        opened = np.flatnonzero(
            is_holder | (is_finished & self._in_rich_columns(self._has_block & ~holds_much))
        )
        opened = opened[np.argsort(cells[opened])]
        label, label_hash = self._labels(opened)
        step = mix(self._tables.path[table[opened]], grids.column[opened], label_hash)
        self.open_cells = Starts(cells[opened], step, grids.tables[table[opened]], label)
        is_open = mask_of(opened, len(cells))
        is_open_row = grids.by_row.any(is_open)
        self.read_parts = np.concatenate(
            [
                grids.rows[self._is_finished[grids.by_table.owner] & ~is_open_row],
                cells[is_finished & ~is_open & is_open_row[grids.by_row.owner]],
            ]
        )
        """The rows and cells in which nothing is left to find."""

    def _in_rich_columns(self, is_rich: Array) -> Array:
        """Columns whose cells are whole records, such as a title above a description."""
        batch, grids, tables = self._batch, self._grids, self._tables
        is_open = (tables.height >= 3) & (tables.has_head | ~tables.has_row_headers)
        columns = np.flatnonzero(is_open[tables.by_table.owner])
        table, number = tables.by_table.owner[columns], tables.by_table.rank[columns]
        middle = grids.at(tables.body[tables.by_body.start[table] + tables.height[table] // 2], number)
        fields = np.flatnonzero(batch.named("div")[batch.parent] & ~batch.named("br"))
        has_fields = batch.holds(grids.cells[middle], batch.marks(fields[fields > batch.parent[fields] + 1]))
        is_record = pick(self._has_block, middle, False) & (
            has_fields | (grids.texts.length[middle] > _LONG_CELL)
        )
        by_column, rows = tables.down(columns[is_record])
        cells = grids.at(rows, number[is_record][by_column.owner])
        is_own = pick(is_rich, cells, False) & (pick(grids.by_row.owner, cells, NONE) == rows)
        are_many = by_column.sum(is_own) > np.maximum(2, by_column.size / 2)
        return mask_of(cells[is_own & are_many[by_column.owner]], len(is_rich))

    def _labels(self, cells: Array) -> tuple[Array, Array]:
        """The header before each cell, else the one above it; and a hash of the former."""
        grids, tables = self._grids, self._tables
        table, column = self._table[cells], grids.column[cells]
        left = np.where(column, grids.at(grids.by_row.owner[cells], np.maximum(column - 1, 0)), NONE)
        is_beside = grids.is_th[left]
        labels = pick(
            tables.headers, np.where(tables.height[table], tables.by_table.start[table] + column, NONE), ""
        )
        beside = grids.texts[left[is_beside]].cut(_LONGEST_LABEL)
        labels[is_beside] = list(map(without_controls, tables.text.lines(beside)))
        return labels, tables.hashes[left] * is_beside

    def _cell_lists(self, cells: Array) -> Iterator[RawLists]:
        batch, grids, tables, text = self._batch, self._grids, self._tables, self._batch.text
        has_list = batch.holds(grids.cells[cells], batch.tagged(*LISTS))
        has_lines = ~has_list & (text.count(grids.texts[cells], BREAK) >= 2)
        has_run = ~has_list
        has_run[has_run] = may_hold_run(batch, grids.texts[cells[has_run]])
        if not (is_read := has_list | has_lines | has_run).any():
            return
        cells, has_list, has_lines, has_run = (
            each[is_read] for each in (cells, has_list, has_lines, has_run)
        )
        texts, table, (label, label_hash) = grids.texts[cells], self._table[cells], self._labels(cells)
        path = mix(tables.path[table], grids.column[cells], label_hash)
        places = Lists.at(
            grids.cells[cells], path, ListKind.LIST, 0.9, column=label, fewest=np.where(has_list, 2, 3)
        )

        by_cell, lines = text.split(texts[has_list])
        listed = RawLists(places[has_list], Items.of(read_names(batch, lines, by_cell), by_cell.owner))
        lined, lined_from = line_lists(batch, texts[has_lines], places[has_lines])
        runs, runs_from = run_lists(batch, texts[has_run], places[has_run])
        found = RawLists.concat([listed, lined, runs])
        yield found

        cell = np.concatenate(
            [
                np.flatnonzero(has_list),
                np.flatnonzero(has_lines)[lined_from],
                np.flatnonzero(has_run)[runs_from],
            ]
        )
        first = Grouping(cell, len(cells)).first
        cell = np.flatnonzero(first != NONE)
        columns = Grouping.by(table[cell], grids.column[cells[cell]])
        # The values in an infobox are of many kinds, and few of them are lists.
        is_part = tables.has_head[table[cell]] | (
            columns.size[columns.owner] >= 0.6 * tables.height[table[cell]]
        )
        wholes = found.take(first[cell[is_part]]).joined(Grouping.by(columns.owner[is_part]))
        wholes.lists.trust[:], wholes.lists.column[:] = 0.6, ""
        yield wholes


def _like_tables(batch: Batch) -> tuple[Array, Grouping]:
    """The path of each table, and those of a page that share one."""
    nodes = np.flatnonzero(batch.tagged("table").next(np.arange(len(batch))) < batch.after)
    groups = Groups(batch, Tree(nodes, batch.parent[nodes]), batch.elements.page[nodes])
    tables = batch.named("table")[nodes]
    return groups.path[tables], Grouping.by(groups.like.owner[tables])
