"""Reads the lists that bear on a query: those around the seeds, the chosen one, and perhaps a pool."""

from typing import NamedTuple

import numpy as np

from suchlike.expansion.auto.proposers import GivenIds
from suchlike.expansion.auto.proposers.lists.pooling import pooled_lists
from suchlike.expansion.graphs.adjacency import Array
from suchlike.expansion.graphs.id_sets import distinct, is_in
from suchlike.expansion.graphs.list_graph import ListGraph
from suchlike.expansion.graphs.list_search import Gathered, gather_lists, read_lists
from suchlike.expansion.graphs.set_keys import lists_with_key
from suchlike.expansion.graphs.vocabulary import MISSING

_POOLED_FROM = 8


class Retrieved(NamedTuple):
    rows: Gathered
    chosen: int | None
    """The row of the list that the user chose as the reading."""
    pool: Array
    """The lists whose union is the last row, if any. It has the traits of the likeliest list."""


def retrieve(graph: ListGraph, given: GivenIds, reading: str | None) -> Retrieved:
    rows, chosen = gather_lists(graph, given.members, given.rejected), None
    if reading and len(meant := lists_with_key(graph, reading, given.members)):
        if meant[0] not in rows.lists:
            lists, say = np.append(rows.lists, meant[0]), np.append(rows.say, rows.say.max())
            rows = read_lists(graph, lists, say, given.members)
        chosen = int((rows.lists == meant[0]).argmax())
    pool = pooled_lists(graph, rows.lists[(rows.hits > 0) & graph.is_printed[rows.lists]][:_POOLED_FROM])
    return Retrieved(_with_pool(graph, rows, pool, given) if len(pool) else rows, chosen, pool)


def _with_pool(graph: ListGraph, rows: Gathered, pool: Array, given: GivenIds) -> Gathered:
    entities = distinct(graph.members.take(pool, "entity")[1])
    is_seed, absent = is_in(entities, given.members), np.full(len(entities), MISSING)
    added = Gathered(
        lists=rows.lists[:1],
        say=rows.say[:1] / len(entities),
        hits=is_seed.sum(keepdims=True),
        holders=np.full(len(entities), len(rows.lists)),
        entities=entities,
        spellings=absent,
        links=absent,
        repeats=np.ones(len(entities), np.uint8),
        is_seed=is_seed,
    )
    return Gathered(*map(np.concatenate, zip(rows, added, strict=True)))
