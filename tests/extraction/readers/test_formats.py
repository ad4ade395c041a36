import bz2
import gzip
import lzma
import random
import subprocess
import sys

import pytest

from suchlike.extraction import limits
from suchlike.extraction.inputs import NotReadableError, Page, Part, ReadError
from suchlike.extraction.readers import split
from suchlike.extraction.readers.streams import zstd
from tests.extraction.readers.samples import HTML, ROW, TRIPLE, Reading, one_of_each, reading, saved

SAMPLES = one_of_each()


def content(found):
    return found.bodies, found.names, [row[1] for row in found.triples]


def test_a_saved_page_keeps_its_address_and_has_no_capture_time(tmp_path):
    path = saved(tmp_path, "a.html", HTML)
    assert Reading(Part(path, url="http://a.test/")).pages == [Page(HTML, str(path), "http://a.test/")]


@pytest.mark.parametrize("name", SAMPLES)
@pytest.mark.parametrize(("suffix", "codec"), [("gz", gzip), ("bz2", bz2), ("xz", lzma), ("ZST", zstd)])
def test_every_format_is_read_through_compression(tmp_path, name, suffix, codec):
    plain = content(reading(tmp_path, name, SAMPLES[name]))
    assert any(plain)
    assert content(reading(tmp_path, f"{name}.{suffix}", codec.compress(SAMPLES[name]))) == plain


@pytest.mark.parametrize("suffix", "ttl nq rdf jsonld csv tsv txt md jsonl xml mhtml har".split())  # noqa: SIM905
@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_text_saved_on_windows_reads_the_same(tmp_path, suffix, encoding):
    data = SAMPLES[name := f"a.{suffix}"]
    resaved = data.decode().replace("\n", "\r\n").encode(encoding)
    assert content(reading(tmp_path, f"a.{suffix.upper()}", resaved)) == content(
        reading(tmp_path, name, data)
    )


@pytest.mark.parametrize("suffix", "html warc arc zip tar mhtml har xlsx ttl nq rdf jsonld jsonl".split())  # noqa: SIM905
@pytest.mark.parametrize("other", ["download", "a.txt"])
def test_content_tells_the_format_when_the_name_does_not(tmp_path, suffix, other):
    data = SAMPLES[name := f"a.{suffix}"]
    assert content(reading(tmp_path, other, data)) == content(reading(tmp_path, name, data))


@pytest.mark.parametrize(
    ("name", "data", "cause"),
    [
        ("a.html", b"", "empty"),
        ("a.nt", b"\xef\xbb\xbf \n", "empty"),
        ("a.html.gz", gzip.compress(b"", mtime=0), "empty"),
        ("a.html", random.Random(1).randbytes(2000), "binary"),
        ("a.js", b'document.write("<ul><li>Oslo</ul>")', "known kind"),
    ],
)
def test_what_is_not_data_is_told_apart_from_what_is_broken(tmp_path, name, data, cause):
    with pytest.raises(NotReadableError, match=cause):
        reading(tmp_path, name, data)


def test_a_stray_nul_does_not_make_a_page_binary(tmp_path):
    assert reading(tmp_path, "a.html", b"<li>a\0<li>b").bodies == [b"<li>a\0<li>b"]


def test_a_cut_or_missing_file_is_an_error_on_reading_and_not_on_splitting(tmp_path):
    with pytest.raises(ReadError, match="cut off"):
        reading(tmp_path, "a.nt.gz", gzip.compress(TRIPLE * 50)[:-12])
    (part,) = split(Part(tmp_path / "gone.nt"), 1)
    with pytest.raises(ReadError, match="no such file"):
        Reading(part)


def test_a_page_past_the_limit_is_refused(tmp_path):
    with pytest.raises(ReadError, match="larger than 32 MB"):
        reading(tmp_path, "a.html.gz", gzip.compress(HTML + b" " * limits.PAGE_BYTES, 1))


@pytest.mark.parametrize("filler", [b"#", b"\n"])
def test_a_decompression_bomb_is_refused(tmp_path, filler):
    with pytest.raises(ReadError, match="unpacks to more than"):
        reading(tmp_path, "a.nt.zst", zstd.compress(TRIPLE) + zstd.compress(filler * limits.MEGABYTE) * 2000)


def test_compression_inside_compression_has_a_limit(tmp_path):
    data = TRIPLE
    for _ in range(limits.NESTING):
        data = gzip.compress(data)
    assert reading(tmp_path, "a.nt.gz", data).triples == [ROW]
    with pytest.raises(ReadError, match="levels deep"):
        reading(tmp_path, "a.nt.gz", gzip.compress(data))


def test_importing_the_readers_loads_no_library_of_a_format():
    code = "import sys, suchlike.extraction.readers; print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout
    assert not {"pyarrow", "numpy", "pyoxigraph", "rdflib", "lxml", "w3lib", "mammoth"} & set(loaded.split())


@pytest.mark.parametrize(
    "text",
    [
        "<http://a.test/s>\n  a <http://a.test/C> .",
        "<http://a.test/s> <http://a.test/p> <http://a.test/C> .",
        '{"@id": "http://a.test/s", "@type": "http://a.test/C"}',
    ],
)
def test_an_owl_file_may_be_in_any_syntax(tmp_path, text):
    assert [row[::2] for row in reading(tmp_path, "a.owl", text).triples] == [
        ("http://a.test/s", "http://a.test/C")
    ]
