"""Set F1 with a language model as the reviewer: simulated ones, or a real one with --model and --model-url.

python -m benchmarks.language_model DATA GOLD WORK [--kind site] [--reviewers careful,random] [--queries 2]

GOLD has a class a line, with its `kind` and its `sources` under DATA. WORK keeps a library for each source.
"""

import argparse
import json
import os
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from statistics import fmean
from tempfile import TemporaryDirectory

from benchmarks.libraries import library_of
from benchmarks.stand_in import StandIn, serving
from suchlike import LanguageModel, Library
from suchlike.evaluation import GoldClass, score_result
from suchlike.expansion.errors import QueryError
from suchlike.reports import ModelReport

STAND_INS = {
    "careful": {"error": 0.1},
    "stubborn": {"error": 0.1, "is_stubborn": True},
    "weak": {"error": 0.3, "is_stubborn": True},
    "random": {"error": 0.5},
    "perfect": {"error": 0},
}


@contextmanager
def reviewer(name: str, gold: GoldClass, given: argparse.Namespace) -> Iterator[LanguageModel | None]:
    if name == "none":
        yield None
    elif name == "real":
        yield LanguageModel(given.model, given.model_url, given.requests)
    else:
        right = {text.casefold() for texts in (*gold.members, gold.neutral) for text in texts}
        stand_in = StandIn(lambda text: text.casefold() in right, **STAND_INS[name])
        with serving(stand_in) as url, TemporaryDirectory() as cache:
            os.environ["SUCHLIKE_MODEL_CACHE"] = cache
            yield LanguageModel(name, url, given.requests)


def measure(
    library: Library, gold: GoldClass, seeds: list[str], model: LanguageModel | None, about: str
) -> list[float]:
    try:
        result = library.expand(seeds, model=model, about=about if model else "")
    except QueryError:
        return [0] * 5
    scores, used = score_result(result, gold, seeds), result.model or ModelReport("")
    tokens = used.input_tokens + used.output_tokens
    return [scores.f1, scores.map, used.requests + used.cached, tokens, used.is_ignored]


def row(*cells: str, figures: list[list[float]]) -> list[float]:
    f1, precision, requests, tokens, ignored = means = list(map(fmean, zip(*figures, strict=True)))
    if cells:
        shown = f"{f1:.3f} | {precision:.3f} | {requests:.1f} | {tokens:,.0f} | {ignored:.0%}"
        print(f"| {' | '.join(cells)} | {shown} |", flush=True)
    return means


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    for name in ("data", "gold", "work"):
        parser.add_argument(name, type=Path)
    parser.add_argument("--kind", help="only the classes of this kind")
    parser.add_argument("--queries", type=int, help="only so many of each class, from both ends")
    parser.add_argument("--reviewers", default="careful,stubborn,weak,random", help=", ".join(STAND_INS))
    parser.add_argument("--model", help="a real model, in place of the stand-ins")
    parser.add_argument("--model-url", default="")
    parser.add_argument("--about", action="store_true", help="tell the model each class's name")
    parser.add_argument("--requests", type=int, default=10)
    parser.add_argument("--classes", action="store_true", help="print a row for each class")
    given = parser.parse_args()
    reviewers = ["none", *(["real"] if given.model else given.reviewers.split(","))]

    print("| Classes | Reviewer | Set F1 | MAP | Requests | Tokens | Ignored |\n" + "|---" * 7 + "|")
    figures = defaultdict(list)
    for line in map(json.loads, given.gold.read_text(encoding="utf-8").splitlines()):
        if given.kind not in (None, line["kind"]):
            continue
        gold = GoldClass(line["name"], line["members"], line["queries"], line.get("neutral", ()))
        library = library_of(given.data, given.work, *line["sources"])
        ends = [seeds for pair in zip(gold.queries, gold.queries[::-1], strict=True) for seeds in pair]
        for name in reviewers:
            with reviewer(name, gold, given) as model:
                measured = [
                    measure(library, gold, seeds, model, gold.name if given.about else "")
                    for seeds in (ends[: given.queries] if given.queries else gold.queries)
                ]
            cells = (f"{library.path.name}: {gold.name}", name) if given.classes else ()
            figures[line["kind"], name].append(row(*cells, figures=measured))
    for (kind, name), means in figures.items():
        row(kind, f"{name} (simulated)" if name in STAND_INS else name, figures=means)


if __name__ == "__main__":
    main()
