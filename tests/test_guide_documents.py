"""The guide from documents to a checked dictionary runs, and prints what it says."""

import re
import shlex
import shutil
from pathlib import Path

from tests.samples import run

ROOT = Path(__file__).parents[1]


def test_the_guide(tmp_path):
    shutil.copytree(ROOT / "data" / "documents", tmp_path / "orchard")
    guide = (ROOT / "docs" / "guide-documents.md").read_text("utf-8")
    sessions = re.findall(r"^\$ suchlike (.*)\n((?:[^$`].*\n)*)", guide, re.MULTILINE)
    assert len(sessions) >= 5
    for command, shown in sessions:
        done = run(*shlex.split(command), cwd=tmp_path)
        assert done.returncode == 0, done.stderr
        printed = " ".join((done.stdout + done.stderr).split())
        for line in shown.splitlines():
            assert " ".join(line.removesuffix("...").split()) in printed, command
    exported = set((tmp_path / "apples.txt").read_text("utf-8").splitlines())
    assert {"Braeburn", "Egremont Russet", "Bramley", "Topaz", "Jazz"} <= exported
    assert not {"Discovery", "Conference", "Bosc"} & exported
