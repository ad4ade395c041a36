"""Numbers the names in a query's lists, and merges those that stand for one thing."""

import numpy as np

from suchlike.expansion.graphs.adjacency import Array
from suchlike.expansion.graphs.id_sets import distinct, numbered
from suchlike.expansion.graphs.iris import name_from_term
from suchlike.expansion.graphs.list_graph import ListGraph
from suchlike.expansion.graphs.list_search import Gathered
from suchlike.expansion.graphs.vocabulary import MISSING
from suchlike.expansion.linking.aliases import (
    Mentions,
    is_credible,
    keeping_neighbours_apart,
    link_usage,
    main_names,
    on_topic,
    usual_links,
)

_LEAST_SAY = 1e-6


class MergedNames:
    """Names are numbered by hash, so that every later step is the same in any layout of the index."""

    def __init__(self, graph: ListGraph, rows: Gathered, given: Array, seeds: Array, is_local: Array) -> None:
        """`given` are all decided entities. `is_local` marks the rows that stand on one page."""
        self._graph = graph
        entities, names = numbered(np.concatenate([rows.entities, given]))
        hashes = graph.tiebreak(entities)
        if not (hashes[:-1] < hashes[1:]).all():
            order = hashes.argsort()
            entities, hashes, names = entities[order], hashes[order], order.argsort()[names]
        self.entities, self.hashes = entities, hashes
        self.given = names[len(rows.entities) :]
        """The number of each of the decided entities."""
        weights = (rows.say + _LEAST_SAY)[rows.holders]
        self.mentions = Mentions(rows.holders, names[: len(rows.entities)], rows.links, weights)
        self.votes = np.bincount(self.mentions.names, weights, len(hashes))

        is_astray = rows.is_seed & ~on_topic(rows.hits, len(distinct(seeds)))[rows.holders]
        self._usage = link_usage(self.mentions, ~is_astray)
        # Only on one page do two names stand side by side. A set of many pages collects all spellings.
        local = is_local[rows.holders].nonzero()[0]
        self._neighbours = rows.holders[local], self.mentions.names[local]
        self.main = _keep_given(main_names(*self._neighbours, self._usage, self.votes), self.given)
        """For each name, the one that stands for it."""

    def merge(self, names: Array, leaders: Array) -> Array:
        """Merges main names into others, unless lists show the two side by side. Marks those merged."""
        main, (lists, neighbours) = np.arange(len(self.main)), self._neighbours
        main[names] = leaders
        main = keeping_neighbours_apart(lists, self.main[neighbours], main)
        self.main = main[self.main]
        is_merged: Array = main[names] != names
        return is_merged

    def merged(self) -> Array:
        """The names that another stands for."""
        return np.flatnonzero(self.main != np.arange(len(self.main)))

    def links(self, names: Array) -> Array:
        """Where each name mostly leads."""
        return usual_links(self._usage, names, self._graph.links.hashes[self._usage.links])

    def fit_to_show(self, merged: Array) -> Array:
        """Those of some merged names that make good aliases, commonest first."""
        graph = self._graph
        merged = merged[np.argsort(-self.votes[merged].astype(np.float32), kind="stable")]
        aliases, names = (graph.names(self.entities[some]) for some in (merged, self.main[merged]))
        uses = np.bincount(self.mentions.names, minlength=len(self.main))[merged].tolist()
        links = self.links(merged).tolist()
        titles = ["" if link == MISSING else name_from_term(graph.links[link]) for link in links]
        return merged.compress(list(map(is_credible, aliases, names, uses, titles)))


def _keep_given(main: Array, given: Array) -> Array:
    """A seed or rejection is the main name of its group, and two of them never merge."""
    leader = np.arange(len(main))
    # Of several in one group the first is written last, and leads.
    leader[main[given[::-1]]] = given[::-1]
    kept: Array = leader[main]
    kept[given] = given
    return kept
