"""Killed writers, full disks, rival writers and damaged files."""

import json
import os
import resource
import shutil
import signal
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pyarrow as pa
import pytest
from filelock import FileLock

from suchlike import Library, SuchlikeError
from suchlike.store import transaction
from tests.samples import FRUIT, VEHICLES, names, run, write_pages

# Runs the command once for each file operation that it makes, killing it there. Forking saves the imports.
KILL_AT_EVERY_STEP = """
import itertools, os, shutil, signal, sys
import suchlike.store.adding, suchlike.store.removing, suchlike.extraction.html
start, work, method, source = sys.argv[1:]
for step in itertools.count():
    shutil.copytree(start, f"{work}/{step}")
    if not os.fork():
        steps = itertools.count()
        def watch(event, arguments):
            writes = event == "open" and "w" in str(arguments[1]) and "index/" not in str(arguments[0])
            if writes or event in ("os.rename", "os.mkdir", "os.rmdir"):
                if next(steps) == step:
                    os.kill(os.getpid(), signal.SIGKILL)
        sys.addaudithook(watch)
        getattr(suchlike.Library(f"{work}/{step}"), method)(source)
        os._exit(0)
    if not os.WIFSIGNALED(os.wait()[1]):
        break
"""


@pytest.fixture
def fruit(tmp_path):
    return write_pages(tmp_path / "fruit", fruit=FRUIT)


@pytest.fixture
def vehicles(tmp_path):
    return write_pages(tmp_path / "vehicles", vehicles=VEHICLES)


@pytest.fixture
def library(tmp_path, fruit):
    library = Library(tmp_path / "library")
    library.add(fruit)
    return library


def folders(library):
    return len(list(library.path.glob("*/*"))) + len(list(library.path.glob(".*.new")))


@pytest.mark.parametrize("method", ["add", "remove"])
def test_a_kill_at_any_step_leaves_the_old_state_or_the_new(library, vehicles, tmp_path, method):
    if method == "remove":
        library.add(vehicles)
    script = [sys.executable, "-c", KILL_AT_EVERY_STEP, library.path, tmp_path / "work", method, vehicles]
    subprocess.run(script, check=True)
    getattr(library, method)(vehicles)
    seen = set()
    for killed in map(Library, (tmp_path / "work").iterdir()):
        seen.add(entities := killed.info().entities)
        assert set(names(killed.expand(["Apple"]).ranking)) == set(FRUIT[1:])
        if method == "remove" and entities == len(FRUIT):
            with pytest.raises(SuchlikeError, match="no source"):
                killed.remove(vehicles)
        else:
            getattr(killed, method)(vehicles)
        assert (killed.info().entities, folders(killed)) == (library.info().entities, folders(library))
    assert seen == {len(FRUIT), len(FRUIT + VEHICLES)}


@pytest.mark.parametrize("room", [0, 200, 1500, 20_000])
def test_a_full_disk_loses_nothing(library, tmp_path, room):
    many = write_pages(tmp_path / "many", stars=[f"Star number {number}" for number in range(5000)])
    before = folders(library)

    def shrink_disk():
        signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
        resource.setrlimit(resource.RLIMIT_FSIZE, (room, room))

    done = run("add", many, "-l", library.path, preexec_fn=shrink_disk)
    assert (done.returncode, len(done.stderr.splitlines())) == (1, 1)
    assert "free space" in done.stderr
    assert (library.info().entities, folders(library)) == (len(FRUIT), before)


def test_a_second_writer_waits_and_then_is_told(library, vehicles, monkeypatch):
    monkeypatch.setattr(transaction, "_WAIT_SECONDS", 0.1)
    stages = []
    with FileLock(library.path / ".lock"), ThreadPoolExecutor() as pool:
        refusal = pool.submit(
            library.add, vehicles, progress=lambda step: stages.append(step.stage)
        ).exception()
    assert "still writing" in str(refusal)
    assert stages == ["Waiting for another writer"]


