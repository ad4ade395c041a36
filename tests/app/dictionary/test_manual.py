"""The manual's examples, run as written."""

import re
import shlex
from pathlib import Path

import pytest

from suchlike import Dictionary
from suchlike.cli.dictionary import app
from suchlike.data import SAMPLES
from suchlike.dictionary.exports import FORMATS
from tests.app.web.servers import site_of
from tests.samples import run

DOCS = Path(__file__).parents[3] / "docs"
GUIDE, REFERENCE = ((DOCS / name).read_text("utf-8") for name in ("guide-dictionary.md", "dictionaries.md"))


def blocks(text, language):
    return "".join(re.findall(f"```{language}\n(.*?)```", text, re.DOTALL))


def test_the_guide_leads_from_a_site_to_spacy(tmp_path, monkeypatch, capsys):
    pytest.importorskip("spacy")
    monkeypatch.chdir(tmp_path)
    monkeypatch.delenv("SUCHLIKE_LIBRARY", raising=False)
    with site_of(SAMPLES[0]) as site:
        for line in blocks(GUIDE, "console").replace("http://127.0.0.1:8001/", site).splitlines():
            finished = run(*shlex.split(line)[1:], input="aq")
            assert finished.returncode == 0, finished.stderr
    exec(blocks(GUIDE, "python"), {})
    assert capsys.readouterr().out == blocks(GUIDE, "text")


def test_the_examples_in_the_reference(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    exec(blocks(REFERENCE, "python"), {})
    assert capsys.readouterr().out.split() == blocks(REFERENCE, "text").split()
    Path("a.dict").write_text(blocks(REFERENCE, "json"))
    assert Dictionary("a.dict").entry("UK").name == "United Kingdom"


def test_every_command_and_format_is_in_the_reference():
    wanted = [f"`{command.callback.__name__.replace('_', '-')} FILE" for command in app.registered_commands]
    assert [text for text in (*wanted, *(f"`{name}`" for name in FORMATS)) if text not in REFERENCE] == []
