"""The families that go by a site's template and its links: titles, fields, slots and targets."""

from collections.abc import Iterator

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from suchlike.expansion.graphs.adjacency import Array
from suchlike.expansion.graphs.site_sets import Form, Kind
from suchlike.expansion.graphs.vocabulary import MISSING
from suchlike.extraction.arrays import (
    count_distinct,
    earliest,
    encode,
    factorize,
    matches,
    mix,
    varies,
    without,
)
from suchlike.extraction.index.sites.family import NAVIGATION, Family, NamedRows, Words
from suchlike.extraction.index.sites.rows import SiteRows
from suchlike.extraction.snippet_table import Role

# Two or three pages that each have a list show no template.
_FEWEST_SLOT_PAGES = 4
_LAST_FOLDER = r"^.*/([^/]+)/?$|^/$"
_REMARK_MARKS = " ()[]（）【】:：-–—|→·=，,.~"


def titles(named: NamedRows) -> Iterator[Family]:
    rows, chosen = named.rows, named.page_names
    return _in_folders(rows, Kind.TITLES, Form.TITLE, chosen, rows.site[chosen], rows.page[chosen])


def fields(named: NamedRows) -> Iterator[Family]:
    """By label alone, which may recur on one page; and by heading, slot and label, across pages."""
    rows, heading, label = named.rows, named.heading, named.label
    values = np.flatnonzero(rows.role & (Role.VALUE | Role.MENU | Role.TITLE) == Role.VALUE)
    for form in (Form.LINE, Form.PART, Form.LEAD):
        candidates = values if form == Form.LINE else named.of_form(form, without=Role.MENU)
        chosen = candidates[label[candidates] > 0]
        keys = factorize(rows.site[chosen], named.style(form, chosen), label[chosen])
        # One list or column under a label is found as that, unless its parts are meant.
        is_new = varies(keys, rows.group[chosen]) | rows.has(Role.LABELLED)[chosen]
        if form == Form.PART:
            is_split = np.bincount(keys, ~rows.has(Role.VALUE)[chosen]) > 0
            is_new = is_split[keys]
        is_new &= _are_single(rows, chosen, keys) if form == Form.LINE else True
        yield Family(Kind.FIELD, form, chosen[is_new], keys[is_new])
        chosen = candidates[
            (heading[candidates] > 0) & (rows.role[candidates] & (Role.CELL | Role.NAVBOX) == 0)
        ]
        keys = factorize(rows.slot[chosen], named.style(form, chosen), heading[chosen], label[chosen])
        kept = _are_single(rows, chosen, keys) if form == Form.LINE else slice(None)
        yield Family(Kind.FIELD, form, chosen[kept], keys[kept], fewest_pages=2)
    chosen = named.of_form(Form.LINE, without=NAVIGATION | Role.CELL)
    chosen = chosen[(heading[chosen] > 0) & rows.has(Role.ITEM)[chosen]]
    yield Family(Kind.FIELD, Form.LINE, chosen, mix(rows.slot[chosen], heading[chosen]), fewest_pages=2)


def _are_single(rows: SiteRows, values: Array, field: Array) -> Array:
    """Where most of a field's values are enumerations, only their parts are names."""
    single: Array = (2 * np.bincount(field, rows.has(Role.PART)[values]) >= np.bincount(field))[field]
    return single


def slots(named: NamedRows) -> Iterator[Family]:
    rows = named.rows
    for form in (Form.LINE, Form.LEAD):
        chosen = named.of_form(form)
        # A column's place says nothing on another page. Its header does, as a label.
        chosen = chosen[~rows.has(Role.CELL)[chosen] | (named.label[chosen] == 0)]
        style, page = named.style(form, chosen), rows.page[chosen]
        yield from _in_folders(rows, Kind.SLOT, form, chosen, mix(rows.slot[chosen], style), page)
        # Where a page has a slot many times, its depth is an accident of the page's outline.
        path = factorize(rows.path[chosen], style)
        is_single = (np.bincount(path) <= 2 * count_distinct(path, page))[path]
        yield from _in_folders(rows, Kind.SLOT, form, chosen[is_single], path[is_single], page[is_single])
    chosen = named.of_form(Form.MARKED)
    yield from _in_folders(
        rows, Kind.SLOT, Form.MARKED, chosen, rows.style[chosen], rows.page[chosen], depth=2
    )


