import pytest
from typer.testing import CliRunner

from suchlike import Library
from suchlike.cli import app
from suchlike.crawler import CrawlError
from tests.crawler.sites import listing, serving, text

BRANDS = [
    ["Acme", "Bosch", "Corvo", "DeWalt"],
    ["Einhell", "Festool", "Graco", "Hilti"],
    ["Irwin", "Jet", "Knipex", "Makita"],
]


@pytest.fixture
def site(monkeypatch):
    monkeypatch.setenv("no_proxy", "*")
    pages = {
        f"/brands/{number}/": listing(*names)
        + f'<a href="/brands/{number + 1}/">Next page</a>' * (number < 3)
        for number, names in enumerate(BRANDS, 1)
    }
    with serving(pages) as served:
        served.start = f"{served.url}/brands/1/"
        yield served


def members(library):
    return {member.name for member in library.expand(["Bosch", "DeWalt"]).members}


def test_a_listing_becomes_one_list_and_a_new_crawl_replaces_it(site, tmp_path):
    library, stages = Library(tmp_path), set()
    report = library.crawl(site.start, delay=0, progress=lambda progress: stages.add(progress.stage))
    assert (report.fetched, report.lists) == (3, 3)
    assert {"Crawling", "Reading"} <= stages
    assert len(members(library)) == 10

    site.pages["/brands/2/"] = listing("Einhell", "Fein", "Graco", "Hilti")
    del site.pages["/brands/3/"]
    library.crawl(site.start, delay=0)
    assert members(library) == {"Acme", "Corvo", "Einhell", "Fein", "Graco", "Hilti"}

    library.remove(site.start)
    assert not list((tmp_path / "crawls").iterdir())


def test_a_crawl_that_gets_nothing_says_why_and_leaves_nothing(site, tmp_path):
    site.pages["/robots.txt"] = text("User-agent: *\nDisallow: /")
    with pytest.raises(CrawlError, match=r"robots\.txt does not allow"):
        Library(tmp_path).crawl(site.start, delay=0)
    assert not list((tmp_path / "crawls").iterdir())


def test_the_same_crawl_cannot_run_twice_at_once(site, tmp_path):
    with pytest.raises(CrawlError, match="already"):
        Library(tmp_path).crawl(site.start, progress=lambda _: Library(tmp_path).crawl(site.start))


def test_the_command(site, tmp_path):
    (tmp_path / "urls.txt").write_text(f"{site.start}\n{site.url}/missing\n")
    arguments = [
        tmp_path / "urls.txt",
        "--delay",
        "0",
        "-s",
        "Bosch",
        "-H",
        "X-Key: k",
        "--library",
        tmp_path / "lib",
    ]
    result = CliRunner().invoke(app, ["crawl", *map(str, arguments)])
    assert (result.exit_code, result.stdout) == (0, "")
    assert all(
        words in result.stderr for words in ("Fetched 3 pages", "3 lists", "HTTP 404", "Stopped: no pages")
    )
    assert site.log[-1].headers["X-Key"] == "k"


@pytest.mark.parametrize("pages", [1, 2])
def test_a_page_or_two_deep_in_a_site(site, tmp_path, pages):
    library = Library(tmp_path)
    assert library.crawl(site.start, delay=0, max_pages=pages).fetched == pages
    assert {"Acme", "Corvo"} <= members(library)
