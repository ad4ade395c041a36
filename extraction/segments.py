"""Segments: what some files show, as Parquet. A pure function makes one, in any process on any machine."""

from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any

import orjson
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from suchlike.extraction.records import Document, ExtractedList, Fields
from suchlike.extraction.web_address import all_without_secrets, without_secrets

PAGES = pa.schema(
    [
        ("origin", pa.string()),
        ("url", pa.string()),
        ("captured", pa.float64()),
        ("title", pa.string()),
        ("next_url", pa.string()),
        # JSON: a [names, rows] pair for each table that the page's lists were cut from.
        ("fields", pa.large_string()),
        ("is_renewable", pa.bool_()),
    ]
)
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
    ]
)
TRIPLES = pa.schema(
    [
        # An IRI without brackets, a bare name from a triple table, or `_:` and a label unique to the file.
        ("subject", pa.string()),
        ("predicate", pa.string()),
        ("object", pa.string()),
        # Null when the object is a node. For a literal: its language tag in lower case, or empty.
        ("language", pa.string()),
    ]
)
_SCHEMAS = {"pages": PAGES, "lists": LISTS, "triples": TRIPLES}
_ITEMS_PER_ROW_GROUP = 50_000
_SAVED_IN_A_BROWSER = r"(?i)\.(har|mht|mhtml)(\.\w+)?#"


class SegmentWriter:
    """Writes as it goes, so memory stays flat. A segment with no pages, or no triples, has no such files."""

    def __init__(self, folder: Path) -> None:
        self.counts = dict.fromkeys(_SCHEMAS, 0)
        self._folder = folder
        self._writers: dict[str, pq.ParquetWriter] = {}
        self._pages: list[tuple[Any, ...]] = []
        self._lists: list[tuple[Any, ...]] = []
        self._held = 0

    def add_document(self, document: Document) -> None:
        tables: dict[Fields, int] = {}
        for found in document.lists:
            table = None if found.fields is None else tables.setdefault(found.fields, len(tables))
            traits = (found.kind, found.weight, found.heading, found.column, found.template)
            self._lists.append((self.counts["pages"], *traits, found.items, found.links, table, found.rows))
            self._held += len(found.items)
        fields = orjson.dumps([(table.names, table.rows) for table in tables])
        about = (document.origin, document.url, document.captured, document.title, document.next_url)
        self._pages.append((*about, fields, document.is_renewable))
        self.counts["pages"] += 1
        self.counts["lists"] += len(document.lists)
        self._held += 1
        if self._held >= _ITEMS_PER_ROW_GROUP:
            self._flush()

    def add_triples(self, batch: pa.RecordBatch) -> None:
        if batch.num_rows:
            self.counts["triples"] += batch.num_rows
            self._write("triples", batch)

    def close(self) -> None:
        try:
            self._flush()
        finally:
            for writer in self._writers.values():
                writer.close()

    def _flush(self) -> None:
        if not self._pages:
            return
        for name, rows in (("pages", self._pages), ("lists", self._lists)):
            columns = list(zip(*rows, strict=True)) or [()] * len(_SCHEMAS[name])
            self._write(name, pa.record_batch(columns, schema=_SCHEMAS[name]))
            rows.clear()
        self._held = 0

    def _write(self, name: str, batch: pa.RecordBatch) -> None:
        if name not in self._writers:
            self._writers[name] = pq.ParquetWriter(
                self._folder / f"{name}.parquet",
                _SCHEMAS[name],
                compression="zstd",
                write_statistics=False,
                # Names and links repeat too seldom for a dictionary to pay.
                use_dictionary=name == "triples",
                # Large enough that a row group stays dictionary-encoded, which the index builds on.
                dictionary_pagesize_limit=1 << 26,
            )
        self._writers[name].write_batch(batch)


def read_table(segment: Path, name: str, columns: Sequence[str] | None = None) -> pa.Table:
    file = pq.ParquetFile(segment / f"{name}.parquet")
    if name == "triples" or "is_renewable" in pq.read_schema(segment / "pages.parquet").names:
        return file.read(columns)
    return pa.table({column: _from_format_1(file, column) for column in columns or _SCHEMAS[name].names})


def _from_format_1(file: pq.ParquetFile, column: str) -> pa.Array:
    """Those segments hold addresses as they were found, and do not say which captures are renewable."""
    if column == "is_renewable":
        return pc.invert(pc.match_substring_regex(file.read(["origin"])["origin"], _SAVED_IN_A_BROWSER))
    values = file.read([column])[column].combine_chunks()
    if column in ("items", "links"):
        return pa.ListArray.from_arrays(values.offsets, _without_secrets(values.values, column))
    return _without_secrets(values, column) if values.type == pa.string() else values


def _without_secrets(texts: pa.Array, column: str) -> pa.Array:
    encoded = texts.dictionary_encode()
    distinct = encoded.dictionary.to_pylist()
    is_address = column in ("origin", "url", "next_url", "links")
    safe = list(map(without_secrets, distinct)) if is_address else all_without_secrets(distinct)
    return pa.array(safe, pa.string()).take(encoded.indices)


def read_triples(segments: Iterable[Path]) -> Iterator[pa.RecordBatch]:
    for segment in segments:
        file = pq.ParquetFile(segment / "triples.parquet", read_dictionary=TRIPLES.names)
        for group in range(file.num_row_groups):
            yield from file.read_row_group(group).to_batches()


def read_documents(segment: Path) -> Iterator[Document]:
    lists = read_table(segment, "lists")
    bounds = lists["page"].to_numpy().searchsorted
    pages = (page for batch in read_table(segment, "pages").to_batches(64) for page in batch.to_pylist())
    for number, page in enumerate(pages):
        tables = [Fields(*table) for table in orjson.loads(page.pop("fields"))]
        found = []
        for row in lists[bounds(number) : bounds(number + 1)].to_pylist():
            del row["page"]
            table = row.pop("fields")
            found.append(ExtractedList(**row, fields=None if table is None else tables[table]))
        yield Document(found, **page)
