"""Crawls of real Wikipedia pages, served as one site on loopback.

    python -m benchmarks.crawl DATA TITLES kill
    python -m benchmarks.crawl DATA TITLES speed
    python -m benchmarks.crawl DATA TITLES focus --gold GOLD

TITLES is a file of tab-separated file names and titles.
"""

import argparse
import os
import random
import re
import signal
import subprocess
import sys
from collections.abc import Callable
from dataclasses import replace
from html import escape, unescape
from pathlib import Path
from statistics import fmean
from tempfile import TemporaryDirectory
from time import perf_counter, sleep
from urllib.parse import quote, unquote

from benchmarks.speed.measuring import children_cpu
from suchlike import Library
from suchlike.crawler import Stop
from suchlike.evaluation import GoldClass, evaluate, read_gold
from suchlike.expansion.errors import QueryError
from tests.crawler.sites import Site, archived, serving

LINKS_PER_INDEX = 50
EVERYTHING = 10_000
_OUTSIDE_LINK = re.compile(r'href="(?:https?:)?//([^"#]*)')

OURS = f"""
import sys, pathlib
from suchlike.crawler import CrawlOptions, CrawlJob, run_crawl
job = CrawlJob.of(sys.argv[1], options=CrawlOptions(delay=0, max_pages={EVERYTHING}))
run_crawl(job, pathlib.Path(sys.argv[2]))
"""
STOCK = """
import pathlib, re, sys, uuid
from scrapy.crawler import CrawlerProcess
from scrapy.linkextractors import LinkExtractor
from scrapy.spiders import CrawlSpider, Rule

class Saver(CrawlSpider):
    name, start_urls = "saver", [sys.argv[1]]
    rules = [Rule(LinkExtractor(allow=re.escape(sys.argv[1])), "save", follow=True)]

    def save(self, response):
        pathlib.Path(sys.argv[2], f"{uuid.uuid4()}.html").write_bytes(response.body)

consoles = {"TELNETCONSOLE_ENABLED": False, "REMOTE_CONTROL_ENABLED": False}
process = CrawlerProcess({"LOG_LEVEL": "ERROR", **consoles})
process.crawl(Saver)
process.start()
"""


def site_pages(data: Path, titles: Path, elsewhere: str | None) -> dict[str, str]:
    """A home page, index pages and the articles. Links off the site go to `elsewhere`, or are removed."""
    files: dict[str, str] = {}
    for file, title in (line.split("\t") for line in titles.read_text().splitlines()):
        files[f"{title} ({file})" if title in files else title] = file
    paths = {title: f"/wiki/{quote(title.replace(' ', '_'))}" for title in sorted(files, key=str.casefold)}

    def relink(link: re.Match[str]) -> str:
        title = unquote(unescape(link[1].removeprefix("en.wikipedia.org/wiki/"))).replace("_", " ")
        if title in paths:
            return f'href="{paths[title]}'
        return f'href="{elsewhere}/{link[1]}' if elsewhere else 'data-unlinked="'

    def menu(links: dict[str, str]) -> str:
        return "<ul>" + "".join(f'<li><a href="{links[text]}">{escape(text)}</a>' for text in links) + "</ul>"

    pages, indexes, order = {}, {}, list(paths)
    for number, start in enumerate(range(0, len(order), LINKS_PER_INDEX), 1):
        indexes[f"Index {number}"] = f"/index/{number}"
        pages[f"/index/{number}"] = menu(
            {title: paths[title] for title in order[start : start + LINKS_PER_INDEX]}
        )
    for title, file in files.items():
        body = _OUTSIDE_LINK.sub(relink, (data / "pages" / "wikipedia" / file).read_text())
        pages[paths[title]] = f"<title>{escape(title)}</title><h1>{escape(title)}</h1>{body}"
    return pages | {"/": menu(indexes)}


def kill(site: Site, scratch: Path, arguments: argparse.Namespace) -> None:
    """Whole crawls, each killed again and again until it ends."""
    chance, kills = random.Random(0), 0
    while kills < arguments.kills:
        folder = scratch / str(kills)
        folder.mkdir()
        site.log.clear()
        while _killed(site, folder, chance.uniform(0.3, 2.5)):
            kills += 1
        urls = [url for url, _ in archived(folder)]
        missing = {site.url + path for path in site.pages} - set(urls)
        repeated = sum(seen.status == 200 for seen in site.log) - len(urls)
        print(f"{kills} kills: {len(urls)} pages, {len(missing)} missing, {len(urls) - len(set(urls))} twice")
        print(f"{repeated} downloads were repeated", flush=True)


