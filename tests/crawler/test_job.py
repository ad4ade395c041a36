import pytest
from hypothesis import given
from hypothesis import strategies as st

from suchlike.crawler import CrawlError, CrawlJob, CrawlOptions
from suchlike.crawler.frontier.sitemaps import read_sitemap
from suchlike.crawler.urls import origin_of, read_addresses
from suchlike.extraction.inputs import Skips
from suchlike.extraction.web_address import as_requested, normalise


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        (" Shop.test/brands ", "https://shop.test/brands"),
        ("localhost:8000", "http://localhost:8000/"),
        ("127.0.0.1", "http://127.0.0.1/"),
        ("HTTP://Bücher.test:80/a/../Köln?q=ä#top", "http://xn--bcher-kva.test/K%C3%B6ln?q=%C3%A4"),
        ("https://Straße.example/", "https://xn--strae-oqa.example/"),
        ("https://my_shop.fa%C3%9F。example", "https://my_shop.xn--fa-hia.example/"),
        ("https://βόλος.example/", "https://xn--nxasmm1c.example/"),
        ("http://[::1]:8080", "http://[::1]:8080/"),
        ("https://ann:secret@shop.test/", "https://shop.test/"),
    ],
)
def test_addresses_as_people_type_them(typed, meant):
    assert CrawlJob.of(typed).urls == [meant]


@pytest.mark.parametrize(
    "typed", ["brands", "file:///tmp/a", "http://", "ftp://ann:secret@a.test/", "http://a.test:x"]
)
def test_what_is_no_web_address_is_refused_without_its_password(typed):
    with pytest.raises(CrawlError, match="not a web address") as raised:
        CrawlJob.of(typed)
    assert "secret" not in str(raised.value)


@pytest.mark.parametrize(
    "options",
    [
        {"max_pages": 0},
        {"delay": float("nan")},
        {"max_depth": "2"},
        {"include": ["*.html"]},
        {"headers": {"Cookie": "a\r\nHost: b"}},
        {"proxy": "socks5://localhost:1080"},
    ],
)
def test_bad_options_are_refused(options):
    with pytest.raises(CrawlError):
        CrawlOptions(**options)


@pytest.mark.parametrize(
    ("search", "api"),
    [
        ("de", "https://de.wikipedia.org/w/api.php"),
        ("https://ja.wikipedia.org/wiki/Oslo", "https://ja.wikipedia.org/w/api.php"),
        ("wiki.test/w/api.php", "https://wiki.test/w/api.php"),
        ("http://localhost:8888/", "http://localhost:8888/search"),
    ],
)
def test_where_to_search(search, api):
    assert CrawlJob.of(seeds=["Oslo"], web=True, options=CrawlOptions(search=search)).search == api


def test_a_crawl_is_known_by_its_start_addresses_in_any_order():
    one, both, swapped = (
        CrawlJob.of(urls) for urls in (["a.test"], ["a.test", "b.test"], ["b.test", "a.test"])
    )
    assert (both.key, both.name) == (swapped.key, swapped.name)
    assert one.key != both.key
    assert one.name != both.name


def test_credentials_may_gain_tls_but_not_lose_it():
    options = CrawlOptions(headers={"X-Key": "k"})
    assert set(CrawlJob.of("http://a.test", options=options).credentials) == {
        "http://a.test",
        "https://a.test",
    }
    assert set(CrawlJob.of("https://a.test", options=options).credentials) == {"https://a.test"}


def test_a_query_is_written_in_its_pages_encoding():
    assert (
        normalise("/北京?q=北京", "http://a.test/", "gbk")
        == "http://a.test/%E5%8C%97%E4%BA%AC?q=%B1%B1%BE%A9"
    )


@given(st.lists(st.sampled_from([*"/.:?#&%@[]\\ \n\0aé\ud800", "..", "http://", "//", "80"])).map("".join))
def test_any_link_gives_a_stable_ascii_address_or_none(href):
    if url := normalise(href, "http://a.test/b/c"):
        assert url.isascii()
        assert url.isprintable()
        assert url.startswith(origin_of(url) + "/")
        assert normalise(url) == url
        assert as_requested(as_requested(url)) == as_requested(url)


@given(st.lists(st.sampled_from([*"/.:%aB_-", "..", ":80", ":8080", ":70000"])).map("".join))
def test_the_shortcut_for_plain_addresses_changes_nothing(rest):
    assert normalise(f"http://a{rest}/") == normalise(f" http://a{rest}/")


@given(
    st.lists(
        st.sampled_from([b"<url>", b"<loc>", b"</loc>", b"</url>", b"http://a", b"\x1f\x8b", b"&x;", b"\xff"])
    )
)
def test_a_broken_sitemap_gives_addresses_or_nothing(parts):
    pages, sitemaps = read_sitemap("http://a.test/", b"<urlset>" + b"".join(parts), Skips())
    assert all(url.startswith("http://") for url in pages + sitemaps)


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.txt", b"# shops\nhttp://a.test/x,y\n\n  b.test  \n"),
        ("a.txt", "My shops\r\nhttp://a.test/x,y\r\nb.test".encode("utf-16")),
        ("a.csv", '\ufeffName;URL\nA.com;"http://a.test/x,y"\n;\nB;b.test/\n'.encode()),
    ],
)
def test_files_of_addresses(tmp_path, name, content):
    (tmp_path / name).write_bytes(content)
    assert CrawlJob.of(read_addresses(tmp_path / name, Skips())).urls == [
        "http://a.test/x,y",
        "https://b.test/",
    ]
