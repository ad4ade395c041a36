"""The lines of many pages, as columns: what each says, where it stands, and what it is filed under."""

from functools import lru_cache

import numpy as np
from xxhash import xxh3_64_intdigest

from suchlike.expansion.graphs.adjacency import Array, stable_order
from suchlike.expansion.graphs.id_sets import starts_run
from suchlike.extraction.arrays import factorize, latest, mix
from suchlike.extraction.html.class_names import Zone, named_zone, names_navbox, stable_classes
from suchlike.extraction.html.columns import NONE, Marks
from suchlike.extraction.html.elements import Elements, tag_list
from suchlike.extraction.html.groups import name_hashes

LONGEST_LABEL = 60

_INLINE = tag_list(
    "a abbr acronym b bdi bdo big cite code data del dfn em font i img ins kbd label mark nobr picture q"
    " rb rp rt ruby s samp small source span strike strong sub sup svg time tt u var wbr"
)
_LEVELS = ("title", "h1", "h2", "h3", "h4", "h5", "h6")
_GROUPS = ("ul", "ol", "dl", "table", "select")
_ITEMS = ("li", "dt", "dd", "td", "th", "option")
_SMALLEST_BOX = 60
_MOST_FIELD_LINES = 4
_WIDE_COLON = "：".encode()


