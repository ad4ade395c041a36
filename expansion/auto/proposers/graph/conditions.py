"""Conditions on a graph's entities, each of which defines a set.

A condition is a row (first step, second step, end): "acted in something directed by Steven Spielberg".
A step may be `IS_A`, the second may be `NO_STEP`, and the end may be `ANY`.
"""

from typing import NamedTuple

import numpy as np

from suchlike.expansion.graphs.adjacency import Array
from suchlike.expansion.graphs.id_sets import among, distinct, numbered, pack, starts_run, unpack
from suchlike.expansion.graphs.knowledge_graph import KnowledgeGraph, closure
from suchlike.expansion.graphs.memory import remembered
from suchlike.expansion.graphs.selection import lookup, within_budget

# A step is reversed by `step ^ 1`, so the two special steps must differ in more than the last bit.
NO_STEP, IS_A, ANY = 2**31 - 1, 2**31 - 4, 2**31 - 1
FIRST, SECOND, END = range(3)

# A wider fan, such as everything located in a country, says little about the node that it starts from.
WIDEST_FAN = 400
WIDEST_SECOND_FAN = 60
_FIRST_STEP_BUDGET = 1_600
_SECOND_STEP_BUDGET = 12_000
_REMOTE_CLASS = 0.0005
_COMMON_CLASS = 0.05
_DEEPEST_TAXONOMY = 12
_REMEMBERED = 8


class Shared(NamedTuple):
    """Conditions that some nodes meet."""

    conditions: Array
    hits: Array
    """How many of the nodes meet each."""
    salience: Array
    """The chance that a random walk from one of those nodes spells it out: how readily it comes to mind."""

    def where(self, kept: Array) -> "Shared":
        return Shared(*(column[kept] for column in self))


def conditions_of(graph: KnowledgeGraph, nodes: Array) -> Shared:
    """Remembered, as most answers in a review leave the few nodes that propose as they were."""
    return _conditions_of(graph, tuple(nodes.tolist()))


@remembered(_REMEMBERED)
def _conditions_of(graph: KnowledgeGraph, proposing: tuple[int, ...]) -> Shared:
    nodes = np.array(proposing, np.int64)
    owners, steps, sizes = graph.facts.fans(nodes)
    chances = 1 / np.bincount(owners)[owners]
    typed, classes = graph.classes_of(nodes)
    found: list[tuple[Array | float, ...]] = [
        (owners, steps, NO_STEP, ANY, chances),
        (typed, IS_A, NO_STEP, classes, _REMOTE_CLASS),
    ]
    typed, classes, type_chances = _nearby_classes(graph, nodes, 2)
    found.append((typed, IS_A, NO_STEP, classes, type_chances))
    near = _narrowest(graph, nodes[owners], steps, sizes, owners, WIDEST_FAN, _FIRST_STEP_BUDGET)
    places, middles = graph.follow(nodes[owners[near]], steps[near])
    fans = near[places]
    owners, steps, chances = owners[fans], steps[fans], chances[fans] / sizes[fans]
    found.append((owners, steps, NO_STEP, middles, chances))

    typed, classes, type_chances = _nearby_classes(graph, middles, 1)
    found.append((owners[typed], steps[typed], IS_A, classes, chances[typed] * type_chances))
    via, seconds, sizes = graph.facts.fans(middles)
    owners, steps, chances = owners[via], steps[via], chances[via] / np.bincount(via)[via]
    onward = seconds != steps ^ 1
    found.append((owners[onward], steps[onward], seconds[onward], ANY, chances[onward]))
    near = _narrowest(graph, middles[via], seconds, sizes, owners, WIDEST_SECOND_FAN, _SECOND_STEP_BUDGET)
    places, ends = graph.follow(middles[via[near]], seconds[near])
    # Every node is reached from itself by going there and back, which says nothing.
    away = onward[near[places]] | ~np.isin(ends, nodes)
    fans = near[places[away]]
    found.append((owners[fans], steps[fans], seconds[fans], ends[away], chances[fans] / sizes[fans]))

    owners, firsts, seconds, ends, chances = (
        np.concatenate(column) for column in zip(*(np.broadcast_arrays(*part) for part in found), strict=True)
    )
    paths, path = np.unique(pack(firsts, seconds), return_inverse=True)
    packed, condition = np.unique(pack(path, ends), return_inverse=True)
    hits = np.bincount(unpack(distinct(pack(condition, owners)))[0])
    path, ends = unpack(packed)
    return Shared(np.column_stack((*unpack(paths[path]), ends)), hits, np.bincount(condition, chances) / hits)


