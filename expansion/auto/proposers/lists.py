"""Lists as sets that might be the one meant."""

from functools import cached_property

import numpy as np

from suchlike.expansion.auto.labels import list_labels
from suchlike.expansion.auto.proposers import Columns, GivenIds, Proposals
from suchlike.expansion.auto.proposers.pooling import pooled_lists
from suchlike.expansion.evidence import Evidence
from suchlike.expansion.graphs.adjacency import Array
from suchlike.expansion.graphs.id_sets import distinct, numbered, places_in
from suchlike.expansion.graphs.iris import name_from_term
from suchlike.expansion.graphs.list_evidence import describe_list
from suchlike.expansion.graphs.list_graph import ListGraph
from suchlike.expansion.graphs.list_search import gather_lists
from suchlike.expansion.graphs.selection import strongest
from suchlike.expansion.graphs.set_keys import lists_with_key
from suchlike.expansion.graphs.site_sets import Form, Kind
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
from suchlike.expansion.ranker import Query, Sources

_CANDIDATES = 700
_POOLED_FROM = 8
# The network has seen no library much larger, and must not extrapolate.
_MOST_LISTS = 10_000
_KINDS = ("table", "list", "navbox", "inline", "menu")


def propose_lists(sources: Sources, query: Query, columns: Columns) -> "ListSets | None":
    given = columns.decided("lists")
    if sources.lists is None or not len(given.members):
        return None
    columns.lists = ListSets(sources.lists, given, query)
    columns.extend("lists", columns.lists.ids[len(given.ids) :])
    return columns.lists


