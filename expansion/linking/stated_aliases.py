"""The aliases that tables state for a query's names, in a column headed Aliases or the like.

Only tables of the set itself are asked: Hg is an alias of Mercury among elements, not among planets.
"""

from collections import defaultdict

import numpy as np

from suchlike.expansion.graphs.adjacency import Array
from suchlike.expansion.graphs.list_graph import ListGraph
from suchlike.expansion.graphs.vocabulary import MISSING

_SEEDS_THAT_TELL = 2


class StatedAliases:
    def __init__(self, graph: ListGraph, seeds: Array, members: Array) -> None:
        """`members` are the other entities of the set."""
        seeds = seeds[seeds != MISSING]
        self._graph = graph
        self._rows = _rows_on_topic(graph, seeds, members)
        self._names = graph.stated("entity", self._rows)
        self._aliases = graph.keys.find_hashes(graph.stated("key", self._rows))
        # A seed that is typed as an alias stands for its row.
        is_seed = np.isin(self._aliases, seeds)
        self._name_of = dict(zip(self._aliases[is_seed].tolist(), self._names[is_seed].tolist(), strict=True))
        self.redundant = np.append(self._aliases[self._aliases != MISSING], self._names[is_seed])
        """The entities that only name a seed or a candidate again."""
        self._rows_of: dict[int, list[int]] = defaultdict(list)
        for name, row in zip(self._names.tolist(), self._rows.tolist(), strict=True):
            self._rows_of[name].append(row)

    def of(self, entity: int) -> list[str]:
        name = self._name_of.get(entity, entity)
        if name not in self._rows_of:
            return []
        texts = self._graph.alias_texts.texts(self._graph.stated("text", np.array(self._rows_of[name])))
        return [*self._graph.names(np.array([name])), *sorted(texts)]


def _rows_on_topic(graph: ListGraph, seeds: Array, members: Array) -> Array:
    """The stated aliases of the tables that hold the seeds, or whose names are mostly in the set."""
    rows = graph.live_aliases
    if not len(rows) or not len(seeds):
        return rows[:0]
    lists, table = np.unique(graph.stated("list", rows), return_inverse=True)

    def held(entities: Array) -> Array:
        holders = graph.holders.take(entities[entities != MISSING], "list")[1]
        return np.bincount(np.searchsorted(lists, holders[np.isin(holders, lists)]), minlength=len(lists))

    by_name = held(seeds)
    by_alias = np.bincount(table, np.isin(graph.stated("key", rows), graph.keys.hashes[seeds]))
    is_on_topic = by_name + by_alias >= min(_SEEDS_THAT_TELL, len(seeds))
    is_on_topic |= 2 * (by_name + held(members)) >= graph.members.lengths(lists)
    # Seeds such as AL, AK and AZ ask for the abbreviations themselves.
    chosen: Array = rows[(is_on_topic & (by_name >= by_alias))[table]]
    return chosen
