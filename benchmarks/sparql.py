"""Scoring meta paths, beside the same paths as SPARQL in Oxigraph: python -m benchmarks.sparql DATA GOLD"""

import argparse
from collections import Counter
from collections.abc import Iterable
from pathlib import Path
from time import process_time

import numpy as np
from pyoxigraph import RdfFormat, Store

from benchmarks.libraries import load_graph
from suchlike.evaluation import read_gold
from suchlike.expansion.graphs.knowledge_graph import KnowledgeGraph
from suchlike.expansion.methods.paths.scoring import PathScores
from suchlike.expansion.methods.paths.search import MetaPath, Search
from suchlike.expansion.methods.paths.smpg import generate_paths, paper_threshold
from suchlike.expansion.ranker import Entity, Query


def scoring_seconds(triples: Path, gold: Path, queries_per_class: int = 10) -> tuple[float, float]:
    """CPU seconds of Suchlike and of Oxigraph's in-memory store, whose scores must agree."""
    graph = load_graph(triples)
    store = Store()
    store.bulk_load(path=triples, format=RdfFormat.N_TRIPLES, lenient=True)
    ours = theirs = 0.0
    for seeds in (seeds for known in read_gold(gold) for seeds in known.queries[:queries_per_class]):
        search = Search(graph, Query(tuple(Entity(node=graph.find_iri(seed)) for seed in seeds)))
        paths = PathScores(
            search, generate_paths(search, paper_threshold(len(seeds))), "reachability"
        ).reaches

        started = process_time()
        scored = PathScores(search, paths, "reachability")
        scores = scored.scores(np.ones(len(paths)))
        ours += process_time() - started

        started = process_time()
        ties = count_ties(store, graph, paths, seeds)
        theirs += process_time() - started

        expected = [ties[iri] / len(seeds) for iri in graph.nodes.texts(scored.candidates)]
        np.testing.assert_allclose(scores, expected)
    return ours, theirs


def reach_query(graph: KnowledgeGraph, path: MetaPath, seed: str) -> str:
    """Dropping repeats after each step is quicker in Oxigraph than one property path."""
    query, start = "", f"<{seed}>"
    for number, step in enumerate(path, 1):
        end = "?end" if number == len(path) else f"?stop{number}"
        hop = f"{{ {start} {'^' * (step & 1)}<{graph.relations[step >> 1]}> {end} }}"
        query, start = f"{{ SELECT DISTINCT {end} {{ {query and f'{query} LATERAL'} {hop} }} }}", end
    return query


def count_ties(
    store: Store, graph: KnowledgeGraph, paths: Iterable[MetaPath], seeds: list[str]
) -> Counter[str]:
    """One query for each path. Oxigraph counts, so that Python reads each entity once."""
    ties: Counter[str] = Counter()
    for path in paths:
        reached = " UNION ".join(reach_query(graph, path, seed) for seed in seeds)
        for end, count in store.query(f"SELECT ?end (COUNT(*) AS ?count) {{ {reached} }} GROUP BY ?end"):
            ties[end.value] += int(count.value)
    return ties


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("gold", type=Path)
    arguments = parser.parse_args()
    ours, theirs = scoring_seconds(arguments.data / "graphs/yago.nt", arguments.gold / "sets-yago.jsonl")
    print(f"Suchlike {ours:.2f} s, Oxigraph {theirs:.2f} s: {theirs / ours:.1f} times as fast")


if __name__ == "__main__":
    main()
