"""Classes whose members are known: model-labelled ones, hidden lists, and sets made up from a graph."""

from collections.abc import Iterator
from itertools import count, cycle, islice
from pathlib import Path

import numpy as np

from suchlike.evaluation import GoldClass
from suchlike.expansion.auto.proposers.graph.conditions import (
    ANY,
    END,
    FIRST,
    IS_A,
    NO_STEP,
    Extents,
    Shared,
    conditions_of,
    is_listable,
    meeting,
)
from suchlike.expansion.graphs.knowledge_graph import KnowledgeGraph
from suchlike.expansion.graphs.list_graph import ListGraph

_SMALLEST, _LARGEST = 8, 2_000
# The first members on a line of classes.txt are taken to be those that come to mind.
_FAMILIAR = 6
# For each kind of condition, in the order that `_pick` gives.
_NARROWING_ODDS = np.array([7.0, 0.7, 0.15, 0.3, 0.05, 1.8])


def class_of(name: str, members: list[str]) -> GoldClass:
    """With one spelling for each member, and no seeds of its own."""
    return GoldClass(name, [[member] for member in members], [])


def labelled_classes() -> list[GoldClass]:
    lines = Path(__file__).with_name("classes.txt").read_text(encoding="utf-8").splitlines()
    parts = (line.split(": ", 1) for line in lines if not line.startswith("#"))
    classes = {name: [member.split("|") for member in members.split("; ")] for name, members in parts}
    return [
        GoldClass(name, members, [[names[0] for names in members[:_FAMILIAR]]])
        for name, members in classes.items()
    ]


def single_lists(lists: ListGraph, chance: np.random.Generator) -> Iterator[GoldClass]:
    """Any list, the weighty ones more often."""
    odds = _shares(_printed(lists).astype(float) ** 2)
    for number in chance.choice(len(odds), 50_000, p=odds).tolist():
        names = lists.names(lists.members.row(number, "entity"))
        if len(names) >= 5 and _are_names(names):
            yield class_of(f"list {number}", names)


def hidden_lists(whole: ListGraph, rest: ListGraph, chance: np.random.Generator) -> Iterator[GoldClass]:
    """Lists of content on pages that `rest` lacks, most of whose names the other pages know."""
    weights = _printed(whole)
    lists = np.flatnonzero((weights > np.median(weights[weights > 0])) & (rest.weights == 0))
    for number in chance.permutation(lists).tolist():
        entities = whole.members.row(number, "entity")
        if not _SMALLEST <= len(entities) <= _LARGEST or np.mean(rest.degrees[entities] > 0) < 0.8:
            continue
        # Most lists are arbitrary, like the winners of some year. One that another page repeats is a class.
        others, shared = np.unique(rest.lists_of(entities)[1], return_counts=True)
        likeness = (shared / (len(entities) + rest.members.lengths(others) - shared)).max()
        if likeness < 0.6 and chance.random() > 0.1:
            continue
        names = whole.names(entities)
        if _are_names(names):
            yield class_of(f"list {number}", names)


def whole_kinds(lists: ListGraph, chance: np.random.Generator) -> Iterator[GoldClass]:
    """All that tables put under one column name, among tables that overlap: every country, every club."""
    live = np.flatnonzero(_printed(lists))
    columns = lists.about(live, "column")
    # Common column names are damped, so that countries are not all there is.
    odds = (columns != lists.texts.find([""])[0]) / np.bincount(columns)[columns] ** 0.3
    for start in chance.choice(len(live), 20_000, p=_shares(odds)).tolist():
        fellows = live[columns == columns[start]]
        holders, entities = lists.members.take(fellows, "entity")
        pages = lists.about(fellows, "page")[holders]
        members = lists.members.row(live[start], "entity")
        for _ in range(3):
            inside = np.bincount(holders, np.isin(entities, members)) >= np.maximum(
                0.6 * np.bincount(holders), 4
            )
            on_pages = np.unique(np.column_stack([entities, pages])[inside[holders]], axis=0)
            members, support = np.unique(on_pages[:, 0], return_counts=True)
            members = members[support >= 2]
        # A table that is nearly all members vouches for its rare names too.
        vouching = np.bincount(holders, np.isin(entities, members)) >= 0.85 * np.bincount(holders)
        members = np.union1d(members, entities[vouching[holders]])
        names = lists.names(members)
        if _SMALLEST <= len(names) <= _LARGEST and support.max() >= 4 and _are_names(names):
            yield class_of(f"kind {lists.texts[int(columns[start])]}", names)


