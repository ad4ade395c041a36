"""Kills `add` and `remove` at random moments, and checks what is left each time.

python -m benchmarks.kills DATA WORK
"""

import argparse
import random
import shutil
import subprocess
import time
from collections import Counter
from contextlib import suppress
from itertools import islice
from pathlib import Path

from benchmarks.speed.measuring import SUCHLIKE
from suchlike import Library, SuchlikeError


def state(library: Library) -> tuple[object, ...]:
    info = library.info()
    return (
        info.pages,
        info.lists,
        info.facts,
        [row.name for row in library.expand(["France", "Italy"]).ranking],
    )


def folders(library: Library) -> int:
    return len(list(library.path.glob("*/*")))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("work", type=Path)
    parser.add_argument("--kills", type=int, default=200, help="for each command")
    given = parser.parse_args()
    pages = iter(sorted((given.data / "pages/wikipedia").iterdir()))
    old, new = given.work / "old", given.work / "new"
    for folder, count in ((old, 30), (new, 6)):
        folder.mkdir(parents=True, exist_ok=True)
        for page in islice(pages, count):
            shutil.copy(page, folder)
    shutil.copy(given.data / "rdf/hcrt-skos.ttl", new)
    small, large, trial = (Library(given.work / name) for name in ("small", "large", "trial"))
    small.add(old)
    large.add([old, new])

    chance = random.Random(0)
    for command, before, after in (("add", small, large), ("remove", large, small)):
        states, outcomes, longest = {"old": state(before), "new": state(after)}, Counter(), 60.0
        while outcomes["old"] + outcomes["new"] < given.kills:
            shutil.rmtree(trial.path, ignore_errors=True)
            shutil.copytree(before.path, trial.path)
            line, started = [*SUCHLIKE, command, new, "-l", trial.path], time.monotonic()
            # The first run is timed. The first third of a run is imports, where a kill would prove nothing.
            patience = chance.uniform(longest / 3, longest)
            with suppress(subprocess.TimeoutExpired):
                subprocess.run(line, timeout=patience, stderr=subprocess.DEVNULL, check=True)
                longest = 1.1 * (time.monotonic() - started)
                continue
            (found,) = (name for name, expected in states.items() if state(trial) == expected)
            outcomes[found] += 1
            with suppress(SuchlikeError):
                getattr(trial, command)(new)
            assert (state(trial), folders(trial)) == (states["new"], folders(after))
        print(f"{command}: {dict(outcomes)}; running it again finished the job and left nothing over")


if __name__ == "__main__":
    main()
