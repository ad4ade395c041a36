"""Pages in the index, and which capture of an address counts."""

from collections.abc import Iterable, Sequence

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from suchlike.expansion.graphs.adjacency import Array, Column, Layer
from suchlike.expansion.graphs.vocabulary import hash_texts
from suchlike.extraction.index.strings import hash_strings
from suchlike.extraction.web_address import as_requested

NO_ADDRESS = hash_texts([b""])[0]
PAGE_COLUMNS = ["origin", "url", "captured", "title", "next_url", "is_renewable"]


def segment_hashes(names: Iterable[str]) -> Array:
    return hash_texts([name.encode() for name in names])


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
    """Marks the pages that count: in a live segment's highest layer, and not an older capture of an address.

    A saved file has no capture time and replaces nothing, as its address is only what it claims:
    every page of a listing may name the first as canonical. Nor does a capture that is not renewable.
    """
    url, captured, origin, renewable = (
        Column(layers, f"page.{name}").whole() for name in ("url", "captured", "origin", "renewable")
    )
    parts = []
    for layer in reversed(layers):
        parts.append(np.isin(layer["page.segment"], live_segments))
        live_segments = np.setdiff1d(live_segments, layer["page.segment"])
    live = np.concatenate(parts[::-1])
    dated = np.flatnonzero(live & renewable & ~np.isnan(captured) & (url != NO_ADDRESS))
    dated = dated[np.lexsort((origin[dated], captured[dated], url[dated]))]
    live[dated[:-1][url[dated[:-1]] == url[dated[1:]]]] = False
    return live
