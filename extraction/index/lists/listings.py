"""Which pages and lists form one listing, by their next-page links."""

from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import pyarrow as pa

from suchlike.expansion.graphs.adjacency import Array, Column, Layer
from suchlike.extraction.index.lists.members import Members
from suchlike.extraction.index.pages import NO_ADDRESS


def next_page_links(layers: Sequence[Layer], live: Array) -> Array:
    """Rows of (page, the page that it names as next), among live pages."""
    url, following, origin = (Column(layers, f"page.{name}").whole() for name in ("url", "next", "origin"))
    starts = np.flatnonzero(live & (following != NO_ADDRESS))
    targets = np.flatnonzero(live & np.isin(url, following[starts]))
    targets = targets[np.lexsort((origin[targets], url[targets]))]
    starts = starts[np.isin(following[starts], url[targets])]
    return np.column_stack((starts, targets[np.searchsorted(url[targets], following[starts])]))


def join_listings(
    lists: pa.Table, members: Members, contents: Array, links: Array, page_order: Array
) -> tuple[Array, Array, Members]:
    """Joins each listing's pieces. Gives the rows that remain, which each row became, and their members."""
    rows = np.flatnonzero(np.isin(lists["page"].to_numpy(), links))
    columns = (lists[name].take(rows).to_pylist() for name in ("page", "template", "heading"))
    pieces = list(map(Piece, rows.tolist(), *columns, contents[rows].tolist()))
    leader, place = np.arange(len(contents)), np.zeros(len(contents), int)
    for group in _pieces_of_one_list(pieces, links, page_order):
        leader[group], place[group] = group[0], np.arange(len(group))
    leaders, owner = np.unique(leader, return_inverse=True)
    joined = members.of_lists(np.lexsort((place, leader)))
    joined.sizes = np.bincount(owner, members.sizes, len(leaders)).astype(np.int64)
    return leaders, owner, joined


class Piece(NamedTuple):
    row: int
    page: int
    template: str
    heading: str
    content: int


def _pieces_of_one_list(pieces: Sequence[Piece], links: Array, page_order: Array) -> list[list[int]]:
    """Groups of rows that are one list, each in reading order. `page_order` breaks ties between pages."""
    places = _places(links, page_order)
    by_template = defaultdict(list)
    for piece in sorted(pieces, key=lambda piece: places[piece.page]):
        if piece.template:
            by_template[places[piece.page][0], piece.template].append(piece)
    groups = (group for alike in by_template.values() for group in _one_per_page(alike))
    # A menu also recurs on every page, but says the same each time.
    return [
        [piece.row for piece in group]
        for group in groups
        if len({piece.page for piece in group}) > 1
        and 2 * len({piece.content for piece in group}) > len(group)
    ]


def _one_per_page(alike: list[Piece]) -> list[list[Piece]]:
    """Where a page uses one template for several lists, the headings say which continues which."""
    if len({piece.page for piece in alike}) == len(alike):
        return [alike]
    by_heading = defaultdict(list)
    for piece in alike:
        by_heading[piece.heading].append(piece)
    return [group for group in by_heading.values() if len({piece.page for piece in group}) == len(group)]


def _places(links: Array, page_order: Array) -> dict[int, tuple[int, int]]:
    """For each linked page: a number for its listing, and its place in reading order."""
    following = dict(links.tolist())
    linked = np.unique(links)
    # First pages come first; whatever is left after them lies on a cycle.
    starts = linked[np.lexsort((page_order[linked], np.isin(linked, links[:, 1])))]
    places: dict[int, tuple[int, int]] = {}
    for start in starts.tolist():
        chain: dict[int, None] = {}
        page = start
        while page is not None and page not in places and page not in chain:
            chain[page] = None
            page = following.get(page)
        listing = places[page][0] if page in places else start
        for member in chain:
            places[member] = (listing, len(places))
    return places
