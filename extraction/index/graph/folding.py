"""Puts what RDF says in roundabout ways as plain facts, types, hierarchy and labels.

OWL says "the heart is part of the body" through a restriction node, Wikidata through a statement node, and
SKOS-XL gives a name through a label node. What those nodes say is kept, and they themselves are left out.
"""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from suchlike.expansion.graphs.adjacency import Array, spans
from suchlike.expansion.graphs.id_sets import among, distinct, pack, unpack
from suchlike.expansion.graphs.iris import name_from_term
from suchlike.expansion.graphs.node_names import ALTERNATIVE
from suchlike.extraction.arrays import to_mask
from suchlike.extraction.index.graph.roles import (
    PredicateRole,
    interpret,
    label_rank,
    language_rank,
    spellings,
)
from suchlike.extraction.index.graph.statements import Labels, Links, Statements
from suchlike.extraction.index.strings import hash_strings

_STORED = (PredicateRole.FACT, PredicateRole.TYPE, PredicateRole.SUBCLASS, PredicateRole.SAME)
_TERM_CLASSES = "owl:Class rdfs:Class skos:Concept owl:ObjectProperty owl:DatatypeProperty rdf:Property"
_SCAFFOLD_CLASSES = (
    "owl:Axiom owl:Annotation owl:Ontology owl:DeprecatedClass owl:DeprecatedProperty skosxl:Label "
    "wikibase:Statement wikibase:Reference wikibase:TimeValue wikibase:QuantityValue "
    "wikibase:GlobecoordinateValue wikibase:GlobeCoordinatesValue"
)
_OBSOLETE = "oboInOwl:ObsoleteClass"
_NO_VALUE = "http://www.wikidata.org/prop/novalue/"
_LONGEST_REDIRECT = 8
_PLAIN = (PredicateRole.FACT, PredicateRole.TYPE, PredicateRole.SAME)
_STATEMENT_NODE = "http://www.wikidata.org/entity/statement/"


def is_roundabout(statements: Statements) -> Array:
    """Marks the links that folding must see. Other links matter to it only if they touch `affected` terms."""
    terms, roles = statements.terms, statements.roles
    classes = spellings(f"{_TERM_CLASSES} {_SCAFFOLD_CLASSES} owl:AnnotationProperty")
    is_special = np.isin(statements.hashes, hash_strings(pa.array(classes)))
    for start in ("_:", _NO_VALUE):
        is_special |= to_mask(pc.starts_with(terms, start))
    found: Array = (
        ~np.isin(roles, _PLAIN) | (roles == PredicateRole.TYPE) & is_special[statements.links.objects]
    )
    return found


def without_statement_iris(statements: Statements) -> Statements:
    """Wikidata's are long, are most of the terms that folding sees, and are known by their hashes as well."""
    is_claimed = np.zeros(len(statements.terms), bool)
    is_claimed[statements.links.objects[statements.roles == PredicateRole.CLAIM]] = True
    is_claimed &= to_mask(pc.starts_with(statements.terms, _STATEMENT_NODE))
    return replace(
        statements, terms=pc.if_else(is_claimed, pa.scalar("", statements.terms.type), statements.terms)
    )


