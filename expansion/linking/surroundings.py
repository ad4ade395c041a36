"""How the lists around some seeds use a name: how they spell it, and where they link it."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from suchlike.expansion.graphs.adjacency import Array, spans
from suchlike.expansion.graphs.id_sets import distinct, pack, places_in, starts_run, unpack
from suchlike.expansion.graphs.iris import name_from_term
from suchlike.expansion.graphs.knowledge_graph import KnowledgeGraph
from suchlike.expansion.graphs.list_graph import ListGraph
from suchlike.expansion.graphs.list_search import gather_lists
from suchlike.expansion.graphs.node_names import OWN_NAME
from suchlike.expansion.graphs.selection import strongest
from suchlike.expansion.graphs.vocabulary import MISSING
from suchlike.expansion.linking.aliases import on_topic
from suchlike.expansion.names import name_key, name_keys

# With this share, the library's usual spelling stays, so that one list in capitals changes nothing.
_USUAL_SPELLING_SHARE = 0.25
# A name outside the set counts as also having a mention without a link, of this share of the best list's say.
_DOUBT = 0.25
_LEAST_SAY = 1e-9


class Uses(NamedTuple):
    """One entry per pair of a name and a spelling or link, with its share of the name's mentions."""

    owners: Array
    values: Array
    shares: Array


class Surroundings:
    """A list has the more say, the more seeds it holds."""

    def __init__(self, lists: ListGraph, seeds: Array) -> None:
        self.lists, self._seeds = lists, distinct(seeds)
        gathered, say = gather_lists(lists, self._seeds, self._seeds[:0])
        holders, self._entities, self._spellings, self._links = lists.members.take(
            gathered, "entity", "spelling", "link"
        )
        self._holders, self._say = holders, say[holders] + _LEAST_SAY
        self._is_seed = np.isin(self._entities, self._seeds)
        self._on_topic = on_topic(holders, self._is_seed, len(self._seeds))

    def fellows(self, count: int) -> tuple[Array, Array]:
        """The names most often listed with the seeds, and the share of the say that each has."""
        kept = self._on_topic & ~self._is_seed
        entities, places = np.unique(self._entities[kept], return_inverse=True)
        votes = np.bincount(places, self._say[kept], len(entities))
        best = strongest(votes, self.lists.tiebreak(entities), count)
        return entities[best], votes[best]

    def links(self, entities: Array, weights: Array) -> Uses:
        """The set is `entities`, by their `weights`. A list counts by how like that set it is.

        Lists with few seeds or none speak only for the members that were found through them.
        """
        distinct_entities, places = np.unique(entities, return_inverse=True)
        held = np.append(weights, 0)[places_in(entities, self._entities)]
        likeness = np.bincount(self._holders, held) ** 2 / np.bincount(self._holders)
        counted = self._on_topic | ((held > 0) & ~self._is_seed)
        # A stray "Franklin" is no county for being listed only with the counties of Texas and Oregon.
        doubt = _DOUBT * likeness.max() ** 2 * (np.bincount(places, weights) == 0)
        uses = self._uses(distinct_entities, self._links, likeness[self._holders] ** 2 * counted, doubt)
        owners, links, shares = (column[uses.values != MISSING] for column in uses)
        starts, stops = (np.searchsorted(owners, places, side) for side in ("left", "right"))
        taken = spans(starts, stops - starts)
        return Uses(np.repeat(np.arange(len(entities)), stops - starts), links[taken], shares[taken])

    def names(self, entities: Array) -> list[str]:
        """Each as these lists spell it: `Warning` among exceptions, though most lists have `warning`."""
        spellings = self.lists.commonest_spellings[entities]
        owners, values, shares = self._uses(entities, self._spellings, self._say)
        merit = shares + ((values == spellings[owners]) & (shares >= _USUAL_SPELLING_SHARE))
        order = np.lexsort((self.lists.spellings.hashes[values], -merit.astype(np.float32), owners))
        best = order[starts_run(owners[order])]
        spellings[owners[best]] = values[best]
        return self.lists.spellings.texts(spellings)

    def _uses(self, entities: Array, values: Array, say: Array, doubt: Array | float = 0) -> Uses:
        owners = places_in(entities, self._entities)
        kept = (say > 0) & (owners != MISSING)
        pairs, places = np.unique(pack(owners[kept], values[kept] - MISSING), return_inverse=True)
        owners, values = unpack(pairs)
        say = np.bincount(places, say[kept], len(pairs))
        return Uses(owners, values + MISSING, say / (np.bincount(owners, say, len(entities)) + doubt)[owners])


class Links(NamedTuple):
    targets: Array
    """Sorted pairs of a name's position and a node that it links to."""
    shares: Array
    """For each pair, its share of the name's mentions."""
    longer: Array
    """For each name, the share that leads to a longer title, as "Cork" does to "County Cork"."""


def follow_links(
    graph: KnowledgeGraph, around: Surroundings | None, texts: Sequence[str], listed: Array, weights: Array
) -> Links:
    if around is None:
        return Links(np.empty(0, np.int64), np.empty(0), np.zeros(len(texts)))
    owners, links, shares = around.links(listed, weights)
    addresses = around.lists.links.texts(links)
    titles, names = list(map(name_from_term, addresses)), [texts[owner] for owner in owners.tolist()]
    shares = shares * ~np.array(list(map(_is_aspect, titles, names)), bool)

    places, nodes = unpack(graph.bearers(graph.keys.find(name_keys(titles)), OWN_NAME))
    # An address that merely repeats the name, as a shop's `/colour/red` does, is one more namesake.
    telling = [
        name_from_term(term) == titles[place] or name_key(titles[place]) != name_key(names[place])
        for place, term in zip(places.tolist(), graph.nodes.texts(nodes), strict=True)
    ]
    by_title, by_iri = pack(places, nodes)[np.array(telling, bool)], graph.nodes.find(addresses)
    places, nodes = unpack(
        distinct(np.append(by_title, pack(np.arange(len(links)), by_iri)[by_iri != MISSING]))
    )
    targets, merged = np.unique(pack(owners[places], nodes), return_inverse=True)
    longer = np.array(list(map(_is_longer, titles, names)), bool)
    return Links(
        targets,
        np.bincount(merged, shares[places], len(targets)),
        np.bincount(owners, shares * longer, len(texts)),
    )


def _is_aspect(title: str, name: str) -> bool:
    """A link to "Kenya at the Olympics" neither says nor denies that "Kenya" is the country."""
    return title.startswith(f"{name} ") and title[len(name) + 1 :][:1].islower()


def _is_longer(title: str, name: str) -> bool:
    """Whether the title is a longer name, unlike "List of cities in Ohio" or "2012 Toronto FC season"."""
    if " " not in title or name not in title or name == title:
        return False
    added = title.replace(name, "", 1).split()
    return not title[0].isdigit() and sum(word.islower() for word in added) < 2