class Lines:
    """A line is the text between two edges of blocks. A page's first line is its title."""

    def __init__(self, elements: Elements) -> None:
        self.elements, self.text = elements, elements.text
        self.kinds, is_menu, is_navbox = _kinds(elements)
        """For each element, a hash of its tag and classes."""
        self.is_inline = elements.named(_INLINE)
        self.is_inline |= (
            self.is_inline[elements.parent] & (elements.start == elements.end) & ~elements.named(["br"])
        )
        is_edge = np.zeros(len(elements.open_after), bool)
        is_edge[elements.first_tag[~self.is_inline]] = is_edge[elements.last_tag[~self.is_inline]] = True
        edges = np.flatnonzero(is_edge)
        start, end = self.trim(elements.text_after[edges[:-1]], elements.text_after[edges[1:]])
        block = elements.nearest(~self.is_inline)[elements.open_after[edges[:-1]]]
        is_title = elements.named(["title"]) & (elements.parent == elements.parent[elements.parent])
        kept = start < end
        filled = np.flatnonzero(kept)
        self.start, self.end, self.block = start[filled], end[filled], block[filled]
        self.page, self.is_title = elements.page[self.block], is_title[self.block]
        self.after_tag = np.append(np.where(kept, np.cumsum(kept) - 1, NONE), NONE)[np.cumsum(is_edge) - 1]
        """For each tag, the line that it stands in, or `NONE`."""
        self._first_lines = Marks(self.start, len(self.text)).before(elements.start)
        self.in_menu, self.in_navbox, self.is_code = map(
            self._within, (is_menu, is_navbox, elements.named(["pre"]))
        )
        self._read_outline()
        self._read_groups()
        self._read_labels()

    def __len__(self) -> int:
        return len(self.start)

    def trim(self, start: Array, end: Array) -> tuple[Array, Array]:
        start, end = start.copy(), end.copy()
        for bound, inner, step in ((start, 0, 1), (end, -1, -1)):
            padded = np.flatnonzero(self.text.take(bound + inner) == ord(" "))
            for _ in range(2):  # A no-break space may stand beside a plain one.
                padded = padded[
                    (start[padded] < end[padded]) & (self.text[bound[padded] + inner] == ord(" "))
                ]
                bound[padded] += step
        return start, end

    def ends_in_colon(self, end: Array) -> Array:
        last = self.text.take(end - 1)
        found: Array = last == ord(":")
        wide = np.flatnonzero(last == _WIDE_COLON[-1])
        found[wide] = (self.text[end[wide] - 3] == _WIDE_COLON[0]) & (
            self.text[end[wide] - 2] == _WIDE_COLON[1]
        )
        return found

    def first_in(self, elements: Array) -> Array:
        first: Array = self._first_lines.take(elements)
        return first

    def _within(self, marked: Array) -> Array:
        """Marks the lines of the marked blocks, which are few."""
        blocks = np.flatnonzero(marked)
        tags, count = self.elements.first_tag, len(marked) + 1
        after = tags.searchsorted(self.elements.last_tag[blocks], "right")
        depth = np.cumsum(np.bincount(blocks, minlength=count) - np.bincount(after, minlength=count))
        within: Array = depth[self.block] > 0
        return within

    def _read_outline(self) -> None:
        """`heading` is the line that heads each line; for a heading, that of the next higher level."""
        elements = self.elements
        tags, tag = elements.tags()
        level = np.array([_LEVELS.index(name) if name in _LEVELS[1:] else len(_LEVELS) for name in tags])[tag]
        level = np.where(self.is_title, 0, level[elements.nearest(level < len(_LEVELS))[self.block]])
        self.is_heading = level < len(_LEVELS)
        headings = np.flatnonzero(self.is_heading)
        # A heading holds to the end of the first element around it that has a text of its own, as a note has.
        box, least = self.block[headings], (self.end - self.start)[headings] + _SMALLEST_BOX
        sizes, parent = elements.end - elements.start, elements.parent
        while (small := (sizes[box] < least) & (parent[box] != box)).any():
            box[small] = parent[box[small]]
        ends = np.searchsorted(self.start, elements.end[box])
        changes, higher = _headings_in_force(headings.tolist(), level[headings].tolist(), ends.tolist())
        lengths = np.diff([*changes, len(self)])
        self.heading = np.repeat(list(changes.values()), lengths)
        self.heading[headings] = higher

    def _read_groups(self) -> None:
        elements, kinds, parent = self.elements, self.kinds, self.elements.parent
        is_group, is_item = elements.named(_GROUPS), elements.named(_ITEMS)
        groups = elements.nearest(is_group)
        self._items = elements.nearest(is_item)
        # Of two ancestors, the inner comes later.
        self.item = np.maximum(self._items, groups)[self.block]
        # A page may be laid out by a table, or be one long entry of a list.
        self.in_item = is_item[self.item] & (self.heading < self.first_in(self.item)) | (
            is_item[self.item] & (self.first_in(self.item) == np.arange(len(self)))
        )
        self.item = np.where(self.in_item, self.item, self.block)
        self.opens_item = self.first_in(self.item) == np.arange(len(self))
        self.group = np.where(self.in_item, groups[self.item], parent[self.block])
        self.outer_group = np.where(self.in_item, groups[parent[self.group]], parent[self.group])

        is_cell = elements.named(["td", "th"])
        cells = np.flatnonzero(is_cell)
        cells = cells[stable_order(parent[cells])]
        place, width = np.zeros(len(elements), np.int64), np.bincount(parent[cells], minlength=len(elements))
        place[cells] = np.arange(len(cells)) - latest(starts_run(parent[cells]))
        self.in_cell = is_cell[self.item]
        is_term = elements.named(["dt"])
        terms = np.flatnonzero(is_term | elements.named(["dd"]))
        terms = terms[stable_order(parent[terms])]
        self._term_of, term = np.arange(len(elements)), terms[np.maximum(latest(is_term[terms]), 0)]
        self._term_of[terms] = np.where(
            is_term[term] & (parent[term] == parent[terms]) & (term < terms), term, terms
        )
        self.record = np.where(self.in_cell, parent[self.item], self._term_of[self.item])
        """The table row, list item, defined term or block that each line tells about."""
        # Rows of another width have spanning cells, so their places say nothing of each other.
        self.column = mix(place[self.item], width[parent[self.item]]) * self.in_cell

        # Rows and items are of one kind whatever their classes say.
        tags, tag = elements.tags()
        plain = name_hashes(tags)[tag]
        shapes = np.where(is_item | elements.named(["tr"]), plain, kinds)
        depth = elements.sums_from_root(np.ones(len(elements), np.int32))
        depth -= depth[starts_run(elements.page)][elements.page]
        paths = elements.sums_from_root(mix(shapes, depth))
        is_first = self.opens_item | ~self.in_item
        self.slot = mix(shapes[self.group], shapes[self.item], shapes[self.block], self.column, is_first)
        # The few lines of one block are fields, as a name and an address are. Many are a list.
        place = np.arange(len(self)) - self.first_in(self.block)
        place *= (
            (np.bincount(self.block)[self.block] <= _MOST_FIELD_LINES)
            & ~self.in_cell
            & (place < _MOST_FIELD_LINES)
        )
        self.path = mix(paths[self.block], self.column, is_first, place)

    def _read_labels(self) -> None:
        """`label` is the line that says what each line is, or `NONE`. Later rules overrule earlier ones."""
        elements, own = self.elements, np.arange(len(self))
        before = np.maximum(own - 1, 0)
        leads_in = self.ends_in_colon(self.end) & ~self.is_heading
        label = np.where(leads_in[before], before, NONE)

        # The first of just two lines in an element, as in `<tr><th>Capital<td>Oslo`.
        holder = elements.parent[self.item]
        is_pair = (self.first_in(holder) == before) & (
            np.append(self.start[1:], len(self.text)) >= elements.end[holder]
        )
        is_pair &= (
            (self.item != self.item[before]) & (self.slot != self.slot[before]) & ~self.is_heading[before]
        )
        label[is_pair] = before[is_pair]

        # A list is filed under the words that lead into it, or the item that it is nested in.
        above = np.maximum(self.first_in(self.group) - 1, latest(self.is_title))
        nesting = self._items[self.group]
        owner = np.minimum(self.first_in(nesting), len(self) - 1)
        is_definition = elements.named(["dd"])
        term_of = self._term_of
        owner = np.where(is_definition[nesting], self.first_in(term_of[nesting]), owner)
        is_nested = elements.named(["li", "dd"])[nesting] & (owner <= above)
        listed = self.in_item & ~self.in_cell
        label = np.where(listed & is_nested, owner, label)
        has_header = elements.named(["th"])[self.item[above]] & (
            elements.parent[nesting] == self.record[above]
        )
        label = np.where(listed & (leads_in[above] | has_header), above, label)
        label = np.where(is_definition[self.item] & self.opens_item, self.first_in(term_of[self.item]), label)

        is_header = elements.named(["th"])
        has_data = np.zeros(len(elements), bool)
        has_data[elements.parent[elements.named(["td"])]] = True
        cells = np.flatnonzero(self.in_cell)
        keys = factorize(self.group[cells], self.column[cells])
        order = stable_order(keys)
        cells, keys = cells[order], keys[order]
        self.is_header = is_header[self.item] & ~has_data[self.record]
        header = latest(self.is_header[cells] & self.opens_item[cells])
        headed = (header != NONE) & (keys[header] == keys) & ~self.is_header[cells]
        label[cells[headed]] = cells[header[headed]]

        label = np.minimum(label, len(self) - 1)
        fits = (label < own) & (self.page[label] == self.page) & ~self.is_heading
        self.label = np.where(fits, label, NONE)


