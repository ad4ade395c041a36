import base64
import gzip
from email.message import EmailMessage

import pytest

from suchlike.extraction.inputs import NotReadableError, Part, ReadError
from suchlike.extraction.readers import split
from suchlike.extraction.readers.rdf import terms
from tests.extraction.readers import samples
from tests.extraction.readers.samples import HTML, MHTML, ROW, TRIPLE, Reading, har, reading, tarred, zipped

both_archives = pytest.mark.parametrize("pack", [zipped, tarred])


@both_archives
def test_members_are_read_as_files_and_a_bad_one_loses_no_other(tmp_path, pack):
    members = {
        "./a/broken.ttl": b"@prefix a .",
        "a/logo.png": bytes(100),
        "a/page.html.gz": gzip.compress(HTML),
        "b.zip": zipped({"c.nt": TRIPLE}),
        "README.md": b"- Install\n- Run",
        "__MACOSX/._page.html": HTML,
    }
    found = reading(tmp_path, "all", pack(members))

    assert [page.origin for page in found.pages] == [f"{tmp_path}/all#a/page.html.gz"]
    assert (found.triples, found.lists, found.skips.counts.total()) == ([ROW], [], 4)
    assert "Line 1" in found.skips.examples["members of an archive that cannot be read"][0]


@both_archives
def test_blank_nodes_of_two_members_stay_apart(tmp_path, pack):
    line = b"_:b <http://a.test/p> _:b .\n"
    first, second = reading(tmp_path, "all", pack({"a.nt": line, "b.nt": line})).triples
    assert first[0] == first[2] != second[0]


@both_archives
def test_a_member_that_breaks_after_giving_triples_fails_the_archive(tmp_path, pack, monkeypatch):
    monkeypatch.setattr(terms, "BATCH_ROWS", 2)
    with pytest.raises(ReadError, match=r"a\.ttl.*Line 4"):
        reading(tmp_path, "all", pack({"a.ttl": TRIPLE * 3 + b"@prefix a ."}))


@both_archives
def test_a_member_with_one_triple_a_line_loses_only_its_bad_line(tmp_path, pack):
    found = reading(tmp_path, "all", pack({"a.ttl": TRIPLE + b"<s> <p> .\n" + TRIPLE}))
    assert found.triples == [ROW, ROW]
    assert found.skips.examples == {"lines that are not valid Turtle": [f"{tmp_path}/all#a.ttl, line 2"]}


@both_archives
def test_archives_nested_too_deeply_are_skipped(tmp_path, pack):
    data = HTML
    for _ in range(6):
        data = pack({"inner": data, "page.html": HTML})
    found = reading(tmp_path, "all", data)
    assert len(found.pages) == 4
    assert "levels deep" in str(found.skips.examples)


def test_a_zip_file_has_its_map_and_asset_folders(tmp_path):
    members = {"s/a.html": HTML, "s/a_files/ad.html": HTML, "urls.tsv": b"s/a.html\thttp://a.test/"}
    assert [page.url for page in reading(tmp_path, "a.zip", zipped(members)).pages] == ["http://a.test/"]


def test_wacz_gives_its_captures_and_not_its_indexes(tmp_path):
    members = {
        "archive/data.warc.gz": gzip.compress(samples.record()),
        "pages/pages.jsonl": b'{"title": "Home"}\n{"title": "About"}',
        "datapackage.json": b"{}",
    }
    found = reading(tmp_path, "a.wacz", zipped(members))
    assert (found.bodies, found.lists) == ([HTML], [])


def test_a_word_document_is_not_taken_for_an_archive(tmp_path):
    with pytest.raises(NotReadableError, match="office document"):
        reading(tmp_path, "a.docx", zipped({"[Content_Types].xml": b"<a/>"}))


@pytest.mark.parametrize("length", [1024, 1100, 1540])
def test_a_tar_file_that_is_cut_keeps_its_whole_members(tmp_path, length):
    found = reading(tmp_path, "a.tar", tarred({"a.html": HTML, "b.html": HTML})[:length])
    assert (found.bodies, found.skipped("cut off")) == ([HTML], 1)


def test_a_tar_file_of_the_old_kind_has_no_magic(tmp_path):
    data = bytearray(tarred({"a.html": HTML}))
    data[257:265], data[148:156] = bytes(8), b" " * 8
    data[148:156] = b"%06o\0 " % sum(data[:512])
    assert reading(tmp_path, "a.tar", bytes(data)).bodies == [HTML]


def test_mhtml_as_chrome_saves_it(tmp_path):
    found = reading(tmp_path, "a.mhtml", MHTML)
    assert [(page.body, page.url, page.captured) for page in found.pages] == [
        (HTML, "http://a.test/", 1577836800)
    ]
    assert found.skips.counts.total() == found.skipped("images") == 1
    assert reading(tmp_path, "a.mhtml", MHTML[:-16]).skipped("cut off") == 1


def test_mhtml_with_nested_parts(tmp_path):
    message = EmailMessage()
    message.set_content("Oslo")
    message.add_alternative(HTML, "text", "html")
    message.add_attachment(HTML * 2, "text", "html")
    assert reading(tmp_path, "a.mht", message.as_bytes()).bodies == [HTML, HTML * 2]


def test_har(tmp_path):
    text, coded = {"text": HTML.decode()}, {"text": base64.b64encode(HTML).decode(), "encoding": "base64"}
    data = har((200, text), (304, coded), (404, text), (200, {}))
    found = reading(tmp_path, "a.har", data)

    assert found.bodies == [HTML.decode(), HTML]
    assert (found.pages[1].url, found.pages[1].captured) == ("http://a.test/1", 1577836800)
    assert (found.skipped("error"), found.skipped("without a body")) == (1, 1)
    cut = reading(tmp_path, "a.har", data[:-40])
    assert (cut.bodies, cut.skipped("cut off")) == (found.bodies, 1)


def test_half_a_character_in_a_har_file_loses_nothing_else(tmp_path):
    assert reading(tmp_path, "a.har", har((200, {"text": "<p>\udc00😀\\udc00"}))).bodies == ["<p>?😀\\udc00"]


def test_zim_whole_and_in_ranges(tmp_path):
    writer = pytest.importorskip("libzim.writer")

    class Entry(writer.Item):
        def __init__(self, path, content_type):
            super().__init__()
            self.get_path = self.get_title = lambda: path
            self.get_mimetype = lambda: content_type
            self.get_contentprovider = lambda: writer.StringProvider(HTML)
            self.get_hints = dict

    with writer.Creator(tmp_path / "a.zim") as creator:
        for number in range(9):
            creator.add_item(Entry(f"page{number}", "text/html"))
        creator.add_item(Entry("logo", "image/png"))
        creator.add_redirection("home", "Home", "page0", {})
    whole = Part(tmp_path / "a.zim")
    parts = split(whole, whole.path.stat().st_size // 3)
    found = Reading(whole)

    assert (found.bodies, found.skipped("redirects"), found.skipped("images")) == ([HTML] * 9, 1, 1)
    assert len(parts) >= 3
    assert Reading(*parts).pages == found.pages
