"""One layer of the entity–list graph. `expansion.list_graph` says what each array means."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from suchlike.expansion.graphs.adjacency import Array, Column, Layer, pack_rows, spans, stable_order
from suchlike.expansion.graphs.vocabulary import MISSING, Vocabulary
from suchlike.expansion.names import name_keys
from suchlike.extraction.index.pages import (
    Piece,
    join_listings,
    live_pages,
    next_page_links,
    page_arrays,
    segment_hashes,
)
from suchlike.extraction.index.strings import intern, intern_few_repeats
from suchlike.extraction.segments import read_table

_PAGE_COLUMNS = ["origin", "url", "captured", "title", "next_url", "is_renewable"]
_LIST_COLUMNS = ["page", "kind", "weight", "heading", "column", "template"]
_BATCH = 1 << 18


@dataclass
class _Members:
    """The items of all lists, end to end."""

    sizes: Array
    spelling: Array
    entity: Array
    link: Array

    @property
    def owners(self) -> Array:
        return np.repeat(np.arange(len(self.sizes), dtype=np.int32), self.sizes)

    def pick(self, entries: Array, sizes: Array) -> "_Members":
        return _Members(sizes, self.spelling[entries], self.entity[entries], self.link[entries])

    def of_lists(self, lists: Array) -> "_Members":
        starts = np.cumsum(self.sizes) - self.sizes
        return self.pick(spans(starts[lists], self.sizes[lists]), self.sizes[lists])

    def sums(self, values: Array) -> Array:
        """Per list, the sum of its entries' hashes, which wraps around."""
        running = np.concatenate([np.zeros(1, np.uint64), np.cumsum(values)])
        ends = np.cumsum(self.sizes)
        return running[ends] - running[ends - self.sizes]  # type: ignore[no-any-return]


def build_list_layer(segments: Sequence[Path], below: Sequence[Layer], live: Sequence[Path]) -> Layer | None:
    """The layer for `segments`, on top of `below`. `live` names every segment that still counts.

    None if a listing in `below` has gained or lost a page: only a full build can join it again.
    """
    pages, lists, arrays = _read_pages_and_lists(segments)
    layers = [*below, arrays]
    first_page = len(Column(below, "page.url"))
    links = next_page_links(layers, live_pages(layers, segment_hashes(live)))
    settled = links.min(axis=1) < first_page
    if below and not np.array_equal(links[settled], below[0]["listing.links"]):
        return None
    arrays["listing.links"] = links[~settled]

    members = _read_members(segments, below, arrays)
    entity_hashes = Vocabulary(layers, "entity").hashes
    rows = np.arange(len(lists))
    if not settled.all():
        contents = members.sums(entity_hashes[members.entity])
        page_order = Column(layers, "page.origin").whole()
        rows, members = _join(lists, members, contents, links[~settled] - first_page, page_order[first_page:])
    members = _without_repeats(members)

    # Lists that agree in every spelling, link and place are stored once; the statistics deal with the rest.
    _, kept, variant = np.unique(_exact_hashes(members, layers), return_index=True, return_inverse=True)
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
    )
    arrays |= pack_rows("holders", len(entity_hashes), members.entity, list=owners, link=members.link)
    arrays |= _occurrences(pages, lists.take(rows), below)
    arrays["occurrence.list"] = (variant + first_list).astype(np.int32)
    return arrays


def _read_pages_and_lists(segments: Sequence[Path]) -> tuple[pa.Table, pa.Table, dict[str, Array]]:
    pages = [read_table(segment, "pages", _PAGE_COLUMNS) for segment in segments]
    counts = [len(table) for table in pages]
    lists = []
    for segment, first in zip(segments, np.cumsum([0, *counts]).tolist(), strict=False):
        table = read_table(segment, "lists", _LIST_COLUMNS)
        lists.append(table.set_column(0, "page", pc.add(table["page"], first)))
    all_pages = pa.concat_tables(pages)
    arrays = page_arrays(all_pages, np.repeat(segment_hashes(segments), counts))
    return all_pages, pa.concat_tables(lists), arrays


