"""Time and memory of `mp-ese` on the hardest seeds of each graph: python -m benchmarks.graph_bounds DATA"""

import argparse
import tracemalloc
from pathlib import Path
from time import process_time

import numpy as np
import sklearn.ensemble  # noqa: F401 (loaded now, so that the first query is not charged for it)

from benchmarks.libraries import load_graph
from suchlike.expansion.graphs.adjacency import Array
from suchlike.expansion.graphs.knowledge_graph import KnowledgeGraph
from suchlike.expansion.methods.paths import MpEse
from suchlike.expansion.ranker import Entity, Query, Sources


def cost(graph: KnowledgeGraph, seeds: Array) -> str:
    """Tracing slows a query, so the second run is the one timed."""
    ranker, query = MpEse(Sources(graph=graph)), Query(tuple(Entity(node=seed) for seed in seeds.tolist()))
    tracemalloc.start()
    ranker.rank(query)
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    started = process_time()
    ranking = ranker.rank(query)
    return f"{process_time() - started:.2f} s, {peak / 1e6:.0f} MB" if len(ranking.nodes) else "no answer"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    print("| graph | 3 hubs | 3 untyped | 100 hubs | 100 untyped |\n| --- | --- | --- | --- | --- |")
    for path in sorted((parser.parse_args().data / "graphs").glob("*.nt")):
        graph = load_graph(path)
        hubs = np.argsort(-graph.facts.lengths(np.arange(len(graph))), kind="stable")
        untyped = hubs[graph.types.lengths(hubs) == 0]
        costs = [cost(graph, seeds[:count]) for count in (3, 100) for seeds in (hubs, untyped)]
        print(f"| {path.stem} | {' | '.join(costs)} |")


if __name__ == "__main__":
    main()
