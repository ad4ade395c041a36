"""The file: its format, and that no confirmed decision is ever lost."""

import json
import os
import shutil
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from suchlike import Dictionary, SuchlikeError
from suchlike.dictionary import file
from suchlike.dictionary.exports import FORMATS
from tests.app.dictionary.shop import SEEDS, names
from tests.samples import run

FIXTURE = Path(__file__).parents[2] / "fixtures" / "format-1" / "sample.dict"
KILLS = 100

EDITOR = """
import sys, suchlike
from suchlike.dictionary import file

file.SMALL = int(sys.argv[3])
for number in range(40):
    suchlike.Dictionary(sys.argv[1]).accept(f"{sys.argv[2]} {number}")
"""

# Forks editors from a process that has done its imports, and prints what each confirmed before its death.
KILLER = """
import os, random, signal, sys, time
from suchlike import Dictionary
from suchlike.dictionary import file

file.SMALL = int(sys.argv[3])
random.seed(1)
for life in range(int(sys.argv[2])):
    reader, writer = os.pipe()
    if (editor := os.fork()) == 0:
        dictionary = Dictionary(sys.argv[1])
        dictionary.read()
        for number in range(3):
            # Every tenth editor is sure to confirm something before its time begins.
            if number == (1 if life % 10 == 0 else 0):
                os.write(writer, b".")
            dictionary.accept(f"Name {life} {number}")
            os.write(1, f"Name {life} {number}\\n".encode())
        os._exit(0)
    os.close(writer)
    assert os.read(reader, 1), "The dictionary did not open."
    os.close(reader)
    time.sleep(random.uniform(0, 0.012))
    os.kill(editor, signal.SIGKILL)
    os.waitpid(editor, 0)
"""

either_way = pytest.mark.parametrize("small", [file.SMALL, 2], ids=["replacing", "appending"])
posix_only = pytest.mark.skipif(os.name != "posix", reason="needs fork and resource limits")


def test_format_1_opens_and_can_be_undone(tmp_path):
    sample = Dictionary(shutil.copy(FIXTURE, tmp_path))
    assert sample.label == "Country"
    assert [(one.name, one.status) for one in sample.entries] == [
        ("Atlantis", "skipped"),
        ("Netherlands", "accepted"),
        ("Paris", "rejected"),
        ("Spain", "seed"),
        ("中国", "accepted"),
    ]
    merged = sample.entries[1]
    assert (merged.aliases, merged.origin) == (("Holland",), "https://almanac.example/europe.html")
    assert merged.iris == ("http://example.org/Netherlands", "http://example.org/Holland")
    sample.undo()
    sample.undo()
    assert (sample.label, names(sample.members)) == ("sample", ["Holland", "Netherlands", "Spain", "中国"])


def test_the_first_edit_moves_format_1s_changes_to_the_undo_log(tmp_path):
    sample = Dictionary(shutil.copy(FIXTURE, tmp_path))
    before = sample.read()
    sample.accept("Norway")
    text = sample.path.read_text("utf-8")
    assert text.startswith('{"suchlike_dictionary": 2,') and '"undo"' not in text
    Dictionary(sample.path).undo()
    after = Dictionary(sample.path).read()
    assert (after.id, after.entries, after.history) == (before.id, before.entries, before.history)


def test_stored_secrets_are_never_shown_and_go_with_the_next_edit(plain):
    entry = {
        "name": "Hilti",
        "status": "accepted",
        "iri": "https://ann:SECRET@shop.example/hilti",
        "same_as": ["https://shop.example/h;jsessionid=SECRET"],
        "origin": "https://shop.example/list?page=2&access_token=SECRET",
    }
    change = {"undo": "1", "description": f"Removed {entry['origin']}", "replaced": [entry | {"id": "a"}]}
    with plain.path.open("a") as end:
        print(json.dumps(entry), json.dumps(change), sep="\n", file=end)
    assert "SECRET" not in "".join([*map(plain.export, FORMATS), repr(plain.read())])
    assert plain.entry("Hilti").origin == "https://shop.example/list?page=2"
    plain.set_iri("Bosch", "https://shop.example/bosch?access_token=SECRET")
    assert not any("SECRET" in path.read_text() for path in plain.path.parent.rglob("*") if path.is_file())


