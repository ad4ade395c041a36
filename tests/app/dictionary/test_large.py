"""The ways of a large dictionary, with the limits lowered so that a small one takes them."""

import os
import subprocess
import sys

import pytest
from hypothesis import given
from hypothesis import strategies as st

from suchlike import Dictionary, Library, SuchlikeError
from suchlike.dictionary import file, index, review, sample
from suchlike.dictionary.entries import Entry
from tests.app.dictionary.shop import SEEDS, names, page
from tests.app.dictionary.test_editing import EDITS


@pytest.fixture
def large(plain, monkeypatch):
    monkeypatch.setattr(file, "SMALL", 2)
    return plain


def state(dictionary):
    contents = dictionary.read()
    found = [contents.index.matches(Entry(name)) for name in (*SEEDS, "Hilti", "Ikea", "北京")]
    changes = [change.description for change in contents.history]
    members = list(contents.index.with_status("seed", "accepted"))
    assert (members, len(contents.index)) == (contents.members, len(contents.entries))
    return contents.label, contents.reading, contents.entries, contents.counts, found, changes


def attempt(dictionary, action, *arguments):
    try:
        return bool(getattr(dictionary, action)(*arguments))
    except SuchlikeError as error:
        return str(error)


@given(st.lists(EDITS | st.just(("undo",)), max_size=8))
def test_appending_comes_to_the_same_as_reading_and_writing_all_each_time(tmp_path_factory, edits):
    running, literal = (Dictionary.new(tmp_path_factory.mktemp("a") / "a.dict", SEEDS) for _ in range(2))
    for edit in edits:
        outcome = attempt(Dictionary(literal.path), *edit)
        with pytest.MonkeyPatch.context() as patch:
            patch.setattr(file, "SMALL", 1)
            patch.setattr(index, "_MOST_RECENT", 2)
            assert attempt(running, *edit) == outcome
        assert state(running) == state(Dictionary(running.path)) == state(Dictionary(literal.path))
    running.tidy()
    assert running.path.read_bytes().splitlines()[1:] == literal.path.read_bytes().splitlines()[1:]


def test_a_decision_adds_one_line_and_reads_none(large, monkeypatch):
    before = large.path.read_bytes()
    monkeypatch.setattr(file, "parse", None)
    large.undo(large.accept("Hilti").id)
    assert large.path.read_bytes().removeprefix(before).count(b"\n") == 2


def test_the_lines_are_sorted_in_when_the_editor_rests(large, monkeypatch):
    monkeypatch.setattr(file, "_IDLE_SECONDS", 0.5)
    large.accept("Aeg")
    if timer := file._untidy.get(large.path):
        timer.join()
    assert large.path.read_text().splitlines()[1].startswith('{"name": "Aeg"')


def test_and_when_it_ends(tmp_path):
    path = Dictionary.new(tmp_path / "a.dict", [f"Brand {number}" for number in range(file.SMALL)]).path
    script = "import sys, suchlike; suchlike.Dictionary(sys.argv[1]).accept('Aeg')"
    subprocess.run([sys.executable, "-c", script, path], check=True)
    assert path.read_text().splitlines()[1].startswith('{"name": "Aeg"')


@pytest.mark.parametrize("zeros", [0, 40])
def test_a_line_that_a_crash_cut_short_is_no_decision(large, zeros):
    before = large.path.read_bytes()
    large.accept("北京")
    whole = large.path.read_bytes()
    for end in range(len(before), len(whole) - 1):
        large.path.write_bytes(whole[:end] + bytes(zeros))
        assert (len(large.entries), large.read().history) == (len(SEEDS), ())
    large.accept("Hilti")
    assert set(names(Dictionary(large.path).entries)) == {*SEEDS, "Hilti"}


def test_a_failed_append_leaves_the_file_as_it_was(large, monkeypatch):
    def fail(_):
        raise OSError("No space left on device")

    large.accept("Aeg")
    before = large.path.read_bytes()
    with monkeypatch.context() as patch:
        patch.setattr(os, "fsync", fail)
        with pytest.raises(SuchlikeError, match="not saved"):
            large.accept("Hilti")
    assert large.path.read_bytes() == before
    assert large.undo().description == "Accepted Aeg"


def test_a_text_editors_work_is_kept_even_if_size_and_time_hide_it(large, monkeypatch):
    monkeypatch.setattr(file.DictionaryFile, "_take_stamp", lambda self: (self.path.stat().st_size,))
    large.accept("Hilti")
    large.path.write_bytes(large.path.read_bytes().replace(b"Bosch", b"Busch"))
    large.accept("Aeg")
    with pytest.raises(SuchlikeError, match="just changed"):
        large.tidy()
    large.tidy()
    assert names(large.entries) == ["Aeg", "Busch", "DeWalt", "Hilti", "Makita"]


def test_an_update_overrides_only_the_lines_above_it(large):
    large.undo(large.accept("Hilti").id)
    with large.path.open("a") as end:
        print('{"name": "Hilti", "status": "rejected"}', file=end)
    assert large.entry("Hilti").status == "rejected"


def test_a_sample_is_heard_and_all_that_is_decided_is_passed_over(tmp_path, monkeypatch):
    tools = [f"Tool {first}{second}" for first in "abcdefgh" for second in "klmnopqr"]
    for number in range(3):
        (tmp_path / f"{number}.html").write_text(page("Tools", [*SEEDS, *tools[number:], *tools[:number]]))
    library = Library(tmp_path / "library")
    library.add(list(tmp_path.glob("*.html")), workers=1)
    for module in (sample, review):
        monkeypatch.setattr(module, "MOST_HEARD", 5)
    monkeypatch.setattr(sample, "_DRAWN", 8)
    monkeypatch.setattr(sample, "_LATEST", 2)
    made = Dictionary.new(tmp_path / "a.dict", SEEDS)
    made.accept([*tools[:40], *(f"Unheard of {number}" for number in range(200))])
    dictionary, sibling = Dictionary(made.path, library), Dictionary.new(tmp_path / "b.dict", tools[44:56])
    dictionary.decide(tools[40:43], "skipped")
    dictionary.remove(tools[0])
    dictionary.accept(tools[43])
    offered = dictionary.review([sibling])
    heard = names(offered.result.seeds)
    assert (heard[:4], len(offered.result.excluded)) == ([*sorted(SEEDS), tools[43]], 8)
    assert len(heard) <= len(SEEDS) + 8 and len(offered.unknown) == 200
    assert sorted(names(offered.result.ranking)) == [tools[0], *tools[56:]]
    assert Dictionary(made.path, library).review([sibling]).id == offered.id
