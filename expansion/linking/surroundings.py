"""How the lists around some seeds use a name: how they spell it, and where they link it."""

import re
from collections.abc import Iterable, Sequence
from functools import cached_property
from itertools import chain
from typing import NamedTuple

import numpy as np

from suchlike.expansion.graphs.adjacency import Array, spans
from suchlike.expansion.graphs.id_sets import distinct, numbered, pack, places_in, starts_run, sums_by, unpack
from suchlike.expansion.graphs.iris import title_key, title_of, without_qualifier
from suchlike.expansion.graphs.knowledge_graph import KnowledgeGraph
from suchlike.expansion.graphs.list_graph import ListGraph
from suchlike.expansion.graphs.list_search import gather_lists
from suchlike.expansion.graphs.memory import Memory, remembered
from suchlike.expansion.graphs.node_names import OWN_NAME
from suchlike.expansion.graphs.selection import strongest
from suchlike.expansion.graphs.vocabulary import MISSING
from suchlike.expansion.linking.aliases import are_alike, on_topic
from suchlike.expansion.names import name_key
from suchlike.expansion.words import stems

# With this share, the library's usual spelling stays, so that one list in capitals changes nothing.
_USUAL_SPELLING_SHARE = 0.25
# A name outside the set counts as also having a mention without a link, of this share of the best list's say.
_DOUBT = 0.25
_LEAST_SAY = 1e-9
# A rarer link is not read. A mention whose link says nothing counts for this much against those that do.
_RARE_LINK, _SILENT_MENTION = 0.015, 0.1
_LEAST_HEADED = 0.25
# What follows the noun in "States of Brazil".
_CLASS_SCOPE = re.compile(r" (of|in|on|from|by) .*")
# Each answer in a review has much the same links read again.
_REMEMBERED_LINKS = 30_000
_link_readings = Memory[tuple[int, str], tuple[int, list[int]]](_REMEMBERED_LINKS)


class Uses(NamedTuple):
    """One entry per pair of a name and a spelling or link, with its share of the name's mentions."""

    owners: Array
    values: Array
    shares: Array


class Surroundings:
    """A list has the more say, the more seeds it holds."""

    def __init__(self, lists: ListGraph, seeds: Array) -> None:
        self.lists, self._seeds = lists, distinct(seeds)
        self._rows = gather_lists(lists, self._seeds, self._seeds[:0])
        self._holders, self._entities = self._rows.holders, self._rows.entities

    @cached_property
    def _say(self) -> Array:
        return np.asarray(self._rows.say + _LEAST_SAY)[self._holders]

    @cached_property
    def _on_topic(self) -> Array:
        return np.asarray(on_topic(self._rows.hits, len(self._seeds))[self._holders])

    def fellows(self, count: int) -> tuple[Array, Array]:
        """The names most often listed with the seeds, and the share of the say that each has."""
        kept = self._on_topic & ~self._rows.is_seed
        entities, places = numbered(self._entities[kept])
        votes = np.bincount(places, self._say[kept], len(entities))
        best = strongest(votes, self.lists.tiebreak(entities), count)
        return entities[best], votes[best]

    def links(self, entities: Array, weights: Array) -> Uses:
        """The set is `entities`, by their `weights`. A list counts by how like that set it is.

        Lists with few seeds or none speak only for the members that were found through them.
        """
        distinct_entities, places = np.unique(entities, return_inverse=True)
        likeness, held = self._likeness(entities, weights)
        counted = self._on_topic | ((held > 0) & ~self._rows.is_seed)
        # A stray "Franklin" is no county for being listed only with the counties of Texas and Oregon.
        doubt = _DOUBT * likeness.max() * (np.bincount(places, weights) == 0)
        owners, say = places_in(distinct_entities, self._entities), likeness[self._holders] * counted
        items = ((say > 0) & (owners != MISSING)).nonzero()[0]
        uses = _shares(owners[items], self._rows.links[items], say[items], doubt)
        owners, links, shares = (
            column[(uses.values != MISSING) & (uses.shares >= _RARE_LINK)] for column in uses
        )
        starts, stops = (np.searchsorted(owners, places, side) for side in ("left", "right"))
        taken = spans(starts, stops - starts)
        return Uses(np.repeat(np.arange(len(entities)), stops - starts), links[taken], shares[taken])

    def is_headed(self, kinds: Iterable[str], entities: Array, weights: Array) -> bool:
        """Whether the lists like this set are often headed by the noun of one of `kinds`."""
        nouns = {stem for kind in kinds for stem in stems(_CLASS_SCOPE.sub("", kind))[-1:]}
        labels = (stems(place.column or place.heading) for place in self.lists.places(self._rows.lists))
        agrees = [not nouns.isdisjoint(label) for label in labels]
        likeness = self._likeness(entities, weights)[0]
        return bool(likeness @ agrees >= _LEAST_HEADED * likeness.sum())

    def names(self, entities: Array) -> list[str]:
        """Each as these lists spell it: `Warning` among exceptions, though most lists have `warning`."""
        spellings = self.lists.commonest_spellings[entities]
        places = places_in(entities, self._entities)
        items = (places != MISSING).nonzero()[0]
        # Most names have no other spelling here.
        is_varied = np.zeros(len(entities), bool)
        is_varied[places[items].compress(self._rows.spellings[items] != spellings[places[items]])] = True
        if len(items := items[is_varied[places[items]]]):
            owners, values, shares = _shares(places[items], self._rows.spellings[items], self._say[items])
            merit = shares + ((values == spellings[owners]) & (shares >= _USUAL_SPELLING_SHARE))
            order = np.lexsort((self.lists.spellings.hashes[values], -merit.astype(np.float32), owners))
            best = order[starts_run(owners[order])]
            spellings[owners[best]] = values[best]
        return self.lists.spellings.texts(spellings)

    def _likeness(self, entities: Array, weights: Array) -> tuple[Array, Array]:
        """How like the set each list is, and the weight in the set of each item."""
        held = np.append(weights, 0)[places_in(entities, self._entities)]
        return (np.bincount(self._holders, held) ** 2 / np.bincount(self._holders)) ** 2, held


