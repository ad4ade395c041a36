import calendar
import gzip
import re
import time
from datetime import datetime
from itertools import count
from random import Random
from zlib import crc32

import pytest

from suchlike.crawler import Stop
from suchlike.crawler.parsing import says_nofollow
from tests.crawler.sites import (
    Reply,
    archived,
    archived_paths,
    crawl,
    links,
    listing,
    redirect,
    skipped,
    text,
)


def sitemap(kind, *urls):
    entries = "".join(f"<{kind}><loc>{url}</loc></{kind}>" for url in urls)
    root = "urlset" if kind == "url" else "sitemapindex"
    return (
        f'<?xml version="1.0"?><{root} xmlns="http://www.sitemaps.org/schemas/sitemap/0.9">{entries}</{root}>'
    )


def test_archives_each_page_in_scope_once_and_counts_the_rest(serve, tmp_path):
    secret = tmp_path / "secret.html"
    secret.write_text("<p>not for the archive")
    other = serve({"*": "<p>other"})
    site = serve(
        {
            "/a": links("/", "b#top", "/b?utm_source=x", "/Köln am Rhein"),
            "/b": Reply(gzip.compress(b"<p>packed"), headers={"Content-Encoding": "gzip"}),
            "/K%C3%B6ln%20am%20Rhein": '<meta http-equiv="Refresh" content="0; URL=/c">',
            "/c": '<base href="/deep/"><iframe src="d"></iframe>',
            "/deep/d": "<p>framed",
            "/old": redirect("/a", 301),
            "/away": redirect(other.url),
            "/local": redirect(secret.as_uri()),
            "/loop": redirect("/loop"),
            "/picture": text("GIF89a", "image/gif"),
            "/huge": Reply(headers={"Content-Length": 1 << 30}),
            "/bomb": Reply(gzip.compress(b" " * (40 << 20), 1), headers={"Content-Encoding": "gzip"}),
            "/nested": "<div>" * 100_000,
        }
    )
    odd = (secret.as_uri(), "data:text/html,x", "ftp://127.0.0.1/", "s3://a/b", "http://[bad", other.url)
    failing = (
        "/missing",
        "/away",
        "/local",
        "/loop",
        "/picture",
        "/x.zip",
        "/huge",
        "/bomb",
        "/nested",
        "/logout",
    )
    site.pages["/"] = links("/a", "/old", *odd, *failing)

    report = crawl(tmp_path / "crawl", site.url)

    assert archived_paths(tmp_path / "crawl") == ["/", "/K%C3%B6ln%20am%20Rhein", "/a", "/b", "/c", "/deep/d"]
    assert (f"{site.url}/b", b"<p>packed") in archived(tmp_path / "crawl")
    assert (report.fetched, report.archived, report.stopped) == (6, 6, Stop.EXHAUSTED)
    assert not other.log
    assert not {"/x.zip", "/logout"} & set(site.paths)
    reasons = {
        "404": 1,
        "another site": 2,
        "other than a web": 1,
        "too many": 1,
        "not a web page": 2,
        "larger": 2,
    }
    assert {words: skipped(report, words) for words in reasons} == reasons
    assert skipped(report, "nested") == 1
    assert all(seen.headers["User-Agent"].startswith("Suchlike/") for seen in site.log)


def test_patterns_and_depth(serve, tmp_path):
    site = serve({"/": links("/shop/a", "/shop/a?sort=1", "/blog"), "/shop/a": links("/shop/b"), "*": "<p>x"})
    report = crawl(tmp_path, site.url, include="/shop/", exclude=["sort="], max_depth=1)
    assert archived_paths(tmp_path) == ["/", "/shop/a"]
    assert [skipped(report, words) for words in ("not included", "excluded", "deeper")] == [1, 1, 1]


def test_a_listing_is_followed_to_its_end_at_no_cost_in_depth(serve, tmp_path):
    def page(seen):
        number = int(seen.path.partition("=")[2])
        following = f'<a href="?page={number + 1}">Nächste Seite</a>' * (number < 60)
        return listing(*(f"Part {number}-{place}" for place in range(5))) + following

    site = serve({"*": page})
    report = crawl(tmp_path, f"{site.url}/parts?page=1", max_depth=0)
    assert (report.fetched, report.stopped) == (60, Stop.EXHAUSTED)


@pytest.mark.usefixtures("one_at_a_time")
def test_endless_series_stop_when_they_add_nothing(serve, tmp_path):
    def page(seen):
        number = int(re.findall(r"\d+", seen.path)[-1])
        if seen.path.startswith("/shop"):
            pager = f'<a href="?page={number + 1}">Next</a>'
            return f"<h1>Page {number}</h1>{listing('Acme', 'Borel', 'Corvo')}{pager}"
        year, month = divmod(int(seen.path.split("/")[2]) * 12 + number, 12)
        days = calendar.HTMLCalendar().formatmonth(year, month + 1)
        return f'{days}<a href="/calendar/{year}/{month + 1}">Next page</a>'

    site = serve({"/": links("/shop?page=1", "/calendar/2030/1"), "*": page})
    report = crawl(tmp_path, site.url)
    assert report.fetched < 35
    assert (report.stopped, skipped(report, "nothing new")) == (Stop.NOTHING_NEW, 2)