def _nearby_classes(graph: KnowledgeGraph, nodes: Array, levels: int) -> tuple[Array, Array, Array]:
    """Stated types and those just above, with repeats: ten kinds of writer make "writer" salient."""
    owners, classes = graph.types.take(nodes, "node")
    found = [(owners, classes, 0.5 / np.bincount(owners)[owners])]
    for level in range(levels):
        owners, classes, chances = found[-1]
        below, classes = graph.superclasses.take(classes, "node")
        found.append((owners[below], classes, chances[below] / np.bincount(below)[below] / 3**level))
    owners, classes, chances = map(np.concatenate, zip(*found, strict=True))
    # Nobody means "physical entity": a class that much of the graph is in tells nothing.
    commonness = graph.instances.lengths(classes) / (_COMMON_CLASS * len(graph) + 50)
    return owners, classes, chances / (1 + commonness**3)


def _narrowest(
    graph: KnowledgeGraph, nodes: Array, steps: Array, sizes: Array, owners: Array, widest: int, budget: int
) -> Array:
    """The positions of the fans to follow: for each owner, the smallest, up to a budget of facts."""
    fans = np.flatnonzero(sizes <= widest)
    if sizes[fans].sum() <= budget:
        return fans
    tiebreak = graph.tiebreak(nodes[fans]) + graph.step_tiebreak(steps[fans])
    fans = fans[np.lexsort((tiebreak, sizes[fans], owners[fans]))]
    spent, first = np.cumsum(sizes[fans]), starts_run(owners[fans])
    kept: Array = fans[spent - (spent - sizes[fans])[first][np.cumsum(first) - 1] <= budget / 2]
    return kept


def condition_keys(graph: KnowledgeGraph, conditions: Array) -> Array:
    keys = np.zeros(len(conditions), np.uint64)
    for part, values in enumerate(conditions.T):
        real, hashes = values < IS_A, values.astype(np.uint64)
        hashes[real] = graph.tiebreak(values[real]) if part == END else graph.step_tiebreak(values[real])
        keys = keys * np.uint64(0x9E3779B97F4A7C15) + hashes
    return keys


def is_listable(conditions: Array) -> Array:
    """Whether the members can be found by walking back from the end. The others only narrow a set."""
    listable: Array = (conditions[:, END] != ANY) & (conditions[:, SECOND] != IS_A)
    return listable


class Extents:
    """Walks back from the ends of listable conditions, all but the last step, to price each one."""

    def __init__(self, graph: KnowledgeGraph, conditions: Array, budget: int) -> None:
        self._graph, self._firsts = graph, conditions[:, FIRST]
        firsts, seconds, ends = conditions.T
        direct = np.flatnonzero((seconds == NO_STEP) & (firsts != IS_A))
        far = np.flatnonzero(seconds != NO_STEP)
        far = far[within_budget(graph.facts.fan_sizes(ends[far], seconds[far] ^ 1), budget)]
        places, middles = graph.follow(ends[far], seconds[far] ^ 1)
        classes = np.flatnonzero(firsts == IS_A)
        class_places, subclasses = _narrow_classes(graph, ends[classes], budget)
        self._owners = np.concatenate([direct, far[places], classes[class_places]])
        self._nodes = np.concatenate([ends[direct], middles, subclasses])
        facts = len(direct) + len(middles)
        self._costs = np.concatenate(
            [
                graph.facts.fan_sizes(self._nodes[:facts], firsts[self._owners[:facts]] ^ 1),
                graph.instances.lengths(subclasses),
            ]
        )
        self.costs = np.bincount(self._owners, self._costs, len(conditions))
        """The facts to read for each condition, which bounds its size; infinite for one not priced."""
        self.costs = np.where(self.costs > 0, self.costs, np.inf)
        self.breadths = np.bincount(self._owners, self._costs > 0, len(conditions))
        """Through how many nodes the members are reached."""

    def members(self, chosen: Array) -> tuple[Array, Array]:
        """Distinct pairs of a position in `chosen` and a member."""
        place = np.full(len(self.costs), -1)
        place[chosen] = np.arange(len(chosen))
        wanted = (place[self._owners] >= 0) & (self._costs > 0)
        owners, nodes = self._owners[wanted], self._nodes[wanted]
        typed = self._firsts[owners] == IS_A
        by_fact, subjects = self._graph.follow(nodes[~typed], self._firsts[owners[~typed]] ^ 1)
        by_type, instances = self._graph.instances.take(nodes[typed], "node")
        owners = np.concatenate([owners[~typed][by_fact], owners[typed][by_type]])
        return unpack(distinct(pack(place[owners], np.concatenate([subjects, instances]))))


