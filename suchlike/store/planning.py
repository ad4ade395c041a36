"""Decides which files of a source must be read, packs them into jobs, and keeps what they cannot replace."""

import json
import os
from collections.abc import Iterable, Iterator
from dataclasses import asdict, dataclass, field, replace
from pathlib import Path
from typing import Any

from suchlike.crawler.extracts import take_extract
from suchlike.extraction.inputs import Part, ReadOptions
from suchlike.extraction.jobs import EXTRACTOR_VERSION, Outcome, ReadJob, Rows, copy_rows, rows_by_origin
from suchlike.extraction.readers import split
from suchlike.extraction.web_address import without_secrets
from suchlike.reports import Problem
from suchlike.store.files import seal
from suchlike.store.manifest import LEDGER, SEGMENTS, Segment, StoredSource
from suchlike.store.replacement import Whereabouts

_SMALLEST_JOB = 2 << 20
# One changed file has its whole segment read again, so batches of files stay small.
_LARGEST_BATCH = 8 << 20
_LARGEST_RANGE = 128 << 20
_JOBS_PER_WORKER = 4
# A graph, table or archive has a segment to itself, so that a changed page does not renew the graph.
_MOST_FILES_ALONE = 500
_BATCHED = frozenset({".html", ".htm", ".txt"})
_ONE_PAGE = frozenset({".html", ".htm", ".md"})
_KEPT = "What it gave before is kept until it can be read or is deleted."

Stamps = dict[str, list[Any]]
"""For each file: what would differ if it had changed. The last is its address."""


@dataclass(frozen=True)
class Ledger:
    """What a segment was made from."""

    extractor: int = 0
    options: dict[str, Any] = field(default_factory=dict)
    files: Stamps = field(default_factory=dict)
    rows: dict[str, Rows] | None = None
    """Where the data of each file that gave any lies. Format 1 does not say."""

    @classmethod
    def read(cls, folder: Path) -> "Ledger":
        try:
            return cls(**json.loads((folder / LEDGER).read_bytes()))
        except (OSError, ValueError, TypeError):
            return cls()

    def seal(self, outcome: Outcome) -> Segment:
        (outcome.folder / LEDGER).write_text(json.dumps(asdict(self)))
        seal(outcome.folder)
        return Segment(outcome.folder.name, **outcome.counts)


