import json
import shutil
import subprocess
import sys

import pytest
import rdflib

import suchlike
from suchlike import Library, SuchlikeError
from suchlike.store import adding
from tests.samples import FRUIT, VEHICLES, names, page, write_pages, write_warc


@pytest.fixture
def pages(tmp_path):
    return write_pages(tmp_path / "pages", fruit=FRUIT, vehicles=VEHICLES)


@pytest.fixture
def library(tmp_path, pages):
    library = Library(tmp_path / "library")
    library.add([pages])
    return library


def found(library, *seeds):
    return set(names(library.expand(seeds).ranking))


def manifest(library):
    return json.loads((library.path / "suchlike.json").read_text())


def test_importing_the_package_or_asking_for_help_loads_nothing_heavy():
    code = (
        "import suchlike.cli, sys; print({'numpy', 'pyarrow', 'scrapy', 'rdflib', 'rich'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"


def test_an_unchanged_source_does_nothing(library, pages):
    before = manifest(library)
    report = library.add(pages)
    assert (report.unchanged, report.pages) == ([str(pages)], 0)
    assert manifest(library) == before


def test_a_changed_source_replaces_the_old_one(library, pages):
    write_pages(pages, fruit=["Apple", "Pear", "Quince"])
    (pages / "vehicles.html").unlink()
    assert library.add(pages).replaced == [str(pages)]
    assert found(library, "Apple") == {"Pear", "Quince"}
    assert library.expand(["Apple", "Tram"]).seeds[1].status == "missing"


def test_a_new_file_in_a_folder_is_read_alone(library, pages):
    write_pages(pages, extra=FRUIT)
    assert library.add(pages).pages == 1


def test_a_newer_capture_wins_in_either_order_and_the_older_returns_when_it_goes(tmp_path):
    old = write_warc(tmp_path / "old.warc", [("http://a.test/", "2020-01-01", page("Fruit", FRUIT[:4]))])
    new = write_warc(tmp_path / "new.warc.gz", [("http://a.test/", "2024-01-01", page("Fruit", FRUIT[::2]))])
    library = Library(tmp_path / "library")
    library.add(new)
    library.add(old)
    assert found(library, "Apple") == {"Plum", "Peach"}
    library.remove(new)
    assert found(library, "Apple") == {"Pear", "Plum", "Cherry"}


def test_one_bad_file_never_loses_the_others(tmp_path, pages):
    (tmp_path / "empty.html").touch()
    (tmp_path / "noise.html").write_bytes(bytes(range(256)) * 20)
    (pages / "broken.ttl").write_text("@prefix : <http://a/> .\n:a ] .\n")
    (pages / "photo.jpg").write_bytes(b"\xff\xd8\xff\xe0" + bytes(100))
    library = Library(tmp_path / "library")
    report = library.add([tmp_path / "nowhere", tmp_path / "empty.html", tmp_path / "noise.html", pages])
    failed = {problem.path.rpartition("/")[2]: problem.message for problem in report.failed}
    assert failed.keys() == {"nowhere", "empty.html", "noise.html", "broken.ttl"}
    assert "line 2" in failed["broken.ttl"].lower()
    assert sum(skipped.times for skipped in report.skipped) == 1
    assert (library.info().pages, library.info().facts) == (2, 0)


@pytest.mark.parametrize("as_folder", [False, True])
def test_a_source_that_turns_unreadable_keeps_what_it_gave(tmp_path, as_folder):
    folder = write_pages(tmp_path / "data", fruit=FRUIT)
    graph = folder / "graph.ttl"
    graph.write_text("<http://x.test/a> <http://x.test/likes> <http://x.test/b> .\n")
    library = Library(tmp_path / "library")
    source = folder if as_folder else [graph, folder / "fruit.html"]
    library.add(source)
    graph.write_text("<http://x.test/a> ] .\n")
    assert len(library.add(source).failed) == 1
    assert (library.info().pages, library.info().facts) == (1, 1)


def test_nothing_readable_is_an_error_and_makes_no_library(tmp_path):
    with pytest.raises(SuchlikeError, match="nowhere"):
        Library(tmp_path / "library").add([tmp_path / "nowhere"])
    with pytest.raises(SuchlikeError, match="no library"):
        Library(tmp_path / "library").expand(["Apple"])


def test_a_folder_of_the_users_own_is_never_taken_over(tmp_path, pages):
    own = write_pages(tmp_path / "own" / "index" / "notes", keep=FRUIT)
    with pytest.raises(SuchlikeError, match="other files"):
        Library(tmp_path / "own").add(pages)
    assert (own / "keep.html").exists()


def test_a_library_inside_the_added_folder_is_not_read(pages):
    library = Library(pages / "library")
    library.add(pages)
    assert library.add(pages).unchanged == [str(pages)]


def test_remove_takes_the_data_off_the_disk(library, pages, tmp_path):
    trees = write_pages(tmp_path / "trees", trees=["Ash", "Elm", "Zelkova"])
    library.add(trees)
    shutil.rmtree(trees)
    assert library.remove(trees) == [str(trees)]
    assert not any(b"Zelkova" in path.read_bytes() for path in library.path.rglob("*") if path.is_file())
    with pytest.raises(SuchlikeError, match="as part of"):
        library.remove(pages / "fruit.html")
    library.remove(pages)
    with pytest.raises(SuchlikeError, match="no lists and no graph"):
        library.expand(["Apple"])


def test_a_library_works_after_a_move_and_without_its_sources(library, pages, tmp_path):
    shutil.rmtree(pages)
    moved = Library(library.path.rename(tmp_path / "elsewhere"))
    assert moved.check(rebuild=True).problems == []
    assert found(moved, "Apple") == set(FRUIT[1:])


def test_an_open_library_follows_another_writer_and_old_results_stay_whole(library, pages):
    before = library.expand(["Apple"])
    write_pages(pages, fruit=["Apple", "Fig", "Date"])
    Library(library.path).add(pages)
    assert found(library, "Apple") == {"Fig", "Date"}
    assert set(before.ranking[0].evidence[0].items) == set(FRUIT)


def test_records_keep_their_links_and_attributes(tmp_path):
    rows = "".join(f"<tr><td><a href='/{name}'>{name}</a><td>{len(name)} kg" for name in FRUIT)
    html = f"<h2>Harvest</h2><table><tr><th>Fruit<th>Crop{rows}</table>"
    library = Library(tmp_path / "library")
    library.add(write_warc(tmp_path / "a.warc", [("http://a.test/x", "2020-01-01", html)]))
    (document,) = library.documents()
    assert (document.url, document.lists[0].heading) == ("http://a.test/x", "Harvest")
    assert document.lists[0].records == suchlike.extract_lists(html, document.url)[0].records
    record = document.lists[0].records[0]
    assert (record.name, record.link, record.attributes) == ("Apple", "http://a.test/Apple", {"Crop": "5 kg"})


def test_selectors_stay_with_their_source(tmp_path):
    folder = tmp_path / "shop"
    folder.mkdir()
    (folder / "a.html").write_text(
        "<p><i>Ash</i> is not <i>Elm</i> nor <i>Oak</i></p>" + page("Fruit", FRUIT)
    )
    library = Library(tmp_path / "library")
    library.add(folder, item_selector="i")
    (folder / "b.html").write_text("<p><i>Ash</i> or <i>Yew</i> or <i>Fir</i></p>" + page("Wheels", VEHICLES))
    library.add(folder)
    assert library.info().entities == 5
    with pytest.raises(SuchlikeError, match="selector"):
        library.add(folder, item_selector="i[")


def test_an_rdflib_graph_is_a_source(tmp_path):
    graph = rdflib.Graph().parse(data="@prefix : <http://x.test/> . :Ann :likes :Tea . :Bob :likes :Tea .")
    library = Library(tmp_path / "library")
    library.add(graph)
    assert library.add([graph]).unchanged
    assert [row.iri for row in library.expand(["ann"], method="neighbour").members] == ["http://x.test/Bob"]


def test_the_process_pool_builds_the_same_library(library, pages, tmp_path, monkeypatch):
    monkeypatch.setattr(adding, "job_size", lambda total, workers: 1)
    pooled = Library(tmp_path / "pooled")
    pooled.add(pages, workers=2)
    assert len(manifest(pooled)["sources"][0]["segments"]) == 2
    assert pooled.expand(["Apple"]).ranking == library.expand(["Apple"]).ranking


def test_a_missing_seed_is_reported_with_near_spellings(library):
    result = library.expand(["apple", "Cherri"])
    assert [(seed.status, seed.name) for seed in result.seeds] == [("found", "Apple"), ("missing", None)]
    assert result.seeds[1].suggestions == ("Cherry",)
    with pytest.raises(SuchlikeError, match="Did you mean “Cherry”"):
        library.expand(["Cherri"])


def test_top_never_shortens_the_members(library):
    result = library.expand(["Apple", "Pear"], top=1)
    assert (len(result.ranking), len(result.members)) == (1, 4)


def test_a_hundred_seeds(tmp_path):
    stars = [f"Star {chr(65 + n // 26)}{chr(97 + n % 26)}" for n in range(130)]
    library = Library(tmp_path / "library")
    library.add(write_pages(tmp_path / "sky", one=stars[:120], two=stars[10:], other=FRUIT))
    for method in ("auto", "bipartite", "random-walk"):
        assert set(names(library.expand(stars[:100], method=method).ranking)) == set(stars[100:])


def test_names_are_completed(library):
    assert set(library.suggest("pe")) == {"Pear", "Peach"}


def test_a_result_converts_and_stays_text_in_a_notebook(tmp_path):
    library = Library(tmp_path / "library")
    library.add(write_pages(tmp_path / "pages", tags=["Apple", "Pear", "Fig <b>&"]))
    result = library.expand(["Apple", "Pear"])
    assert result.to_pandas()["name"].tolist() == result.to_arrow()["name"].to_pylist() == ["Fig <b>&"]
    assert "Fig &lt;b&gt;&amp;" in result._repr_html_()


@pytest.mark.parametrize(
    ("query", "message"),
    [
        ({"seeds": []}, "at least one seed"),
        ({"seeds": [7]}, "strings"),
        ({"exclude": ["apple"]}, "both a seed and excluded"),
        ({"method": "magic"}, "Choose one of auto"),
        ({"method": "mp-ese"}, "no graph"),
        ({"method": "bipartite", "source": "graph"}, "only the lists"),
        ({"top": 0}, "at least 1"),
        ({"reading": 4}, "no reading 4"),
    ],
)
def test_a_bad_query_names_its_cause(library, query, message):
    with pytest.raises(SuchlikeError, match=message):
        library.expand(**{"seeds": ["Apple"]} | query)
