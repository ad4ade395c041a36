"""Turns sources into segments, and commits them."""

import os
import re
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import Any

from xxhash import xxh3_64

from suchlike.extraction.inputs import ReadError, ReadOptions, Skips
from suchlike.extraction.jobs import Job, Outcome, write_triples
from suchlike.extraction.readers import find_files
from suchlike.extraction.web_address import without_secrets
from suchlike.reports import AddReport, LossError, OnProgress, Problem, Progress, list_skips
from suchlike.store.manifest import SEGMENTS, LibraryError, Manifest, Segment, Source, read_manifest
from suchlike.store.planning import Ledger, Plan, job_size
from suchlike.store.replacement import check_loss
from suchlike.store.transaction import commit, segment_errors, writing
from suchlike.store.workers import core_count, run_jobs

# Below this, starting worker processes takes longer than the work.
_SMALLEST_SHARED_WORK = 6 << 20
_CLUSTER_WORKERS = 64


@dataclass(frozen=True)
class Settings:
    options: ReadOptions
    progress: OnProgress
    url_map: Path | None = None
    languages: Sequence[str] | None = None
    workers: int | None = None
    cluster: str | None = None
    accept_loss: bool = False


class Addition:
    """Collect sources, then `run` once."""

    def __init__(self, root: Path, settings: Settings) -> None:
        if settings.options.item_selector or settings.options.name_selector:
            from suchlike.extraction.markup import check_selectors

            check_selectors(settings.options)
        self._root = root
        self._settings = settings
        self._report = AddReport()
        self._skips = Skips()
        self._plans: dict[str, Plan] = {}
        self.refusals: list[LossError] = []
        self._graphs: list[Any] = []

    def include(self, sources: Any) -> None:
        """A path, an rdflib graph, or several."""
        if isinstance(sources, str | os.PathLike):
            self._include_path(os.fspath(sources))
        elif hasattr(sources, "triples"):
            self._graphs.append(sources)
        elif isinstance(sources, Iterable):
            for source in sources:
                self.include(source)
        else:
            raise ReadError(f"Cannot add {sources!r}. Give paths or rdflib graphs.")

    def include_crawl(self, name: str, folder: Path, pages_asked: int, unfinished: bool) -> None:
        source = Source(name, [], crawl=folder.name, unfinished=unfinished)
        self._plans[name] = Plan(self._root, folder, source, find_files(folder, self._skips), pages_asked)

    def _include_path(self, given: str) -> None:
        if given.startswith(("http:", "https:")):
            shown = without_secrets(re.sub(":/+", "://", given, count=1))
            self._report.failed.append(Problem(shown, "This is an address. Fetch it with `suchlike crawl`."))
            return
        if not given:
            self._report.failed.append(Problem('""', "The path is empty. For this folder, give a dot."))
            return
        typed = Path(given).expanduser().absolute()
        path = Path(os.path.realpath(typed))
        link = os.path.normpath(typed)
        source = Source(str(path), [], link=None if link == str(path) else link)
        url_map = self._settings.url_map or self._earlier_url_map(source)
        try:
            parts = find_files(path, self._skips, url_map)
        except ReadError as error:
            self._report.failed.append(Problem(str(path), str(error)))
        else:
            source = replace(source, url_map=str(url_map.absolute()) if url_map else None)
            self._plans[source.name] = Plan(self._root, path, source, parts)

    def _earlier_url_map(self, source: Source) -> Path | None:
        old = next(iter(_predecessors(source, self._held)), None)
        return Path(old.url_map) if old and old.url_map and Path(old.url_map).is_file() else None

    @cached_property
    def _held(self) -> dict[str, Source]:
        with suppress(LibraryError):
            return {source.name: source for source in read_manifest(self._root).sources}
        return {}

    def run(self) -> AddReport:
        report = self._report
        if self._plans or self._graphs or not report.failed:
            with writing(self._root, self._settings.progress, create=True) as manifest:
                self._write(manifest)
        report.skipped = list_skips(self._skips)
        if report.failed and not (report.added or report.replaced or report.unchanged):
            if len(self.refusals) == len(report.failed) == 1:
                raise self.refusals[0]
            raise ReadError("\n".join(map(str, [*report.failed, *report.skipped])))
        return report

    def _write(self, manifest: Manifest) -> None:
        sources = {source.name: source for source in manifest.sources}
        for plan in self._plans.values():
            plan.compare(next(iter(_predecessors(plan.source, sources)), None), self._settings.options)
        for plan, finished in self._read_files():
            with segment_errors(self._root):
                self._replace(sources, self._gather(plan, finished), plan.pages_asked)
        for graph in self._graphs:
            with segment_errors(self._root):
                self._replace(sources, self._read_graph(graph, sources))
        updated = replace(manifest, sources=list(sources.values()))
        languages = [tag.lower() for tag in self._settings.languages or manifest.languages]
        if languages != manifest.languages:
            updated = replace(updated, languages=languages, index=replace(manifest.index, graph=[]))
        if updated != manifest:
            commit(self._root, updated, self._settings.progress)

    def _replace(
        self, sources: dict[str, Source], new: Source | None, pages_asked: int | None = None
    ) -> None:
        if new is None:
            return
        olds = _predecessors(new, sources)
        try:
            for old in [] if self._settings.accept_loss else olds:
                check_loss(self._root, old, new, pages_asked)
        except LossError as refusal:
            self.refusals.append(refusal)
            self._report.failed.append(refusal.problem)
            return
        known = {segment for old in olds for segment in old.segments}
        if known == set(new.segments):
            self._report.unchanged.append(new.name)
            new = replace(new, segments=olds[0].segments)
        else:
            (self._report.replaced if known else self._report.added).append(new.name)
        # A folder that was also added by its own path stays when a link to it is turned elsewhere.
        if new.name in sources and not sources[new.name].link:
            new = replace(new, link=None)
        for old in olds:
            if old.name != new.name:
                del sources[old.name]
        sources[new.name] = new

    def _read_files(self) -> list[tuple[Plan, list[tuple[Job, Outcome]]]]:
        settings, plans = self._settings, self._plans.values()
        total = sum(plan.size(part) for plan in plans for part in plan.unread)
        workers = _CLUSTER_WORKERS if settings.cluster else settings.workers
        workers = workers or (core_count() if total >= _SMALLEST_SHARED_WORK else 1)
        work = [(plan, job) for plan in plans for job in plan.jobs(job_size(total, workers))]
        work.sort(key=lambda entry: -sum(map(entry[0].size, entry[1].parts)))
        finished: dict[str, list[tuple[Job, Outcome]]] = {name: [] for name in self._plans}
        done = 0
        settings.progress(Progress("Reading", done, total))
        for number, outcome in run_jobs(
            [job for _, job in work], self._root / SEGMENTS, workers, settings.cluster
        ):
            plan, job = work[number]
            finished[plan.source.name].append((job, outcome))
            done += sum(map(plan.size, job.parts))
            settings.progress(Progress("Reading", done, total, job.parts[-1].path.name))
        return [(plan, finished[name]) for name, plan in self._plans.items()]

    def _gather(self, plan: Plan, finished: list[tuple[Job, Outcome]]) -> Source | None:
        """None leaves the source as it was: nothing in it could be read."""
        finished.sort(key=lambda entry: (entry[0].parts[0].path, entry[0].parts[0].start))
        failures = {path: why for _, outcome in reversed(finished) for path, why in outcome.failures.items()}
        for job, outcome in finished:
            if read := [part.path for part in job.parts if part.path not in failures]:
                self._skips.update(outcome.skips)
                self._count(plan.take(outcome, read))
        salvaged, problems = plan.salvage(failures)
        self._report.failed += problems
        if any(segment.pages or segment.triples for segment in plan.current):
            return replace(plan.source, segments=[*plan.current, *salvaged])
        if not problems:
            kept = " What it gave before is kept until you remove it." * bool(plan.outdated)
            self._report.failed.append(
                Problem(plan.source.name, f"It holds no pages, lists or triples to add.{kept}")
            )
        return None

    def _read_graph(self, graph: Any, sources: dict[str, Source]) -> Source | None:
        """An rdflib graph is known by its IRI, or else by its content."""
        from rdflib import URIRef

        from suchlike.extraction.readers import read_rdflib

        digest = f"{sum(xxh3_64(repr(triple).encode()).intdigest() for triple in graph) % 2**64:016x}"
        name = f"rdflib:{graph.identifier if isinstance(graph.identifier, URIRef) else digest}"
        if not len(graph):
            self._report.failed.append(Problem(name, "The graph is empty."))
            return None
        if name in sources and sources[name].options == {"digest": digest}:
            return sources[name]
        outcome = write_triples(read_rdflib(graph), self._root / SEGMENTS)
        return Source(name, [self._count(Ledger().seal(outcome))], {"digest": digest})

    def _count(self, segment: Segment) -> Segment:
        self._report.pages += segment.pages
        self._report.lists += segment.lists
        self._report.triples += segment.triples
        return segment


def _predecessors(new: Source, sources: dict[str, Source]) -> list[Source]:
    """What `new` replaces: the source of its name, and whatever its link led to before."""
    relinked = (
        [old for old in sources.values() if old.link == new.link and old.name != new.name] if new.link else []
    )
    return [sources[new.name], *relinked] if new.name in sources else relinked
