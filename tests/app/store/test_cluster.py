"""A real Dask scheduler and two workers on loopback."""

import json
import os
import signal
import subprocess
import sys
from dataclasses import replace
from functools import partial
from itertools import count

import pytest

from suchlike import Library, SuchlikeError
from suchlike.extraction.index.partitions import Scratch
from suchlike.store import adding, indexing
from tests.crawler.sites import listing, serving
from tests.samples import FRUIT, VEHICLES, names, write_pages

pytest.importorskip("distributed")
WORDS = [f"orchard{number}" for number in range(100)]
DASK = [sys.executable, "-m", "dask"]
LOOPBACK = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]


@pytest.fixture
def cluster(tmp_path, monkeypatch):
    monkeypatch.setenv("no_proxy", "*")
    file = tmp_path / "scheduler.json"
    quiet = {"stderr": subprocess.DEVNULL, "cwd": tmp_path}
    worker = [*DASK, "worker", "--scheduler-file", file, "--nthreads", "1", "--no-nanny", *LOOPBACK]
    processes = [
        subprocess.Popen([*DASK, "scheduler", "--port", "0", "--scheduler-file", file, *LOOPBACK], **quiet)
    ]
    processes += [subprocess.Popen(worker, **quiet) for _ in range(2)]
    try:
        from distributed import Client

        with Client(scheduler_file=file, timeout=90, set_as_default=False) as client:
            client.wait_for_workers(2, timeout=90)
        yield json.loads(file.read_text())["address"], processes[1:]
    finally:
        for process in processes:
            process.kill()
            process.wait()


@pytest.mark.parametrize(("stage", "tasks_before"), [("Reading", 4), ("Indexing", 10)])
def test_a_library_built_while_a_worker_dies_answers_as_a_local_one(
    cluster, tmp_path, monkeypatch, stage, tasks_before
):
    address, (victim, _) = cluster
    lists = {f"p{n}": [*FRUIT[n % 3 : n % 5 + 3], *(f"{name} {n}" for name in VEHICLES)] for n in range(40)}
    pages = write_pages(tmp_path / "pages", **lists)
    (pages / "grows.nt").write_text(
        "".join(
            f"<http://x.test/{a}> <http://x.test/near> <http://x.test/{b}> .\n" for a in WORDS for b in FRUIT
        )
    )
    (pages / "claims.ttl").write_text(
        "@prefix : <http://x.test/> . @prefix p: <http://www.wikidata.org/prop/> ."
        + "".join(
            f":{name} p:P1 [ <http://www.wikidata.org/prop/statement/P1> :old{name} ] ."
            f":old{name} <http://dbpedia.org/ontology/wikiPageRedirects> :{WORDS[0]} ."
            for name in FRUIT
        )
    )
    local, remote = Library(tmp_path / "local"), Library(tmp_path / "remote")
    local.add(pages)
    monkeypatch.setattr(adding, "job_size", lambda total, workers: 1)
    monkeypatch.setattr(indexing, "BuildContext", partial(indexing.BuildContext, task_rows=150))
    # This process must leave every partition to the workers.
    monkeypatch.setattr(Scratch, "received", None)
    steps = count()

    def kill_midway(progress):
        if progress.stage == stage and next(steps) == tasks_before:
            os.kill(victim.pid, signal.SIGKILL)

    remote.add(pages, cluster=address, progress=kill_midway)

    assert victim.wait() == -signal.SIGKILL
    assert replace(remote.info(), path="", bytes=0) == replace(local.info(), path="", bytes=0)
    assert remote.expand(FRUIT[:2]).ranking == local.expand(FRUIT[:2]).ranking
    assert len(list(remote.path.glob("index/*"))) == len(list(local.path.glob("index/*")))


def test_a_crawl_is_split_by_site(cluster, tmp_path, caplog):
    caplog.set_level("DEBUG", "suchlike")
    library = Library(tmp_path / "library")
    with serving({"/": listing(*FRUIT)}) as grocer, serving({"/": listing(*VEHICLES)}) as garage:
        urls = [f"{grocer.url}/", f"{garage.url}/"]
        report = library.crawl(urls, cluster=cluster[0], delay=0, headers={"X-Key": "secret"})
    assert (report.fetched, report.lists) == (2, 2)
    assert [caplog.messages.count(f"Fetched {url}: HTTP 200") for url in urls] == [1, 1]
    assert {source.name for source in library.info().sources} == set(urls)
    assert set(names(library.expand(["Tram"]).ranking)) == set(VEHICLES) - {"Tram"}
    assert [{seen.headers["X-Key"] for seen in site.log} for site in (grocer, garage)] == [{"secret"}, {None}]


def test_a_bad_address_is_named(tmp_path):
    with pytest.raises(SuchlikeError, match="No Dask scheduler answers at nonsense://x"):
        Library(tmp_path / "library").add(
            write_pages(tmp_path / "pages", fruit=FRUIT), cluster="nonsense://x"
        )
