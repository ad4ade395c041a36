"""Files that people hand over beside their sources: seeds, term lists and gold."""

import re
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from suchlike.extraction.aliases import is_alias_header, split_aliases
from suchlike.extraction.inputs import Part, ReadError, ReadOptions, Skips
from suchlike.extraction.readers.failures import detail, explained
from suchlike.extraction.readers.formats import require_text, table_format
from suchlike.extraction.readers.lines import LEFTOVERS
from suchlike.extraction.readers.source import InputFile, open_part
from suchlike.extraction.readers.tabular.columns import UserTable
from suchlike.extraction.readers.tabular.headers import is_header_word
from suchlike.extraction.readers.term_formats import Notify, Term, find_reader, unguarded
from suchlike.extraction.text import tidy

_IRI = re.compile(r"<(\w+:[^<>]+)>|((?:https?://|urn:)\S+)")
_LITERAL = re.compile(r'"(.+)"(?:@[\w-]+|\^\^\S+)?')
_KEY_HEADER = re.compile(r"(id|item|concept|entity|resource|subject|s)?", re.IGNORECASE)
_PLAIN_SEPARATOR = re.compile(r"[|;]")


def read_names(path: Path, first_row: str | None = None, notify: Notify = lambda _: None) -> list[str]:
    return list(dict.fromkeys(term.name for term in read_terms(path, first_row, notify)))


def read_terms(path: Path, first_row: str | None = None, notify: Notify = lambda _: None) -> list[Term]:
    """The distinct names in a list, a table or another program's term list, with any aliases and IRIs.

    `first_row` is "header" or "data". Without it, a guess is told to `notify`, and a doubt is an error.
    """
    if first_row not in (None, "header", "data"):
        raise ReadError(f'The first row is "header" or "data", not {first_row!r}.')
    with _opened(path) as source:
        if reader := find_reader(source):
            terms = _distinct(reader(source, notify))
        else:
            tables = [table for table in table_format(source).function("tables")(source) if table.rows]
            terms = _distinct(_in_tables(tables, first_row, notify))
    if not terms:
        raise ReadError("It holds no names; put one on each line.")
    return terms


def _distinct(terms: Iterable[Term]) -> list[Term]:
    """Rows with one IRI are of one thing, and so are those with one name and no IRI."""
    things: dict[tuple[str | None, str], dict[str, None]] = {}
    for name, aliases, iri in terms:
        if name := _clean(name):
            names = things.setdefault((iri, "" if iri else name), {})
            names |= dict.fromkeys(filter(None, (name, *map(_clean, aliases))))
    return [Term(name, tuple(aliases), iri) for (iri, _), (name, *aliases) in things.items()]


def _clean(name: str) -> str:
    return tidy(LEFTOVERS.sub("", name))


def _in_tables(tables: list[UserTable], first_row: str | None, notify: Notify) -> list[Term]:
    header = max(tables, key=lambda table: len(table.rows)).header if tables else None
    # Further lists under other headings count, but not a second table of something else.
    taken = [table for table in tables if table.header == header]
    terms: list[Term] = []
    for table in taken:
        terms += _in_table(_with_iris_apart(_settled(table, first_row, notify, is_first=not terms)))
    if left_out := sum(table.header != header and len(table.rows) > 1 for table in tables):
        notify(f"Tables with other columns than the largest were left out: {left_out:,}.")
    if len(taken) > 1 and all(table.heading for table in taken):
        notify(f'Headings, such as "{detail(taken[0].heading)}", were not taken for names.')
    is_list = all(table.width == 1 for table in taken)
    if is_list and 2 * sum(", " in term.name for term in terms) > len(terms) > 1:
        notify("Each line was taken for one name. If its commas part synonyms, call the file synonyms.txt.")
    return terms


def _with_iris_apart(table: UserTable) -> UserTable:
    """An editor may have turned the tab between an IRI and its label into spaces."""
    if table.width == 1 and all(_IRI.match(cell) and " " in cell for (cell,) in table.rows):
        return UserTable([cell.split(" ", 1) for (cell,) in table.rows])
    return table


def _in_table(table: UserTable) -> Iterator[Term]:
    header = table.header or [""] * table.width
    filled = [column for column in range(table.width) if table.sample(column)]
    iris = next((column for column in filled if _are_iris(table, column, header[column])), None)
    others = [column for column in filled if column != iris and is_alias_header(header[column])]
    if not (candidates := [column for column in filled if column != iris and column not in others]):
        candidates, iris, others = filled, None, []
    if not candidates:
        return
    narrowed = [[row[column] for column in candidates] for row in table.rows]
    main = candidates[UserTable(narrowed, [header[column] for column in candidates]).name_column()]
    rows = [row for row in table.rows if row[main]]
    if table.header and len(rows) > 1 and len({row[main] for row in rows}) == 1:
        raise ReadError(f'Every row says "{detail(rows[0][main])}"; give a table with a column of names.')
    # Where cells are cut by bars or semicolons, a comma belongs to a name.
    is_plain = any(_PLAIN_SEPARATOR.search(row[column]) for row in rows for column in others)
    split = _PLAIN_SEPARATOR.split if is_plain else split_aliases
    for row in rows:
        name, iri = unguarded(row[main]), None if iris is None else _IRI.fullmatch(row[iris])
        if iri and (literal := _LITERAL.fullmatch(name)):
            name = literal[1].replace('\\"', '"')
        aliases = tuple(alias for column in others for alias in split(unguarded(row[column])))
        yield Term(name, aliases, iri[1] or iri[2] if iri else None)


def _are_iris(table: UserTable, column: int, header: str) -> bool:
    """Other columns of addresses are links, which many things may share."""
    cells = table.sample(column)
    if header.lower() in ("iri", "uri"):
        return any(map(_IRI.fullmatch, cells))
    is_key = column == 0 and table.width == 2 and bool(_KEY_HEADER.fullmatch(header))
    return all(map(_IRI.fullmatch, cells)) and (is_key or cells[0].startswith("<"))


def _settled(table: UserTable, choice: str | None, notify: Notify, is_first: bool) -> UserTable:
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
