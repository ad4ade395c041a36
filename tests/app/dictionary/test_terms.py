"""Starting from a term list: every export reads back, and so do other programs' files."""

import pytest

from suchlike import Dictionary, SuchlikeError
from suchlike.dictionary.entries import Entry
from suchlike.dictionary.exports import FORMATS
from tests.app.dictionary.shop import THING
from tests.app.dictionary.test_exports import MEMBERS

MORE = [Entry("Euro", aliases=("€", "EUR; old")), Entry("Total"), Entry("1,2-Dichloroethane")]
HOME = "http://example.org/"


def read(tmp_path, name, text, **options):
    (tmp_path / name).write_text(text, "utf-8")
    made = Dictionary.new(tmp_path / "read.dict", terms=tmp_path / name, **options)
    return [" = ".join(filter(None, (*entry.names, entry.iri))) for entry in made.entries]


@pytest.mark.parametrize("form", FORMATS)
@pytest.mark.parametrize("members", [MEMBERS + MORE, MEMBERS[3:4], MORE[1:]], ids=["all", "one", "bare"])
@pytest.mark.parametrize("is_named", [True, False])
def test_every_export_reads_back(tmp_path, form, members, is_named):
    first = Dictionary.new(tmp_path / "a.dict", members)
    first.export(form, path := tmp_path / f"out{FORMATS[form].suffix * is_named}")
    second = Dictionary.new(tmp_path / "b.dict", terms=path)
    # These two formats have no place for what belongs together.
    if form in ("txt", "jieba"):
        assert sorted(second.export(form).split("\n")) == sorted(first.export(form).split("\n"))
    else:
        assert [{*one.names} for one in second.entries] == [{*one.names} for one in first.entries]
        assert second.export("txt") == first.export("txt")
    if form in ("csv", "jsonl", "xml"):
        assert [one.iri for one in second.entries] == [one.iri for one in first.entries]


