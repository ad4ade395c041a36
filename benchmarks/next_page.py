"""Precision, recall and cost of the next-page finder: python -m benchmarks.next_page DATA GOLD [--errors]"""

import argparse
import json
from pathlib import Path
from time import process_time
from urllib.parse import urldefrag

from selectolax.lexbor import LexborHTMLParser

from suchlike.extraction.decoding import decode_page
from suchlike.extraction.html.next_page import find_next_page


def read(path: Path) -> str:
    return decode_page(path.read_bytes())


def score(pages: Path, gold: Path, show_errors: bool) -> None:
    right = found = wanted = 0
    for case in map(json.loads, gold.read_text().splitlines()):
        answer = find_next_page(LexborHTMLParser(read(pages / case["page"])), case["url"])
        expected = [urldefrag(address).url for address in case["next"]]
        right += answer in expected
        found += answer is not None
        wanted += bool(expected)
        if show_errors and answer not in (expected or [None]):
            print(case["page"], case["url"], "gave", answer, "for", expected)
    print(
        f"precision {right / found:.3f}, recall {right / wanted:.3f}, F1 {2 * right / (found + wanted):.3f}"
    )


def time_articles(folder: Path) -> None:
    """Encyclopedia articles have many links and no pager: they show the cost and the false alarms."""
    paths = sorted(folder.glob("*.html"))[::4]
    parsing = finding = 0.0
    alarms = 0
    for path in paths:
        html = read(path)
        start = process_time()
        tree = LexborHTMLParser(html)
        parsed = process_time()
        alarms += find_next_page(tree, f"https://wiki.test/wiki/{path.stem}") is not None
        finding += process_time() - parsed
        parsing += parsed - start
    each = 1000 / len(paths)
    print(
        f"{len(paths)} articles: {alarms} false alarms, "
        f"{finding * each:.2f} ms each (parsing takes {parsing * each:.2f})"
    )


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("gold", type=Path)
    parser.add_argument("--errors", action="store_true", help="list the pages that are wrong")
    arguments = parser.parse_args()
    score(arguments.data / "pages", arguments.gold / "next-page.jsonl", arguments.errors)
    time_articles(arguments.data / "pages" / "wikipedia")
