"""From raw lists to finished ones: clean their names, filter and weigh them, and put them in order."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from suchlike.expansion.graphs.adjacency import Array, spans
from suchlike.extraction.arrays import compact, earliest, holding, to_mask
from suchlike.extraction.html.batch import Batch
from suchlike.extraction.html.class_names import Zone
from suchlike.extraction.html.columns import NONE, Columns, Grouping, mask_of
from suchlike.extraction.html.filters import are_prose, keep_names
from suchlike.extraction.html.raw_lists import ListKind, Lists, RawLists
from suchlike.extraction.html.vocabulary import DistinctNames, read_distinct
from suchlike.extraction.html.weights import near_copies, originals, weigh
from suchlike.extraction.records import ParsedPage

_FEWEST_IN_MENU = 4
_LONGEST_FORM = 120


@dataclass
class ListEntries(Columns):
    """The items of lists, in the order of their lists."""

    owner: Array
    name: Array
    """A position among the distinct names."""
    link: Array
    row: Array


@dataclass
class Finished:
    """Lists by page, highest weight first."""

    lists: Lists
    weight: Array
    found_as: Array
    """Each list's position among the raw ones."""
    names: pa.Array
    items: ListEntries
    addresses: pa.Array
    """What an item's `link` is a position among."""
    longer: ListEntries
    """Texts that names were cut from. Each has the name as its `link`."""

    @property
    def by_list(self) -> Grouping:
        return Grouping(self.items.owner, len(self.lists))

    @property
    def has_link(self) -> Array:
        """For each item."""
        found: Array = to_mask(self.addresses.is_valid())[self.items.link]
        return found

    def take(self, numbers: Array) -> "Finished":
        def moved(entries: ListEntries) -> ListEntries:
            by_list = Grouping(entries.owner, len(self.lists))
            entries = entries[spans(by_list.start[numbers], by_list.size[numbers])]
            entries.owner = Grouping.of_sizes(by_list.size[numbers]).owner
            return entries

        lists, weight, found_as = self.lists[numbers], self.weight[numbers], self.found_as[numbers]
        return Finished(
            lists, weight, found_as, self.names, moved(self.items), self.addresses, moved(self.longer)
        )


def finish(batch: Batch, raw: RawLists, pages: Sequence[ParsedPage]) -> Finished:
    """The lists must have their zones."""
    in_menu = raw.lists.zone == Zone.MENU
    raw.lists.fewest[in_menu] = _FEWEST_IN_MENU
    printed = raw.by_list.only(raw.items.length > 0).size
    vocabulary, items, longer = _names(
        batch, raw, (raw.items.length > 0) & (printed >= raw.lists.fewest)[raw.items.owner]
    )
    page = batch.elements.page[raw.lists.node]
    items.link, addresses = resolve_links(batch, items.link, page[items.owner], pages)
    found = Finished(
        raw.lists, raw.lists.trust, np.arange(len(raw)), vocabulary.names, items, addresses, longer
    )
    found = found.take(np.flatnonzero(mask_of(items.owner, len(raw))))
    if not len(page := page[found.found_as]):
        return found
    lists, ids, has_link = found.lists, found.items.name, found.has_link
    page_size = batch.size(batch.roots)[page]
    found.weight = weigh(lists, vocabulary, ids, found.by_list, has_link, printed[found.found_as], page_size)
    lists.kind[in_menu[found.found_as]] = ListKind.MENU
    order = np.lexsort((lists.node, -found.weight, page))
    return _distinct(found.take(order), page[order])


def _names(batch: Batch, raw: RawLists, is_read: Array) -> tuple[DistinctNames, ListEntries, ListEntries]:
    """The clean names that stay, each once in its list; and the texts that they were cut from."""
    lists, printed, by_list = raw.lists, raw.items[is_read], raw.by_list.only(is_read)
    ids, names = read_distinct(batch.text, printed)
    cleaned, vocabulary = DistinctNames(names).cleaned(ids, by_list, lists, printed.link != NONE)
    items = ListEntries(printed.owner, cleaned, printed.link, printed.row)
    first = earliest(items.owner, cleaned)
    kept = np.flatnonzero((first == np.arange(len(first))) & (cleaned > 0))
    kept = kept[keep_names(vocabulary, cleaned[kept], by_list.only(kept), lists.fewest)]
    unlinked = kept[(2 * by_list.sum(items.link != NONE) < raw.by_list.size)[items.owner[kept]]]
    kept = kept[~are_prose(vocabulary, cleaned[unlinked], by_list.only(unlinked))[items.owner[kept]]]
    is_longer = (
        (ids != cleaned) & mask_of(kept, len(first))[first] & (vocabulary.length[ids] <= _LONGEST_FORM)
    )
    longer = ListEntries(items.owner, ids, cleaned, items.row)[is_longer]
    return vocabulary, items[kept], longer[Grouping.by(longer.owner, longer.name).first]


def resolve_links(
    batch: Batch, links: Array, page: Array, pages: Sequence[ParsedPage]
) -> tuple[Array, pa.Array]:
    """Each link's position among some addresses, which are null where it leads to no other page."""
    used, own = compact(links + 1, len(batch) + len(batch.stated_hrefs) + 1)
    page = page[Grouping(own, len(used)).first]
    addresses = batch.addresses(used - 1, page)
    is_null = pc.binary_length(addresses).to_numpy() == 0
    marked = holding(addresses, lambda data: data == ord("#"))
    inward = [("#", f"{(each.document.url or '').partition('#')[0]}#") for each in pages]
    is_null[marked] = list(
        map(
            str.startswith, addresses.take(marked).to_pylist(), map(inward.__getitem__, page[marked].tolist())
        )
    )
    return own, pc.if_else(is_null, None, addresses)


def _distinct(found: Finished, page: Array) -> Finished:
    """Leave out each list that a weightier one repeats. An exact copy passes on its sheet."""
    lists, items, by_list = found.lists, found.items, found.by_list
    original = originals(page, items.name, by_list)
    giver = Grouping(original, len(page)).first_of(lists.sheet != NONE)
    takers = np.flatnonzero((lists.sheet == NONE) & (giver != NONE))
    giver = giver[takers]
    lists.sheet[takers], found.found_as[takers] = lists.sheet[giver], found.found_as[giver]
    lists.column[takers] = np.where(lists.column[giver] == "", lists.column[takers], lists.column[giver])
    items.row[spans(by_list.start[takers], by_list.size[takers])] = items.row[
        spans(by_list.start[giver], by_list.size[giver])
    ]
    kept = np.flatnonzero(original == np.arange(len(page)))
    own = original[items.owner] == items.owner
    has_link = found.has_link[own]
    is_copy = near_copies(
        page[kept], lists.kind[kept], items.name[own], Grouping.of_sizes(by_list.size[kept]), has_link
    )
    return found.take(kept[~is_copy])
