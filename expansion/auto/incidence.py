"""Lays out a query: asks each source for its sets, and puts them on one board."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from suchlike.expansion.auto.name_shapes import name_likeness, name_shapes
from suchlike.expansion.auto.proposers import Given, Proposals
from suchlike.expansion.auto.proposers.lists import ListSets
from suchlike.expansion.graphs.adjacency import Array
from suchlike.expansion.graphs.id_sets import places_in
from suchlike.expansion.graphs.vocabulary import MISSING
from suchlike.expansion.ranker import Query, Sources


@dataclass
class Side:
    """One source's part of the board."""

    proposals: Proposals
    columns: Array
    """For each of the board's columns, the source's own, or `MISSING`."""
    rows: slice


@dataclass
class Table:
    """The numbers that the model reads. Columns are the seeds, then the rejections, then the candidates."""

    holds: Array
    sizes: Array
    from_graph: Array
    traits: dict[str, Array]
    known: Array
    """Two rows, for the lists and the graph: whether that source has the column's entity."""
    fame: Array
    """Two rows likewise."""
    shapes: Array
    clues: dict[str, Array]
    list_count: int
    """In the whole library. One list alone is strong evidence among ten, and weak among many thousands."""
    seed_count: int
    decided: int
    """The number of seeds and rejections."""

    @property
    def has_candidates(self) -> bool:
        return bool(self.holds[:, self.decided :].any())


@dataclass
class Board:
    table: Table
    listed: Array
    nodes: Array
    keys: Array
    aliases: Callable[[Array], dict[int, list[int]]]
    """For some columns, by position: the list entities that are other names of theirs."""
    sides: list[Side]


def lay_out(sources: Sources, query: Query) -> Board:
    given = Given.of(query, "listed")
    lists = ListSets(sources.lists, given, query.top) if sources.lists and len(given.seeds) else None
    nodes, from_graph = Given.of(query, "node").ids, None
    if sources.graph is not None:
        from suchlike.expansion.auto.proposers.graph import fuse

        nodes, from_graph = fuse(sources.graph, query, lists)
    listed = lists.ids if lists else given.ids
    width = max(len(listed), len(nodes))

    sides = {}
    if lists:
        proposals = lists.proposals()
        sides[0] = Side(proposals, _padded(np.arange(len(listed)), width), slice(len(proposals.sizes)))
    if from_graph:
        rows = slice(sides[0].rows.stop if lists else 0, None)
        sides[1] = Side(
            from_graph, np.where(nodes == MISSING, MISSING, places_in(from_graph.ids, nodes)), rows
        )
    listed, nodes = _padded(listed, width), _padded(nodes, width)
    keys = np.concatenate([side.proposals.keys for side in sides.values()])
    table = _table(sources, query, sides, listed, nodes)
    return Board(
        table, listed, nodes, keys, lists.aliases if lists else lambda columns: {}, list(sides.values())
    )


def _table(sources: Sources, query: Query, sides: dict[int, Side], listed: Array, nodes: Array) -> Table:
    holds = np.vstack([_spread(side.proposals.holds, side.columns) for side in sides.values()])
    sizes = [side.proposals.sizes for side in sides.values()]
    traits, clues = {}, name_likeness(sources, listed, nodes, len(query.seeds))
    fame = np.zeros((2, len(listed)), np.float32)
    for number, side in sides.items():
        fame[number] = _spread(side.proposals.fame, side.columns)
        clues |= {name: _spread(values, side.columns) for name, values in side.proposals.clues.items()}
        for name, values in side.proposals.traits.items():
            traits[name] = np.zeros(len(holds), np.float32)
            traits[name][side.rows] = values
    return Table(
        holds=holds,
        sizes=np.concatenate(sizes).astype(np.float32),
        from_graph=np.repeat(list(sides), list(map(len, sizes))).astype(bool),
        traits=traits,
        known=np.vstack([listed, nodes]) != MISSING,
        fame=fame,
        shapes=name_shapes(sources.lists, listed),
        clues=clues,
        list_count=sources.lists.list_count if 0 in sides and sources.lists else 0,
        seed_count=len(query.seeds),
        decided=len(query.seeds) + len(query.rejected),
    )


def _padded(ids: Array, width: int) -> Array:
    return np.append(ids, np.full(width - len(ids), MISSING))


def _spread(values: Array, columns: Array) -> Array:
    spread: Array = values.take(columns, axis=-1) * (columns != MISSING)
    return spread