def _narrow_classes(graph: KnowledgeGraph, classes: Array, budget: int) -> tuple[Array, Array]:
    """Each class with all below it, leaving out the classes that have too many."""
    found = frontier = pack(np.arange(len(classes)), classes)
    spent = np.zeros(len(classes))
    for _ in range(_DEEPEST_TAXONOMY):
        owners, nodes = unpack(frontier)
        spent += np.bincount(owners, graph.subclasses.lengths(nodes), len(classes))
        going_on = spent[owners] <= budget / 16
        places, below = graph.subclasses.take(nodes[going_on], "node")
        frontier = distinct(pack(owners[going_on][places], below))
        frontier = frontier[~among(frontier, found)]
        if not len(frontier):
            break
        found = np.sort(np.concatenate([found, frontier]))
    owners, nodes = unpack(found)
    narrow = spent[owners] <= budget / 16
    return owners[narrow], nodes[narrow]


def meeting(graph: KnowledgeGraph, conditions: Array, nodes: Array) -> Array:
    """A row per condition: which of `nodes` meet it. Conditions that begin alike share their walk."""
    met = np.zeros((len(conditions), len(nodes)), bool)
    firsts, seconds, ends = conditions.T
    # Lookups in order are several times faster.
    order = np.argsort(nodes)
    owners, steps, sizes = graph.facts.fans(nodes[order])
    typed = [(np.flatnonzero(firsts == IS_A), order, nodes[order])]
    for first in distinct(firsts[firsts != IS_A]).tolist():
        rows, fans = firsts == first, steps == first
        met[np.ix_(rows & (seconds == NO_STEP) & (ends == ANY), order[owners[fans]])] = True
        rows = np.flatnonzero(rows & ((seconds != NO_STEP) | (ends != ANY)))
        if not len(rows):
            continue
        starts = order[owners[fans & (sizes <= WIDEST_FAN)]]
        places, middles = graph.follow(nodes[starts], first)
        for second in distinct(seconds[rows]).tolist():
            alike = rows[seconds[rows] == second]
            if second == IS_A:
                typed.append((alike, starts[places], middles))
            else:
                row, entry = np.nonzero(_lead_to(graph, middles, second, ends[alike]))
                met[alike[row], starts[places[entry]]] = True
    _mark_types(graph, met, ends, [test for test in typed if len(test[0])])
    return met


def _lead_to(graph: KnowledgeGraph, nodes: Array, step: int, ends: Array) -> Array:
    """A row per end: from which of `nodes` the step leads there."""
    if step == NO_STEP:
        return np.asarray(nodes == ends[:, None])
    nodes, places = numbered(nodes)
    sizes = graph.facts.fan_sizes(nodes, step)
    leads = (ends == ANY)[:, None] & (sizes > 0)
    if (ends != ANY).any():
        starts = np.flatnonzero((sizes > 0) & (sizes <= WIDEST_SECOND_FAN))
        owners, reached = graph.follow(nodes[starts], step)
        row, entry = np.nonzero(reached == ends[:, None])
        leads[row, starts[owners[entry]]] = True
    return np.asarray(leads[:, places])


def _mark_types(
    graph: KnowledgeGraph, met: Array, ends: Array, tests: list[tuple[Array, Array, Array]]
) -> None:
    """A test is some rows, some columns, and the node whose type counts for each column.

    All tests share one climb through the taxonomy.
    """
    if not tests:
        return
    nodes, places = numbered(np.concatenate([nodes for _, _, nodes in tests]))
    owners, stated = graph.types.take(nodes, "node")
    # One bit for each condition, of which there are a few dozen at most.
    wanted = distinct(ends[np.concatenate([rows for rows, _, _ in tests])])
    bits = np.uint64(1) << np.arange(len(wanted), dtype=np.uint64)
    # Thousands of stated classes share a few parents, so the climb starts from those.
    classes, kinds = numbered(stated)
    children, parents = graph.superclasses.take(classes, "node")
    starts, parents = numbered(parents)
    below, above = closure(graph.superclasses, np.arange(len(starts)), starts)
    class_bits = lookup(wanted, bits, classes)
    start_bits, node_bits = np.zeros(len(starts), np.uint64), np.zeros(len(nodes), np.uint64)
    np.bitwise_or.at(start_bits, below, lookup(wanted, bits, above))
    np.bitwise_or.at(class_bits, children, start_bits[parents])
    np.bitwise_or.at(node_bits, owners, class_bits[kinds])
    bounds = np.cumsum([len(columns) for _, columns, _ in tests])
    for (rows, columns, _), tested in zip(tests, np.split(places, bounds), strict=False):
        row, entry = np.nonzero(node_bits[tested] & bits[np.searchsorted(wanted, ends[rows]), None])
        met[rows[row], columns[entry]] = True
