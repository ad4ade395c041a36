"""The guide from an ontology to SKOS and spaCy runs, and prints what it says."""

import pytest
from rdflib import SKOS, Graph, Literal

from tests.manual import run_python, run_sessions, section


def test_the_guide_leads_from_an_ontology_to_skos_and_spacy(tmp_path):
    guide = section("guide.md", "From an ontology")
    run_sessions(guide, tmp_path)

    skos = Graph().parse(tmp_path / "analgesics.ttl")
    way_up = skos.transitive_objects(skos.value(None, SKOS.prefLabel, Literal("celecoxib")), SKOS.broader)
    names = [str(skos.value(concept, SKOS.prefLabel)) for concept in way_up]
    assert names == ["celecoxib", "coxib", "NSAID", "analgesic"]

    pytest.importorskip("spacy")
    run_python(guide, tmp_path)
