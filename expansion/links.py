"""What the links of a name say of the graph node that it means."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from suchlike.expansion.adjacency import Array
from suchlike.expansion.id_sets import distinct, pack, unpack
from suchlike.expansion.iris import name_from_term
from suchlike.expansion.knowledge_graph import KnowledgeGraph
from suchlike.expansion.names import name_key, name_keys
from suchlike.expansion.node_names import OWN_NAME
from suchlike.expansion.surroundings import Surroundings
from suchlike.expansion.vocabulary import MISSING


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
