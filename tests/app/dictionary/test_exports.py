"""Each export is loaded by the program that it is for, or by a parser of its format."""

import csv
import io
import json
import re
from xml.etree import ElementTree

import pytest
from rdflib import RDF, SKOS, Graph, Literal, URIRef

from suchlike import Dictionary
from suchlike.dictionary.entries import Entry
from suchlike.dictionary.exports import FORMATS

MEMBERS = [
    Entry("#1 Tools", aliases=("#one", "a => b", "back\\slash")),
    Entry("=SUM(A1)", aliases=("@home",), origin="-1"),
    Entry('AT&T <"Labs">', iri="http://example.org/AT&T Labs"),
    Entry("Coca-Cola", aliases=("Coke",), iri="http://example.org/Coca-Cola"),
    Entry("New York", aliases=("NYC", "Big Apple", "New York"), iri="New_York"),
    Entry("Washington"),
    Entry("Washington, D.C.", aliases=("D.C.",)),
    Entry("Windows 10"),
    Entry("的是牌"),
]
NAMES = [entry.name for entry in MEMBERS]


@pytest.fixture(scope="module")
def awkward(tmp_path_factory):
    dictionary = Dictionary.new(tmp_path_factory.mktemp("exports") / "a.dict", MEMBERS, label="Brand & place")
    dictionary.reject("Ikea")
    dictionary.decide("Lidl", "skipped")
    return dictionary


@pytest.mark.parametrize("name", FORMATS)
def test_only_members_are_exported(awkward, name, tmp_path):
    text = awkward.export(name, tmp_path / "export")
    assert "New York" in text and "Ikea" not in text and "Lidl" not in text
    assert (tmp_path / "export").read_bytes() == text.encode("utf-8-sig" if name == "csv" else "utf-8")


def test_txt(awkward):
    assert awkward.export("txt").splitlines() == NAMES


def test_csv_keeps_formulas_as_text(awkward):
    rows = list(csv.DictReader(io.StringIO(awkward.export("csv"))))
    assert [row["name"] for row in rows] == [NAMES[0], "'=SUM(A1)", *NAMES[2:]]
    assert (rows[1]["aliases"], rows[1]["origin"], rows[4]["aliases"]) == ("'@home", "'-1", "NYC | Big Apple")


def test_json_lines_and_xml_agree(awkward):
    rows = [json.loads(line) for line in awkward.export("jsonl").splitlines()]
    elements = ElementTree.fromstring(awkward.export("xml").encode())
    assert [row["name"] for row in rows] == NAMES
    assert [(row["id"], row["name"], row["aliases"], row["iri"]) for row in rows] == [
        (
            one.get("id"),
            one.findtext("name"),
            [alias.text for alias in one.iter("alias")],
            one.findtext("iri"),
        )
        for one in elements
    ]


def test_spacy_finds_every_name_and_alias(awkward, tmp_path):
    spacy = pytest.importorskip("spacy")
    awkward.export("spacy", tmp_path / "patterns.jsonl")
    nlp = spacy.blank("en")
    nlp.add_pipe("entity_ruler").from_disk(tmp_path / "patterns.jsonl")
    for entry in awkward.members:
        for name in entry.names:
            found = [(span.text, span.label_, span.id_) for span in nlp(f"We saw {name} today").ents]
            assert found == [(name, "BRAND_PLACE", entry.id)]


def test_jieba_keeps_names_whole(awkward, tmp_path):
    jieba = pytest.importorskip("jieba")
    awkward.export("jieba", tmp_path / "words.txt")
    (tmp_path / "base.txt").write_text(
        "的 318825 uj\n是 796991 v\n牌 3000 n\n买 20000 v\n人 58000000 n\n", "utf-8"
    )
    tokenizer = jieba.Tokenizer(tmp_path / "base.txt")
    tokenizer.tmp_dir = tmp_path
    assert "的是牌" not in tokenizer.lcut("买的是牌", HMM=False)
    tokenizer.load_userdict(str(tmp_path / "words.txt"))
    assert tokenizer.lcut("买的是牌", HMM=False) == ["买", "的是牌"]
    assert set(tokenizer.user_word_tag_tab) == {name for entry in awkward.members for name in entry.names}


def test_skos_keeps_its_integrity_rules(awkward):
    graph = Graph().parse(data=awkward.export("skos"), format="turtle")
    scheme = graph.value(None, RDF.type, SKOS.ConceptScheme)
    concepts = list(graph.subjects(SKOS.inScheme, scheme))
    assert sorted(str(graph.value(one, SKOS.prefLabel, any=False)) for one in concepts) == sorted(NAMES)
    city = graph.value(None, SKOS.prefLabel, Literal("New York"))
    assert set(graph.objects(city, SKOS.altLabel)) == {Literal("NYC"), Literal("Big Apple")}
    assert set(graph.objects(None, SKOS.exactMatch)) == {
        URIRef("http://example.org/AT&T%20Labs"),
        URIRef("http://example.org/Coca-Cola"),
    }


def test_skos_is_written_as_rdflib_would(awkward):
    text = awkward.export("skos")
    assert Graph().parse(data=text, format="turtle").serialize(format="turtle") == text


def test_solr_has_a_rule_for_each_entry_with_aliases(awkward):
    assert awkward.export("solr").splitlines() == [
        "# Entries with no alias, which need no rule: 4",
        r"\#one, a \=> b, back\\slash => \#1 Tools",
        "@home => =SUM(A1)",
        "Coke => Coca-Cola",
        "NYC, Big Apple => New York",
        r"D.C. => Washington\, D.C.",
        '# no rule: AT&T <"Labs">',
        "# no rule: Washington",
        "# no rule: Windows 10",
        "# no rule: 的是牌",
    ]


def test_an_alias_does_not_take_another_entrys_name(tmp_path):
    places = [Entry("Paris", iri="urn:x:1"), Entry("Paris, Texas", aliases=("Paris",), iri="urn:x:2")]
    dictionary = Dictionary.new(tmp_path / "a.dict", places)
    assert re.findall('"pattern": "(.*?)"', dictionary.export("spacy")) == ["Paris", "Paris, Texas"]
    assert "=>" not in dictionary.export("solr")


def test_a_rejected_name_is_no_alias_unless_it_is_a_namesake(tmp_path):
    britain = Entry("Great Britain", aliases=("United Kingdom",), iri="urn:x:1")
    state = Entry("Georgia (U.S. state)", aliases=("Georgia",), iri="urn:x:2")
    dictionary = Dictionary.new(tmp_path / "a.dict", [britain, state])
    dictionary.reject([Entry("United Kingdom", iri="urn:x:3"), Entry("Georgia", iri="urn:x:4")])
    patterns = re.findall('"pattern": "(.*?)"', dictionary.export("spacy"))
    assert patterns == ["Georgia (U.S. state)", "Georgia", "Great Britain"]
