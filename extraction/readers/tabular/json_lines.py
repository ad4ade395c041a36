"""JSON Lines, and a JSON array, of names or of records."""

import json
import re
from collections.abc import Iterator
from typing import Any

from suchlike.extraction.aliases import is_alias_header
from suchlike.extraction.inputs import ReadError
from suchlike.extraction.readers.lines import LEFTOVERS, whole_text
from suchlike.extraction.readers.source import InputFile
from suchlike.extraction.readers.tabular.columns import UserTable, document, table_of_records
from suchlike.extraction.records import Document
from suchlike.extraction.text import tidy

_CONTENT = re.compile(r"\S")


def read(source: InputFile) -> Iterator[Document]:
    yield document(source, tables(source), "records")


def tables(source: InputFile) -> list[UserTable]:
    """One table of all the records, and a list for each array of names in them."""
    arrays: list[UserTable] = []
    flat = [dict(_cells(record, "", arrays)) for _, record in values(source)]
    return [table_of_records(flat), *arrays]


def values(source: InputFile) -> Iterator[tuple[int, Any]]:
    """Each value with the line that it starts on. A value may span lines; a sole array gives its items."""
    text = whole_text(source)
    decoder = json.JSONDecoder()
    line = 1
    counted = end = 0
    first = len(text) - len(text.lstrip())
    while content := _CONTENT.search(text, end):
        line += text.count("\n", counted, content.start())
        counted = content.start()
        try:
            value, end = decoder.raw_decode(text, counted)
        except json.JSONDecodeError as error:
            cause = error.msg.removesuffix(" at") + (
                f" on line {error.lineno}" if error.lineno != line else ""
            )
            raise ReadError(f"Line {line} does not start valid JSON ({cause}); mend it.") from error
        except ValueError as error:
            raise ReadError(f"Line {line} starts a value with too long a number; quote it.") from error
        if isinstance(value, list) and counted == first and not _CONTENT.search(text, end):
            yield from ((line, item) for item in value)
        else:
            yield line, value


def _cells(value: Any, path: str, arrays: list[UserTable]) -> Iterator[tuple[str, str]]:
    if isinstance(value, dict):
        for key, inner in value.items():
            yield from _cells(inner, f"{path}.{tidy(key)}" if path else tidy(key), arrays)
    elif isinstance(value, list):
        table = table_of_records([dict(_cells(inner, "", arrays)) for inner in value], path)
        if not is_alias_header(path):
            arrays.append(table)
        if path and table.width == 1:
            yield path, "; ".join(row[0] for row in table.rows)
    elif value is not None:
        yield path, tidy(LEFTOVERS.sub("", value)) if isinstance(value, str) else json.dumps(value)
