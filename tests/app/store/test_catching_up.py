"""All that can befall a library whose index has been left behind."""

import errno
import shutil
from concurrent.futures import ThreadPoolExecutor
from unittest.mock import Mock

import pytest
from filelock import FileLock

from suchlike import Library, SuchlikeError
from suchlike.extraction.index import partitions
from suchlike.store import indexing
from suchlike.store.manifest import read_manifest
from tests.app.store.test_indexing import index_of, orchard
from tests.crawler.sites import listing, serving
from tests.samples import VEHICLES, names

FARMS = ["Farm 1", "Farm 2"]


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    folder = tmp_path_factory.mktemp("grown") / "site"
    for number in range(14):
        orchard(folder, number)
    return folder


@pytest.fixture(scope="module")
def left_behind(site):
    """A site that has gained two pages, each added by itself."""
    library = Library(site.with_name("library"))
    library.add(site / f"Farm {number}.html" for number in range(12))
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(indexing, "_QUICK", 0)
        for number in (12, 13):
            assert "next query" in library.add(site / f"Farm {number}.html").notes[0]
    assert index_of(library).is_behind
    return library.path


@pytest.fixture
def behind(left_behind, tmp_path):
    return Library(shutil.copytree(left_behind, tmp_path / "library"))


@pytest.fixture(scope="module")
def answer(site):
    whole = Library(site.with_name("whole"))
    whole.add(site)
    ranking = whole.expand(FARMS).ranking
    assert "Farm 13" in names(ranking)
    return ranking


def fill_disk(monkeypatch, folder):
    """Each file of arrays under `folder` breaks off."""
    write_layer = partitions.write_layer

    def write(path, arrays):
        if path.is_relative_to(folder):
            path.write_bytes(b"half")
            raise OSError(errno.ENOSPC, "No space left on device")
        write_layer(path, arrays)

    monkeypatch.setattr(partitions, "write_layer", write)


def test_the_first_queries_gather_the_site_s_sets_again(behind, answer):
    with ThreadPoolExecutor() as pool:
        rankings = list(pool.map(lambda _: Library(behind.path).expand(FARMS).ranking, range(3)))
    assert rankings == [answer] * 3
    assert not index_of(behind).is_behind


@pytest.mark.parametrize("obstacle", ["read-only", "full"])
def test_so_does_one_that_cannot_write_to_the_library(behind, answer, monkeypatch, obstacle):
    before = sorted(behind.path.rglob("[!.]*"))
    if obstacle == "full":
        fill_disk(monkeypatch, behind.path)
    else:
        monkeypatch.setattr(FileLock, "acquire", Mock(side_effect=PermissionError(errno.EACCES, "Denied")))
    assert behind.expand(FARMS).ranking == answer
    assert sorted(behind.path.rglob("[!.]*")) == before


def test_with_no_room_anywhere_a_query_says_so(behind, monkeypatch):
    fill_disk(monkeypatch, behind.path.anchor)
    with pytest.raises(SuchlikeError, match="free space"):
        behind.expand(FARMS)


@pytest.mark.parametrize(
    "action",
    [Library.check, lambda one: one.add([], languages=["fr"]), lambda one: one.add([], text=True)],
    ids=["check", "languages", "text"],
)
def test_a_check_and_new_settings_never_wait(behind, answer, action):
    action(behind)
    assert not index_of(behind).is_behind
    assert names(behind.expand(FARMS).members) == [one.name for one in answer if one.in_set]


def test_removing_never_waits(behind, site):
    behind.remove(site / "Farm 3.html")
    assert not index_of(behind).is_behind
    assert not any(b"Plum 3" in path.read_bytes() for path in behind.path.glob("index/*/*"))


def test_a_crawl_and_the_additions_before_it_are_all_found(behind):
    with serving({"/": listing(*VEHICLES)}) as garage:
        behind.crawl(garage.url, delay=0)
    assert "Farm 13" in names(behind.expand(FARMS).ranking)
    assert set(VEHICLES[2:]) <= set(names(behind.expand(VEHICLES[:2]).ranking))


def scramble(path):
    content = path.read_bytes()
    path.write_bytes(content[:4] + b"\xff" * 200 + content[204:])


@pytest.mark.parametrize("harm", [scramble, lambda path: path.unlink()], ids=["scrambled", "missing"])
@pytest.mark.parametrize("table", ["pages", "lists", "snippets"])
def test_a_damaged_segment_is_called_that_and_can_be_mended(behind, site, answer, table, harm):
    (farm,) = (one for one in read_manifest(behind.path).sources if one.name.endswith("Farm 13.html"))
    harm(farm.segments[0].folder(behind.path) / f"{table}.parquet")
    with pytest.raises(SuchlikeError, match="suchlike check"):
        behind.expand(FARMS)
    (problem,) = behind.check().problems
    assert "Farm 13.html again" in problem.message
    behind.add(site / "Farm 13.html")
    assert behind.expand(FARMS).ranking == answer
