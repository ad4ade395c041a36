from itertools import product

from suchlike.crawler import Stop
from suchlike.crawler.focus.members import Members
from suchlike.extraction.records import ExtractedList
from tests.crawler.sites import archived_paths, crawl, links, listing

SEEDS = ["Bosch", "Makita", "DeWalt"]
FILLER = ["".join(letters) for letters in product("bdgklmnprs", "aeiou", "lmnrst")]
MAKERS = {
    "drill": [*SEEDS, "Hilti", "Ryobi"],
    "saw": ["Makita", "Hilti", "Festool", "Bosch"],
    "sander": ["Hilti", "Ryobi", "Festool", "Mirka"],
}


def shop():
    """Three hundred idle pages, and three lists that only a remark on another page points to."""
    paths = [f"/read/{word}" for word in FILLER]
    for place, tool in zip((100, 200, 290), MAKERS, strict=True):
        paths.insert(place, f"/read/{tool}-workshop")
    pages = {
        f"/read/{word}": listing(*(f"{word} {kind}" for kind in ("tea", "pie", "jam"))) for word in FILLER
    }
    pages |= {f"/read/{tool}-workshop": listing(*makers) for tool, makers in MAKERS.items()}
    return pages | {
        "/": links("/about", "/index"),
        "/about": "<p>Our workshop swears by Bosch and has no time for Makita.",
        "/index": links(*paths),
    }


def test_lists_of_the_seeds_kind_come_first_and_the_crawl_stops(serve, tmp_path):
    site = serve(shop())
    report = crawl(tmp_path, site.url, seeds=SEEDS)
    assert all(site.paths.index(f"/read/{tool}-workshop") < 30 for tool in MAKERS)
    assert report.stopped == Stop.SET_COMPLETE
    assert report.fetched < 100


def test_a_resumed_crawl_has_not_forgotten_what_it_learned(serve, tmp_path):
    site = serve(shop())
    starts = f"{site.url}/about", f"{site.url}/index"
    crawl(tmp_path, *starts, seeds=SEEDS, sitemaps=False, max_pages=2)
    crawl(tmp_path, *starts, seeds=SEEDS, sitemaps=False, max_pages=5)
    assert archived_paths(tmp_path)[2:] == sorted(f"/read/{tool}-workshop" for tool in MAKERS)


def test_seeds_that_are_nowhere_do_not_stop_the_crawl(serve, tmp_path):
    report = crawl(tmp_path, serve(shop()).url, seeds=["Oslo", "Bern"])
    assert (report.fetched, report.members, report.stopped) == (306, 0, Stop.EXHAUSTED)


def test_a_listing_counts_as_one_list():
    members = Members(SEEDS)
    for names in (["Acme", "Bosch"], ["Corvo", "DeWalt"], ["Mafell", "Makita"], ["Yato", "Zipper"]):
        members.read([ExtractedList(names, [None, None], "list", 1.0, template="t")], listing="first page")
    assert members.most_seeds == 3
    assert set(members.beliefs) == {"acme", "corvo", "mafell", "yato", "zipper"}
