import csv
import io
import json
import os
import pty
import subprocess
from contextlib import suppress
from xml.etree import ElementTree

import pytest
import typer

import suchlike
from suchlike.cli import app
from tests.samples import FRUIT, SUCHLIKE, VEHICLES, run, write_pages

AWKWARD = ["Apple", "Pear", "=Plum", "@Fig", "[bold]Date", "Kiwi\x1b[31m red", "北京"]


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("work")
    write_pages(folder / "pages", fruit=FRUIT, vehicles=VEHICLES)
    write_pages(folder / "awkward", names=AWKWARD)
    assert "2 pages" in run("add", "pages", cwd=folder).stderr
    return folder


def test_every_command_shows_an_example():
    pending = [typer.main.get_command(app)]
    for command in pending:
        pending += getattr(command, "commands", {}).values()
        assert "suchlike " in command.help, command.name


def test_version():
    assert run("--version").stdout == f"suchlike {suchlike.__version__}\n"


def test_results_go_to_standard_output_and_reports_to_standard_error(folder):
    done = run("expand", "Apple", "Pear", "Cheery", "--format", "txt", cwd=folder)
    assert (done.returncode, set(done.stdout.split())) == (0, set(FRUIT[2:]))
    assert "“Cheery” was not found. Did you mean “Cherry”?" in done.stderr


def test_json_has_the_seeds_and_the_evidence(folder):
    environment = os.environ | {"SUCHLIKE_LIBRARY": str(folder / "suchlike-library")}
    arguments = ["-m", "bipartite", "-o", "alpha=0.2", "--top", 2, "--explain", "-f", "json"]
    result = json.loads(run("expand", "Tram", *arguments, env=environment).stdout)
    assert (result["seeds"][0]["status"], result["set_size"], len(result["candidates"])) == ("found", 4, 2)
    assert result["candidates"][0]["evidence"][0]["page"].endswith("vehicles.html")


def test_seeds_from_a_file(folder):
    (folder / "seeds.txt").write_text("\ufeffApple\r\n\r\npear\r\n")
    lines = run("expand", "--seeds", "seeds.txt", "--not", "Plum", "-n", 9, "-f", "jsonl", cwd=folder).stdout
    assert {json.loads(line)["name"] for line in lines.splitlines()} == set(FRUIT[3:])


def test_from_a_path_leaves_no_library(tmp_path):
    write_pages(tmp_path / "pages", fruit=FRUIT)
    (tmp_path / "scratch").mkdir()
    done = run(
        "expand", "Apple", "Pear", "--from", "pages", cwd=tmp_path, env=os.environ | {"TMPDIR": "scratch"}
    )
    assert "Cherry" in done.stdout
    assert sorted(path.name for path in tmp_path.rglob("*")) == ["fruit.html", "pages", "scratch"]


def test_names_stay_text_in_a_terminal_and_a_spreadsheet(folder):
    table, sheet = (
        run("expand", "Apple", "Pear", "--from", "awkward", "-n", 9, "-f", form, cwd=folder).stdout
        for form in ("table", "csv")
    )
    assert "[bold]Date" in table
    assert "\x1b" not in table + sheet
    assert {"'=Plum", "'@Fig", "北京"} <= {row["name"] for row in csv.DictReader(io.StringIO(sheet))}


def test_lists_gives_records_in_every_format(tmp_path):
    rows = "".join(f"<tr><td><a href='/{name}'>{name}</a><td>{len(name)} kg &amp; more" for name in FRUIT)
    (tmp_path / "a.html").write_text(f"<table><tr><th>Fruit<th>Crop, in all{rows}</table>")
    printed = {
        form: run("lists", tmp_path / "a.html", "--url", "http://a.test/", "-n", 1, "-f", form).stdout
        for form in ("table", "txt", "csv", "json", "jsonl", "xml")
    }
    record = {"name": "Apple", "link": "http://a.test/Apple", "attributes": {"Crop, in all": "5 kg & more"}}
    assert "Apple · Pear" in printed["table"]
    assert printed["txt"].split() == FRUIT
    assert next(csv.DictReader(io.StringIO(printed["csv"])))["Crop, in all"] == "5 kg & more"
    assert json.loads(printed["json"])[0]["records"][0] == record
    assert json.loads(printed["jsonl"].splitlines()[0]).items() >= record.items()
    assert ElementTree.fromstring(printed["xml"]).findtext("list/record/attribute") == "5 kg & more"


def test_info_evaluate_check_and_remove(tmp_path):
    write_pages(tmp_path / "pages", fruit=FRUIT)
    (tmp_path / "gold.jsonl").write_text(
        json.dumps({"name": "fruit", "members": FRUIT, "queries": [FRUIT[:2]]})
    )
    run("add", "pages", cwd=tmp_path)
    assert "1 distinct list of 6 names, from 1 page" in run("info", cwd=tmp_path).stdout
    table = run("evaluate", "gold.jsonl", "-m", "auto,bipartite", cwd=tmp_path).stdout.splitlines()
    assert [line.split()[-8:-6] for line in table[-2:]] == [["auto", "1.000"], ["bipartite", "1.000"]]
    assert "sound" in run("check", cwd=tmp_path).stderr
    run("remove", "pages", cwd=tmp_path)
    assert json.loads(run("info", "-f", "json", cwd=tmp_path).stdout)["sources"] == []


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("add nowhere", "nowhere"),
        ("add empty.html", "empty"),
        ("add https://a.test/", "suchlike crawl"),
        ("lists nowhere", "nowhere"),
        ("expand Apple -l elsewhere", "no library"),
        ("expand Durian", "not found"),
        ("expand", "at least one seed"),
        ("expand Apple -o alpha=2", "between 0 and 1"),
        ("expand Apple -o colour=red", "not an option"),
        ("remove nowhere", "no source"),
        ("evaluate nowhere.jsonl", "nowhere.jsonl"),
    ],
)
def test_a_mistake_gets_one_sentence(folder, arguments, message):
    (folder / "empty.html").touch()
    done = run(*arguments.split(), cwd=folder)
    assert (done.returncode, done.stdout, len(done.stderr.splitlines())) == (1, "", 1)
    assert message in done.stderr


def test_a_closed_pipe_ends_quietly(folder):
    reading, writing = os.pipe()
    os.close(reading)
    done = subprocess.run([*SUCHLIKE, "lists", "pages"], cwd=folder, stdout=writing, stderr=subprocess.PIPE)
    os.close(writing)
    assert done.stderr == b""


def test_a_terminal_gets_a_progress_bar(folder, tmp_path):
    screen, terminal = pty.openpty()
    command = [*SUCHLIKE, "add", "pages", "-l", tmp_path / "library"]
    shown = b""
    with subprocess.Popen(command, cwd=folder, stderr=terminal, env=os.environ | {"TERM": "xterm"}) as child:
        os.close(terminal)
        # A slow run draws more than a terminal holds. Linux ends the reading with an error.
        with suppress(OSError):
            while drawn := os.read(screen, 1 << 16):
                shown += drawn
    os.close(screen)
    assert (child.returncode, b"Indexing" in shown) == (0, True)


def test_evidence_that_counts_for_nothing_is_not_printed():
    seeds = ["Spain", "Italy", "Norway"]
    shares = [
        piece.share for one in suchlike.Library.demo().expand(seeds).ranking for piece in one.evidence[:3]
    ]
    printed = run("expand", "--demo", *seeds, "--explain", "--top", 300).stdout
    assert min(shares) < 0.005
    assert "% lists" in printed
    assert " 0%" not in printed
