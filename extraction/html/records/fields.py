"""Read the texts of like elements: as the fields of records, and as lists in themselves."""

import re
from collections.abc import Iterator

import numpy as np

from suchlike.expansion.graphs.adjacency import Array, stable_order
from suchlike.extraction.html.batch import HEADINGS, LISTS
from suchlike.extraction.html.characters import BREAK, Spans
from suchlike.extraction.html.columns import NONE, Grouping, mask_of, pick
from suchlike.extraction.html.elements import BLOCKS
from suchlike.extraction.html.filters import is_code
from suchlike.extraction.html.inline_lists import SHORTEST_RUN, line_lists, may_hold_run, run_lists
from suchlike.extraction.html.layout import CONTAINERS, Layout
from suchlike.extraction.html.raw_lists import ListKind, RawLists
from suchlike.extraction.html.records.slots import Texts

_NAMING_CLASS = re.compile(r"title(?<!subtitle)(?<!sub[-_]title)|name(?<!username)|headline|subject")
_LONGEST_FIELD = 2000
_MOST_LINES = 4
_FEWEST_PICTURES = 4
_MOST_NESTED_TEXTS = 8


class RecordFields:
    """Its arrays have an entry for each member of the layout."""

    def __init__(self, layout: Layout, is_read: Array) -> None:
        """Those members that are not to be read only lead to others."""
        self.layout, self._batch = layout, layout.batch
        batch, like, tree = layout.batch, layout.like, layout.tree
        self._likes = like.size[like.owner]
        self.is_title = self._titles()
        """It is, or lies in, a heading or an element marked as a title or name."""
        self._is_read = is_read & (~layout.named(*CONTAINERS) | layout.is_start) & ~self._code()
        is_link = layout.named("a")
        is_field = layout.named(*HEADINGS, "dt", "dd", "p") | (
            self.is_title & (is_link | layout.named("span"))
        )
        self._is_field = (
            is_field | like.any(layout.has_own_text & self._is_read)[like.owner]
        ) & self._is_read
        in_title = (self._is_field & self.is_title)[tree.parent] & ~is_link
        self.is_part: Array = in_title[tree.nearest(in_title | is_link)]
        """It holds only some of a title's words."""
        self.link = batch.link_around(layout.nodes)

    def texts(self) -> Texts:
        batch, layout, text = self._batch, self.layout, self._batch.text
        members = np.flatnonzero(self._is_field & ((self._likes > 1) | self.is_title))
        nodes, like = layout.nodes[members], layout.like.only(members)
        # The cells of a nested table would run together.
        spans = batch.before_first(nodes, batch.spans(nodes), batch.tagged("table"))
        is_long = (
            np.where(batch.holds(nodes, batch.tagged("table")), spans.length, batch.size(nodes))
            >= _LONGEST_FIELD
        )
        spans.end[is_long] = spans.start[is_long]
        # A title or a link may wrap, but other lines are names or fields of their own.
        has_lines = (like.mean(text.holds(spans, BREAK)) > 0.5)[like.owner] & ~layout.named(*HEADINGS)[
            members
        ]
        is_wrapped = ~has_lines & (self.is_title | layout.named("a"))[members]
        by_text, lines = text.split(spans[~is_wrapped])
        is_own = by_text.rank < np.where(has_lines[~is_wrapped], _MOST_LINES, 1)[by_text.owner]
        is_whole = is_wrapped & (spans.length > 0)
        pictures, descriptions = self._pictures()
        found = Spans.concat(lines[is_own], spans[is_whole], descriptions)
        member = np.concatenate([members[~is_wrapped][by_text.owner[is_own]], members[is_whole], pictures])
        line = np.append(by_text.rank[is_own], np.zeros(len(found) - is_own.sum(), int))
        order = stable_order(member)
        field = Grouping.by(layout.like.owner[member[order]], line[order]).owner
        return Texts(found.start[order], found.end[order], member[order], field, line[order])[
            stable_order(field)
        ]

    def inline_lists(self) -> Iterator[RawLists]:
        batch, layout, text, like = self._batch, self.layout, self._batch.text, self.layout.like
        own_links = np.bincount(batch.parent[batch.anchors], minlength=len(batch))[layout.nodes]
        is_open = (
            (self._is_field | (like.sum(own_links) >= 3)[like.owner]) & self._is_read & (self.link == NONE)
        )
        members = np.flatnonzero(is_open)
        nodes, blocks = layout.nodes[members], batch.all(*BLOCKS)
        # Only the innermost: no block inside it has lines of its own.
        own_blocks = np.bincount(batch.parent[blocks], minlength=len(batch))[nodes]
        spans = batch.spans(nodes)
        is_open = (batch.count_in(nodes, batch.tagged(*BLOCKS)) == own_blocks) & (
            spans.length >= SHORTEST_RUN
        )
        is_open &= ~batch.holds(nodes, batch.tagged(*LISTS, "table"))
        # Each reads all that lies in it, which would not do for inline tags that nest without end.
        is_open[is_open] = batch.depth_in(nodes[is_open], nodes[is_open]) <= _MOST_NESTED_TEXTS
        members, nodes, spans, own_blocks = (
            members[is_open],
            nodes[is_open],
            spans[is_open],
            own_blocks[is_open],
        )
        places = layout.places(
            members, ListKind.INLINE, 0, fewest=np.where(layout.named("td")[members], 2, 3)
        )
        has_run = may_hold_run(batch, spans) | (batch.links_in(spans)[1] >= 3)
        yield run_lists(batch, spans[has_run], places[has_run])[0]
        # A few lines in each of many elements are the fields of records.
        breaks = text.count(spans, BREAK)
        edges = np.maximum(breaks, 2 * (own_blocks - batch.count_in(nodes, batch.tagged("br", "li")) - 1))
        has_lines = (breaks > 0) & ((self._likes[members] < 4) | (edges > _MOST_LINES + 1))
        yield line_lists(batch, spans[has_lines], places[has_lines])[0]

    def _titles(self) -> Array:
        layout, batch, like = self.layout, self._batch, self.layout.like
        first = layout.nodes[like.first]
        is_marked = np.array([bool(_NAMING_CLASS.search(name.lower())) for name in layout.groups.class_names])
        is_marked = is_marked[layout.groups.class_name[like.first]]
        for attribute, value in (("role", "heading"), ("itemprop", "name")):
            ids, values = batch.attribute_ids(attribute, first)
            is_marked |= np.array([each == value for each in values])[ids]
        is_source = layout.named(*HEADINGS) | (is_marked & (like.size > 1))[like.owner]
        is_title: Array = is_source[
            layout.tree.nearest(is_source | layout.groups.repeats | (self._likes == 1))
        ]
        return is_title

    def _code(self) -> Array:
        """Marks all in preformatted text that is a program."""
        layout, text = self.layout, self._batch.text
        members = np.flatnonzero(layout.named("pre"))
        members = members[self._batch.depth_in(layout.nodes[members], layout.nodes[members]) == 1]
        shown = text.strings(self._batch.spans(layout.nodes[members]))
        is_program = np.array([is_code(each.split(BREAK)) for each in shown], bool)
        return layout.tree.sums(mask_of(members[is_program], len(layout.tree)))

    def _pictures(self) -> tuple[Array, Spans]:
        """Several pictures in each of several records are galleries, unless each leads somewhere."""
        batch, layout = self._batch, self.layout
        members = np.flatnonzero(layout.named("img") & (self._likes >= _FEWEST_PICTURES) & self._is_read)
        if not len(members):
            return members, batch.descriptions[members]
        like = layout.like.only(members)
        lead_apart = (2 * like.distinct(batch.href_ids(self.link[members])) > like.size)[like.owner]
        members = members[lead_apart | (layout.tree.sums(layout.groups.repeats.astype(int))[members] == 1)]
        number = batch.described.searchsorted(layout.nodes[members])
        is_described = pick(batch.described, number, NONE) == layout.nodes[members]
        is_described[is_described] = batch.descriptions.length[number[is_described]] > 0
        return members[is_described], batch.descriptions[number[is_described]]
