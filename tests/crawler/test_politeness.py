import socket
from email.utils import formatdate
from time import time

import pytest

from suchlike.crawler import Stop
from suchlike.crawler.fetch.politeness import retry_after
from tests.crawler.sites import Reply, archived_paths, crawl, links, redirect, skipped, text

RULES = """\ufeffUser-agent: SUCHLIKE
Disallow: /private
Allow: /private/open
Disallow: /*.cgi$

User-agent: *
Disallow: /
"""


def test_robots_rules_hold_for_links_and_redirects(serve, tmp_path):
    home = links("/private/a", "/private/open", "/run.cgi", "/run.cgi?x", "/sneak")
    pages = {"/robots.txt": redirect("/rules"), "/rules": text(RULES), "/sneak": redirect("/private/b")}
    site = serve({"/": home, "*": "<p>x", **pages})
    report = crawl(tmp_path, site.url)
    assert archived_paths(tmp_path) == ["/", "/private/open", "/run.cgi?x"]
    assert skipped(report, "robots.txt does not allow") == 3
    assert not {"/private/a", "/private/b", "/run.cgi"} & set(site.paths)


@pytest.mark.parametrize(("status", "pages"), [(403, 1), (500, 0), (503, 0)])
def test_unavailable_robots_allow_all_and_unreachable_ones_nothing(serve, tmp_path, status, pages):
    site = serve({"/robots.txt": Reply(status=status), "/": "<p>x"})
    report = crawl(tmp_path, site.url)
    assert report.fetched == site.paths.count("/") == pages
    assert skipped(report, "robots.txt cannot be read") == 1 - pages


@pytest.mark.parametrize(("delay", "rules"), [(0.25, ""), (0, "User-agent: *\nCrawl-delay: 0.25")])
def test_requests_keep_their_distance(serve, tmp_path, delay, rules):
    site = serve({"/robots.txt": text(rules), "/": links("/a", "/b", "/c"), "*": "<p>x"})
    assert crawl(tmp_path, site.url, delay=delay, sitemaps=False).fetched == 4
    # A request that is held up shortens the next gap. But no link is sent before its page was asked for.
    assert site.log[-1].time - site.log[site.paths.index("/")].time >= 0.5


def test_retry_after_is_waited_out_and_passing_faults_are_retried(serve, tmp_path):
    replies = iter([Reply(status=429, headers={"Retry-After": "1"}), Reply(status=502), "<p>at last"])
    site = serve({"/": lambda _: next(replies)})
    assert crawl(tmp_path, site.url, sitemaps=False).fetched == 1
    assert site.log[2].time - site.log[1].time >= 1


def test_a_site_that_asks_for_a_long_pause_is_left_until_the_next_run(serve, tmp_path):
    busy = Reply(status=503, headers={"Retry-After": "86400"})
    site = serve({"/": links(*(f"/{number}" for number in range(50))), "*": busy})
    report = crawl(tmp_path, site.url)
    assert (report.fetched, report.stopped) == (1, Stop.UNAVAILABLE)
    assert len(site.log) < 15

    site.pages["*"] = "<p>back"
    report = crawl(tmp_path, site.url)
    assert (report.resumed, report.fetched) == (1, 50)


def test_retry_after_forms():
    assert retry_after(" 120") == 120
    assert 590 < retry_after(formatdate(time() + 600, usegmt=True)) <= 600
    assert retry_after("soon") == retry_after("") == 0


@pytest.mark.parametrize("seeds", [[], ["Oslo"]])
def test_addresses_that_always_fail_do_not_hold_up_the_rest(serve, tmp_path, seeds):
    bad, good = [f"/bad/{letter}" for letter in "abcdefg"], [f"/good/{letter}" for letter in "abc"]
    site = serve({"/": links(*bad, *good), "*": "<p>x"} | dict.fromkeys(bad, Reply(status=503)))
    report = crawl(tmp_path, site.url, delay=0.25, seeds=seeds, sitemaps=False)
    assert (archived_paths(tmp_path), report.stopped) == (["/", *good], Stop.EXHAUSTED)
    assert skipped(report, "HTTP 503") == len(bad)


@pytest.mark.usefixtures("one_at_a_time")
def test_an_address_that_stops_a_run_goes_to_the_back_in_the_next(serve, tmp_path):
    others = [f"/{letter}" for letter in "abcdefgh"]
    busy = Reply(status=503, headers={"Retry-After": "86400"})
    site = serve({"/": links("/busy", *others), "/busy": busy, "*": links("/busy")})
    assert crawl(tmp_path, site.url).stopped == Stop.UNAVAILABLE
    crawl(tmp_path, site.url)
    assert archived_paths(tmp_path) == ["/", *others]


def test_a_site_that_goes_down_is_left_after_a_few_failures(serve, tmp_path):
    replies = iter([links(*(f"/{number}" for number in range(50)))])
    site = serve({"*": lambda _: next(replies, Reply(status=503))})
    assert crawl(tmp_path, site.url, delay=0.25, sitemaps=False).stopped == Stop.UNAVAILABLE
    assert len(set(site.paths)) < 10


def test_a_dead_address_is_not_blamed_on_robots_txt(tmp_path, monkeypatch):
    monkeypatch.setenv("no_proxy", "*")
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        report = crawl(tmp_path, f"http://127.0.0.1:{deaf.getsockname()[1]}/")
    assert list(report.skipped.counts) == ["cannot connect: the connection was refused"]
