import json
import re
import time
from urllib.parse import parse_qs, urlsplit

import pytest

from suchlike import Library
from suchlike.crawler import CrawlError, Stop
from tests.crawler import wiki
from tests.crawler.sites import Reply, archived, archived_paths, crawl, links, listing, skipped, text

SEEDS = ["Oslo", "Bern", "São Paulo"]
ARTICLES = {
    "Cities": ["Oslo", "Bern", "São Paulo", "Lima", "Quito", "Accra"],
    "More cities": ["Lima", "Quito", "Accra", "Hanoi", "Dakar"],
    "Fruit": ["Apple", "Mango", "Cherry", "Quince"],
}


def parameters(seen):
    return {name: value for name, (value,) in parse_qs(urlsplit(seen.path).query).items()}


def searxng(find):
    """Answers as SearXNG's Search API documents: GET /search with q, and 403 for a format that is off.

    Its limiter answers 429 to a request that lacks a browser's headers.
    """

    def answer(seen):
        asked = parameters(seen)
        if urlsplit(seen.path).path != "/search" or asked.get("format") != "json":
            return Reply(status=403)
        if not seen.headers["Accept-Language"] or "text/html" not in seen.headers["Accept"]:
            return Reply(status=429)
        results = [
            {"url": url, "title": "", "content": ""} for url in find(re.findall('"(.*?)"', asked["q"]))
        ]
        return text(json.dumps({"query": asked["q"], "results": results}), "application/json")

    return {"/robots.txt": text("User-agent: *\nDisallow: /*?*q=*"), "*": answer}


@pytest.mark.skipif(not wiki.IS_INSTALLED, reason="needs Debian's mediawiki, php-cli and php-sqlite3")
def test_a_real_mediawiki_is_searched_again_with_new_members(tmp_path, monkeypatch):
    monkeypatch.setenv("no_proxy", "*")
    articles = {title: "".join(f"* {name}\n" for name in names) for title, names in ARTICLES.items()}
    with wiki.mediawiki(tmp_path, articles) as url:
        report = crawl(tmp_path / "crawl", seeds=SEEDS, web=True, search=f"{url}/api.php")
    titles = {re.split("[/=]", url)[-1] for url, _ in archived(tmp_path / "crawl")}
    assert titles == {"Cities", "More_cities"}
    assert report.stopped == Stop.SET_COMPLETE


def test_searxng_hits_are_fetched_with_their_listings_but_not_their_links(serve, tmp_path):
    def find(names):
        found = (title for title, held in ARTICLES.items() if all(name.title() in held for name in names))
        return [f"{site.url}/{title}" for title in found]

    site = serve({f"/{title}".replace(" ", "%20"): listing(*names) for title, names in ARTICLES.items()})
    site.pages["/Cities"] += links("/Fruit") + '<a href="/Cities?page=2">Next</a>'
    site.pages["/Cities?page=2"] = listing("Rome", "Riga", "Baku")
    engine = serve(searxng(find))
    report = crawl(tmp_path, seeds=SEEDS, web=True, search=engine.url)
    assert archived_paths(tmp_path) == ["/Cities", "/Cities?page=2", "/More%20cities"]
    assert parameters(engine.log[0])["q"] == '"Oslo" "Bern" "São Paulo"'
    assert report.searches == len(engine.log)


def test_seeds_stay_on_the_machine_without_the_flag(serve, tmp_path):
    site, engine = serve({"/": listing(*ARTICLES["Cities"])}), serve({})
    crawl(tmp_path, site.url, seeds=SEEDS, search=engine.url)
    assert not engine.log
    assert not any("Oslo" in f"{seen.path} {seen.headers}" for seen in site.log)


def test_a_public_search_cannot_lead_to_a_private_address(serve, serve_public, tmp_path):
    inside = serve({})
    engine = serve_public(searxng(lambda _: [inside.url, "file:///etc/hostname"]))
    assert skipped(crawl(tmp_path, seeds=SEEDS, web=True, search=engine.url), "private address") == 1
    assert not inside.log


def test_a_lagging_wiki_is_asked_again_later(serve, tmp_path):
    lag = Reply('{"error": {"code": "maxlag"}}', headers={"Retry-After": "1", "X-Database-Lag": "7"})
    replies = iter([lag, text('{"batchcomplete": true}', "application/json")])
    api = serve({"*": lambda _: next(replies)})
    assert crawl(tmp_path, seeds=["Oslo"], web=True, search=f"{api.url}/w/api.php").searches == 1
    assert parameters(api.log[0])["maxlag"] == "5"
    assert api.log[1].time - api.log[0].time >= 1


@pytest.mark.parametrize(
    ("reply", "remedy"),
    [(Reply(status=403), "search.formats"), (Reply(status=429), "limiter"), ("<p>a page", "api.php")],
)
def test_a_search_that_cannot_work_says_what_to_do(serve, tmp_path, reply, remedy):
    with pytest.raises(CrawlError, match=remedy):
        crawl(tmp_path, seeds=SEEDS, web=True, search=serve({"*": reply}).url)


def test_a_search_that_is_too_busy_is_asked_again(serve, tmp_path):
    site = serve({"/": listing(*ARTICLES["Cities"])})
    busy = {"error": {"code": "cirrussearch-too-busy-error", "info": "Search is currently too busy."}}
    replies = iter([busy, {"query": {"pages": [{"fullurl": site.url}]}}])
    api = serve({"*": lambda _: text(json.dumps(next(replies, {})), "application/json")})
    assert crawl(tmp_path, seeds=["Oslo"], web=True, search=f"{api.url}/w/api.php").fetched == 1
    assert api.paths[0] == api.paths[1]


def test_engines_that_do_not_answer_are_named_as_the_cause(serve, tmp_path):
    silent = {"results": [], "unresponsive_engines": [["somesearch", "CAPTCHA"]]}
    engine = serve({"*": text(json.dumps(silent), "application/json")})
    with pytest.raises(CrawlError, match="somesearch: CAPTCHA"):
        Library(tmp_path).crawl(seeds=["Oslo"], web=True, search=engine.url, delay=0)
    assert len(engine.log) == 3


def test_a_public_wiki_gets_ten_requests_a_minute_unless_there_is_a_contact(serve_public, tmp_path):
    def answer(seen):
        path = f"/{len(api.log)}"
        site.pages[path] = listing(*seeds, *(f"Town {path[1:]}-{number}" for number in range(9)))
        return text(json.dumps({"query": {"pages": [{"fullurl": site.url + path}]}}), "application/json")

    seeds = [*SEEDS, "Lima"]
    site, api = serve_public({}), serve_public({"*": answer})
    how = {"seeds": seeds, "web": True, "search": f"{api.url}/w/api.php"}

    def stop_when_idle(*_):
        if len(api.log) > 10 or (len(api.log) == 10 and time.monotonic() - api.log[-1].time > 2):
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        crawl(tmp_path / "anonymous", progress=stop_when_idle, **how)
    assert len(api.log) == 10
    assert crawl(tmp_path / "named", headers={"From": "ann@example.org"}, **how).searches > 10
