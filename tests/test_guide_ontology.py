"""The guide, run as written."""

import shlex
import shutil
from pathlib import Path

import pytest
from rdflib import SKOS, Graph, Literal

from tests.app.dictionary.test_manual import blocks
from tests.samples import run

ROOT = Path(__file__).parents[1]
GUIDE = (ROOT / "docs/guide-ontology.md").read_text("utf-8")


def test_the_guide_leads_from_an_ontology_to_spacy(tmp_path, monkeypatch, capsys):
    pytest.importorskip("spacy")
    monkeypatch.chdir(tmp_path)
    monkeypatch.delenv("SUCHLIKE_LIBRARY", raising=False)
    shutil.copy(ROOT / "data/medicines.obo", tmp_path)
    for line in blocks(GUIDE, "console").splitlines():
        finished = run(*shlex.split(line)[1:], input="aq")
        assert finished.returncode == 0, finished.stderr
    exec(blocks(GUIDE, "python"), {})
    assert capsys.readouterr().out == blocks(GUIDE, "text")

    skos = Graph().parse("analgesics.ttl")
    way_up = skos.transitive_objects(skos.value(None, SKOS.prefLabel, Literal("celecoxib")), SKOS.broader)
    names = [str(skos.value(concept, SKOS.prefLabel)) for concept in way_up]
    assert names == ["celecoxib", "coxib", "NSAID", "analgesic"]
