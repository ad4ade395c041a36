"""Crawls that are run again, stopped, or given a secret."""

import gzip
import json
import sqlite3
import zlib
from contextlib import closing
from pathlib import Path
from threading import Event

import brotli
import pytest

from suchlike import Library, SuchlikeError
from suchlike.crawler import CrawlError
from suchlike.extraction.readers.streams import zstd
from suchlike.reports import LossError
from tests.crawler.sites import Reply, archived, links, listing, redirect, serving
from tests.samples import run

PATHS = [f"/{letter}" for letter in "abcdefghijkl"]
MENU = listing(*(f"Department {letter}" for letter in "ABCDEFGHIJKLMNOPQRSTUVWXYZ"))
SECRET = "s3cr3tT0ken99"


def brands(path):
    return [f"{name} {path[1]}" for name in ("Acme", "Bosch", "Corvo")]


@pytest.fixture
def site(monkeypatch):
    monkeypatch.setenv("no_proxy", "*")
    pages = {path: f"<html>{MENU}<h2>Brands</h2>{listing(*brands(path))}</html>" for path in PATHS}
    with serving(pages | {"/": links(*PATHS)}) as served:
        yield served


@pytest.fixture
def library(tmp_path):
    return Library(tmp_path / "library")


def state(library):
    files = {path: path.read_bytes() for path in library.path.rglob("*.warc.gz")}
    return files, sorted(found.items for page in library.documents() for found in page.lists)


def stop_after(pages):
    def progress(step):
        if step.stage != "Crawling" or step.done >= pages:
            raise KeyboardInterrupt

    return progress


OUTAGES = {
    "maintenance": {"*": "<p>Back soon"},
    "maintenance under the menu": {"*": f"{MENU}<p>Back soon"},
    "404 but for the home page": {"/": links(*PATHS)},
    "login": {"/login": "<form>", "*": redirect("/login", 301)},
}


@pytest.mark.parametrize("outage", OUTAGES)
def test_a_renewal_that_would_lose_much_changes_nothing(site, library, outage):
    library.crawl(site.url, delay=0)
    before, pages, site.pages = state(library), site.pages, OUTAGES[outage]
    with pytest.raises(LossError, match="--accept-loss"):
        library.crawl(site.url, delay=0)
    assert state(library) == before
    site.pages = pages
    assert library.crawl(site.url, delay=0).unchanged == len(pages)


def test_an_outage_is_seen_in_a_part_of_a_renewal_and_in_one_that_gets_nothing(site, library):
    library.crawl(site.url, delay=0)
    before, site.pages = state(library), OUTAGES["maintenance"]
    with pytest.raises(LossError):
        library.crawl(site.url, delay=0, max_pages=4)
    with pytest.raises(KeyboardInterrupt):
        library.crawl(site.url, delay=0.2, progress=stop_after(3))
    site.pages = {}
    with pytest.raises(CrawlError, match="HTTP 404"):
        library.crawl(site.url, delay=0, accept_loss=True)
    assert state(library) == before


def test_an_outage_is_seen_when_a_renewal_goes_on(site, library):
    library.crawl(site.url, delay=0)
    library.crawl(site.url, delay=0, max_pages=9)
    before, site.pages = state(library), {}
    with pytest.raises(LossError, match="4 of its 13 pages"):
        library.crawl(site.url, delay=0)
    assert state(library) == before


def test_the_flag_accepts_the_loss(site, library):
    library.crawl(site.url, delay=0)
    site.pages = {path: site.pages[path] for path in ("/", "/a")}
    command = ["crawl", site.url, "--delay", "0", "-l", library.path]
    assert run(*command).returncode == 1
    assert run(*command, "--accept-loss").returncode == 0
    assert (library.info().pages, len(state(library)[0])) == (2, 1)


def test_an_answer_that_breaks_off_leaves_the_old_capture(site, library):
    def bare_deflate(body):
        return zlib.compress(body, wbits=-zlib.MAX_WBITS)

    def two_members(body):
        return gzip.compress(body[:50]) + gzip.compress(body[50:])

    packers = [gzip.compress, two_members, zlib.compress, bare_deflate, brotli.compress, zstd.compress, bytes]
    codings = ["gzip", "gzip", "deflate", "deflate", "br", "zstd", None]
    for path, pack, coding in zip(PATHS, packers, codings, strict=False):
        headers = {"Content-Encoding": coding, "Content-Length": None, "Connection": "close"}
        site.pages[path] = Reply(pack(site.pages[path].encode()), headers=headers)
    assert library.crawl(site.url, delay=0).fetched == len(site.pages)
    before = state(library)
    # Five failures in a row would end a run.
    for paths in (PATHS[:4], PATHS[4:7]):
        whole = dict(site.pages)
        site.pages |= {path: Reply(whole[path].body[:-30], headers=whole[path].headers) for path in paths}
        report = library.crawl(site.url, delay=0)
        assert report.skipped.counts == {"the answer broke off": len(paths)}
        assert state(library) == before
        site.pages = whole


