"""The tables and bulleted lists that stand among the paragraphs of a plain text, as in a specification."""

import re
from collections.abc import Iterable
from html import escape
from itertools import groupby, pairwise

from suchlike.extraction.readers.documents.typed_lists import mark_lengths
from suchlike.extraction.readers.tabular.headers import is_header
from suchlike.extraction.text import tidy

_BARS = "|│║"
_BAR = re.compile(f"[{_BARS}]")
_RULE = re.compile(r"[\s|+:]*[-=─-╿]{3}[-=─-╿\s|+:]*")
_GAP = re.compile(r"(?<=\S) {2,}(?=\S)")
_FEWEST_ROWS = 3
_LONGEST_HEADING = 60

Rows = list[list[str]]


def typed_html(lines: list[str]) -> str:
    """Its tables and lists alone, marked up for the extractor, which knows a name from its remarks."""
    lines = [line.rstrip().expandtabs() for line in lines]
    marks, blocks, end = mark_lengths([line.lstrip() for line in lines]), [], 0
    for start, line in enumerate(lines):
        if start < end or not line:
            continue
        if marks[start]:
            items = _bulleted(lines, marks, start)
            for place in items:
                marks[place] = 0
            count, block = len(items), _tags("ul", [_tags("li", map(escape, items.values()))])
        else:
            rows, end = _ruled(lines, start) if _is_barred(line) else _aligned(lines, start)
            is_underlined = start + 2 < end and bool(_RULE.fullmatch(lines[start + 1]))
            count, block = len(rows), _table(rows, is_underlined)
        if count >= _FEWEST_ROWS:
            blocks.append(_tags("section", [_tags("h2", [escape(_heading(lines, start))]) + block]))
    return "".join(blocks)


def _tags(name: str, contents: Iterable[str]) -> str:
    return "".join(f"<{name}>{content}</{name}>" for content in contents)


def _table(rows: Rows, is_underlined: bool) -> str:
    if len(rows) < _FEWEST_ROWS:
        return ""
    has_header = is_underlined or (rows[0][0].istitle() and is_header(rows[0], rows[1:]))
    cells = ("th" if has_header and not place else "td" for place in range(len(rows)))
    return _tags("table", [_tags("tr", map(_tags, cells, (map(escape, row) for row in rows)))])


def _is_barred(line: str) -> bool:
    return line.lstrip().startswith(tuple(_BARS)) and not _RULE.fullmatch(line)


def _indent(line: str) -> int:
    return len(line) - len(line.lstrip())


def _bulleted(lines: list[str], marks: list[int], start: int) -> dict[int, str]:
    """The items at one depth, by their first lines. Blank or deeper lines may lie between them."""
    items: dict[int, str] = {}
    depth, wrapped = _indent(lines[start]), None
    for place in range(start, len(lines)):
        line = lines[place]
        if marks[place] and _indent(line) == depth:
            items[wrapped := place] = line[depth + marks[place] :]
        elif line and _indent(line) <= depth:
            break
        elif wrapped is not None and line and not marks[place]:
            items[wrapped] += line
        else:
            wrapped = None
    return items


def _ruled(lines: list[str], start: int) -> tuple[Rows, int]:
    """Cells between bars."""
    width, rows, end = len(_BAR.findall(lines[start])), [], start
    while end < len(lines):
        if not _RULE.fullmatch(lines[end]):
            if not _is_barred(lines[end]) or len(cells := _BAR.split(lines[end])[1:]) != width:
                break
            rows.append(cells if cells[-1] or width == 1 else cells[:-1])
        end += 1
    return _unwrapped(rows), end


def _aligned(lines: list[str], start: int) -> tuple[Rows, int]:
    """Cells that start where those of the first line do. The widest cell may leave a single blank."""
    edges = [gap.end() for gap in _GAP.finditer(lines[start])]
    if not edges or _RULE.fullmatch(lines[start]):
        return [], start
    depth, rows, end = _indent(lines[start]), [], start
    while end < len(lines):
        line = lines[end]
        if not _RULE.fullmatch(line):
            starts_cell = line[edges[0] - 1 : edges[0]] == " " and line[edges[0] : edges[0] + 1].strip()
            if not starts_cell or _indent(line) not in (depth, *edges):
                break
            cuts = [0, *(edge for edge in edges if line[edge - 1 : edge] in ("", " ")), None]
            rows.append([line[left:right] for left, right in pairwise(cuts)])
        end += 1
    # Words of running text line up by chance, but then mostly after a single blank.
    is_spaced = 2 * sum(row[0].endswith("  ") for row in rows) > len(rows)
    return _unwrapped(rows) if is_spaced else [], end


def _unwrapped(lines: Rows) -> Rows:
    """A line whose first cell is empty goes on from the row above."""
    rows: Rows = []
    width = max(map(len, lines), default=0)
    for cells in lines:
        cells = [tidy(cell) for cell in cells] + [""] * (width - len(cells))
        if cells[0] or not rows:
            rows.append(cells)
        else:
            rows[-1] = [f"{above} {cell}".strip() for above, cell in zip(rows[-1], cells, strict=True)]
    return rows


def _heading(lines: list[str], start: int) -> str:
    """The line above, if it stands alone and is short."""
    above = (line for line in reversed(lines[max(start - 6, 0) : start]) if not _RULE.fullmatch(line))
    paragraph = next((list(run) for is_text, run in groupby(above, bool) if is_text), [])
    text = tidy(paragraph[0]).removesuffix(":") if len(paragraph) == 1 else ""
    return text if len(text) <= _LONGEST_HEADING else ""