def listed_classes(
    lists: ListGraph, graph: KnowledgeGraph, chance: np.random.Generator
) -> Iterator[GoldClass]:
    """Lists of whose names a graph knows many: sets that people made, which its facts may not define."""
    in_graph = graph.keys.find_hashes(lists.keys.hashes.whole()) >= 0
    for number in chance.permutation(np.flatnonzero(_printed(lists) > 0.3)).tolist():
        entities = lists.members.row(number, "entity")
        known = entities[in_graph[entities]]
        is_known = max(_SMALLEST, 0.6 * len(entities)) <= len(known) <= _LARGEST
        if is_known and _are_names(names := lists.names(known)):
            yield class_of(f"list {number}", names)


def _printed(lists: ListGraph) -> np.ndarray:
    """The weights of the lists that somebody wrote. Most site sets are no class that anyone would ask for."""
    return np.asarray(lists.weights * lists.is_printed)


def _are_names(names: list[str]) -> bool:
    return sum(name[0].isalpha() for name in names) > 0.8 * len(names)


def made_up_classes(graph: KnowledgeGraph, chance: np.random.Generator) -> Iterator[GoldClass]:
    """Types and anchored paths, over half of them narrowed by one or two more conditions.

    People mostly narrow by a type ("writers who..."), and seldom by the mere presence of a fact.
    """
    nodes, steps, _ = graph.facts.fans(np.arange(len(graph)))
    # Every relation gets its turn, or the classes would all be footballers and villages.
    starts = cycle(chance.choice(len(nodes), 10**6, p=_shares(np.bincount(steps)[steps] ** -0.8)).tolist())
    for number in count():
        # The recipe is drawn first and then held to, or the kinds that seldom work out would be rare.
        recipe = chance.choice(6, chance.choice(3, p=[0.3, 0.5, 0.2]), p=_shares(_NARROWING_ODDS))
        united = chance.random() < 0.15
        for start in islice(starts, 60):
            members = _base_set(graph, nodes[start], steps[start], united, chance)
            for kind in recipe:
                members = _narrowed(graph, members, kind, chance)
            if _SMALLEST <= len(members) <= _LARGEST and chance.random() < len(members) / 30:
                yield class_of(f"set {number}", graph.nodes.texts(members))
                break


def _base_set(
    graph: KnowledgeGraph, node: int, step: int, united: bool, chance: np.random.Generator
) -> np.ndarray:
    """If `united`, the union of two overlapping sets on one path. Empty if the draw gives none."""
    found = conditions_of(graph, np.array([node]))
    found = found.where(np.isin(found.conditions[:, FIRST], [step, IS_A]))
    base = _pick(graph, found, chance.choice(3, p=[0.1, 0.45, 0.45]), chance)
    if not len(base):
        return base[:, 0]
    if united:
        same_path = (found.conditions[:, :END] == base[:, :END]).all(axis=1) & (base[0, FIRST] != IS_A)
        base = np.vstack(
            [base, chance.permutation(found.conditions[same_path & is_listable(found.conditions)])[:1]]
        )
    extents = Extents(graph, base, 10**6)
    if extents.costs.max() > 8 * _LARGEST:
        return base[:0, 0]
    _, members = extents.members(np.arange(len(base)))
    alike = 0.55 * len(members) < len(np.unique(members)) < 0.85 * len(members)
    return np.unique(members) if alike or not united else members[:0]


def _narrowed(
    graph: KnowledgeGraph, members: np.ndarray, kind: int, chance: np.random.Generator
) -> np.ndarray:
    """Empty if no condition of the kind narrows the set."""
    if len(members) < 3 * _SMALLEST:
        return members[:0]
    likely = members[graph.types.lengths(members) > 0] if kind == 0 else members
    for member in chance.choice(likely, 3) if len(likely) >= _SMALLEST else ():
        extra = _pick(graph, conditions_of(graph, np.array([member])), kind, chance)
        if not len(extra):
            continue
        met = meeting(graph, extra, members)[0]
        if _SMALLEST <= met.sum() <= 0.75 * len(members):
            return members.compress(met)
    return members[:0]


def _pick(graph: KnowledgeGraph, found: Shared, kind: int, chance: np.random.Generator) -> np.ndarray:
    """One condition, if there is any of the kind.

    The kinds are a type, a near anchor, a far anchor, an open end, a far open end, and a typed end.
    """
    firsts, seconds, ends = found.conditions.T
    far = (seconds != NO_STEP).astype(int)
    kinds = np.select([firsts == IS_A, seconds == IS_A, ends == ANY], [0, 5, 3 + far], 1 + far)
    found = found.where((kinds == kind) & (seconds != firsts ^ 1) & (found.salience > 0.001))
    if not len(found.hits):
        return found.conditions
    # People say "writer", which has many kinds right under it, rather than "communicator".
    subkinds = graph.subclasses.lengths(found.conditions[:, END]) if kind in (0, 5) else 0
    return found.conditions[
        chance.choice(len(found.hits), 1, p=_shares(found.salience * (1 + subkinds) ** 0.3))
    ]


def _shares(weights: np.ndarray) -> np.ndarray:
    return np.asarray(weights / weights.sum())
