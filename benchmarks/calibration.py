"""Plots how often a candidate with a given score is right, for random and for familiar seeds.

python -m benchmarks.calibration DATA GOLD WORK docs/images/calibration.png
"""

import argparse
import json
from pathlib import Path

import matplotlib.pyplot as plt
import numpy as np

from benchmarks.libraries import library_of
from suchlike import SuchlikeError

WIKIPEDIA = ["pages/wikipedia", "graphs/yago.nt"]
# Each class of domains.jsonl has three random queries, and then three of its best-known members.
CURVES = {
    "Wikipedia and YAGO, random seeds": ("sets-wikipedia", slice(None)),
    "Wikipedia and YAGO, familiar seeds": ("familiar", slice(None)),
    "sites, random seeds": ("domains", slice(3)),
    "sites, familiar seeds": ("domains", slice(3, None)),
}
EDGES = np.linspace(0, 1, 11)
DEPTH = 1_000


def judged(data: Path, work: Path, gold: Path, queries: slice) -> np.ndarray:
    """A row per candidate: its score, and whether it is right."""
    rows = []
    for line in map(json.loads, gold.read_text(encoding="utf-8").splitlines()):
        if line.get("kind") in ("ontology", "prose"):
            continue
        library = library_of(data, work, *line.get("sources", WIKIPEDIA))
        members = {name.casefold() for names in line["members"] for name in names}
        for seeds in line["queries"][queries]:
            try:
                ranking = library.expand(seeds, top=DEPTH).ranking
            except SuchlikeError:
                continue
            rows += [(one.score, one.name.casefold() in members) for one in ranking]
    return np.array(rows)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    for name in ("data", "gold", "work", "image"):
        parser.add_argument(name, type=Path)
    given = parser.parse_args()
    _, axes = plt.subplots(figsize=(5.2, 5))
    axes.plot([0, 1], [0, 1], color="lightgrey")
    for label, (name, queries) in CURVES.items():
        scores, right = judged(given.data, given.work, given.gold / f"{name}.jsonl", queries).T
        bins = np.digitize(scores, EDGES[1:-1])
        mass = np.bincount(bins)
        said, found = (np.bincount(bins, values) / mass for values in (scores, right))
        axes.plot(said, found, marker="o", markersize=4, label=label)
        print(f"{label}: mean gap {np.average(np.abs(said - found)[1:], weights=mass[1:]):.3f} above 0.1")
    axes.set(xlabel="score", ylabel="share that is right", xlim=(0, 1), ylim=(0, 1))
    axes.legend(loc="upper left", fontsize=8)
    plt.savefig(given.image, dpi=90, bbox_inches="tight")


if __name__ == "__main__":
    main()
