"""One layer of the entity–list graph. `expansion.list_graph` says what each array means."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from suchlike.expansion.graphs.adjacency import Array, Column, Layer, pack_rows
from suchlike.expansion.graphs.site_sets import TRAITS
from suchlike.expansion.graphs.vocabulary import MISSING, Vocabulary
from suchlike.extraction.index.members import Members, intern_names, intern_parts
from suchlike.extraction.index.other_names import key_hashes, other_name_arrays
from suchlike.extraction.index.pages import (
    Piece,
    join_listings,
    live_pages,
    next_page_links,
    page_arrays,
    segment_hashes,
)
from suchlike.extraction.index.sites.finder import SiteSets
from suchlike.extraction.index.sites.realms import Realms
from suchlike.extraction.index.strings import hash_strings, intern
from suchlike.extraction.segments import read_table

_PAGE_COLUMNS = ["origin", "url", "captured", "title", "next_url", "is_renewable"]
_LIST_COLUMNS = ["page", "kind", "weight", "heading", "column", "template"]


def build_list_layer(
    segments: Sequence[Path], below: Sequence[Layer], live: Sequence[Path], sources: Sequence[str] = ()
) -> Layer | None:
    """The layer for `segments`, on top of `below`. `live` names every segment that still counts.

    `sources` has the path that was added for each segment; without it each folder is a realm. None if a
    listing or realm in `below` has gained or lost a page: only a full build can gather it again.
    """
    pages, lists, realms, arrays = _read_pages_and_lists(segments, sources or [""] * len(segments))
    layers = [*below, arrays]
    first_page = len(Column(below, "page.url"))
    is_live = live_pages(layers, segment_hashes(live))
    links = next_page_links(layers, is_live)
    settled = links.min(axis=1) < first_page
    arrays["listing.links"] = links[~settled]
    arrays["page.realm"] = hash_strings(pa.array(realms.names, pa.string())) * (
        is_live[first_page:] & (realms.rows > 0)
    )
    if below and not (
        np.array_equal(links[settled], below[0]["listing.links"])
        and _leaves_realms_alone(below[0]["page.realm"], is_live[:first_page], arrays["page.realm"])
    ):
        return None

    site_sets = list(realms.site_sets(is_live[first_page:]))
    members = _read_members(segments, site_sets, below, arrays)
    about = pa.concat_tables([lists, *(sets.about for sets in site_sets)], promote_options="permissive")
    entity_hashes = Vocabulary(layers, "entity").hashes
    rows = became = np.arange(len(about))
    if not settled.all():
        contents = members.sums(entity_hashes[members.entity])
        page_order = Column(layers, "page.origin").whole()
        rows, became, members = _join(
            lists, members, contents, links[~settled] - first_page, page_order[first_page:]
        )
    members = members.without_repeats()

    # Lists that agree in every spelling, link and place are stored once; the statistics deal with the rest.
    _, kept, variant = np.unique(members.exact_hashes(layers), return_index=True, return_inverse=True)
    members = members.of_lists(kept)
    first_list = len(Column(below, "list.content"))
    owners = members.owners + np.int32(first_list)
    arrays["list.content"] = members.sums(entity_hashes[members.entity])
    arrays |= pack_rows(
        "members",
        first_list + len(kept),
        owners,
        entity=members.entity,
        spelling=members.spelling,
        link=members.link,
        repeats=members.repeats,
    )
    arrays |= pack_rows("holders", len(entity_hashes), members.entity, list=owners, link=members.link)
    arrays |= _occurrences(pages, about.take(rows), rows >= len(lists), below)
    arrays["occurrence.list"] = (variant + first_list).astype(np.int32)
    arrays |= other_name_arrays(segments, [sets.longer for sets in site_sets], became, layers)
    return arrays | _site_arrays(site_sets)


def _leaves_realms_alone(old_realms: Array, still_live: Array, new_realms: Array) -> bool:
    """Realms are zero for the pages that take no part in site sets."""
    return (
        bool(still_live[old_realms != 0].all()) and not np.isin(old_realms, new_realms[new_realms != 0]).any()
    )


def _read_pages_and_lists(
    segments: Sequence[Path],
    sources: Sequence[str],
) -> tuple[pa.Table, pa.Table, Realms, dict[str, Array]]:
    pages = [read_table(segment, "pages", _PAGE_COLUMNS) for segment in segments]
    counts = [len(table) for table in pages]
    lists = []
    for segment, first in zip(segments, np.cumsum([0, *counts]).tolist(), strict=False):
        table = read_table(segment, "lists", _LIST_COLUMNS)
        lists.append(table.set_column(0, "page", pc.add(table["page"], first)))
    all_pages = pa.concat_tables(pages)
    arrays = page_arrays(all_pages, np.repeat(segment_hashes(segments), counts))
    realms = Realms(segments, sources, counts, all_pages)
    return all_pages, pa.concat_tables(lists), realms, arrays


def _read_members(
    segments: Sequence[Path], site_sets: Sequence[SiteSets], below: Sequence[Layer], arrays: dict[str, Array]
) -> Members:
    """Those of the pages' lists, then of the site sets. Adds their vocabularies to `arrays`."""
    sizes, items = _read_nested(segments, "items")
    repeats = [np.ones(sum(map(len, items)), np.uint8), *(sets.repeats for sets in site_sets)]
    spelling, entity = intern_names([*items, *(sets.items for sets in site_sets)], below, arrays)
    links = [*_read_nested(segments, "links")[1], *(sets.links for sets in site_sets)]
    all_sizes = np.concatenate([*sizes, *(sets.sizes for sets in site_sets)]).astype(np.int64)
    return Members(
        all_sizes, spelling, entity, intern_parts("link", links, below, arrays), np.concatenate(repeats)
    )


