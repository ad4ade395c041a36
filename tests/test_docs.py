"""The manual's examples run, and print what it says; its references leave nothing out."""

import doctest
import re
from dataclasses import fields
from pathlib import Path

import pytest
import typer

import suchlike
from suchlike.cli import app
from tests.manual import ROOT, run_sessions

PAGES = {
    path.relative_to(ROOT).as_posix(): path.read_text("utf-8")
    for path in (ROOT / "README.md", ROOT / "training/README.md", *sorted(ROOT.glob("docs/*.md")))
}
GIT_MANUAL = "/usr/share/doc/git-doc"
MANUAL = "".join(PAGES.values())


@pytest.mark.parametrize("name", sorted(name for name, text in PAGES.items() if ">>> " in text))
def test_python_examples(name):
    outcome = doctest.testfile(str(ROOT / name), module_relative=False, encoding="utf-8")
    assert outcome.attempted
    assert not outcome.failed


@pytest.mark.parametrize(
    "name", [name for name, text in PAGES.items() if "\n$ suchlike" in text and name != "docs/guide.md"]
)
def test_sessions_print_what_is_shown(name, tmp_path):
    if GIT_MANUAL in PAGES[name] and not Path(GIT_MANUAL, "githooks.html").exists():
        pytest.skip("needs Debian's git-doc")
    run_sessions(PAGES[name], tmp_path)


def test_every_command_flag_option_and_public_name_is_documented():
    pending, wanted = [typer.main.get_command(app)], {*suchlike.__all__}
    for command in pending:
        pending += getattr(command, "commands", {}).values()
        wanted |= {flag for parameter in command.params for flag in parameter.opts if flag.startswith("--")}
    wanted |= {f"`{name}" for name in pending[0].commands}
    wanted |= {f"`{option.name}`" for option in fields(suchlike.Options)}
    wanted |= {f"{name}(" for name in vars(suchlike.Library) if not name.startswith("_")}
    assert sorted(text for text in wanted if text not in MANUAL) == []


def test_links_lead_somewhere():
    for name, text in {**PAGES, "CHANGELOG.md": (ROOT / "CHANGELOG.md").read_text("utf-8")}.items():
        for target, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", text):
            path = (ROOT / name).parent / target if target else ROOT / name
            assert path.exists(), (name, target)
            if anchor:
                headings = re.findall(r"^#+ (.*)", path.read_text("utf-8"), re.MULTILINE)
                anchors = [re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings]
                assert anchor in anchors, (name, anchor)
