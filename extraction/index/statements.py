"""Sorts a stream of triples into facts, types, taxonomy, labels and `owl:sameAs`, as arrays of ids."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from enum import IntEnum

import numpy as np
import pyarrow as pa

from suchlike.expansion.graphs.adjacency import Array, Layer
from suchlike.expansion.graphs.node_names import ALTERNATIVE, FOREIGN
from suchlike.extraction.index.strings import Coded, Numbering

_NAMESPACES = {
    "rdf": ["http://www.w3.org/1999/02/22-rdf-syntax-ns#"],
    "rdfs": ["http://www.w3.org/2000/01/rdf-schema#"],
    "owl": ["http://www.w3.org/2002/07/owl#"],
    "skos": ["http://www.w3.org/2004/02/skos/core#"],
    "schema": ["http://schema.org/", "https://schema.org/"],
    "foaf": ["http://xmlns.com/foaf/0.1/"],
    "dct": ["http://purl.org/dc/terms/", "http://purl.org/dc/elements/1.1/"],
    "wdt": ["http://www.wikidata.org/prop/direct/", ""],
}


class Role(IntEnum):
    FACT = 0
    TYPE = 1
    SUBCLASS = 2
    SAME = 3
    LABEL = 4
    IGNORED = 5


_ROLES = {
    "rdf:type": Role.TYPE,
    "wdt:P31": Role.TYPE,
    "rdfs:subClassOf": Role.SUBCLASS,
    "wdt:P279": Role.SUBCLASS,
    "owl:sameAs": Role.SAME,
}
# Within one language, the lowest rank gives the name.
_LABEL_RANKS = {
    "skos:prefLabel": 0,
    "rdfs:label": 1,
    "schema:name": 2,
    "foaf:name": ALTERNATIVE,
    "dct:title": ALTERNATIVE,
    "skos:altLabel": ALTERNATIVE + 1,
    "schema:alternateName": ALTERNATIVE + 1,
}
_RANKS_PER_LANGUAGE = 4
# Triple tables may use the short forms themselves.
_SHORT_FORMS = {
    namespace + short.partition(":")[2]: short
    for short in _ROLES | _LABEL_RANKS
    for namespace in _NAMESPACES[short.partition(":")[0]]
}


@dataclass(frozen=True)
class Statements:
    """Parallel arrays of ids for each role, and the vocabularies that they refer to."""

    facts: tuple[Array, Array, Array]
    """Subject, relation, object."""
    labels: tuple[Array, Array, Array]
    """Node, rank, text."""
    links: dict[Role, tuple[Array, Array]]
    """Subject and object of types, taxonomy and `owl:sameAs`."""
    vocabularies: dict[str, Array]


def read_statements(
    batches: Iterable[pa.RecordBatch], below: Sequence[Layer], languages: Sequence[str]
) -> Statements:
    nodes, relations, texts = Numbering(), Numbering(), Numbering()
    none = np.empty(0, np.int32)
    links, predicates, labels = [(none.astype(np.int8), none, none)], [none], [(none, none, none)]
    for batch in batches:
        subject, predicate, target = (Coded(batch[name]) for name in ("subject", "predicate", "object"))
        roles, ranks = _roles_and_ranks(predicate, batch["language"], languages)
        linked, labelled = roles < Role.LABEL, roles == Role.LABEL
        links.append((roles[linked], nodes.add(subject, linked), nodes.add(target, linked)))
        predicates.append(relations.add(predicate, roles == Role.FACT))
        labels.append((nodes.add(subject, labelled), ranks[labelled], texts.add(target, labelled)))

    node_ids, node_arrays = nodes.finish("nodes", below)
    relation_ids, relation_arrays = relations.finish("relations", below)
    text_ids, text_arrays = texts.finish("texts", below)
    roles, subjects, objects = map(np.concatenate, zip(*links, strict=True))
    pairs = {
        role: (node_ids[subjects[roles == role]], node_ids[objects[roles == role]])
        for role in (Role.FACT, Role.TYPE, Role.SUBCLASS, Role.SAME)
    }
    subjects, objects = pairs.pop(Role.FACT)
    bearers, ranks, label_texts = map(np.concatenate, zip(*labels, strict=True))
    return Statements(
        facts=(subjects, relation_ids[np.concatenate(predicates)], objects),
        labels=(node_ids[bearers], ranks, text_ids[label_texts]),
        links=pairs,
        vocabularies=node_arrays | relation_arrays | text_arrays,
    )


def _roles_and_ranks(predicate: Coded, language: pa.Array, preferred: Sequence[str]) -> tuple[Array, Array]:
    names = [_SHORT_FORMS.get(term, term) for term in predicate.strings.to_pylist()]
    roles = np.array([_ROLES.get(name, Role.FACT) for name in names], np.int8)[predicate.codes]
    ranks = np.array([_LABEL_RANKS.get(name, -1) for name in names], np.int32)[predicate.codes]
    literal = language.is_valid().to_numpy(zero_copy_only=False)
    roles[literal] = np.where(ranks[literal] < 0, Role.IGNORED, Role.LABEL)
    tags = Coded(language.drop_null())
    places = [_language_rank(tag, preferred) for tag in tags.strings.to_pylist()]
    ranks[literal] += np.array(places, np.int32)[tags.codes]
    return roles, ranks


def _language_rank(tag: str, preferred: Sequence[str]) -> int:
    """Each preferred language, then its regional forms; then no language; then English before the rest."""
    wanted = [language.lower() for language in preferred]
    for place, language in enumerate(wanted):
        if tag.partition("-")[0] == language.partition("-")[0]:
            return (2 * place + (tag != language)) * _RANKS_PER_LANGUAGE
    if tag in ("", "mul"):
        return 2 * len(wanted) * _RANKS_PER_LANGUAGE
    return FOREIGN + (tag.partition("-")[0] != "en") * _RANKS_PER_LANGUAGE
