import io
import sys

import docx
import pyarrow.parquet as pq
import pytest
from reportlab.pdfgen.canvas import Canvas
from typer.main import get_command
from typer.testing import CliRunner

from suchlike import Library
from suchlike.cli import app
from suchlike.crawler import CrawlError, process
from suchlike.extraction.html import parsing
from suchlike.extraction.inputs import Part, ReadOptions
from suchlike.extraction.jobs import ReadJob, run_job
from tests.crawler.sites import links, listing, serving, text
from tests.prose import write_prose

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


COUNTING_CHILD = """
from suchlike.extraction.html import parsing
parser = parsing.LexborHTMLParser
parsing.LexborHTMLParser = lambda *a, **k: print(file=open({log!r}, "a"), flush=True) or parser(*a, **k)
from suchlike.crawler import archive, spider
archive._FILE_BYTES = 1
spider.main()
"""


def as_tables(segment):
    return {path.name: pq.read_table(path).to_pylist() for path in segment.glob("*.parquet")}


def assert_as_if_added(library, scratch):
    """Each segment of the library is what reading one of the WARC files gives."""
    jobs = [ReadJob((Part(warc),), ReadOptions(), True) for warc in library.path.glob("crawls/*/*.warc.gz")]
    expected = [as_tables(run_job(job, scratch).folder) for job in jobs]
    found = [as_tables(segment) for segment in (library.path / "segments").iterdir()]
    assert len(found) == len(expected)
    assert all(tables in found for tables in expected)
    assert not list(library.path.glob("crawls/*/.extracts"))
    assert not library.check().problems


@pytest.mark.parametrize("how", [{"seeds": ["Bosch", "DeWalt"], "delay": 0}, {}])
def test_each_page_is_parsed_once(site, tmp_path, monkeypatch, how):
    log, parser, parsed_here = tmp_path / "parses", parsing.LexborHTMLParser, []
    monkeypatch.setattr(process, "CHILD", [sys.executable, "-P", "-c", COUNTING_CHILD.format(log=str(log))])
    monkeypatch.setattr(parsing, "LexborHTMLParser", lambda *a, **k: parsed_here.append(1) or parser(*a, **k))
    site.pages["/brands/3/"] += links("/Köln?q=a|b&access_token=abc")
    latin = f"<title>Köln</title>{listing('Würth', 'Kärcher', 'Bosch')}<p>Tools are made in many a town."
    site.pages["*"] = text(latin.encode("latin-1"), "text/html; charset=latin-1")
    library = Library(tmp_path / "library")

    assert library.crawl(site.start, **how).fetched == 4

    assert (log.read_text().count("\n"), parsed_here) == (4, [])
    assert_as_if_added(library, tmp_path)


def test_a_killed_or_renewed_crawl_with_seeds_gives_what_its_archive_would(site, tmp_path, monkeypatch):
    last = site.pages["/brands/3/"]
    site.pages["/brands/3/"] = lambda _: last if len(started) > 1 else started[0].kill()
    started, start = [], process.subprocess.Popen
    monkeypatch.setattr(
        process.subprocess, "Popen", lambda *a, **k: started.append(start(*a, **k)) or started[-1]
    )
    library = Library(tmp_path / "library")
    with pytest.raises(CrawlError, match="run it again"):
        library.crawl(site.start, seeds=["Bosch"])
    assert library.crawl(site.start, seeds=["Bosch"], delay=0).resumed
    assert len(members(library)) == 10
    assert_as_if_added(library, tmp_path)

    site.pages["/brands/2/"] = site.pages["/brands/2/"].replace("Festool", "Fein")
    library.crawl(site.start, seeds=["Bosch"], delay=0)
    assert {"Fein", "Festool"} & members(library) == {"Fein"}
    assert_as_if_added(library, tmp_path)


def test_linked_documents_are_read_after_the_pages(site, tmp_path):
    canvas, word = Canvas(pdf := io.BytesIO()), docx.Document()
    for place, name in enumerate(["Oslo", "Bern", "Lima", "Quito"]):
        canvas.drawString(72, 700 - 16 * place, f"• {name}")
    canvas.save()
    for name in ("Mango", "Cherry", "Quince", "Plum"):
        word.add_paragraph(name, style="List Bullet")
    word.save(packed := io.BytesIO())
    site.pages |= {
        "/": links("/cities.pdf", "/fruit.docx", "/broken.pdf", "/brands/3/"),
        "/cities.pdf": text(pdf.getvalue(), "application/pdf"),
        "/fruit.docx": text(packed.getvalue(), "application/force-download"),
        "/broken.pdf": text(pdf.getvalue()[:200], "application/pdf"),
    }
    library = Library(tmp_path / "library")

    report = library.crawl(site.url, sitemaps=False)

    assert site.paths[1:4] == ["/", "/brands/3/", "/cities.pdf"]
    assert (report.fetched, dict(report.skipped.counts)) == (
        4,
        {"an empty page, or a document whose text cannot be read": 1},
    )
    assert {member.name for member in library.expand(["Oslo", "Bern"]).members} == {"Lima", "Quito"}
    assert {member.name for member in library.expand(["Mango", "Plum"]).members} == {"Cherry", "Quince"}
    assert_as_if_added(library, tmp_path)


def test_expand_takes_every_option_of_a_crawl(site):
    def flags(name):
        return {flag for option in get_command(app).commands[name].params for flag in option.opts}

    assert flags("crawl") - flags("expand") == {"urls", "--seed", "-s"}
    arguments = [
        "Bosch",
        "DeWalt",
        "--from",
        site.start,
        "--delay",
        "0",
        "--exclude",
        "/3/",
        "-H",
        "X-Key: k",
    ]
    result = CliRunner().invoke(app, ["expand", *arguments, "-f", "txt", "--verbose"])
    assert ("Hilti" in result.stdout, "Makita" in result.stdout) == (True, False)
    assert f"Fetched {site.start}: HTTP 200" in result.stderr
    assert site.log[-1].headers["X-Key"] == "k"


def test_a_crawl_says_when_its_prose_is_not_searched(tmp_path, monkeypatch):
    monkeypatch.setenv("no_proxy", "*")
    monkeypatch.setattr("suchlike.store.text_plan.MOST_WEB_PROSE", 1000)
    with serving({"/": write_prose(tmp_path / "a.html").read_text("utf-8")}) as served:
        arguments = ["crawl", served.url, "--delay", "0", "--library", str(tmp_path / "library")]
        assert "suchlike add --text" in CliRunner().invoke(app, arguments).stderr
