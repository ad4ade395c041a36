import gzip
import io
import random
import zlib

import brotli
import pytest
from warcio import ArchiveIterator, StatusAndHeaders, WARCWriter

from suchlike.extraction import limits
from suchlike.extraction.inputs import Page, Part, ReadError
from suchlike.extraction.readers import split
from suchlike.extraction.readers.streams import zstd
from tests.extraction.readers.samples import HTML, Reading, arc, chunked, reading, record, response, saved

NEW_YEAR = 1577836800.0


def test_a_response_gives_its_address_time_and_type(tmp_path):
    data = record(response(headers="content-type:\r\n text/html; charset=gbk"), url="<http://a.test/>")
    origin = f"{tmp_path}/a.warc#http://a.test/"
    page = Page(HTML, origin, "http://a.test/", NEW_YEAR, "text/html; charset=gbk")
    assert reading(tmp_path, "a.warc", data).pages == [page]


@pytest.mark.parametrize(
    "date", ["2020", "2020-01", "2020-01-01", "2020-01-01T00:00Z", "2020-01-01T00:00:00.000000000Z"]
)
def test_dates_of_any_precision_and_encoded_words(tmp_path, date):
    data = record(url="=?utf-8?q?http://a.test/K=C3=B6ln?=").replace(b"2020-01-01T00:00:00Z", date.encode())
    (page,) = reading(tmp_path, "a.warc", data).pages
    assert (page.url, page.captured) == ("http://a.test/Köln", NEW_YEAR)


def test_it_reads_what_warcio_writes_as_warcio_does(tmp_path):
    writer = WARCWriter(buffer := io.BytesIO(), warc_version="1.1")
    writer.write_record(writer.create_warcinfo_record("a.warc.gz", {"software": "test"}))
    headers = StatusAndHeaders("200 OK", [("Content-Type", "text/html")], protocol="HTTP/1.1")
    for number in range(3):
        payload = io.BytesIO(HTML * (number + 1))
        url = f"http://a.test/ö/{number}"
        writer.write_record(writer.create_warc_record(url, "response", payload, http_headers=headers))
    expected = [
        (found.rec_headers["WARC-Target-URI"], found.content_stream().read())
        for found in ArchiveIterator(io.BytesIO(buffer.getvalue()))
        if found.rec_type == "response"
    ]
    pages = reading(tmp_path, "a.warc.gz", buffer.getvalue()).pages
    assert [(page.url, page.body) for page in pages] == expected
    assert all(page.captured for page in pages)