def _read_nested(segments: Sequence[Path], column: str) -> tuple[list[Array], list[pa.DictionaryArray]]:
    """Encoding segment by segment keeps only each one's distinct strings in memory."""
    sizes, encoded = [], []
    for segment in segments:
        nested = read_table(segment, "lists", [column])[column]
        sizes.append(pc.list_value_length(nested).to_numpy())
        encoded.append(pc.list_flatten(nested).cast(pa.large_string()).combine_chunks().dictionary_encode())
    return sizes, encoded


def _join(
    lists: pa.Table, members: Members, contents: Array, links: Array, page_order: Array
) -> tuple[Array, Array, Members]:
    """Joins each listing's pieces. Gives the rows that remain, which each row became, and their members."""
    rows = np.flatnonzero(np.isin(lists["page"].to_numpy(), links))
    columns = (lists[name].take(rows).to_pylist() for name in ("page", "template", "heading"))
    pieces = list(map(Piece, rows.tolist(), *columns, contents[rows].tolist()))
    leader, place = np.arange(len(contents)), np.zeros(len(contents), int)
    for group in join_listings(pieces, links, page_order):
        leader[group], place[group] = group[0], np.arange(len(group))
    leaders, owner = np.unique(leader, return_inverse=True)
    joined = members.of_lists(np.lexsort((place, leader)))
    joined.sizes = np.bincount(owner, members.sizes, len(leaders)).astype(np.int64)
    return leaders, owner, joined


def _occurrences(
    pages: pa.Table, lists: pa.Table, is_site_set: Array, below: Sequence[Layer]
) -> dict[str, Array]:
    texts = {
        "page.address": pc.coalesce(pages["url"], pages["origin"]),
        "page.title": pages["title"],
        "occurrence.heading": lists["heading"],
        "occurrence.column": lists["column"],
        "occurrence.kind": lists["kind"],
        "site_set.scope": lists["scope"].filter(is_site_set)
        if is_site_set.any()
        else pa.chunked_array([], pa.string()),
    }
    chunks = [chunk.cast(pa.large_string()) for column in texts.values() for chunk in column.chunks]
    ids, arrays = intern("text", pa.chunked_array(chunks, pa.large_string()), below)
    arrays |= zip(texts, np.split(ids, np.cumsum([len(column) for column in texts.values()])), strict=False)
    arrays["occurrence.page"] = (lists["page"].to_numpy() + len(Column(below, "page.url"))).astype(np.int32)
    arrays["occurrence.weight"] = lists["weight"].to_numpy().astype(np.float32)
    site_set = len(Column(below, "site_set.scope")) + np.cumsum(is_site_set) - 1
    arrays["occurrence.site_set"] = np.where(is_site_set, site_set, MISSING).astype(np.int32)
    return arrays


def _site_arrays(site_sets: Sequence[SiteSets]) -> dict[str, Array]:
    """Mentions go by the hash of a name's key, as another layer may hold the entity."""
    mentioned, place = np.unique(key_hashes(sets.mentions["name"] for sets in site_sets), return_inverse=True)
    counts = np.concatenate([np.empty(0), *(sets.mentions["count"].to_numpy() for sets in site_sets)])
    return {
        "site_set.traits": np.concatenate([np.empty(0, TRAITS), *(sets.traits for sets in site_sets)]),
        "mentions.hashes": mentioned,
        "mentions.count": np.bincount(place, counts).astype(np.int32),
    }
