"""How many of a site's classes `Library.sets` finds, and what it calls them.

python -m benchmarks.sets DATA GOLD WORK [--names]

GOLD is a JSON Lines file of classes, each with `name`, `kind`, `members`, `queries`, and `sources` in DATA.
"""

import argparse
import json
from collections import defaultdict
from pathlib import Path
from time import process_time

from benchmarks.libraries import library_of
from suchlike import Library, SuchlikeError

GOOD_F1 = 0.8
DEPTHS = (20, 100)


def f1(names: list[str], gold: dict) -> float:
    """Names under `neutral`, and further spellings of a member, are passed over."""
    member = {name.casefold(): number for number, own in enumerate(gold["members"]) for name in own}
    keys = {name.casefold() for name in names}
    wrong = keys - member.keys() - {name.casefold() for name in gold.get("neutral", ())}
    right = len({member[key] for key in keys & member.keys()})
    return 2 * right / (right + len(wrong) + len(gold["members"]))


def label(library: Library, seeds: list[str]) -> str:
    try:
        return library.expand(seeds).label
    except SuchlikeError:
        return ""


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    for name in ("data", "gold", "work"):
        parser.add_argument(name, type=Path)
    parser.add_argument("--names", action="store_true", help="print each class's names, to be judged")
    given = parser.parse_args()
    by_sources, ranks = defaultdict(list), []
    for gold in map(json.loads, given.gold.read_text(encoding="utf-8").splitlines()):
        if gold["kind"] not in ("ontology", "prose"):
            by_sources[tuple(gold["sources"])].append(gold)
    for sources, classes in by_sources.items():
        library = library_of(given.data, given.work, *sources)
        start = process_time()
        sets = library.sets(top=max(DEPTHS))
        seconds = process_time() - start
        firsts = [
            next((rank for rank, one in enumerate(sets) if f1(one.members, gold) >= GOOD_F1), None)
            for gold in classes
        ]
        ranks += [rank for rank in firsts if rank is not None]
        print(
            f"{library.path.name}: {len(classes) - firsts.count(None)} of {len(classes)}, {seconds:.2f} CPU s"
        )
        for gold, rank in zip(classes, firsts, strict=True) if given.names else ():
            labels = [label(library, seeds) for seeds in (gold["queries"][0], gold["queries"][-1])]
            listed = "" if rank is None else f"; set {rank + 1}: “{sets[rank].name}”"
            print(f"  {gold['name']}: “{'”, “'.join(labels)}”{listed}")
    count = sum(map(len, by_sources.values()))
    for depth in DEPTHS:
        found = sum(rank < depth for rank in ranks)
        print(f"F1 ≥ {GOOD_F1} in the first {depth}: {found} of {count} classes, {found / count:.0%}")


if __name__ == "__main__":
    main()