def test_two_writers_lose_nothing(tmp_path, fruit, vehicles):
    with ThreadPoolExecutor() as pool:
        runs = list(pool.map(lambda source: run("add", source, "-l", tmp_path / "new"), (fruit, vehicles)))
    assert [done.returncode for done in runs] == [0, 0]
    assert Library(tmp_path / "new").info().pages == 2


def test_queries_during_writes_see_one_state_or_the_other(library, fruit):
    states, answers = (FRUIT, ["Apple", "Fig", "Date"]), set()
    finished, answered = threading.Event(), threading.Event()

    def ask():
        while not finished.is_set():
            answers.add(frozenset(names(Library(library.path).expand(["Apple"]).ranking)))
            answered.set()

    with ThreadPoolExecutor() as pool:
        reader = pool.submit(ask)
        try:
            for number in range(1, 9):
                library.add(write_pages(fruit, fruit=states[number % 2]))
                # The first answer may be to a query from before this write.
                for _ in range(2):
                    answered.clear()
                    assert answered.wait(60), reader.exception(0)
        finally:
            finished.set()
        reader.result()
    assert answers == {frozenset(state[1:]) for state in states}


@pytest.mark.parametrize("harm", [os.remove, lambda path: path.write_bytes(path.read_bytes()[:-9])])
@pytest.mark.parametrize("pattern", ["index/*/arrays.bin", "suchlike.json"])
def test_check_mends_the_index_and_the_manifest(library, fruit, pattern, harm):
    shutil.rmtree(fruit)
    harm(next(library.path.glob(pattern)))
    library = Library(library.path)
    with pytest.raises(SuchlikeError, match="suchlike check"):
        library.expand(["Apple"])
    report = library.check()
    assert (len(report.repaired), report.problems) == (1, [])
    assert set(names(library.expand(["Apple"]).ranking)) == set(FRUIT[1:])


def test_a_damaged_segment_is_named_and_adding_its_source_mends_it(library, fruit):
    segment = next(library.path.glob("segments/*/lists.parquet"))
    segment.write_bytes(segment.read_bytes()[::-1])
    for _ in range(2):
        (problem,) = library.check().problems
        assert f"add {fruit} again" in problem.message
    library.add(fruit)
    assert library.check(rebuild=True).problems == []
    assert library.info().entities == len(FRUIT)


def test_a_missing_segment_file_never_passes_for_an_empty_one(library, vehicles):
    next(library.path.glob("segments/*/lists.parquet")).unlink()
    with pytest.raises(SuchlikeError, match="suchlike check"):
        library.add(vehicles)


def test_a_newer_format_is_refused_by_name(library, vehicles):
    (library.path / "suchlike.json").write_text(json.dumps({"format": 99}))
    for attempt in (library.info, library.check, lambda: library.add(vehicles)):
        with pytest.raises(SuchlikeError, match="format 99, from a newer Suchlike"):
            attempt()


def test_a_library_of_format_1_opens_whole(tmp_path):
    shutil.unpack_archive(
        Path(__file__).parents[2] / "fixtures/format-1/library.tar.xz", tmp_path, filter="data"
    )
    library = Library(tmp_path)
    info = library.info()
    assert (len(info.sources), info.pages, info.facts) == (2, 2, 3)
    assert set(names(library.expand(["Apple", "Pear"], source="lists").ranking)) == {"Plum", "Cherry"}
    assert names(library.expand(["Apple", "Pear"], source="graph").members) == ["Quince"]
    records = [record for page in library.documents() for found in page.lists for record in found.records]
    assert ("Apple", "http://a.test/Apple", {"Crop": "5 kg"}) in [
        (r.name, r.link, r.attributes) for r in records
    ]
    assert library.check(rebuild=True).problems == []


def test_an_error_of_arrows_on_whole_segments_is_not_called_damage(tmp_path, monkeypatch):
    def fail(*arguments):
        raise pa.ArrowInvalid("Invalid UTF8 sequence in input")

    monkeypatch.setattr("suchlike.extraction.index.lists.reading.find_site_sets", fail)
    with pytest.raises(pa.ArrowInvalid):
        Library(tmp_path / "new").add(write_pages(tmp_path / "pages", fruit=FRUIT))
