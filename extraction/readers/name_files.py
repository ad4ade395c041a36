"""Files that people hand over beside their sources: seeds, term lists and gold."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from suchlike.extraction.inputs import Part, ReadError, ReadOptions, Skips
from suchlike.extraction.readers.failures import detail, explained
from suchlike.extraction.readers.formats import require_text, table_format
from suchlike.extraction.readers.source import InputFile, open_part
from suchlike.extraction.readers.tabular.columns import UserTable
from suchlike.extraction.readers.tabular.headers import is_header_word


def read_names(
    path: Path, first_row: str | None = None, notify: Callable[[str], None] = lambda _: None
) -> list[str]:
    """The distinct names in a file with one on each line, or in a table's column of names.

    `first_row` is "header" or "data". Without it, a guess is told to `notify`, and a doubt is an error.
    """
    if first_row not in (None, "header", "data"):
        raise ReadError(f'The first row is "header" or "data", not {first_row!r}.')
    with _opened(path) as source:
        tables = [table for table in table_format(source).function("tables")(source) if table.rows]
    largest = max(tables, key=lambda table: len(table.rows), default=None)
    names: list[str] = []
    for table in tables:
        # Further lists under other headings count, but not a second table of something else.
        if largest and table.header == largest.header:
            table = _settled(table, first_row, notify, is_first=not names)
            column = table.name_column()
            cells = [row[column] for row in table.rows if row[column]]
            if table.header and len(cells) > 1 and len(set(cells)) == 1:
                raise ReadError(f'Every row says "{detail(cells[0])}"; give a table with a column of names.')
            names += cells
    if not names:
        raise ReadError("It holds no names; put one on each line.")
    return list(dict.fromkeys(names))


def _settled(
    table: UserTable, choice: str | None, notify: Callable[[str], None], is_first: bool
) -> UserTable:
    top = table.first_row
    # In a text of several lists, only the first starts at the first row.
    if top is None or not (is_first or top.guess != "data"):
        return table
    body = table.rows if top.guess == "header" else table.rows[1:]
    if choice:
        return UserTable(body, top.cells) if choice == "header" else UserTable([top.cells, *body])
    shown = f'first row, "{detail(", ".join(filter(None, top.cells)))}",'
    if top.guess == "either":
        raise ReadError(f"Its {shown} could be a header; say with --first-row header or --first-row data.")
    if top.guess == "header":
        notify(f"The {shown} was taken for a header. If it holds a name, use --first-row data.")
    elif any(is_header_word(cell, table.width) for cell in top.cells):
        notify(f"The {shown} was taken for data. If it is a header, use --first-row header.")
    return table


def read_json_lines(path: Path) -> Iterator[tuple[int, Any]]:
    """Each value, after the number of its line."""
    from suchlike.extraction.readers.tabular.json_lines import values

    with _opened(path) as source:
        require_text(source)
        yield from values(source)


@contextmanager
def _opened(path: Path) -> Iterator[InputFile]:
    with explained(), open_part(Part(path), ReadOptions(), Skips()) as source:
        yield source
