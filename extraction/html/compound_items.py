"""Further lists in items that each hold several names: `Portland, Oregon`, `1998: Oslo, by Munch`.

`found` holds the plain reading of the `texts`, which are in step with its items.
"""

from collections.abc import Iterator

import numpy as np

from suchlike.expansion.graphs.adjacency import Array
from suchlike.extraction.html.batch import Batch
from suchlike.extraction.html.characters import BREAK, LETTER, Spans, Text
from suchlike.extraction.html.columns import NONE, Grouping, Marks, mask_of
from suchlike.extraction.html.names import LONGEST_BRACKET, read_names, whole_names
from suchlike.extraction.html.raw_lists import Items, RawLists

_FEWEST = 3
_LONGEST_ITEM = 300
_LONGEST_VALUE = 40


def compound_cells(batch: Batch, found: RawLists, texts: Spans) -> Iterator[RawLists]:
    """For columns of tables. Those with several values to a cell lose trust."""
    text, items, by_list = batch.text, found.items, found.by_list
    filled = by_list.sum(items.length > 0)
    values = _values(batch, items, texts, by_list, filled >= _FEWEST)
    yield found.variant("values", values, 1.0)
    has_values = mask_of(values.owner, len(found))
    found.lists.trust[has_values] *= 0.6  # Its names are runs of names.
    is_open = (filled >= _FEWEST) & ~has_values

    ends = batch.links.end
    commas = Marks(ends[text.is_at(ends, ",") & text.is_at(ends + 1, " ")], len(text))
    has_pairs = is_open & (2 * by_list.sum(commas.count(texts.start, texts.end)) > filled)
    members = (has_pairs & ~by_list.any(text.holds(texts, BREAK)))[items.owner]
    if members.any():
        whole = whole_names(batch, texts[members])
        yield found.variant("whole", Items.of(whole, items.owner[members], items.row[members]), 0.5)

    # Links at even steps down a column head records that take several rows each.
    linked = items[items.link != NONE]
    by_linked = Grouping(linked.owner, len(found))
    later = by_linked.rank > 0
    steps, by_step = np.diff(linked.row, prepend=0)[later], by_linked.only(later)
    alternate = (by_step.min(steps) == by_step.max(steps)) & (by_step.max(steps) > 1)
    alternate &= is_open & (by_linked.size >= _FEWEST) & (by_linked.size <= 0.6 * filled)
    yield found.variant("linked", linked[alternate[linked.owner]], 1.0)
    yield from other_links(batch, found, texts, is_open)


def other_links(batch: Batch, found: RawLists, texts: Spans, is_open: Array) -> Iterator[RawLists]:
    """The first and the second link beside the name, where half of the items have one."""
    text, items, by_list = batch.text, found.items, found.by_list
    first, count = batch.links_in(texts)
    filled = by_list.sum(items.length > 0)
    is_open = is_open & (filled >= _FEWEST) & (2 * by_list.sum(count - (items.link != NONE)) >= filled)
    if not is_open.any():
        return
    is_read = is_open[items.owner] & (texts.length <= _LONGEST_ITEM) & ~text.holds(texts, BREAK)
    by_item = Grouping.of_sizes(count * is_read)
    links, own = batch.links[first[by_item.owner] + by_item.rank], items.link[by_item.owner]
    href = batch.href_ids(np.concatenate([links.link, own])).reshape(2, -1)
    is_other = (href[0] != href[1]) & text.holds_any(links, LETTER)
    links, by_item = links[is_other], by_item.only(is_other)
    for slot in range(2):
        item = by_item.owner[by_item.rank == slot]
        others = Items.of(links[by_item.rank == slot], items.owner[item], items.row[item])
        is_usual = 2 * by_list.only(item).size >= by_list.size
        yield found.variant(f"link {slot}", others[is_usual[others.owner]], 0.7)


def _values(batch: Batch, items: Items, texts: Spans, by_list: Grouping, is_open: Array) -> Items:
    """Every value of a column with several to a cell. Unlike a city and its country, they swap places."""
    text = batch.text
    separators = _separators(text)
    cells = np.flatnonzero(
        (is_open & (by_list.sum(separators.count(texts.start, texts.end)) >= 2))[items.owner]
    )
    if not len(cells):
        return items[cells]
    by_cell, values = text.split(texts[cells], separators)
    cell = cells[by_cell.owner]
    same = Grouping.by(items.owner[cell], text.hashes(values))
    is_first, is_later = same.any(by_cell.rank == 0), same.any(by_cell.rank > 0)
    by_list = by_list.only(cell[same.first])
    swap = by_list.sum(is_first & is_later) >= np.maximum(2, by_list.sum(is_later) / 5)
    kept = swap[items.owner[cell]] & (values.length <= _LONGEST_VALUE)
    return Items.of(read_names(batch, values[kept]), items.owner[cell[kept]], items.row[cell[kept]])


def _separators(text: Text) -> Marks:
    """Those outside brackets, so that no name is cut in half."""
    places = text.marks(",;/、").places
    is_spaced = text.is_at(places + 1, " " + BREAK) & (text.is_at(places - 1, " ") | ~text.is_at(places, "/"))
    places = places[is_spaced | text.is_at(places, "、")]
    limit = np.minimum(text.marks("(（").next(places), text.marks(BREAK).next(places))
    return Marks(
        places[text.marks(")）").next(places) >= np.minimum(limit, places + LONGEST_BRACKET)], len(text)
    )
