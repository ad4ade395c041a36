import logging

import pytest
import typer
from typer.testing import CliRunner

from suchlike import Dictionary
from suchlike.cli import app
from suchlike.dictionary import lines
from tests.samples import FRUIT, run, write_pages


def test_every_command_takes_verbose_and_library():
    top = typer.main.get_command(app).commands
    for name, command in (*top.items(), *top["dict"].commands.items()):
        flags = {flag for parameter in command.params for flag in parameter.opts}
        assert name == "dict" or {"--verbose", "--library"} <= flags, name


def test_verbose_logs_the_steps_and_changes_no_result():
    quiet, verbose = (run("expand", "--demo", "Spain", "Italy", *flag) for flag in ([], ["--verbose"]))
    assert quiet.stdout == verbose.stdout != ""
    assert "suchlike.query: auto ranked" in verbose.stderr and "suchlike.query" not in quiet.stderr


def test_verbose_logs_what_worker_processes_do(tmp_path):
    folders = [write_pages(tmp_path / name, **{name: FRUIT}) for name in ("north", "south")]
    logged = run("add", *folders, "--workers", "2", "-l", tmp_path / "library", "--verbose").stderr
    assert [logged.count(f"{folder.name}.html as") for folder in folders] == [1, 1]


def test_verbose_shows_where_an_error_arose_but_no_secret(tmp_path):
    path = Dictionary.new(tmp_path / "a.dict", "Bosch").path
    words = ["dict", "remove", str(path), "https://shop.example/?access_token=SECRET", "-v"]
    logged = CliRunner().invoke(app, words).stderr
    assert "Traceback" in logged and "shop.example" in logged and "SECRET" not in logged
    assert not logging.getLogger("suchlike").handlers


@pytest.mark.parametrize("bug", [ValueError, TypeError, KeyError])
def test_a_bug_is_not_blamed_on_the_users_dictionary(tmp_path, monkeypatch, bug):
    def broken(*arguments):
        raise bug

    path = Dictionary.new(tmp_path / "a.dict", "Bosch").path
    monkeypatch.setattr(lines, "_value", broken)
    with pytest.raises(bug):
        Dictionary(path).read()
