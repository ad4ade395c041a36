"""What a large, deep ontology costs, in CPU time: python -m benchmarks.ontology DATA WORK"""

import argparse
import shutil
from pathlib import Path
from statistics import median
from time import process_time

import numpy as np

from suchlike import Library
from suchlike.expansion.graphs.hierarchy import Ancestry

DEPTH = 30
BRANCH_SHARE = 10
_HOME = "http://ontology.example/"
_RDF, _RDFS, _OWL = (
    f"http://www.w3.org/{name}#" for name in ("1999/02/22-rdf-syntax-ns", "2000/01/rdf-schema", "2002/07/owl")
)
_SYNONYM = "http://www.geneontology.org/formats/oboInOwl#hasExactSynonym"
_SECOND_PARENTS, _RESTRICTED, _SYNONYMOUS = 0.1, 0.1, 0.3
_QUERIES, _ATTEMPTS = 15, 120


def parents_of(count: int) -> list[np.ndarray]:
    """Two parents for each class, mostly the same. Its last digit tells which of ten branches it is in."""
    chance, size = np.random.default_rng(0), count // BRANCH_SHARE
    starts = np.unique(
        np.round((np.arange(DEPTH + 1) / DEPTH) ** 2.5 * (size - DEPTH)) + np.arange(DEPTH + 1)
    )
    levels = np.searchsorted(starts, np.arange(count) // BRANCH_SHARE, side="right") - 1
    low, high = starts[np.maximum(levels - 1, 0)], starts[np.maximum(levels, 1)]
    first, other = chance.integers(low, high, (2, count)) * BRANCH_SHARE + np.arange(count) % BRANCH_SHARE
    first[:BRANCH_SHARE] = other[:BRANCH_SHARE] = count
    return [first, np.where(chance.random(count) < _SECOND_PARENTS, other, first)]


def write(path: Path, count: int, is_plain: bool) -> None:
    """The plain graph has the same triples, with predicates that mean nothing to the index but for labels."""
    chance = np.random.default_rng(1)
    rdf, rdfs, owl = [_HOME] * 3 if is_plain else (_RDF, _RDFS, _OWL)
    draws, parts = chance.random((2, count)), chance.integers(count, size=count)
    with path.open("w", encoding="utf-8") as file:
        for term, parents in enumerate(zip(*parents_of(count), strict=True)):
            iri = f"<{_HOME}C{term}>"
            lines = [f"{iri} <{rdf}type> <{owl}Class>", f'{iri} <{_RDFS}label> "term {term}"']
            lines += [f"{iri} <{rdfs}subClassOf> <{_HOME}C{parent}>" for parent in set(parents)]
            if draws[0, term] < _SYNONYMOUS:
                lines.append(f'{iri} <{_HOME + "remark" if is_plain else _SYNONYM}> "synonym {term}"')
            if draws[1, term] < _RESTRICTED:
                lines += [
                    f"{iri} <{rdfs}subClassOf> _:r{term}",
                    f"_:r{term} <{owl}onProperty> <{_HOME}partOf>",
                    f"_:r{term} <{owl}someValuesFrom> <{_HOME}C{parts[term]}>",
                ]
            file.writelines(f"{line} .\n" for line in lines)


def added(source: Path, folder: Path) -> tuple[Library, float]:
    """The library, and the seconds that a million triples took."""
    shutil.rmtree(folder, ignore_errors=True)
    library, started = Library(folder), process_time()
    library.add(source, workers=1)
    seconds = process_time() - started
    with source.open("rb") as lines:
        return library, seconds / sum(1 for _ in lines) * 1e6


def asked(library: Library, queries: list[list[str]]) -> tuple[float, float]:
    """The median seconds of a warm query, and the median number of members."""
    seconds, sizes = [], []
    for seeds in queries:
        library.expand(seeds)
        started = process_time()
        sizes.append(len(library.expand(seeds).members))
        seconds.append(process_time() - started)
    return median(seconds), median(sizes)


def branch_queries(library: Library, count: int) -> list[list[str]]:
    """Three random terms each, whose lowest common branch holds at least 90% of one of the ten."""
    graph, chance, size = library.indexed().graph, np.random.default_rng(2), count // BRANCH_SHARE
    queries = []
    for attempt in range(_ATTEMPTS):
        terms = chance.choice(size, 3, False) * BRANCH_SHARE + attempt % BRANCH_SHARE
        tops = Ancestry(graph, graph.nodes.find([f"{_HOME}C{term}" for term in terms])).lowest_common(16)
        if all(len(graph.with_subclasses(top)) >= 0.9 * size for top in tops[:, None]):
            queries.append([f"term {term}" for term in terms])
    return queries[:_QUERIES]


def usual_queries(library: Library) -> list[list[str]]:
    """Three instances each of a class of middling size."""
    graph, chance = library.indexed().graph, np.random.default_rng(3)
    sizes = graph.instances.lengths(np.arange(len(graph)))
    classes = chance.choice(np.flatnonzero((sizes > 20) & (sizes < 500)), _QUERIES)
    return [graph.nodes.texts(chance.choice(graph.instances.row(one, "node"), 3, False)) for one in classes]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder with graphs/yago.nt")
    parser.add_argument("work", type=Path, help="a folder for the generated files and the libraries")
    parser.add_argument("--classes", type=int, default=500_000)
    given = parser.parse_args()
    given.work.mkdir(parents=True, exist_ok=True)
    for name in "ontology", "plain":
        write(given.work / f"{name}.nt", given.classes, name == "plain")
    yago, of_yago = added(given.data / "graphs/yago.nt", given.work / "yago")
    _, of_plain = added(given.work / "plain.nt", given.work / "plain")
    ontology, of_ontology = added(given.work / "ontology.nt", given.work / "ontology")
    print(f"add: {of_ontology:.2f} s a million triples, {of_ontology / of_plain:.2f} times as long as for")
    print(f"the same triples as plain facts, and {of_ontology / of_yago:.2f} times as long as for YAGO's")
    usual, _ = asked(yago, usual_queries(yago))
    seconds, members = asked(ontology, branch_queries(ontology, given.classes))
    print(f"query: {seconds * 1e3:.0f} ms for {members:,.0f} members, {seconds / usual:.1f} times YAGO's")


if __name__ == "__main__":
    main()