def _headings_in_force(
    lines: list[int], levels: list[int], ends: list[int]
) -> tuple[dict[int, int], list[int]]:
    """The heading that holds from each line at which that changes; and the one above each heading."""
    changes: dict[int, int] = {}
    higher = []
    stack: list[tuple[int, int, int]] = []

    def close_boxes(before: int) -> None:
        while stack and stack[-1][2] <= before:
            end = stack.pop()[2]
            if stack and stack[-1][2] > end > next(reversed(changes)):
                changes[end] = stack[-1][0]

    for line, level, end in zip(lines, levels, ends, strict=True):
        close_boxes(line)
        while stack and stack[-1][1] >= level and stack[-1][2] <= end:
            stack.pop()
        higher.append(next((other for other, rank, _ in reversed(stack) if rank < level), line))
        stack.append((line, level, end))
        changes[line] = line
    close_boxes(max(ends))
    return changes, higher


def _kinds(elements: Elements) -> tuple[Array, Array, Array]:
    """For each element: a hash of its tag and classes, and whether it is a menu or the like, or a navbox."""
    classes, attributes = elements.distinct_values("class")
    tags, tag = elements.tags()
    class_hashes, menus, navboxes = np.array(list(map(_read_classes, attributes)), np.uint64).T
    is_menu = menus[classes] > 0
    is_menu |= elements.named(["nav", "footer", "aside"])
    # A wrapper of the whole page may be classed `with-sidebar`.
    sizes = elements.end - elements.start
    is_menu &= (
        2 * sizes < sizes[np.searchsorted(elements.page, np.arange(elements.page[-1] + 1))][elements.page]
    )
    return (
        mix(name_hashes(tags)[tag], class_hashes[classes]),
        is_menu & ~elements.named(_INLINE),
        navboxes[classes] > 0,
    )


@lru_cache(maxsize=4096)
def _read_classes(attribute: str) -> tuple[int, bool, bool]:
    lasting = " ".join(sorted(stable_classes(attribute)))
    is_menu, is_navbox = named_zone(attribute) == Zone.MENU, names_navbox(attribute)
    return xxh3_64_intdigest(lasting.encode()), is_menu, is_navbox
