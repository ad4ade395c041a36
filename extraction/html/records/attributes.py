"""The sheets of repeated records: a row for each record, and a column for each of its slots."""

import numpy as np

from suchlike.expansion.graphs.adjacency import Array, stable_order
from suchlike.extraction.html.batch import HEADINGS, Batch
from suchlike.extraction.html.characters import Spans
from suchlike.extraction.html.columns import NONE, Grouping, mask_of, pick
from suchlike.extraction.html.layout import Layout
from suchlike.extraction.html.raw_lists import Sheets

_MOST_FIELDS = 40
_LONGEST_DESCRIPTION = 500


def record_sheets(
    layout: Layout, by_slot: Grouping, records: Array, texts: Spans, keys: list[str], sheets: Sheets
) -> tuple[Array, Array]:
    """Each slot's sheet, and how many characters its records cover. `keys` holds each slot's name."""
    batch, like = layout.batch, layout.groups.like
    by_level = Grouping.by(like.owner[records[by_slot.start]])
    first_record = records[by_slot.start[by_level.first]]
    # A slot whose texts earlier ones have too needs no column.
    same = Grouping.by(records, batch.text.hashes(texts))
    holder = by_slot.owner[same.first[same.owner]]
    slots = np.flatnonzero(by_slot.any(holder == by_slot.owner))
    slots = slots[by_level.only(slots).rank < _MOST_FIELDS]
    by_column = by_level.only(slots)
    names: list[list[str]] = [[] for _ in range(by_level.count)]
    for level, slot in zip(by_column.owner.tolist(), slots.tolist(), strict=True):
        own, key = names[level], keys[slot]
        own.append(f"{key} {len(own) + 1}" if key in own else key)
    is_described = layout.named("dt", *HEADINGS)[first_record]
    for own in (names[level] for level in np.flatnonzero(is_described).tolist()):
        own.append(f"description {len(own) + 1}" if "description" in own else "description")

    width, height = by_column.size + is_described, like.size[like.owner[first_record]]
    offset = np.cumsum(width * height) - width * height
    cells = Spans(*np.zeros((2, (width * height).sum()), int))
    column = np.full(by_slot.count, NONE)
    column[slots] = by_column.rank
    shown = np.flatnonzero(column[by_slot.owner] != NONE)
    level = by_level.owner[by_slot.owner[shown]]
    places = offset[level] + like.rank[records[shown]] * width[level] + column[by_slot.owner[shown]]
    cells.start[places], cells.end[places] = texts.start[shown], texts.end[shown]
    size = np.bincount(records[same.first], texts.length[same.first], len(layout.tree))

    level_of = np.full(like.count, NONE)
    level_of[like.owner[first_record[is_described]]] = np.flatnonzero(is_described)
    openers = np.flatnonzero(level_of[like.owner] != NONE)
    if len(openers):
        descriptions, level = _descriptions(batch, layout.nodes[openers]), level_of[like.owner[openers]]
        kept, places = (
            batch.text.keep(descriptions),
            offset[level] + (like.rank[openers] + 1) * width[level] - 1,
        )
        cells.start[places], cells.end[places] = kept.start, kept.end
        size[openers] += list(map(len, descriptions))
    return sheets.add(names, height, cells)[by_level.owner], by_slot.sum(size[records])


def _descriptions(batch: Batch, openers: Array) -> list[str]:
    """What follows each heading or term belongs to it: a record split over siblings."""
    siblings = np.flatnonzero(mask_of(batch.parent[openers], len(batch))[batch.parent])
    siblings = siblings[stable_order(batch.parent[siblings])]
    opens = batch.named("dt", *HEADINGS)[siblings] | (np.diff(batch.parent[siblings], prepend=NONE) != 0)
    opener = siblings[opens][np.cumsum(opens) - 1]
    number = openers.searchsorted(opener)
    is_text = (pick(openers, number, NONE) == opener) & batch.named("p", "dd", "span", "div")[siblings]
    by_opener = Grouping(number[is_text], len(openers))
    spans = batch.spans(siblings[is_text][by_opener.rank < 2])
    texts = batch.text.lines(spans.cut(_LONGEST_DESCRIPTION))
    descriptions = [""] * len(openers)
    for own, text in zip(by_opener.owner[by_opener.rank < 2].tolist(), texts, strict=True):
        descriptions[own] = f"{descriptions[own]} {text}".strip()
    return descriptions
