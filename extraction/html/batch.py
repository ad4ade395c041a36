"""What the list finders read: the elements of some pages, their text in lines, and their links."""

from dataclasses import dataclass
from functools import cached_property
from html import unescape

import numpy as np
import pyarrow as pa

from suchlike.expansion.graphs.adjacency import Array
from suchlike.extraction.arrays import compact, encode, replaced
from suchlike.extraction.html.characters import BREAK, Spans, Text
from suchlike.extraction.html.columns import NONE, Marks, pick
from suchlike.extraction.html.elements import BLOCKS, Elements
from suchlike.extraction.html.safe_columns import safe_links

HEADINGS = ("h1", "h2", "h3", "h4", "h5", "h6")
LISTS = ("ul", "ol", "dl", "select")

_PERMALINKS = "¶#§∞⚓🔗\uf0c1"
_PERMALINK_BYTES = max(len(f" {mark} ".encode()) for mark in _PERMALINKS)
# What a link adds to an element's `size` beside its address.
_LINK_SIZE = 3


@dataclass
class Names(Spans):
    link: Array
    """The `a` element that says where the name leads, or `NONE`."""


class Batch:
    """An element is given by its number among `elements`."""

    def __init__(self, elements: Elements) -> None:
        self.elements, self.parent, self.after = elements, elements.parent, elements.after
        self.roots = np.flatnonzero(self.parent == np.arange(len(elements)))
        self._named: dict[tuple[str, ...], Array] = {}
        self._tagged: dict[tuple[str, ...], Marks] = {}
        self.stated_hrefs: list[str] = []
        """Addresses that no element has. As links, they are numbered on from the elements."""

        images = self.all("img")
        self.described = images[self.attribute_length("alt", images) > 0]
        """The pictures that have a description, which is put after the pages' text."""
        alts = [" ".join(unescape(alt).split()) for alt in self.attribute_texts("alt", self.described)]
        self.text = Text(self._lines() + BREAK.join(alts).encode())
        lengths = np.fromiter(map(len, alts), np.int64, len(alts))
        ends = len(self.text) - np.cumsum(lengths[::-1] + 1)[::-1] + lengths
        self.descriptions = Spans(ends - lengths, ends)

        anchors = self.all("a")
        self.anchors = anchors[self.attribute_length("href", anchors) > 0]
        labels = self.spans(self.anchors)
        # A link can lie in another by way of a table. The outer one counts.
        is_shown = labels.start >= np.maximum.accumulate(np.append(0, labels.end))[:-1]
        self.links = Names(labels.start, labels.end, self.anchors)[is_shown & (labels.length > 0)]
        """The links that are more than an icon, with their labels."""
        self.link_starts = Marks(self.links.start, len(self.text))
        self._link_ends = Marks(self.links.end - 1, len(self.text))

    def __len__(self) -> int:
        return len(self.parent)

    def named(self, *tags: str) -> Array:
        if tags not in self._named:
            self._named[tags] = self.elements.named(tags)
        return self._named[tags]

    def tagged(self, *tags: str) -> Marks:
        if tags not in self._tagged:
            self._tagged[tags] = Marks.of(self.named(*tags))
        return self._tagged[tags]

    def all(self, *tags: str) -> Array:
        return self.tagged(*tags).places

    def count_in(self, nodes: Array, marked: Marks) -> Array:
        """How many marked elements each node has below it."""
        return marked.count(nodes + 1, self.after[nodes])

    def holds(self, nodes: Array, marked: Marks) -> Array:
        found: Array = marked.next(nodes + 1) < self.after[nodes]
        return found

    def marks(self, nodes: Array) -> Marks:
        return Marks(np.sort(nodes), len(self))

    def depth_in(self, marked: Array, nodes: Array) -> Array:
        """How many of the marked elements, which are in order, each node is or lies in."""
        depth: Array = marked.searchsorted(nodes, "right") - np.sort(self.after[marked]).searchsorted(
            nodes, "right"
        )
        return depth

    def innermost(self, marked: Array, nodes: Array) -> Array:
        """The position among `marked` of the innermost that each node is or lies in, or `NONE`."""
        keys = self.depth_in(marked, marked) << 32 | marked
        order = np.argsort(keys)
        found = keys[order].searchsorted(self.depth_in(marked, nodes) << 32 | nodes, "right") - 1
        return pick(order, found, NONE)

    def next_sibling(self, nodes: Array) -> Array:
        """Or the node's root, if it has none."""
        following = self.after[nodes]
        is_sibling = self.parent.take(following, mode="clip") == self.parent[nodes]
        return np.where(
            is_sibling & (following < len(self)), following, self.roots[self.elements.page[nodes]]
        )

    def attribute(self, name: str, nodes: Array) -> pa.Array:
        """As written in the markup, with `&amp;`."""
        starts, ends = self.elements.attribute(name)
        return self.elements.values(starts[nodes], ends[nodes])

    def attribute_texts(self, name: str, nodes: Array) -> list[str]:
        return self.attribute(name, nodes).to_pylist() if len(nodes) else []

    def attribute_length(self, name: str, nodes: Array) -> Array:
        """`NONE` where there is no such attribute."""
        starts, ends = self.elements.attribute(name)
        ends = ends[nodes]
        return np.where(ends, ends - starts[nodes], NONE)

    def attribute_ids(self, name: str, nodes: Array) -> tuple[Array, list[str]]:
        """Each node's position among the distinct values, of which the first is the empty one."""
        ids, values = self.elements.distinct_values(name)
        used, own = compact(np.concatenate([[0], ids[nodes]]), len(values))
        return own[1:], [values[each] for each in used.tolist()]

    def addresses(self, links: Array, page: Array) -> pa.Array:
        """Where the links lead, each of which stands on a `page`. Empty for `NONE`."""
        is_stated = links >= len(self)
        addresses = self.elements.addresses(np.where(is_stated | (links == NONE), 0, links))
        if not len(stated := np.flatnonzero(is_stated)):
            return addresses
        hrefs = pa.array(self.stated_hrefs, addresses.type).take(links[stated] - len(self))
        return replaced(addresses, stated, safe_links(hrefs, page[stated], self.elements.bases))

    def href_ids(self, links: Array) -> Array:
        """Equal for links with the same address."""
        used, own = compact(np.maximum(links, 0), len(self))
        ids: Array = encode(self.attribute("href", used))[0][own]
        return ids

    def spans(self, nodes: Array) -> Spans:
        """The text of each node, without blanks at its ends."""
        return self.text.strip(self.whole_spans(nodes))

    def whole_spans(self, nodes: Array) -> Spans:
        place_of = self.text.place_of
        return Spans(place_of(self.elements.start[nodes]), place_of(self.elements.end[nodes]))

    def before_first(self, nodes: Array, spans: Spans, marked: Marks) -> Spans:
        """The `spans` of the nodes, each cut where the first marked element in it starts."""
        first = marked.next(nodes + 1)
        cut = np.flatnonzero(first < self.after[nodes])
        if not len(cut):
            return spans
        end = spans.end.copy()
        end[cut] = np.clip(self.whole_spans(first[cut]).start, spans.start[cut], end[cut])
        return self.text.strip(Spans(spans.start, end))

    def size(self, nodes: Array) -> Array:
        """How much of a page each node takes up: its text, and the addresses of its links."""
        anchors, sums = self._address_sums
        size: Array = self.whole_spans(nodes).length + sums[anchors.before(self.after[nodes])]
        size -= sums[anchors.before(nodes)]
        return size

    def links_in(self, spans: Spans) -> tuple[Array, Array]:
        """The first of the `links` that reach into each span, and how many do."""
        first = self._link_ends.before(spans.start)
        return first, (self.link_starts.before(spans.end) - first) * (spans.end > spans.start)

    def has_link(self, spans: Spans) -> Array:
        found: Array = self.links_in(spans)[1] > 0
        return found

    def first_link(self, spans: Spans) -> Names:
        """The part of its label that lies in the span; an empty name if the span has no link."""
        first, count = self.links_in(spans)
        linked = np.flatnonzero(count)
        labels = Names(spans.start.copy(), spans.start.copy(), np.full(len(spans), NONE))
        links = self.links[first[linked]]
        labels.start[linked] = np.maximum(links.start, spans.start[linked])
        labels.end[linked], labels.link[linked] = np.minimum(links.end, spans.end[linked]), links.link
        return labels

    def link_around(self, nodes: Array) -> Array:
        return pick(self.anchors, self.innermost(self.anchors, nodes), NONE)

    @cached_property
    def _address_sums(self) -> tuple[Marks, Array]:
        sizes = self.attribute_length("href", self.anchors) + _LINK_SIZE
        return Marks(self.anchors, len(self)), np.append(0, np.cumsum(sizes))

    def _lines(self) -> bytes:
        """The text with a break for each blank that parts two lines, and without the `¶` after headings."""
        elements, text = self.elements, self.elements.text.copy()
        anchors = self.all("a")
        short = anchors[elements.end[anchors] - elements.start[anchors] <= _PERMALINK_BYTES]
        starts = elements.start[short] + (text[elements.start[short]] == ord(" "))
        short = short[(text[starts] == ord("#")) | (text[starts] > 0x7F)]
        for anchor, href in zip(short.tolist(), self.attribute_texts("href", short), strict=True):
            label = text[elements.start[anchor] : elements.end[anchor]]
            if ("#" in href or not href) and label.tobytes().decode().strip() in _PERMALINKS:
                label[:] = ord(" ")
        blocks = self.all(*BLOCKS)
        blanks = np.concatenate(
            [elements.start[blocks] - 1, elements.end[blocks] - 1, elements.kept_newlines]
        )
        text[blanks[text[blanks] == ord(" ")]] = ord(BREAK)
        return text.tobytes()