@pytest.mark.parametrize(
    ("headers", "body"),
    [
        ("Transfer-Encoding: chunked", chunked(HTML)),
        ("transfer-encoding: Chunked", chunked(HTML) + b"Trailer: 1\r\n\r\n"),
        ("Transfer-Encoding: chunked", HTML),
        ("Content-Encoding: gzip", gzip.compress(HTML)),
        ("Content-Encoding: gzip", gzip.compress(HTML) + b"\r\n"),
        ("Content-Encoding: gzip", HTML),
        ("Content-Encoding: x-gzip\r\nTransfer-Encoding: chunked", chunked(gzip.compress(HTML))),
        ("Content-Encoding: deflate", zlib.compress(HTML)),
        ("Content-Encoding: deflate", zlib.compress(HTML, wbits=-15)),
        ("Content-Encoding: deflate", HTML),
        ("Content-Encoding: br", brotli.compress(HTML)),
        ("Content-Encoding: br", HTML),
        ("Content-Encoding: zstd", zstd.compress(HTML)),
        ("Content-Encoding: gzip, br", brotli.compress(gzip.compress(HTML))),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_bodies_are_decoded(tmp_path, headers, body):
    data = record(response(body, f"Content-Type: text/html\r\n{headers}"))
    assert reading(tmp_path, "a.warc", data).bodies == [HTML]


@pytest.mark.parametrize(
    "data",
    [
        record(HTML, kind="resource", headers="Content-Type: text/html\r\n"),
        record(b"HTTP/1.1 100 Continue\r\n\r\n" + response()),
        record(response(headers="Server: no content type")),
        record().replace(b"WARC-Type", b"warc-type").replace(b"00Z", b"00.123456789Z"),
        record(kind="unknown-to-us") + record(kind="request") + record(),
        record(response().partition(b"\r\n\r\n")[2], headers="Content-Type: text/html\r\n"),
    ],
    ids=["resource", "interim", "untyped", "case", "other records", "no HTTP header"],
)
def test_the_forms_that_the_standard_allows(tmp_path, data):
    found = reading(tmp_path, "a.warc", data)
    assert (found.bodies, found.skips.counts) == ([HTML], {})


@pytest.mark.parametrize(
    ("data", "reason"),
    [
        (record(response(status="404 Not Found")), "error pages"),
        (record(response(status="500")), "error pages"),
        (record(response(status="301 Moved")), "redirects"),
        (record(response(headers="Content-Type: image/png")), "images"),
        (record(response(b""), kind="revisit"), "revisits"),
        (record(headers="WARC-Segment-Number: 1\r\n"), "only in part"),
        (record(response(status="206 Partial Content")), "only in part"),
        (record(response(b"\x1f\x8b\x08junk", "Content-Encoding: gzip")), "decoded"),
        (
            record(response(gzip.compress(b" " * (limits.PAGE_BYTES + 9), 1), "Content-Encoding: gzip")),
            "larger",
        ),
        (record().replace(b"Content-Length", b"Length"), "malformed"),
        (b"WARC/1.0\r\n" + b"Long: header\r\n" * 100_000, "malformed"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_what_is_no_page_is_skipped_and_counted(tmp_path, data, reason):
    found = reading(tmp_path, "a.warc", record() + data + record())
    assert (found.bodies, found.skipped(reason), found.skips.counts.total()) == ([HTML, HTML], 1, 1)


@pytest.mark.parametrize("pack", [bytes, gzip.compress])
def test_a_cut_anywhere_in_a_record_keeps_the_whole_ones_and_is_reported(tmp_path, pack):
    last = pack(record())
    for length in range(1, len(last) - 4):
        found = reading(tmp_path, "a.warc", pack(record()) * 2 + last[:length])
        assert found.bodies[:2] == [HTML, HTML]
        assert set(found.bodies) == {HTML}
        assert list(found.skips.counts.values()) == [found.skipped("cut off")] == [1]


@pytest.mark.parametrize("pack", [bytes, gzip.compress])
def test_ranges_read_as_the_whole_even_with_an_archive_in_the_archive(tmp_path, pack):
    noise = random.Random(1)
    inner = b"".join(pack(record(response(noise.randbytes(3000)), "http://inner.test/")) for _ in range(80))
    records = [record(response(HTML + noise.randbytes(9000)), f"http://a.test/{page}") for page in range(60)]
    records[20] = record(response(inner, "Content-Type: application/warc"))
    whole = Part(saved(tmp_path, "a.warc", b"".join(map(pack, records))))
    parts = split(whole, 30_000)
    expected, found = Reading(whole), Reading(*parts)

    assert len(parts) > 10
    assert len(found.pages) == 59
    assert (found.pages, found.skips) == (expected.pages, expected.skips)


def test_a_file_gzipped_as_a_whole_is_read_and_not_split(tmp_path):
    whole = Part(saved(tmp_path, "a.warc.gz", gzip.compress(record() * 20, 0)))
    assert split(whole, 100) == [whole]
    assert Reading(whole).bodies == [HTML] * 20


def test_a_page_that_the_crawler_truncated_loses_its_half_name(tmp_path):
    data = record(response(b"<ul><li>Oslo</li><li>Ber"), headers="WARC-Truncated: length\r\n")
    assert reading(tmp_path, "a.warc", data).bodies == [b"<ul><li>Oslo</li>"]


@pytest.mark.parametrize("middle", ["text/html", "text/html 200 sum - 0 a.arc"])
def test_both_versions_of_arc(tmp_path, middle):
    (page,) = reading(tmp_path, "a.arc", arc(middle)).pages
    assert (page.body, page.url, page.captured) == (HTML, "http://a.test/a b", NEW_YEAR)
    assert reading(tmp_path, "a.arc", arc(middle)[:-5]).skipped("cut off") == 1


def skippable_frame(kind, content):
    return bytes([kind, 0x2A, 0x4D, 0x18]) + len(content).to_bytes(4, "little") + content


@pytest.mark.parametrize("pack", [bytes, zstd.compress])
def test_zstandard_with_a_dictionary_frame(tmp_path, pack):
    urls = [f"http://a.test/{number}" for number in range(200)]
    records = [record(url=url) for url in urls]
    dictionary = zstd.train_dict(records, 1024)
    frames = [zstd.compress(one, zstd_dict=dictionary) for one in records]
    opening = skippable_frame(0x5D, pack(dictionary.dict_content))
    data = opening + skippable_frame(0x51, b"an extension").join(frames)
    assert [page.url for page in reading(tmp_path, "a.warc.zst", data).pages] == urls
    with pytest.raises(ReadError, match="damaged"):
        reading(tmp_path, "b.warc.zst", skippable_frame(0x5D, b"no dictionary") + frames[0])
