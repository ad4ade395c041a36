"""The accuracy of `auto` beside `combined`, with a wrong seed, and after answering its own questions.

python -m benchmarks.accuracy DATA GOLD WORK
"""

import argparse
import random
from dataclasses import replace
from pathlib import Path
from statistics import fmean

from benchmarks.libraries import library_of
from suchlike import Library
from suchlike.evaluation import GoldClass, evaluate, read_gold, score_result

PAGES, YAGO, DBPEDIA = "pages/wikipedia", "graphs/yago.nt", "graphs/dbpedia.nt"
SETTINGS = [
    ("Wikipedia pages", [PAGES], "sets-wikipedia"),
    ("pages and YAGO", [PAGES, YAGO], "sets-wikipedia"),
    ("YAGO", [YAGO], "sets-yago"),
    ("pages and YAGO", [PAGES, YAGO], "sets-yago"),
    ("DBpedia", [DBPEDIA], "sets-dbpedia"),
    ("all pages", ["pages"], "sets-wikipedia"),
]
ANSWERS = 10


def with_a_wrong_seed(library: Library, classes: list[GoldClass]) -> float:
    """Each query gains a seed of another class that is no member of its own."""
    chance, spoiled = random.Random(0), []
    for gold in classes:
        own = {name for names in gold.members for name in names}
        strangers = [
            seed for other in classes for seeds in other.queries for seed in seeds if seed not in own
        ]
        spoiled.append(replace(gold, queries=[[*seeds, chance.choice(strangers)] for seeds in gold.queries]))
    return evaluate(library, spoiled, ["auto"]).mean("auto").map


def after_questions(library: Library, gold: GoldClass, seeds: list[str]) -> float:
    """One who knows the class answers the first question, ten times. What is answered counts no more."""
    members = {name.casefold() for names in gold.members for name in names}
    by_iri, accepted, rejected = "://" in seeds[0], list(seeds), []
    result = library.expand(accepted)
    for _ in range(ANSWERS):
        if not result.questions or len(accepted) + 1 >= len(gold.members):
            break
        asked = result.questions[0]
        term = (asked.iri if by_iri else None) or asked.name
        (accepted if term.casefold() in members else rejected).append(term)
        result = library.expand(seeds, accepted=accepted[len(seeds) :], exclude=rejected)
    return score_result(result, gold, accepted).map


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    for name in ("data", "gold", "work"):
        parser.add_argument(name, type=Path)
    given = parser.parse_args()
    print(
        "| Library | Gold | MAP | Set F1 | `combined` MAP | Set F1 | MAP, one wrong seed | MAP, ten answers |"
    )
    print("|---" * 8 + "|")
    for name, sources, gold_name in SETTINGS:
        library = library_of(given.data, given.work, *sources)
        classes = read_gold(given.gold / f"{gold_name}.jsonl")
        scored = evaluate(library, classes, ["auto", "combined"])
        figures = [
            value for method in scored.queries for value in (scored.mean(method).map, scored.mean(method).f1)
        ]
        figures.append(with_a_wrong_seed(library, classes))
        figures.append(
            fmean(fmean(after_questions(library, gold, seeds) for seeds in gold.queries) for gold in classes)
        )
        print(f"| {name} | `{gold_name}` | {' | '.join(f'{figure:.3f}' for figure in figures)} |", flush=True)


if __name__ == "__main__":
    main()
