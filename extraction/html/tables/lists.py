"""The lists that run down a table, and those that run across it, as in a comparison of products."""

from collections.abc import Iterator

import numpy as np

from suchlike.expansion.graphs.adjacency import Array, stable_order
from suchlike.extraction.arrays import mix
from suchlike.extraction.html.batch import LISTS
from suchlike.extraction.html.characters import BLANK, BREAK, DIGIT, LOWER, Spans
from suchlike.extraction.html.columns import NONE, Grouping, mask_of
from suchlike.extraction.html.compound_items import compound_cells
from suchlike.extraction.html.filters import could_be_names, each_could_be_name
from suchlike.extraction.html.names import read_names
from suchlike.extraction.html.raw_lists import Items, ListKind, Lists, RawLists, Sheets, below, objects
from suchlike.extraction.html.records.slots import are_alike
from suchlike.extraction.html.tables.headers import DataTables

_LATER_COLUMN, _LATEST_COLUMN = 0.96, 0.85
"""A table's subject tends to be its first column of distinct names."""
_MANY_COLUMNS = 12
_MOST_STACKED = 12
_LONGEST_STACKED = 40


def column_lists(tables: DataTables, trust: Array, sheets: Sheets) -> Iterator[RawLists]:
    grids, batch = tables.grids, tables.batch
    columns, by_column, texts = _columns_of_names(tables)
    if not len(columns):
        return
    table, number = tables.by_table.owner[columns], tables.by_table.rank[columns]
    names = read_names(batch, texts, by_column)
    differ = by_column.distinct(tables.text.hashes(names)) > by_column.size // 2
    later = np.maximum(_LATER_COLUMN ** Grouping(table, len(trust)).running_sum(differ), _LATEST_COLUMN)
    lists = Lists.at(
        grids.tables[table],
        mix(tables.path[table], number),
        ListKind.TABLE,
        trust[table] * later,
        extent=tables.extent[table],
        column=tables.headers[columns],
        sheet=_sheets(tables, Grouping.of_sizes(np.ones(len(trust), int)), table, sheets),
        fewest=np.where((by_column.size == 2) & tables.has_head[table], 2, 3),
    )
    plain = RawLists(lists, Items.of(names, by_column.owner, by_column.rank))
    further = list(compound_cells(batch, plain, texts))
    found, stacked = _with_stacked_names(tables, plain, texts)
    yield from (found, stacked, *further)
    yield _interleaved(tables, plain.only(differ), columns[differ])
    yield _continued(tables, found, table, sheets)


def _columns_of_names(tables: DataTables) -> tuple[Array, Grouping, Spans]:
    """The columns of like things, and for each the own texts of its cells."""
    grids, batch = tables.grids, tables.batch
    columns = np.flatnonzero(~_hold_properties(tables)[tables.by_table.owner])
    by_column, rows = tables.down(columns)
    number = tables.by_table.rank[columns][by_column.owner]
    cells = grids.at(rows, number)
    # A cell that spans in from the left belongs to the column where it starts.
    own = np.where(np.append(grids.column, NONE)[cells] == number, cells, NONE)
    list_count = np.append(batch.count_in(grids.cells[:-1], batch.tagged(*LISTS)), [0])
    is_kept = could_be_names(tables.text, grids.texts, cells, by_column) & (
        by_column.mean(list_count[own]) <= 0.5
    )
    cells = own[is_kept[by_column.owner]]
    texts = batch.before_first(grids.cells[cells], grids.field_texts(cells), batch.tagged("table"))
    return columns[is_kept], Grouping.of_sizes(by_column.size[is_kept]), texts


def _hold_properties(tables: DataTables) -> Array:
    """Labels beside values of many kinds, as in an infobox."""
    grids, text = tables.grids, tables.text
    is_paired: Array = ~tables.has_head & (tables.width == 2) & tables.has_row_headers
    if not is_paired.any():
        return is_paired
    rows = tables.body[is_paired[tables.by_body.owner]]
    by_table, side, values = grids.by_table.only(rows), grids.at(rows, 0), grids.at(rows, 1)
    is_code = text.where(grids.field_texts(side), ~text.holds_any(grids.texts[side], LOWER), str.isupper)
    are_names = by_table.all(tables.has_link[side]) | (
        by_table.mean(is_code | tables.opens_with_digit[side]) > 0.5
    )
    found: Array = is_paired & ~are_names & by_table.any(each_could_be_name(text, grids.texts[values]))
    return found


