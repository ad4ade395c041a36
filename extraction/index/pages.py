"""Pages in the index: which capture of an address counts, and which pages and lists form one listing."""

from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from suchlike.expansion.graphs.adjacency import Array, Column, Layer
from suchlike.expansion.graphs.vocabulary import hash_texts
from suchlike.extraction.index.strings import hash_strings
from suchlike.extraction.web_address import as_requested

_NO_ADDRESS = hash_texts([b""])[0]


def segment_hashes(segments: Sequence[Path]) -> Array:
    return hash_texts([segment.name.encode() for segment in segments])


def page_arrays(pages: pa.Table, segment_of_page: Array) -> dict[str, Array]:
    # Saved pages of unknown address are taken to be one site per folder or archive.
    host = pc.replace_substring_regex(pages["url"], r"^[^/]*//(?:www\.)?([^/?#]*).*$", r"\1")
    folder = pc.replace_substring_regex(pages["origin"], r"(?s)#.*$|[^/\\#]*$", "", max_replacements=1)
    return {
        "page.segment": segment_of_page,
        "page.site": hash_strings(pc.coalesce(host, folder)),
        "page.origin": hash_strings(pages["origin"]),
        "page.url": _address_hashes(pages["url"]),
        "page.next": _address_hashes(pages["next_url"]),
        "page.captured": pages["captured"].fill_null(np.nan).to_numpy(),
        "page.renewable": pages["is_renewable"].to_numpy(),
    }


def _address_hashes(urls: pa.ChunkedArray) -> Array:
    # A page may spell its address otherwise than the links to it do.
    spelled = pa.array([as_requested(url) if url else "" for url in urls.to_pylist()], pa.string())
    # Sites redirect freely between these forms. A `#/` or `#!` fragment is a route, so it stays.
    return hash_strings(
        pc.replace_substring_regex(spelled, r"^https?://(?:www\.)?|/?(?:#(?:[^/!].*)?)?$", "")
    )


def live_pages(layers: Sequence[Layer], live_segments: Array) -> Array:
    """A mask of the pages that count: in a live segment, and not an older capture of an address.

    A saved file has no capture time and replaces nothing, as its address is only what it claims:
    every page of a listing may name the first as canonical. Nor does a capture that is not renewable.
    """
    segment, url, captured, origin, renewable = (
        Column(layers, f"page.{name}").whole()
        for name in ("segment", "url", "captured", "origin", "renewable")
    )
    live = np.isin(segment, live_segments)
    dated = np.flatnonzero(live & renewable & ~np.isnan(captured) & (url != _NO_ADDRESS))
    dated = dated[np.lexsort((origin[dated], captured[dated], url[dated]))]
    live[dated[:-1][url[dated[:-1]] == url[dated[1:]]]] = False
    return live


def next_page_links(layers: Sequence[Layer], live: Array) -> Array:
    """Rows of (page, the page that it names as next), among live pages."""
    url, following, origin = (Column(layers, f"page.{name}").whole() for name in ("url", "next", "origin"))
    starts = np.flatnonzero(live & (following != _NO_ADDRESS))
    targets = np.flatnonzero(live & np.isin(url, following[starts]))
    targets = targets[np.lexsort((origin[targets], url[targets]))]
    starts = starts[np.isin(following[starts], url[targets])]
    return np.column_stack((starts, targets[np.searchsorted(url[targets], following[starts])]))


class Piece(NamedTuple):
    row: int
    page: int
    template: str
    heading: str
    content: int


def join_listings(pieces: Sequence[Piece], links: Array, page_order: Array) -> list[list[int]]:
    """Groups of rows that are one list, each in reading order. `page_order` breaks ties between pages."""
    places = _places(links, page_order)
    by_template = defaultdict(list)
    for piece in sorted(pieces, key=lambda piece: places[piece.page]):
        if piece.template:
            by_template[places[piece.page][0], piece.template].append(piece)
    groups = (group for alike in by_template.values() for group in _one_per_page(alike))
    # A menu also recurs on every page, but says the same each time.
    return [
        [piece.row for piece in group]
        for group in groups
        if len({piece.page for piece in group}) > 1
        and 2 * len({piece.content for piece in group}) > len(group)
    ]


def _one_per_page(alike: list[Piece]) -> list[list[Piece]]:
    """Where a page uses one template for several lists, the headings say which continues which."""
    if len({piece.page for piece in alike}) == len(alike):
        return [alike]
    by_heading = defaultdict(list)
    for piece in alike:
        by_heading[piece.heading].append(piece)
    return [group for group in by_heading.values() if len({piece.page for piece in group}) == len(group)]


def _places(links: Array, page_order: Array) -> dict[int, tuple[int, int]]:
    """For each linked page: a number for its listing, and its place in reading order."""
    following = dict(links.tolist())
    linked = np.unique(links)
    # First pages come first; whatever is left after them lies on a cycle.
    starts = linked[np.lexsort((page_order[linked], np.isin(linked, links[:, 1])))]
    places: dict[int, tuple[int, int]] = {}
    for start in starts.tolist():
        chain: dict[int, None] = {}
        page = start
        while page is not None and page not in places and page not in chain:
            chain[page] = None
            page = following.get(page)
        listing = places[page][0] if page in places else start
        for member in chain:
            places[member] = (listing, len(places))
    return places
