"""How often git, with its default settings, merges two branches of a dictionary, and whether rightly.

    python -m benchmarks.merges [PAIRS]

The branches decide different names. Three decisions in four are of a new name, while old ones last. The
others reject, rename or remove an old one.
"""

import logging
import os
import random
import subprocess
import sys
from collections import Counter
from itertools import product
from pathlib import Path
from string import ascii_lowercase
from tempfile import TemporaryDirectory

from suchlike import Dictionary, SuchlikeError

SIZES, DECISIONS = (3, 30, 1000), (1, 5, 20)
_OF_OLD_NAMES = 0.25
_OUTCOMES = ("merged", "conflict", "refused", "wrong")


def git(folder: Path, *arguments: str) -> bool:
    command = ["git", "-c", "user.name=Test", "-c", "user.email=test@example.org", *arguments]
    return subprocess.run(command, cwd=folder, capture_output=True, check=False).returncode == 0


def outcome(folder: Path, size: int, decisions: int, draw: random.Random) -> str:
    def new_name() -> str:
        return "".join(draw.choices(ascii_lowercase, k=10))

    def commit() -> None:
        git(folder, "add", "--all")
        git(folder, "commit", "-m", "Decide")

    untouched = [new_name() for _ in range(size)]
    expected = dict.fromkeys(untouched, "seed")
    dictionary = Dictionary.new(folder / "names.dict", untouched)
    git(folder, "init", "-b", "base")
    commit()
    for branch in ("theirs", "ours"):
        git(folder, "checkout", "-b", branch, "base")
        for _ in range(decisions):
            is_old = untouched and draw.random() < _OF_OLD_NAMES
            name = untouched.pop() if is_old else new_name()
            match draw.choice(["rejected", "renamed", "removed"] if is_old else ["accepted", "rejected"]):
                case "renamed":
                    dictionary.rename(name, renamed := new_name())
                    expected[renamed] = expected.pop(name)
                case "removed":
                    dictionary.remove(name)
                    del expected[name]
                case status:
                    (dictionary.accept if status == "accepted" else dictionary.reject)(name)
                    expected[name] = status
        commit()
    is_merged = git(folder, "merge", "theirs")
    try:
        found = [(entry.name, entry.status) for entry in dictionary.entries]
    except SuchlikeError:
        return "refused"
    return "wrong" if found != sorted(expected.items()) else "merged" if is_merged else "conflict"


def main(pairs: int = 40) -> None:
    os.environ.update(GIT_CONFIG_GLOBAL=os.devnull, GIT_CONFIG_NOSYSTEM="1")
    logging.disable(logging.WARNING)
    print("| Entries | Decisions a branch | Merged | Settled by `tidy` | Left to the user | Wrong |")
    print("|---" * 6 + "|")
    for size, decisions in product(SIZES, DECISIONS):
        counts = Counter[str]()
        for pair in range(pairs):
            with TemporaryDirectory() as folder:
                counts[
                    outcome(Path(folder), size, decisions, random.Random(f"{size} {decisions} {pair}"))
                ] += 1
        print("", f"{size:,}", decisions, *(counts[name] for name in _OUTCOMES), "", sep=" | ", flush=True)


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
