"""Runs of small additions, and the files of the index."""

import os
import subprocess
import sys
from functools import partial
from itertools import count, pairwise

import numpy as np
import pytest

from suchlike import Library
from suchlike.extraction.index.lists import build_list_layer
from suchlike.extraction.index.pages import segment_hashes
from suchlike.extraction.index.partitions import BuildContext
from suchlike.extraction.inputs import Part, ReadOptions
from suchlike.extraction.jobs import ReadJob, run_job
from suchlike.store import indexing
from suchlike.store.manifest import read_manifest
from tests.samples import FRUIT, names, page, write_pages, write_warc

SEEDS = ["Apple", "Pear"]


def orchard(folder, number):
    return write_pages(folder, **{f"Farm {number}": [*FRUIT[: number % 4 + 2], f"Plum {number}", "Fig"]})


def index_of(library):
    return read_manifest(library.path).index


def test_additions_leave_large_layers_alone_and_answer_as_one(tmp_path, monkeypatch):
    monkeypatch.setattr(indexing, "_GROWTH", 2)
    library, built, depths = Library(tmp_path / "library"), {}, set()
    folders = [orchard(tmp_path / f"site{number}", number) for number in range(24)]
    for folder in folders:
        library.add(folder)
        built |= {layer.id: len(layer.segments) for layer in index_of(library).lists}
        depths.add(len(index_of(library).lists))
    assert max(depths) in (3, 4)
    assert sum(built.values()) < 5 * len(folders)
    whole = Library(tmp_path / "whole")
    whole.add(folders)
    assert len(index_of(library).lists) > 1
    assert library.expand(SEEDS).ranking == whole.expand(SEEDS).ranking


def test_a_layer_may_have_pages_and_no_lists_or_one_list_for_many_partitions(tmp_path, monkeypatch):
    monkeypatch.setattr(indexing, "BuildContext", partial(indexing.BuildContext, task_rows=500))
    monkeypatch.setattr(indexing, "_GROWTH", 2)
    stars = [f"Star {number}" for number in range(3000)]
    library = Library(tmp_path / "library")
    library.add(write_pages(tmp_path / "sky", stars=stars))
    (bare := tmp_path / "bare.txt").write_text("Nothing is listed in this sentence, nor in any other.")
    library.add(bare)
    assert len(index_of(library).lists) == 2
    assert set(names(library.expand(stars[:2], top=len(stars)).ranking)) == set(stars[2:])


def test_sites_that_share_segments_are_all_found_stale_at_once(tmp_path):
    def segment(*hosts):
        pages = [(f"http://{host}.test/{next(numbers)}", "2000-01-01", page("Farm", FRUIT)) for host in hosts]
        warc = write_warc(tmp_path / f"{next(numbers)}.warc", pages)
        return run_job(ReadJob((Part(warc),), ReadOptions(), False), tmp_path).folder

    def build(segments, below):
        live = segment_hashes(one.name for one in (*chain, apart, new))
        return build_list_layer(BuildContext(tmp_path), segments, [""] * len(segments), below, live)

    numbers = count()
    chain, apart, new = [segment(a, b) for a, b in pairwise("abcde")], segment("x", "y"), segment("a")
    stale = build([new], [build([*chain, apart], [])])
    assert set(stale) == set(segment_hashes(one.name for one in chain))


def test_a_first_text_is_indexed_at_once_however_well_it_packs(tmp_path, monkeypatch):
    monkeypatch.setattr(indexing, "_QUICK", 0)
    text = tmp_path / "notes.txt"
    text.write_text(
        "We grow apples, pears and plums on the hill behind the old barn, as we always did.\n\n" * 5000
    )
    library = Library(tmp_path / "library")
    library.add(text)
    assert not index_of(library).is_behind


FEW_FILES = """
import resource, sys, suchlike
from suchlike.data import SAMPLES
resource.setrlimit(resource.RLIMIT_NOFILE, (48, 48))
library, results = suchlike.Library(sys.argv[1]), []
for source in (SAMPLES, *sys.argv[2:]):
    library.add(source)
    results.append(library.expand(["Spain", "Italy"]))
"""


@pytest.mark.skipif(os.name != "posix", reason="the limit is set through `resource`")
def test_results_of_several_states_hold_few_files_open(tmp_path):
    more = [orchard(tmp_path / f"site{number}", number) for number in range(2)]
    assert subprocess.run([sys.executable, "-c", FEW_FILES, tmp_path / "library", *more]).returncode == 0


def all_that_counts(library):
    graph = library.indexed().lists
    entities = np.flatnonzero(graph.degrees)
    lists = {
        (tuple(graph.names(graph.members.row(number, "entity"))), graph.weights[number], graph.scope(number))
        for number in np.flatnonzero(graph.weights)
    }
    return lists, set(
        zip(graph.names(entities), graph.degrees[entities], graph.mentions(entities), strict=True)
    )


def test_a_site_that_changes_is_gathered_again_without_the_others(tmp_path, monkeypatch):
    monkeypatch.setattr(indexing, "_GROWTH", 2)

    def archive(name, host, numbers, year):
        pages = {number: page(f"Farm {number}", [*FRUIT[:3], f"Plum {year + number}"]) for number in numbers}
        captures = [(f"http://{host}.test/{number}", f"{year}-01-01", html) for number, html in pages.items()]
        return write_warc(tmp_path / f"{name}.warc", captures)

    library = Library(tmp_path / "library")
    library.add([archive(f"site{number}", f"site{number}", range(6), 2000) for number in range(12)])
    base = index_of(library).lists[0]
    for change in (
        ("more", "site0", [6, 7], 2001),
        ("newer", "site1", range(6), 2010),
        ("newer", "site2", range(6), 2020),
        ("site3", "site3", range(1, 6), 2000),
    ):
        library.add(archive(*change))
        assert index_of(library).lists[0] == base
        whole = Library(tmp_path / f"whole-{change[1]}")
        whole.add(tmp_path.glob("*.warc"))
        assert all_that_counts(library) == all_that_counts(whole)
