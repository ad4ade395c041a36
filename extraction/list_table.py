"""Lists as a segment stores them, and as objects."""

from collections.abc import Mapping, Sequence
from typing import Any

import orjson
import pyarrow as pa

from suchlike.extraction.records import ExtractedList, Fields

MARKUP_PER_BATCH = 4 << 20
"""Enough that numpy's cost per call is small, and little enough to stay in the processor's caches."""
OTHER_NAMES = pa.map_(pa.string(), pa.string())
LISTS = pa.schema(
    [
        ("page", pa.int32()),
        ("kind", pa.string()),
        ("weight", pa.float32()),
        ("heading", pa.string()),
        ("column", pa.string()),
        ("template", pa.string()),
        ("items", pa.list_(pa.string())),
        ("links", pa.list_(pa.string())),
        ("fields", pa.int32()),
        ("rows", pa.list_(pa.int32())),
        ("longer", OTHER_NAMES),
        ("aliases", OTHER_NAMES),
    ]
)


def to_table(pages: Mapping[int, Sequence[ExtractedList]]) -> tuple[pa.Table, dict[int, bytes]]:
    """The lists of the pages, which are given by their numbers; and each page's fields as JSON."""
    rows, fields = [], {}
    for page, lists in pages.items():
        tables: dict[Fields, int] = {}
        for found in lists:
            table = None if found.fields is None else tables.setdefault(found.fields, len(tables))
            traits = (found.kind, found.weight, found.heading, found.column, found.template)
            rows.append(
                (page, *traits, found.items, found.links, table, found.rows, found.longer, found.aliases)
            )
        fields[page] = orjson.dumps([(table.names, table.rows) for table in tables])
    return pa.table(list(zip(*rows, strict=True)) or [()] * len(LISTS), schema=LISTS), fields


def from_table(lists: pa.Table, fields: bytes | str) -> list[ExtractedList]:
    """Of one page."""
    tables = [Fields(*table) for table in orjson.loads(fields)]
    found = []
    row: dict[str, Any]
    for row in lists.select(LISTS.names[1:]).to_pylist():
        table = row.pop("fields")
        row |= {column: dict(row[column]) for column in ("longer", "aliases")}
        found.append(ExtractedList(**row, fields=None if table is None else tables[table]))
    return found


def bare_lists(lists: pa.Table) -> list[ExtractedList]:
    """Without their fields and other names, which take the longest to read."""
    return [
        ExtractedList(**row)
        for row in lists.select(["items", "links", "kind", "weight", "template"]).to_pylist()
    ]
