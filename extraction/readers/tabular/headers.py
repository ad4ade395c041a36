"""Finds the table in a grid of cells as people lay one out: a title, perhaps a header, rows, a total."""

import re
from collections import Counter
from collections.abc import Iterable

from suchlike.expansion.graphs.iris import is_iri
from suchlike.extraction.limits import DOCUMENT_BYTES, too_large
from suchlike.extraction.readers.tabular.columns import (
    NAME_HEADER,
    FirstRow,
    UserTable,
    are_addresses,
    check_size,
    is_value,
)
from suchlike.extraction.text import ends_with_total, tidy

_HEADER_WORDS = re.compile(
    r"(id|sku|code|rank|no|number|item|product|brand|maker|manufacturer|model|category|type|kind|class|group"
    r"|company|organi[sz]ation|person|author|artist|country|city|state|region|capital|place|location|address"
    r"|date|year|price|value|count|amount|population|description|note|comment|status|colou?r|url|link|iri"
    r"|alias|synonym|score|email|symbol|language|genre|team|species|continent|size|area)(e?s)?"
    r"|(categor|compan|countr|cit)ies",
    re.IGNORECASE,
)
_YEAR = re.compile(r"(19|20)\d\d")
_NO_VALUES = frozenset({"-", "–", "—", "n/a", "N/A", "#N/A", "#REF!", "#VALUE!", "#NAME?"})
_NOTES_UNDER_TOTAL = 5
_SAMPLE = 200
_MOST = 0.8


def table_of(grid: Iterable[list[str]], label: str = "") -> UserTable:
    """`label` is what the file or sheet is called: one called "fruits" may have "Fruit" for a header."""
    heading, rows = _under_title(_trimmed_rows(grid), label)
    if len(rows) == 1 and len(rows[0]) > 1:
        if any(is_header_word(cell, len(rows[0])) for cell in rows[0]):
            return UserTable([], rows[0])
        if [is_iri(cell.lstrip("<")) for cell in rows[0]] == [True, False]:
            return UserTable(rows, None, heading)
        return UserTable([[cell] for cell in rows[0] if cell], None, heading)
    used = sorted({column for row in rows for column, cell in enumerate(row) if cell})
    check_size(len(used) * len(rows))
    rows = _above_total([[row[column] if column < len(row) else "" for column in used] for row in rows])
    if len(used) > 1:
        rows = [["" if cell in _NO_VALUES else cell for cell in row] for row in rows]
    if len(rows) < 2:
        return UserTable(rows, None, heading)
    votes = _header_votes(rows[0], rows[1:_SAMPLE], label)
    if votes > 0:
        # Files joined end to end repeat their header.
        return UserTable(
            [row for row in rows if row != rows[0]], rows[0], heading, FirstRow(rows[0], "header")
        )
    is_data = votes < 0 or any("://" in cell for cell in rows[0])
    return UserTable(rows, None, heading, FirstRow(rows[0], "data" if is_data else "either"))


def _above_total(rows: list[list[str]]) -> list[list[str]]:
    """Notes, such as the source of the figures, may follow it with one cell each."""
    for end in range(len(rows), max(len(rows) - _NOTES_UNDER_TOTAL - 1, 0), -1):
        if ends_with_total(rows[max(end - 2, 0) : end]):
            return rows[: end - 1]
        if sum(map(bool, rows[end - 1])) > 1:
            break
    return rows


def is_header(top: list[str], rows: list[list[str]], label: str = "") -> bool:
    """Without a sign either way the row is data: a stray header does less harm than a lost name."""
    return _header_votes(top, rows, label) > 0


def _header_votes(top: list[str], rows: list[list[str]], label: str) -> int:
    votes = 0
    for column, cell in enumerate(top):
        cells = [row[column] for row in rows if column < len(row) and row[column] and row != top]
        if not cell or not cells:
            continue
        if cell in cells:
            votes -= 1
        elif is_header_word(cell, len(top)) or f"{cell.lower().removesuffix('s')}s" == label.lower():
            votes += 2
        elif are_addresses(cells):
            votes += -1 if are_addresses([cell]) else 2
        elif sum(map(is_value, cells)) >= _MOST * len(cells):
            # A year heads a column as often as it fills one.
            votes += 2 if not is_value(cell) else 0 if _YEAR.fullmatch(cell) else -1
        elif len(top) > 1 and all(other[0].isupper() and not other.isupper() for other in cells):
            votes += "".join(top).islower()
    return votes


def is_header_word(cell: str, width: int) -> bool:
    words = cell.replace("_", " ").strip("#:. ").split()
    if len(words) == 2 and NAME_HEADER.fullmatch(words[1]):
        # "Product name", but not "Microsoft Word".
        return words[1].lower() == "name" and (width > 1 or bool(_HEADER_WORDS.fullmatch(words[0])))
    return len(words) == 1 and bool(NAME_HEADER.fullmatch(words[0]) or _HEADER_WORDS.fullmatch(words[0]))


def _under_title(grid: list[list[str]], label: str) -> tuple[str, list[list[str]]]:
    """The title, if there is one, and the filled rows below it and below any row of group names."""
    rows = [row for row in grid if row]
    counts = [len(row) - row.count("") for row in rows[:_SAMPLE]]
    first = next((number for number, row in enumerate(rows[:3]) if "name" in map(str.lower, row)), 0)
    if not first and counts and Counter(counts).most_common(1)[0][0] > 1:
        first = next(number for number, count in enumerate(counts) if count > 1)
        is_set_apart = not grid[grid.index(rows[first]) - 1] or "".join(rows[0]).startswith("#")
        # Otherwise a lone cell is a name with nothing said about it.
        if not is_set_apart and not is_header(rows[first], rows[first + 1 : _SAMPLE], label):
            first = 0
    return next(filter(None, rows[0])).lstrip("# ") if first else "", rows[first:]


def _trimmed_rows(grid: Iterable[list[str]]) -> list[list[str]]:
    rows, cells, size = [], 0, 0
    for row in grid:
        check_size(cells := cells + len(row) + 1)
        if (size := size + sum(map(len, row))) > DOCUMENT_BYTES:
            raise too_large(DOCUMENT_BYTES)
        row = list(map(tidy, row))
        while row and not row[-1]:
            row.pop()
        rows.append(row)
    return rows
