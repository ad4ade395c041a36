"""Which captures of an address answer, and what is shown of the address."""

import json

import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from suchlike import Library, read_lists
from suchlike.extraction.inputs import Skips
from tests.extraction.readers.samples import record, response, saved
from tests.samples import FRUIT, page, run

SECRET = "s3cr3t9f8a7b6c5d"
ADDRESS = f"https://ann:{SECRET}@a.test/list;jsessionid={SECRET}?access_token={SECRET}&page=1"
BATCHES = [[f"{fruit} {kind}" for fruit in FRUIT] for kind in ("jam", "pie", "tea", "ice", "gin")]
PAGES = [page("Stock", names) for names in BATCHES]
LINKED = (
    f'<title>{ADDRESS}</title><link rel=next href="?page=2&api_key={SECRET}"><table><tr><th>Name<th>Feed'
    + "".join(
        f'<tr><td><a href="/{name}?sid={SECRET}">{name}</a><td>https://a.test/{name}?api_key={SECRET}'
        for name in FRUIT
    )
)


def har(pages, url="https://a.test/", method="GET", year=2020, status=200):
    entries = [
        {
            "startedDateTime": f"{year}-01-01T00:00:0{second}Z",
            "request": {"method": method, "url": url},
            "response": {"status": status, "content": {"mimeType": "text/html", "text": html}},
        }
        for second, html in enumerate(pages)
    ]
    return json.dumps({"log": {"entries": entries}})


def mhtml(html, url="https://a.test/", day=1):
    return (
        f"Date: {day} Jan 2020 00:00:00 -0000\nContent-Type: multipart/related; boundary=cut\n\n"
        f"--cut\nContent-Type: text/html\nContent-Location: {url}\n\n{html}\n--cut--\n"
    )


def posted(step):
    request = record(b"POST / HTTP/1.1\r\n\r\npage=2", kind="request")
    return b"".join(b"".join([request, record(response(html.encode()))][::step]) for html in PAGES)


def library_of(tmp_path, files):
    library = Library(tmp_path / "library")
    library.add([saved(tmp_path, name, content) for name, content in files.items()], workers=1)
    return library


def answering(library):
    graph = library.indexed().lists
    return [bool(graph.find([names[0].lower()])[0] >= 0) for names in BATCHES]


@pytest.mark.parametrize(
    "files",
    [
        {"a.har": har(PAGES, method="POST")},
        {"a.har": har(PAGES)},
        {f"{number}.har": har([html], method="POST") for number, html in enumerate(PAGES)},
        {f"{day}.mhtml": mhtml(html, day=day) for day, html in enumerate(PAGES, 1)},
        {"a.warc": posted(1)},
        {"a.warc": posted(-1)},
        {
            "a.warc": b"".join(
                record(response(html.encode()), f"http://a.test/?key={SECRET}{number}")
                for number, html in enumerate(PAGES)
            )
        },
    ],
    ids=["posts", "revisits", "posts apart", "saves", "request first", "request last", "keys"],
)
def test_different_pages_of_one_address_all_answer(tmp_path, files):
    assert all(answering(library_of(tmp_path, files)))


def test_a_later_visit_replaces_a_page_whatever_its_token(tmp_path):
    files = {f"{n}.har": har([PAGES[n]], f"https://a.test/?access_token={n}", year=2020 + n) for n in (0, 1)}
    assert answering(library_of(tmp_path, files))[:2] == [False, True]


@pytest.mark.parametrize(
    "files",
    [
        {"a.har": har([LINKED], ADDRESS), "b.har": har([LINKED], ADDRESS, status=404)},
        {"a.warc": record(response(LINKED.encode()), ADDRESS) + record(url=ADDRESS)[:-30]},
        {"a.mhtml": mhtml(LINKED, ADDRESS)},
        {"a.html": LINKED, "urls.tsv": f"a.html\t{ADDRESS}"},
        {"a.html": f'<link rel=canonical href="{ADDRESS}">{LINKED}'},
        {"a.csv": f"name,link\nApple,{ADDRESS}\nPear,{ADDRESS}", "b.ttl": f"<{ADDRESS} > broken"},
    ],
    ids=lambda files: " ".join(files),
)
def test_nothing_that_is_extracted_holds_a_secret(tmp_path, files):
    for name, content in files.items():
        saved(tmp_path, name, content)
    shown = repr([*read_lists(tmp_path, skips=(skips := Skips())), skips])
    assert "https://a.test/list?page=1" in shown
    assert SECRET not in shown


def test_segments_of_format_1_show_no_secret_and_all_their_posted_pages(tmp_path):
    library = library_of(tmp_path, {"a.har": har([*PAGES, LINKED], "https://a.test/?SPOT", "POST")})
    later_columns = ("is_renewable", "longer", "aliases")
    for path in library.path.glob("segments/*/snippets.parquet"):
        path.unlink()
    for path in library.path.glob("segments/*/*.parquet"):
        table = pq.read_table(path)
        table = table.select([name for name in table.column_names if name not in later_columns])
        text = json.dumps(table.to_pylist()).replace("SPOT", f"api_key={SECRET}").replace("hidden-", SECRET)
        pq.write_table(pa.Table.from_pylist(json.loads(text), table.schema), path)
    manifest = json.loads((library.path / "suchlike.json").read_bytes())
    manifest["index"]["version"] = 2
    for segment in manifest["sources"][0]["segments"]:
        del segment["snippets"]
    (library.path / "suchlike.json").write_text(json.dumps(manifest))
    assert all(answering(library))
    assert SECRET not in repr(list(library.documents()))
    explained = run("expand", *FRUIT[:3], "--explain", "-f", "json", "-l", library.path).stdout
    assert "https://a.test/list?page=1" in explained
    assert SECRET not in explained
    assert not any(SECRET.encode() in path.read_bytes() for path in library.path.glob("index/*/*"))
