"""Reading the manual's examples, and running them as a reader would."""

import contextlib
import io
import re
import shlex
import shutil
from pathlib import Path

from tests.samples import run

ROOT = Path(__file__).parents[1]
# The keys that the guide presses in a review: accept all above the cut, and quit.
REVIEW_KEYS = "aq"
# Names whose scores are nearly equal may swap places.
_RANK = re.compile(r"^ *\d+  (?=\w)")


def page(name):
    return (ROOT / "docs" / name).read_text("utf-8")


def section(name, heading):
    return page(name).split(f"\n## {heading}\n")[1].split("\n## ")[0]


def blocks(text, language):
    return "".join(re.findall(f"```{language}\n(.*?)```", text, re.DOTALL))


def run_sessions(text, folder):
    """Run each `$` line beside a copy of the samples. It must print the lines below it, up to any `...`."""
    shutil.copytree(ROOT / "data", folder / "data")
    sessions = re.findall(r"^\$ suchlike (.*)\n((?:[^$`].*\n)*)", text, re.MULTILINE)
    assert sessions
    for command, shown in sessions:
        done = run(*shlex.split(command), cwd=folder, input=REVIEW_KEYS)
        assert done.returncode == 0, done.stderr
        printed = _comparable(done.stdout + done.stderr)
        for line in shown.splitlines():
            assert _comparable(_RANK.sub("", line).removesuffix("...")) in printed, command


def run_python(text, folder):
    """The Python block must print the text block."""
    with contextlib.chdir(folder), contextlib.redirect_stdout(io.StringIO()) as printed:
        exec(blocks(text, "python"), {})
    assert printed.getvalue().split() == blocks(text, "text").split() != []


def _comparable(text):
    """Scores and shares may differ a little on other processors."""
    return " ".join(re.sub(r"\d\.\d+|\d+%", "0", text).split())
