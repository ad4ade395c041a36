import os
import select
import subprocess

import pytest
from typer.testing import CliRunner

from suchlike import Dictionary, Library
from suchlike.cli import app
from suchlike.dictionary.entries import Entry
from tests.app.dictionary.shop import BRANDS, SEEDS, THING, names
from tests.samples import SUCHLIKE, run


@pytest.fixture
def command(tmp_path, monkeypatch, shop):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("SUCHLIKE_LIBRARY", str(shop.path))
    return lambda *words, keys="": CliRunner().invoke(app, ["dict", *words], keys, catch_exceptions=False)


def test_edits_by_hand(command):
    command("new", "a.dict", *SEEDS)
    assert command("accept", "a.dict", "Hilti", "De Walt").stderr.endswith("Accepted Hilti, De Walt.\n")
    command("reject", "a.dict", "Ikea")
    command("merge", "a.dict", "DeWalt", "De Walt")
    command("rename", "a.dict", "Makita", "Makita Corp")
    command("alias", "a.dict", "Makita Corp", "マキタ")
    command("label", "a.dict", "Brand")
    command("remove", "a.dict", "Hilti")
    assert command("undo", "a.dict").stderr == "Undone: Removed Hilti.\n"
    assert command("export", "a.dict").stdout == "Bosch\nDeWalt\nHilti\nMakita Corp\n"
    shown = command("show", "a.dict")
    assert "Makita, マキタ" in shown.stdout and shown.stderr == "Brand: 3 seeds, 1 accepted, 1 rejected.\n"


def test_no_library_is_needed_and_none_is_made(command, monkeypatch, tmp_path):
    monkeypatch.delenv("SUCHLIKE_LIBRARY")
    command("new", "a.dict", "Bosch")
    command("accept", "a.dict", "\x1b[2JHilti")
    assert command("export", "a.dict").stdout == "Bosch\n\ufffd[2JHilti\n"
    assert not (tmp_path / "suchlike-library").exists()


def test_diff_against_a_file_or_the_library(command, tools, plain):
    plain.accept("Zzyzx")
    assert "+ Zzyzx (accepted)" in command("diff", "tools.dict", "plain.dict").stdout
    assert set(command("diff", "plain.dict").stdout.splitlines()) == {
        *(f"+ {name} (undecided)" for name in BRANDS),
        "? Zzyzx (not in the library)",
    }


@pytest.mark.parametrize(("key", "status"), [("y", "accepted"), ("N", "rejected"), ("s", "skipped")])
def test_one_key_answers_the_question(command, tools, key, status):
    question = tools.review().question
    shown = command("review", "tools.dict", keys=f"?\n{key}").stdout
    assert question.evidence[0].text in shown
    assert tools.read().index.find(question.name).status == status


def test_accept_all_and_undo(command, tools):
    command("review", "tools.dict", keys="nuaqy")
    assert set(names(tools.entries)) == set(names(tools.members)) == {*SEEDS, *BRANDS}
    assert "No answer of this review" in command("review", "tools.dict", keys="u").stdout


def test_a_sibling_is_not_offered(command, tools):
    Dictionary.new("other.dict", ["Ryobi"])
    command("review", "tools.dict", "--sibling", "other.dict", keys="a")
    assert "Ryobi" not in names(tools.entries) and len(tools.members) > len(SEEDS)


def test_an_iri_is_seen_changed_and_removed(command, tools):
    tools.accept("Milwaukee")
    command("iri", "tools.dict", "Milwaukee", f"{THING}MilwaukeeCity")
    rows = [line.split() for line in command("iri", "tools.dict", "Milwaukee").stdout.splitlines()]
    assert rows == [
        ["*", "Milwaukee", "City", f"{THING}MilwaukeeCity"],
        ["Milwaukee", "Toolmaker", f"{THING}MilwaukeeTool"],
    ]
    assert command("iri", "tools.dict", "Milwaukee", "--none").stderr == "Gave Milwaukee no IRI.\n"
    assert command("iri", "tools.dict", "Milwaukee").stderr == "Milwaukee has no IRI, by choice.\n"


def test_diff_points_out_a_wrong_iri_and_changes_nothing(command, tools):
    tools.accept([Entry("Milwaukee", iri=f"{THING}MilwaukeeCity"), "Hilti"])
    before = tools.path.read_bytes()
    marked = [line for line in command("diff", "tools.dict").stdout.splitlines() if line.startswith("!")]
    assert marked == [f"! Milwaukee (nothing shows that it is <{THING}MilwaukeeCity>)"]
    assert tools.path.read_bytes() == before


def test_a_reading_and_what_is_ruled_out_hold_for_later_commands(command, monkeypatch):
    demo = Library.demo()
    monkeypatch.setenv("SUCHLIKE_LIBRARY", str(demo.path))
    command("new", "sky.dict", "Mars", "Venus")
    command("new", "asteroids.dict", "Ceres")
    gods = next(line for line in command("reading", "sky.dict").stdout.splitlines() if "Roman gods" in line)
    command("reading", "sky.dict", gods.split()[0])
    assert "+ Ceres" in command("diff", "sky.dict").stdout
    command("rule-out", "sky.dict", "asteroids.dict")
    offered = command("diff", "sky.dict").stdout
    assert "+ Juno" in offered and "Ceres" not in offered and "Earth" not in offered
    assert command("reading", "sky.dict", "all").stderr == "Chose all readings.\n"


def test_a_mistake_is_one_sentence(tmp_path):
    refused = run("dict", "show", tmp_path / "none.dict")
    assert refused.returncode == 1 and refused.stderr.count("\n") == 1 and "dict new" in refused.stderr


def test_a_terminal_needs_no_enter_and_ctrl_c_is_quiet(tools):
    termios = pytest.importorskip("termios")
    keyboard, terminal = os.openpty()
    words = ["dict", "review", tools.path, "--library", tools.library.path]
    shown = b""
    with subprocess.Popen([*SUCHLIKE, *words], stdin=terminal, stdout=terminal, stderr=terminal) as process:
        for asked, key in enumerate([b"y", b"\x03"], 1):
            while shown.count(b"[q]uit") < asked or termios.tcgetattr(terminal)[3] & termios.ICANON:
                assert process.poll() is None, shown
                shown += os.read(keyboard, 9999) if select.select([keyboard], [], [], 0.05)[0] else b""
            os.write(keyboard, key)
    shown += os.read(keyboard, 9999) if select.select([keyboard], [], [], 0)[0] else b""
    assert termios.tcgetattr(terminal)[3] & termios.ICANON
    assert b"Traceback" not in shown and len(tools.members) == len(SEEDS) + 1
    os.close(keyboard)
    os.close(terminal)
