"""The records that have a field in common, or the same value in it.

A record is a page, a section, a table row, or an entry of a list, and is a member by its name.
"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
import pyarrow.compute as pc

from suchlike.expansion.graphs.adjacency import Array
from suchlike.expansion.graphs.site_sets import Form, Kind
from suchlike.expansion.graphs.vocabulary import MISSING
from suchlike.extraction.arrays import (
    count_distinct,
    distinct_rows,
    earliest,
    encode,
    factorize,
    firsts,
    mix,
    to_mask,
    varies,
)
from suchlike.extraction.index.sites.family import NAVIGATION, Family, NamedRows, Words
from suchlike.extraction.snippet_table import Role

_FEWEST_RECORDS = 6
# Values for each record, on average. Without a label, many of them are a list and no field.
_MOST_LABELLED, _MOST_UNLABELLED = 6, 2.5
_MOST_WORDS = 4
_SHORTEST_WORD = 4
_FEWEST_HEADED_PAGES = 3
_FOLDER_LEVELS = 3
_MOST_OF_ONE_VALUE = 0.9
_UNIQUE = 0.8


class _Values(NamedTuple):
    rows: Array
    field: Array
    record: Array
    """The row that names each value's record."""

    def only(self, kept: Array) -> "_Values":
        return _Values(self.rows[kept], factorize(self.field[kept]), self.record[kept])


def shared_fields(named: NamedRows) -> Iterator[Family]:
    rows, label = named.rows, named.label
    is_value = (rows.role & (Role.PART | Role.HEADING | NAVIGATION) == Role.PART) & named.names.fit
    # A heading that only a page or two have names no field.
    heading = factorize(rows.site, named.heading)
    heading = named.heading * (count_distinct(heading, rows.page) >= _FEWEST_HEADED_PAGES)[heading]

    for values in _of_records(named, is_value, heading):
        yield _by_value(named, values)
        yield _by_word(named, values)
    yield _by_value(named, _of_table_rows(named, is_value))

    for shared, texts in (
        (label * (rows.role & (Role.CELL | Role.NAVBOX) == 0), named.labels),
        (heading, named.headings),
    ):
        chosen = np.flatnonzero(shared)
        chosen = chosen[distinct_rows(rows.page[chosen], shared[chosen])]
        keys, words = mix(rows.site[chosen], shared[chosen]), Words(texts, shared[chosen])
        pages = named.page_names[rows.page[chosen]]
        yield Family(Kind.ALIKE, Form.TITLE, chosen, keys, pages, words, words, _FEWEST_RECORDS)


def _of_records(named: NamedRows, is_value: Array, heading: Array) -> Iterator[_Values]:
    yield from _of_pages(named, is_value, heading)
    yield _of_sections(named, is_value & (heading == 0))
    yield _of_entries(named, is_value)


def _of_pages(named: NamedRows, is_value: Array, heading: Array) -> Iterator[_Values]:
    rows, chosen = named.rows, np.flatnonzero(is_value)
    label, heading, page = named.label[chosen], heading[chosen], rows.page[chosen]
    field = mix(rows.path[chosen], rows.style[chosen] * (label == 0), label, heading)
    is_named = (heading > 0) | (label > 0)
    yield _fields(_Values(chosen, field, named.page_names[page]), is_named)
    # A place that has no name may mean something else in each folder.
    for level in rows.levels[1:_FOLDER_LEVELS]:
        own = ~is_named & (level[page] != MISSING) & ~rows.has(Role.ITEM)[chosen]
        yield _fields(
            _Values(chosen[own], mix(field[own], level[page[own]]), named.page_names[page[own]]), False
        )


def _of_sections(named: NamedRows, is_value: Array) -> _Values:
    rows = named.rows
    name = named.heading_row
    is_own = ~rows.has(Role.TITLE)[name] & (name != named.page_names[rows.page])
    chosen = np.flatnonzero(is_value & is_own & ~rows.has(Role.CELL))
    field = mix(rows.path[chosen], rows.style[chosen], named.label[chosen], rows.path[name[chosen]])
    return _fields(_Values(chosen, field, name[chosen]), named.label[chosen] > 0)


def _of_table_rows(named: NamedRows, is_value: Array) -> _Values:
    """A row is named by its first cell in a column that seldom repeats a name."""
    rows = named.rows
    cells = np.flatnonzero((rows.role & (Role.CELL | Role.NAVBOX) == Role.CELL) & named.names.fit)
    table, record = factorize(rows.group[cells]), factorize(rows.record[cells])
    column = factorize(table, rows.slot[cells])
    is_line = rows.has(Role.ITEM | Role.LINE)[cells]
    names = count_distinct(column[is_line], named.names.key[cells[is_line]], len(cells))[column]
    is_key = is_line & (names >= _UNIQUE * count_distinct(table, record)[table])
    name = _first_marked(record, is_key)
    kept = is_value[cells] & (name != MISSING) & (column != column[name])
    return _fields(_Values(cells[kept], column[kept], cells[name[kept]]), True)


