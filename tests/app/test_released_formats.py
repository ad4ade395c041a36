"""What release 0.2.0 stored must open, whole, in every later one. Never write these fixtures again."""

import shutil
from pathlib import Path

import pytest

from suchlike import Dictionary, Library
from tests.samples import FRUIT, names, write_pages

FORMAT_2 = Path(__file__).parents[1] / "fixtures/format-2"


@pytest.fixture(params=["as stored", "indexed again"])
def library(request, tmp_path):
    shutil.unpack_archive(FORMAT_2 / "library.tar.xz", tmp_path / "library", filter="data")
    library = Library(tmp_path / "library")
    assert library.check(rebuild=request.param == "indexed again").problems == []
    return library


def test_a_library_of_format_2_answers_from_every_kind_of_source(library):
    def first(count, *seeds):
        return {(found.name, *found.aliases) for found in library.expand(seeds).ranking[:count]}

    info = library.info()
    assert (len(info.sources), info.pages, info.graph_entities) == (4, 8, 7)
    assert first(2, "Apple", "Pear") == {("Plum", "Prunus"), ("Cherry", "Cerasus")}
    assert first(3, "Oslo", "Rome") == {("Lima",), ("Madrid",), ("Nairobi",)}
    assert first(2, "pine", "fir") == {("larch", "tamarack"), ("Scots pine",)}
    assert first(2, "Lorry", "Tram") == {("Ferry",), ("Tractor",)}
    assert "saws" in names(library.expand(["hammers", "chisels"]).ranking)
    records = [record for page in library.documents() for found in page.lists for record in found.records]
    assert any(
        (record.link, record.attributes.get("Crop")) == ("http://a.test/Apple", "5 kg") for record in records
    )


def test_it_can_be_added_to_and_removed_from(library, tmp_path):
    library.add(write_pages(tmp_path / "pages", fruit=FRUIT))
    library.remove([source.name for source in library.info().sources if source.name.startswith("http")])
    assert "Peach" in names(library.expand(["Apple", "Pear"]).ranking)
    assert not any(library.path.glob("crawls/*"))


def test_a_dictionary_of_format_2_opens_with_its_unsorted_updates_and_can_be_undone(tmp_path):
    shutil.unpack_archive(FORMAT_2 / "dictionaries.tar.xz", tmp_path, filter="data")
    sample = Dictionary(tmp_path / "sample.dict")
    assert sample.label == "Conifers"
    assert {entry.name: entry.status for entry in sample.entries} == {
        **dict.fromkeys(["fir", "pine"], "seed"),
        **dict.fromkeys(["larch", "Scots pine", "yew", "中国"], "accepted"),
        "Paris": "rejected",
    }
    assert (sample.entry("fir").aliases, sample.entry("larch").aliases) == (("Abies",), ("tamarack",))
    assert sample.entry("larch").iri == "http://example.org/larch"
    assert names(sample.broader("Scots pine")) == ["pine"]
    assert sample.read().reading
    assert [names(other.members) for other in sample.ruled_out()[0]] == [["oak"]]
    sample.undo()
    assert sample.entry("Atlantis").status == "skipped"


def test_a_dictionary_as_git_merged_it_opens_with_the_decisions_of_both_branches(tmp_path):
    merged = Dictionary(shutil.copy(FORMAT_2 / "merged.dict", tmp_path))
    statuses = dict.fromkeys(["fir", "larch", "mugo"], "accepted") | {"pine": "rejected"}
    assert {entry.name: entry.status for entry in merged.entries} == statuses
    assert merged.entry("larch").aliases == ("tamarack",)
