"""The elements that are left to read once tables and plain lists have had theirs, in groups of like ones."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from suchlike.expansion.graphs.adjacency import Array
from suchlike.extraction.html.batch import Batch
from suchlike.extraction.html.boilerplate import Frame
from suchlike.extraction.html.characters import BLANK, BREAK, LETTER, Spans
from suchlike.extraction.html.class_names import Zone
from suchlike.extraction.html.columns import NONE, Columns, Grouping, mask_of, pick
from suchlike.extraction.html.groups import Groups, Tree
from suchlike.extraction.html.raw_lists import ListKind, Lists

CONTAINERS = ("html", "ul", "ol", "dl", "select", "table", "tbody", "thead", "tfoot", "tr")
"""They have no text of their own."""
_TEXTLESS = ("br", "hr", "input", "meta", "link", "source", "wbr", "title", "option", "optgroup")
_SENTENCE = 30
_MOST_FRAME_PARTS = 8


@dataclass
class Starts(Columns):
    """Elements whose likes are given rather than found: cells of a table of data, or a user's items."""

    node: Array
    step: Array
    """A hash that stands for its tag and classes."""
    scope: Array
    """The element outside of which it has no likes."""
    label: Array
    """The header of its row or column."""

    @classmethod
    def none(cls) -> "Starts":
        return cls(*(np.zeros(0, dtype) for dtype in (np.intp, np.uint64, np.intp, object)))


def inside(batch: Batch, nodes: Array) -> Array:
    """Marks the nodes and all below them."""
    changes = -np.bincount(batch.after[nodes], minlength=len(batch) + 1)
    changes[nodes] += 1
    found: Array = np.cumsum(changes[:-1]) > 0
    return found


class Layout:
    """Its arrays have an entry for each member of `tree`."""

    def __init__(
        self, batch: Batch, frame: Frame, is_read: Array, starts: Starts, *, as_siblings: bool = False
    ) -> None:
        """With `as_siblings`, the starts are lifted out of their places, to stand side by side."""
        self.batch, self._starts = batch, starts
        parent = batch.parent.copy()
        if as_siblings:
            parent[starts.node] = batch.roots[batch.elements.page[starts.node]]
        is_start = mask_of(starts.node, len(batch))
        nodes = np.flatnonzero(is_read)
        tree = Tree(nodes, parent[nodes])
        own_length = self._own_lengths(nodes)
        is_idle = (batch.named(*_TEXTLESS)[nodes] | self._in_sentences(tree, own_length)) & ~is_start[nodes]
        is_kept = ~tree.sums(is_idle)
        self.nodes = nodes = nodes[is_kept]
        self.tree = tree = Tree(nodes, parent[nodes])
        self.has_own_text: Array = own_length[is_kept] > 0
        self._member = np.full(len(batch), NONE)
        self._member[nodes] = np.arange(len(nodes))

        start = np.full(len(batch), NONE)
        start[starts.node] = np.arange(len(starts))
        self.is_start = is_start[nodes]
        self._start = start[nodes[tree.nearest(self.is_start)]]
        scope = np.where(
            self._start == NONE,
            batch.roots[batch.elements.page[nodes]],
            pick(starts.scope, self._start, NONE),
        )
        self.groups = Groups(batch, tree, scope, pick(starts.step, start[nodes], 0))
        self._read_zones(frame)
        self.like = Grouping.by(self.groups.like.owner, (100 * self.zone).astype(int))

    def member(self, nodes: Array) -> Array:
        """Or `NONE`."""
        member: Array = self._member[nodes]
        return member

    def named(self, *tags: str) -> Array:
        found: Array = self.batch.named(*tags)[self.nodes]
        return found

    def places(self, members: Array, kind: ListKind, trust: float, **more: Any) -> Lists:
        """A list at each member, under the label of the cell that it lies in."""
        label = pick(self._starts.label, self._start[members], "")
        return Lists.at(self.nodes[members], self.groups.path[members], kind, trust, column=label, **more)

    def zone_at(self, nodes: Array) -> Array:
        zone = np.full(len(nodes), Zone.CONTENT)
        for each in sorted(set(self._zones.tolist()), reverse=True):
            zone[self.batch.depth_in(self._zoned[self._zones == each], nodes) > 0] = each
        return zone

    def _read_zones(self, frame: Frame) -> None:
        nodes, zones = frame.zones()
        member, like = self.member(nodes), self.groups.like
        likes, parents = (like.size[like.owner[each]] for each in (member, self.tree.parent[member]))
        # The header or footer of each of many records is no part of the site's frame.
        holds = (member != NONE) & (likes <= _MOST_FRAME_PARTS) & ((likes <= 2) | (parents <= 2))
        self._zoned, self._zones = nodes[holds], zones[holds]
        self.zone = self.zone_at(self.nodes)

    def _own_lengths(self, nodes: Array) -> Array:
        """Of the text that lies directly in each node; zero if that is blank."""
        batch = self.batch
        children = np.flatnonzero(mask_of(nodes, len(batch))[batch.parent] | mask_of(nodes, len(batch)))
        spans = batch.whole_spans(children)
        lengths = np.stack([spans.length, spans.length - batch.text.count(spans, BLANK)])
        own = lengths[:, children.searchsorted(nodes)].astype(float)
        for total, each in zip(own, lengths, strict=True):
            total -= np.bincount(batch.parent[children], each, len(batch))[nodes]
        found: Array = own[0] * (own[1] > 0)
        return found

    def _in_sentences(self, tree: Tree, own_length: Array) -> Array:
        """Of the links and bold words in a sentence, only one that opens it can name a record."""
        batch, text = self.batch, self.batch.text
        is_sentence = (own_length > _SENTENCE) & ~batch.named(*CONTAINERS)[tree.nodes]
        is_sentence[is_sentence] = ~text.holds(batch.spans(tree.nodes[is_sentence]), BREAK)
        found: Array = is_sentence[tree.parent] & ~batch.named(*CONTAINERS)[tree.nodes]
        first = np.flatnonzero(found & (tree.nodes == tree.nodes[tree.parent] + 1))
        before = Spans(
            batch.whole_spans(tree.nodes[first] - 1).start, batch.whole_spans(tree.nodes[first]).start
        )
        found[first] = text.holds_any(before, LETTER)
        return found
