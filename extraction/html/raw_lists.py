"""Lists as the finders report them, before they are cleaned, filtered and weighted."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import IntEnum

import numpy as np
from numpy.typing import ArrayLike
from xxhash import xxh3_64_intdigest

from suchlike.expansion.graphs.adjacency import Array, spans, stable_order
from suchlike.extraction.arrays import mix
from suchlike.extraction.html.batch import Names
from suchlike.extraction.html.characters import Spans
from suchlike.extraction.html.columns import NONE, Columns, Grouping


class ListKind(IntEnum):
    LIST = 0
    TABLE = 1
    RECORDS = 2
    HEADINGS = 3
    INLINE = 4
    SELECT = 5
    STRUCTURED = 6
    MENU = 7
    NAVBOX = 8
    SELECTED = 9


@dataclass
class Lists(Columns):
    node: Array
    """The first item or its container, by which the page, the zone and the heading are found."""
    path: Array
    """A hash of the tags and classes that lead here."""
    kind: Array
    trust: Array
    """How often a list found in this way holds the names of its records."""
    extent: Array
    """How many characters of the page its records cover, if more than their names."""
    column: Array
    sheet: Array
    fewest: Array
    """Two names are a list only where the markup says so."""
    are_titles: Array
    """The names are those of cards or headings, which say no more than the name."""
    zone: Array
    caption: Array
    """The last two hold what the list says of itself. What lies around its node is added later."""

    @classmethod
    def at(
        cls,
        node: Array,
        path: Array,
        kind: Array | ListKind,
        trust: Array | float,
        *,
        extent: ArrayLike = 0,
        column: ArrayLike = "",
        sheet: Array | int = NONE,
        fewest: Array | int = 3,
        are_titles: Array | bool = False,
        zone: Array | float = 1,
        caption: ArrayLike = "",
    ) -> "Lists":
        """Any value but `node` may be one for all."""
        traits = (node, path, kind, trust, extent, column, sheet, fewest, are_titles, zone, caption)
        types = (np.intp, np.uint64, np.int8, float, float, object, np.intp, np.int8, bool, float, object)
        return cls(*(np.full(len(node), value, dtype) for value, dtype in zip(traits, types, strict=True)))


@dataclass
class Items(Names):
    """An item may be empty, so that the items of a column stay in step with its rows."""

    owner: Array
    """Its list. Items are in the order of their lists."""
    row: Array
    """Its record in the list's sheet."""

    @classmethod
    def of(cls, names: Names, owner: Array, row: Array | None = None) -> "Items":
        return cls(names.start, names.end, names.link, owner, np.zeros_like(owner) if row is None else row)


@dataclass
class RawLists:
    lists: Lists
    items: Items

    def __len__(self) -> int:
        return len(self.lists)

    @property
    def by_list(self) -> Grouping:
        return Grouping(self.items.owner, len(self))

    @classmethod
    def concat(cls, parts: Sequence["RawLists"]) -> "RawLists":
        items = Items.concat(*(part.items for part in parts))
        sizes = np.array([len(part) for part in parts])
        items.owner += np.repeat(np.cumsum(sizes) - sizes, [len(part.items) for part in parts])
        return cls(Lists.concat(*(part.lists for part in parts)), items)

    @classmethod
    def empty(cls, lists: Lists) -> "RawLists":
        none = np.zeros(0, np.intp)
        return cls(lists[none], Items(none, none, none, none, none))

    def only(self, flags: Array) -> "RawLists":
        if not flags.any():
            return self.empty(self.lists)
        items = self.items[flags[self.items.owner]]
        items.owner = (np.cumsum(flags) - 1)[items.owner]
        return RawLists(self.lists[flags], items)

    def take(self, numbers: Array) -> "RawLists":
        by_list = self.by_list
        items = self.items[spans(by_list.start[numbers], by_list.size[numbers])]
        items.owner = Grouping.of_sizes(by_list.size[numbers]).owner
        return RawLists(self.lists[numbers], items)

    def variant(self, step: str, items: Items, trust: Array | float) -> "RawLists":
        """Another reading of those lists that own any of the `items`."""
        if not len(items):
            return self.empty(self.lists)
        lists = self.lists[np.arange(len(self))]
        lists.path = below(lists.path, step)
        lists.trust *= trust
        lists.fewest[:] = 3
        found = RawLists(lists, items)
        return found.only(found.by_list.size > 0)

    def joined(self, wholes: Grouping, step: str = "joined") -> "RawLists":
        """One list for each whole that is printed in several parts, with the traits of the first."""
        if wholes.count == len(self):
            return self.empty(self.lists)
        lists = self.lists[wholes.first]
        lists.path, lists.extent = below(lists.path, step), wholes.sum(self.lists.extent).astype(float)
        lists.fewest[:] = 3
        is_parted = wholes.size > 1
        whole = wholes.owner[self.items.owner]
        members = np.flatnonzero(is_parted[whole])
        members = members[stable_order(whole[members])]
        items = self.items[members]
        items.owner = (np.cumsum(is_parted) - 1)[whole[members]]
        return RawLists(lists[is_parted], items)


class Sheets:
    """The cells of tables and of repeated records. Lists that are cut from one sheet share it."""

    def __init__(self) -> None:
        self.keys: list[list[str]] = []
        """For each sheet, the names of its fields."""
        self.heights: list[int] = []
        self.cells: list[Spans] = []
        """Sheet by sheet and row by row, in the parts in which they were added."""

    def add(self, keys: list[list[str]], heights: Array, cells: Spans) -> Array:
        """Returns the numbers of the new sheets."""
        self.keys += keys
        self.heights += heights.tolist()
        self.cells.append(Spans(cells.start, cells.end))
        return np.arange(len(self.keys) - len(keys), len(self.keys))


def below(path: Array, step: str) -> Array:
    return mix(path, xxh3_64_intdigest(step.encode()))


def objects(strings: Sequence[str]) -> Array:
    return np.array(strings, object)
