from itertools import product

import pytest

from suchlike.crawler import Stop
from suchlike.crawler.focus.members import FoundMembers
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


@pytest.mark.usefixtures("one_at_a_time")
def test_lists_of_the_seeds_kind_come_first_and_the_crawl_stops(serve, tmp_path):
    site = serve(shop())
    report = crawl(tmp_path, site.url, seeds=SEEDS)
    assert all(site.paths.index(f"/read/{tool}-workshop") < 30 for tool in MAKERS)
    assert report.stopped == Stop.SET_COMPLETE
    assert report.fetched < 100


@pytest.mark.usefixtures("one_at_a_time")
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
    members = FoundMembers(SEEDS)
    for names in (["Acme", "Bosch"], ["Corvo", "DeWalt"], ["Mafell", "Makita"], ["Yato", "Zipper"]):
        members.read([ExtractedList(names, [None, None], "list", 1.0, template="t")], listing="first page")
    assert members.most_seeds == 3
    assert set(members.beliefs) == {"acme", "corvo", "mafell", "yato", "zipper"}


@pytest.mark.parametrize("place", ["<h1>{}</h1><p>Power: mains", "<h1>A tool</h1><p>Maker: {}"])
@pytest.mark.usefixtures("one_at_a_time")
def test_once_the_seeds_are_titles_or_fields_the_pages_like_theirs_are_fetched(serve, tmp_path, place):
    """No page lists the seeds, and there are more pages like theirs than a crawl's patience."""
    makers = [*SEEDS, *(f"{word.title()}tec" for word in FILLER[:100])]
    like = {f"/tools/{name.lower()}": place.format(name) for name in makers}
    idle = {f"/read/{word}": f"<h1>On {word}</h1><p>Nothing much." for word in FILLER}
    paths = sorted([*like, *idle], key=lambda path: path[::-1])
    site = serve(like | idle | {"/": "".join(f'<a href="{path}">more</a> ' for path in paths)})
    report = crawl(tmp_path, site.url, seeds=SEEDS)
    assert set(like) <= set(site.paths[:130])
    assert report.stopped == Stop.SET_COMPLETE
    assert report.fetched < 200
