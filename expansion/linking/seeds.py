"""From what a user typed to the entities meant."""

from collections.abc import Sequence
from itertools import compress, pairwise
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from suchlike.expansion.graphs.adjacency import Array
from suchlike.expansion.graphs.id_sets import among, numbered, pack, unpack
from suchlike.expansion.graphs.iris import is_iri
from suchlike.expansion.graphs.node_names import ALIAS
from suchlike.expansion.graphs.vocabulary import MISSING
from suchlike.expansion.linking.affixes import with_implied_affix
from suchlike.expansion.linking.identity import JudgedNames, identify
from suchlike.expansion.linking.surroundings import Surroundings
from suchlike.expansion.linking.terms import link_terms
from suchlike.expansion.names import name_key, name_keys
from suchlike.expansion.ranker import Entity, Sources

if TYPE_CHECKING:
    from suchlike.expansion.graphs.knowledge_graph import KnowledgeGraph

_FELLOWS = 60


class Pinned(str):
    """A term whose identity is decided: `name` in the lists, and `iri` or no node in the graph."""

    name: str
    iri: str | None

    def __new__(cls, text: str, name: str = "", iri: str | None = None) -> "Pinned":
        self = super().__new__(cls, text)
        self.name, self.iri = name or text, iri
        return self


class Found(NamedTuple):
    """What one typed name or IRI was found to be."""

    text: str
    entity: Entity
    """What rankers work with. Its node may be a guess."""
    node: int
    """The node that it is on evidence, or `MISSING`. Only this one lends an IRI and aliases."""
    senses: Array
    """All the nodes that it could mean, best first."""

    @property
    def name(self) -> str:
        return name_of(self.text)


def name_of(text: str) -> str:
    return text.name if isinstance(text, Pinned) else text


def named(sources: Sources, around: Surroundings | None, entities: Array) -> list[str]:
    """As `Sources.names`, but spelt as in the lists around the seeds."""
    listed = entities[:, 0]
    if all(names := spelt(sources, around, listed)):
        return names
    others = entities.copy()
    others[listed != MISSING] = MISSING
    return [one or other for one, other in zip(names, sources.names(others), strict=True)]


def spelt(sources: Sources, around: Surroundings | None, listed: Array) -> list[str]:
    """The names of list entities, as the lists around the seeds have them; empty for `MISSING`."""
    lists = around or sources.lists
    known, places = numbered(listed)
    names = [""] * np.count_nonzero(known == MISSING)
    names += lists.names(known[known != MISSING]) if lists else []
    return [names[place] for place in places.tolist()]


def find_entities(
    sources: Sources, texts: Sequence[str], company: int
) -> tuple[list[Found], Surroundings | None]:
    """What each text is, and the lists around the first `company` of them, which are the seeds."""
    found, around = _in_lists_and_graph(sources, texts, company)
    if sources.text is None:
        return found, around
    typed = sources.text.keys.find(name_keys(one.name for one in found))
    listed = np.array([one.entity.listed for one in found], np.int64)
    nodes = np.array([one.node for one in found], np.int64)
    terms = np.where(typed == MISSING, link_terms(sources, sources.text, listed, nodes), typed).tolist()
    entities = (one.entity._replace(term=term) for one, term in zip(found, terms, strict=True))
    return [one._replace(entity=entity) for one, entity in zip(found, entities, strict=True)], around


