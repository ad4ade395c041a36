"""Small files of every kind, made with each format's usual writer, and ways to read them."""

import base64
import gzip
import io
import json
import tarfile
import zipfile

import openpyxl
import pyarrow as pa

from suchlike.extraction.inputs import Page, Part, ReadOptions, Skips
from suchlike.extraction.readers import read
from suchlike.extraction.records import Document

HTML = "<html><ul><li>Oslo<li>Bern<li>Köln</ul></html>".encode()
TRIPLE = b"<http://a.test/s> <http://a.test/p> <http://a.test/o> .\n"
ROW = ("http://a.test/s", "http://a.test/p", "http://a.test/o", None)
RDF = "http://www.w3.org/1999/02/22-rdf-syntax-ns#"


class Reading:
    """All that some parts give."""

    def __init__(self, *parts, **options):
        self.skips = Skips()
        items = [item for part in parts for item in read(part, ReadOptions(**options), self.skips)]
        self.pages = [item for item in items if isinstance(item, Page)]
        self.documents = [item for item in items if isinstance(item, Document)]
        self.lists = [found for document in self.documents for found in document.lists]
        self.batches = [item for item in items if isinstance(item, pa.RecordBatch)]
        self.triples = rows_of(self.batches)
        self.bodies = [page.body for page in self.pages]
        self.names = [found.items for found in self.lists]

    def skipped(self, word):
        return sum(count for reason, count in self.skips.counts.items() if word in reason)


def rows_of(batches):
    return [tuple(row.values()) for batch in batches for row in batch.to_pylist()]


def saved(folder, name, content):
    path = folder / name
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(content.encode() if isinstance(content, str) else content)
    return path


def reading(folder, name, content, **options):
    return Reading(Part(saved(folder, name, content)), **options)


def response(body=HTML, headers="Content-Type: text/html", status="200 OK"):
    return f"HTTP/1.1 {status}\r\n{headers}\r\n\r\n".encode() + body


def record(block=None, url="http://a.test/", kind="response", headers=""):
    block = response() if block is None else block
    fields = f"WARC-Type: {kind}\r\nWARC-Target-URI: {url}\r\nWARC-Date: 2020-01-01T00:00:00Z\r\n{headers}"
    return f"WARC/1.1\r\n{fields}Content-Length: {len(block)}\r\n\r\n".encode() + block + b"\r\n\r\n"


def chunked(body):
    pieces = [body[:7], body[7:], b""]
    return b"".join(b"%x;note=1\r\n%s\r\n" % (len(piece), piece) for piece in pieces)


def arc(middle="text/html"):
    line = f"http://a.test/a b 192.0.2.1 20200101000000 {middle} {len(response())}\n".encode()
    return (
        b"filedesc://a.arc 0.0.0.0 20200101000000 text/plain 9\n1 0 Test\nURL Length\n\n" + line + response()
    )


def zipped(members):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for name, content in members.items():
            archive.writestr(zipfile.ZipInfo(name), content, zipfile.ZIP_DEFLATED)
    return buffer.getvalue()


def tarred(members):
    buffer = io.BytesIO()
    with tarfile.open(fileobj=buffer, mode="w") as archive:
        for name, content in members.items():
            header = tarfile.TarInfo(name)
            header.size = len(content)
            archive.addfile(header, io.BytesIO(content))
    return buffer.getvalue()


def workbook(**sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for title, rows in sheets.items():
        sheet = book.create_sheet(title)
        for row in rows:
            sheet.append(row)
    book.save(buffer := io.BytesIO())
    return buffer.getvalue()


def har(*responses):
    entries = [
        {
            "startedDateTime": "2020-01-01T01:00:00.000+01:00",
            "request": {"url": f"http://a.test/{number}"},
            "response": {"status": status, "content": {"mimeType": "text/html", **content}},
        }
        for number, (status, content) in enumerate(responses)
    ]
    return json.dumps({"log": {"version": "1.2", "entries": entries}}).encode()


def rdf_xml(body, prolog=""):
    return f'{prolog}<rdf:RDF xmlns:rdf="{RDF}" xmlns:a="http://a.test/">\n{body}\n</rdf:RDF>'


MHTML = b"""From: <Saved by Blink>
Subject: A title on
two lines
Date: Wed, 1 Jan 2020 00:00:00 -0000
Content-Type: multipart/related;
\ttype="text/html"; boundary="--cut--"

----cut--
Content-Type: text/html
Content-Transfer-Encoding: quoted-printable
Content-Location: http://a.test/

<html><ul><li>Oslo<li>Be=
rn<li>K=C3=B6ln</ul></html>
----cut--
Content-Type: image/png
Content-Transfer-Encoding: base64

AAAA
----cut----
"""


def one_of_each():
    """A sound file of each format, by name."""
    coded = "Content-Type: text/html\r\nContent-Encoding: gzip\r\nTransfer-Encoding: chunked"
    texts = {
        "a.ttl": '@prefix a: <http://a.test/> . a:s a:p [ a:q "x"@en, 1, (a:o) ] .',
        "a.nq": '_:b <http://a.test/p> "\\u00e9\\n"@en <http://a.test/g> .\n' + TRIPLE.decode(),
        "a.rdf": rdf_xml(
            '<a:T rdf:about="&a;s"><a:p>x</a:p></a:T>', '<!DOCTYPE r [<!ENTITY a "http://a.test/">]>'
        ),
        "a.jsonld": '{"@context": {"p": "http://a.test/p"}, "@id": "http://a.test/s", "p": [1, {"p": "x"}]}',
        "a.obo": 'ontology: a\n[Term]\nid: A:1\nname: x\nsynonym: "y" EXACT []\nis_a: http://a.test/s ! z\n',
        "a.csv": 'Cities\nname;area\n"Oslo";454\nBern;52\nTotal;506\n',
        "a.tsv": '<id_1>\t<Elvis>\trdf:type\t<singer>\n\t<Elvis>\trdfs:label\t"E\\u006c"@eng\n',
        "b.tsv": "Oslo\tisLocatedIn\tNorway\nNorway\tisLocatedIn\tEurope\n",
        "a.txt": "Cities:\n1. Oslo\n2. Bern\n",
        "a.md": "# Cities\n- [Oslo](http://a.test/) - north\n  - Eke\n- **Bern**\n\n|a|b|\n|-|-|\n|c|d|\n",
        "a.jsonl": '{"name": "Oslo", "in": {"areas": ["a", "b"]}}\n{"name": "Bern", "size": 52}\n',
        "a.xml": '<all><city id="1"><name>Oslo</name></city><city><name>Bern</name><a/><a/></city></all>',
    }
    return {name: text.encode() for name, text in texts.items()} | {
        "a.html": HTML,
        "a.warc": record() + record(response(chunked(gzip.compress(HTML, mtime=0)), coded)),
        "a.warc.gz": gzip.compress(record(), mtime=0) * 2,
        "a.arc": arc(),
        "a.zip": zipped({"a.html": HTML, "b.nt": TRIPLE}),
        "a.tar": tarred({"a.html": HTML, "long" * 30 + ".nt": TRIPLE})[:4608],
        "a.mhtml": MHTML,
        "a.har": har((200, {"text": base64.b64encode(HTML).decode(), "encoding": "base64"})),
        "a.xlsx": workbook(Cities=[["name"], ["Oslo"], ["Bern"]]),
    }
