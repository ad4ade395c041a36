"""Office files, which are told apart by what their zip or compound file holds."""

import zipfile
from collections.abc import Iterator
from importlib import import_module
from pathlib import Path
from typing import Any

from suchlike.extraction.inputs import NotReadableError, ReadError
from suchlike.extraction.readers.failures import ENCRYPTED, explained, guarded
from suchlike.extraction.readers.source import InputFile, Item
from suchlike.extraction.readers.tabular.columns import UserTable

_WORD, _WORKBOOKS = "documents.word", "tabular.workbooks"
_OPEN_SPREADSHEET = b"application/vnd.oasis.opendocument.spreadsheet"
_OTHER_KIND = "It is an office document of a kind that is not read; save it as docx, xlsx or PDF."


def is_office_file(archive: zipfile.ZipFile) -> bool:
    marks = {"[Content_Types].xml", "xl/workbook.xml", "META-INF/manifest.xml", "Index/Document.iwa"}
    return not marks.isdisjoint(archive.namelist())


def read(source: InputFile) -> Iterator[Item]:
    with source.on_disk() as path:
        yield from read_from(source, path)


def read_from(source: InputFile, path: Path) -> Iterator[Item]:
    yield from _reader(source, path).read(source, path)


def tables(source: InputFile) -> list[UserTable]:
    with source.on_disk() as path:
        found: list[UserTable] = _reader(source, path).tables(source, path)
    return found


def _reader(source: InputFile, path: Path) -> Any:
    module = _zipped_kind(path) if source.head.startswith(b"PK") else _compound_kind(path)
    return import_module(f"{__package__}.{module}")


def _zipped_kind(path: Path) -> str:
    with guarded(zipfile.ZipFile, path) as archive:
        if not is_office_file(archive):
            raise ReadError("It is an archive; give a file with one name on each line, or a table.")
        names = archive.namelist()
        if any(name.startswith("word/document") for name in names):
            return _WORD
        if any(name.startswith("xl/workbook.") for name in names):
            return _WORKBOOKS
        if "mimetype" in names:
            with explained(Exception), archive.open("mimetype") as mimetype:
                if mimetype.read(len(_OPEN_SPREADSHEET)) == _OPEN_SPREADSHEET:
                    return _WORKBOOKS
    raise NotReadableError(_OTHER_KIND)


def _compound_kind(path: Path) -> str:
    """Microsoft's older container, in which Office also wraps a file that it encrypts."""
    import olefile

    with explained(Exception), path.open("rb") as file, olefile.OleFileIO(file) as container:
        if container.exists("EncryptedPackage"):
            raise ReadError(ENCRYPTED)
        if container.exists("WordDocument"):
            raise ReadError("It is in Word's old .doc format, which is not read; save it as .docx.")
        if container.exists("Workbook") or container.exists("Book"):
            return _WORKBOOKS
    raise NotReadableError(_OTHER_KIND)
