"""Tell tables of data from those that lay a page out, and read the former and the lists in their cells."""

from collections import Counter, defaultdict
from collections.abc import Iterator

from selectolax.lexbor import LexborNode

from suchlike.extraction.html.groups import NodeGroup, child_groups
from suchlike.extraction.html.headings import without_controls
from suchlike.extraction.html.inline_lists import MAY_HOLD_RUN, SHORTEST_RUN, line_list, run_lists
from suchlike.extraction.html.marked_text import BREAK, LIST, TABLE, lines
from suchlike.extraction.html.names import read_names
from suchlike.extraction.html.raw_list import Placement, RawList, joined
from suchlike.extraction.html.tables.grid import lay_out, table_rows
from suchlike.extraction.html.tables.headers import DataTable
from suchlike.extraction.html.tables.lists import column_lists, is_transposed, row_lists

_MANY_TABLES = 4
_LONGEST_HEADER_ROW = 300
_PLAIN_CELL = 40

_LONG_CELL = 80
_PART_OF_A_PAGE = 1500


class TableFinder:
    def __init__(self, page_size: int) -> None:
        self._page_size = page_size
        self._columns: dict[tuple[int, str], list[RawList]] = defaultdict(list)

    def read(self, group: NodeGroup) -> Iterator[RawList | NodeGroup]:
        """The lists of a group of tables, and the groups within it that are to be gone down into."""
        layout = []
        all_rows = list(map(table_rows, group.nodes))
        # Many small like tables are records, each laid out by a table.
        fewest_rows = 2 if len(all_rows) < _MANY_TABLES else 5
        tops = [rows[0].text(strip=True) if len(rows) > 1 and len(all_rows) > 1 else "" for rows in all_rows]
        seen = Counter(top for top in tops if 0 < len(top) < _LONGEST_HEADER_ROW)
        for member, (node, rows, top) in enumerate(zip(group.nodes, all_rows, tops, strict=True)):
            # A first row that comes again in a like table is a header, however it is marked up.
            has_header = seen[top] > 1 and rows[0].css_first("td + td") is not None
            is_headed = has_header or _is_headed(node, rows)
            if not (is_headed or len(rows) >= fewest_rows):
                layout.append(member)
                continue
            table = DataTable(node, lay_out(node, rows), group.place, has_header=has_header)
            yield from self._lists(table)
            if is_headed or _is_plain(table) or node.css_first("th + td, th + th"):
                yield from read_cells(table)
            else:
                layout.append(member)
        if layout:
            yield from child_groups(group.only(layout), self._page_size)

    def _lists(self, table: DataTable) -> Iterator[RawList]:
        transposed = is_transposed(table)
        for found in column_lists(table, 0.6 if transposed else 1.0):
            if table.head:
                self._columns[found.place.path, found.key].append(found)
            yield found
        yield from row_lists(table, transposed=transposed)

    def continued(self) -> Iterator[RawList]:
        """Each column that goes on through several tables with the same header, as one list."""
        return (joined(parts, parts[0].trust) for parts in self._columns.values() if len(parts) > 1)


def _is_headed(table: LexborNode, rows: list[LexborNode]) -> bool:
    """It has column headers, or a title above lists as a navbox has."""
    if len(rows) < 2 or rows[0].css_first("th") is None:
        return False
    return bool(rows[0].css_first("th + th") or table.css_first("td li, td th, td a + a + a"))


def _is_plain(table: DataTable) -> bool:
    """No cell is more than a name or a figure."""
    return max(map(len, table.grid.texts)) < _PLAIN_CELL and BREAK not in "".join(table.grid.marked)


def read_cells(table: DataTable) -> Iterator[RawList | NodeGroup]:
    grid = table.grid
    lists: dict[int, list[RawList]] = defaultdict(list)
    holders: dict[Placement, list[LexborNode]] = defaultdict(list)
    for cell, row in _promising_cells(table):
        node, marked, column = grid.cells[cell], grid.marked[cell], row.index(cell)
        place = _place_of(table, row, column)
        is_large = BREAK in marked and len(grid.texts[cell]) > _PART_OF_A_PAGE
        if is_large or TABLE in marked or marked.count(LIST) > 1:
            holders[place].append(node)
            continue
        if LIST in marked:
            found = [
                RawList(read_names(lines(marked)), "list", place, node, 0.9, column=place.label, fewest=2)
            ]
        else:
            found = [*line_list(node, marked, place), *run_lists(node, marked, place)]
        yield from found
        lists[column] += found[:1]
    for parts in lists.values():
        # The values in an infobox are of many kinds, and few of them are lists.
        if len(parts) > 1 and (table.head or len(parts) >= 0.6 * len(table.body)):
            whole = joined(parts, 0.6)
            whole.column = ""
            yield whole
    for place, nodes in holders.items():
        yield NodeGroup.of_records(nodes, "td", place)
    yield from _rich_columns(table)


def _promising_cells(table: DataTable) -> Iterator[tuple[int, list[int]]]:
    """The cells, each with its row, that have several lines or the marks of a run."""
    grid = table.grid
    cells = [
        cell
        for cell, text in enumerate(grid.texts)
        if len(text) >= SHORTEST_RUN and (grid.marked[cell].count(BREAK) >= 2 or MAY_HOLD_RUN.search(text))
    ]
    row_of = {cell: row for row in grid.rows for cell in row} if cells else {}
    for cell in cells:
        row = row_of.get(cell)
        if row is not None and not (row is grid.rows[0] and grid.cells[cell].tag == "th"):
            yield cell, row


def _place_of(table: DataTable, row: list[int], column: int) -> Placement:
    label = ""
    if column and table.grid.cells[row[column - 1]].tag == "th":
        label = without_controls(table.grid.texts[row[column - 1]])
    elif table.head and column < len(table.headers):
        label = table.headers[column]
    return table.place.below(str(column))._replace(label=label[:100])


def _rich_columns(table: DataTable) -> Iterator[NodeGroup]:
    """Columns whose cells are whole records, such as a title above a description."""
    grid = table.grid
    for number, cells in enumerate(
        table.columns if len(table.body) >= 3 and (table.head or not table.has_row_headers) else ()
    ):
        middle = cells[len(cells) // 2]
        if BREAK not in grid.marked[middle]:
            continue
        if len(grid.texts[middle]) > _LONG_CELL or grid.cells[middle].css_first("div > * + *:not(br)"):
            rich = [
                grid.cells[cell]
                for cell in dict.fromkeys(cells)
                if BREAK in (marked := grid.marked[cell]) and marked.count(LIST) < 2 and TABLE not in marked
            ]
            if len(rich) > max(2, len(cells) / 2):
                yield NodeGroup.of_records(rich, "td", table.place.below(str(number)))
