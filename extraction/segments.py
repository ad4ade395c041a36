"""Segments: what some files show, as Parquet. A pure function makes one, in any process on any machine."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from suchlike.expansion.graphs.adjacency import Array
from suchlike.extraction.list_table import LISTS, MARKUP_PER_BATCH, OTHER_NAMES, from_table, to_table
from suchlike.extraction.records import Document, PageRows, ParsedPage
from suchlike.extraction.snippet_table import SNIPPETS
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
PROSE = pa.schema(
    [
        ("page", pa.int32()),
        # One paragraph.
        ("text", pa.large_string()),
        # Whether it is from a web page, and not from a text file or another document.
        ("is_web", pa.bool_()),
    ]
)
_SCHEMAS = {"pages": PAGES, "lists": LISTS, "snippets": SNIPPETS, "prose": PROSE, "triples": TRIPLES}
_ITEMS_PER_ROW_GROUP = 50_000
# In the other tables, zstd alone is quicker and about as small.
_ENCODINGS: dict[str, dict[str, Any]] = {"triples": {"use_dictionary": True}}
_PAGE_FILE = r"(?i)\.(x?html?|md|markdown)(\.\w+)?$"
_DOCUMENT_FILE = re.compile(r"(?i)\.(md|markdown|pdf|docx)(\.\w+)?$")
_SAVED_IN_A_BROWSER = r"(?i)\.(har|mht|mhtml)(\.\w+)?#"


class SegmentWriter:
    """Writes as it goes, so memory stays flat. A segment with no pages, or no triples, has no such files."""

    def __init__(self, folder: Path) -> None:
        self.counts = dict.fromkeys([*_SCHEMAS, "web_prose"], 0)
        """Rows, but bytes of the prose."""
        self._folder = folder
        self._writers: dict[str, pq.ParquetWriter] = {}
        # What is held for the next batch, by page number.
        self._pages: dict[int, Document] = {}
        self._parsed: dict[int, ParsedPage] = {}
        self._found: dict[int, PageRows] = {}
        self._items = self._text_bytes = 0

    def add_document(self, document: Document) -> None:
        self._pages[self.counts["pages"]] = document
        self.counts["pages"] += 1
        self._items += 1 + sum(len(found.items) for found in document.lists)
        self._text_bytes += sum(map(len, document.prose)) + len(
            document.markup.html if document.markup else b""
        )
        if self._items >= _ITEMS_PER_ROW_GROUP or self._text_bytes >= MARKUP_PER_BATCH:
            self._flush()

    def add_page(self, page: ParsedPage) -> None:
        """Its lists are found together with those of the pages around it."""
        self._parsed[self.counts["pages"]] = page
        self.add_document(page.document)

    def add_rows(self, document: Document, rows: PageRows) -> None:
        """A page that has been extracted already. A writer takes either such pages or parsed ones."""
        self._found[self.counts["pages"]] = rows
        self._items += rows.snippets.num_rows
        self.add_document(replace(document, markup=None))

    def add_triples(self, batch: pa.RecordBatch) -> None:
        if batch.num_rows:
            self.counts["triples"] += batch.num_rows
            self._write("triples", batch)

    def copy_texts(self, segment: Path, pages: Sequence[int]) -> None:
        """The snippets and prose of another segment's `pages`, which are all of this one's, in order."""
        snippets = read_snippets(segment).to_batches()
        for batches, add in ((snippets, self._add_snippets), (read_prose(segment), self._add_prose)):
            for batch in batches:
                page = pc.index_in(batch["page"], pa.array(pages, pa.int32()))
                add(batch.set_column(0, "page", page).filter(page.is_valid()))

    def _add_prose(self, batch: pa.RecordBatch | pa.Table) -> None:
        if batch.num_rows:
            sizes = pc.binary_length(batch["text"])
            self.counts["prose"] += pc.sum(sizes).as_py()
            self.counts["web_prose"] += pc.sum(sizes.filter(batch["is_web"]), min_count=0).as_py()
            self._write("prose", batch)

    def _add_snippets(self, batch: pa.RecordBatch | pa.Table) -> None:
        if batch.num_rows:
            self.counts["snippets"] += batch.num_rows
            self._write("snippets", batch)

    def close(self) -> None:
        try:
            self._flush()
        finally:
            for writer in self._writers.values():
                writer.close()

    def _flush(self) -> None:
        pages, parsed, ready = self._pages, self._parsed, self._found
        self._pages, self._parsed, self._found, self._items, self._text_bytes = {}, {}, {}, 0, 0
        if not pages:
            return
        if paragraphs := [(number, text, False) for number, page in pages.items() for text in page.prose]:
            self._add_prose(pa.record_batch(list(zip(*paragraphs, strict=True)), schema=PROSE))
        lists, fields = to_table({number: page.lists for number, page in pages.items()})
        if markups := {number: page.markup for number, page in pages.items() if page.markup}:
            from suchlike.extraction.html.elements import Elements
            from suchlike.extraction.html.finder import find_lists
            from suchlike.extraction.html.snippets import find_snippets

            elements = Elements.of(markups.values())
            snippets, prose = map(pa.table, find_snippets(markups, elements))
            self._add_texts(snippets, prose, pages)
            if parsed:
                found, found_fields = find_lists(
                    list(parsed.values()), elements if len(parsed) == len(markups) else None
                )
                found = found.set_column(0, "page", pa.array(parsed, pa.int32()).take(found["page"]))
                lists = _in_order(lists, found)
                fields.update(zip(parsed, found_fields, strict=True))
        if ready:
            ready_fields, *tables = zip(*ready.values(), strict=True)
            ready_lists, snippets, prose = (_numbered(each, ready) for each in tables)
            self._add_texts(snippets, prose, pages)
            lists = _in_order(lists, ready_lists)
            fields.update(zip(ready, ready_fields, strict=True))
        rows = [
            (
                page.origin,
                page.url,
                page.captured,
                page.title,
                page.next_url,
                fields[number],
                page.is_renewable,
            )
            for number, page in pages.items()
        ]
        self._write("pages", pa.record_batch(list(zip(*rows, strict=True)), schema=PAGES))
        self._write("lists", lists)
        self.counts["lists"] += lists.num_rows

    def _add_texts(self, snippets: pa.Table, prose: pa.Table, pages: dict[int, Document]) -> None:
        self._add_snippets(snippets)
        from_web = [number for number, page in pages.items() if not _DOCUMENT_FILE.search(page.origin)]
        is_web = pc.is_in(prose["page"], pa.array(from_web, prose["page"].type))
        self._add_prose(prose.append_column("is_web", is_web).cast(PROSE))

    def _write(self, name: str, batch: pa.RecordBatch | pa.Table) -> None:
        if name not in self._writers:
            self._writers[name] = pq.ParquetWriter(
                self._folder / f"{name}.parquet",
                _SCHEMAS[name],
                compression="zstd",
                write_statistics=False,
                # Large enough that a row group stays dictionary-encoded, which the index builds on.
                dictionary_pagesize_limit=1 << 26,
                **_ENCODINGS.get(name, {"use_dictionary": False}),
            )
        self._writers[name].write(batch)


def _numbered(tables: Sequence[pa.Table], pages: Iterable[int]) -> pa.Table:
    """One table of those of several pages."""
    page = np.fromiter(pages, np.int32).repeat(list(map(len, tables)))
    return pa.concat_tables(tables).set_column(0, "page", pa.array(page)).combine_chunks()


def _in_order(lists: pa.Table, more: pa.Table) -> pa.Table:
    return pa.concat_tables([lists, more]).sort_by("page") if lists.num_rows else more


def _open(path: Path, **settings: Any) -> pq.ParquetFile:
    # Reading ahead in threads is meant for object stores, and triples the cost of a small file.
    return pq.ParquetFile(path, pre_buffer=False, **settings)


def read_table(segment: Path, name: str, columns: Sequence[str] | None = None) -> pa.Table:
    file = _open(segment / f"{name}.parquet")
    return _read(file, name, range(file.num_row_groups), columns)


def read_row_groups(segment: Path, name: str, columns: Sequence[str] | None = None) -> Iterator[pa.Table]:
    """At least one, so that the columns are known."""
    file = _open(segment / f"{name}.parquet")
    for group in range(max(file.num_row_groups, 1)):
        yield _read(file, name, range(group, min(group + 1, file.num_row_groups)), columns)


def _read(file: pq.ParquetFile, name: str, groups: range, columns: Sequence[str] | None) -> pa.Table:
    # Work is spread over processes, and each of Arrow's threads would keep memory of its own.
    if name == "triples" or file.schema_arrow.names == _SCHEMAS[name].names:
        return file.read_row_groups(groups, columns, use_threads=False)
    rows = file.read_row_groups(groups, columns and [*{*columns, "origin"} & {*file.schema_arrow.names}])
    return pa.table({column: _from_format_1(rows, column) for column in columns or _SCHEMAS[name].names})


def page_sizes(segment: Path, count: int) -> tuple[Array, Array]:
    """For each of its `count` pages: about how many items its lists have, and how many snippets."""
    file = _open(segment / "lists.parquet")
    lists = np.bincount(file.read(["page"], use_threads=False)["page"].to_numpy(), minlength=count)
    column = file.schema_arrow.get_field_index("items")
    items = sum(
        file.metadata.row_group(group).column(column).num_values for group in range(file.num_row_groups)
    )
    snippets = np.bincount(read_snippets(segment, ["page"])["page"].to_numpy(), minlength=count)
    return lists * items // max(file.metadata.num_rows, 1), snippets


def _from_format_1(rows: pa.Table, column: str) -> pa.Array:
    """Those segments hold addresses as they were found, and lack a few columns."""
    if column == "is_renewable":
        return pc.invert(pc.match_substring_regex(rows["origin"], _SAVED_IN_A_BROWSER))
    if column in ("longer", "aliases"):
        return pa.repeat(pa.scalar([], OTHER_NAMES), len(rows))
    values = rows[column].combine_chunks()
    if column in ("items", "links"):
        return pa.ListArray.from_arrays(values.offsets, _without_secrets(values.values, column))
    return _without_secrets(values, column) if values.type == pa.string() else values


def _without_secrets(texts: pa.Array, column: str) -> pa.Array:
    encoded = texts.dictionary_encode()
    distinct = encoded.dictionary.to_pylist()
    is_address = column in ("origin", "url", "next_url", "links")
    safe = list(map(without_secrets, distinct)) if is_address else all_without_secrets(distinct)
    return pa.array(safe, pa.string()).take(encoded.indices)


def read_snippets(segment: Path, columns: Sequence[str] | None = None) -> pa.Table:
    """A segment of the user's own lists has none, and nor has one of format 1."""
    if not (path := segment / "snippets.parquet").exists():
        return SNIPPETS.empty_table().select(columns or SNIPPETS.names)
    return _open(path).read(columns, use_threads=False)


