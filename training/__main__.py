"""Retrains the network of `auto`. README.md says where the data comes from."""

import argparse
import json
import logging
import os
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from concurrent.futures import ProcessPoolExecutor
from dataclasses import replace
from multiprocessing import get_context
from pathlib import Path

from suchlike.expansion.auto.model import INPUTS
from suchlike.expansion.auto.network import Weights
from training import sites
from training.curriculum import LESSONS, Course, Lesson, Taught, build_libraries, whole_lesson

log = logging.getLogger("training")

WEIGHTS = Path(__file__).parents[1] / "expansion/auto/weights.json"
_DIGITS = 3
# Queries of these kinds are dear to ask or few, so each epoch shows them twice.
_SHOWN = {"conditions": 2, "few pages": 2, "generated": 2}
# The first network only has to ask sensible questions in the reviews that the second learns from.
_PLAYER_EPOCHS = 2


def train(course: Course, lessons: Mapping[str, Lesson], rounds: int, epochs: int, output: Path) -> None:
    """The first round is asked with no network, and the others with the one fitted to it."""
    taught = _teach([(lesson, course) for lesson in lessons.values()])
    if rounds > 1:
        player = _fit(taught, _PLAYER_EPOCHS, course.seed)
        courses = [replace(course, player=player, seed=course.seed + turn) for turn in range(1, rounds)]
        taught += _teach([(lesson, later) for lesson in lessons.values() for later in courses])
    made = {
        "seed": course.seed,
        "rounds": rounds,
        "epochs": epochs,
        "lessons": list(lessons),
        "queries": dict(sorted(Counter(one.kind for one in taught if not one.validation).items())),
        "data": course.description(),
    }
    log.info("queries to train on: %s", made["queries"])
    layers = {
        name: [[float(f"{weight:.{_DIGITS}g}") for weight in row] for row in layer]
        for name, layer in _fit(taught, epochs, course.seed).items()
    }
    stored = {"training": made, "inputs": INPUTS, "layers": layers}
    output.write_text(json.dumps(stored, separators=(",", ":")) + "\n")


def _teach(work: Sequence[tuple[Lesson, Course]]) -> list[Taught]:
    os.environ["OPENBLAS_NUM_THREADS"] = "1"
    with ProcessPoolExecutor(mp_context=get_context("spawn")) as pool:
        return [one for taught in pool.map(whole_lesson, *zip(*work, strict=True)) for one in taught]


def _fit(taught: list[Taught], epochs: int, seed: int) -> Weights:
    # The processes that teach need no JAX.
    from training.fitting import fit

    validation = defaultdict(list)
    for one in taught:
        if one.validation:
            validation[one.kind].append(one.example)
    training = [one.example for one in taught if not one.validation for _ in range(_SHOWN.get(one.kind, 1))]
    return fit(training, validation, epochs, seed)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder with pages/wikipedia and graphs/")
    parser.add_argument(
        "work", type=Path, help="a folder for the sites and libraries, which later runs reuse"
    )
    parser.add_argument(
        "--hold-out", type=Path, nargs="*", default=[], help="gold whose classes to leave out"
    )
    parser.add_argument(
        "--rounds", type=int, default=2, help="passes over the lessons, each with new queries"
    )
    parser.add_argument("--epochs", type=int, default=4)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--output", type=Path, default=WEIGHTS)
    given = parser.parse_args()
    logging.basicConfig(format="%(asctime)s %(message)s", datefmt="%X")
    log.setLevel(logging.INFO)

    course = Course(given.data.resolve(), given.work.resolve(), tuple(given.hold_out), None, given.seed)
    log.info("fetching the sites and building the libraries")
    sites.fetch(course.work / "sites")
    build_libraries(course)
    log.info("asking")
    train(course, LESSONS, given.rounds, given.epochs, given.output)


if __name__ == "__main__":
    main()
