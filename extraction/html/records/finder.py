"""Turn the fields of like elements into lists of records, with their other fields as attributes."""

from collections.abc import Iterator

import numpy as np

from suchlike.expansion.graphs.adjacency import Array, stable_order
from suchlike.extraction.arrays import mix
from suchlike.extraction.html.batch import Names
from suchlike.extraction.html.characters import DIGIT, Spans, Text
from suchlike.extraction.html.class_names import Zone
from suchlike.extraction.html.columns import NONE, Grouping
from suchlike.extraction.html.names import (
    COLONS,
    caption_ends,
    drop_counts,
    listicle_names,
    read_names,
    whole_names,
)
from suchlike.extraction.html.raw_lists import Items, ListKind, Lists, RawLists, Sheets, objects
from suchlike.extraction.html.records.attributes import record_sheets
from suchlike.extraction.html.records.fields import RecordFields
from suchlike.extraction.html.records.slots import Fillings, Texts, find_slots

_ITEM_TAGS = ("li", "dt", "dd")
_LEAD_TAGS = ("dt", "b", "strong")


def record_lists(fields: RecordFields, sheets: Sheets) -> Iterator[RawLists]:
    texts = fields.texts()
    if len(texts):
        yield from _slot_lists(fields, texts, find_slots(fields.layout, texts, fields.is_title), sheets)
        yield from _like_cards(fields, texts)


def _slot_lists(fields: RecordFields, texts: Texts, fillings: Fillings, sheets: Sheets) -> Iterator[RawLists]:
    layout, text = fields.layout, fields.layout.batch.text
    # A picture's description names a record only where nothing else does, as in a grid of logos.
    is_picture = layout.named("img")[texts.member[fillings.text]]
    by_level = layout.groups.like.only(fillings.record)
    fillings = fillings[~is_picture | by_level.all(is_picture)[by_level.owner]]
    if not len(fillings):
        return
    fillings = fillings[stable_order(texts.field[fillings.text])]
    slot = Grouping.by(texts.field[fillings.text], fillings.step, fillings.part).owner
    fillings, by_slot = fillings[stable_order(slot)], Grouping.of_sizes(np.bincount(slot))
    texts, first = texts[fillings.text], fillings[by_slot.start]
    found = _raw_lists(fields, texts, by_slot)
    lists, items, line = found.lists, found.items, texts.line[by_slot.start]
    lists.node, lists.path = layout.nodes[first.record], mix(lists.path, first.step, line)
    items.row = layout.groups.like.rank[fillings.record]

    labels, values = _without_labels(text, texts, by_slot)
    is_labelled = labels.length > 0
    own = is_labelled[by_slot.owner]
    items.start[own], items.end[own] = values.start[own], values.end[own]
    lists.trust *= first.trust * np.where(line, 0.7, 1.0) * np.where(is_labelled, 0.7, 1.0)
    lists.column = objects(text.lines(labels))
    member = texts.member[by_slot.start]
    keys = np.where(is_labelled, lists.column, _keys(fields, member)).tolist()
    lists.sheet, lists.extent = record_sheets(layout, by_slot, fillings.record, values, keys, sheets)
    yield found
    yield from _listicles(text, found, fields.is_title[member] | layout.named(*_LEAD_TAGS)[member])