class Folding:
    def __init__(self, statements: Statements, languages: Sequence[str]) -> None:
        self._terms, self._hashes, self._texts = statements.terms, statements.hashes, statements.texts
        self._links = {role: statements.links.where(statements.roles == role) for role in PredicateRole}
        self._labels = statements.labels.where(~statements.is_form)
        self._literal_forms = statements.labels.where(statements.is_form)
        self._left_out = self._marked(self._links[PredicateRole.SCAFFOLD].subjects)
        self.entangled = self._marked()
        """Marks the terms whose triples cannot be read one at a time, nor therefore in separate layers."""
        self.affected = self._marked(
            self._links[PredicateRole.ON_PROPERTY].subjects, self._links[PredicateRole.NOTE].objects
        )
        """Marks the terms whose plain triples might be changed too, if they were among the statements."""
        self._fold_claims()
        self._fold_thesaurus()
        self._fold_class_expressions()
        self._fold_label_nodes()
        self._fold_bookkeeping()
        self._fold_redirects(language_rank("", languages))
        self._leave_out()

    def folded(self) -> Statements:
        """With only the roles in `_STORED`."""
        stored = [self._links[role] for role in _STORED]
        roles = np.repeat(np.array(_STORED, np.int8), [len(links.subjects) for links in stored])
        links = Links(*map(np.concatenate, zip(*stored, strict=True)))
        is_form = np.zeros(len(self._labels.nodes), bool)
        return Statements(self._terms, self._hashes, self._texts, roles, links, self._labels, is_form)

    def _add(self, role: PredicateRole, *more: Links) -> None:
        self._links[role] = Links(*map(np.concatenate, zip(self._links[role], *more, strict=True)))

    def _marked(self, *terms: Array) -> Array:
        marks = np.zeros(len(self._terms), bool)
        for some in terms:
            marks[some] = True
        return marks

    def _spelt(self, terms: Array) -> list[str]:
        texts: list[str] = self._terms.take(terms).to_pylist()
        return texts

    def _pointing_at(self, role: PredicateRole, short_forms: str) -> Array:
        """The subjects that have one of these objects in that role."""
        subjects, _, objects = self._links[role]
        ends = np.flatnonzero(self._marked(objects))
        wanted = pc.is_in(self._terms.take(ends), pa.array(spellings(short_forms)))
        pointing: Array = subjects[self._marked(ends[to_mask(wanted)])[objects]]
        return pointing

    def _starting_with(self, terms: Array, start: str) -> Array:
        terms = np.flatnonzero(self._marked(terms))
        found: Array = terms[to_mask(pc.starts_with(self._terms.take(terms), start))]
        return found

    def _fold_claims(self) -> None:
        """Keeps Wikidata's statements of the best rank, which are those that its `wdt:` triples repeat."""
        claims, claimed = self._links[PredicateRole.CLAIM], self._links[PredicateRole.CLAIMED]
        self._left_out |= self._marked(
            claims.objects, claimed.subjects, self._links[PredicateRole.RANK].subjects
        )
        self.entangled[claims.subjects] = True
        preferred, deprecated = (
            self._marked(self._pointing_at(PredicateRole.RANK, f"wikibase:{rank}Rank"))[claims.objects]
            for rank in ("Preferred", "Deprecated")
        )
        topics = pack(claims.subjects, claims.predicates)
        claims = claims.where(~deprecated & (preferred | ~among(topics, distinct(topics[preferred]))))
        places, values = _follow(claimed, claims.objects)
        direct = Links(claims.subjects[places], claims.predicates[places], values)
        relations, relation = np.unique(direct.predicates, return_inverse=True)
        roles = np.array([interpret(term)[0] for term in self._spelt(relations)], np.int8)[relation]
        for role in _STORED:
            self._add(role, direct.where(roles == role))
        self._left_out[self._starting_with(self._links[PredicateRole.TYPE].objects, _NO_VALUE)] = True

    def _fold_thesaurus(self) -> None:
        """They stay facts as well, for paths such as "has a subject whose broader concept is X"."""
        broader, narrower = self._links[PredicateRole.BROADER], self._links[PredicateRole.NARROWER]
        self._add(PredicateRole.SUBCLASS, broader, narrower.inverse)
        self._add(PredicateRole.FACT, broader, narrower)

    def _fold_class_expressions(self) -> None:
        """A is under B, and part of C, if it is under or equivalent to "B and (part of some C)"."""
        links, add = self._links, self._add
        equivalent, properties = links[PredicateRole.EQUIVALENT], links[PredicateRole.ON_PROPERTY]
        both, either = self._operands(PredicateRole.INTERSECTION), self._operands(PredicateRole.UNION)
        related = (links[PredicateRole.SUBCLASS], equivalent, both, either)
        classes = np.concatenate(
            [*(end for some in related for end in some.ends), links[PredicateRole.TYPE].objects]
        )
        anonymous = self._marked(self._starting_with(classes, "_:"), properties.subjects)
        anonymous[self._labels.nodes] = False
        self._left_out |= anonymous
        for role in (
            PredicateRole.ON_PROPERTY,
            PredicateRole.FILLER,
            PredicateRole.INTERSECTION,
            PredicateRole.UNION,
        ):
            self.entangled[links[role].subjects] = True

        is_defined = anonymous[equivalent.subjects] | anonymous[equivalent.objects]
        add(PredicateRole.SAME, equivalent.where(~is_defined))
        definitions = equivalent.where(is_defined)
        add(PredicateRole.SUBCLASS, definitions, definitions.inverse, both, either.inverse)
        add(PredicateRole.FACT, links[PredicateRole.FIRST], links[PredicateRole.REST])
        if not len(properties.subjects):
            return
        lower, _, upper = links[PredicateRole.SUBCLASS]
        upward = links[PredicateRole.SUBCLASS].where(anonymous[lower])
        typed = links[PredicateRole.TYPE]
        starts, ends = np.append(lower, typed.subjects), np.append(upper, typed.objects)
        restricted = self._marked(properties.subjects)
        kept = ~anonymous[starts] & (anonymous | restricted)[ends]
        starts, ends = _reach(starts[kept], ends[kept], upward, anonymous)
        places, relations = _follow(properties, ends)
        filled, fillers = _follow(links[PredicateRole.FILLER], ends[places])
        add(PredicateRole.FACT, Links(starts[places][filled], relations[filled], fillers))

    def _operands(self, role: PredicateRole) -> Links:
        """From each expression to each item of its list."""
        expressions, _, heads = self._links[role]
        rest = self._links[PredicateRole.REST]
        expressions, cells = _reach(expressions, heads, rest, self._marked(rest.subjects))
        places, items = _follow(self._links[PredicateRole.FIRST], cells)
        self._left_out[cells[places]] = self.entangled[cells] = True
        return Links(expressions[places], items, items)

    def _fold_label_nodes(self) -> None:
        bearers, predicates, label_nodes = self._links[PredicateRole.LABEL_NODE]
        self._left_out |= self._marked(label_nodes, self._literal_forms.nodes)
        kinds, kind = np.unique(predicates, return_inverse=True)
        ranks = np.array(list(map(label_rank, self._spelt(kinds))), np.int32)[kind]
        places, forms = _matches(self._literal_forms.nodes, label_nodes)
        _, languages, texts = self._literal_forms.where(forms)
        self._add_labels(Labels(bearers[places], ranks[places] + languages, texts))

    def _add_labels(self, more: Labels) -> None:
        self._labels = Labels(*map(np.concatenate, zip(self._labels, more, strict=True)))

    def _fold_bookkeeping(self) -> None:
        """Who wrote a term, from what source and with what doubts, says nothing of what it stands for."""
        links = self._links
        is_term = self._marked(
            self._pointing_at(PredicateRole.TYPE, _TERM_CLASSES), *links[PredicateRole.SUBCLASS].ends
        )
        credits, notes = links[PredicateRole.CREDIT], links[PredicateRole.NOTE].objects
        self._left_out[notes[~is_term[notes]]] = True
        self._left_out[self._pointing_at(PredicateRole.TYPE, _SCAFFOLD_CLASSES)] = True
        self._left_out[self._pointing_at(PredicateRole.SUBCLASS, _OBSOLETE)] = True
        # Files declare `skos:broader` and its like as annotations too, though they tell the meaning.
        declared = self._pointing_at(PredicateRole.TYPE, "owl:AnnotationProperty")
        annotations = declared[np.array(["skos" not in term for term in self._spelt(declared)], bool)]
        facts = links[PredicateRole.FACT]
        links[PredicateRole.FACT] = facts.where(
            ~(self._marked(annotations)[facts.predicates] & is_term[facts.subjects])
        )
        self._add(PredicateRole.FACT, credits.where(~is_term[credits.subjects]))
        self.affected[annotations] = True
        annotated = facts.subjects[self._marked(annotations)[facts.predicates]]
        self.entangled |= self._marked(credits.subjects, notes, annotations, annotated)

    def _fold_redirects(self, no_language: int) -> None:
        """A redirect's names become aliases of its target, which also gets the links that point at it."""
        sources, _, targets = self._links[PredicateRole.REDIRECT]
        if not len(sources):
            return
        self.entangled[sources] = True
        # Of two targets, the choice must not depend on the order of the triples.
        order = pc.sort_indices(self._terms.take(targets)).to_numpy()
        leads_to = np.arange(len(self._terms), dtype=np.int32)
        leads_to[sources[order]] = targets[order]
        is_source, ends = self._marked(sources), leads_to[sources]
        for _ in range(_LONGEST_REDIRECT):
            ends = leads_to[ends]
        # Redirects that go round in a circle stay what they are.
        leads_to[sources] = np.where(is_source[ends], sources, ends)
        sources = distinct(sources[~is_source[ends]])
        self._left_out[sources] = True

        labels = self._labels.where(self._marked(sources)[self._labels.nodes])
        self._add_labels(Labels(leads_to[labels.nodes], labels.ranks | ALTERNATIVE, labels.texts))
        bare = sources[~self._marked(labels.nodes)[sources]]
        names = pa.array(map(name_from_term, self._spelt(bare)), pa.large_string())
        texts = np.arange(len(bare), dtype=np.int32) + len(self._texts)
        self._texts = pa.concat_arrays([self._texts, names])
        self._add_labels(Labels(leads_to[bare], np.full_like(texts, ALTERNATIVE + no_language), texts))
        for role in _STORED:
            self._links[role] = self._links[role]._replace(objects=leads_to[self._links[role].objects])

    def _leave_out(self) -> None:
        """What stood under a class that is left out now stands under that one's parents."""
        links, left_out = self._links, self._left_out
        self.entangled |= left_out
        self.affected |= left_out
        if not left_out.any():
            return
        upward = links[PredicateRole.SUBCLASS].where(left_out[links[PredicateRole.SUBCLASS].subjects])
        for role in PredicateRole.TYPE, PredicateRole.SUBCLASS:
            cut_off = links[role].where(~left_out[links[role].subjects] & left_out[links[role].objects])
            lower, upper = _reach(cut_off.subjects, cut_off.objects, upward, left_out)
            self._add(role, Links(lower, upper, upper))
        for role in _STORED:
            links[role] = links[role].where(~left_out[links[role].subjects] & ~left_out[links[role].objects])
        self._labels = self._labels.where(~left_out[self._labels.nodes])


