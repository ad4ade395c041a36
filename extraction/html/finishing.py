"""From raw lists to finished ones: clean their names, filter and weigh them, and put them in order."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from suchlike.expansion.graphs.adjacency import Array, spans, stable_order
from suchlike.extraction.arrays import encode, holding, to_mask
from suchlike.extraction.html.batch import Batch
from suchlike.extraction.html.boilerplate import Zone
from suchlike.extraction.html.characters import DIGIT, LETTER, SIGN, Spans
from suchlike.extraction.html.cleaning import (
    MAY_HAVE_AFFIX,
    clean_names,
    may_lose_alone,
    may_lose_with_others,
)
from suchlike.extraction.html.columns import NONE, Columns, Grouping, mask_of
from suchlike.extraction.html.filters import Vocabulary, are_prose, keep_names
from suchlike.extraction.html.names import without_seedings
from suchlike.extraction.html.raw_lists import Kind, Lists, RawLists
from suchlike.extraction.html.safe_columns import safe_links, safe_texts
from suchlike.extraction.html.weights import near_copies, originals, weigh
from suchlike.extraction.records import ParsedPage

_FEWEST_IN_MENU = 4
_LONGEST_FORM = 120


@dataclass
class Entries(Columns):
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
    items: Entries
    addresses: pa.Array
    """What an item's `link` is a position among."""
    longer: Entries
    """Texts that names were cut from. Each has the name as its `link`."""

    def take(self, numbers: Array) -> "Finished":
        new = np.full(len(self.lists), NONE)
        new[numbers] = np.arange(len(numbers))

        def moved(entries: Entries) -> Entries:
            kept = np.flatnonzero(new[entries.owner] != NONE)
            entries = entries[kept[stable_order(new[entries.owner[kept]])]]
            entries.owner = new[entries.owner]
            return entries

        lists, weight, found_as = self.lists[numbers], self.weight[numbers], self.found_as[numbers]
        return Finished(
            lists, weight, found_as, self.names, moved(self.items), self.addresses, moved(self.longer)
        )


def finish(batch: Batch, raw: RawLists, pages: Sequence[ParsedPage]) -> Finished:
    """The lists must have their zones."""
    raw.lists.fewest[raw.lists.zone == Zone.MENU] = _FEWEST_IN_MENU
    raw = raw.only(raw.by_list.sum(raw.items.length > 0) >= raw.lists.fewest)
    lists, printed = raw.lists, raw.items[raw.items.length > 0]
    ids, names = read_distinct(batch, printed)
    vocabulary = Vocabulary(names)
    cleaned, names = _cleaned(
        vocabulary, ids, raw.by_list.only(raw.items.length > 0), lists, printed.link != NONE
    )
    vocabulary = vocabulary if names is vocabulary.names else Vocabulary(names)
    every, by_list = (
        Entries(printed.owner, cleaned, printed.link, printed.row),
        Grouping(printed.owner, len(lists)),
    )
    same = Grouping.by(every.owner, every.name)
    first = same.first[every.name[same.first] > 0]
    first = first[keep_names(vocabulary, every.name[first], by_list.only(first), lists.fewest)]
    unlinked = first[(2 * by_list.sum(every.link != NONE) < raw.by_list.size)[every.owner[first]]]
    first = first[~are_prose(vocabulary, every.name[unlinked], by_list.only(unlinked))[every.owner[first]]]

    is_longer = (
        (ids != cleaned)
        & mask_of(same.owner[first], same.count)[same.owner]
        & (vocabulary.length[ids] <= _LONGEST_FORM)
    )
    longer = Entries(every.owner, ids, cleaned, every.row)[is_longer]
    items = every[first]
    items.link, resolved = resolve_links(
        batch, items.link, batch.elements.page[lists.node[items.owner]], pages
    )
    found = Finished(
        lists,
        lists.trust,
        np.arange(len(lists)),
        names,
        items,
        resolved,
        longer[Grouping.by(longer.owner, longer.name).first],
    )
    found = found.take(np.flatnonzero(by_list.only(first).size))

    page, by_found = batch.elements.page[found.lists.node], Grouping(found.items.owner, len(found.lists))
    has_link = to_mask(resolved.is_valid())[found.items.link]
    found.weight = weigh(
        found.lists,
        vocabulary,
        found.items.name,
        by_found,
        has_link,
        by_list.size[found.found_as],
        batch.size(batch.roots)[page],
    )
    found.lists.kind[found.lists.zone == Zone.MENU] = Kind.MENU
    found = found.take(np.lexsort((found.lists.node, -found.weight, page)))
    return _distinct(found, np.sort(page)) if len(page) else found


