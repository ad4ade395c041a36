"""What the predicates and classes of the standard vocabularies mean to the index."""

import re
from collections.abc import Sequence
from enum import IntEnum, auto

from suchlike.expansion.graphs.node_names import ALTERNATIVE, FOREIGN, HIDDEN

_OBO = "http://purl.obolibrary.org/obo/"
_DIRECT = "http://www.wikidata.org/prop/direct/"
_NAMESPACES = {
    "rdf": ["http://www.w3.org/1999/02/22-rdf-syntax-ns#"],
    "rdfs": ["http://www.w3.org/2000/01/rdf-schema#"],
    "owl": ["http://www.w3.org/2002/07/owl#"],
    "skos": ["http://www.w3.org/2004/02/skos/core#"],
    "skosxl": ["http://www.w3.org/2008/05/skos-xl#"],
    "oboInOwl": ["http://www.geneontology.org/formats/oboInOwl#"],
    "schema": ["http://schema.org/", "https://schema.org/"],
    "foaf": ["http://xmlns.com/foaf/0.1/"],
    "dct": ["http://purl.org/dc/terms/", "http://purl.org/dc/elements/1.1/"],
    "prov": ["http://www.w3.org/ns/prov#"],
    "pav": ["http://purl.org/pav/"],
    "sh": ["http://www.w3.org/ns/shacl#"],
    "dbo": ["http://dbpedia.org/ontology/"],
    "wikibase": [
        "http://wikiba.se/ontology#",
        "http://wikiba.se/ontology-beta#",
        "http://www.wikidata.org/ontology#",
    ],
    "wdt": [_DIRECT, ""],
    "obo": [_OBO],
}
_PREFIXES = {namespace: prefix for prefix, some in _NAMESPACES.items() for namespace in some if namespace}
_NAMESPACE = re.compile("|".join(map(re.escape, _PREFIXES)))


class PredicateRole(IntEnum):
    """The index stores the first four. The others are folded into those, or dropped."""

    FACT = 0
    TYPE = auto()
    SUBCLASS = auto()
    SAME = auto()
    BROADER = auto()
    NARROWER = auto()
    EQUIVALENT = auto()
    ON_PROPERTY = auto()
    FILLER = auto()
    INTERSECTION = auto()
    UNION = auto()
    FIRST = auto()
    REST = auto()
    LABEL_NODE = auto()
    REDIRECT = auto()
    CLAIM = auto()
    """From a Wikidata item to a statement about it."""
    CLAIMED = auto()
    """From that statement to its value."""
    RANK = auto()
    NOTE = auto()
    CREDIT = auto()
    """A fact about a book, but mere bookkeeping about a term of a vocabulary."""
    SCAFFOLD = auto()
    """Its subject exists only to say something about another triple."""
    IGNORED = auto()


_PREDICATES = {
    PredicateRole.TYPE: "rdf:type wdt:P31",
    PredicateRole.SUBCLASS: "rdfs:subClassOf wdt:P279",
    PredicateRole.SAME: "owl:sameAs skos:exactMatch",
    PredicateRole.BROADER: "skos:broader skos:broaderTransitive",
    PredicateRole.NARROWER: "skos:narrower skos:narrowerTransitive",
    PredicateRole.EQUIVALENT: "owl:equivalentClass",
    PredicateRole.ON_PROPERTY: "owl:onProperty",
    PredicateRole.FILLER: "owl:someValuesFrom owl:hasValue",
    PredicateRole.INTERSECTION: "owl:intersectionOf",
    PredicateRole.UNION: "owl:unionOf owl:disjointUnionOf",
    PredicateRole.FIRST: "rdf:first",
    PredicateRole.REST: "rdf:rest",
    PredicateRole.LABEL_NODE: "skosxl:prefLabel skosxl:altLabel skosxl:hiddenLabel",
    PredicateRole.REDIRECT: "dbo:wikiPageRedirects",
    PredicateRole.RANK: "wikibase:rank",
    PredicateRole.NOTE: (
        "skos:note skos:changeNote skos:definition skos:editorialNote skos:historyNote skos:scopeNote"
    ),
    PredicateRole.SCAFFOLD: "owl:annotatedSource owl:members owl:distinctMembers rdf:predicate",
}
_ROLES = {name: role for role, names in _PREDICATES.items() for name in names.split()}
_LOGIC = re.compile(r"(owl|wikibase|skosxl):")
_BOOKKEEPING = re.compile(
    r"(oboInOwl|prov|pav|sh):|obo:(IAO|OMO)_|rdfs:(seeAlso|isDefinedBy)|foaf:maker"
    r"|(dct|schema):(creator|author|contributor|publisher|source|license|rights|provenance)"
)
# Statements as today's dumps write them, and as those before 2016 did.
_WIKIDATA = re.compile(
    r"http://www\.wikidata\.org/"
    r"(?:prop/(?P<form>[\w/-]+/)?(?P<property>P\d+)|entity/(?P<old_property>P\d+)(?P<old_form>[svqrc]))"
)
_WIKIDATA_FORMS = {
    "": PredicateRole.CLAIM,
    "s": PredicateRole.CLAIM,
    "statement/": PredicateRole.CLAIMED,
    "v": PredicateRole.CLAIMED,
}