def _matches(keys: Array, wanted: Array) -> tuple[Array, Array]:
    """For each pair of equal values: the position in `wanted`, and that in `keys`."""
    order = np.argsort(keys, kind="stable")
    return _sorted_matches(keys[order], order, wanted)


def _sorted_matches(keys: Array, values: Array, wanted: Array) -> tuple[Array, Array]:
    starts = np.searchsorted(keys, wanted)
    counts = np.searchsorted(keys, wanted, side="right") - starts
    return np.repeat(np.arange(len(wanted)), counts), values[spans(starts, counts)]


def _follow(links: Links, subjects: Array) -> tuple[Array, Array]:
    """For each link from one of `subjects`: the position in `subjects`, and the object."""
    places, rows = _matches(links.subjects, subjects)
    return places, links.objects[rows]


def _reach(owners: Array, nodes: Array, links: Links, passable: Array) -> tuple[Array, Array]:
    """The pairs, and each owner with all that its nodes lead to through passable ones. Cycles do no harm."""
    subjects, _, objects = links.where(np.argsort(links.subjects, kind="stable"))
    found = frontier = distinct(pack(owners, nodes))
    while len(frontier):
        owners, nodes = unpack(frontier[passable[unpack(frontier)[1]]])
        places, reached = _sorted_matches(subjects, objects, nodes)
        frontier = distinct(pack(owners[places], reached))
        frontier = frontier[~among(frontier, found)]
        found = np.insert(found, np.searchsorted(found, frontier), frontier)
    owners, nodes = unpack(found)
    return owners.astype(np.int32), nodes.astype(np.int32)