def _in_lists_and_graph(
    sources: Sources, texts: Sequence[str], company: int
) -> tuple[list[Found], Surroundings | None]:
    names = list(map(name_of, texts))
    graph, keys = sources.graph, name_keys(names)
    listed = sources.lists.find(keys) if sources.lists else np.full(len(texts), MISSING)
    are_typed = not any(isinstance(text, Pinned) for text in texts[:company])
    if sources.lists and are_typed and (graph is None or MISSING in graph.keys.find(keys[:company])):
        listed = with_implied_affix(sources.lists, names, listed, company)
    if graph is None:
        plain = [Entity(entity) for entity in listed.tolist()]
        found = [Found(*pair, MISSING, listed[:0]) for pair in zip(texts, plain, strict=True)]
        return found, _surroundings(sources, listed[:company])

    senses, settled, whole = _senses(graph, texts, keys, company)
    for place in np.flatnonzero((settled != MISSING) & (listed == MISSING)).tolist():
        listed[place] = _listed_name(sources, int(settled[place]))
    around = _surroundings(sources, listed[:company])
    nodes = settled
    if not all(
        node != MISSING or (isinstance(text, Pinned) and not text.iri)
        for text, node in zip(texts, settled.tolist(), strict=True)
    ):
        nodes = _identified(
            graph, around, JudgedNames(names, listed, settled, np.arange(len(texts)) < company)
        )
    found = []
    for place, (text, entity, node) in enumerate(zip(texts, listed.tolist(), nodes.tolist(), strict=True)):
        choices = senses[place]
        guess = node = MISSING if isinstance(text, Pinned) and not text.iri else node
        if node != MISSING:
            choices = (
                choices if len(choices) and choices[0] == node else np.append(node, choices[choices != node])
            )
            entity = _listed_name(sources, node) if entity == MISSING == settled[place] else entity
        elif len(choices) and (entity == MISSING or (place >= company and whole[place])):
            # Only the graph can rank such a seed. An exclusion is seldom kin, yet must keep its bearer out.
            guess = int(choices[0])
            # A lone seed has no set to be kin to: it is the thing that bears its whole name.
            node = guess if place == 0 and company == 1 and whole[place] else MISSING
        found.append(Found(text, Entity(entity, guess), node, choices))
    return found, around


def _surroundings(sources: Sources, seeds: Array) -> Surroundings | None:
    if sources.lists is None or np.all(seeds == MISSING):
        return None
    return Surroundings(sources.lists, seeds[seeds != MISSING])


def _identified(graph: "KnowledgeGraph", around: Surroundings | None, typed: JudgedNames) -> Array:
    """The seeds and the names that are listed with them make up the set that judges each typed name."""
    fellows, votes = around.fellows(_FELLOWS) if around else (typed.listed[:0], np.empty(0))
    new = ~np.isin(fellows, typed.listed)
    # An exclusion that is settled needs no judging, and has no say.
    judged, nodes = (typed.settled == MISSING) | (typed.weights > 0), typed.settled.copy()
    names = JudgedNames(
        [*compress(typed.texts, judged), *(around.names(fellows[new]) if around else ())],
        np.append(typed.listed[judged], fellows[new]),
        np.append(typed.settled[judged], np.full(np.count_nonzero(new), MISSING)),
        np.append(typed.weights[judged], votes[new]),
    )
    nodes[judged] = identify(graph, around, names)[: np.count_nonzero(judged)]
    return nodes


def _senses(
    graph: "KnowledgeGraph", texts: Sequence[str], keys: list[str], company: int
) -> tuple[list[Array], Array, Array]:
    """Each text's nodes, best first; the node of each IRI; and whether the best bears the whole name."""
    from suchlike.expansion.linking.senses import choose_senses

    key_ids = graph.keys.find(keys)
    owners, nodes = unpack(graph.bearers(key_ids))
    senses = [
        nodes[start:stop] for start, stop in pairwise(owners.searchsorted(np.arange(len(texts) + 1)).tolist())
    ]
    settled = np.full(len(texts), MISSING)
    for place, text in enumerate(texts):
        if isinstance(text, Pinned):
            settled[place] = graph.find_iri(text.iri) if text.iri else MISSING
            senses[place] = senses[place][:0]
        elif is_iri(text.strip(" <")) or not len(senses[place]):
            settled[place] = graph.find_iri(text)
        elif keys[place].endswith(")") and len(senses[place]) == 1:
            # "Georgia (U.S. state)" says itself which Georgia it is.
            settled[place] = senses[place][0]
        if settled[place] != MISSING:
            senses[place] = settled[place : place + 1]
    seeds, others = choose_senses(graph, senses[:company]), senses[company:]
    if any(len(nodes) > 1 for nodes in others):
        others = choose_senses(graph, [nodes[:1] for nodes in seeds] + others)[company:]
    best = np.array([nodes[0] if len(nodes) else MISSING for nodes in seeds + others], np.int64)
    return seeds + others, settled, among(pack(np.arange(len(texts)), best), graph.bearers(key_ids, ALIAS))


def _listed_name(sources: Sources, node: int) -> int:
    """The list entity under the node's own name, or else under its commonest alias."""
    lists, graph = sources.lists, sources.graph
    if lists is None or graph is None:
        return MISSING
    own, *others = lists.find([name_key(name) for name in (graph.name(node), *graph.aliases(node))]).tolist()
    others = [entity for entity in others if entity != MISSING]
    return int(own if own != MISSING or not others else max(others, key=lambda entity: lists.degrees[entity]))