class ListSets:
    """Spellings of one thing share a column."""

    def __init__(self, graph: ListGraph, given: GivenIds, query: Query) -> None:
        self.graph, self._given = graph, given
        self._lists, say = gather_lists(graph, given.members, given.rejected)
        chosen = lists_with_key(graph, query.reading)
        chosen = chosen[np.isin(chosen, graph.lists_of(given.members)[1])] if len(chosen) else chosen
        new = np.setdiff1d(chosen, self._lists).astype(self._lists.dtype)
        self._lists, say = np.append(self._lists, new), np.append(say, np.full(len(new), say.max()))
        is_chosen = np.isin(self._lists, chosen)
        holders, members, links, self._repeats = graph.members.take(self._lists, "entity", "link", "repeats")
        hits = np.bincount(holders, np.isin(members, given.members))
        self._pool = pooled_lists(
            graph, self._lists[(hits > 0) & graph.is_printed[self._lists]][:_POOLED_FROM]
        )
        if len(self._pool):
            # The pool is one more row, with the traits of the likeliest list.
            pooled = distinct(graph.members.take(self._pool, "entity")[1])
            holders = np.append(holders, np.full(len(pooled), len(self._lists)))
            members, links = np.append(members, pooled), np.append(links, np.full(len(pooled), MISSING))
            self._repeats = np.append(self._repeats, np.ones(len(pooled), np.uint8))
            self._lists, say = np.append(self._lists, self._lists[0]), np.append(say, say[0] / len(pooled))
        self._sizes = np.bincount(holders)
        known = np.flatnonzero(given.ids != MISSING)
        everyone = np.concatenate([members, given.ids[known]])
        # Numbering by hash makes every later step the same in a layered index and in a rebuilt one.
        entities, names = numbered(everyone)
        order = np.argsort(graph.tiebreak(entities))
        self._entities, names = entities[order], np.argsort(order)[names]
        hashes = graph.tiebreak(self._entities)
        names, given_names = np.split(names, [len(members)])

        self._mentions = Mentions(holders, names, links, say[holders] + 1e-6)
        is_seed = np.isin(members, given.members)
        astray = is_seed & ~on_topic(holders, is_seed, len(np.unique(given.members)))
        self._usage = link_usage(self._mentions._replace(links=np.where(astray, MISSING, links)))
        self._votes = np.bincount(names, self._mentions.weights, len(hashes))
        self._main = _keep_given(main_names(self._on_one_page, self._usage, self._votes), given_names)
        merit = np.bincount(self._main, self._votes, len(hashes))
        # All of a chosen list are candidates.
        needed = distinct(self._main[names[np.isin(holders, np.flatnonzero(is_chosen))]])
        merit[needed] += merit.max()
        self._is_passed = np.isin(self._main, self._main[query.decided.holds(hashes)])
        self._is_passed[np.isin(self._main, given_names)] = False
        self._sizes = np.maximum(
            self._sizes - np.bincount(holders[self._is_passed[names]], minlength=len(self._sizes)), 1
        )
        merit[given_names] = merit[self._is_passed] = 0
        hits = np.bincount(holders, is_seed)
        room = max(_CANDIDATES, query.top) + min(int(self._sizes[hits == hits.max()].max()), _CANDIDATES)
        candidates = strongest(merit, hashes, room + len(needed))
        candidates = candidates[merit[candidates] > 0]

        self._names = np.full(len(given.ids) + len(candidates), MISSING)
        self._names[known], self._names[len(given.ids) :] = given_names, candidates

    @property
    def ids(self) -> Array:
        """The entity of each column."""
        return np.where(self._names == MISSING, MISSING, self._entities[self._names])

    @cached_property
    def _on_one_page(self) -> Mentions:
        """Only there do two names stand side by side. A set of many pages collects all spellings."""
        is_local = self.graph.is_printed[self._lists] | (self.graph.traits(self._lists)["pages"] <= 1)
        kept = is_local[self._mentions.lists]
        return Mentions(*(column[kept] for column in self._mentions))

    def merge_namesakes(self, nodes: Array) -> Array:
        """Merge the columns that have one node, and give the nodes of those that stay.

        Names that lists show side by side are two things, so the lesser loses its node instead.
        """
        joined = np.flatnonzero((nodes != MISSING) & (self._names != MISSING))
        _, firsts, group = np.unique(nodes[joined], return_index=True, return_inverse=True)
        later = (joined != joined[firsts][group]) & (joined >= len(self._given.ids))
        columns, leaders = joined[later], joined[firsts][group][later]
        main = np.arange(len(self._main))
        main[self._names[columns]] = self._names[leaders]
        mentions = self._on_one_page
        main = keeping_neighbours_apart(mentions._replace(names=self._main[mentions.names]), main)
        merged = columns[main[self._names[columns]] != self._names[columns]]
        nodes[columns] = MISSING
        self._main, self._names = main[self._main], np.delete(self._names, merged)
        return np.delete(nodes, merged)

    def aliases(self, columns: Array) -> dict[int, list[int]]:
        """By position in `columns`: the merged names that are fit to show, commonest first."""
        merged = np.flatnonzero(self._main != np.arange(len(self._main)))
        merged = merged[np.argsort(-self._votes[merged].astype(np.float32), kind="stable")]
        places = places_in(columns, self._columns()[merged].clip(max=len(self._names)))
        shown = (places != MISSING) & (self._columns()[merged] < len(self._names))
        merged, places = merged[shown], places[shown]
        texts = (self.graph.names(self._entities[names]) for names in (merged, self._main[merged]))
        uses = np.bincount(self._mentions.names, minlength=len(self._main))[merged]
        links = usual_links(self._usage, merged, self.graph.links.hashes[self._usage.links])
        titles = [
            "" if link == MISSING else name_from_term(self.graph.links[link]) for link in links.tolist()
        ]
        found: dict[int, list[int]] = {}
        for place, entity, *case in zip(
            places.tolist(), self._entities[merged].tolist(), *texts, uses, titles, strict=True
        ):
            if is_credible(*case):
                found.setdefault(place, []).append(entity)
        return found

    def merged_hashes(self) -> Array:
        """The keys' hashes of the names that share another's column."""
        merged = np.flatnonzero(self._main != np.arange(len(self._main)))
        return self.graph.keys.hashes[self._entities[merged]]

    def _columns(self) -> Array:
        """For each name, its column; one past the last if it has none."""
        column = np.full(len(self._main) + 1, len(self._names))
        column[self._names] = np.arange(len(self._names))
        columns: Array = column[self._main]
        return columns

    def links(self) -> Array:
        """Where each column's name mostly leads, in these lists."""
        usual = usual_links(self._usage, self._names, self.graph.links.hashes[self._usage.links])
        return np.where(self._names == MISSING, MISSING, usual)

    def proposals(self) -> Proposals:
        self._column = self._columns()
        graph, lists, given = self.graph, self._lists, self._given
        holds = np.zeros((len(lists), len(self._names) + 1), bool)
        holds[self._mentions.lists, self._column[self._mentions.names]] = True
        holds[:, -1] = np.bincount(
            self._mentions.lists,
            ((self._column == len(self._names)) & ~self._is_passed)[self._mentions.names],
        )
        ids = self.ids
        # A name that was given twice, by two aliases of one node, has two columns.
        twins = np.flatnonzero(given.ids != MISSING)
        holds[:, twins] = holds[:, self._column[self._names[twins]]]
        degrees = np.bincount(self._column, graph.degrees[self._entities], len(ids) + 1)[:-1]
        sizes, is_pool = self._sizes, self._is_pool(np.arange(len(lists)))
        exclusive = np.minimum(holds[:, :-1].sum(axis=0) / np.maximum(degrees, 1), 1)
        mentions = np.bincount(self._column, graph.mentions(self._entities), len(ids) + 1)[:-1]
        columns, say = self._column[self._mentions.names], self._mentions.weights
        repeats = np.bincount(columns, say * np.log(self._repeats), len(ids) + 1)
        clues = {
            "exclusive": exclusive,
            "mentions": np.log1p(mentions),
            "repeats": (repeats / np.maximum(np.bincount(columns, say, len(ids) + 1), 1e-30))[:-1],
        }
        return Proposals(
            "lists",
            ids,
            holds[:, :-1],
            sizes,
            np.ones(len(sizes), bool),
            np.where(is_pool, graph.contents[self._pool].sum(), graph.contents[lists]),
            self._traits(sizes) | {"seed_exclusive": exclusive[: given.member_count].mean()},
            np.log1p(degrees + mentions),
            clues,
            lambda row: list_labels(graph, lists[row : row + 1]),
            self._evidence,
            is_whole=~holds[:, -1],
        )

    def _traits(self, sizes: Array) -> dict[str, Array]:
        graph, lists, mentions = self.graph, self._lists, self._mentions
        kinds = graph.about(lists, "kind")
        letters = graph.keys.first_bytes(self._entities)[mentions.names]
        rising = (letters[1:] >= letters[:-1]) & (mentions.lists[1:] == mentions.lists[:-1])
        _, page, on_page = np.unique(graph.about(lists, "page"), return_inverse=True, return_counts=True)
        return (
            {
                "library": np.log1p(min(graph.list_count, _MOST_LISTS)),
                "pooled": self._is_pool(np.arange(len(lists))) * np.log1p(len(self._pool)),
                "weight": graph.weights[lists],
                "printed": graph.is_printed[lists],
                "copies": np.log1p(graph.copies[lists]),
                "linked": np.bincount(mentions.lists, mentions.links != MISSING) / sizes,
                # People sort a list by name when it is meant to be complete.
                "alphabetical": np.bincount(mentions.lists[1:], rising, len(lists)) / (sizes + 1),
                "same_sense": self._same_sense(),
                "page_fellows": np.log(on_page[page]),
            }
            | {kind: kinds == number for kind, number in zip(_KINDS, graph.texts.find(_KINDS), strict=True)}
            | _site_traits(graph.traits(lists), sizes)
        )

    def _same_sense(self) -> Array:
        """From -1 to 1: whether a list's seeds link where they do in the other lists. Zero without links."""
        mentions = self._mentions
        columns = self._column[mentions.names]
        of_seeds = (columns < self._given.member_count) & (mentions.links != MISSING)
        lists, columns, links, weights = (part[of_seeds] for part in (mentions.lists, columns, *mentions[2:]))
        _, sense = np.unique(columns << 32 | links, return_inverse=True)
        agreement = 2 * np.bincount(sense, weights)[sense] / np.bincount(columns, weights)[columns] - 1
        counts = np.bincount(lists, minlength=len(self._lists))
        same: Array = np.bincount(lists, agreement, len(counts)) / np.maximum(counts, 1)
        return same

    def _evidence(self, row: int, column: int, share: float) -> Evidence:
        names, seeds = self._column == column, self._column < self._given.member_count
        lists = self._lists[row : row + 1]
        if self._is_pool(row):
            lists = np.intersect1d(self.graph.lists_of(self._entities[names])[1], self._pool)
        number = int(lists[self.graph.contents[lists].argmin()])
        return describe_list(self.graph, number, self._entities[names], self._entities[seeds], share)

    def _is_pool(self, rows: Array | int) -> Array:
        return np.asarray((rows == len(self._lists) - 1) & bool(len(self._pool)))


def _site_traits(traits: Array, sizes: Array) -> dict[str, Array]:
    found = {name: traits[name] for name in ("fit", "cleaned", "items", "headings", "chrome")}
    found |= {name: np.log1p(traits[name].astype(np.float32)) for name in ("support", "pages")}
    found |= {f"by_{kind.name.lower()}": traits["kinds"] >> kind & 1 for kind in Kind}
    found |= {f"of_{part.name.lower()}": traits["forms"] >> part & 1 for part in Form}
    return found | {
        "mean_repeats": np.log1p(traits["repeats"].astype(np.float32)),
        "single_valued": traits["exclusive"],
        "in_menus": traits["menu"],
        "share_of_site": traits["pages"] / np.maximum(traits["site_pages"], 1),
        "per_page": np.log(sizes / np.maximum(traits["pages"], 1)),
    }


def _keep_given(main: Array, given: Array) -> Array:
    """A seed or rejection is the main name of its group, and two of them never merge."""
    groups, firsts = np.unique(main[given], return_index=True)
    leader = np.arange(len(main))
    leader[groups] = given[firsts]
    kept: Array = leader[main]
    kept[given] = given
    return kept