def _sheets(tables: DataTables, wholes: Grouping, wanted: Array, sheets: Sheets) -> Array:
    """The sheet for each wanted whole, with the rows of all its tables under the headers of the first."""
    is_wanted = mask_of(wanted, wholes.count)
    whole = wholes.owner[tables.by_body.owner]
    rows = np.flatnonzero(is_wanted[whole])
    cells = tables.grids.across(tables.body[rows[stable_order(whole[rows])]])[1]
    headers = tables.headers.tolist()
    keys = [_distinct_keys(headers[own]) for own in tables.by_table.slices(wholes.first[is_wanted])]
    numbers = sheets.add(
        keys, wholes.sum(tables.height)[is_wanted].astype(int), tables.grids.field_texts(cells)
    )
    own: Array = numbers[(np.cumsum(is_wanted) - 1)[wanted]]
    return own


def _distinct_keys(headers: list[str]) -> list[str]:
    keys: dict[str, None] = {}
    for number, header in enumerate(headers, 1):
        key = header or "column"
        while key in keys or key == "column":
            key = f"{key} {number}"
        keys[key] = None
    return list(keys)


def _continued(tables: DataTables, found: RawLists, table: Array, sheets: Sheets) -> RawLists:
    """Each column that goes on through several tables with the same header, as one list."""
    page = tables.batch.elements.page[tables.grids.tables]
    wholes = Grouping.by(page, tables.path, tables.width)
    is_part = (tables.has_head & (wholes.size > 1)[wholes.owner])[table]
    if not is_part.any():
        return RawLists.empty(found.lists)
    parts, table = found.only(is_part), table[is_part]
    order = stable_order(wholes.owner)
    rows_before = np.empty_like(order)
    rows_before[order] = wholes.only(order).running_sum(tables.height[order])
    parts.items.row += rows_before[table[parts.items.owner]]
    columns = Grouping.by(page[table], parts.lists.path)
    joined = parts.joined(columns)
    joined.lists.sheet = _sheets(tables, wholes, wholes.owner[table[columns.first[columns.size > 1]]], sheets)
    return joined


def _interleaved(tables: DataTables, parts: RawLists, columns: Array) -> RawLists:
    """One list that is set in several columns, which have the same header or none."""
    table, by_part = tables.by_table.owner[columns], parts.by_list
    header = tables.grids.at(
        tables.lowest[table].clip(0), tables.by_table.rank[columns] * tables.has_head[table]
    )
    wholes = Grouping.by(table, tables.hashes[header] * tables.has_head[table])
    is_linked = by_part.all(parts.items.link != NONE)
    own = table[wholes.first]
    fill_the_table = (wholes.size == tables.width[own]) & (wholes.size > 2)
    is_whole = (wholes.size > 1) & (
        tables.has_head[own] | fill_the_table | wholes.any(is_linked & (wholes.rank == 1))
    )
    if not is_whole.any():
        return RawLists.empty(parts.lists)
    filled = np.flatnonzero((parts.items.length > 0) & is_whole[wholes.owner[by_part.owner]])
    is_whole &= are_alike(tables.text, parts.items[filled], by_part.only(filled), wholes)
    is_part = is_whole[wholes.owner]
    found = parts.only(is_part).joined(Grouping.by(wholes.owner[is_part]), "side by side")
    found.items = items = found.items[np.lexsort((found.items.row, found.items.owner))]
    found.lists.extent, found.lists.sheet[:] = parts.lists.extent[wholes.first[is_whole]], NONE
    found.lists.trust[found.by_list.any((items.link == NONE) & (items.length > 0))] *= 0.6
    return found


def _with_stacked_names(tables: DataTables, found: RawLists, texts: Spans) -> tuple[RawLists, RawLists]:
    """The columns with the names that stand under the first in some of their cells.

    A second line in nearly every cell may as well be another field, so such columns are given both ways.
    """
    batch, text = tables.batch, tables.text
    broken = np.flatnonzero(text.holds(texts, BREAK))
    if not len(broken):
        return found, RawLists.empty(found.lists)
    by_cell, lines = text.split(texts[broken])
    is_linked = batch.has_link(lines)
    is_remark = text.is_at(lines.start, "([") | text.has(lines.start, LOWER) | text.holds(lines, ":", " ")
    is_remark = (is_remark & ~(batch.first_link(lines).length == lines.length)) | (
        text.is_at(lines.end - 1, ".") & ~is_linked & (text.count(lines, BLANK) > 2)
    )
    is_like = (by_cell.rank > 0) & (by_cell.size <= _MOST_STACKED)[by_cell.owner] & ~is_remark
    is_like &= is_linked == is_linked[by_cell.start[by_cell.owner]]
    item = broken[by_cell.owner[is_like]]
    is_usual = (found.by_list.mean(mask_of(item, len(texts))) > 0.6)[found.items.owner]
    more = Items.of(read_names(batch, lines[is_like]), found.items.owner[item], found.items.row[item])
    item, more = item[more.length <= _LONGEST_STACKED], more[more.length <= _LONGEST_STACKED]
    source = np.concatenate([np.arange(len(texts)), item])
    order = stable_order(source)
    every, is_usual = Items.concat(found.items, more)[order], is_usual[source[order]]
    own = RawLists(found.lists, every[~is_usual | (order < len(texts))])
    return own, found.variant("lines", every[is_usual], 0.7)


