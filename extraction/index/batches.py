"""Hands the rows of segments to tasks by batches of pages, wherever those pages are stored."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import count
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pyarrow as pa

from suchlike.expansion.graphs.adjacency import Array, stable_order
from suchlike.expansion.graphs.id_sets import distinct, pack, places_in, starts_run, unpack
from suchlike.extraction.index.partitions import BuildContext, Scratch, runs_of
from suchlike.extraction.segments import read_row_groups

# A segment that serves more batches is read once and scattered, or all might read all.
_MOST_READERS = 2
_FILES_PER_SENDER = 100_000
_BYTES_PER_FILE = 48 << 20
_NO_BATCH = -1


class PagedTable(NamedTuple):
    """One table of the segments of a layer, whose pages are numbered end to end."""

    name: str
    columns: list[str] | None
    segments: Sequence[Path]
    first_pages: Array
    """Of each segment, and then the number of all."""
    sizes: Array
    """About how many rows or items each page has."""


@dataclass
class PageBatch:
    scratch: Scratch
    table: str
    columns: list[str] | None
    number: int
    pages: Array
    segments: list[tuple[Path, int]]
    """Those that it reads itself, with the number of the first page of each."""

    def read(self) -> pa.Table:
        """The rows in the order of the pages. Their `page` is the position in `pages`."""
        stored = (_rows(self.table, self.columns, *segment) for segment in self.segments)
        scattered = map(pa.table, self.scratch.received(self.table, self.number))
        parts = [self._own(part) for some in (*stored, scattered) for part in some]
        parts.sort(key=lambda part: part["page"][:1].to_pylist())
        rows = pa.concat_tables(parts)
        del parts
        page = rows["page"].to_numpy()
        if np.any(page[1:] < page[:-1]):
            order = stable_order(page)
            # A column at a time, so that the table is not in memory twice.
            for number, name in enumerate(rows.column_names):
                rows = rows.set_column(number, name, rows[name].take(order))
        return rows

    def _own(self, rows: pa.Table) -> pa.Table:
        page = rows["page"].to_numpy()
        starts = np.flatnonzero(starts_run(page))
        places = places_in(self.pages, page[starts]).astype(np.int32)
        page = np.repeat(places, np.diff(starts, append=len(page)))
        rows = rows.set_column(0, "page", pa.array(page))
        return rows if page.min(initial=0) >= 0 else rows.filter(page >= 0)


def regroup(
    work: BuildContext, scratch: Scratch, table: PagedTable, batches: Sequence[Array]
) -> list[PageBatch]:
    found = [
        PageBatch(scratch, table.name, table.columns, number, pages, [])
        for number, pages in enumerate(batches)
    ]
    batch_of = np.full(table.first_pages[-1], _NO_BATCH, np.int32)
    for batch in found:
        batch_of[batch.pages] = batch.number
    wanted = np.flatnonzero(batch_of != _NO_BATCH)
    holder = np.searchsorted(table.first_pages, wanted, side="right") - 1
    segments, readers = unpack(distinct(pack(holder, batch_of[wanted])))
    is_shared = np.bincount(segments, minlength=len(table.segments)) > _MOST_READERS
    for segment, reader in zip(segments.tolist(), readers.tolist(), strict=True):
        if not is_shared[segment]:
            found[reader].segments.append((table.segments[segment], int(table.first_pages[segment])))

    shared, firsts = np.flatnonzero(is_shared), table.first_pages.tolist()
    sizes = np.bincount(holder, table.sizes[wanted], len(is_shared))[shared]
    groups = (
        [(table.segments[n], firsts[n], batch_of[firsts[n] : firsts[n + 1]]) for n in shared[run].tolist()]
        for run in runs_of(sizes, work.task_rows)
    )
    scatterer = _Scatterer(scratch, table.name, table.columns, len(batches))
    work.run(scatterer.scatter, [(sender, group) for sender, group in enumerate(groups) if group])
    return found


@dataclass
class _Scatterer:
    scratch: Scratch
    table: str
    columns: list[str] | None
    batch_count: int

    def scatter(self, sender: int, segments: list[tuple[Path, int, Array]]) -> None:
        """Each segment comes with the number of its first page, and the batch of each of its pages."""
        files = count(sender * _FILES_PER_SENDER)
        held: list[tuple[pa.Table, Array]] = []
        held_bytes = 0
        for segment, first_page, batch_of in segments:
            for rows in _rows(self.table, self.columns, segment, first_page):
                if held_bytes >= _BYTES_PER_FILE:
                    self._send(next(files), held)
                    held, held_bytes = [], 0
                batch = batch_of[rows["page"].to_numpy() - first_page]
                held.append((rows.filter(batch != _NO_BATCH), batch[batch != _NO_BATCH]))
                held_bytes += held[-1][0].nbytes
        self._send(next(files), held)

    def _send(self, file: int, held: list[tuple[pa.Table, Array]]) -> None:
        parts, receivers = zip(*held, strict=True)
        rows = pa.concat_tables(parts)
        self.scratch.scatter(self.table, file, rows, np.concatenate(receivers), self.batch_count, "lz4")


def _rows(table: str, columns: list[str] | None, segment: Path, first_page: int) -> Iterator[pa.Table]:
    for rows in read_row_groups(segment, table, columns):
        yield rows.set_column(0, "page", pa.array(rows["page"].to_numpy() + np.int32(first_page)))
