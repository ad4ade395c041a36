"""Spreadsheets in each of their formats. The fixtures were saved by LibreOffice."""

import io
import zipfile
from datetime import date
from pathlib import Path

import openpyxl
import pytest

from suchlike.extraction.inputs import ReadError
from suchlike.extraction.readers import read_names
from tests.extraction.readers.samples import reading, saved, workbook, zipped

FIXTURES = Path(__file__).parents[2] / "fixtures" / "workbooks"
CITIES = ["Oslo", "Köln", "Plzeň", "Tromsø"]
ROWS = [["name", "zip", "founded"], *([city, 150, date(1990, 1, 2)] for city in CITIES)]
STRICT = {
    b"schemas.openxmlformats.org/spreadsheetml/2006/main": b"purl.oclc.org/ooxml/spreadsheetml/main",
    b"schemas.openxmlformats.org/officeDocument/2006/": b"purl.oclc.org/ooxml/officeDocument/",
}


def rewritten(book, changes):
    with zipfile.ZipFile(io.BytesIO(book)) as archive:
        members = {name: archive.read(name) for name in archive.namelist()}
    for old, new in changes.items():
        assert any(old in content for content in members.values())
        members = {name: content.replace(old, new) for name, content in members.items()}
    return zipped(members)


BOOKS = {
    "escapes.xlsx": rewritten(workbook(A=ROWS), {b"Oslo": b"Oslo_x000D_", b"Troms": b"Tr_x006F_ms"}),
    "strict.xlsx": rewritten(workbook(A=ROWS), STRICT),
    "wrong-size.xlsx": rewritten(workbook(A=ROWS), {b"A1:C5": b"A1:A2"}),
    "misnamed.xls": workbook(A=ROWS),
    "text.xls": "\n".join("\t".join(map(str, row)) for row in ROWS),
    "cities.xls": (FIXTURES / "cities.xls").read_bytes(),
    "cities.ods": (FIXTURES / "cities.ods").read_bytes(),
}


@pytest.mark.parametrize("name", BOOKS)
def test_each_format_gives_the_same_cells(tmp_path, name):
    cities = reading(tmp_path, name, BOOKS[name]).lists[0]
    assert cities.items == read_names(tmp_path / name) == CITIES
    assert {"150", "1990-01-02"} <= set(cities.fields.rows[0])


def with_a_stray_cell(place):
    book = openpyxl.load_workbook(io.BytesIO(workbook(A=[["name"], *([f"Town {n}"] for n in range(700))])))
    book.active[place] = "x"
    book.save(buffer := io.BytesIO())
    return buffer.getvalue()


def test_a_stray_cell_does_not_fill_the_rows_between(tmp_path):
    assert len(read_names(saved(tmp_path, "a.xlsx", with_a_stray_cell("XFD3")))) == 700
    with pytest.raises(ReadError, match="very far"):
        reading(tmp_path, "b.xlsx", with_a_stray_cell("XFD1048576"))