def _of_entries(named: NamedRows, is_value: Array) -> _Values:
    """An entry is named by the marked-up words that open it, or else by its first line."""
    rows = named.rows
    inside = np.flatnonzero((rows.role & (Role.CELL | Role.HEADING | NAVIGATION) == 0) & named.names.fit)
    record, role = factorize(rows.record[inside]), rows.role[inside]
    lines = np.cumsum(rows.has(Role.LINE), dtype=np.int32)
    line = lines[inside]
    lead = _first_marked(record, (role & Role.LEAD > 0) & (line == line[firsts(record)][record]))
    name = np.where(lead == MISSING, _first_marked(record, role & Role.LINE > 0), lead)
    is_told = (role & Role.STYLED > 0) | (
        is_value[inside] & ((role & Role.LABELLED > 0) | (line != line[name]))
    )
    kept = is_told & (name != MISSING) & (np.arange(len(inside)) > name)
    chosen, name = inside[kept], inside[name[kept]]
    # An entry's own name is no label of its fields.
    label = named.label[chosen] * (
        rows.has(Role.LABELLED | Role.PART)[chosen] & (lines[chosen] != lines[name])
    )
    style = rows.style[chosen] * ~rows.has(Role.PART)[chosen]
    field = mix(rows.page[chosen], rows.slot[chosen], style, label, rows.slot[name])
    return _fields(_Values(chosen, field, name), True)


def _first_marked(groups: Array, is_marked: Array) -> Array:
    """For each position, the first marked one of its group, or `MISSING`."""
    marked, first = np.flatnonzero(is_marked)[::-1], np.full(len(groups), MISSING, np.int32)
    first[groups[marked]] = marked
    found: Array = first[groups]
    return found


def _fields(values: _Values, is_labelled: Array | bool) -> _Values:
    """Keeps the fields that many records have, each with few values."""
    field = factorize(values.field)
    records = count_distinct(field, values.record)[field]
    most = np.where(is_labelled, _MOST_LABELLED, _MOST_UNLABELLED)
    return values.only((records >= _FEWEST_RECORDS) & (np.bincount(field)[field] <= most * records))


def _by_value(named: NamedRows, values: _Values) -> Family:
    values = _recurring(named, values)
    shared, keys = named.name_of(values.rows), mix(values.field, named.names.key[values.rows])
    return Family(
        Kind.VALUE,
        Form.TITLE,
        values.rows,
        keys,
        values.record,
        shared,
        shared,
        exclusive=_exclusiveness(values),
    )


def _by_word(named: NamedRows, values: _Values) -> Family:
    """Words tell classes where values are made of a few: "Medium undead", "Large undead"."""
    values, names = _recurring(named, values), named.names
    split = pc.utf8_split_whitespace(pc.utf8_lower(names.spellings.take(names.spelling[values.rows])))
    owner = pc.list_parent_indices(split).to_numpy()
    word, spelt = encode(pc.utf8_trim(split.flatten(), ",;"))
    is_terse = np.bincount(values.field[owner]) <= _MOST_WORDS * np.bincount(values.field)
    is_word = to_mask(pc.utf8_is_alpha(spelt)) & (pc.utf8_length(spelt).to_numpy() >= _SHORTEST_WORD)
    kept = is_terse[values.field[owner]] & is_word[word]
    owner, word = owner[kept], word[kept]
    keys = factorize(values.field[owner], word)
    # A word that mostly comes in one value says no more than that value.
    value = factorize(keys, names.key[values.rows[owner]])
    is_most = np.bincount(value)[value] > _MOST_OF_ONE_VALUE * np.bincount(keys)[keys]
    kept = (np.bincount(keys, is_most) == 0)[keys]
    owner, shared = owner[kept], Words(spelt, word[kept])
    rows, records, exclusive = values.rows[owner], values.record[owner], _exclusiveness(values)[owner]
    return Family(Kind.WORD, Form.TITLE, rows, keys[kept], records, shared, shared, exclusive=exclusive)


def _exclusiveness(values: _Values) -> Array:
    record = factorize(values.field, values.record)
    field = values.field[firsts(record)]
    share: Array = (np.bincount(field, np.bincount(record) == 1) / np.bincount(field))[values.field]
    return share


def _recurring(named: NamedRows, values: _Values) -> _Values:
    """A field sorts its records into classes if it has several values, and they mostly recur."""
    value = named.names.key[values.rows]
    pair = earliest(values.field, value)
    recurs = 2 * np.bincount(values.field, varies(pair, values.record)) > np.bincount(values.field)
    return values.only(recurs[values.field] & varies(values.field, value))