def _read_members(segments: Sequence[Path], below: Sequence[Layer], arrays: dict[str, Array]) -> _Members:
    """Adds the vocabularies of spellings, entities and links to `arrays`."""
    sizes, spelling = _intern_nested(segments, "items", "spelling", below, arrays)
    _, link = _intern_nested(segments, "links", "link", below, arrays)
    new = Vocabulary([arrays], "spelling")
    batches = np.array_split(np.arange(len(new)), len(new) // _BATCH + 1)
    keys = pa.chunked_array([pa.array(name_keys(new.texts(ids)), pa.large_string()) for ids in batches])
    arrays["spelling.entity"], entities = intern_few_repeats("entity", keys.combine_chunks(), below)
    arrays |= entities
    return _Members(sizes, spelling, Column([*below, arrays], "spelling.entity")[spelling], link)


def _intern_nested(
    segments: Sequence[Path], column: str, name: str, below: Sequence[Layer], arrays: dict[str, Array]
) -> tuple[Array, Array]:
    """Encoding segment by segment keeps only each one's distinct strings in memory."""
    sizes, encoded = [], []
    for segment in segments:
        nested = read_table(segment, "lists", [column])[column]
        sizes.append(pc.list_value_length(nested).to_numpy())
        encoded.append(pc.list_flatten(nested).cast(pa.large_string()).combine_chunks().dictionary_encode())
    ids, vocabulary = intern(name, pa.chunked_array(encoded), below)
    arrays |= vocabulary
    return np.concatenate(sizes).astype(np.int64), ids


def _join(
    lists: pa.Table, members: _Members, contents: Array, links: Array, page_order: Array
) -> tuple[Array, _Members]:
    """The rows that remain, and their members, once each listing's pieces follow its first."""
    rows = np.flatnonzero(np.isin(lists["page"].to_numpy(), links))
    columns = (lists[name].take(rows).to_pylist() for name in ("page", "template", "heading"))
    pieces = list(map(Piece, rows.tolist(), *columns, contents[rows].tolist()))
    leader, place = np.arange(len(lists)), np.zeros(len(lists), int)
    for group in join_listings(pieces, links, page_order):
        leader[group], place[group] = group[0], np.arange(len(group))
    leaders, owner = np.unique(leader, return_inverse=True)
    joined = members.of_lists(np.lexsort((place, leader)))
    joined.sizes = np.bincount(owner, members.sizes, len(leaders)).astype(np.int64)
    return leaders, joined


def _without_repeats(members: _Members) -> _Members:
    owners = members.owners
    order = stable_order(members.entity)
    again = (np.diff(members.entity[order]) == 0) & (np.diff(owners[order]) == 0)
    keep = np.ones(len(order), bool)
    keep[order[1:][again]] = False
    return members.pick(keep, np.bincount(owners[keep], minlength=len(members.sizes)))


def _exact_hashes(members: _Members, layers: Sequence[Layer]) -> Array:
    mixed = Vocabulary(layers, "spelling").hashes[members.spelling]
    linked = members.link != MISSING
    mixed[linked] ^= Vocabulary(layers, "link").hashes[members.link[linked]] >> np.uint64(1)
    mixed *= (2 * spans(np.zeros_like(members.sizes), members.sizes) + 1).view(np.uint64)
    return members.sums(mixed)


def _occurrences(pages: pa.Table, lists: pa.Table, below: Sequence[Layer]) -> dict[str, Array]:
    texts = {
        "page.address": pc.coalesce(pages["url"], pages["origin"]),
        "page.title": pages["title"],
        "occurrence.heading": lists["heading"],
        "occurrence.column": lists["column"],
        "occurrence.kind": lists["kind"],
    }
    chunks = [chunk for column in texts.values() for chunk in column.chunks]
    ids, arrays = intern("text", pa.chunked_array(chunks, pa.string()).cast(pa.large_string()), below)
    arrays |= zip(texts, np.split(ids, np.cumsum([len(column) for column in texts.values()])), strict=False)
    arrays["occurrence.page"] = (lists["page"].to_numpy() + len(Column(below, "page.url"))).astype(np.int32)
    arrays["occurrence.weight"] = lists["weight"].to_numpy()
    return arrays
