import asyncio
import logging
import os
import random
import resource
import signal
import subprocess
import sys
import time
from threading import Event, Lock

import pytest

from suchlike.crawler import CrawlError, process
from tests.crawler.sites import archived_paths, crawl, links, listing

PAGES = 300
CRAWL = """
import sys, pathlib
from suchlike.crawler import *
job = CrawlJob.of([sys.argv[1]], options=CrawlOptions(delay=float(sys.argv[3])))
run_crawl(job, pathlib.Path(sys.argv[2]))
"""


def tree_page(seen):
    number = int(seen.path[1:] or 0)
    children = (f"/{child}" for child in (2 * number + 1, 2 * number + 2) if child < PAGES)
    return listing(f"Ada {number}", f"Bo {number}", random.Random(number).randbytes(500).hex()) + links(
        *children
    )


EVERY_PATH = sorted(["/", *(f"/{number}" for number in range(1, PAGES))])


@pytest.fixture
def children(monkeypatch):
    started, start = [], subprocess.Popen
    monkeypatch.setattr(subprocess, "Popen", lambda *a, **k: started.append(start(*a, **k)) or started[-1])
    return started


def test_a_killed_crawl_ends_with_every_page_once(serve, tmp_path, children):
    def page(seen):
        with killing:
            if kills and len(site.log) >= kills[0]:
                del kills[0]
                children[-1].kill()
        time.sleep(0.03)
        return tree_page(seen)

    kills, killing = sorted(random.Random(1).sample(range(5, PAGES, 20), 4)), Lock()
    site = serve({"*": page})
    while kills:
        with pytest.raises(CrawlError, match="run it again"):
            crawl(tmp_path, site.url)
    report = crawl(tmp_path, site.url)

    assert archived_paths(tmp_path) == EVERY_PATH
    assert report.resumed > 0
    assert report.resumed + report.fetched == report.archived == PAGES
    assert not list(tmp_path.glob(".*.open"))


@pytest.mark.parametrize("how", [signal.SIGKILL, signal.SIGINT])
def test_the_child_stops_with_its_parent_and_keeps_its_pages(serve, tmp_path, how):
    under_way = Event()
    site = serve({"*": tree_page, "/5": lambda seen: under_way.set() or tree_page(seen)})
    command = [sys.executable, "-c", CRAWL, site.url, tmp_path, "0.5"]
    site.pages["/"] = links("/5", "/1", "/2")
    with subprocess.Popen(command, stderr=subprocess.DEVNULL) as parent:
        assert under_way.wait(60)
        parent.send_signal(how)
    # This would be refused if the orphan still held the folder.
    assert crawl(tmp_path, site.url).resumed > 0
    assert archived_paths(tmp_path) == EVERY_PATH


def test_a_full_disk_is_named_and_loses_nothing(serve, tmp_path, children):
    def fill_disk(seen):
        resource.prlimit(children[-1].pid, resource.RLIMIT_FSIZE, (100_000, 100_000))
        return tree_page(seen)

    site = serve({"/1": fill_disk, "*": tree_page})
    with pytest.raises(CrawlError, match="Cannot write"):
        crawl(tmp_path, site.url)
    del site.pages["/1"]
    crawl(tmp_path, site.url)
    assert archived_paths(tmp_path) == EVERY_PATH


def test_a_lost_archive_file_is_fetched_again(serve, tmp_path):
    site = serve({"/": links("/a"), "/a": "<p>a"})
    crawl(tmp_path, site.url)
    os.truncate(next(tmp_path.glob("*.warc.gz")), 100)
    crawl(tmp_path, site.url)
    assert archived_paths(tmp_path) == ["/", "/a"]


def test_runs_twice_inside_an_event_loop_beside_the_users_own_modules(serve, tmp_path, monkeypatch):
    for name in ("crawler.py", "scrapy.py", "json.py"):
        (tmp_path / name).write_text("raise SystemExit('the wrong module')")
    (tmp_path / "scrapy.cfg").write_text("[settings]\ndefault = crawler\n")
    monkeypatch.chdir(tmp_path)
    site = serve({"/": "<p>x"})

    async def notebook():
        return [crawl(tmp_path / "crawl", site.url).unchanged for _ in range(2)]

    assert asyncio.run(notebook()) == [0, 1]


def test_a_child_that_cannot_start_says_why(tmp_path, monkeypatch):
    monkeypatch.setattr(process, "CHILD", [sys.executable, "-c", "import no_such_module"])
    with pytest.raises(CrawlError, match="no_such_module"):
        crawl(tmp_path, "http://127.0.0.1/")


def test_a_bug_in_the_child_is_raised_with_its_traceback(serve, tmp_path, monkeypatch):
    faulty = "from suchlike.crawler import spider; from suchlike.crawler.fetch import bodies; "
    faulty += "bodies._is_whole = None; spider.main()"
    monkeypatch.setattr(process, "CHILD", [sys.executable, "-P", "-c", faulty])
    with pytest.raises(RuntimeError, match=r"(?s)Traceback.*process_response.*TypeError"):
        crawl(tmp_path, serve({"/robots.txt": "", "/": "<p>x"}).url)


@pytest.mark.parametrize(("level", "lines"), [(logging.WARNING, 0), (logging.INFO, 1), (logging.DEBUG, 2)])
def test_the_child_logs_at_its_parents_level_and_without_secrets(serve, tmp_path, caplog, level, lines):
    caplog.set_level(level, "suchlike")
    site = serve({"/": links("/lost?access_token=abc")})
    crawl(tmp_path, site.url, sitemaps=False)
    assert (
        caplog.messages[::-1]
        == [f"Skipped {site.url}/lost: HTTP 404", f"Fetched {site.url}/: HTTP 200"][:lines]
    )


def test_importing_the_crawler_does_not_import_scrapy():
    check = "import sys, suchlike.crawler; sys.exit('scrapy' in sys.modules or 'numpy' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", check]).returncode == 0


@pytest.mark.parametrize("path", ["/robots.txt", "/a"])
def test_a_crawl_can_be_stopped_while_the_site_hangs(serve, tmp_path, children, path):
    def stop(*_):
        if path in site.paths:
            raise KeyboardInterrupt

    released = Event()
    site = serve({"/": links("/a"), path: lambda _: released.wait(100) and None})
    with pytest.raises(KeyboardInterrupt):
        crawl(tmp_path, site.url, progress=stop, sitemaps=False)
    released.set()
    # The request was neither timed out and sent again, nor ended by killing the child.
    assert (site.paths.count(path), children[-1].returncode) == (1, 0)
