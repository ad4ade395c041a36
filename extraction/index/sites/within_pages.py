"""The families that go by a page's own outline: its lists, its sections, and their siblings."""

from collections.abc import Iterator

import numpy as np
import pyarrow.compute as pc

from suchlike.expansion.graphs.adjacency import Array
from suchlike.expansion.graphs.site_sets import Form, Kind
from suchlike.extraction.arrays import count_distinct, encode, factorize, mix, varies
from suchlike.extraction.index.sites.family import NAVIGATION, Family, NamedRows, Words
from suchlike.extraction.snippet_table import Role

# What tells the parts of a series apart: a last word, or all after the first or the last dash or colon.
_SERIES_ENDINGS = (r"^(.*\S+ \S+) \S+$|^.*", r"^(.*?)(?: [-–—]|:) .*|^.*", r"^(.*)(?: [-–—]|:) .*|^.*")
_SHORTEST_STEM = 4
_MOST_PARTS = 30


def outlines(named: NamedRows) -> Iterator[Family]:
    """A wider scope is tried only where it holds more than one list or section."""
    rows = named.rows
    for form in (Form.LINE, Form.LEAD):
        chosen = named.of_form(form, without=0)
        style = named.style(form, chosen)
        group = factorize(rows.slot[chosen], style, rows.group[chosen])
        # The list extractor reads a table's columns better, unless the site shows their names to be shorter.
        is_new = (
            ~rows.has(Role.CELL)[chosen]
            | named.names.is_cut[chosen]
            | (rows.role[chosen] & (Role.STYLED | Role.LINE) == Role.STYLED)
        )
        is_new = (2 * np.bincount(group, is_new) >= np.bincount(group))[group]
        yield Family(Kind.GROUP, form, chosen[is_new], group[is_new])

        place = factorize(rows.path[chosen], style, rows.page[chosen])
        is_spread = varies(place, rows.group[chosen]) | varies(place, rows.section[chosen])
        yield from _wider(
            Kind.GROUPS, form, chosen[is_spread], place[is_spread], rows.outer_group, rows.group
        )
        is_spread &= rows.role[chosen] & NAVIGATION == 0
        chosen, place = chosen[is_spread], place[is_spread]
        section = mix(place, rows.section[chosen])
        is_part = ~rows.has(Role.CELL)[chosen] | varies(factorize(section), rows.group[chosen])
        yield Family(Kind.SECTION, form, chosen[is_part], section[is_part])
        yield from _wider(Kind.SECTIONS, form, chosen, place, rows.outer_section, rows.section)
        yield from _wider(Kind.PAGE, form, chosen, place, rows.page, rows.outer_section)

    chosen = named.of_form(Form.LEAD)
    place = factorize(rows.slot[chosen], rows.style[chosen])
    yield from _wider(
        Kind.PAGE,
        Form.LEAD,
        chosen[rows.has(Role.STYLED)[chosen]],
        place[rows.has(Role.STYLED)[chosen]],
        rows.page,
        rows.path,
    )
    # A table without headers is often one list, set in columns.
    chosen = np.flatnonzero(rows.has(Role.CELL | Role.LINE) & (named.label == 0))
    yield Family(Kind.GROUP, Form.LINE, chosen, rows.group[chosen])


def _wider(
    kind: Kind, form: Form, chosen: Array, place: Array, scope: Array, parts: Array
) -> Iterator[Family]:
    keys = factorize(place, scope[chosen])
    is_union = varies(keys, parts[chosen])
    yield Family(kind, form, chosen[is_union], keys[is_union])


def markings(named: NamedRows) -> Iterator[Family]:
    rows = named.rows
    chosen = named.of_form(Form.MARKED)
    for kind, scope in (
        (Kind.GROUP, rows.group),
        (Kind.SECTIONS, rows.outer_section),
        (Kind.PAGE, rows.page),
    ):
        yield Family(kind, Form.MARKED, chosen, mix(rows.style[chosen], scope[chosen]))
    chosen = named.of_form(Form.ASIDE)
    is_title = rows.slot[chosen] == rows.slot[rows.titles[rows.page[chosen]]]
    yield Family(Kind.PAGE, Form.ASIDE, chosen, mix(rows.path[chosen], rows.page[chosen]))
    yield Family(Kind.SLOT, Form.ASIDE, chosen[is_title], rows.slot[chosen[is_title]])


def series(named: NamedRows) -> Iterator[Family]:
    """One subject may be printed in parts, on one page or several: "Statistics, part 1", "… part 2"."""
    rows = named.rows
    listed = {form: named.of_form(form) for form in (Form.LINE, Form.LEAD)}
    listed = {
        form: chosen[rows.role[chosen] & (Role.ITEM | Role.HEADING) > 0] for form, chosen in listed.items()
    }
    for ending in _SERIES_ENDINGS:
        stem, stems = encode(pc.replace_substring_regex(named.headings, ending, r"\1", max_replacements=1))
        is_shared = ((pc.binary_length(stems).to_numpy() >= _SHORTEST_STEM) & (np.bincount(stem) > 1))[stem]
        for heading in (named.heading, named.outer_heading):
            for form, candidates in listed.items():
                chosen = candidates[is_shared[heading[candidates]]]
                own = stem[heading[chosen]]
                keys = factorize(rows.slot[chosen], named.style(form, chosen), own)
                parts = count_distinct(keys, heading[chosen])[keys]
                kept = (parts > 1) & (parts <= _MOST_PARTS)
                words = Words(stems, own[kept])
                yield Family(Kind.SERIES, form, chosen[kept], keys[kept], scope=words, heading=words)