def are_transposed(tables: DataTables) -> Array:
    grids, text = tables.grids, tables.text
    is_wide = tables.width >= np.where(tables.has_head, 3, 4)
    # Figures fill some rows and words the others.
    rows = tables.body[is_wide[tables.by_body.owner] & (tables.by_body.rank < 8)]
    by_row, cells = grids.across(rows, 1)
    start, is_filled = grids.texts.start[cells], grids.is_filled[cells]
    is_figure = text.has(start + text.is_at(start, "$€£¥"), DIGIT)
    figures, words = by_row.any(is_filled & is_figure), by_row.any(is_filled & ~is_figure)
    by_table = grids.by_table.only(rows)
    is_mixed = by_table.any(figures) & by_table.any(words) & ~by_table.any(figures & words)
    found: Array = is_wide & (
        is_mixed | (tables.has_row_headers & ~tables.has_head & (tables.width > tables.height))
    )
    return found


def row_lists(tables: DataTables, is_transposed: Array, sheets: Sheets) -> Iterator[RawLists]:
    grids = tables.grids
    trust = np.where(is_transposed, 1.0, _trust_in_headers(tables))
    if not trust.any():
        return
    rows = np.sort(np.concatenate([tables.lowest[tables.has_head], tables.body]))
    rows = rows[trust[grids.by_table.owner[rows]] > 0]
    by_table = grids.by_table.only(rows)
    sides = tables.text.lines(grids.field_texts(grids.at(rows, 0)))
    by_row, cells = grids.across(rows, 1)
    is_list = (is_transposed[by_table.owner] | (by_table.rank == 0)) & could_be_names(
        tables.text, grids.texts, cells, by_row
    )

    used = np.flatnonzero(by_table.any(is_list))
    slots = np.flatnonzero(by_table.any(is_list)[by_table.owner[by_row.owner]])
    slots = slots[np.lexsort((by_row.rank[slots], by_table.owner[by_row.owner[slots]]))]
    numbers = sheets.add(
        [sides[own] for own in by_table.slices(used)], tables.width[used] - 1, grids.field_texts(cells[slots])
    )

    table, own = by_table.owner[is_list], is_list[by_row.owner]
    cells = np.where(cells == grids.at(rows, 0)[by_row.owner], NONE, cells)[own]
    by_list = Grouping.of_sizes(by_row.size[is_list])
    lists = Lists.at(
        grids.tables[table],
        mix(below(tables.path[table], "across"), tables.hashes[grids.at(rows[is_list], 0)]),
        ListKind.TABLE,
        np.where(by_table.only(is_list).rank, 0.7, trust[table]),
        extent=tables.extent[table],
        column=objects(sides)[is_list],
        sheet=numbers[used.searchsorted(table)],
        fewest=np.where(by_table.rank[is_list], 3, 2),
    )
    yield RawLists(
        lists,
        Items.of(read_names(tables.batch, grids.field_texts(cells), by_list), by_list.owner, by_list.rank),
    )


def _trust_in_headers(tables: DataTables) -> Array:
    """A header holds entities if they are linked or very many, or if its corner is empty."""
    grids = tables.grids
    wide = np.flatnonzero(tables.has_head & (tables.width >= 3))
    if not len(wide):
        return np.zeros(len(grids.tables))
    by_row, top = grids.across(tables.lowest[wide], 1)
    is_open = ~grids.is_filled[grids.at(tables.lowest[wide], 0)]
    is_crosstab = is_open | (by_row.size >= _MANY_COLUMNS)
    by_column, rows = tables.down(tables.by_table.start[wide[is_crosstab]])
    is_crosstab[is_crosstab] = could_be_names(tables.text, grids.texts, grids.at(rows, 0), by_column)
    trust = np.zeros(len(grids.tables))
    trust[wide[is_crosstab | (by_row.mean(tables.has_link[top]) >= 0.8)]] = 0.5
    trust[wide[is_open & (by_row.size > tables.height[wide])]] = 1.0
    return trust