def read_distinct(batch: Batch, texts: Spans) -> tuple[Array, pa.Array]:
    """Each text's position among the distinct ones, which are tidy and hold no secret. The first is empty."""
    ids, written = encode(batch.text.column(texts))
    safe, names = encode(safe_texts(written))
    return safe[ids], names


def resolve_links(
    batch: Batch, links: Array, page: Array, pages: Sequence[ParsedPage]
) -> tuple[Array, pa.Array]:
    """Each link's position among some addresses, which are null where it leads to no other page."""
    same = Grouping.by(links)
    page = page[same.first]
    addresses = safe_links(batch.hrefs(links[same.first]), page, [each.markup.base for each in pages])
    is_null = pc.binary_length(addresses).to_numpy() == 0
    marked = holding(addresses, lambda data: data == ord("#"))
    own = [("#", f"{(each.document.url or '').partition('#')[0]}#") for each in pages]
    is_null[marked] = list(
        map(str.startswith, addresses.take(marked).to_pylist(), map(own.__getitem__, page[marked].tolist()))
    )
    return same.owner, pc.if_else(is_null, None, addresses)


def _cleaned(
    vocabulary: Vocabulary, ids: Array, by_list: Grouping, lists: Lists, are_linked: Array
) -> tuple[Array, pa.Array]:
    """The names once cleaned, and the vocabulary's with those that this adds. Few lists need the rules."""
    text, spans = vocabulary.text, vocabulary.spans
    is_marked = text.holds(spans, MAY_HAVE_AFFIX) | text.holds_any(spans, DIGIT) | text.has(spans.start, SIGN)
    is_marked |= (
        (text.code_at(spans.start) >= ord("¼"))
        & (text.code_at(spans.start) <= ord("⅞"))
        & ~text.has(spans.start + 1, LETTER)
    )
    is_open = by_list.any(
        text.where(spans, text.holds(spans, "=(") | text.has(spans.start, SIGN), may_lose_alone)[ids]
    )
    is_open |= (lists.kind == Kind.TABLE) & (by_list.sum(text.holds(spans, "#")[ids]) > 1)
    is_likely = (3 * by_list.sum(is_marked[ids]) >= by_list.size) & ~is_open
    is_marked &= mask_of(ids[is_likely[by_list.owner]], len(spans))
    is_open |= is_likely & (
        3 * by_list.sum(text.where(spans, is_marked, may_lose_with_others)[ids]) >= by_list.size
    )
    members = np.flatnonzero(is_open[by_list.owner])
    printed, linked = text.strings(spans[ids[members]]), are_linked[members].tolist()
    names: list[str] = []
    for own, are_titles, are_cells in zip(
        by_list.only(members).slices(is_open),
        lists.are_titles[is_open].tolist(),
        (lists.kind[is_open] == Kind.TABLE).tolist(),
        strict=True,
    ):
        cleaned = clean_names(printed[own], linked[own], are_titles=are_titles, are_cells=are_cells)
        names += without_seedings(cleaned) if are_cells else cleaned
    changed = np.flatnonzero(list(map(str.__ne__, printed, names)))
    if not len(changed):
        return ids, vocabulary.names
    added = pa.array([names[place] for place in changed.tolist()], vocabulary.names.type)
    numbers, every = encode(pa.chunked_array([vocabulary.names, added]))
    ids = ids.copy()
    ids[members[changed]] = numbers[len(vocabulary.names) :]
    return ids, every


def _distinct(found: Finished, page: Array) -> Finished:
    """Leave out each list that a weightier one repeats. An exact copy passes on its sheet."""
    lists, items, by_list = found.lists, found.items, Grouping(found.items.owner, len(page))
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
    has_link = to_mask(found.addresses.is_valid())[items.link[own]]
    is_copy = near_copies(
        page[kept], lists.kind[kept], items.name[own], Grouping.of_sizes(by_list.size[kept]), has_link
    )
    return found.take(kept[~is_copy])
