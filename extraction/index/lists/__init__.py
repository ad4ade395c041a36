"""One layer of the entity–list graph. `expansion.graphs.list_graph` says what each array means.

Lists, site sets and strings pass through partitions. Only the table of the pages is ever whole in memory.
"""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
import pyarrow as pa

from suchlike.expansion.graphs.adjacency import Array, Column, Layer, stable_order
from suchlike.expansion.graphs.vocabulary import MISSING
from suchlike.extraction.index.batches import PagedTable, regroup
from suchlike.extraction.index.layer_file import open_layers
from suchlike.extraction.index.lists.components import components
from suchlike.extraction.index.lists.listings import next_page_links
from suchlike.extraction.index.lists.reading import LIST_COLUMNS, ListReader
from suchlike.extraction.index.lists.stale import stale_segments
from suchlike.extraction.index.lists.storing import ListStore
from suchlike.extraction.index.pages import PAGE_COLUMNS, live_pages, page_arrays, segment_hashes
from suchlike.extraction.index.partitions import BuildContext, runs_of
from suchlike.extraction.index.sites.realms import place_of, realm_batches
from suchlike.extraction.index.strings import hash_strings
from suchlike.extraction.segments import page_sizes, read_table

_SEGMENTS_PER_TASK = 64


def build_list_layer(
    work: BuildContext, segments: Sequence[Path], sources: Sequence[str], below: Sequence[Path], live: Array
) -> Path | Array:
    """The layer for `segments`, on top of `below`. `live` has the hash of every segment that still counts.

    `sources` has the path that was added for each segment; where it is empty, each folder is a realm. If a
    listing or realm in `below` has gained or lost a page, the result is the hashes of the segments that must
    be among `segments` too. Their copies below then count no more.
    """
    starts = range(0, len(segments), _SEGMENTS_PER_TASK)
    shares = [slice(start, start + _SEGMENTS_PER_TASK) for start in starts]
    tables, counts = zip(*work.run(_read_pages, [(segments[at], sources[at]) for at in shares]), strict=True)
    pages = pa.concat_tables(tables).combine_chunks()
    arrays = {name: pages[name].to_numpy() for name in pages.column_names if name.startswith("page.")}
    if len(stale := _relate_pages(open_layers(below), arrays, live)):
        return stale

    bounds = np.cumsum([0, *np.concatenate(counts)])
    items, snippets = (pages[name].to_numpy() for name in ("items", "snippets"))
    # A partition holds numbers and short strings, so it has room for twice the rows of a batch of pages.
    with work.scratch(int(items.sum() + snippets.sum()) // 2) as scratch:
        store = ListStore(scratch, below)
        links = arrays["listing.links"] - store.first_page
        list_table = PagedTable("lists", LIST_COLUMNS, segments, bounds, items)
        printed = regroup(work, scratch, list_table, _listing_batches(links, items, work.task_rows))
        snippet_table = PagedTable("snippets", None, segments, bounds, snippets)
        realms = arrays["page.realm"] * arrays["page.gathered"]
        sites = regroup(work, scratch, snippet_table, realm_batches(pages, realms))

        about = pages.select(["origin", "url", "title", "realm", "address", "page.path"])
        about = about.append_column("next", pa.array(_next_pages(links, len(pages))))
        # Sites take longest, so they start first. As senders they are numbered last.
        senders = [*enumerate(sites, len(printed)), *enumerate(printed)]
        read = ListReader(store).read
        set_counts = work.run(read, [(sender, batch, about.take(batch.pages)) for sender, batch in senders])
        del tables, pages, about
        scratch.discard("lists", "snippets")

        store.build(work, [0] * len(printed) + set_counts[: len(sites)])
        order = np.argsort(np.concatenate([batch.pages for batch in printed]))
        for name in ("page.address", "page.title"):
            arrays[name] = np.concatenate(list(scratch.pieces("sender", name)))[order]
        return work.store({**arrays, **store.arrays()})


def _read_pages(segments: Sequence[Path], sources: Sequence[str]) -> tuple[pa.Table, list[int]]:
    """Their pages end to end, and how many each segment has."""
    tables = [read_table(segment, "pages", PAGE_COLUMNS) for segment in segments]
    counts, pages = list(map(len, tables)), pa.concat_tables(tables)
    roots = (root for root, count in zip(sources, counts, strict=True) for _ in range(count))
    places = list(map(place_of, pages["url"].to_pylist(), pages["origin"].to_pylist(), roots))
    realms, addresses = (pa.array([place[part] for place in places], pa.large_string()) for part in range(2))
    items, snippets = map(np.concatenate, zip(*map(page_sizes, segments, counts), strict=True))
    columns = {name: pages[name].cast(pa.large_string()) for name in ("origin", "url", "title")}
    columns |= {"realm": realms, "address": addresses, "items": items, "snippets": snippets}
    # Ties go by this, so that a site gives the same answers at any host and in any folder.
    paths = pa.array([address.removeprefix(realm) for realm, address in places], pa.large_string())
    columns["page.path"] = hash_strings(paths)
    columns |= page_arrays(pages, np.repeat(segment_hashes(segment.name for segment in segments), counts))
    return pa.table(columns | {"page.realm": hash_strings(realms) * (snippets > 0)}), counts


def _relate_pages(below: Sequence[Layer], arrays: dict[str, Array], live: Array) -> Array:
    """Adds which pages form listings and which take part in site sets. Gives the stale segments."""
    first_page, layers = len(Column(below, "page.url")), [*below, arrays]
    is_live = live_pages(layers, live)
    links = next_page_links(layers, is_live)
    arrays["listing.links"] = links[links.min(axis=1) >= first_page]
    arrays["page.gathered"] = is_live[first_page:]
    return stale_segments(layers, is_live, links)


def _listing_batches(links: Array, items: Array, limit: int) -> list[Array]:
    """Every page is in one, with all the others of its listing."""
    leader = components(links, len(items))
    order = stable_order(leader)
    runs = runs_of(np.bincount(leader, items + 1, len(leader)), limit)
    batches = np.split(order, np.searchsorted(leader[order], [run[0] for run in runs[1:]]))
    return [np.sort(batch) for batch in batches if len(batch)]


def _next_pages(links: Array, count: int) -> Array:
    following = np.full(count, MISSING)
    following[links[:, 0]] = links[:, 1]
    return following
