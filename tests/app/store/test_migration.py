import errno
import json
import shutil
from pathlib import Path

import pyarrow.parquet as pq
import pytest

from suchlike import Library, SuchlikeError
from suchlike.store import indexing
from suchlike.store.transaction import refresh_index
from tests.crawler.sites import links, serving
from tests.samples import names, run

FORMAT_1 = Path(__file__).parents[2] / "fixtures/format-1/library.tar.xz"
CAPITALS = {"Norway": "Oslo", "Spain": "Madrid", "Italy": "Rome", "Kenya": "Nairobi", "Peru": "Lima"}
PAGES = {f"/{land}.html": f"<html><h1>{land}</h1><p>Capital: {city}" for land, city in CAPITALS.items()}


def as_format_1(root):
    for path in root.glob("segments/*/snippets.parquet"):
        path.unlink()
    for path in root.glob("segments/*/pages.parquet"):
        pq.write_table(pq.read_table(path).drop_columns("is_renewable"), path)
    for path in root.glob("segments/*/files.json"):
        path.write_text(json.dumps(json.loads(path.read_bytes()) | {"extractor": 1, "rows": None}))
    manifest = json.loads((root / "suchlike.json").read_bytes())
    for source in manifest["sources"]:
        for segment in source["segments"]:
            del segment["snippets"]
    (root / "suchlike.json").write_text(json.dumps(manifest | {"format": 1, "index": {"version": 2}}))
    return Library(root)


@pytest.fixture
def crawled(tmp_path):
    with serving(PAGES | {"/": links(*PAGES)}) as site:
        Library(tmp_path / "library").crawl(site.url, delay=0)
    return as_format_1(tmp_path / "library")


def test_an_old_crawl_gains_site_sets_from_its_own_archive(crawled):
    assert "Lima" in names(crawled.expand(["Oslo", "Rome"]).ranking)
    assert not crawled.info().sources[0].lacks_site_sets
    assert crawled.check().problems == []


def test_an_old_crawl_whose_archive_is_gone_stays_as_it_was(crawled):
    shutil.rmtree(crawled.path / "crawls")
    (source,) = crawled.info().sources
    assert (source.pages, source.lacks_site_sets) == (6, True)


def test_info_says_which_old_sources_would_gain_by_being_added_again(tmp_path):
    (folder := tmp_path / "lands").mkdir()
    for path, html in PAGES.items():
        (folder / path[1:]).write_text(html)
    (tmp_path / "names.csv").write_text("Land,Capital\nChile,Santiago\nMali,Bamako\nFiji,Suva\n")
    Library(tmp_path / "library").add([folder, tmp_path / "names.csv"])
    library = as_format_1(tmp_path / "library")
    assert [source.lacks_site_sets for source in library.info().sources] == [True, False]
    assert run("info", "-l", library.path).stdout.count("add it again") == 1
    library.add(folder)
    assert not any(source.lacks_site_sets for source in library.info().sources)
    assert "Lima" in names(library.expand(["Oslo", "Rome"]).ranking)


def test_the_library_that_the_last_release_wrote_is_told_apart_too(tmp_path):
    shutil.unpack_archive(FORMAT_1, tmp_path, filter="data")
    assert [one.lacks_site_sets for one in Library(tmp_path).info().sources] == [
        one.pages > 0 for one in Library(tmp_path).info().sources
    ]


def test_an_upgrade_that_is_stopped_leaves_the_library_as_the_last_release_wrote_it(tmp_path):
    shutil.unpack_archive(FORMAT_1, tmp_path, filter="data")
    before = {path: path.read_bytes() for path in tmp_path.rglob("[!.]*.*")}

    def stop(progress):
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        refresh_index(tmp_path, stop)
    assert {path: path.read_bytes() for path in tmp_path.rglob("[!.]*.*")} == before


def test_an_upgrade_clears_what_an_earlier_try_left_and_what_it_leaves_itself(tmp_path, monkeypatch):
    shutil.unpack_archive(FORMAT_1, tmp_path, filter="data")
    before = sorted(tmp_path.glob("*/*"))
    (tmp_path / "index/scratch-of-a-killed-build").mkdir()

    def fill_disk(folder):
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(indexing, "seal", fill_disk)
    with pytest.raises(SuchlikeError, match="free space"):
        Library(tmp_path).check()
    assert sorted(tmp_path.glob("*/*")) == before
