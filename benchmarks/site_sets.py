"""How well the best single list of a site's library fits each labelled class.

python -m benchmarks.site_sets DATA WORK GOLD

A line of GOLD has a `name`, its `kind`, the `sources` under DATA, and `members`, each a list of spellings.
"""

import argparse
import json
from pathlib import Path
from typing import Any

import numpy as np

from benchmarks.libraries import library_of
from suchlike.expansion.graphs.id_sets import distinct, pack, unpack
from suchlike.expansion.graphs.list_graph import ListGraph

WRONG, NEUTRAL = -1, -2


def best_fits(graph: ListGraph, gold: dict[str, Any]) -> tuple[float, float]:
    """The highest F1 among the printed lists, and among all."""
    verdicts = dict.fromkeys(map(str.casefold, gold.get("neutral", ())), NEUTRAL)
    verdicts |= {name.casefold(): number for number, names in enumerate(gold["members"]) for name in names}
    spellings = graph.spellings.texts(np.arange(len(graph.spellings)))
    lists = np.flatnonzero(graph.weights > 0)
    owners, items = graph.members.take(lists, "spelling")
    member = np.array([verdicts.get(name.casefold(), WRONG) for name in spellings])[items]
    found = unpack(distinct(pack(owners[member >= 0], member[member >= 0])))[0]
    right = np.bincount(found, minlength=len(lists))
    f1 = 2 * right / (right + np.bincount(owners, member == WRONG) + len(gold["members"]))
    return float(f1[graph.is_printed[lists]].max(initial=0)), float(f1.max())


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    for name in ("data", "work", "gold"):
        parser.add_argument(name, type=Path)
    arguments = parser.parse_args()
    figures = []
    for gold in map(json.loads, arguments.gold.read_text(encoding="utf-8").splitlines()):
        if gold["kind"] == "site":
            library = library_of(arguments.data, arguments.work, *gold["sources"])
            graph = library.indexed().lists
            assert graph is not None
            figures.append(best_fits(graph, gold))
            print("{:.2f} {:.2f}".format(*figures[-1]), f"{library.path.name}: {gold['name']}")
    print("printed lists {:.3f}, with site sets {:.3f}".format(*np.mean(figures, axis=0)))


if __name__ == "__main__":
    main()