def test_a_stopped_first_crawl_answers_and_goes_on(site, library):
    def stop(_):
        if "/c" in site.paths:
            raise KeyboardInterrupt

    stopped, page = Event(), site.pages["/c"]
    site.pages["/c"] = lambda _: stopped.wait(100) and page
    with pytest.raises(KeyboardInterrupt):
        library.crawl(site.url, progress=stop)
    stopped.set()
    assert library.expand(["Acme a", "Bosch a"]).ranking[0].name == "Corvo a"
    assert "unfinished" in run("info", "-l", library.path).stdout
    assert library.crawl(site.url, delay=0).resumed == 3
    assert [(source.pages, source.unfinished) for source in library.info().sources] == [(13, False)]


def test_a_crawl_is_a_source_from_its_start_and_can_be_removed_once_stopped(site, library):
    def progress(step):
        if step.stage == "Crawling" and step.done:
            with pytest.raises(SuchlikeError, match="being crawled"):
                library.remove(site.url)
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        library.crawl(site.url, delay=0.2, progress=progress)
    library.remove(site.url)
    assert (library.info().sources, list((library.path / "crawls").iterdir())) == ((), [])


def test_a_secret_in_an_address_is_sent_and_neither_shown_nor_kept(site, library):
    def home(seen):
        token = seen.path.partition("=")[2]
        body = links(f"/a;jsessionid={token}", f"/missing?api_key={token}", f"/away?access_token={token}")
        return Reply(gzip.compress(body.encode()), headers={"Content-Encoding": "gzip", "Link": seen.path})

    def page(seen):
        if seen.path.startswith("/away"):
            return redirect(f"ftp://127.0.0.1/?access_token={SECRET}")
        return None if "missing" in seen.path else home(seen) if "/?" in seen.path else MENU

    site.pages, shown = {"*": page}, []
    for token in (SECRET, SECRET + "x"):
        start = f"{site.url.replace('//', f'//ann:{token}@')}/?access_token={token}"
        shown.append(library.crawl(start, delay=0, progress=shown.append))
        assert f"/a;jsessionid={token}" in site.paths
    assert [(source.name, source.pages) for source in library.info().sources] == [(f"{site.url}/", 2)]
    assert "/a" not in site.paths
    for attempt in (library.add, library.remove, library.crawl, lambda url: library.crawl(f"x{url}")):
        with pytest.raises(SuchlikeError) as raised:
            attempt(start.replace("/?", "/missing?"))
        shown.append(str(raised.value))
    assert SECRET not in repr(shown)
    for path in filter(Path.is_file, library.path.rglob("*")):
        assert SECRET.encode() not in path.read_bytes(), path
    (folder,) = (library.path / "crawls").iterdir()
    records = b"".join(gzip.decompress(path.read_bytes()) for path in folder.glob("*.warc.gz"))
    for _, body in archived(folder):
        records = records.replace(body, b"")
    assert SECRET.encode() not in records
    assert library.remove(start) == [f"{site.url}/"]


def test_a_crawl_of_format_1_hides_its_token_and_is_renewed_in_place(site, library):
    start = f"{site.url}/?access_token={SECRET}"
    site.pages[f"/?access_token={SECRET}"] = site.pages["/"]
    library.crawl(start, delay=0)
    stored = json.loads((library.path / "suchlike.json").read_text())
    (source,) = stored["sources"]
    folder = (library.path / "crawls" / source["crawl"]).rename(library.path / "crawls" / "old")
    old = {"name": start, "segments": source["segments"], "options": source["options"], "crawl": "old"}
    (library.path / "suchlike.json").write_text(json.dumps(stored | {"format": 1, "sources": [old]}))
    with closing(sqlite3.connect(folder / ".state.sqlite")) as database:
        database.executescript(
            f"UPDATE captures SET url = '{start}' WHERE needs_secret;"
            "ALTER TABLE captures DROP COLUMN nofollow;"
            "ALTER TABLE captures DROP COLUMN needs_secret; PRAGMA user_version = 1"
        )
    assert SECRET not in repr(library.info())
    assert library.crawl(start, delay=0).unchanged == 13
    assert [source.pages for source in library.info().sources] == [13]
    assert SECRET not in (library.path / "suchlike.json").read_text()
