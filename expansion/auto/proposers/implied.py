"""Chooses the classes that relations imply, to stand beside the branches that a hierarchy states."""

from dataclasses import dataclass

import numpy as np

from suchlike.expansion.auto.proposers.graph.conditions import NO_STEP
from suchlike.expansion.auto.proposers.graph.wording import Conjunct, describe
from suchlike.expansion.evidence import Evidence, a_few_of, hops_in_words
from suchlike.expansion.graphs.adjacency import Array
from suchlike.expansion.graphs.id_sets import among
from suchlike.expansion.graphs.knowledge_graph import KnowledgeGraph
from suchlike.expansion.graphs.restrictions import meeting_terms, restrictions_on, way_to

_TRIED, _KEPT = 32, 8
_FEWEST_READS, _READS_PER_TERM, _MOST_READS = 500, 4, 10_000
# People mean a class that the hierarchy names, unless an implied one fits them this many times as tightly.
_TIGHTER = 2


@dataclass(frozen=True, eq=False)
class ImpliedClass:
    step: int
    filler: int
    key: int
    terms: Array
    """Sorted."""
    distance: float
    is_lowest: bool = True
    """Whether no other, inside it, holds the same known members."""

    def label(self, graph: KnowledgeGraph) -> str:
        return describe(graph, [Conjunct(self.step, NO_STEP, [self.filler])]).removeprefix("is ")

    def evidence(self, graph: KnowledgeGraph, term: int, seeds: Array, size: int, share: float) -> Evidence:
        path, names = way_to(graph, term, self.step, self.filler), tuple(graph.names(seeds))
        text = hops_in_words(path) + (f", like {a_few_of(names)}" if names else "")
        return Evidence("graph", text, share, names, heading=self.label(graph), size=size, path=path)


def implied_classes(
    graph: KnowledgeGraph, members: Array, branch: Array, chosen: np.uint64
) -> list[ImpliedClass]:
    """The `chosen` one, and the smallest that fit the `members` better than their lowest common `branch`."""
    found, in_branch = restrictions_on(graph, members), int(among(members, branch).sum())
    keys = graph.tiebreak(found.fillers) ^ graph.step_tiebreak(found.steps)
    most = found.hits.max(initial=max(in_branch, min(2, len(members))))
    order = np.lexsort((keys, found.distances, keys != chosen))
    order = order[((found.hits == most) | (keys == chosen))[order]][:_TRIED]
    found, keys = found.where(order), keys[order]
    widest = len(branch) / _TIGHTER if in_branch == most else np.inf
    reads = min(_FEWEST_READS + _READS_PER_TERM * widest, _MOST_READS)
    extents = meeting_terms(graph, found, np.where(keys == chosen, np.inf, reads))
    kept: list[ImpliedClass] = []
    for row in sorted(range(len(keys)), key=lambda row: (keys[row] != chosen, len(extents[row]))):
        terms = extents[row]
        inside = [len(other.terms) for other in kept if among(other.terms, terms).all()]
        if keys[row] == chosen or (most < len(terms) <= widest and len(terms) not in inside):
            step, filler, distance = int(found.steps[row]), int(found.fillers[row]), found.distances[row]
            kept.append(ImpliedClass(step, filler, int(keys[row]), terms, distance, not inside))
    return kept[:_KEPT]
