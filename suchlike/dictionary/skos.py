"""A dictionary as a SKOS concept scheme in Turtle. The layout is that of rdflib, which is far slower."""

import json
import re
from collections import defaultdict
from collections.abc import Iterable
from urllib.parse import quote

from suchlike.dictionary.changes import Contents
from suchlike.expansion.graphs.iris import is_iri

_PREFIX = "@prefix skos: <http://www.w3.org/2004/02/skos/core#> .\n\n"
_NOT_IN_AN_IRI = re.compile(r'[\s<>"{}|\\^`]')
# A JSON string is a Turtle string too.
_literal = json.JSONEncoder(ensure_ascii=False).encode


def skos_turtle(contents: Contents) -> str:
    scheme, members = f"urn:uuid:{quote(contents.id)}", contents.members
    concepts = {entry.id: f"<{scheme}#{quote(entry.id)}>" for entry in members}
    narrower = defaultdict(list)
    for lower, parents in contents.broader.items():
        for parent in parents:
            narrower[parent.id].append(concepts[lower])
    described = {}
    for entry in members:
        broader = [concepts[parent.id] for parent in contents.broader.get(entry.id, ())]
        described[concepts[entry.id]] = _described(
            "Concept",
            altLabel=map(_literal, sorted(entry.aliases)),
            broader=sorted(broader),
            # A table of triples may have bare names for identifiers.
            exactMatch=sorted(map(_reference, filter(is_iri, entry.iris))),
            inScheme=[f"<{scheme}>"],
            narrower=sorted(narrower.get(entry.id, ())),
            prefLabel=[_literal(entry.name)],
            topConceptOf=[] if broader else [f"<{scheme}>"],
        )
    last = f"<{scheme}>", _described("ConceptScheme", prefLabel=[_literal(contents.label)])
    return _PREFIX + "".join(f"{name} {text} .\n\n" for name, text in (*sorted(described.items()), last))


def _described(kind: str, **properties: Iterable[str]) -> str:
    values = ((name, ",\n        ".join(objects)) for name, objects in properties.items())
    return " ;\n    ".join([f"a skos:{kind}", *(f"skos:{name} {text}" for name, text in values if text)])


def _reference(iri: str) -> str:
    """Real graphs have spaces in IRIs."""
    return f"<{_NOT_IN_AN_IRI.sub(lambda mark: quote(mark[0]), iri)}>"
