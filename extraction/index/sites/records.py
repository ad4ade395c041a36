"""The pages, sections and table rows that have a field in common, or the same value in it."""

from collections.abc import Iterator

import numpy as np
import pyarrow.compute as pc

from suchlike.expansion.graphs.adjacency import Array
from suchlike.expansion.graphs.site_sets import Form, Kind
from suchlike.expansion.graphs.vocabulary import MISSING
from suchlike.extraction.arrays import count_distinct, encode, factorize, firsts, matches, mix
from suchlike.extraction.index.sites.families import Family, Places, Words
from suchlike.extraction.index.sites.site_texts import SiteTexts
from suchlike.extraction.snippet_table import Role

_FEWEST_RECORDS = 6
_MOST_VALUES = 6
"""Per record, in a field that is labelled."""
_MOST_UNLABELLED = 2.5
_MOST_WORDS = 4
_UNIQUE = 0.8
_ENTRY = 1 << 31


def shared_fields(places: Places) -> Iterator[Family]:
    rows = places.rows
    is_cell = rows.has(Role.CELL)
    is_value = rows.has(Role.PART) & places.names.fit & ~rows.has(Role.HEADING)
    # A heading that one page alone has names no field.
    pages_headed = count_distinct(heading := factorize(rows.site, places.heading), rows.page)[heading]
    heading = np.where(pages_headed > 2, places.heading, 0)
    of_page = places.page_names[rows.page]

    chosen = np.flatnonzero(is_value)
    field = mix(
        rows.path[chosen],
        rows.style[chosen] * (places.label[chosen] == 0),
        places.label[chosen],
        heading[chosen],
    )
    yield from _by_value(
        places, chosen, field, of_page[chosen], (heading[chosen] > 0) | (places.label[chosen] > 0)
    )

    is_named = rows.role & (Role.HEADING | Role.LINE | Role.TITLE) == Role.HEADING | Role.LINE
    of_section = _naming_rows(np.where(is_named, rows.record, rows.section), is_named)
    chosen = np.flatnonzero(
        is_value & ~is_cell & (heading == 0) & (of_section != MISSING) & (of_section != of_page)
    )
    field = mix(rows.path[chosen], rows.style[chosen], places.label[chosen], rows.path[of_section[chosen]])
    yield from _by_value(places, chosen, field, of_section[chosen], places.label[chosen] > 0)

    of_row = _naming_rows(rows.record, _key_cells(places))
    chosen = np.flatnonzero(is_value & is_cell & (of_row != MISSING))
    chosen = chosen[rows.slot[chosen] != rows.slot[of_row[chosen]]]
    field = mix(rows.group[chosen], rows.slot[chosen])
    yield from _by_value(places, chosen, field, of_row[chosen], np.ones(len(chosen), bool), words=False)

    of_entry = _naming_rows(
        rows.record,
        places.names.fit & ~is_cell & (rows.role & (Role.LEAD | Role.LINE) > 0) & ~_has_lead(rows),
    )
    is_told = places.names.fit & (rows.has(Role.STYLED) | (is_value & rows.has(Role.LABELLED)))
    chosen = np.flatnonzero(is_told & ~is_cell & (of_entry != MISSING) & (rows.record & _ENTRY > 0))
    chosen = chosen[chosen > of_entry[chosen]]
    field = mix(
        rows.page[chosen],
        rows.slot[chosen],
        rows.style[chosen],
        (places.label * rows.has(Role.LABELLED))[chosen],
        rows.slot[of_entry[chosen]],
    )
    yield from _by_value(places, chosen, field, of_entry[chosen], np.ones(len(chosen), bool), words=False)

    for shared, texts in ((places.label * ~is_cell, places.labels), (heading, places.headings)):
        chosen = np.flatnonzero(shared)
        chosen = chosen[firsts(factorize(rows.page[chosen], shared[chosen]))]
        words = Words(texts, shared[chosen])
        keys = mix(rows.site[chosen], shared[chosen])
        yield Family(Kind.ALIKE, Form.TITLE, chosen, keys, of_page[chosen], words, words, _FEWEST_RECORDS)


def _has_lead(rows: SiteTexts) -> Array:
    """Marks the lines whose name is the marked-up words that open them, which is the next row."""
    follows = np.append(rows.role[1:] & (Role.LEAD | Role.LINE) == Role.LEAD, False)
    found: Array = rows.has(Role.LINE) & follows & (rows.record == np.roll(rows.record, -1))
    return found


def _naming_rows(record: Array, is_name: Array) -> Array:
    """For each row, the first row of its record that `is_name` marks, or `MISSING`."""
    record, names = factorize(record), np.flatnonzero(is_name)[::-1]
    name = np.full(len(record), MISSING)
    name[record[names]] = names
    found: Array = name[record]
    return found


def _key_cells(places: Places) -> Array:
    """Marks the cells of the columns that could name their rows: those that seldom repeat a name."""
    rows = places.rows
    cells = np.flatnonzero(rows.has(Role.CELL | Role.ITEM | Role.LINE) & places.names.fit)
    column = factorize(rows.group[cells], rows.slot[cells])
    table = factorize(rows.group[cells])
    names = count_distinct(column, places.names.key[cells])[column]
    is_key = np.zeros(len(rows), bool)
    is_key[cells] = names >= _UNIQUE * count_distinct(table, rows.record[cells])[table]
    return is_key


def _by_value(
    places: Places, chosen: Array, field: Array, record: Array, is_labelled: Array, words: bool = True
) -> Iterator[Family]:
    """A field sorts its records into classes if each has few values, and the values recur."""
    field = factorize(field)
    records = count_distinct(field, record)[field]
    most = np.where(is_labelled, _MOST_VALUES, _MOST_UNLABELLED)
    is_field = (records >= _FEWEST_RECORDS) & (np.bincount(field)[field] <= most * records)
    chosen, field, record, records = chosen[is_field], field[is_field], record[is_field], records[is_field]
    value = places.names.key[chosen]
    recurs = _mostly_recurs(field, value, record)
    keys = mix(field[recurs], value[recurs])
    shared = places.name_of(chosen[recurs])
    yield Family(Kind.VALUE, Form.TITLE, chosen[recurs], keys, record[recurs], shared, shared)
    if not words:
        return

    split = pc.utf8_split_whitespace(
        pc.utf8_lower(places.names.spellings.take(places.names.spelling[chosen]))
    )
    owner = pc.list_parent_indices(split).to_numpy()
    word, spelt = encode(split.flatten())
    # Words tell classes where values are made of a few: "Medium undead", "Large undead".
    is_terse = np.bincount(field[owner], minlength=len(field)) <= _MOST_WORDS * np.bincount(
        field, minlength=len(field)
    )
    kept = (is_terse[field] & recurs)[owner] & matches(spelt, r"^\pL{4,}$")[word]
    owner, word = owner[kept], word[kept]
    keys = factorize(field[owner], word)
    kept = count_distinct(keys, value[owner])[keys] > 1
    owner, word, keys = owner[kept], word[kept], keys[kept]
    shared = Words(spelt, word)
    yield Family(Kind.WORD, Form.TITLE, chosen[owner], keys, record[owner], shared, shared)


def _mostly_recurs(field: Array, value: Array, record: Array) -> Array:
    pair = factorize(field, value)
    is_shared = count_distinct(pair, record)[pair] > 1
    recurs: Array = (2 * np.bincount(field, is_shared) > np.bincount(field))[field]
    return recurs
