"""Tell a table's caption, header, banner and totals from its rows of records."""

from collections.abc import Sequence

from selectolax.lexbor import LexborNode

from suchlike.extraction.html.headings import LONGEST_TITLE, title_text, without_controls
from suchlike.extraction.html.marked_text import LINK
from suchlike.extraction.html.raw_list import Placement
from suchlike.extraction.html.tables.grid import Grid
from suchlike.extraction.text import ends_with_total

_LONGEST_LABEL = 150

_LONGEST_HEADER = 80


def split_rows(grid: Grid, *, has_header: bool) -> tuple[list[list[int]], list[list[int]], str]:
    """The header rows, the rows of records, and the text of a banner across the top."""
    cells, texts = grid.cells, grid.texts
    head: list[list[int]] = []
    body: list[list[int]] = []
    banner = ""
    wide = len(grid.rows[0]) > 1
    for row in grid.rows:
        first, last = row[0], row[-1]
        is_banner = first == row[1] == max(row) if wide else _spans_one_column(grid, row)
        if is_banner or (len(row) > 2 and row is grid.rows[0] and _is_note(grid, row)):
            if not (head or body or banner) and len(texts[first]) < LONGEST_TITLE:
                banner = title_text(grid.marked[first])
        elif first < 0:
            continue
        elif not body:
            is_header = _is_header(grid, row) or (has_header and not head)
            if not is_header and not (head and cells[max(head[-1])].tag == "th"):
                is_header = _reads_as_header(grid, row)
            (head if is_header else body).append(row)
        elif cells[last].tag == "th" and _is_header(grid, row):
            continue
        elif not (head and texts[first] == texts[head[0][0]] and texts[last] == texts[head[0][-1]] != ""):
            body.append(row)
    while ends_with_total([[texts[cell] for cell in row] for row in body[-2:]]):
        body.pop()
    if len(head) > 3 and not body:
        return head[:1], head[1:], banner
    return head, body, banner


def _is_header(grid: Grid, row: list[int]) -> bool:
    tags = {grid.cells[cell].tag for cell in row if grid.texts[cell]}
    return tags == {"th"} and (len(row) != 2 or grid.cells[row[1]].tag == "th")


def _reads_as_header(grid: Grid, row: list[int]) -> bool:
    """Ordinary cells make a header in `thead`, or as labels that stand out from the rows below."""
    line = grid.cells[row[0]].parent
    if line is None or (line.parent and line.parent.tag == "thead"):
        return True
    labels = {grid.texts[cell] for cell in row} - {""}
    if len(labels) < 2 or any(label[0].isdigit() or len(label) > _LONGEST_LABEL for label in labels):
        return False
    below = grid.rows[len(grid.rows) // 2], grid.rows[-1]
    if any(LINK in grid.marked[cell] for cell in row):
        return False
    heads_figures = any(
        grid.texts[label] and grid.texts[middle][:1].isdigit() and grid.texts[last][:1].isdigit()
        for label, middle, last in zip(row, *below, strict=True)
    )
    # Words over figures in a table of two rows may as well be entities over their properties.
    if (heads_figures and len(grid.rows) > 2) or "head" in (line.attrs.get("class") or "").lower():
        return True
    return _is_bold(grid, row) and not _is_bold(grid, below[0])


def _is_bold(grid: Grid, row: list[int]) -> bool:
    return all(grid.cells[cell].css_first("b, strong, th") for cell in reversed(row) if grid.texts[cell])


def _is_note(grid: Grid, row: list[int]) -> bool:
    filled = {grid.texts[cell] for cell in row} - {""}
    return len(filled) == 1 and len(filled.pop()) > 30


def _spans_one_column(grid: Grid, row: list[int]) -> bool:
    return row is grid.rows[0] and row[0] >= 0 and "colspan" in grid.cells[row[0]].attrs


class DataTable:
    def __init__(self, node: LexborNode, grid: Grid, place: Placement, *, has_header: bool) -> None:
        self.node, self.grid = node, grid
        self.head, self.body, banner = split_rows(grid, has_header=has_header)
        self.columns: list[Sequence[int]] = list(zip(*self.body, strict=True))
        self.headers = list(map(self._header, range(len(self.columns))))
        self.keys = _distinct_keys(self.headers)
        self.extent = sum(map(len, grid.texts))
        self.has_row_headers = bool(self.body) and all(grid.cells[row[0]].tag == "th" for row in self.body)
        first = next(node.iter())
        caption = title_text(first.text()) if first.tag == "caption" else banner
        # Like tables share their lowest header row; those above it often name a month or a group.
        lowest = [grid.texts[cell] for row in self.head[-1:] for cell in row]
        self.place = place._replace(caption=caption or place.caption).below("|".join(lowest))

    def _header(self, column: int) -> str:
        above = dict.fromkeys([self.grid.texts[row[column]] for row in self.head])
        return without_controls(" ".join([text for text in above if 0 < len(text) <= _LONGEST_HEADER]))


def _distinct_keys(headers: list[str]) -> list[str]:
    keys: dict[str, None] = {}
    for number, header in enumerate(headers, 1):
        key = header or "column"
        while key in keys or key == "column":
            key = f"{key} {number}"
        keys[key] = None
    return list(keys)