def test_sitemaps(serve, tmp_path):
    site = serve({"*": "<p>unlinked"})
    site.pages |= {
        "/robots.txt": text(f"Sitemap: {site.url}/maps.xml"),
        "/maps.xml": text(sitemap("sitemap", f"{site.url}/1.xml.gz", f"{site.url}/2.txt"), "text/xml"),
        "/1.xml.gz": text(gzip.compress(sitemap("url", f"{site.url}/a").encode()), "application/gzip"),
        "/2.txt": text(f"{site.url}/b\n\n{site.url}/c\n"),
    }
    crawl(tmp_path / "named", site.url)
    crawl(tmp_path / "given", f"{site.url}/1.xml.gz", max_depth=0)
    assert archived_paths(tmp_path / "named") == ["/", "/a", "/b", "/c"]
    assert archived_paths(tmp_path / "given") == ["/a"]


def test_page_budget_is_exact_and_a_larger_one_goes_on(serve, tmp_path):
    site = serve({"/": links(*(f"/{letter}" for letter in "abcdefghijklmnopqrst")), "*": "<p>leaf"})
    site.pages["/sitemap.xml"] = text(sitemap("url", f"{site.url}/unlinked"), "application/xml")
    first = crawl(tmp_path, site.url, max_pages=7)
    assert (first.fetched, first.stopped) == (7, Stop.PAGE_BUDGET)
    second = crawl(tmp_path, site.url, max_pages=100)
    assert (second.resumed, second.fetched, second.stopped) == (7, 15, Stop.EXHAUSTED)
    assert all(site.paths.count(path) == 1 for path in archived_paths(tmp_path))


def test_time_budget(serve, tmp_path):
    site = serve({"/": links("/a"), "/robots.txt": text("User-agent: *\nCrawl-delay: 60")})
    report = crawl(tmp_path, site.url, max_minutes=0.02)
    assert (report.fetched, report.stopped) == (0, Stop.TIME_BUDGET)
    assert "/" not in site.paths


def test_a_second_crawl_asks_conditionally_and_replaces_what_changed(serve, tmp_path, system):
    untagged = Reply("<p>same, with no validator", headers={"ETag": None})
    site = serve(
        {"/": links("/same", "/plain", "/edited", "/dropped"), "/same": links("/behind"), "/plain": untagged}
    )
    site.pages |= {"/behind": "<p>behind", "/edited": "<p>old", "/dropped": "<p>soon gone"}
    crawl(tmp_path, site.url)
    files = {path: path.read_bytes() for path in tmp_path.glob("*.warc.gz")}

    again = crawl(tmp_path, site.url)
    assert (again.fetched, again.unchanged) == (6, 6)
    assert {path: path.read_bytes() for path in tmp_path.glob("*.warc.gz")} == files

    del site.pages["/dropped"]
    site.pages |= {"/": links("/same", "/plain", "/edited"), "/edited": "<p>new"}
    site.log.clear()
    changed = crawl(tmp_path, site.url)
    assert {seen.path for seen in site.log if seen.status == 304} == {"/same", "/behind"}
    assert (changed.fetched, changed.unchanged, changed.gone) == (5, 3, 1)
    assert archived_paths(tmp_path) == ["/", "/behind", "/edited", "/plain", "/same"]
    assert (f"{site.url}/edited", b"<p>new") in archived(tmp_path)


def test_a_redirect_that_sets_a_cookie_and_comes_back(serve, tmp_path):
    gate = Reply(status=302, headers={"Location": "/", "Set-Cookie": "consent=yes"})
    site = serve({"/": lambda seen: "<p>in" if seen.headers["Cookie"] else redirect("/gate"), "/gate": gate})
    crawl(tmp_path, site.url)
    assert archived(tmp_path) == [(f"{site.url}/", b"<p>in")]


def test_an_address_is_archived_as_it_was_requested(serve, tmp_path):
    site = serve({"/": links("/a|b?c[]={d}"), "*": "<p>x"})
    crawl(tmp_path, site.url, sitemaps=False)
    assert archived_paths(tmp_path) == ["/", "/a%7Cb?c%5B%5D=%7Bd%7D"] == site.paths[1:]


WORDS = [first + last for first in ("ba", "ko", "mi", "su", "te") for last in ("la", "ne", "ro", "vi")]


@pytest.mark.parametrize(
    "address",
    [
        "/{word};jsessionid={token}",
        "/index.php?show={word}&visit={number}",
        "/{word}?sid={token}&t=179900{number:04}",
        "/s/{token}/{word}",
    ],
)
@pytest.mark.usefixtures("one_at_a_time")
def test_a_session_id_that_changes_does_not_use_up_the_budget(serve, tmp_path, address):
    def page(seen):
        word, number = next((word for word in WORDS if word in seen.path), "home"), next(visits)
        token = f"1a2{Random(number).randbytes(8).hex()}".upper()
        menu = (address.format(word=other, token=token, number=number) for other in WORDS)
        return listing(f"{word} tea", f"{word}pie") + "".join(f'<a href="{href}">go</a>' for href in menu)

    visits = count()
    site = serve({"*": page})
    report = crawl(tmp_path, site.url, max_pages=200)
    assert {word for word in WORDS for path in site.paths if word in path} == set(WORDS)
    assert report.fetched < 120


