"""Damaged files give a result or a `ReadError`, and a bug of ours is not taken for damage."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from suchlike.extraction import readers
from suchlike.extraction.inputs import Part, ReadError
from suchlike.extraction.readers.tabular import headers
from tests.extraction.readers.samples import Reading, one_of_each, record, response, saved, tarred, zipped

SAMPLES = one_of_each()
SYNTAX = [bytes([byte]) for byte in b'\0\n\r\t "<>[]{},;:\\#&-9\xff'] + [
    b"\\ud800",
    b"9" * 30,
    b"\xef\xbb\xbf",
]
edits = st.tuples(
    st.floats(0, 1), st.sampled_from([0, 1, 5, 40, 10_000]), st.sampled_from(SYNTAX) | st.binary(max_size=3)
)


def check(path):
    for read in _check_reading, readers.read_names:
        try:
            read(path)
        except ReadError as error:
            assert str(error).isprintable()


def _check_reading(path):
    found = Reading(*readers.split(Part(path), 64))
    for batch in found.batches:
        batch.validate(full=True)
    for each in found.lists:
        assert all(record.name.encode() for record in each.records)
    assert all(f"{page.origin}{page.url}".encode() for page in found.pages)


@pytest.mark.parametrize("name", SAMPLES)
@settings(max_examples=40)
@given(changes=st.lists(edits, min_size=1, max_size=3))
def test_damage_never_escapes_as_another_error(tmp_path, name, changes):
    data = SAMPLES[name]
    for share, removed, inserted in changes:
        place = int(share * len(data))
        data = data[:place] + inserted + data[place + removed :]
    check(saved(tmp_path, name, data))


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.jsonl", '{"a": LONG}'),
        ("a.jsonld", '{"@id": LONG}'),
        ("a.jsonld", '{"@id": 1e99999999999999999999}'),
        ("a.har", '{"log": {"entries": [LONG'),
        ("a.rdf", '<?xml version="1.0" encoding="hex"?><rdf:RDF/>'),
    ],
)
def test_what_a_parser_cannot_hold_is_a_fault_of_the_file(tmp_path, name, text):
    with pytest.raises(ReadError):
        Reading(Part(saved(tmp_path, name, text.replace("LONG", "9" * 5000))))


@pytest.mark.parametrize("name", ["a.csv", "a.xlsx", "a.zip", "a.tar"])
@pytest.mark.parametrize("bug", [KeyError, TypeError, ValueError])
def test_a_bug_in_a_reader_is_not_blamed_on_the_file(tmp_path, monkeypatch, name, bug):
    def broken(_):
        raise bug

    monkeypatch.setattr(headers, "tidy", broken)
    members = {"a.csv": SAMPLES["a.csv"]}
    files = SAMPLES | {"a.zip": zipped(members), "a.tar": tarred(members)}
    with pytest.raises(bug):
        Reading(Part(saved(tmp_path, name, files[name])))


def test_what_is_read_and_skipped_is_logged_without_secrets(tmp_path, caplog):
    caplog.set_level("DEBUG", "suchlike")
    gone = record(response(status="404 Not Found"), "http://a.test/?api_key=x")
    Reading(Part(path := saved(tmp_path, "a.warc", gone)))
    assert caplog.messages == [
        f"Reading {path} as archives.warc",
        f"Skipped {path}#http://a.test/: error pages (such as 404 and 500)",
    ]
