import argparse
import shutil
import sys
from functools import cached_property, partial
from pathlib import Path
from statistics import median

import numpy as np
from bayessets import BernoulliBayesianSet
from scipy.sparse import csr_matrix

from benchmarks.sparql import scoring_seconds
from benchmarks.speed import generated
from benchmarks.speed.measuring import SUCHLIKE, Cost, python, run, seconds, start_up_seconds, warm_seconds
from suchlike import Library
from suchlike.evaluation import read_gold
from suchlike.expansion.names import name_keys

PANDAS = """
import contextlib, io, pathlib, sys, pandas
for page in pathlib.Path(sys.argv[1]).iterdir():
    with contextlib.suppress(ValueError, IndexError):
        pandas.read_html(io.StringIO(page.read_text(encoding="utf-8")), flavor="lxml")
"""
OXIGRAPH = """
import sys, pyoxigraph as ox
ox.Store(sys.argv[2]).bulk_load(path=sys.argv[1], format=ox.RdfFormat.N_TRIPLES, lenient=True)
"""
RDFLIB = "import sys, rdflib; rdflib.Graph().parse(sys.argv[1], format='nt')"


def row(work: str, ours: object, peer: object = "", ratio: float | None = None) -> None:
    print(f"| {work} | {ours} | {peer} | {'' if ratio is None else f'{ratio:.2f}'} |", flush=True)


def milliseconds(seconds: float) -> str:
    return f"{1000 * seconds:.1f} ms"


