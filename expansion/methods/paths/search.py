"""What the graph methods share: a query in the graph's terms, and the ranking that answers it."""

from collections.abc import Callable, Sequence
from difflib import get_close_matches
from itertools import pairwise

import numpy as np

from suchlike.expansion.errors import QueryError
from suchlike.expansion.evidence import Evidence, Hop
from suchlike.expansion.graphs.adjacency import Array
from suchlike.expansion.graphs.id_sets import among, distinct
from suchlike.expansion.graphs.iris import name_from_term
from suchlike.expansion.graphs.knowledge_graph import KnowledgeGraph
from suchlike.expansion.graphs.vocabulary import MISSING
from suchlike.expansion.ranker import Query, Ranking, Sources, best_first, otsu_cut

MetaPath = tuple[int, ...]
_MOST_SEEDS = 200
_CUT_WINDOW = 300


def reverse(path: MetaPath) -> MetaPath:
    return tuple(step ^ 1 for step in reversed(path))


def hops_along(graph: KnowledgeGraph, path: MetaPath, stops: Sequence[str]) -> tuple[Hop, ...]:
    return tuple(
        Hop(start, graph.relation_name(step >> 1), end, inverse=bool(step & 1))
        for step, (start, end) in zip(path, pairwise(stops), strict=True)
    )


class GraphRanker:
    def __init__(self, sources: Sources) -> None:
        if sources.graph is None:
            raise QueryError("This method needs a knowledge graph. Add one, or choose the method auto.")
        self.graph = sources.graph


class Search:
    """The state of one query."""

    def __init__(self, graph: KnowledgeGraph, query: Query) -> None:
        self.graph = graph
        self.options = query.options
        self.notes: list[str] = []
        self.over_budget = False
        self._met_hub = False
        self._top = query.top
        self._given = distinct(np.array([entity.node for entity in query.seeds + query.rejected], np.int64))
        self._allowed = _find_relations(graph, query.options.relations) if query.options.relations else None
        seeds = distinct(np.array([seed.node for seed in query.seeds if seed.node != MISSING], np.int64))
        self.seeds: Array = seeds[np.argsort(graph.tiebreak(seeds))][:_MOST_SEEDS]
        if len(seeds) > _MOST_SEEDS:
            self.notes.append(f"Paths were walked from a sample of {_MOST_SEEDS} of the {len(seeds)} seeds.")

    def require_pair(self, method: str) -> None:
        if len(self.seeds) < 2:
            raise QueryError(
                f"{method} needs two seeds that the knowledge graph knows, and has {len(self.seeds)}. "
                "Give another seed, or choose the method auto."
            )

    def fans(self, nodes: Array) -> tuple[Array, Array, Array]:
        """`Facts.fans`, over the allowed relations."""
        owners, steps, sizes = self.graph.facts.fans(nodes)
        if self._allowed is None:
            return owners, steps, sizes
        kept = among(steps >> 1, self._allowed)
        return owners[kept], steps[kept], sizes[kept]

    def avoids_hubs(self, facts_per_seed: Array) -> Array:
        kept: Array = facts_per_seed <= (self.options.hub_limit or np.inf)
        self._met_hub |= not kept.all()
        return kept

    def may_answer(self, nodes: Array) -> Array:
        return ~among(nodes, self._given) & self.graph.has_name(nodes)

    def ranking(
        self,
        nodes: Array,
        scores: Array,
        explain: Callable[[int, float], tuple[Evidence, ...]],
        paths: tuple[tuple[str, float], ...] = (),
    ) -> Ranking:
        """`explain` is given a node and its score."""
        nodes, scores = nodes[scores > 0], scores[scores > 0]
        order = best_first(scores, self.graph.tiebreak(nodes))
        scores = scores[order].astype(np.float32).astype(np.float64)
        # A hub gives thousands of nodes a small score, which would drag the cut down to them.
        lowest = scores[: otsu_cut(scores[:_CUT_WINDOW])].min(initial=np.inf)
        cut = int(np.count_nonzero(scores >= lowest))
        nodes, scores = nodes[order[: max(cut, self._top)]], scores[: max(cut, self._top)]
        if not len(nodes):
            self.notes.append(
                "No path of this method leads beyond the seeds. Try other seeds, or the method auto."
            )
        if self._met_hub:
            self.notes.append(
                f"Paths through hubs, with over {self.options.hub_limit:,} facts for a seed in one step, "
                "were left out to bound the work. The option hub_limit sets that budget."
            )
        if self.over_budget:
            self.notes.append(
                "The work budget was reached, so the most crowded paths were left out. "
                "Raise the option work_budget to follow more of them."
            )
        return Ranking(
            listed=np.full(len(nodes), MISSING),
            nodes=nodes,
            scores=scores,
            cut=cut,
            explain=lambda place: explain(int(nodes[place]), float(scores[place])),
            notes=tuple(self.notes),
            paths=paths,
        )


def _find_relations(graph: KnowledgeGraph, wanted: Sequence[str]) -> Array:
    """A relation is given by its IRI, the IRI's last part, or its name."""
    known: dict[str, list[int]] = {}
    for relation in range(len(graph.relations)):
        term = graph.relations[relation]
        for spelling in term, name_from_term(term), graph.relation_name(relation):
            known.setdefault(_letters(spelling), []).append(relation)
    for name in wanted:
        if _letters(name) not in known:
            names = sorted({graph.relation_name(relation) for relation in range(len(graph.relations))})
            close = ", ".join(get_close_matches(name, names, cutoff=0))
            raise QueryError(f"The graph has no relation {name!r}. Give one that it has, such as {close}.")
    return distinct(np.concatenate([known[_letters(name)] for name in wanted]))


def _letters(text: str) -> str:
    return "".join(filter(str.isalnum, text.casefold()))
