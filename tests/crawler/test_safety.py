import gzip
from base64 import b64encode

from scrapy.settings import Settings

from suchlike.crawler import CrawlJob
from suchlike.crawler.fetch.resolver import is_private
from suchlike.crawler.fetch.settings import scrapy_settings
from tests.crawler.sites import Reply, archived_paths, crawl, links, redirect, skipped


def test_which_addresses_are_private():
    private = (
        "127.0.0.1 10.1.2.3 172.16.0.1 192.168.0.1 169.254.0.1 100.64.0.1 0.0.0.0 224.0.0.1 ::1 :: fd00::1"
    )
    wrapped = "fe80::1%eth0 ::ffff:10.0.0.1 2002:a00:1:: 64:ff9b::a00:1 ::10.0.0.1"
    assert all(map(is_private, f"{private} {wrapped}".split()))
    assert not any(map(is_private, ["93.184.216.34", "2606:2800:220:1::1", "64:ff9b::5db8:d822"]))


def test_a_public_site_cannot_lead_to_a_private_one(serve, serve_public, tmp_path):
    inside = serve({"/": "<p>inside", "*": "<p>secret"})
    outside = serve_public(
        {"/": links(f"{inside.url}/linked", "/hop"), "/hop": redirect(f"{inside.url}/hopped")}
    )
    # Both sites are in scope, so only the rule on private addresses stands in the way.
    report = crawl(tmp_path, outside.url, inside.url, sitemaps=False)
    assert inside.paths == ["/robots.txt", "/"]
    assert skipped(report, "private address") == 2


def test_robots_txt_cannot_redirect_to_a_private_address(serve, serve_public, tmp_path):
    inside = serve({})
    outside = serve_public({"/robots.txt": redirect(inside.url.replace("127.0.0.1", "inside.test"))})
    assert skipped(crawl(tmp_path, outside.url), "private address") == 1
    assert not inside.log


def test_a_name_stays_at_the_address_that_was_judged(serve_public, tmp_path):
    closing = {"Connection": "close"}
    outside = serve_public({"/": Reply(links("/a"), headers=closing), "/a": Reply("<p>a", headers=closing)})
    assert crawl(tmp_path, outside.url.replace("127.0.0.2", "turncoat.test")).fetched == 2


def test_an_international_name_stays_at_the_address_that_was_judged(serve, serve_public, tmp_path):
    site = serve({"/": "<p>x"})
    assert crawl(tmp_path, site.url.replace("127.0.0.1", "straße.test")).fetched == 1
    assert site.log[-1].headers["Host"].startswith("xn--strae-oqa.test:")


def test_credentials_reach_their_own_host_and_no_file(serve, tmp_path):
    second = serve({"*": "<p>second"})
    home = Reply(links("/hop"), headers={"Set-Cookie": "session=sesame3"})
    first = serve({"/": home, "/hop": redirect(f"{second.url}/landing")})
    headers = {"cookie": "id=sesame1", "Accept-Language": "de", "From": "owner@example.org"}
    report = crawl(tmp_path, first.url.replace("//", "//ann:sesame%402@"), second.url, headers=headers)

    login = b64encode(b"ann:sesame@2")
    assert report.fetched == 3
    for seen in first.log:
        assert (seen.headers["Cookie"], seen.headers["Authorization"]) == (
            "id=sesame1",
            f"Basic {login.decode()}",
        )
    for seen in second.log:
        assert (seen.headers["Cookie"], seen.headers["Authorization"]) == (None, None)
        assert seen.headers["Accept-Language"] == "de"
        assert "owner@example.org" in seen.headers["User-Agent"]
    for path in tmp_path.iterdir():
        content = gzip.decompress(path.read_bytes()) if path.suffix == ".gz" else path.read_bytes()
        assert b"sesame" not in content
        assert login not in content


def test_a_proxy_carries_every_request(serve, tmp_path):
    site = serve({})
    proxy = serve({f"{site.url}/": "<p>through the proxy"})
    crawl(tmp_path, site.url, proxy=proxy.url.replace("//", "//ann:pw@"))
    assert archived_paths(tmp_path) == ["/"]
    assert not site.log
    assert {seen.headers["Proxy-Authorization"] for seen in proxy.log} == {"Basic YW5uOnB3"}


def test_scrapy_runs_no_console_and_speaks_only_http():
    settings = Settings(scrapy_settings(CrawlJob.of(["http://127.0.0.1/"])))
    assert not any(name.endswith("_BASE") for name in scrapy_settings(CrawlJob.of(["http://127.0.0.1/"])))
    assert set(settings.getwithbase("EXTENSIONS").values()) <= {None}
    handlers = settings.getwithbase("DOWNLOAD_HANDLERS")
    assert {scheme for scheme, handler in handlers.items() if handler} == {"http", "https"}
