"""Turns sources into segments, and commits them."""

import logging
import os
import re
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from xxhash import xxh3_64

from suchlike.extraction.inputs import ReadError, ReadOptions, Skips
from suchlike.extraction.jobs import Outcome, ReadJob, run_jobs, write_triples
from suchlike.extraction.readers import find_files
from suchlike.extraction.web_address import without_secrets
from suchlike.reports import AddReport, LossError, OnProgress, Problem, Progress, list_skips
from suchlike.store.manifest import (
    SEGMENTS,
    LibraryError,
    Manifest,
    Segment,
    StoredSource,
    read_manifest,
    segment_errors,
)
from suchlike.store.planning import Ledger, ReadPlan, job_size, tasks_of
from suchlike.store.replacement import check_loss
from suchlike.store.source_table import SourceTable, locate
from suchlike.store.text_plan import TextPlan, encoder_name
from suchlike.store.transaction import commit, writing
from suchlike.store.workers import Workers

logger = logging.getLogger(__name__)

_INDEXED_LATER = (
    "Much of the index must be built again for this. The next query does that, and will take longer."
)


@dataclass(frozen=True)
class AddSettings:
    options: ReadOptions
    progress: OnProgress
    url_map: Path | None = None
    languages: Sequence[str] | None = None
    workers: int | None = None
    cluster: str | None = None
    accept_loss: bool = False
    all_text: bool | None = None
    encoder: str | None = None
    """Like `all_text`, None leaves the library as it is."""