def _shares(owners: Array, values: Array, say: Array, doubt: Array | None = None) -> Uses:
    """From one entry per mention. `doubt` is, for each owner, the say of mentions that have no value."""
    pairs, _, say = sums_by(pack(owners, values - MISSING), say)
    owners, values = unpack(pairs)
    totals = np.bincount(owners, say)[owners] + (0 if doubt is None else doubt[owners])
    return Uses(owners, values + MISSING, say / totals)


class LinkTargets(NamedTuple):
    targets: Array
    """Sorted pairs of a name's position and a node that it links to."""
    shares: Array
    """For each pair, its share of the links that say what the name is."""
    own: Array
    """For each name, the share of its mentions that leads to a page of that very name."""
    other: Array
    """And the share that leads to another proper name, as "Cork" does to "County Cork"."""


def follow_links(
    graph: KnowledgeGraph, around: Surroundings | None, texts: Sequence[str], listed: Array, weights: Array
) -> LinkTargets:
    if around is None:
        return LinkTargets(np.empty(0, np.int64), np.empty(0), np.zeros(len(texts)), np.zeros(len(texts)))
    owners, links, shares = around.links(listed, weights)
    keys = list(
        zip(around.lists.links.hashes[links].tolist(), map(texts.__getitem__, owners.tolist()), strict=True)
    )
    readings = _link_readings.recall(
        graph,
        keys,
        lambda new: _read_links(graph, around.lists.links.texts(links[new]), [keys[at][1] for at in new]),
    )
    kinds, targets = zip(*readings, strict=True) if readings else ((), ())
    is_own, is_other, is_aspect = np.array(kinds, np.int64) >> np.arange(3)[:, None] & 1 > 0
    own, other, telling = (
        np.bincount(owners, shares * kind, len(texts)) for kind in (is_own, is_other, ~is_aspect)
    )
    shares = shares / (_SILENT_MENTION + (1 - _SILENT_MENTION) * telling[owners])

    places = np.arange(len(links)).repeat(np.fromiter(map(len, targets), np.int64))
    nodes = np.fromiter(chain.from_iterable(targets), np.int64)
    pairs, _, shares = sums_by(pack(owners[places], nodes), shares[places])
    return LinkTargets(pairs, shares, own, other)


def _read_links(graph: KnowledgeGraph, addresses: list[str], names: list[str]) -> list[tuple[int, list[int]]]:
    """For each link of a name: what `_read_title` finds, as bits, and the nodes that it shows it to be."""
    titles = list(map(title_of, addresses))
    kinds = np.array(list(map(_read_title, titles, names)), bool)
    targets = [[] if node == MISSING else [node] for node in graph.nodes.find(addresses).tolist()]
    read = np.flatnonzero(~kinds[:, -1])
    places, nodes = unpack(graph.bearers(graph.keys.find(title_key(addresses[at]) for at in read), OWN_NAME))
    for at, node, term in zip(read[places].tolist(), nodes.tolist(), graph.nodes.texts(nodes), strict=True):
        if node not in targets[at] and _shows(titles[at], names[at], term):
            targets[at].append(node)
    return list(zip((kinds @ [1, 2, 4]).tolist(), targets, strict=True))


@remembered(_REMEMBERED_LINKS)
def has_own_page(lists: ListGraph, entity: int) -> bool:
    """Whether any list links the name to a page of that name, with or without a qualifier."""
    if entity == MISSING:
        return False
    links = distinct(lists.lists_of(np.array([entity]), "link")[2])
    key, titles = lists.keys[entity], map(title_of, lists.links.texts(links[links != MISSING]))
    return any(name_key(without_qualifier(title) or title) == key for title in titles)


def _read_title(title: str, name: str) -> tuple[bool, bool, bool]:
    """Whether a link's title is the name itself, holds another proper name, and is an aspect of something.

    "Kenya at the Olympics" is an aspect, and neither says nor denies that "Kenya" is the country.
    "1974 Boston Bruins season" is one too, but of something other than Boston.
    """
    if title == name or " " not in title:
        return title == name, False, False
    before, _, after = title.partition(name or title)
    goes_on = after[1:2] if after.startswith(" ") else ""
    is_aspect = goes_on.islower() or title[0].isdigit() != name[:1].isdigit()
    is_aspect = is_aspect or sum(map(str.islower, f"{before} {after}".split())) > 1
    return False, goes_on.isupper() or not is_aspect, is_aspect


def _shows(title: str, name: str, term: str) -> bool:
    """Whether a link to `title` shows that the name is the node `term`, which is called `title` too."""
    if name_key(title) == name_key(name):
        # An address that merely repeats the name, as a shop's `/colour/red` does, is one more namesake.
        return title_of(term) == title
    # A name also stands in for what it has to do with: "Melbourne" leads to the Australian Open.
    return are_alike(title, name)
