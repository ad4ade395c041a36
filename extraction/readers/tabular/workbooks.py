"""Spreadsheets of Excel and LibreOffice."""

import re
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import datetime
from pathlib import Path

from python_calamine import CalamineSheet, CalamineWorkbook, PasswordError, SheetTypeEnum, SheetVisibleEnum

from suchlike.extraction.inputs import NotReadableError, ReadError
from suchlike.extraction.readers.failures import ENCRYPTED, damaged, guarded
from suchlike.extraction.readers.source import InputFile, Item
from suchlike.extraction.readers.tabular.columns import UserTable, document
from suchlike.extraction.readers.tabular.headers import table_of
from suchlike.extraction.readers.tabular.triples import read_triples, sampled, triple_layout

_NOTES = re.compile(r"notes?|read ?me|about|info|instructions|metadata", re.IGNORECASE)
# What the programs call a new sheet, in their commonest languages.
_UNNAMED = re.compile(
    r"(sheet|tabelle|feuil(le)?|hoja|foglio|blad|planilha|arkusz|лист|工作表)\s*\d*", re.IGNORECASE
)
_SPARSE = "A cell lies very far from the rest of its sheet; delete it, or save as CSV."
_EXACT_INTEGERS = 1 << 53


def read(source: InputFile, path: Path) -> Iterator[Item]:
    found = []
    has_triples = False
    for title, sheet in _sheets(source, path):
        sample, rows = sampled(enumerate(sheet, 1))
        if any(map(any, sample)) and (layout := triple_layout(source, sample)):
            has_triples = True
            yield from read_triples(source, rows, layout)
        else:
            found.append(_table((row for _, row in rows), title))
    try:
        yield document(source, found, "table")
    except NotReadableError:
        if not has_triples:
            raise


def tables(source: InputFile, path: Path) -> list[UserTable]:
    return [_table(sheet, title) for title, sheet in _sheets(source, path)]


def _table(rows: Iterator[list[str]], title: str) -> UserTable:
    table = table_of(rows, title)
    table.heading = table.heading or ("" if _UNNAMED.fullmatch(title) else title)
    return table


def _sheets(source: InputFile, path: Path) -> Iterator[tuple[str, Iterator[list[str]]]]:
    if zipfile.is_zipfile(path):
        with guarded(zipfile.ZipFile, path) as archive:
            source.allowance.spend(sum(member.file_size for member in archive.infolist()))
    # Given a path, calamine would go by its suffix.
    with path.open("rb") as file, _explained():
        workbook = CalamineWorkbook.from_filelike(file)
    sheets = [sheet for sheet in workbook.sheets_metadata if sheet.typ == SheetTypeEnum.WorkSheet]
    for sheet in sheets:
        if (len(sheets) > 1 and _NOTES.fullmatch(sheet.name)) or sheet.visible != SheetVisibleEnum.Visible:
            source.skips.add("hidden sheets and sheets of notes", f"{source.origin}#{sheet.name}")
            continue
        with _explained():
            cells = workbook.get_sheet_by_name(sheet.name, load_merged_cells=False)
        yield sheet.name, _rows(cells)


def _rows(sheet: CalamineSheet) -> Iterator[list[str]]:
    """Without the empty cells at their ends, which one stray cell far to the right would add to each."""
    for cells in sheet.iter_rows() if sheet.height else ():
        width = len(cells) - cells.count("")
        if cells[:width].count(""):
            width = next(place for place in range(len(cells), 0, -1) if cells[place - 1] != "")
        yield list(map(_text, cells[:width]))


@contextmanager
def _explained() -> Iterator[None]:
    try:
        yield
    except PasswordError as error:
        raise ReadError(ENCRYPTED) from error
    except (KeyboardInterrupt, SystemExit):
        raise
    # A panic of Rust's is no `Exception`.
    except BaseException as error:
        is_sparse = "Cell limit" in str(error)
        raise (ReadError(_SPARSE) if is_sparse else damaged(error)) from error


def _text(value: object) -> str:
    if isinstance(value, datetime):
        return value.isoformat(" ").removesuffix(" 00:00:00")
    if isinstance(value, float) and value.is_integer() and abs(value) < _EXACT_INTEGERS:
        return str(int(value))
    return str(value)
