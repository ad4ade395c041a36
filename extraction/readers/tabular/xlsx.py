"""Excel workbooks. They are recognised among zip files."""

import re
import warnings
import zipfile
from collections.abc import Iterator
from datetime import datetime
from functools import partial
from pathlib import Path

import openpyxl

from suchlike.extraction.inputs import NotReadableError
from suchlike.extraction.readers.failures import guarded
from suchlike.extraction.readers.source import InputFile, Item
from suchlike.extraction.readers.tabular.columns import UserTable, document
from suchlike.extraction.readers.tabular.headers import table_of
from suchlike.extraction.readers.tabular.triples import read_triples, sampled, triple_layout

_NOTES = re.compile(r"notes?|read ?me|about|info|instructions|metadata", re.IGNORECASE)


def read_workbook(source: InputFile, path: Path) -> Iterator[Item]:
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


def tables(source: InputFile) -> list[UserTable]:
    with source.on_disk() as path:
        return [_table(sheet, title) for title, sheet in _sheets(source, path)]


def _table(rows: Iterator[list[str]], title: str) -> UserTable:
    table = table_of(rows, title)
    table.heading = table.heading or ("" if title.startswith("Sheet") else title)
    return table


def _sheets(source: InputFile, path: Path) -> Iterator[tuple[str, Iterator[list[str]]]]:
    with guarded(zipfile.ZipFile, path) as archive:
        source.allowance.spend(sum(member.file_size for member in archive.infolist()))
    with path.open("rb") as file:
        # It warns of the styles and extensions that it drops, which hold no names.
        warnings.filterwarnings("ignore", category=UserWarning, module="openpyxl")
        workbook = guarded(openpyxl.load_workbook, file, read_only=True, data_only=True, keep_links=False)
        for sheet in workbook.worksheets:
            is_notes = len(workbook.worksheets) > 1 and _NOTES.fullmatch(sheet.title)
            if is_notes or sheet.sheet_state != "visible":
                source.skips.add("hidden sheets and sheets of notes", f"{source.origin}#{sheet.title}")
                continue
            # Some programs record the wrong size, and the rows beyond it would be lost.
            sheet.reset_dimensions()
            rows = iter(partial(guarded, next, sheet.iter_rows(values_only=True), None), None)
            yield sheet.title, (list(map(_text, row)) for row in rows)


def _text(value: object) -> str:
    if isinstance(value, datetime):
        return value.isoformat(" ").removesuffix(" 00:00:00")
    return "" if value is None else str(value)