class Addition:
    """Collect sources, then `run` once."""

    def __init__(self, root: Path, settings: AddSettings) -> None:
        if settings.options.item_selector or settings.options.name_selector:
            from suchlike.extraction.html.selectors import check_selectors

            check_selectors(settings.options)
        if settings.encoder and (encoder := encoder_name(settings.encoder)):
            from suchlike.extraction.prose.encoder import Encoder

            # One that cannot be had is refused before anything is read.
            Encoder(encoder)
        self._root = root
        self._settings = settings
        self._workers = Workers(settings.workers, settings.cluster)
        self._added: list[Segment] = []
        self._report = AddReport()
        self._skips = Skips()
        self._plans: dict[str, ReadPlan] = {}
        self.refusals: list[LossError] = []
        self._graphs: list[Any] = []
        self._held = SourceTable()
        with suppress(LibraryError):
            self._held = SourceTable(read_manifest(root).sources)

    def include(self, sources: Any) -> None:
        """A path, an rdflib graph, or several."""
        if isinstance(sources, str | os.PathLike):
            if (given := os.fspath(sources)).startswith(("http:", "https:")):
                shown = without_secrets(re.sub(":/+", "://", given, count=1))
                self._fail(shown, "This is an address. Fetch it with `suchlike crawl`.")
            elif given:
                self._include_path(given)
            else:
                self._fail('""', "The path is empty. For this folder, give a dot.")
        elif hasattr(sources, "triples"):
            self._graphs.append(sources)
        elif isinstance(sources, Iterable):
            for source in sources:
                self.include(source)
        else:
            raise ReadError(f"Cannot add {sources!r}. Give paths or rdflib graphs.")

    def include_crawl(self, name: str, folder: Path, pages_asked: int, unfinished: bool) -> None:
        source = StoredSource(name, [], crawl=folder.name, unfinished=unfinished)
        self._plans[name] = ReadPlan(self._root, folder, source, find_files(folder, self._skips), pages_asked)

    def _include_path(self, given: str) -> None:
        path, link = locate(given)
        if held := self._held.at(path):
            path = Path(held.name)
        source = StoredSource(str(path), [], link=link)
        url_map = self._settings.url_map or self._earlier_url_map(source)
        source = replace(source, url_map=str(url_map.absolute()) if url_map else None)
        try:
            parts = find_files(path, self._skips, url_map)
            self._plans[source.name] = ReadPlan(self._root, path, source, parts)
        except ReadError as error:
            self._fail(str(path), str(error))

    def _earlier_url_map(self, source: StoredSource) -> Path | None:
        maps = (Path(old.url_map) for old in self._held.predecessors(source) if old.url_map)
        return next(filter(Path.is_file, maps), None)

    def run(self) -> AddReport:
        report = self._report
        if self._plans or self._graphs or not report.failed:
            # The workers must have stopped when the leftovers are swept.
            with writing(self._root, self._settings.progress, create=True) as manifest, self._workers:
                self._write(manifest)
        report.skipped = list_skips(self._skips)
        if report.failed and not (report.added or report.replaced or report.unchanged):
            if len(self.refusals) == len(report.failed) == 1:
                raise self.refusals[0]
            raise ReadError("\n".join(map(str, [*report.failed, *report.skipped])))
        return report

    def _write(self, manifest: Manifest) -> None:
        sources = SourceTable(manifest.sources)
        for plan in self._plans.values():
            plan.compare(next(iter(sources.predecessors(plan.source)), None), self._settings.options)
        read = self._read_files()
        with segment_errors(self._root):
            for plan in self._plans.values():
                self._replace(sources, self._gather(plan, read[plan.source.name]), plan.pages_asked)
            for graph in self._graphs:
                self._replace(sources, self._read_graph(graph, sources))
        settled = self._with_settings(manifest)
        updated = replace(settled, sources=list(sources.by_name.values()))
        self._report.notes += TextPlan.of(updated).notes(self._plans)
        if updated == manifest:
            return
        # The query that catches up must need no cluster and no encoder, and new settings take effect now.
        may_wait = settled == manifest and not (self._settings.cluster or updated.encoder)
        added = self._added if may_wait else []
        if commit(self._root, updated, self._settings.progress, self._workers, added).is_behind:
            self._report.notes.append(_INDEXED_LATER)

    def _with_settings(self, manifest: Manifest) -> Manifest:
        languages = [tag.lower() for tag in self._settings.languages or manifest.languages]
        if languages != manifest.languages:
            manifest = replace(manifest, languages=languages, index=replace(manifest.index, graph=[]))
        if self._settings.all_text is not None:
            manifest = replace(manifest, all_text=self._settings.all_text)
        if self._settings.encoder:
            manifest = replace(manifest, encoder=encoder_name(self._settings.encoder))
        return manifest

    def _replace(
        self, sources: SourceTable, new: StoredSource | None, pages_asked: int | None = None
    ) -> None:
        if new is None:
            return
        olds = sources.predecessors(new)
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
        if any(old.name == new.name and not old.link for old in olds):
            new = replace(new, link=None)
        for old in olds:
            if old.name != new.name:
                del sources.by_name[old.name]
        sources.put(new)

    def _read_files(self) -> dict[str, list[tuple[ReadJob, Outcome]]]:
        settings, plans = self._settings, self._plans.values()
        total = sum(plan.size(part) for plan in plans for part in plan.unread)
        workers = self._workers.count(total)
        work = [(plan, job) for plan in plans for job in plan.jobs(job_size(total, workers))]
        work.sort(key=lambda entry: -sum(map(entry[0].size, entry[1].parts)))
        finished: dict[str, list[tuple[ReadJob, Outcome]]] = {name: [] for name in self._plans}
        logger.info("Reading %d bytes as %d jobs, with %d workers", total, len(work), workers)
        done = 0
        settings.progress(Progress("Reading", done, total))
        tasks = list(tasks_of(work))
        arguments = [([job for _, job in task], self._root / SEGMENTS) for task in tasks]
        for number, outcomes in self._workers.run(run_jobs, arguments, total):
            for (plan, job), outcome in zip(tasks[number], outcomes, strict=True):
                finished[plan.source.name].append((job, outcome))
                done += sum(map(plan.size, job.parts))
            settings.progress(Progress("Reading", done, total, job.parts[-1].path.name))
        return finished

    def _gather(self, plan: ReadPlan, finished: list[tuple[ReadJob, Outcome]]) -> StoredSource | None:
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
            kept = " What it gave before is kept until you remove it." if plan.outdated else ""
            self._fail(plan.source.name, f"It holds no pages, lists or triples to add.{kept}")
        return None

    def _read_graph(self, graph: Any, sources: SourceTable) -> StoredSource | None:
        """An rdflib graph is known by its IRI, or else by its content."""
        from rdflib import URIRef

        from suchlike.extraction.readers.rdf.terms import read_rdflib

        digest = f"{sum(xxh3_64(repr(triple).encode()).intdigest() for triple in graph) % 2**64:016x}"
        name = f"rdflib:{graph.identifier if isinstance(graph.identifier, URIRef) else digest}"
        if not len(graph):
            self._fail(name, "The graph is empty.")
            return None
        if (old := sources.by_name.get(name)) and old.options == {"digest": digest}:
            return old
        outcome = write_triples(read_rdflib(graph), self._root / SEGMENTS)
        return StoredSource(name, [self._count(Ledger().seal(outcome))], {"digest": digest})

    def _fail(self, place: str, message: str) -> None:
        self._report.failed.append(Problem(place, message))

    def _count(self, segment: Segment) -> Segment:
        self._added.append(segment)
        self._report.pages += segment.pages
        self._report.lists += segment.lists
        self._report.triples += segment.triples
        self._report.prose += segment.prose
        return segment