def _killed(site: Site, folder: Path, seconds: float) -> bool:
    """SIGKILL goes to the crawler's child process itself, which therefore cannot tidy up."""
    with subprocess.Popen([sys.executable, "-c", OURS, site.url, folder], stderr=subprocess.DEVNULL) as run:
        sleep(seconds)
        for child in Path(f"/proc/{run.pid}/task/{run.pid}/children").read_text().split():
            os.kill(int(child), signal.SIGKILL)
    return run.returncode != 0


def speed(site: Site, scratch: Path, _: argparse.Namespace) -> None:
    """Each time is of a whole process, start-up included."""
    counts: dict[str, Callable[[Path], int]] = {
        "stock": lambda folder: len(list(folder.iterdir())),
        "ours": lambda folder: len(archived(folder)),
    }
    for name, program in (("stock", STOCK), ("ours", OURS)):
        (folder := scratch / name).mkdir()
        cpu, wall = children_cpu(), perf_counter()
        subprocess.run([sys.executable, "-c", program, site.url, folder], check=True)
        cpu, wall, pages = children_cpu() - cpu, perf_counter() - wall, counts[name](folder)
        print(f"{name}: {pages} pages, {pages / wall:.0f} a second, {pages / cpu:.0f} a CPU second")


def focus(site: Site, scratch: Path, arguments: argparse.Namespace) -> None:
    classes = [
        replace(gold, queries=gold.queries[-arguments.queries :]) for gold in read_gold(arguments.gold)
    ]

    def score(library: Library, asked: list[GoldClass]) -> float:
        try:
            return evaluate(library, asked, ["auto"]).mean("auto").map
        except QueryError:
            return 0.0

    # Raising the budget resumes a crawl, so one crawl gives a whole curve.
    library, curve = Library(scratch / "breadth-first"), {}
    for budget in range(100, len(site.pages) + 100, 100):
        pages = library.crawl(site.url, delay=0, max_pages=budget).archived
        curve[pages] = score(library, classes)
    goal = 0.9 * curve[pages]
    needed = min(pages for pages, value in curve.items() if value >= goal)
    print("breadth-first:", ", ".join(f"{pages} pages {value:.3f}" for pages, value in curve.items()))
    print(f"90% of the full crawl's MAP is {goal:.3f}, first reached at {needed} pages")

    results: dict[int, list[tuple[int, float]]] = {budget: [] for budget in arguments.budgets}
    for gold in classes:
        for seeds in gold.queries:
            library, report = Library.temporary(), None
            for budget, found in results.items():
                if report is None or report.stopped is Stop.PAGE_BUDGET:
                    report = library.crawl(site.url, seeds=seeds, delay=0, max_pages=budget)
                found.append((report.archived, score(library, [replace(gold, queries=[seeds])])))
    for budget, found in results.items():
        pages, values = zip(*found, strict=True)
        print(f"focused, budget {budget}: {fmean(pages):.0f} pages on average, MAP {fmean(values):.3f}")


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("data", type=Path)
    parser.add_argument("titles", type=Path)
    parser.add_argument("trial", choices=TRIALS)
    parser.add_argument("--kills", type=int, default=200, help="kill: at least so many")
    parser.add_argument("--gold", type=Path, help="focus: sets-wikipedia.jsonl")
    parser.add_argument("--queries", type=int, default=2, help="focus: each class's last N queries")
    parser.add_argument("--budgets", type=int, nargs="+", default=[450], help="focus: rising page budgets")
    parser.add_argument("--unlink", action="store_true", help="remove the links that leave the site")
    arguments = parser.parse_args()
    with serving({}) as site, serving({}) as elsewhere, TemporaryDirectory() as scratch:
        site.pages = site_pages(arguments.data, arguments.titles, None if arguments.unlink else elsewhere.url)
        TRIALS[arguments.trial](site, Path(scratch), arguments)
        assert not elsewhere.log


TRIALS = {"kill": kill, "speed": speed, "focus": focus}

if __name__ == "__main__":
    main()