_HIDDEN = ALTERNATIVE + HIDDEN
# Within one language, the lowest rank gives the name.
_LABEL_RANKS = {
    "skos:prefLabel": 0,
    "skosxl:prefLabel": 0,
    "skosxl:literalForm": 0,
    "rdfs:label": 1,
    "schema:name": 2,
    "foaf:name": ALTERNATIVE,
    "dct:title": ALTERNATIVE,
    "skos:altLabel": ALTERNATIVE + 1,
    "skosxl:altLabel": ALTERNATIVE + 1,
    "schema:alternateName": ALTERNATIVE + 1,
    "oboInOwl:hasExactSynonym": ALTERNATIVE + 1,
    "obo:IAO_0000118": ALTERNATIVE + 1,
    "oboInOwl:hasSynonym": ALTERNATIVE + 2,
    "oboInOwl:hasNarrowSynonym": ALTERNATIVE + 2,
    "oboInOwl:hasRelatedSynonym": ALTERNATIVE + 2,
    "oboInOwl:hasBroadSynonym": _HIDDEN,
    "skos:hiddenLabel": _HIDDEN,
    "skosxl:hiddenLabel": _HIDDEN,
}
RANKS_PER_LANGUAGE = 4
NO_LABEL = -1


def short_form(term: str) -> str:
    """`rdfs:label` for its IRI. Triple tables may use the short forms themselves, or a bare `P31`."""
    if namespace := _NAMESPACE.match(term):
        return f"{_PREFIXES[namespace[0]]}:{term[namespace.end() :]}"
    return f"wdt:{term}" if term in ("P31", "P279") else term


def spellings(short_forms: str) -> list[str]:
    """Every way to write these terms."""
    terms = [name.partition(":") for name in short_forms.split()]
    return [start + name for prefix, _, name in terms for start in (f"{prefix}:", *_NAMESPACES[prefix])]


def interpret(predicate: str) -> tuple[PredicateRole, str]:
    """The role of a predicate between two nodes, and the relation that it states."""
    if (found := _WIKIDATA.fullmatch(predicate)) and found["form"] != "direct/":
        form, direct = (
            found["form"] or found["old_form"] or "",
            _DIRECT + (found["property"] or found["old_property"]),
        )
        return (
            interpret(direct) if form == "c" else (_WIKIDATA_FORMS.get(form, PredicateRole.IGNORED), direct)
        )
    name = short_form(predicate)
    if name in _ROLES:
        return _ROLES[name], predicate
    if _LOGIC.match(name):
        return PredicateRole.IGNORED, predicate
    return PredicateRole.CREDIT if _BOOKKEEPING.match(name) else PredicateRole.FACT, predicate


def label_rank(predicate: str) -> int:
    return _LABEL_RANKS.get(short_form(predicate), NO_LABEL)


def language_rank(tag: str, preferred: Sequence[str]) -> int:
    """Each preferred language, then its regional forms; then no language; then English before the rest."""
    wanted = [language.lower() for language in preferred]
    for place, language in enumerate(wanted):
        if tag.partition("-")[0] == language.partition("-")[0]:
            return (2 * place + (tag != language)) * RANKS_PER_LANGUAGE
    if tag in ("", "mul"):
        return 2 * len(wanted) * RANKS_PER_LANGUAGE
    return FOREIGN + (tag.partition("-")[0] != "en") * RANKS_PER_LANGUAGE
