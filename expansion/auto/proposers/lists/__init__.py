"""Lists as sets that might be the one meant. Spellings of one thing share a column."""

import numpy as np

from suchlike.expansion.auto.labels import list_labels
from suchlike.expansion.auto.proposers import EntityColumns, GivenIds, Proposals
from suchlike.expansion.auto.proposers.lists.merging import MergedNames
from suchlike.expansion.auto.proposers.lists.retrieval import retrieve
from suchlike.expansion.auto.proposers.lists.traits import list_traits, same_sense, site_traits
from suchlike.expansion.evidence import Evidence
from suchlike.expansion.graphs.adjacency import Array
from suchlike.expansion.graphs.id_sets import distinct, places_in
from suchlike.expansion.graphs.list_evidence import describe_list
from suchlike.expansion.graphs.list_graph import ListGraph
from suchlike.expansion.graphs.selection import falling_order
from suchlike.expansion.graphs.vocabulary import MISSING
from suchlike.expansion.linking.aliases import Mentions
from suchlike.expansion.ranker import Query, Sources

_CANDIDATES = 700


def propose_lists(sources: Sources, query: Query, columns: EntityColumns) -> "ListSets | None":
    given = columns.decided("lists")
    if sources.lists is None or not len(given.members):
        return None
    columns.lists = ListSets(sources.lists, given, query)
    columns.extend("lists", columns.lists.ids[len(given.ids) :])
    return columns.lists