@dataclass
class ReadPlan:
    root: Path
    path: Path
    source: StoredSource
    """As it will be, but for its segments."""
    parts: list[Part]
    pages_asked: int | None = None
    options: ReadOptions = field(default_factory=ReadOptions)
    stamps: Stamps = field(default_factory=dict)
    current: dict[Segment, Ledger] = field(default_factory=dict)
    outdated: dict[Segment, Ledger] = field(default_factory=dict)
    unread: list[Part] = field(default_factory=list)

    def file_key(self, path: Path) -> str:
        return path.relative_to(self.path).as_posix()

    def size(self, part: Part) -> int:
        return (part.end or int(self.stamps[self.file_key(part.path)][0])) - part.start

    def compare(self, old: StoredSource | None, options: ReadOptions) -> None:
        """Keep the old segments whose files are all unchanged. Every other file is unread."""
        self.options = ReadOptions(**old.options) if old and options == ReadOptions() else options
        ledgers = {
            segment: Ledger.read(segment.folder(self.root)) for segment in (old.segments if old else [])
        }
        # An address outlasts the map that gave it.
        urls = {
            key: without_secrets(stamp[-1] or "")
            for ledger in ledgers.values()
            for key, stamp in ledger.files.items()
        }
        parts = [
            replace(part, url=part.url or urls.get(self.file_key(part.path)) or None) for part in self.parts
        ]
        self.stamps = {self.file_key(part.path): self._stamp(part) for part in parts}
        for segment, ledger in ledgers.items():
            (self.current if self._is_current(ledger) else self.outdated)[segment] = ledger
        if self.source.crawl:
            self._take_extracts()
        covered = {key for ledger in self.current.values() for key in ledger.files}
        self.unread = [part for part in parts if self.file_key(part.path) not in covered]
        folders = {folder for key in self.stamps for folder in Path(key).parents}
        mounts = {folder.as_posix() for folder in folders if os.path.ismount(self.path / folder)}
        mounts.update(old.mounts if old else [])
        self.source = replace(self.source, options=asdict(self.options), mounts=sorted(mounts))

    def _is_current(self, ledger: Ledger) -> bool:
        is_read_alike = ledger.extractor == EXTRACTOR_VERSION and ledger.options == asdict(self.options)
        return is_read_alike and all(self.stamps.get(key) == stamp for key, stamp in ledger.files.items())

    def _take_extracts(self) -> None:
        """A crawl may have made the segments of its new files already."""
        for part in self.parts:
            if outcome := take_extract(part.path, self.root / SEGMENTS):
                self.take(outcome, [part.path])

    def jobs(self, share: int) -> Iterator[ReadJob]:
        """`share` is the size in bytes that would give each worker a few jobs."""
        in_folder = self.path.is_dir()
        batch: list[Part] = []
        held, limit = 0, min(share, _LARGEST_BATCH)
        others = {part for part in self.unread if not _BATCHED.intersection(part.path.suffixes)}
        alone = others if len(others) <= _MOST_FILES_ALONE else set()
        for part in self.unread:
            size = self.size(part)
            if size >= limit or part in alone:
                for piece in split(part, min(share, _LARGEST_RANGE)):
                    yield ReadJob((piece,), self.options, in_folder)
                continue
            batch.append(part)
            held += size
            if held >= limit:
                yield ReadJob(tuple(batch), self.options, in_folder)
                batch, held = [], 0
        if batch:
            yield ReadJob(tuple(batch), self.options, in_folder)

    def take(self, outcome: Outcome, paths: list[Path]) -> Segment:
        """Make a job's outcome, in which these files were read, a segment of the source."""
        files = {key: self.stamps[key] for key in map(self.file_key, paths)}
        rows = {self.file_key(path): rows for path, rows in outcome.rows.items()}
        ledger = Ledger(EXTRACTOR_VERSION, asdict(self.options), files, rows)
        self.current[segment := ledger.seal(outcome)] = ledger
        return segment

    def salvage(self, failures: dict[Path, str]) -> tuple[list[Segment], list[Problem]]:
        """The old data of each file that gave none now and is not gone, and all that went wrong."""
        problems, segments = dict(failures), []
        whereabouts = Whereabouts(self.path, self.source.mounts)
        # A crawl's own archive decides which of its files are gone.
        outdated = {} if self.source.crawl else self.outdated
        given = {key for segment, ledger in self.current.items() for key in self._rows(segment, ledger)}
        for segment, ledger in outdated.items():
            rows, kept = self._rows(segment, ledger), {}
            for key in (key for key in rows if key not in given):
                place: Path | None = self.path / key
                if place in failures:
                    cause = failures[self.path / key]
                elif key not in self.stamps:
                    place, cause = whereabouts.obstacle(key), "It is out of reach; is its drive away?"
                elif self.stamps[key] != ledger.files[key]:
                    cause = "It is empty now, or holds no pages, lists or triples."
                else:
                    # The file is as it was, and today's readers find no data in it.
                    continue
                if place:
                    problems[place], kept[key] = f"{cause} {_KEPT}", rows[key]
            if kept and kept.keys() == ledger.files.keys():
                segments.append(segment)
            elif kept:
                outcome, moved = copy_rows(segment.folder(self.root), kept, self.root / SEGMENTS)
                files = {key: ledger.files[key] for key in kept}
                segments.append(replace(ledger, files=files, rows=moved).seal(outcome))
        return segments, [Problem(str(path), why) for path, why in sorted(problems.items())]

    def _rows(self, segment: Segment, ledger: Ledger) -> dict[str, Rows]:
        if ledger.rows is not None:
            return ledger.rows
        paths = {key: self.path / key for key in ledger.files}
        return (
            rows_by_origin(segment.folder(self.root), paths, segment.pages, segment.triples) if paths else {}
        )

    def _stamp(self, part: Part) -> list[Any]:
        try:
            status = part.path.stat()
        except OSError:
            return [0, part.url]
        # A crawl's files never change, and their times do when the library is copied.
        times = [] if self.source.crawl else [status.st_mtime_ns, status.st_ctime_ns]
        return [status.st_size, *times, part.url]


def job_size(total: int, workers: int) -> int:
    return max(_SMALLEST_JOB, total // (workers * _JOBS_PER_WORKER))


def tasks_of(work: Iterable[tuple[ReadPlan, ReadJob]]) -> Iterator[list[tuple[ReadPlan, ReadJob]]]:
    """Each job is a task, but small pages that are sources of their own share one."""
    shared: list[tuple[ReadPlan, ReadJob]] = []
    held = 0
    for plan, job in work:
        part = job.parts[0]
        if job.in_folder or part.path.suffix.lower() not in _ONE_PAGE or plan.size(part) >= _SMALLEST_JOB:
            yield [(plan, job)]
            continue
        shared.append((plan, job))
        held += plan.size(part)
        if held >= _SMALLEST_JOB:
            yield shared
            shared, held = [], 0
    if shared:
        yield shared
