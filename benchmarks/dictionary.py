"""What a decision costs, by the dictionary's size: python -m benchmarks.dictionary LIBRARY [--commands TEXT]

LIBRARY holds the Wikipedia pages and yago.nt. Half of each dictionary is accepted and half rejected, all
drawn at random from the library's names. With --commands, the largest also goes through the commands, and
is checked against the folder TEXT.
"""

import argparse
import subprocess
import tempfile
from collections.abc import Callable, Iterator
from itertools import cycle
from pathlib import Path
from statistics import mean, median
from time import perf_counter, process_time

import numpy as np
from fastapi.testclient import TestClient

from benchmarks.speed.measuring import SUCHLIKE, children_cpu
from suchlike import Dictionary, Library
from suchlike.dictionary.entries import Entry, Status
from suchlike.dictionary.exports import FORMATS
from suchlike.web.server import make_app
from suchlike.web.workspace import Workspace

SEEDS = ["France", "Brazil", "Japan"]
SIZES = (1_000, 3_000, 100_000)
ROUNDS = 40
STATUSES: Iterator[Status] = cycle(["accepted", "rejected"])


def drawn_names(library: Library, count: int) -> list[str]:
    lists = library.indexed().lists
    assert lists
    return list(lists.names(np.random.default_rng(0).permutation(len(lists.degrees))[:count]))


def of_size(library: Library, folder: Path, size: int) -> Dictionary:
    path = Dictionary.new(folder / f"{size}.dict", SEEDS, library=library).path
    entries = list(map(Entry, drawn_names(library, size - len(SEEDS))))
    Dictionary(path).accept(entries[::2])
    Dictionary(path).reject(entries[1::2])
    return Dictionary(path, library)


def steps(dictionary: Dictionary, client: TestClient) -> dict[str, Callable[[int], object]]:
    query = {"dictionary": dictionary.path.stem}

    def in_a_review(_: int) -> None:
        dictionary.decide(dictionary.review().question or (), next(STATUSES))

    def in_the_server(_: int) -> None:
        shown = client.post("/api/expand", json=query).raise_for_status().json()
        names = [{field: shown["question"][field] for field in ("name", "iri")}]
        decision = {"status": next(STATUSES), "names": names, "shown": shown["id"]}
        client.post(f"/api/dictionaries/{dictionary.path.stem}/decisions", json=decision).raise_for_status()

    return {
        "save": lambda number: dictionary.accept(Entry(f"New name {number}")),
        "undo": lambda _: dictionary.undo(),
        "answer and next question": in_a_review,
        "the same in the server": in_the_server,
    }


def timed(step: Callable[[int], object]) -> str:
    """The first round opens the file, and is shown apart."""
    cpu, waited = [], []
    for number in range(ROUNDS + 1):
        start = process_time(), perf_counter()
        step(number)
        cpu.append(1000 * (process_time() - start[0]))
        waited.append(1000 * (perf_counter() - start[1]))
    return f"{mean(cpu[1:]):.1f} | {median(waited[1:]):.1f} | {cpu[0]:.0f}"


def time_commands(library: Library, folder: Path, text: str) -> None:
    (terms := folder / "terms.tsv").write_text("\n".join(["name", *drawn_names(library, SIZES[-1])]), "utf-8")
    commands = [["new", *SEEDS, "--terms", str(terms)], ["accept", "Peru"], ["review"], ["show"], ["diff"]]
    commands += [["diff", str(folder / f"{SIZES[-1]}.dict")], ["check", text]]
    commands += [["export", "-f", name] for name in FORMATS]
    print("\n| Command | CPU s |\n|---|---|")
    for name, *options in commands:
        start = children_cpu()
        arguments = [name, str(folder / "terms.dict"), *options, "-l", str(library.path)]
        command = [*SUCHLIKE, "dict", *arguments]
        subprocess.run(command, input=b"yq", capture_output=True, check=True)
        spent = children_cpu() - start
        print(f"| {name} {Path(options[-1]).name if options else ''} | {spent:.1f} |", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("library", type=Library)
    parser.add_argument("--commands", metavar="TEXT")
    given = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        client = TestClient(
            make_app(Workspace(given.library, Path(folder), False)), base_url="http://localhost"
        )
        print("| Entries | Step | Mean CPU ms | Median wait, ms | First, CPU ms |\n" + "|---" * 5 + "|")
        for size in SIZES:
            for name, step in steps(of_size(given.library, Path(folder), size), client).items():
                print(f"| {size:,} | {name} | {timed(step)} |", flush=True)
        if given.commands:
            time_commands(given.library, Path(folder), given.commands)


if __name__ == "__main__":
    main()
