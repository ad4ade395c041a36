"""The ways in which snippets fall into sets. A family has the rows that take part, and a key for each."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from suchlike.expansion.graphs.adjacency import Array
from suchlike.expansion.graphs.site_sets import Form, Kind
from suchlike.expansion.graphs.vocabulary import MISSING
from suchlike.extraction.arrays import count_distinct, encode, factorize, matches, mix
from suchlike.extraction.index.sites.cleaning import Names, trimmed, without_numbering
from suchlike.extraction.index.sites.site_texts import SiteTexts
from suchlike.extraction.snippet_table import Role

# What tells the parts of a series apart: a last word, or all after the first or the last dash or colon.
_SERIES_ENDINGS = (r"^(.*\S+ \S+) \S+$|^.*", r"^(.*?)(?: [-–—]|:) .*|^.*", r"^(.*)(?: [-–—]|:) .*|^.*")
_SHORTEST_STEM = 4
_MOST_PARTS = 30
# Two or three pages that each have a list show no template.
_FEWEST_SLOT_PAGES = 4


class Words(NamedTuple):
    """A text for each row of a family."""

    texts: pa.Array
    ids: Array


@dataclass(frozen=True)
class Family:
    kind: Kind
    form: Form
    rows: Array
    keys: Array
    """The rows that have one key are one set."""
    members: Array | None = None
    """The row that names each member, if it is not the row itself."""
    scope: Words | None = None
    """Where the members are, or what they share."""
    heading: Words | None = None
    """What to call a set, if not by the heading that its rows stand under."""
    fewest_pages: int = 1


class Places:
    """The rows of some sites with their names, and the families that go by where a row stands."""

    def __init__(self, rows: SiteTexts, names: Names, page_names: Array) -> None:
        self.rows, self.names, self.page_names = rows, names, page_names
        ids, self.headings = encode(without_numbering(rows.headings))
        self.heading = ids[rows.heading]
        # A heading's own row has the heading above it.
        heads = np.flatnonzero(rows.has(Role.HEADING | Role.LINE))
        self.outer_heading = self.heading[
            heads[np.searchsorted(rows.record[heads], rows.section).clip(max=len(heads) - 1)]
        ]
        ids, self.labels = encode(trimmed(rows.labels))
        self.label = ids[rows.label]
        self._beginnings = pa.array(rows.beginnings, pa.large_string())
        self._folder_words = pc.utf8_trim_whitespace(
            pc.replace_substring_regex(
                pc.replace_substring_regex(self._beginnings, r"^.*/([^/]+)/?$|^/$", r"\1"), r"[-_.?=]+", " "
            )
        )
        self._lines = np.flatnonzero(rows.role & (Role.LINE | Role.TITLE) == Role.LINE)
        self._leads = np.flatnonzero(rows.has(Role.LEAD))
        # Bare links are of every kind; they go by where they lead.
        self._marked = np.flatnonzero(rows.has(Role.STYLED))

    def name_of(self, rows: Array) -> Words:
        return Words(self.names.spellings, self.names.spelling[rows])

    def _in_folders(
        self, kind: Kind, form: Form, rows: Array, keys: Array, pages: Array, levels: Array
    ) -> Iterator[Family]:
        """`pages` has, for every row, the page by whose address it is filed."""
        for level in levels:
            filed = level[pages[rows]] != MISSING
            folder = level[pages[rows[filed]]]
            yield Family(
                kind,
                form,
                rows[filed],
                mix(keys[filed], folder),
                scope=Words(self._beginnings, folder),
                heading=Words(self._folder_words, folder),
                fewest_pages=_FEWEST_SLOT_PAGES if kind == Kind.SLOT else 1,
            )

    def titles(self) -> Iterator[Family]:
        named, rows = self.page_names, self.rows
        return self._in_folders(Kind.TITLES, Form.TITLE, named, rows.site[named], rows.page, rows.levels)

    def within_pages(self) -> Iterator[Family]:
        rows = self.rows
        for form, chosen in ((Form.LINE, self._lines), (Form.LEAD, self._leads)):
            style = rows.style[chosen] * (form == Form.LEAD)
            slot, path = mix(rows.slot[chosen], style), mix(rows.path[chosen], style)
            for kind, place, scope in (
                (Kind.GROUP, slot, rows.group),
                (Kind.GROUPS, path, rows.outer_group),
                (Kind.SECTION, path, rows.section),
                (Kind.SECTIONS, path, rows.outer_section),
                (Kind.PAGE, path, rows.page),
                (Kind.PAGE, slot, rows.page),
            ):
                yield Family(kind, form, chosen, mix(place, scope[chosen]))
        chosen = self._marked
        for kind, scope in (
            (Kind.GROUP, rows.group),
            (Kind.SECTIONS, rows.outer_section),
            (Kind.PAGE, rows.page),
        ):
            yield Family(kind, Form.MARKED, chosen, mix(rows.style[chosen], scope[chosen]))

        # A table without headers is often one list, set in columns.
        chosen = self._lines[rows.has(Role.CELL)[self._lines] & (self.label[self._lines] == 0)]
        yield Family(Kind.GROUP, Form.LINE, chosen, rows.group[chosen])
        chosen = np.flatnonzero(rows.has(Role.ASIDE))
        is_title = rows.slot[chosen] == rows.slot[rows.titles[rows.page[chosen]]]
        yield Family(Kind.PAGE, Form.ASIDE, chosen, mix(rows.path[chosen], rows.page[chosen]))
        yield Family(Kind.SLOT, Form.ASIDE, chosen[is_title], rows.slot[chosen[is_title]])

    def series(self) -> Iterator[Family]:
        rows = self.rows
        for ending in _SERIES_ENDINGS:
            stem, stems = encode(pc.replace_substring_regex(self.headings, ending, r"\1", max_replacements=1))
            stem = stem * (pc.binary_length(stems).to_numpy() >= _SHORTEST_STEM)[stem]
            for heading in (self.heading, self.outer_heading):
                for form, chosen in ((Form.LINE, self._lines), (Form.LEAD, self._leads)):
                    is_shared = (np.bincount(stem) > 1)[stem] & (stem > 0)
                    chosen = chosen[is_shared[heading[chosen]]]
                    chosen = chosen[rows.role[chosen] & (Role.ITEM | Role.HEADING) > 0]
                    own = stem[heading[chosen]]
                    keys = factorize(rows.slot[chosen], rows.style[chosen] * (form == Form.LEAD), own)
                    parts = count_distinct(keys, heading[chosen])[keys]
                    kept = (parts > 1) & (parts <= _MOST_PARTS)
                    words = Words(stems, own[kept])
                    yield Family(Kind.SERIES, form, chosen[kept], keys[kept], scope=words, heading=words)

    def fields(self) -> Iterator[Family]:
        rows, heading, label = self.rows, self.heading, self.label
        values, parts = np.flatnonzero(rows.has(Role.VALUE)), np.flatnonzero(rows.has(Role.PART))
        for form, chosen in ((Form.LINE, values), (Form.PART, parts), (Form.LEAD, self._leads)):
            style = rows.style * (form == Form.LEAD)
            own = chosen[label[chosen] > 0]
            yield Family(Kind.FIELD, form, own, mix(rows.site[own], style[own], label[own]))
            own = chosen[(heading[chosen] > 0) & ~rows.has(Role.CELL)[chosen]]
            keys = mix(rows.slot[own], style[own], heading[own], label[own])
            yield Family(Kind.FIELD, form, own, keys, fewest_pages=2)
        own = self._lines[(heading[self._lines] > 0) & rows.has(Role.ITEM)[self._lines]]
        yield Family(Kind.FIELD, Form.LINE, own, mix(rows.slot[own], heading[own]), fewest_pages=2)

    def slots(self) -> Iterator[Family]:
        rows = self.rows
        # A column's place says nothing on another page. Its header does, as a label.
        is_free = ~rows.has(Role.CELL) | (self.label == 0)
        for form, chosen in ((Form.LINE, self._lines), (Form.LEAD, self._leads)):
            chosen = chosen[is_free[chosen]]
            style = rows.style[chosen] * (form == Form.LEAD)
            path = factorize(rows.path[chosen], style)
            # Where a page has a slot many times, its depth is an accident of the page's outline.
            is_single = (np.bincount(path) <= 2 * count_distinct(path, rows.page[chosen]))[path]
            keys = mix(rows.slot[chosen], style)
            yield from self._in_folders(Kind.SLOT, form, chosen, keys, rows.page, rows.levels)
            yield from self._in_folders(
                Kind.SLOT, form, chosen[is_single], path[is_single], rows.page, rows.levels
            )
        chosen = self._marked
        yield from self._in_folders(
            Kind.SLOT, Form.MARKED, chosen, rows.style[chosen], rows.page, rows.levels
        )

    def links(self) -> Iterator[Family]:
        rows = self.rows
        linked = np.flatnonzero(rows.has(Role.INLINE) & (rows.target != MISSING))
        linked = linked[self._has_usual_name(linked)]
        stem, _ = encode(
            pc.replace_substring_regex(rows.links, r"^[^#]*(?:(#)(?:([^-_.]+[-_.])?.*))?$", r"\1\2")
        )
        stem, page = stem[rows.link], rows.target_page
        inner = linked[(page[linked] != MISSING) & (stem[linked] > 0)]
        title = self.name_of(self.page_names[page[inner]])
        yield Family(
            Kind.LINKS, Form.MARKED, inner, mix(page[inner], rows.style[inner]), scope=title, heading=title
        )
        keys = mix(rows.style[inner], stem[inner])
        yield from self._in_folders(Kind.LINKS, Form.MARKED, inner, keys, page, rows.levels[:1])
        whole = linked[(page[linked] != MISSING) & (stem[linked] == 0)]
        yield from self._in_folders(Kind.LINKS, Form.MARKED, whole, rows.style[whole], page, rows.levels)

        absent = linked[page[linked] == MISSING]
        folder, folders = encode(
            pc.replace_substring_regex(rows.targets, r"[^/=]*/?$", "", max_replacements=1)
        )
        words = pc.replace_substring_regex(folders, r"^.*?([\pL\d_-]*)[/=]?$", r"\1")
        yield Family(
            Kind.LINKS,
            Form.MARKED,
            absent,
            mix(rows.site[absent], folder[rows.target[absent]]),
            scope=Words(folders, folder[rows.target[absent]]),
            heading=Words(words, folder[rows.target[absent]]),
        )
        away = self._leads[(page[self._leads] != MISSING) & (page[self._leads] != rows.page[self._leads])]
        away = away[rows.has(Role.ITEM)[away]]
        for scope in (rows.group, rows.section):
            yield Family(
                Kind.LINKED,
                Form.TITLE,
                away,
                mix(scope[away], rows.path[away]),
                self.page_names[page[away]],
            )

    def _has_usual_name(self, linked: Array) -> Array:
        """Marks the links that call their target what most links of their style do, and not "here"."""
        rows = self.rows
        fragment, _ = encode(pc.replace_substring_regex(rows.links, "^[^#]*", ""))
        page = rows.target_page[linked]
        target = factorize(
            rows.site[linked],
            np.where(page == MISSING, -1 - rows.target[linked], page),
            fragment[rows.link[linked]],
            rows.style[linked],
        )
        pair = factorize(target, self.names.key[linked])
        uses = np.bincount(pair)[pair]
        most = np.zeros(len(linked), np.int64)
        np.maximum.at(most, target, uses)
        usual: Array = uses == most[target]
        return usual

    def remarks(self) -> Iterator[Family]:
        names = self.names
        is_worded = matches(names.remarks, r"^\D*\pL\D*$")
        chosen = np.flatnonzero(is_worded[names.remark] & self.rows.has(Role.ITEM))
        remark = Words(pc.utf8_trim(names.remarks, " ()[]（）【】:：-–—|→·=，"), names.remark[chosen])
        keys = mix(self.rows.site[chosen], names.remark[chosen])
        yield Family(Kind.REMARK, Form.LINE, chosen, keys, scope=remark, heading=remark)
