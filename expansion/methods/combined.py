"""Both papers in one ranking: `bipartite` on the lists, `mp-ese` on the graph, one row per entity.

A source is trusted, query by query, by how many of the seeds it accounts for.

    library.expand(["Spain", "Italy", "Norway"], method="combined")
"""

from dataclasses import replace

import numpy as np

from suchlike.expansion.errors import QueryError
from suchlike.expansion.evidence import Evidence, merged_evidence
from suchlike.expansion.graphs.adjacency import Array
from suchlike.expansion.graphs.id_sets import places_in, starts_run
from suchlike.expansion.graphs.vocabulary import MISSING
from suchlike.expansion.linking.joining import choose_nodes, senses_of
from suchlike.expansion.methods.bipartite import Bipartite
from suchlike.expansion.methods.list_ranking import listed_ids
from suchlike.expansion.methods.paths import MpEse, NearestNeighbour
from suchlike.expansion.ranker import Query, Ranking, Sources, best_first, otsu_cut

_JOINED_DEPTH = 2_000
_GRAPH_TRUST = 0.4


class Combined:
    def __init__(self, sources: Sources) -> None:
        self._sources = sources

    def rank(self, query: Query) -> Ranking:
        query = replace(query, top=max(query.top, _JOINED_DEPTH))
        from_lists = from_graph = None
        if self._sources.lists is not None and len(listed_ids(query.seeds)):
            from_lists = Bipartite(self._sources).rank(query)
        nodes = {seed.node for seed in query.seeds} - {MISSING}
        if self._sources.graph is not None and nodes:
            # One seed has no pairs for a meta path to join, but its neighbours still say something.
            from_graph = (MpEse if len(nodes) > 1 else NearestNeighbour)(self._sources).rank(query)
        if from_lists is None or self._sources.graph is None:
            alone = from_lists or from_graph
            if alone is None:
                raise QueryError("Neither the lists nor the graph know any of the seeds.")
            return alone
        nothing = np.empty(0, np.int64)
        return self._fuse(
            query, from_lists, from_graph or Ranking(nothing, nothing, np.empty(0), 0, lambda _: ())
        )

    def _fuse(self, query: Query, from_lists: Ranking, from_graph: Ranking) -> Ranking:
        lists, graph = self._sources.lists, self._sources.graph
        assert lists is not None and graph is not None
        listed = from_lists.listed[: max(query.top, from_lists.cut)]
        reached = from_graph.nodes[: max(query.top, from_graph.cut)]
        list_scores, graph_scores = _scaled(from_lists, len(listed)), _scaled(from_graph, len(reached))
        senses = senses_of(lists, graph, listed, self._links(query, listed))
        # A name that the graph's ranking does not reach is still joined if it is the node's own.
        fit = np.append(0.4 + 0.6 * graph_scores, [0.1])[places_in(reached, senses.nodes)]
        nodes = choose_nodes(senses, fit, len(listed))

        given = {entity.node for entity in (*query.seeds, *query.rejected)} - {MISSING}
        rows: dict[tuple[int, int], list[int]] = {}
        for place, node in enumerate(nodes.tolist()):
            if node not in given:
                rows.setdefault((place, MISSING) if node == MISSING else (MISSING, node), []).append(place)
        for node in reached.tolist():
            rows.setdefault((MISSING, node), [])
        in_lists = np.array([places[0] if places else MISSING for places in rows.values()], np.int64)
        nodes = np.array([node for _, node in rows], np.int64)
        in_graph, entities = places_in(reached, nodes), np.append(listed, [MISSING])[in_lists]

        trust = self._trust(query, len(reached) > 0)
        parts = (
            np.array([np.append(list_scores, [0])[in_lists], np.append(graph_scores, [0])[in_graph]])
            * trust[:, None]
        )
        hashes = np.where(
            entities != MISSING, lists.tiebreak(entities.clip(0)), graph.tiebreak(nodes.clip(0))
        )
        order = best_first(parts.sum(axis=0), hashes)
        scores, spellings = parts.sum(axis=0)[order], list(rows.values())

        def explain(position: int) -> tuple[Evidence, ...]:
            row = order[position]
            sides = zip((from_lists, from_graph), (in_lists[row], in_graph[row]), parts[:, row], strict=True)
            return merged_evidence(
                [
                    (side.explain(int(at)), float(part / scores[position]))
                    for side, at, part in sides
                    if part > 0
                ]
            )

        return Ranking(
            entities[order],
            nodes[order],
            scores,
            otsu_cut(scores),
            explain,
            from_graph.notes,
            from_graph.paths,
            aliases=lambda position: listed[spellings[order[position]][1:]].tolist(),
        )

    def _links(self, query: Query, listed: Array) -> Array:
        """Where each name leads in the list that holds it with most seeds."""
        lists = self._sources.lists
        assert lists is not None
        holding, hits = np.unique(lists.lists_of(listed_ids(query.seeds))[1], return_counts=True)
        holders, members, links = lists.members.take(holding, "entity", "link")
        holders, members, links = (column[links != MISSING] for column in (holders, members, links))
        order = np.lexsort((lists.links.hashes[links], -hits[holders], members))
        order = order[starts_run(members[order])]
        found: Array = np.append(links[order], [MISSING])[places_in(members[order], listed)]
        return found

    def _trust(self, query: Query, graph_answers: bool) -> Array:
        """The lists count by the most seeds that one of them holds, the graph by the seeds that it knows."""
        lists = self._sources.lists
        assert lists is not None
        together = np.unique(lists.lists_of(listed_ids(query.seeds))[1], return_counts=True)[1].max()
        known = sum(seed.node != MISSING for seed in query.seeds) * graph_answers
        trust: Array = np.array([(1 - _GRAPH_TRUST) * together**3, _GRAPH_TRUST * known**3])
        trust /= trust.sum()
        return trust


def _scaled(ranking: Ranking, count: int) -> Array:
    """The two methods' scores have no common unit, so each is measured against its best."""
    scaled: Array = ranking.scores[:count] / ranking.scores.max(initial=1e-30)
    return scaled
