"""Tell the captions, headers, banners and totals of tables from their rows of records."""

import numpy as np

from suchlike.expansion.graphs.adjacency import Array
from suchlike.extraction.arrays import mix
from suchlike.extraction.html.characters import DIGIT
from suchlike.extraction.html.columns import NONE, Grouping, mask_of, pick
from suchlike.extraction.html.headings import LONGEST_TITLE, title_texts, without_controls
from suchlike.extraction.html.raw_lists import objects
from suchlike.extraction.html.tables.grid import Grids
from suchlike.extraction.text import ends_with_total, is_total

_LONGEST_LABEL = 150
_LONGEST_HEADER = 80
_SHORTEST_NOTE = 31
_MOST_HEADER_ROWS = 3


class DataTables:
    """The tables that are flagged as holding data. The others have no rows here, and no columns.

    Columns are numbered through all tables.
    """

    def __init__(self, grids: Grids, is_data: Array, has_header: Array, path: Array) -> None:
        self.grids, self.batch, self.text = grids, grids.batch, grids.batch.text
        self.hashes = self.text.hashes(grids.texts)
        """Of each cell's text."""
        self.has_link = self.batch.has_link(grids.texts)
        self.opens_with_digit = self.text.has(grids.texts.start, DIGIT) & grids.is_filled
        self.head, body, banners = self._split_rows(np.flatnonzero(is_data[grids.by_table.owner]), has_header)
        self.body = self._without_totals(body)
        self.by_head, self.by_body = grids.by_table.only(self.head), grids.by_table.only(self.body)
        self.has_head, self.height = self.by_head.size > 0, self.by_body.size
        self.lowest = pick(
            self.head, np.where(self.has_head, self.by_head.start + self.by_head.size - 1, NONE), NONE
        )
        """The last row of each table's head."""
        self.width = grids.width * (self.height > 0)
        self.by_table = Grouping.of_sizes(self.width)
        """Of the columns."""
        self.headers = self._headers()
        self.has_row_headers = (self.height > 0) & self.by_body.all(grids.is_th[grids.at(self.body, 0)])
        self.extent = grids.by_table.sum(grids.by_row.sum(grids.texts.length[:-1]))
        self.captions = self._captions(is_data, banners)
        # Like tables share their lowest header row; those above it often name a month or a group.
        by_row, cells = grids.across(self.lowest[self.has_head])
        lowest = np.zeros(len(path), np.uint64)
        np.add.at(lowest, np.flatnonzero(self.has_head)[by_row.owner], mix(self.hashes[cells], by_row.rank))
        self.path = mix(path, lowest)

    def down(self, columns: Array) -> tuple[Grouping, Array]:
        """For each column, its rows of records."""
        table = self.by_table.owner[columns]
        by_column = Grouping.of_sizes(self.height[table])
        return by_column, self.body[self.by_body.start[table][by_column.owner] + by_column.rank]

    def _split_rows(self, rows: Array, has_header: Array) -> tuple[Array, Array, Array]:
        """The header rows, the rows of records, and the rows that are banners across the top."""
        grids = self.grids
        by_row, cells = grids.across(rows)
        width, is_top, is_filled = by_row.size, grids.by_table.rank[rows] == 0, grids.is_filled[cells]
        first, second, last = (cells[by_row.start + each] for each in (0, width > 1, width - 1))
        spans_one = (
            is_top & (first != NONE) & (self.batch.attribute_length("colspan", grids.cells[first]) != NONE)
        )
        is_banner = np.where(width > 1, (first == second) & (first == by_row.max(cells)), spans_one)
        longest = by_row.max(grids.texts.length[cells])
        is_note = (grids.by_row.sum(grids.is_filled[:-1])[rows] == 1) & (longest >= _SHORTEST_NOTE)
        is_banner |= is_top & (width > 2) & is_note
        is_header = (
            (longest > 0)
            & ~by_row.any(is_filled & ~grids.is_th[cells])
            & ((width != 2) | grids.is_th[second])
        )

        is_row = ~is_banner & (first != NONE)
        banners = rows[is_banner & (grids.by_table.only(rows).running_sum(is_row) == 0)]
        rows, is_header, first, last = rows[is_row], is_header[is_row], first[is_row], last[is_row]
        by_table = grids.by_table.only(rows)
        in_head = is_header | (has_header[by_table.owner] & (by_table.rank == 0))
        follows_th = (by_table.rank > 0) & np.roll(grids.is_th[by_row.max(cells)[is_row]], 1)
        in_head |= ~follows_th & self.batch.named("thead")[self.batch.parent[grids.rows[rows]]]
        for _ in range(_MOST_HEADER_ROWS):
            doubtful = np.flatnonzero(~in_head & ~follows_th & (by_table.running_sum(~in_head) == 0))
            in_head[doubtful] = self._read_as_headers(rows[doubtful])
            if not in_head[doubtful].any():
                break
        in_head &= by_table.running_sum(~in_head) == 0

        top = by_table.start[by_table.owner]
        repeats_top = in_head[top] & (self.hashes[first] == self.hashes[first[top]]) & grids.is_filled[last]
        repeats_top &= self.hashes[last] == self.hashes[last[top]]
        opens_body = by_table.running_sum(~in_head) == 0
        in_body = ~in_head & (opens_body | ~(repeats_top | (is_header & grids.is_th[last])))
        is_all_head = (by_table.size > _MOST_HEADER_ROWS) & by_table.all(in_head)
        in_body |= is_all_head[by_table.owner] & (by_table.rank > 0)
        return rows[in_head & ~in_body], rows[in_body], banners

    def _read_as_headers(self, rows: Array) -> Array:
        """Ordinary cells make a header as labels that stand out from the rows below."""
        grids, batch = self.grids, self.batch
        table = grids.by_table.owner[rows]
        start, height = grids.by_table.start[table], grids.by_table.size[table]
        by_row, cells = grids.across(rows)
        middle, last = (grids.across(start + each)[1] for each in (height // 2, height - 1))
        is_filled = grids.is_filled[cells]
        is_odd = (
            self.opens_with_digit[cells] | (grids.texts.length[cells] > _LONGEST_LABEL) | self.has_link[cells]
        )
        are_labels = (by_row.only(is_filled).distinct(self.hashes[cells[is_filled]]) >= 2) & ~by_row.any(
            is_odd
        )
        # Words over figures in a table of two rows may as well be entities over their properties.
        heads_figures = by_row.any(
            is_filled & self.opens_with_digit[middle] & self.opens_with_digit[last]
        ) & (height > 2)
        ids, classes = batch.attribute_ids("class", grids.rows[rows])
        is_classed = np.array(["head" in each.lower() for each in classes])[ids]

        def are_bold(cells: Array) -> Array:
            nodes = grids.cells[cells]
            return by_row.all(
                (batch.tagged("b", "strong", "th").next(nodes) < batch.after[nodes]) | ~grids.is_filled[cells]
            )

        found: Array = are_labels & (heads_figures | is_classed | (are_bold(cells) & ~are_bold(middle)))
        return found

    def _without_totals(self, body: Array) -> Array:
        grids, by_table = self.grids, self.grids.by_table.only(body)
        tables = np.flatnonzero(by_table.size)
        last = body[(by_table.start + by_table.size - 1)[tables]]
        labels = grids.texts[np.concatenate([grids.at(last, 0), grids.at(last, grids.width[tables] > 1)])]
        is_label = self.text.where(labels, (labels.length > 0) & (labels.length <= _LONGEST_HEADER), is_total)
        is_kept = np.ones(len(body), bool)
        for own in by_table.slices(tables[is_label.reshape(2, -1).any(axis=0)]):
            for end in range(own.stop, own.start, -1):
                by_row, cells = grids.across(body[max(own.start, end - 2) : end])
                texts = self.text.lines(grids.field_texts(cells))
                if not ends_with_total([texts[row] for row in by_row.slices(np.arange(by_row.count))]):
                    break
                is_kept[end - 1] = False
        kept: Array = body[is_kept]
        return kept

    def _headers(self) -> Array:
        grids, table = self.grids, self.by_table.owner
        by_column = Grouping.of_sizes(self.by_head.size[table])
        column = by_column.owner
        cells = grids.at(
            self.head[self.by_head.start[table[column]] + by_column.rank], self.by_table.rank[column]
        )
        is_shown = grids.is_filled[cells] & (grids.texts.length[cells] <= _LONGEST_HEADER)
        shown = np.flatnonzero(is_shown & mask_of(Grouping.by(column, self.hashes[cells]).first, len(cells)))
        parts, by_column = self.text.lines(grids.texts[cells[shown]]), by_column.only(shown)
        return objects(
            [without_controls(" ".join(parts[own])) for own in by_column.slices(np.arange(len(table)))]
        )

    def _captions(self, is_data: Array, banners: Array) -> Array:
        grids, batch = self.grids, self.batch
        cells = grids.at(banners, 0)
        is_title = grids.is_filled[cells] & (grids.texts.length[cells] < LONGEST_TITLE)
        node = pick(grids.cells[cells], grids.by_table.only(banners).first_of(is_title), NONE)
        first = np.minimum(grids.tables + 1, len(batch) - 1)
        node = np.where(is_data & batch.named("caption")[first], first, node)
        captions = np.full(len(node), "", object)
        captions[node != NONE] = title_texts(batch, node[node != NONE])
        return captions
