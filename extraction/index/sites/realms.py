"""Hands the snippets of a layer's segments to `find_site_sets`, some whole realms at a time.

A realm is a host, or else the folder or archive that was added. No set reaches beyond one, so a layer can
be built from its own realms alone.
"""

import re
from collections.abc import Iterator, Sequence
from pathlib import Path
from urllib.parse import unquote

import numpy as np
import pyarrow as pa

from suchlike.expansion.graphs.adjacency import Array, stable_order
from suchlike.extraction.arrays import encode
from suchlike.extraction.index.sites.addresses import WEB_PREFIX
from suchlike.extraction.index.sites.finder import SiteSets, find_site_sets
from suchlike.extraction.segments import read_snippets

_BATCH_ROWS = 500_000
# A larger realm is cut into runs of addresses, which bounds the memory.
_LARGEST_BATCH_ROWS = 3_000_000
_WEB_PREFIX = re.compile(WEB_PREFIX)


class Realms:
    """`pages` are those of the `segments`, end to end. `roots` has the source of each segment."""

    def __init__(
        self, segments: Sequence[Path], roots: Sequence[str], counts: Sequence[int], pages: pa.Table
    ) -> None:
        self._segments, self._pages = segments, pages
        self._first_pages = np.cumsum([0, *counts])
        self.rows = np.concatenate(
            [
                np.bincount(read_snippets(segment, ["page"])["page"].to_numpy(), minlength=count)
                for segment, count in zip(segments, counts, strict=True)
            ]
        )
        """How many snippets each page has."""
        self._origins = pages["origin"].to_pylist()
        sources = (root for root, count in zip(roots, counts, strict=True) for _ in range(count))
        placed = list(map(_place, pages["url"].to_pylist(), self._origins, sources))
        self.names = [realm for realm, _ in placed]
        self._addresses = [address for _, address in placed]

    def site_sets(self, live: Array) -> Iterator[SiteSets]:
        """The sets of the pages that `live` marks. Their order does not depend on the segments'."""
        chosen = np.flatnonzero(live & (self.rows > 0)).tolist()
        chosen.sort(key=lambda page: (self.names[page], self._addresses[page], self._origins[page]))
        for batch in self._batches(np.array(chosen, np.int64)):
            addresses, realms = (
                [column[page] for page in batch.tolist()] for column in (self._addresses, self.names)
            )
            urls = self._pages["url"].take(batch).combine_chunks()
            found = find_site_sets(self._snippets(batch), addresses, realms, urls)
            found.about = found.about.set_column(
                0, "page", pa.array(batch[found.about["page"].to_numpy()], pa.int32())
            )
            yield found

    def _batches(self, pages: Array) -> Iterator[Array]:
        realm = encode(pa.array([self.names[page] for page in pages.tolist()], pa.string()))[0]
        rows = self.rows[pages]
        before = np.cumsum(rows) - rows
        start = before[np.searchsorted(realm, realm)]
        is_large = np.bincount(realm, rows)[realm] > _BATCH_ROWS
        keys = (start // _BATCH_ROWS, realm * is_large, (before - start) // _LARGEST_BATCH_ROWS)
        cuts = np.flatnonzero(np.any([np.diff(key) for key in keys], axis=0)) + 1
        return (batch for batch in np.split(pages, cuts) if len(batch))

    def _snippets(self, pages: Array) -> pa.Table:
        place = np.full(len(self.rows), -1, np.int32)
        place[pages] = np.arange(len(pages))
        tables = []
        for number in np.unique(np.searchsorted(self._first_pages, pages, side="right") - 1).tolist():
            table = read_snippets(self._segments[number])
            page = place[table["page"].to_numpy() + self._first_pages[number]]
            table = table.set_column(0, "page", pa.array(page))
            tables.append(table if page.min() >= 0 else table.filter(page >= 0))
        tables.sort(key=lambda table: table["page"][0].as_py())
        whole = pa.concat_tables(tables)
        page = whole["page"].to_numpy()
        return whole if np.all(page[1:] >= page[:-1]) else whole.take(stable_order(page))


def _place(url: str | None, origin: str, source: str) -> tuple[str, str]:
    """A page's realm, and its address in the form in which links are compared with it."""
    if url:
        address = unquote(_WEB_PREFIX.sub("", url))
        host = re.split("[/?#]", address, maxsplit=1)[0]
        return host, address if address != host else f"{host}/"
    origin, source = origin.replace("\\", "/"), source.replace("\\", "/").rstrip("/")
    if source and origin.startswith((f"{source}/", f"{source}#")):
        return source, source + origin[len(source) :].replace("#", "/", 1)
    return origin.rpartition("/")[0] or "/", origin
