"""What a library knows of a dictionary's names. Nothing here is stored, so a rebuild breaks nothing."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from functools import lru_cache
from itertools import chain, compress
from operator import attrgetter
from typing import TYPE_CHECKING
from weakref import WeakKeyDictionary

import numpy as np

from suchlike.dictionary.entries import Entry, aliases_for, clean_name
from suchlike.dictionary.hierarchy import Hierarchy
from suchlike.dictionary.index import Layer
from suchlike.expansion.graphs.adjacency import Array
from suchlike.expansion.graphs.id_sets import unpack
from suchlike.expansion.graphs.iris import is_iri
from suchlike.expansion.graphs.knowledge_graph import closure
from suchlike.expansion.graphs.vocabulary import MISSING
from suchlike.expansion.linking.seed_report import Seed, Sense, describe_senses, report_on, resolve
from suchlike.expansion.linking.seeds import Found, Pinned, find_entities
from suchlike.expansion.names import name_key
from suchlike.expansion.options import Options
from suchlike.expansion.ranker import Sources
from suchlike.extraction.web_address import without_secrets
from suchlike.query import Expander, Request

if TYPE_CHECKING:
    from suchlike.library import Library

_REMEMBERED_TERMS = 50_000
_REMEMBERED_SEED_LISTS = 64


class Lookup:
    """Answers for one state of a library, remembered because each answer in a review asks them again."""

    def __init__(self, sources: Sources) -> None:
        self._sources = sources
        self._met: WeakKeyDictionary[Layer, dict[object, list[Entry]]] = WeakKeyDictionary()
        self.term = lru_cache(_REMEMBERED_TERMS)(self._term)
        self.seeds = lru_cache(_REMEMBERED_SEED_LISTS)(self._seeds)

    @staticmethod
    def of(library: "Library") -> "Lookup":
        return _lookup(library.indexed())

    def describe(self, texts: Sequence[str], company: Sequence[str]) -> list[tuple[Entry, Seed]]:
        """An entry for each typed name or IRI, in the sense that fits `company`, or else the other texts."""
        named, described = [*company, *texts], []
        found, around = find_entities(self._sources, named, len(company) or len(texts))
        seeds = report_on(self._sources, found, around)
        aliases_found: list[tuple[str, ...]] = [()] * len(named)
        terms = [_as_found(one, seed) for one, seed in zip(found, seeds, strict=True)]
        if any(one.node != MISSING or one.entity.listed != MISSING for one in found):
            # The lists around these names tell which other names are theirs.
            request = Request(terms, (), "auto", None, 1, Options(), None)
            aliases_found = Expander(self._sources).expand(request).seed_aliases
        for seed, others in list(zip(seeds, aliases_found, strict=True))[len(company) :]:
            known = [seed.name, *others] if seed.name else []
            is_no_name = seed.lacks_affix or is_iri(seed.text.strip(" <"))
            name = clean_name(seed.name if seed.name and is_no_name else seed.text)
            if name.islower():
                name = next((clean_name(other) for other in known if name_key(other) == name_key(name)), name)
            aliases = aliases_for(name, filter(name_key, known))
            described.append((Entry(name, aliases=aliases, iri=seed.iri), seed))
        return described

    def met(self, layer: Layer, kind: Callable[[Entry], bool]) -> list[Entry]:
        """The entries of a kind that have a `term`, in order of id."""
        known = self._met.setdefault(layer, {})
        if kind not in known:
            entries = sorted(filter(kind, layer.by_id.values()), key=attrgetter("id"))
            known[kind] = list(compress(entries, self._are_met(entries)))
        return known[kind]

    def _are_met(self, entries: Sequence[Entry]) -> list[bool]:
        lists, graph, text = self._sources.lists, self._sources.graph, self._sources.text
        is_met = np.zeros(len(entries), bool)

        def look_up(find: Callable[[list[str]], Array], texts_of: Callable[[Entry], Sequence[str]]) -> None:
            places = np.flatnonzero(~is_met)
            texts = [texts_of(entries[place]) for place in places.tolist()]
            if flat := list(chain.from_iterable(texts)):
                is_met[np.repeat(places, list(map(len, texts)))[find(flat) != MISSING]] = True

        if graph:
            look_up(graph.nodes.find, lambda entry: () if entry.no_iri else entry.iris)
            look_up(graph.keys.find, lambda entry: () if entry.no_iri else entry.keys)
        if text:
            look_up(text.keys.find, attrgetter("keys"))
        if lists:
            look_up(lists.find, attrgetter("keys"))
        return list(is_met.tolist())

    def senses(self, name: str) -> tuple[Sense, ...]:
        """The things in the graph that could go by this name, best known first."""
        graph = self._sources.graph
        (found,), _ = find_entities(Sources(graph=graph), [name], 1)
        return describe_senses(graph, found.senses) if graph else ()

    def names_of(self, iri: str) -> tuple[str, ...]:
        """The name and aliases that the graph gives a thing; none if it lacks the IRI."""
        graph = self._sources.graph
        if graph is None or (node := graph.find_iri(iri)) == MISSING:
            return ()
        return (graph.name(node), *graph.aliases(node))

    def hierarchy_above(self, iris: Iterable[str]) -> Hierarchy:
        """The parents of these terms, and of all above them."""
        if (graph := self._sources.graph) is None:
            return {}
        nodes = graph.nodes.find(list(iris))
        nodes = nodes[nodes != MISSING]
        nodes = closure(graph.superclasses, np.zeros_like(nodes), nodes)[1]
        places, parents = graph.superclasses.take(nodes, "node")
        terms = list(map(without_secrets, graph.nodes.texts(nodes)))
        hierarchy = defaultdict(list)
        for lower, upper in zip(places.tolist(), np.searchsorted(nodes, parents).tolist(), strict=True):
            hierarchy[terms[lower]].append(terms[upper])
        return {term: tuple(parents) for term, parents in hierarchy.items()}

    def unsupported_iris(self, entries: Sequence[Entry]) -> list[Entry]:
        """The members whose names, judged together and afresh, would not get the IRIs that they hold.

        An IRI that the graph lacks cannot be judged, nor can that of a name outside the set.
        """
        graph, members = self._sources.graph, [entry for entry in entries if entry.is_member]
        if graph is None or not members:
            return []
        names = [self._known_name(entry) or entry.name for entry in members]
        return [
            entry
            for entry, found in zip(members, find_entities(self._sources, names, len(names))[0], strict=True)
            if entry.iri
            and graph.find_iri(entry.iri) != MISSING
            and found.node not in map(graph.find_iri, entry.iris)
        ]

    def apart_from(self, seeds: Sequence[str], exclusions: Sequence[str]) -> list[str]:
        """The exclusions that the library does not take for one of the seeds."""
        entities = resolve(self._sources, [*seeds, *exclusions], len(seeds))[1]
        wanted = set(entities[: len(seeds)])
        return [
            text
            for text, entity in zip(exclusions, entities[len(seeds) :], strict=True)
            if entity not in wanted
        ]

    def _seeds(self, names: tuple[str, ...]) -> list[Seed]:
        return resolve(self._sources, names, len(names))[0] if names else []

    def _term(self, entry: Entry) -> str | None:
        """What to call the entry in a query; None if the library has not met it."""
        graph, listed = self._sources.graph, self._listed_name(entry)
        if entry.no_iri:
            return Pinned(listed) if listed else None
        for iri in entry.iris:
            if graph and (node := graph.find_iri(iri)) != MISSING:
                # Messages quote the term, so it is the name wherever that can mean nothing else.
                bearers = unpack(graph.bearers(graph.keys.find(entry.keys[:1])))[1]
                return Pinned(entry.name if bearers.tolist() == [node] else iri, listed or entry.name, iri)
        return self._known_name(entry)

    def _listed_name(self, entry: Entry) -> str | None:
        lists, text, known = self._sources.lists, self._sources.text, np.zeros(len(entry.keys), bool)
        if lists:
            known |= lists.find(entry.keys) != MISSING
        if text and not known.any():
            known |= text.keys.find(entry.keys) != MISSING
        return next(compress(entry.names, known), None)

    def _known_name(self, entry: Entry) -> str | None:
        lists, graph, known = self._sources.lists, self._sources.graph, np.zeros(len(entry.keys), bool)
        if lists:
            known |= lists.find(entry.keys) != MISSING
        if graph:
            known |= graph.keys.find(entry.keys) != MISSING
        return next(compress(entry.names, known), None) or self._listed_name(entry)


def _as_found(found: Found, seed: Seed) -> str:
    """A term that keeps the identity it was given, in whatever company it is asked again."""
    if found.node != MISSING and not seed.iri:
        return found.text
    return Pinned(found.text, (seed.lacks_affix and seed.name) or found.name, seed.iri)


@lru_cache(maxsize=1)
def _lookup(sources: Sources) -> Lookup:
    return Lookup(sources)
