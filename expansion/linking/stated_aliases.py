"""The aliases that tables state for a query's names, in a column headed Aliases or the like.

Only tables of the set itself are asked: Hg is an alias of Mercury among elements, not among planets.
"""

from collections import defaultdict

import numpy as np

from suchlike.expansion.graphs.adjacency import Array, spans
from suchlike.expansion.graphs.id_sets import distinct, is_in, tally
from suchlike.expansion.graphs.list_graph import ListGraph
from suchlike.expansion.graphs.memory import remembered
from suchlike.expansion.graphs.selection import lookup
from suchlike.expansion.graphs.vocabulary import MISSING

_SEEDS_THAT_TELL = 2


class _Multimap:
    def __init__(self, keys: Array, values: Array) -> None:
        order = keys.argsort(kind="stable")
        self._keys, self._values = keys[order], values[order]

    def __getitem__(self, keys: Array) -> Array:
        """The values of all these keys."""
        keys = keys.astype(self._keys.dtype)
        starts = self._keys.searchsorted(keys)
        lengths = self._keys.searchsorted(keys, side="right") - starts
        return self._values[spans(starts, lengths)] if np.count_nonzero(lengths) else self._values[:0]


class _AliasTables:
    """The lists that state aliases, arranged once so that a query reads only those that hold its names."""

    def __init__(self, graph: ListGraph) -> None:
        rows, lists = graph.live_aliases, graph.stated("list", graph.live_aliases)
        tables = distinct(lists)
        owners, entities = graph.members.take(tables, "entity")
        self.by_name = _Multimap(entities, tables[owners])
        self.by_alias = _Multimap(graph.stated("key", rows), lists)
        self.rows = _Multimap(lists, rows)


_alias_tables = remembered(1)(_AliasTables)


class StatedAliases:
    def __init__(self, graph: ListGraph, rows: Array, seeds: Array) -> None:
        self._graph, names = graph, graph.stated("entity", rows)
        aliases = graph.keys.find_hashes(graph.stated("key", rows))
        # A seed that is typed as an alias stands for its row.
        is_seed = is_in(aliases, seeds)
        self._name_of = dict(zip(aliases[is_seed].tolist(), names[is_seed].tolist(), strict=True))
        self.redundant = np.append(aliases[aliases != MISSING], names[is_seed])
        """The entities that only name a seed or a candidate again."""
        self._rows_of: dict[int, list[int]] = defaultdict(list)
        for name, row in zip(names.tolist(), rows.tolist(), strict=True):
            self._rows_of[name].append(row)

    def of(self, entity: int) -> list[str]:
        name = self._name_of.get(entity, entity)
        if name not in self._rows_of:
            return []
        texts = self._graph.alias_texts.texts(self._graph.stated("text", np.array(self._rows_of[name])))
        return [*self._graph.names(np.array([name])), *sorted(texts)]


def stated_aliases(graph: ListGraph | None, seeds: Array, members: Array) -> StatedAliases | None:
    """From the tables that hold the seeds, or whose names are mostly in the set. `members` are its others."""
    seeds = seeds[seeds != MISSING]
    if graph is None or not len(graph.live_aliases) or not len(seeds):
        return None
    tables = _alias_tables(graph)
    holding = tables.by_name[seeds], tables.by_alias[distinct(graph.tiebreak(seeds))], tables.by_name[members]
    if not any(map(len, holding)):
        return None
    lists = distinct(np.concatenate(holding))
    by_name, by_alias, others = (lookup(*tally(some), lists) for some in holding)
    is_on_topic = by_name + by_alias >= min(_SEEDS_THAT_TELL, len(seeds))
    is_on_topic |= 2 * (by_name + others) >= graph.members.lengths(lists)
    # Seeds such as AL, AK and AZ ask for the abbreviations themselves.
    lists = lists[is_on_topic & (by_name >= by_alias)]
    return StatedAliases(graph, np.sort(tables.rows[lists]), seeds) if len(lists) else None
