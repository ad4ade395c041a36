"""A user's own table or list, and the lists of names in its columns."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Literal

from suchlike.extraction.aliases import read_aliases
from suchlike.extraction.inputs import NotReadableError, ReadError
from suchlike.extraction.limits import TABLE_CELLS
from suchlike.extraction.readers.source import InputFile
from suchlike.extraction.records import Document, ExtractedList, Fields
from suchlike.extraction.text import is_figure

NAME_HEADER = re.compile(
    r"\b(names?|terms?|labels?|titles?|entity|entities|seeds?|(key)?words?|nom|nombre|nome|naam|titel)\b"
    r"|名称|名字|姓名|名前|название",
    re.IGNORECASE,
)
_FLAGS = frozenset({"true", "false", "yes", "no", "n/a", "null"})
_ADDRESS = re.compile(r"<?https?://\S+")
_SENTENCE = re.compile(r"\S+ \S+ \S+ .*[a-z]{4}[.!?:;,]$|[。；]|.{8}，.{8}")
_NAME_WORDS = 10
_LINE_WORDS = 7
_NAME_LENGTH = 100
_INTRODUCTION = 200
_MOST = 0.7
_SAMPLE = 500
_OTHER_COLUMN_WEIGHT = 0.7


@dataclass(frozen=True)
class FirstRow:
    """A first row in a format that does not mark its header, and what it looks like."""

    cells: list[str]
    guess: Literal["header", "data", "either"]


@dataclass
class UserTable:
    rows: list[list[str]]
    """Cells that have been through `tidy`, as many in each row."""
    header: list[str] | None = None
    heading: str = ""
    first_row: FirstRow | None = None

    @property
    def width(self) -> int:
        return len(self.rows[0]) if self.rows else 0

    def sample(self, column: int) -> list[str]:
        cells = [row[column] for row in self.rows if row[column]]
        return cells[:: len(cells) // _SAMPLE + 1]

    def name_column(self) -> int:
        """The column headed like one of names, or else the first whose names mostly differ."""

        def fitness(column: int) -> tuple[bool, ...]:
            cells = self.sample(column)
            header = self.header[column].replace("_", " ") if self.header else ""
            differ = len(set(cells)) >= _MOST * len(cells)
            # Labels that repeat are classes, such as CITY, and the names are beside them.
            header = "" if "label" in header.lower() and not differ else header
            return (
                bool(cells),
                len(set(cells)) > 1,
                bool(NAME_HEADER.fullmatch(header)),
                2 * len(cells) >= min(len(self.rows), _SAMPLE),
                are_names(cells),
                bool(NAME_HEADER.search(header)),
                header.lower().split()[-1:] not in (["id"], ["sku"], ["code"]),
                differ,
            )

        return max(range(self.width), key=fitness)


def table_of_records(records: list[dict[str, str]], heading: str = "") -> UserTable:
    keys = list(dict.fromkeys(key for record in records for key in record))
    check_size(len(keys) * len(records))
    rows = [[record.get(key, "") for key in keys] for record in records if record]
    return UserTable(rows, keys if any(keys) else None, heading)


def check_size(cells: int) -> None:
    if cells > TABLE_CELLS:
        raise ReadError(
            f"It has more than {TABLE_CELLS:,} cells; split it, or keep only the columns of names."
        )


def is_value(cell: str) -> bool:
    """A figure or a flag, as against a name."""
    return cell.lower() in _FLAGS or is_figure(cell)


def are_names(cells: list[str]) -> bool:
    return bool(cells) and sum(map(_is_name, cells)) >= _MOST * len(cells)


def document(
    source: InputFile, tables: Iterable[UserTable], kind: str, prose: Sequence[str] = ()
) -> Document:
    lists = [found for table in tables if table.rows for found in _lists(table, kind, source.stem)]
    if not lists and not prose:
        raise NotReadableError("It holds no list of names; put one name on each line, or names in a column.")
    lists.sort(key=lambda found: -found.weight)
    read_aliases(lists)
    return Document(lists, source.origin, source.url, title=source.stem, prose=list(prose))


def are_notes(tables: list[UserTable]) -> bool:
    """Whether they are mostly prose, if with the odd list."""
    leads = [row[0] for table in tables for row in table.rows]
    names = sum(
        len(lead)
        for lead in leads
        if lead.count(" ") < _LINE_WORDS and not _SENTENCE.search(lead[-_NAME_LENGTH:])
    )
    prose = sum(map(len, leads)) - names
    return prose > _INTRODUCTION + names / 2


def _is_name(cell: str) -> bool:
    is_short = len(cell) <= _NAME_LENGTH and cell.count(" ") < _NAME_WORDS
    return is_short and not (is_value(cell) or _ADDRESS.fullmatch(cell) or _SENTENCE.search(cell))


def _lists(table: UserTable, kind: str, default_heading: str) -> Iterable[ExtractedList]:
    columns = range(table.width)
    main = table.name_column()
    header = [(table.header and table.header[column]) or f"column {column + 1}" for column in columns]
    fields = Fields(header, table.rows) if table.width > 1 else None
    link = next((column for column in columns if are_addresses(table.sample(column))), None)
    for column in columns:
        cells = table.sample(column)
        # Part numbers and years are names where the header says so.
        is_declared = column == main and NAME_HEADER.fullmatch(header[column]) and any(map(is_value, cells))
        if not (is_declared or are_names(cells)):
            continue
        first_rows: dict[str, int] = {}
        for number, row in enumerate(table.rows):
            if row[column]:
                first_rows.setdefault(row[column], number)
        if len(first_rows) < 2:
            continue
        rows = list(first_rows.values())
        yield ExtractedList(
            items=list(first_rows),
            links=[
                (table.rows[row][link].strip("<>") or None) if link is not None and column == main else None
                for row in rows
            ],
            kind=kind,
            weight=1.0 if column == main else _OTHER_COLUMN_WEIGHT,
            heading=table.heading or default_heading,
            column=table.header[column] if table.header else "",
            fields=fields,
            rows=rows if fields else [],
        )


def are_addresses(cells: list[str]) -> bool:
    return bool(cells) and all(map(_ADDRESS.fullmatch, cells))
