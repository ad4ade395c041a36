"""Score the list extractor on labelled pages, and time it beside pandas.

python -m benchmarks.pages DATA GOLD [--worst N]
"""

import argparse
import contextlib
import io
import json
import time
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from statistics import mean

from suchlike.extraction.html.page import extract_lists, parse_page, with_lists
from suchlike.extraction.inputs import Page, ReadOptions

GOLD_FILES = ("pages-published.jsonl", "pages-modern.jsonl")
PAGES_PER_TURN = 40


@dataclass(frozen=True)
class Score:
    page: str
    best: float
    first: float
    lists: int


def letters_and_digits(names: Iterable[str]) -> set[str]:
    return {"".join(filter(str.isalnum, name.casefold())) for name in names} - {""}


def f1(found: Iterable[str], wanted: Iterable[str]) -> float:
    ours, theirs = letters_and_digits(found), letters_and_digits(wanted)
    return 2 * len(ours & theirs) / (len(ours) + len(theirs))


def score_pages(pages: Path, gold: Path) -> list[Score]:
    scores = []
    for line in gold.read_text(encoding="utf-8").splitlines():
        label = json.loads(line)
        lists = extract_lists((pages / label["page"]).read_bytes())
        each = [f1(found.items, label["items"]) for found in lists] or [0.0]
        scores.append(Score(label["page"], max(each), each[0], len(lists)))
    return scores


def speed_ratio(files: list[Path]) -> float:
    """How many times faster than `pandas.read_html` we are, in CPU time, taking turns a batch at a time."""
    import pandas

    ours = theirs = 0.0
    for first in range(0, len(files), PAGES_PER_TURN):
        pages = [file.read_bytes() for file in files[first : first + PAGES_PER_TURN]]
        start = time.process_time()
        list(with_lists(parse_page(Page(html, url="https://example.org/"), ReadOptions()) for html in pages))
        middle = time.process_time()
        for html in pages:
            with contextlib.suppress(ValueError, IndexError):
                pandas.read_html(io.BytesIO(html), flavor="lxml", encoding="utf-8")
        ours += middle - start
        theirs += time.process_time() - middle
    return theirs / ours


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("gold", type=Path)
    parser.add_argument("--worst", type=int, default=0, help="also name this many of the worst pages")
    arguments = parser.parse_args()
    pages = arguments.data / "pages"
    for name in GOLD_FILES:
        scores = score_pages(pages, arguments.gold / name)
        print(
            f"{name}: {len(scores)} pages, page F1 {mean(score.best for score in scores):.3f}, "
            f"first-list F1 {mean(score.first for score in scores):.3f}, "
            f"{mean(score.lists for score in scores):.1f} lists a page"
        )
        for score in sorted(scores, key=lambda score: score.best)[: arguments.worst]:
            print(f"  {score.best:.2f} {score.page}")
    sample = sorted((pages / "wikipedia").glob("*.html"))[::5]
    print(f"speed on {len(sample)} Wikipedia pages: {speed_ratio(sample):.1f} times pandas.read_html")


if __name__ == "__main__":
    main()