@pytest.mark.parametrize(
    ("name", "text", "expected"),
    [
        (
            "patterns.jsonl",
            '{"label": "GPE", "pattern": "San Francisco", "id": "sf"}\n'
            '{"label": "GPE", "pattern": [{"LOWER": "san"}, {"lower": "fran"}], "id": "sf"}\n'
            '{"label": "ORG", "pattern": [{"TEXT": "Coca"}, {"ORTH": "-"}, {"TEXT": "Cola"}]}\n'
            '{"label": "ORG", "pattern": [{"IS_TITLE": true}, {"LOWER": "inc"}]}\n',
            ["Coca-Cola", "San Francisco = san fran"],
        ),
        (
            "a.json",
            '[{"pattern": [{"TEXT": "Oslo"}], "label": "CITY"}, {"pattern": "Bern", "label": "CITY"}]',
            ["Bern", "Oslo"],
        ),
        (
            "userdict.txt",
            "云计算 5 n\n创新办 3\n凱特琳 nz\n台中\nEdu Trust认证 2000\n",
            ["Edu Trust认证", "云计算", "凱特琳", "创新办", "台中"],
        ),
        ("a.txt", "New\xa0York 20000\xa0nz\r\nOslo 20000 nz", ["New York", "Oslo"]),
        ("a.jsonl", '```json\n{"name": "Oslo", "aliases": ["OSL"]}\n```\n', ["Oslo = OSL"]),
        ("words.txt", "云计算 5\n创新办 3\n", ["云计算", "创新办"]),
        ("phones.txt", "小米 13\n小米 14\n红米 12\n", ["小米 13", "小米 14", "红米 12"]),
        ("systems.txt", "Windows 10\nApollo 11\nVitamin c\n", ["Apollo 11", "Vitamin c", "Windows 10"]),
        (
            "a.txt",
            "# Cities\nLA, L.A. => Los Angeles\n\nTV, Television\nSF=>San Francisco\n",
            ["Los Angeles = LA = L.A.", "San Francisco = SF", "TV = Television"],
        ),
        ("synonyms.txt", "couch,sofa,divan\nGB, gigabyte\n", ["couch = sofa = divan", "GB = gigabyte"]),
        ("people.txt", "Curie, Marie\nBohr, Niels\n", ["Bohr, Niels", "Curie, Marie"]),
        (
            "a.tsv",
            f'<{HOME}1>\tOslo\n<{HOME}2>\t"Bern"@en\n<{HOME}1>\tKristiania\n',
            [f"Bern = {HOME}2", f"Oslo = Kristiania = {HOME}1"],
        ),
        ("a.txt", f"{HOME}1\tParis\n{HOME}2\tParis\n", [f"Paris = {HOME}2", f"Paris = {HOME}1"]),
        ("a.tsv", f'<{HOME}1>\t"Oslo"@en\n', [f"Oslo = {HOME}1"]),
        ("a.txt", f"<{HOME}1>\tOslo\n", [f"Oslo = {HOME}1"]),
        ("a.txt", "urn:x:1\tWashington, D.C.", ["Washington, D.C. = urn:x:1"]),
        ("a.tsv", "Oslo\tBern\n", ["Bern", "Oslo"]),
        ("a.csv", f"url,name\n{HOME},Oslo\n{HOME},Bern\n", ["Bern", "Oslo"]),
        ("a.md", "# Cities\n\nOslo\nBern\nNew York\n", ["Bern", "New York", "Oslo"]),
        (
            "a.csv",
            'Synonyms,Name\n"ASA, Aspro",Aspirin\nAspirin,Salicylate\n',
            ["Aspirin = ASA = Aspro", "Salicylate"],
        ),
        ("a.csv", "name;aliases;iri;origin;id\n'=A;B, C | D;;typed;1\nE;;;typed;2\n", ["=A = B, C = D", "E"]),
        (
            "a.ttl",
            f"@prefix s: <http://www.w3.org/2004/02/skos/core#> . <{HOME}> "
            "a s:ConceptScheme; s:prefLabel 'All' ."
            f"<{HOME}1> s:altLabel 'hound'; s:prefLabel 'Hund'@de, 'dog'@en .",
            [f"dog = Hund = hound = {HOME}1"],
        ),
    ],
)
def test_other_programs_term_lists(tmp_path, name, text, expected):
    assert sorted(read(tmp_path, name, text)) == sorted(expected)


def test_patterns_that_are_no_names_are_counted(tmp_path):
    told = []
    text = '{"label": "A", "pattern": "Oslo"}\n{"label": "A", "pattern": [{"TEXT": {"REGEX": "^O"}}]}'
    assert read(tmp_path, "a.jsonl", text, notify=told.append) == ["Oslo"] and told[0].endswith("out: 1.")


def test_of_a_dictionary_only_the_members_are_taken(tmp_path, plain):
    plain.reject("Ikea")
    assert read(tmp_path, "other.dict", plain.path.read_text()) == ["Bosch", "DeWalt", "Makita"]


def test_the_library_adds_to_the_aliases_given(tmp_path, shop):
    found = read(tmp_path, "a.txt", "RB => Bosch\nMak => Makita\n", library=shop)
    assert found[0] == f"Bosch = RB = Robert Bosch GmbH = {THING}Bosch"


def test_a_list_may_be_longer_than_a_query(tmp_path, shop, monkeypatch):
    monkeypatch.setattr("suchlike.query._MOST_NAMES", 2)
    monkeypatch.setattr("suchlike.dictionary.resolution._BATCH", 2)
    assert len(read(tmp_path, "a.txt", "Bosch\nMakita\nHilti\nMetabo\nZzyzx", library=shop)) == 5


def test_a_graph_without_labels_is_refused(tmp_path):
    with pytest.raises(SuchlikeError, match="without SKOS labels"):
        read(tmp_path, "a.nt", f"<{HOME}a> <{HOME}b> <{HOME}c> .\n")