def links(named: NamedRows) -> Iterator[Family]:
    rows, page = named.rows, named.rows.target_page
    fragment = rows.link_fragment[rows.link]
    linked = np.flatnonzero(rows.has(Role.INLINE) & (rows.target != MISSING))
    linked = linked[_has_usual_name(named, linked, fragment[linked])]
    is_known, is_inner = page[linked] != MISSING, fragment[linked] > 0

    chosen = linked[is_known & is_inner]
    keys = factorize(page[chosen], rows.style[chosen])
    # A page's links to itself are its table of contents.
    kept = (np.bincount(keys, page[chosen] != rows.page[chosen]) > 0)[keys]
    title = named.name_of(named.page_names[page[chosen[kept]]])
    yield Family(Kind.LINKS, Form.MARKED, chosen[kept], keys[kept], scope=title, heading=title)
    # Anchors are often named by the kind of thing that they mark: `#module-os`.
    stem = encode(pc.replace_substring_regex(rows.fragments, r"^#([^-_.]+[-_.])?.*", r"\1"))[0][
        fragment[chosen]
    ]
    chosen, keys = chosen[kept], mix(rows.style[chosen], stem)[kept]
    yield from _in_folders(rows, Kind.LINKS, Form.MARKED, chosen, keys, page[chosen], depth=1)
    chosen = linked[is_known & ~is_inner]
    yield from _in_folders(rows, Kind.LINKS, Form.MARKED, chosen, rows.style[chosen], page[chosen])

    chosen = linked[~is_known]
    folder = rows.target_folder[rows.target[chosen]]
    scope, words = Words(rows.folders, folder), Words(rows.folders, folder, _folder_words)
    yield Family(Kind.LINKS, Form.MARKED, chosen, mix(rows.site[chosen], folder), scope=scope, heading=words)

    chosen = np.flatnonzero(rows.has(Role.LEAD | Role.ITEM) & (page != MISSING) & (page != rows.page))
    for within in (rows.group, rows.section):
        keys = mix(within[chosen], rows.path[chosen])
        yield Family(Kind.LINKED, Form.TITLE, chosen, keys, named.page_names[page[chosen]])


def remarks(named: NamedRows) -> Iterator[Family]:
    """An index tells kinds apart by a remark, and a recipe by the unit of the amount."""
    rows, names = named.rows, named.names
    remark, texts = encode(pc.utf8_trim(without(names.remarks, r"\pN+"), _REMARK_MARKS))
    remark = (remark * matches(texts, r"\pL")[remark])[names.remark]
    chosen = np.flatnonzero((remark > 0) & (rows.role & (Role.ITEM | Role.NAVBOX) == Role.ITEM))
    words = Words(texts, remark[chosen])
    yield Family(
        Kind.REMARK, Form.LINE, chosen, mix(rows.site[chosen], words.ids), scope=words, heading=words
    )


def _in_folders(
    rows: SiteRows, kind: Kind, form: Form, chosen: Array, keys: Array, pages: Array, depth: int | None = None
) -> Iterator[Family]:
    """The sets of each folder and stem, down to `depth` levels. Each row is filed by its page in `pages`."""
    for level in rows.levels[:depth]:
        is_filed = level[pages] != MISSING
        chosen, keys, pages = chosen[is_filed], keys[is_filed], pages[is_filed]
        folder = level[pages]
        scope, heading = Words(rows.beginnings, folder), Words(rows.beginnings, folder, _folder_words)
        fewest_pages = _FEWEST_SLOT_PAGES if kind == Kind.SLOT else 1
        yield Family(kind, form, chosen, mix(keys, folder), None, scope, heading, fewest_pages)


def _folder_words(beginnings: pa.Array) -> pa.Array:
    last = pc.replace_substring_regex(beginnings, _LAST_FOLDER, r"\1")
    return pc.utf8_trim_whitespace(pc.replace_substring_regex(last, r"[-_.?=/]+", " "))


def _has_usual_name(named: NamedRows, linked: Array, fragment: Array) -> Array:
    """Marks the links that call their target what most links of their style do, rather than "here"."""
    rows = named.rows
    page = rows.target_page[linked]
    address = np.where(page == MISSING, -1 - rows.target[linked], page)
    target = earliest(rows.site[linked], address, fragment, rows.style[linked])
    pair = earliest(target, named.names.key[linked])
    uses, most = np.bincount(pair)[pair], np.zeros(len(linked), np.int64)
    np.maximum.at(most, target, uses)
    usual: Array = uses == most[target]
    return usual