def read_prose(segment: Path) -> Iterator[pa.RecordBatch]:
    """A few megabytes at a time."""
    if (path := segment / "prose.parquet").exists():
        file = _open(path)
        for group in range(file.num_row_groups):
            yield from file.read_row_group(group).to_batches()


def holds_unread_pages(segment: Path) -> bool:
    """Whether it is of format 1 and was made from HTML or Markdown, which would now give snippets."""
    if not _is_format_1(segment):
        return False
    pages, lists = (_open(segment / f"{name}.parquet") for name in ("pages", "lists"))
    signs = (
        pc.match_substring_regex(pages.read(["origin"])["origin"], _PAGE_FILE),
        pages.read(["url"])["url"].is_valid(),
        pc.not_equal(lists.read(["template"])["template"], ""),
    )
    return any(pc.any(sign).as_py() for sign in signs)


def _is_format_1(segment: Path) -> bool:
    return "is_renewable" not in pq.read_schema(segment / "pages.parquet").names


def read_triples(segment: Path, groups: Iterable[int] | None = None) -> Iterator[pa.RecordBatch]:
    file = _open(segment / "triples.parquet", read_dictionary=TRIPLES.names)
    for group in range(file.num_row_groups) if groups is None else groups:
        yield from file.read_row_group(group, use_threads=False).to_batches()


def triple_groups(segment: Path) -> list[int]:
    """How many triples each row group has."""
    about = pq.read_metadata(segment / "triples.parquet")
    return [about.row_group(group).num_rows for group in range(about.num_row_groups)]


def read_documents(segment: Path) -> Iterator[Document]:
    lists = read_table(segment, "lists")
    bounds = lists["page"].to_numpy().searchsorted
    pages = (page for batch in read_table(segment, "pages").to_batches(64) for page in batch.to_pylist())
    for number, page in enumerate(pages):
        found = from_table(lists[bounds(number) : bounds(number + 1)], page.pop("fields"))
        yield Document(found, **page)