class Benchmark:
    """Each public method is a section. A ratio is the peer's time over ours."""

    def __init__(self, data: Path, gold: Path, work: Path) -> None:
        self._pages, self._yago = data / "pages/wikipedia", data / "graphs/yago.nt"
        self._gold, self._work = gold, work
        work.mkdir(parents=True, exist_ok=True)

    def pages(self) -> None:
        peer, one = python(PANDAS, self._pages), self._add("pages", self._pages, "--workers", 1)
        row("add HTML, per CPU second", one, f"pandas: {peer}", peer.cpu_seconds / one.cpu_seconds)
        two = self._add("pages", self._pages, "--workers", 2)
        row("add HTML, two cores", two, f"one core: {one.seconds:.1f} s", one.seconds / two.seconds)
        archive = self._work / "pages.warc.gz"
        generated.write_warc(
            archive, ((f"http://a.example/{p.name}", p.read_bytes()) for p in self._pages.iterdir())
        )
        one, two = (self._add("archive", archive, "--workers", workers) for workers in (1, 2))
        row("add one WARC, per CPU second", one, "pandas, as above", peer.cpu_seconds / one.cpu_seconds)
        row("add one WARC, two cores", two, f"one core: {one.seconds:.1f} s", one.seconds / two.seconds)

    def triples(self) -> None:
        shutil.rmtree(self._work / "oxigraph", ignore_errors=True)
        # rdflib refuses the whole file over a wide space in an IRI, so all three get a copy without it.
        dump = self._work / "yago.nt"
        dump.write_bytes(self._yago.read_bytes().replace("\N{IDEOGRAPHIC SPACE}".encode(), b"_"))
        ours = self._add("triples", dump)
        peers = {"Oxigraph": python(OXIGRAPH, dump, self._work / "oxigraph"), "rdflib": python(RDFLIB, dump)}
        for name, peer in peers.items():
            row("add N-Triples", ours, f"{name}: {peer}", peer.seconds / ours.seconds)

    def queries(self) -> None:
        self._list_queries("Wikipedia", self._library("pages", self._pages))
        graph = self._library("yago", self._yago)
        queries = [seeds for known in read_gold(self._gold / "sets-yago.jsonl") for seeds in known.queries]
        self._graph_queries("YAGO", graph, queries)
        ours, theirs = scoring_seconds(self._yago, self._gold / "sets-yago.jsonl")
        row("scoring meta paths", f"{ours:.2f} s", f"SPARQL in Oxigraph: {theirs:.1f} s", theirs / ours)

    def scale(self) -> None:
        for millions in (2, 20):
            self._large_lists(millions)
        for millions in (1, 10):
            self._large_graph(millions)

    def largest(self) -> None:
        self._large_lists(100)
        self._large_graph(100)

    def additions(self) -> None:
        """A thousand calls of one page each, all to one site or each to its own."""
        for name, folder_of in (("one site", lambda number: "site"), ("a site each", str)):
            shutil.rmtree(work := self._work / "additions", ignore_errors=True)
            library, times = Library(work / "library"), []
            for number, page in enumerate(sorted(self._pages.iterdir())[:1000]):
                (folder := work / folder_of(number)).mkdir(parents=True, exist_ok=True)
                times.append(seconds(partial(library.add, shutil.copy(page, folder))))
            last, tenth = median(times[-11:]), median(times[4:15])
            row(
                f"the last of 1,000 adds, {name}",
                milliseconds(last),
                f"the tenth: {milliseconds(tenth)}",
                tenth / last,
            )
            row("all of them, and then the first query", f"{sum(times):.1f} s, {seconds(library.info):.1f} s")

    def _large_lists(self, millions: int) -> None:
        archive, name = self._work / f"lists-{millions}.warc", f"{millions}M memberships"
        if not archive.exists():
            real = self._library("pages", self._pages)
            generated.write_warc(archive, generated.varied_pages(real, 1_000_000 * millions))
        row(f"add {name}, one WARC", self._add(archive.stem, archive))
        library = Library(self._work / archive.stem)
        rebuild = run(*SUCHLIKE, "check", "--rebuild", "-l", library.path)
        page = run(*SUCHLIKE, "add", min(self._pages.iterdir()), "-l", library.path)
        row(f"add one page to {name}", page, f"index rebuild: {rebuild}", rebuild.seconds / page.seconds)
        self._list_queries(name, library)

    def _large_graph(self, millions: int) -> None:
        dump, name = self._work / f"graph-{millions}.nt", f"{millions}M triples"
        if not dump.exists():
            generated.write_graph(dump, 450_000 * millions, 540_000 * millions, 140_000 * millions)
        row(f"add {name}, one dump", self._add(dump.stem, dump))
        library = Library(self._work / dump.stem)
        row(f"rebuild {name}", run(*SUCHLIKE, "check", "--rebuild", "-l", library.path))
        self._graph_queries(name, library, generated.graph_queries(140_000 * millions))

    def _add(self, name: str, *arguments: object) -> Cost:
        shutil.rmtree(self._work / name, ignore_errors=True)
        return run(*SUCHLIKE, "add", *arguments, "-l", self._work / name)

    def _library(self, name: str, source: Path) -> Library:
        library = Library(self._work / name)
        library.add(source)
        return library

    @cached_property
    def _seeds(self) -> list[list[str]]:
        return [seeds for known in read_gold(self._gold / "sets-wikipedia.jsonl") for seeds in known.queries]

    def _list_queries(self, name: str, library: Library) -> None:
        lists = library.indexed().lists
        holders, entities = lists.members.take(np.flatnonzero(lists.weights), "entity")
        peer = BernoulliBayesianSet(csr_matrix((np.ones(len(holders)), (entities, holders))))

        def ask_peer(seeds: list[str]) -> list[str]:
            scores = peer.query(lists.find(name_keys(seeds)))
            best = np.argpartition(-scores, 50)[:50]
            return lists.names(best[np.argsort(-scores[best])])

        queries = [seeds for seeds in self._seeds if min(lists.find(name_keys(seeds))) >= 0]
        ours, theirs = (
            warm_seconds(ask, queries) for ask in (lambda seeds: library.expand(seeds, top=50), ask_peer)
        )
        row(f"warm `auto`, {name}", milliseconds(ours), f"bayessets: {milliseconds(theirs)}", theirs / ours)
        self._cold(name, library, ["Ohio", "Texas", "Oregon"])

    def _graph_queries(self, name: str, library: Library, queries: list[list[str]]) -> None:
        ours, theirs = (
            warm_seconds(lambda seeds, method=method: library.expand(seeds, method=method, top=50), queries)
            for method in ("auto", "mp-ese")
        )
        row(f"warm `auto`, {name}", milliseconds(ours), f"`mp-ese`: {milliseconds(theirs)}", theirs / ours)
        self._cold(name, library, queries[0])

    def _cold(self, name: str, library: Library, seeds: list[str]) -> None:
        expand = [*SUCHLIKE, "expand", *seeds, "-l", library.path]
        commands = [expand, [*SUCHLIKE, "--help"], [sys.executable, "-c", "import scipy.sparse"]]
        ours, helping, scipy = start_up_seconds(commands)
        peer = f"import scipy.sparse: {milliseconds(scipy)}"
        row(f"cold `expand`, {name}", milliseconds(ours), peer, scipy / ours)
        if name == "Wikipedia":
            row("`--help`", milliseconds(helping), peer, scipy / helping)


def main() -> None:
    sections = [name for name in vars(Benchmark) if not name.startswith("_")]
    parser = argparse.ArgumentParser(description="Time Suchlike beside its peers, on a quiet machine.")
    parser.add_argument("data", type=Path, help="the folder with pages/ and graphs/")
    parser.add_argument("gold", type=Path, help="the folder with sets-*.jsonl")
    parser.add_argument(
        "work", type=Path, help="a folder for libraries and generated data: 5 GB, and 45 for `largest`"
    )
    parser.add_argument(
        "--only", choices=sections, nargs="+", default=[name for name in sections if name != "largest"]
    )
    given = parser.parse_args()
    benchmark = Benchmark(given.data, given.gold, given.work)
    print("| Work | Suchlike | Peer | Ratio |\n|---|---|---|---|")
    for section in given.only:
        getattr(benchmark, section)()


if __name__ == "__main__":
    main()
