"""From a key back to the conditions that it stands for, so that a chosen set can always be proposed."""

from typing import NamedTuple

import numpy as np

from suchlike.expansion.auto.proposers.graph.conditions import (
    ANY,
    END,
    FIRST,
    IS_A,
    NO_STEP,
    SECOND,
    Shared,
    condition_keys,
    is_listable,
    meeting,
)
from suchlike.expansion.graphs.adjacency import Array
from suchlike.expansion.graphs.id_sets import distinct, places_in
from suchlike.expansion.graphs.knowledge_graph import KnowledgeGraph
from suchlike.expansion.graphs.selection import strongest
from suchlike.expansion.graphs.vocabulary import MISSING

# Three conditions are sought among the pairs of this many.
_PAIRED = 300
_USUAL_SALIENCE = 0.1


class Chosen(NamedTuple):
    rows: Array
    """The conditions that its members all meet. The first can be listed."""
    listed: Array
    """The nodes that meet the first."""
    members: Array


def plain_conditions(graph: KnowledgeGraph, key: np.uint64) -> Array:
    """The type, or the single step to a node, that has this key; or none. A key ends in its node's hash."""
    firsts = np.append(IS_A, np.arange(2 * len(graph.relations)))
    conditions = np.column_stack(np.broadcast_arrays(firsts, NO_STEP, ANY))
    conditions[:, END] = graph.nodes.find_hashes(key - condition_keys(graph, conditions) + np.uint64(ANY))
    found: Array = conditions[conditions[:, END] != MISSING][:1]
    return found


def extent(graph: KnowledgeGraph, condition: Array) -> Array:
    """All nodes that meet a listable condition, whatever that costs."""
    nodes = condition[END : END + 1]
    if condition[FIRST] == IS_A:
        return distinct(graph.instances.take(graph.with_subclasses(nodes), "node")[1])
    for step in (condition[SECOND], condition[FIRST]):
        nodes = nodes if step == NO_STEP else distinct(graph.follow(nodes, step ^ 1)[1])
    return nodes


def find_chosen(
    graph: KnowledgeGraph, found: Shared, key: np.uint64, members: Array
) -> tuple[Shared, Chosen | None]:
    """`found`, with the chosen condition if it lacked that; and the set, if it holds any of `members`."""
    if not key:
        return found, None
    keys = condition_keys(graph, found.conditions)
    if key not in keys and len(plain := plain_conditions(graph, key)):
        added = Shared(plain, np.ones(1), np.array([_USUAL_SALIENCE]))
        found = Shared(*map(np.concatenate, zip(found, added, strict=True)))
        keys = np.append(keys, key)
    rows = _summing_to(key, keys, strongest(found.hits + found.salience, keys, _PAIRED))
    bases = {row: extent(graph, found.conditions[row]) for row in rows[is_listable(found.conditions[rows])]}
    if not bases:
        return found, None
    base = min(bases, key=lambda row: len(bases[row]))
    nodes, others = bases[base], rows[rows != base]
    held = nodes[meeting(graph, found.conditions[others], nodes).all(axis=0)] if len(others) else nodes
    return found, Chosen(np.append(base, others), nodes, held) if np.isin(members, held).any() else None


def _summing_to(key: np.uint64, keys: Array, likeliest: Array) -> Array:
    """An intersection's key is the sum of those of its conditions, of which there are three at most."""
    pairs = likeliest[np.array(np.triu_indices(len(likeliest), 1))]
    for rows in (np.empty((0, 1), np.int64), np.arange(len(keys))[None], pairs):
        last = places_in(keys, key - keys[rows].sum(axis=0, dtype=np.uint64))
        if (last != MISSING).any():
            return np.append(rows[:, last.argmax()], last.max())
    return np.empty(0, np.int64)
