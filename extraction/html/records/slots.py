"""Work out which texts of a field fill the same slot in repeated records.

A *level* is a group of elements that repeat side by side: records, sections, or like fields.
"""

from dataclasses import dataclass

import numpy as np

from suchlike.expansion.graphs.adjacency import Array
from suchlike.extraction.html.characters import DIGIT, Spans, Text
from suchlike.extraction.html.class_names import Zone
from suchlike.extraction.html.columns import NONE, Columns, Grouping, pick
from suchlike.extraction.html.layout import Layout

_MOST_SLOTS = 12
_MOST_LEVELS = 16
_SMALLEST_SECTION = 5
_WHOLE, _ALL, _SECTION, _COLUMN = range(4)


@dataclass
class Texts(Spans):
    """A field is the texts of like elements, or their first lines, or their second. They are in its order."""

    member: Array
    field: Array
    line: Array


@dataclass
class Fillings(Columns):
    """Each says that a text fills a slot of a record."""

    text: Array
    record: Array
    """A member of the layout."""
    step: Array
    """What is added to the field's path."""
    part: Array
    """Tells apart the slots that have the same step."""
    trust: Array


def find_slots(layout: Layout, texts: Texts, is_title: Array) -> Fillings:
    """Slot by slot."""
    by_field = Grouping(texts.field, int(texts.field.max(initial=NONE)) + 1)
    inner, second, busiest = _levels(layout, texts.member, by_field)
    simple = np.flatnonzero((inner != NONE) & (second == NONE))
    found = [_fillings(simple, inner[simple], _WHOLE, 1.0)]

    # Several levels repeat: sections of items, rows of cards, or records with several like fields.
    is_one_kind = np.ones(by_field.count, bool)
    for outer, is_nearest in ((second, True), (np.where(busiest == second, NONE, busiest), False)):
        own = np.flatnonzero(outer != NONE)
        if not len(own):
            continue
        sections = _Sections(by_field.only(own), outer[own], layout.named("li")[inner[own]])
        field, section, member = texts.field[own], sections.by_section, texts.member[own]
        in_column = sections.has_columns[field] & (section.rank < sections.usual[field])
        columns = Grouping.by(field[in_column], section.rank[in_column])
        alike = are_alike(
            layout.batch.text, texts[own[in_column]], columns, by_field.only(own[in_column][columns.first])
        )
        is_one_kind &= alike | ~sections.has_columns
        are_cards = is_title[member] | ~(
            layout.groups.repeats[member] | layout.named("td", "li", "p")[inner[own]]
        )
        in_column &= ~(alike[field] & are_cards) & (layout.zone[member] != Zone.MENU)
        slot, trust = section.rank[in_column], np.where(alike[field[in_column]], 0.8, 1.0)
        found.append(
            _fillings(
                own[in_column],
                outer[own[in_column]],
                _COLUMN + slot,
                np.where(slot, 0.9, 1.0) * trust,
                is_nearest,
            )
        )
        first = own[sections.are_short[field] & (section.rank == 0)]
        found.append(_fillings(first, outer[first], _COLUMN, 0.9, is_nearest))
        if is_nearest:
            is_large = sections.are_long[field] & (section.size[section.owner] >= _SMALLEST_SECTION)
            found.append(
                _fillings(own[is_large], inner[own[is_large]], _SECTION, 0.85, section.owner[is_large])
            )
        single = own[sections.are_single[field]]
        inner[single] = outer[single]
    every = np.flatnonzero((second != NONE) & is_one_kind[texts.field])
    found.append(_fillings(every, inner[every], _ALL, np.where(is_title[texts.member[every]], 1.0, 0.85)))
    return Fillings.concat(*found)


def _fillings(
    text: Array, record: Array, step: Array | int, trust: Array | float, part: Array | int = 0
) -> Fillings:
    count = len(text)
    return Fillings(
        text, record, np.full(count, step, int), np.full(count, part, int), np.full(count, trust, float)
    )


def _levels(layout: Layout, members: Array, by_field: Grouping) -> tuple[Array, Array, Array]:
    """Each member's ancestors at three of the levels where its field varies, or `NONE`.

    They are the innermost, the next, and that of the outer ones with the most elements side by side.
    """
    tree, groups = layout.tree, layout.groups
    level_of = tree.nearest(groups.repeats)
    inner, second, busiest = np.full((3, len(members)), NONE)
    most = np.zeros(by_field.count, int)
    own, level = np.arange(len(members)), level_of[members]
    for _ in range(_MOST_LEVELS):
        by_own = by_field.only(own)
        differ = by_own.any(level != level[by_own.first[by_own.owner]])[by_own.owner]
        own, level, by_own = own[differ], level[differ], by_own.only(differ)
        if not len(own):
            break
        spread = by_own.distinct(groups.ordinal[level])[by_own.owner]
        is_outer = (spread > 1) & (inner[own] != NONE)
        is_busiest = is_outer & (spread >= most[by_own.owner])
        most[by_own.owner[is_busiest]] = spread[is_busiest]
        for found, is_found in (
            (busiest, is_busiest),
            (second, is_outer & (second[own] == NONE)),
            (inner, (spread > 1) & ~is_outer),
        ):
            found[own[is_found]] = level[is_found]
        level = level_of[tree.parent[level]]
    return inner, second, busiest


class _Sections:
    """The texts of fields by their ancestors at an outer level. Each field is of one of the four shapes."""

    def __init__(self, by_field: Grouping, outer: Array, in_items: Array) -> None:
        self.by_section = by_section = Grouping.by(by_field.owner, outer)
        sections = by_field.only(by_section.first)
        sizes = Grouping.by(sections.owner, by_section.size)
        commonest = sections.only(sizes.first).best(sizes.size)
        self.usual, often = pick(by_section.size[sizes.first], commonest, 0), pick(sizes.size, commonest, 0)
        most = np.where(by_field.any(in_items), _SMALLEST_SECTION, _MOST_SLOTS)
        self.are_single = sections.size == by_field.size
        are_many = ~self.are_single & (sections.size >= 3)
        self.has_columns = are_many & (self.usual > 1) & (self.usual <= most) & (often >= 0.6 * sections.size)
        """Most sections have the same few texts."""
        self.are_short = are_many & ~self.has_columns & (by_field.size <= 4 * sections.size)
        self.are_long = ~(self.are_single | self.has_columns | self.are_short)


def are_alike(text: Text, texts: Spans, by_column: Grouping, wholes: Grouping) -> Array:
    """Whether the columns of each whole could be one list, by their lengths, variety and figures."""
    lengths = by_column.mean(texts.length)
    variety = by_column.distinct(text.hashes(texts)) / np.maximum(by_column.size, 1)
    figures = by_column.mean(text.has(texts.start, DIGIT))
    spread = np.maximum(*(wholes.max(shares) - wholes.min(shares) for shares in (variety, figures)))
    alike: Array = (wholes.max(lengths) < 2.2 * wholes.min(lengths)) & (spread < 0.4)
    return alike