def _raw_lists(fields: RecordFields, texts: Texts, by_list: Grouping) -> RawLists:
    layout, batch = fields.layout, fields.layout.batch
    member = texts.member[by_list.start]
    is_item, is_title = layout.named(*_ITEM_TAGS)[member], fields.is_title[member]
    names, own = whole_names(batch, texts), is_item[by_list.owner]
    read = read_names(batch, texts[own], by_list.only(own))
    names.start[own], names.end[own], names.link[own] = read.start, read.end, read.link
    is_picture = layout.named("img")[texts.member]
    names.link[is_picture] = fields.link[texts.member[is_picture]]
    drop_counts(batch, names, layout.nodes[texts.member], by_list, ~is_title)
    in_cell = layout.named("p")[member] & layout.named("td")[layout.tree.parent[member]]
    in_cell &= by_list.all(np.diff(layout.tree.parent[texts.member], prepend=NONE) * by_list.rank == 0)
    lists = Lists.at(
        layout.nodes[member],
        layout.groups.path[member],
        np.where(is_item, ListKind.LIST, ListKind.RECORDS),
        _trust(fields, texts[by_list.start + by_list.size // 2]),
        fewest=np.where(layout.named("li", "dt")[member] | in_cell, 2, 3),
        are_titles=~is_item & (is_title | layout.named("a", "img", "i", "cite")[member]),
    )
    return RawLists(lists, Items.of(names, by_list.owner))


def _trust(fields: RecordFields, samples: Texts) -> Array:
    layout, member = fields.layout, samples.member
    label = layout.batch.first_link(samples)
    is_link, is_title = label.length == samples.length, fields.is_title[member]
    cases = [
        (layout.named("img")[member], 0.5),
        (fields.is_part[member], 0.8),
        (~is_title & (is_link | layout.named(*_LEAD_TAGS)[member]), 0.85),
        (~is_title, 0.65),
        (is_link, 1.0),
        (layout.groups.repeats[member], 0.7),  # The headings of an article.
        (label.link != NONE, 0.85),
    ]
    return np.select([holds for holds, _ in cases], [trust for _, trust in cases], 0.9)


def _keys(fields: RecordFields, members: Array) -> Array:
    """What to call a field that the page gives no label."""
    layout = fields.layout
    classes = objects([name.rpartition(" ")[2].strip("-_") for name in layout.groups.class_names])
    own = classes[layout.groups.class_name[members]]
    plain = np.where(fields.is_title[members], "title", np.where(layout.named("a")[members], "link", "text"))
    return np.where(own == "", plain, own)


def _without_labels(text: Text, texts: Spans, by_slot: Grouping) -> tuple[Spans, Spans]:
    """Split off the `Date:` that opens a field in every record: each slot's label, and each text's rest."""
    ends = caption_ends(text, texts)
    is_label = (
        (ends > texts.start) & ~text.is_at(ends, ":") & ~(text.is_at(ends, "/") & text.is_at(ends + 1, "/"))
    )
    hashes = text.hashes(Spans(texts.start, ends))
    is_label &= hashes == hashes[by_slot.start[by_slot.owner]]
    is_label &= (by_slot.sum(is_label) >= np.maximum(2, 0.9 * by_slot.size))[by_slot.owner]
    labels = Spans(texts.start, np.where(is_label, ends - 1, texts.start))[by_slot.start]
    return text.strip(labels), text.strip(Spans(np.where(is_label, ends, texts.start), texts.end))


def _listicles(text: Text, found: RawLists, are_headings: Array) -> Iterator[RawLists]:
    items, by_list = found.items, found.by_list
    is_numbered = (
        text.has(items.start, DIGIT)
        | text.is_at(items.start, "#")
        | text.holds(Spans(items.start, items.start + 3), ".")
    )
    has_verdict = text.holds(items, f"{COLONS}–—|(") | text.holds(items, "-", " ")
    is_likely = are_headings & ((by_list.sum(is_numbered) >= 2) | (by_list.sum(has_verdict) >= 3))
    if not is_likely.any():
        return
    found = found.only(is_likely)
    headings = text.lines(found.items)
    entries = [listicle_names(headings[own]) for own in found.by_list.slices(np.arange(len(found)))]
    found = found.only(np.array([names is not None for names in entries], bool))
    kept = text.keep([name for names in entries for name in names or ()])
    found = found.variant(
        "entries",
        Items.of(Names(kept.start, kept.end, found.items.link), found.items.owner, found.items.row),
        1.0,
    )
    # The text under each heading is about its entity, though it lies outside the record.
    found.lists.kind[:], found.lists.trust[:], found.lists.fewest[:] = ListKind.HEADINGS, 1.0, 2
    found.lists.extent *= 3
    yield found


def _like_cards(fields: RecordFields, texts: Texts) -> Iterator[RawLists]:
    """The same card may stand in several sections, or now and then inside one more wrapper."""
    layout, groups = fields.layout, fields.layout.groups
    by_field = Grouping.of_sizes(np.bincount(texts.field))
    member = texts.member[by_field.start]
    parent = layout.tree.parent[member]
    is_card = (fields.is_title[member] | by_field.any(fields.link[texts.member] != NONE)) & (
        texts.line[by_field.start] == 0
    )
    is_card &= (groups.class_name[member] + groups.class_name[parent] > 0) & (
        layout.zone[member] != Zone.MENU
    )
    # Cards are alike by the last two steps of their paths, if a class makes those telling.
    tails = Grouping.by(
        layout.batch.elements.page[layout.nodes[member]], groups.step[parent], groups.step[member]
    )
    is_card &= (tails.sum(is_card) > 1)[tails.owner]
    if not is_card.any():
        return
    parts = _raw_lists(fields, texts[is_card[texts.field]], Grouping.of_sizes(by_field.size[is_card]))
    found = parts.joined(Grouping.by(tails.owner[is_card]))
    found.lists.trust *= 0.9
    yield found
