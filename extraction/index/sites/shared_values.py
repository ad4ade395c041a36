"""The pages, sections and table rows that have a field in common, or the same value in it."""

from collections.abc import Iterator

import numpy as np
import pyarrow.compute as pc

from suchlike.expansion.graphs.adjacency import Array
from suchlike.expansion.graphs.site_sets import Form, Kind
from suchlike.expansion.graphs.vocabulary import MISSING
from suchlike.extraction.arrays import count_distinct, encode, factorize, firsts, matches, mix
from suchlike.extraction.index.sites.family import Family, NamedRows, Words
from suchlike.extraction.index.sites.rows import SiteRows
from suchlike.extraction.snippet_table import Role

_FEWEST_RECORDS = 6
_MOST_VALUES = 6
"""Per record, in a field that is labelled."""
_MOST_UNLABELLED = 2.5
_MOST_WORDS = 4
_UNIQUE = 0.8
_ENTRY = 1 << 31


def shared_fields(named: NamedRows) -> Iterator[Family]:
    rows = named.rows
    is_cell = rows.has(Role.CELL)
    is_value = (rows.role & (Role.PART | Role.HEADING | Role.MENU) == Role.PART) & named.names.fit
    # A heading that one page alone has names no field.
    pages_headed = count_distinct(heading := factorize(rows.site, named.heading), rows.page)[heading]
    heading = np.where(pages_headed > 2, named.heading, 0)
    of_page = named.page_names[rows.page]

    chosen = np.flatnonzero(is_value)
    field = mix(
        rows.path[chosen],
        rows.style[chosen] * (named.label[chosen] == 0),
        named.label[chosen],
        heading[chosen],
    )
    yield from _by_value(
        named, chosen, field, of_page[chosen], (heading[chosen] > 0) | (named.label[chosen] > 0)
    )

    is_named = rows.role & (Role.HEADING | Role.LINE | Role.TITLE) == Role.HEADING | Role.LINE
    of_section = _naming_rows(np.where(is_named, rows.record, rows.section), is_named)
    chosen = np.flatnonzero(
        is_value & ~is_cell & (heading == 0) & (of_section != MISSING) & (of_section != of_page)
    )
    field = mix(rows.path[chosen], rows.style[chosen], named.label[chosen], rows.path[of_section[chosen]])
    yield from _by_value(named, chosen, field, of_section[chosen], named.label[chosen] > 0)

    of_row = _naming_rows(rows.record, _key_cells(named))
    chosen = np.flatnonzero(is_value & is_cell & (of_row != MISSING))
    chosen = chosen[rows.slot[chosen] != rows.slot[of_row[chosen]]]
    field = mix(rows.group[chosen], rows.slot[chosen])
    yield from _by_value(named, chosen, field, of_row[chosen], np.ones(len(chosen), bool), words=False)

    of_entry = _naming_rows(
        rows.record,
        named.names.fit & ~is_cell & (rows.role & (Role.LEAD | Role.LINE) > 0) & ~_has_lead(rows),
    )
    is_told = named.names.fit & (rows.has(Role.STYLED) | (is_value & rows.has(Role.LABELLED)))
    chosen = np.flatnonzero(is_told & ~is_cell & (of_entry != MISSING) & (rows.record & _ENTRY > 0))
    chosen = chosen[chosen > of_entry[chosen]]
    field = mix(
        rows.page[chosen],
        rows.slot[chosen],
        rows.style[chosen],
        (named.label * rows.has(Role.LABELLED | Role.PART))[chosen],
        rows.slot[of_entry[chosen]],
    )
    yield from _by_value(named, chosen, field, of_entry[chosen], np.ones(len(chosen), bool), words=False)

    for shared, texts in ((named.label * ~is_cell, named.labels), (heading, named.headings)):
        chosen = np.flatnonzero(shared)
        chosen = chosen[firsts(factorize(rows.page[chosen], shared[chosen]))]
        words = Words(texts, shared[chosen])
        keys = mix(rows.site[chosen], shared[chosen])
        yield Family(Kind.ALIKE, Form.TITLE, chosen, keys, of_page[chosen], words, words, _FEWEST_RECORDS)


def _has_lead(rows: SiteRows) -> Array:
    """Marks the whole lines of the entries that open with marked-up words, which name them better."""
    record = factorize(rows.record)
    opens = rows.role & (Role.LEAD | Role.LINE) == Role.LEAD
    # A later line of the entry may open so too, with a label.
    line = np.cumsum(rows.has(Role.LINE))
    is_first_line = line == line[firsts(record)][record]
    found: Array = (np.bincount(record, opens & is_first_line) > 0)[record] & rows.has(Role.LINE)
    return found


def _naming_rows(record: Array, is_name: Array) -> Array:
    """For each row, the first row of its record that `is_name` marks, or `MISSING`."""
    record, names = factorize(record), np.flatnonzero(is_name)[::-1]
    name = np.full(len(record), MISSING)
    name[record[names]] = names
    found: Array = name[record]
    return found


def _key_cells(named: NamedRows) -> Array:
    """Marks the cells of the columns that could name their rows: those that seldom repeat a name."""
    rows = named.rows
    cells = np.flatnonzero(rows.has(Role.CELL | Role.ITEM | Role.LINE) & named.names.fit)
    column = factorize(rows.group[cells], rows.slot[cells])
    table = factorize(rows.group[cells])
    names = count_distinct(column, named.names.key[cells])[column]
    is_key = np.zeros(len(rows), bool)
    is_key[cells] = names >= _UNIQUE * count_distinct(table, rows.record[cells])[table]
    return is_key


def _by_value(
    named: NamedRows, chosen: Array, field: Array, record: Array, is_labelled: Array, words: bool = True
) -> Iterator[Family]:
    """A field sorts its records into classes if each has few values, and the values recur."""
    field = factorize(field)
    records = count_distinct(field, record)[field]
    most = np.where(is_labelled, _MOST_VALUES, _MOST_UNLABELLED)
    is_field = (records >= _FEWEST_RECORDS) & (np.bincount(field)[field] <= most * records)
    chosen, field, record, records = chosen[is_field], field[is_field], record[is_field], records[is_field]
    value = named.names.key[chosen]
    recurs = _mostly_recurs(field, value, record)
    keys = mix(field[recurs], value[recurs])
    shared = named.name_of(chosen[recurs])
    yield Family(Kind.VALUE, Form.TITLE, chosen[recurs], keys, record[recurs], shared, shared)
    if not words:
        return

    split = pc.utf8_split_whitespace(pc.utf8_lower(named.names.spellings.take(named.names.spelling[chosen])))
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
    is_sorted = (2 * np.bincount(field, is_shared) > np.bincount(field)) & (count_distinct(field, value) > 1)
    recurs: Array = is_sorted[field]
    return recurs