@pytest.mark.parametrize(("opening", "joint"), [("?f=", "&f="), ("/", "/"), ("?with=", ",")])
@pytest.mark.usefixtures("one_at_a_time")
def test_facets_are_left_and_what_lies_beside_them_is_not(serve, tmp_path, opening, joint):
    def page(seen):
        if not seen.path.startswith("/shop"):
            number = int(seen.path.rpartition("=")[2])
            return listing(f"Part {number}-a", f"Part {number}-b") + links(f"/part?id={number + 1}") * (
                number < 60
            )
        chosen = [word for word in WORDS[:10] if word in seen.path]
        more = (
            seen.path + (joint if chosen else opening) + word for word in WORDS[:10] if word not in chosen
        )
        filters = (f'<a href="{href}">{href[-4:]} ({crc32(href.encode()) % 99})</a>' for href in more)
        heading = f"<h2>Your choice: {','.join(sorted(chosen, key=seen.path.index))}</h2>"
        return heading + listing(*WORDS[10 + len(chosen) :]) + " ".join(filters)

    site = serve({"/": links("/shop", "/part?id=1"), "*": page})
    report = crawl(tmp_path, site.url, max_pages=300, max_depth=100)
    assert sum(path.startswith("/part") for path in site.paths) == 60
    assert sum(path.startswith("/shop") for path in site.paths) < 70
    assert report.stopped == Stop.NOTHING_NEW


def test_a_page_that_says_nofollow_is_kept_and_not_followed(serve, tmp_path):
    site = serve(
        {
            "/": links("/meta", "/header", "/others"),
            "/meta": '<META NAME="Robots" content="index,NoFollow"><a href="?page=2">Next page</a>',
            "/header": Reply(links("/hidden"), headers={"X-Robots-Tag": "none"}),
            "/others": Reply(links("/open"), headers={"X-Robots-Tag": "googlebot: nofollow"}),
            "*": "<p>x",
        }
    )
    assert skipped(crawl(tmp_path, site.url), "nofollow") == 2
    # A "not modified" need not repeat the header.
    site.pages["/header"] = links("/hidden")
    assert crawl(tmp_path, site.url).unchanged == 5
    assert archived_paths(tmp_path) == ["/", "/header", "/meta", "/open", "/others"]


def test_rules_for_robots():
    forbidding = [
        "NONE",
        "noindex nofollow",
        "otherbot: noindex, suchlike: nofollow",
        "max-snippet:-1,nofollow",
    ]
    forbidding.append("unavailable_after: 25 Jun 2030 15:00:00 PST, nofollow")
    allowing = ["", "noindex, follow", "max-image-preview: none", "otherbot: noindex, nofollow"]
    assert [rules for rules in forbidding + allowing if says_nofollow(rules)] == forbidding


def test_feeds_and_sitemaps_on_another_host_are_read_and_their_faults_counted(serve, tmp_path):
    site, store = serve({"*": "<p>unlinked"}), serve({})
    rss = f"""<rss><channel><image><url>{site.url}/logo</url></image>
        <item><link>{site.url}/a</link></item></channel></rss>"""
    atom = f"""<feed xmlns="http://www.w3.org/2005/Atom"><link href="{site.url}/self"/>
        <entry><link rel="edit" href="{site.url}/edit"/><link href="{site.url}/b"/></entry></feed>"""
    maps = {
        "/rss": text(rss, "application/rss+xml"),
        "/atom": text(atom, "application/atom+xml"),
        "/cut": text(sitemap("url", f"{site.url}/c", "mailto:x", f"{store.url}/own")[:-5], "text/xml"),
        "/broken": text(b"\x1f\x8b\x08 no gzip at all", "application/gzip"),
        "/page": "<p>Welcome",
    }
    store.pages |= maps | {
        "/index": text(sitemap("sitemap", *(store.url + path for path in maps)), "text/xml")
    }
    site.pages["/robots.txt"] = text(f"Sitemap: {store.url}/index")
    report = crawl(tmp_path, site.url)
    assert archived_paths(tmp_path) == ["/", "/a", "/b", "/c"]
    reasons = {"damaged": 2, "no web address": 1, "but not one": 1, "another site": 1}
    assert {words: skipped(report, words) for words in reasons} == reasons


def test_a_record_is_dated_when_its_fetch_began(serve, tmp_path):
    asked = []
    crawl(tmp_path, serve({"/": lambda _: asked.append(time.time()) or "<p>x"}).url)
    records = gzip.decompress(next(tmp_path.glob("*.warc.gz")).read_bytes()).decode()
    assert datetime.fromisoformat(re.findall(r"WARC-Date: (\S+)", records)[1]).timestamp() < asked[0]
