"""The snippets of some whole sites, as numbered columns."""

import numpy as np
import pyarrow as pa

from suchlike.expansion.graphs.adjacency import Array
from suchlike.expansion.graphs.vocabulary import MISSING
from suchlike.extraction.arrays import encode, factorize
from suchlike.extraction.index.sites.addresses import filing_levels, link_targets, pages_at, split_sites
from suchlike.extraction.snippet_table import Role


class SiteRows:
    """A row per snippet, page by page. Slots, paths and the numbers within a page never span two sites."""

    def __init__(self, snippets: pa.Table, addresses: list[str], realms: list[str]) -> None:
        def numbers(name: str) -> Array:
            column: Array = snippets[name].to_numpy()
            return column

        def strings(name: str) -> tuple[Array, pa.Array]:
            return encode(snippets[name].cast(pa.large_string()))

        self.addresses = addresses
        self.page, self.role, self.style = numbers("page"), numbers("role"), numbers("style")
        self.text, self.texts = strings("text")
        self.link, self.links = strings("link")
        self.label, self.labels = strings("label")
        self.heading, self.headings = strings("heading")
        self.titles = np.flatnonzero(self.has(Role.TITLE | Role.LINE))
        """Each page's first row."""
        self._follow_links(realms)
        self.site = self.page_site[self.page]
        self.slot, self.path = (factorize(self.site, numbers(name)) for name in ("slot", "path"))
        self.group, self.outer_group, self.section, self.outer_section, self.record = (
            self.page.astype(np.int64) << 32 | numbers(name).view(np.uint32)
            for name in ("group", "outer_group", "section", "outer_section", "record")
        )

    def __len__(self) -> int:
        return len(self.page)

    def has(self, roles: int) -> Array:
        """Marks the rows that have all of the `roles`."""
        mask: Array = self.role & roles == roles
        return mask

    def _follow_links(self, realms: list[str]) -> None:
        linked = np.flatnonzero(self.link)
        pages = self.page[linked]
        target, self.targets = link_targets(self.addresses, realms, pages, self.link[linked], self.links)
        reached = pages_at(self.targets, self.addresses)[target]
        realm = encode(pa.array(realms, pa.string()))[0]
        reached[realm[reached] != realm[pages]] = MISSING
        self.target, self.target_page = np.full((2, len(self)), MISSING, np.int32)
        self.target[linked], self.target_page[linked] = target, reached
        known = reached != MISSING
        folders = split_sites(self.addresses, realms, pages[known], reached[known])
        self.page_site = factorize(realm, encode(pa.array(folders, pa.string()))[0])
        self.levels, beginnings = filing_levels(self.addresses, folders)
        self.beginnings = pa.array(beginnings, pa.large_string())
