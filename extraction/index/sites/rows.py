"""The snippets of some whole sites, as numbered columns."""

import numpy as np
import pyarrow as pa

from suchlike.expansion.graphs.adjacency import Array
from suchlike.expansion.graphs.vocabulary import MISSING
from suchlike.extraction.arrays import (
    byte_lengths,
    compact,
    earliest,
    encode,
    factorize,
    narrowed,
    pick,
    release_memory,
    text_hashes,
)
from suchlike.extraction.index.sites.addresses import (
    filing_levels,
    link_fragments,
    link_targets,
    pages_at,
    split_sites,
    target_folders,
)
from suchlike.extraction.snippet_table import Role


class SiteRows:
    """A row per snippet, page by page. Slots, paths and the numbers within a page never span two sites."""

    def __init__(self, snippets: dict[str, pa.ChunkedArray], addresses: list[str], realms: list[str]) -> None:
        """Takes each column out of `snippets` as it is read, so that its memory can go."""

        def numbers(name: str) -> Array:
            return np.concatenate([chunk.to_numpy() for chunk in snippets.pop(name).chunks])

        def strings(name: str) -> tuple[Array, pa.Array]:
            ids, distinct = encode(snippets.pop(name))
            release_memory()
            return narrowed(ids), distinct.cast(pa.large_string())

        self.addresses = addresses
        self.page, self.role = narrowed(numbers("page")), numbers("role")
        self.titles = np.flatnonzero(self.has(Role.TITLE | Role.LINE))
        """Each page's first row."""
        # The first row is a title, which has no style, so zero still means none.
        self.style = narrowed(factorize(numbers("style")))
        self.label, self.labels = strings("label")
        self.heading, self.headings = strings("heading")
        self.group, self.outer_group = self._throughout(numbers("group"), numbers("outer_group"))
        self.section, self.outer_section, self.record = self._throughout(
            numbers("section"), numbers("outer_section"), numbers("record")
        )
        self.link, self.links = strings("link")
        self._follow_links(realms)
        release_memory()
        self.site = narrowed(self.page_site)[self.page]
        self.slot, self.path = (narrowed(factorize(self.site, numbers(name))) for name in ("slot", "path"))
        self._read_texts(snippets.pop("text"))

    def __len__(self) -> int:
        return len(self.page)

    def has(self, roles: int) -> Array:
        """Marks the rows that have all of the `roles`."""
        mask: Array = self.role & roles == roles
        return mask

    def _read_texts(self, texts: pa.ChunkedArray) -> None:
        """Each site has its own. Zero is kept for no text."""
        first = earliest(self.site, np.concatenate(list(map(text_hashes, texts.chunks))))
        once, text = compact(first, len(self))
        self.text, self.text_site = text + 1, np.append(self.site[:1], self.site[once])
        self.texts = pa.concat_arrays([pa.array([""], pa.large_string()), pick(texts, once)])

    def _throughout(self, *columns: Array) -> list[Array]:
        """Numbers within a page, with each page's moved past those of the pages before it."""
        low = np.min([np.minimum.reduceat(column, self.titles) for column in columns], axis=0)
        high = np.max([np.maximum.reduceat(column, self.titles) for column in columns], axis=0)
        ends = np.cumsum(high - low + 1, dtype=np.int64)
        dtype = np.int32 if ends[-1] <= np.iinfo(np.int32).max else np.int64
        shifts = (ends - 1 - high).astype(dtype)[self.page]
        release_memory()
        return [np.add(column, shifts, out=column.astype(dtype, copy=False)) for column in columns]

    def _follow_links(self, realms: list[str]) -> None:
        linked = np.flatnonzero(self.link)
        pages = self.page[linked]
        self.link_fragment, self.fragments = link_fragments(self.links)
        ends = byte_lengths(self.links) - byte_lengths(self.fragments)[self.link_fragment]
        target, targets = link_targets(self.addresses, realms, pages, self.link[linked], self.links, ends)
        self.target_folder, self.folders = encode(target_folders(targets))
        reached = pages_at(targets, self.addresses)[target]
        realm = encode(pa.array(realms, pa.string()))[0]
        reached[realm[reached] != realm[pages]] = MISSING
        self.target = np.full(len(self), MISSING, np.int32)
        self.target_page = np.full(len(self), MISSING, self.page.dtype)
        self.target[linked], self.target_page[linked] = target, reached
        known = reached != MISSING
        folders = split_sites(self.addresses, realms, pages[known], reached[known])
        self.page_site = factorize(realm, encode(pa.array(folders, pa.string()))[0])
        self.levels, beginnings = filing_levels(self.addresses, folders)
        self.beginnings = pa.array(beginnings, pa.large_string())
