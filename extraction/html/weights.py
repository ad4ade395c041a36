"""Weigh how much each list looks like content, and keep one of any that are near copies."""

import numpy as np
import pyarrow.compute as pc

from suchlike.expansion.graphs.adjacency import Array, spans, stable_order
from suchlike.extraction.arrays import mix
from suchlike.extraction.html.columns import Grouping
from suchlike.extraction.html.raw_lists import ListKind, Lists
from suchlike.extraction.html.vocabulary import DistinctNames

_NEARLY_ALL = 0.9
_WORDING_SAMPLE = 12


def weigh(
    lists: Lists,
    vocabulary: DistinctNames,
    ids: Array,
    by_list: Grouping,
    has_link: Array,
    printed: Array,
    page_size: Array,
) -> Array:
    """A product of factors, each at most 1 and none able to sink a list alone, except its zone.

    `printed` is how many names each list had, with their repeats.
    """
    count, characters, unlinked = by_list.size, by_list.sum(vocabulary.length[ids]), by_list.mean(~has_link)
    size = count / (count + 1.5)
    distinct = 0.7 + 0.3 * count / printed
    linked = 1 - 0.1 * unlinked
    # Product titles run long, but are links; long text without links is description.
    longest_usual = np.where(unlinked, 70, 130)
    name_length = np.minimum(longest_usual * count / characters, 0.5 + characters / count / 10).clip(max=1)
    prominence = 0.55 + 0.45 * np.sqrt((np.maximum(lists.extent, characters) / (page_size + 1)).clip(max=1))
    in_sample = (lists.kind == ListKind.RECORDS)[by_list.owner] & (by_list.rank < _WORDING_SAMPLE)
    wording = _variety_of_words(vocabulary, ids[in_sample], by_list.only(in_sample))
    shape = size * distinct * linked * name_length * wording
    weight: Array = np.round(np.maximum(0.001, lists.trust * shape * prominence * lists.zone), 4)
    return weight


def _variety_of_words(vocabulary: DistinctNames, ids: Array, by_list: Grouping) -> Array:
    """Fields such as "Sale price ..." say the same words in every record."""
    if not len(ids):
        return np.ones(by_list.count)
    words = pc.ascii_split_whitespace(vocabulary.names.take(ids))
    by_list = by_list.only(pc.list_parent_indices(words).to_numpy())
    distinct = by_list.distinct(words.values.dictionary_encode().indices.to_numpy())
    return np.where(by_list.size, 0.6 + 0.7 * distinct / np.maximum(by_list.size, 1), 1).clip(max=1)


def originals(page: Array, ids: Array, by_list: Grouping) -> Array:
    """For each list, the first of its page that has the same names in the same order."""
    hashes = np.add.reduceat(mix(ids, by_list.rank), by_list.start)
    same = Grouping.by(page, hashes)
    first: Array = same.first[same.owner]
    return first


def near_copies(page: Array, kind: Array, ids: Array, by_list: Grouping, has_link: Array) -> Array:
    """Marks each list that a weightier one nearly repeats. Lists come in the order of their weights."""
    size, owner = by_list.size, by_list.owner
    holders = Grouping.by(page[owner], ids)
    order = stable_order(holders.owner)
    previous = np.empty_like(order)
    previous[order] = np.roll(order, 1)
    # A list is compared only with the first and the last that hold its first name, or its middle one.
    probes = np.concatenate([by_list.start, by_list.start + size // 2])
    probes = probes[holders.first[holders.owner[probes]] != probes]
    if not len(probes):
        return np.zeros(by_list.count, bool)
    own = np.tile(owner[probes], 2)
    rival = owner[np.concatenate([holders.first[holders.owner[probes]], previous[probes]])]
    # A table without headers is also read as records, which miss the later lines of its cells.
    may_be_cells = ((kind == ListKind.RECORDS) & by_list.any(~has_link))[own] & (
        kind[rival] == ListKind.TABLE
    )
    may_be_cells &= 2 * size[own] > size[rival]
    needed = _NEARLY_ALL * np.maximum(size[own], size[rival])
    needed = np.where(may_be_cells, np.minimum(needed, size[own]), needed)
    pairs = Grouping.by(own, rival).first
    pairs = pairs[np.minimum(size[own], size[rival])[pairs] >= needed[pairs]]
    own, rival, needed = own[pairs], rival[pairs], needed[pairs]

    by_pair = Grouping.of_sizes(size[own])
    held = holders.owner[order] << 32 | owner[order]
    asked = holders.owner[spans(by_list.start[own], size[own])] << 32 | rival[by_pair.owner]
    shared = by_pair.sum(held.take(held.searchsorted(asked), mode="clip") == asked)
    is_copy = Grouping(own, by_list.count).any(shared >= needed)

    # Sites print one menu in several forms.
    in_menus = np.flatnonzero(((kind == ListKind.MENU) & ~is_copy)[owner])
    is_seen = Grouping.by(holders.owner[in_menus]).rank > 0
    found: Array = is_copy | (by_list.only(in_menus).mean(is_seen) > 0.8)
    return found
