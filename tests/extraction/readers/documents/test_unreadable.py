"""A document that gives no text is named as what it is, and costs no other file."""

import random
from contextlib import suppress

import docx
import pytest
from reportlab.lib.pdfencrypt import StandardEncryption

from suchlike import Library, read_lists
from suchlike.extraction import limits
from suchlike.extraction.inputs import ReadError, Skips
from tests.extraction.readers.documents import producers
from tests.extraction.readers.documents.producers import APPLES, apples_pdf, drawn, report_docx
from tests.extraction.readers.samples import reading, record, response, tarred, zipped

TEXT = [(60, 700, producers.paragraph(1)[:90])]
BAD = {
    "scan.pdf": (drawn("scan", "scan"), "scan with no text"),
    "blank.pdf": (drawn([]), "PDF with no text"),
    "locked.pdf": (drawn(TEXT, encrypt="secret"), "encrypted PDF"),
    "cut.pdf": (apples_pdf()[:700], "damaged PDF"),
    "zeros.pdf": (bytes(5000), "damaged PDF"),
    "locked.docx": (producers.encrypted_docx(), "encrypted Office file"),
    "old.doc": (producers.old_doc(), "old .doc format"),
    "cut.docx": (report_docx()[:5000], "damaged"),
    "mangled.docx": (zipped({"[Content_Types].xml": "<a/>", "word/document.xml": "<w:"}), "damaged"),
    "blank.docx": (producers.saved(docx.Document()), "Word document with no text"),
}
GOOD = {"a.pdf": apples_pdf(), "z.docx": report_docx()}


def captured(files):
    kind = "Content-Type: application/octet-stream"
    return b"".join(
        record(response(content, kind), url=f"http://a.test/{name}") for name, content in files.items()
    )


def test_in_a_folder(tmp_path):
    (folder := tmp_path / "papers").mkdir()
    for name, content in ({name: content for name, (content, _) in BAD.items()} | GOOD).items():
        (folder / name).write_bytes(content)
    library = Library(tmp_path / "library")
    failures = list(map(str, library.add(folder, workers=1).failed))
    for name, (_, cause) in BAD.items():
        assert any(name in failure and cause in failure for failure in failures), name
    assert [document.title for document in library.documents()] == ["a", "z"]


@pytest.mark.parametrize("pack", [zipped, tarred, captured])
@pytest.mark.parametrize("name", BAD)
def test_in_an_archive(tmp_path, pack, name):
    content, cause = BAD[name]
    (tmp_path / "all").write_bytes(pack({name: content} | GOOD))
    documents = list(read_lists(tmp_path / "all", skips=(skips := Skips())))
    assert [APPLES in [found.items for found in document.lists] for document in documents] == [True, True]
    ((place,),) = skips.examples.values()
    assert name in place
    assert cause in place


def test_a_web_archive_gives_a_document_its_address(tmp_path):
    content = record(response(apples_pdf(), "Content-Type: application/pdf"), url="http://a.test/get?id=7")
    (tmp_path / "a.warc").write_bytes(content)
    (document,) = read_lists(tmp_path / "a.warc")
    assert (document.url, document.lists[0].items) == ("http://a.test/get?id=7", APPLES)


def test_scanned_pages_among_others_are_counted(tmp_path):
    found = reading(tmp_path, "a.pdf", drawn("scan", TEXT, "scan"))
    assert (len(found.bodies), found.skipped("scans")) == (1, 2)


def test_a_pdf_that_opens_without_a_password_is_read(tmp_path):
    content = drawn(TEXT, encrypt=StandardEncryption("", "owner", canPrint=0))
    assert TEXT[0][2].strip() in reading(tmp_path, "a.pdf", content).bodies[0]


@pytest.mark.parametrize(
    ("limit", "name"), [("PDF_PAGES", "a.pdf"), ("PDF_WORDS", "a.pdf"), ("WORD_XML_BYTES", "z.docx")]
)
def test_limits(tmp_path, monkeypatch, limit, name):
    monkeypatch.setattr(limits, limit, 0)
    with pytest.raises(ReadError, match="the limit for"):
        reading(tmp_path, name, GOOD[name])


def test_damage_anywhere_gives_text_or_a_message(tmp_path):
    rng, readable = random.Random(1), 0
    sound = drawn(
        [(60 + 90 * (n % 3), 700 - 12 * (n // 3), f"1. a-{n}") for n in range(30)], pageCompression=0
    )
    for _ in range(200):
        content = bytearray(sound)
        for _ in range(8):
            content[rng.randrange(len(content))] = rng.choice(b"0123456789-. ()<>/\\\0\xff")
        with suppress(ReadError):
            readable += len(reading(tmp_path, "a.pdf", bytes(content)).bodies)
    assert 0 < readable < 200