def test_a_newer_format_is_refused_by_name(plain):
    plain.path.write_text('{"suchlike_dictionary": 3, "shape": "other"}\nanything\n')
    with pytest.raises(SuchlikeError, match=r"plain\.dict has format 3, from a newer Suchlike"):
        plain.accept("Hilti")


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_file_saved_by_a_text_editor_reads_the_same(plain, encoding):
    expected = names(plain.members)
    text = plain.path.read_text() + '\n{"name": "Müller", "status": "accepted", "iri": null}'
    plain.path.write_text(text, encoding=encoding, newline="\r\n")
    assert names(plain.members) == [*expected, "Müller"]
    assert plain.members[-1].id == Dictionary(plain.path).members[-1].id != ""


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        (b"<<<<<<< HEAD", "line 5: a merge conflict"),
        (b"[" * 100_000, "line 5: it is not JSON"),
        (b"[1]", "not a JSON object"),
        (b'{"status": "seed"}', "“name” must be given"),
        (b'{"name": "A", "status": "maybe"}', "must be one of seed"),
        (b'{"name": "A", "status": "seed", "aliases": [1]}', "list of texts"),
        (b'{"name": "A", "status": "seed", "note": "mine"}', "no field “note”"),
        (b'{"name": "A", "status": "seed", "id": "x"}\n{"name": "B", "status": "seed", "id": "x"}', "twice"),
        (b'{"name": "M\xfcller", "status": "seed"}', "not UTF-8"),
    ],
    ids=range(9),
)
def test_a_bad_line_is_named_and_never_overwritten(plain, line, cause):
    content = plain.path.read_bytes() + line
    plain.path.write_bytes(content)
    with pytest.raises(SuchlikeError, match=cause):
        plain.accept("Hilti")
    assert plain.path.read_bytes() == content


@pytest.mark.parametrize("text", ["", "Bosch\nMakita\n", "[]", '{"name": "Bosch"}'])
def test_another_kind_of_file_is_refused(plain, text):
    plain.path.write_text(text)
    with pytest.raises(SuchlikeError, match="--terms"):
        plain.read()


def test_a_damaged_header_is_named_as_a_line(plain):
    plain.path.write_text(plain.path.read_text().replace(": 2,", ': "2",', 1))
    with pytest.raises(SuchlikeError, match="line 1: “suchlike_dictionary” must be given, as a number"):
        plain.read()


@pytest.mark.parametrize("newline", ["\r\n", "\r"])
@either_way
def test_an_edit_keeps_the_files_line_endings(plain, monkeypatch, small, newline):
    monkeypatch.setattr(file, "SMALL", small)
    plain.path.write_text(plain.path.read_text(), newline=newline)
    plain.accept("Hilti")
    lines = plain.path.read_bytes().decode().split(newline)
    assert [json.loads(line) for line in lines[:-1]] and len(lines) == 6
    assert len(Dictionary(plain.path).members) == 4


@either_way
def test_editors_at_once_lose_nothing(plain, monkeypatch, small):
    monkeypatch.setattr(file, "SMALL", small)

    def in_a_thread(editor):
        for number in range(10):
            plain.accept(f"Thread {editor} {number}")

    processes = [
        subprocess.Popen([sys.executable, "-c", EDITOR, plain.path, name, str(small)]) for name in "AB"
    ]
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(in_a_thread, range(4)))
    assert [process.wait(60) for process in processes] == [0, 0]
    assert len(plain.members) == len(SEEDS) + 40 + 80


@posix_only
@either_way
def test_no_confirmed_decision_is_lost_to_a_kill(plain, small):
    killer = subprocess.run(
        [sys.executable, "-c", KILLER, plain.path, str(KILLS), str(small)], capture_output=True, text=True
    )
    assert (killer.returncode, killer.stderr) == (0, "")
    confirmed = set(killer.stdout.splitlines())
    assert 0 < len(confirmed) < 3 * KILLS
    assert confirmed <= set(names(plain.members))
    plain.tidy()
    assert not list(plain.path.parent.glob("*.new"))


@posix_only
def test_a_full_disk_costs_only_the_change_that_did_not_fit(plain):
    import resource

    before = plain.path.read_bytes()

    def fill_the_disk():
        resource.setrlimit(resource.RLIMIT_FSIZE, (len(before), len(before)))

    refused = run("dict", "accept", plain.path, "Hilti", preexec_fn=fill_the_disk)
    assert refused.returncode == 1 and "This change was not saved" in refused.stderr
    assert plain.path.read_bytes() == before
    assert not list(plain.path.parent.glob("*.new"))
    assert plain.accept("Hilti")


@either_way
def test_nothing_is_saved_that_could_not_be_opened_again(plain, monkeypatch, small):
    monkeypatch.setattr(file, "SMALL", small)
    monkeypatch.setattr(file, "MOST_BYTES", plain.path.stat().st_size + 10)
    with pytest.raises(SuchlikeError, match="not saved"):
        plain.accept("Hilti")
    assert len(Dictionary(plain.path).entries) == len(SEEDS)


def test_an_undo_log_that_cannot_be_written_is_named(plain):
    (plain.path.parent / ".suchlike-undo").touch()
    with pytest.raises(SuchlikeError, match=r"plain\.dict\.log: .* not saved"):
        plain.accept("Hilti")


def test_only_a_dictionary_is_deleted(tmp_path):
    (path := tmp_path / "notes.txt").write_text("Bosch")
    with pytest.raises(SuchlikeError, match="nothing was deleted"):
        Dictionary(path).delete()
    assert path.exists()


@posix_only
def test_an_edit_through_a_link_keeps_the_link_and_the_permissions(plain):
    link = plain.path.with_name("link.dict")
    link.symlink_to(plain.path)
    plain.path.chmod(0o600)
    Dictionary(link).accept("Hilti")
    assert link.is_symlink() and "Hilti" in names(plain.members)
    assert plain.path.stat().st_mode & 0o777 == 0o600