class ListSets:
    def __init__(self, graph: ListGraph, given: GivenIds, query: Query) -> None:
        self.graph, self._given = graph, given
        self._rows, chosen, self._pool = retrieve(graph, given, query.reading)
        self._site_traits, is_known = graph.traits(self._rows.lists), given.ids != MISSING
        is_local = graph.is_printed[self._rows.lists] | (self._site_traits["pages"] <= 1)
        self._names = names = MergedNames(graph, self._rows, given.ids[is_known], given.members, is_local)

        is_passed = np.zeros(len(names.main), bool)
        if query.decided:
            is_passed[names.main[query.decided.holds(names.hashes)]] = True
            is_passed[names.given] = False
        self._is_passed = is_passed[names.main]
        is_open = ~self._is_passed[names.mentions.names] if query.decided else None
        self._sizes = np.maximum(np.bincount(self._rows.holders, is_open), 1).astype(np.int64)

        self._heads = np.concatenate([given.ids, self._candidates(query.top, chosen)])
        """The main name of each column."""
        self._heads[is_known.nonzero()[0]] = names.given

    def _candidates(self, top: int, chosen: int | None) -> Array:
        names, rows = self._names, self._rows
        merit = np.bincount(names.main, names.votes, len(names.main))
        room = max(_CANDIDATES, top) + min(int(self._sizes[rows.hits == rows.hits.max()].max()), _CANDIDATES)
        if chosen is not None:
            # All of a chosen list are candidates.
            needed = distinct(names.main[names.mentions.names[rows.holders == chosen]])
            merit[needed] += merit.max()
            room += len(needed)
        merit[names.given] = merit[self._is_passed] = 0
        best = falling_order(merit)[:room]
        candidates: Array = best[merit[best] > 0]
        return candidates

    @property
    def ids(self) -> Array:
        """The entity of each column."""
        return np.where(self._heads == MISSING, MISSING, self._names.entities[self._heads])

    def links(self) -> Array:
        """Where each column's name mostly leads, in these lists."""
        return np.where(self._heads == MISSING, MISSING, self._names.links(self._heads))

    def merge_namesakes(self, nodes: Array) -> Array:
        """Merge the columns that have one node, and give the nodes of those that stay.

        Names that lists show side by side are two things, so the lesser loses its node instead.
        """
        joined = np.flatnonzero((nodes != MISSING) & (self._heads != MISSING))
        _, firsts, group = np.unique(nodes[joined], return_index=True, return_inverse=True)
        later = (joined != joined[firsts][group]) & (joined >= len(self._given.ids))
        columns, leaders = joined[later], joined[firsts][group][later]
        merged = columns[self._names.merge(self._heads[columns], self._heads[leaders])]
        nodes[columns] = MISSING
        self._heads = np.delete(self._heads, merged)
        return np.delete(nodes, merged)

    def aliases(self, columns: Array) -> dict[int, list[int]]:
        """By position in `columns`: the merged names that are fit to show, commonest first."""
        own, merged = self._columns(), self._names.merged()
        merged = merged[own[merged] < len(self._heads)]
        shown = self._names.fit_to_show(merged[places_in(columns, own[merged]) != MISSING])
        found: dict[int, list[int]] = {}
        for place, entity in zip(
            places_in(columns, own[shown]).tolist(), self._names.entities[shown].tolist(), strict=True
        ):
            found.setdefault(place, []).append(entity)
        return found

    def merged_hashes(self) -> Array:
        """The keys' hashes of the names that share another's column."""
        hashes: Array = self._names.hashes[self._names.merged()]
        return hashes

    def _columns(self) -> Array:
        """For each name, its column; one past the last if it has none."""
        column = np.full(len(self._names.main) + 1, len(self._heads))
        column[self._heads] = np.arange(len(self._heads))
        columns: Array = column[self._names.main]
        return columns

    def proposals(self) -> Proposals:
        graph, lists, names, count = self.graph, self._rows.lists, self._names, len(self._heads)
        self._column = self._columns()
        mentions = names.mentions._replace(names=self._column[names.mentions.names])
        holds = np.zeros((len(lists), count + 1), bool)
        holds.put(mentions.lists * (count + 1) + mentions.names, True)
        # A name that was given twice, by two aliases of one node, has two columns.
        twins = (self._given.ids != MISSING).nonzero()[0]
        holds[:, twins] = holds[:, self._column[self._heads[twins]]]

        shown = (self._column < count).nonzero()[0]
        entities, columns = names.entities[shown], self._column[shown]
        degrees = np.bincount(columns, graph.degrees[entities], count)
        on_pages = np.bincount(columns, graph.mentions(entities), count)
        say = np.bincount(columns, names.votes[shown], count)
        repeats = np.log(self._rows.repeats, dtype=np.float32) * mentions.weights
        held = holds.view(np.uint8).sum(axis=0, dtype=np.uint16)[:-1]
        clues = {
            "exclusive": np.minimum(held / np.maximum(degrees, 1), 1),
            "mentions": np.log1p(on_pages),
            "repeats": np.bincount(mentions.names, repeats, count)[:count] / np.maximum(say, 1e-30),
        }

        members, keys, pooled = self._given.member_count, graph.contents[lists], np.zeros(len(lists))
        if len(self._pool):
            keys[-1], pooled[-1] = graph.contents[self._pool].sum(), np.log1p(len(self._pool))
        linked = ((mentions.names < members) & (mentions.links != MISSING)).nonzero()[0]
        traits = list_traits(graph, lists, names) | site_traits(self._site_traits, self._sizes)
        traits |= {
            "pooled": pooled,
            "seed_exclusive": clues["exclusive"][:members].sum() / members,
            "same_sense": same_sense(Mentions(*(part[linked] for part in mentions)), len(lists)),
        }
        beyond = (self._column == count) & ~self._is_passed
        return Proposals(
            "lists",
            self.ids,
            holds[:, :-1],
            self._sizes,
            np.ones(len(lists), bool),
            keys,
            traits,
            np.log1p(degrees + on_pages),
            clues,
            lambda row: list_labels(graph, int(lists[row])),
            self._evidence,
            are_whole=lambda: np.bincount(mentions.lists, beyond[names.mentions.names]) == 0,
        )

    def _evidence(self, row: int, column: int, share: float) -> Evidence:
        graph, entities, lists = self.graph, self._names.entities, self._rows.lists[row : row + 1]
        names, seeds = entities[self._column == column], entities[self._column < self._given.member_count]
        if len(self._pool) and row == len(self._rows.lists) - 1:
            lists = np.intersect1d(graph.lists_of(names)[1], self._pool)
        return describe_list(graph, int(lists[graph.contents[lists].argmin()]), names, seeds, share)
