"""The unit of work of a process pool or a cluster: some parts of files in, one segment out."""

import secrets
from collections.abc import Iterable, Iterator
from contextlib import closing
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING

from suchlike.extraction.inputs import NotReadableError, Page, Part, ReadError, ReadOptions, Skips
from suchlike.extraction.records import Document

if TYPE_CHECKING:
    import pyarrow as pa

# Part of each source's fingerprint. Raise it when the same file would now give other lists or triples.
EXTRACTOR_VERSION = 2


@dataclass(frozen=True)
class Job:
    parts: tuple[Part, ...]
    options: ReadOptions
    in_folder: bool
    """Whether the files were merely found in a folder, so that one of an unknown kind is no mistake."""


@dataclass
class Outcome:
    folder: Path
    counts: dict[str, int] = field(default_factory=dict)
    skips: Skips = field(default_factory=Skips)
    failures: dict[Path, str] = field(default_factory=dict)


def read_part(part: Part, options: ReadOptions, skips: Skips) -> Iterator["Document | pa.RecordBatch"]:
    """A file's documents and triples. A page that is refused inside an archive is skipped."""
    from suchlike.extraction.markup import extract_page
    from suchlike.extraction.readers import read

    for found in read(part, options, skips):
        if not isinstance(found, Page):
            yield found
            continue
        try:
            yield extract_page(found, options)
        except ReadError as error:
            if found.origin == str(part.path):
                raise
            skips.add(str(error).rstrip("."), found.url or found.origin)


def run_job(job: Job, parent: Path) -> Outcome:
    """Write the job's segment into a new folder under `parent`. A file that fails leaves nothing in it."""
    failures: dict[Path, str] = {}
    while (outcome := _attempt(job, new_folder(parent), failures)) is None:
        pass
    return outcome


def new_folder(parent: Path) -> Path:
    """The name is random, so that a job that a cluster runs twice cannot meet itself."""
    folder = parent / secrets.token_hex(8)
    folder.mkdir(parents=True)
    return folder


def write_triples(batches: Iterable["pa.RecordBatch"], parent: Path) -> Outcome:
    from suchlike.extraction.segments import SegmentWriter

    folder = new_folder(parent)
    with closing(SegmentWriter(folder)) as writer:
        for batch in batches:
            writer.add_triples(batch)
    return Outcome(folder, writer.counts)


def _attempt(job: Job, folder: Path, failures: dict[Path, str]) -> Outcome | None:
    """None if a file failed after some of it was written, so that the segment must be made again."""
    from suchlike.extraction.segments import SegmentWriter

    with closing(SegmentWriter(folder)) as writer:
        outcome = Outcome(folder, writer.counts, failures=failures)
        for part in job.parts:
            if part.path in failures:
                continue
            before, skips = dict(writer.counts), Skips()
            try:
                for found in read_part(part, job.options, skips):
                    if isinstance(found, Document):
                        writer.add_document(found)
                    else:
                        writer.add_triples(found)
            except ReadError as error:
                if writer.counts == before and job.in_folder and isinstance(error, NotReadableError):
                    outcome.skips.add(str(error).rstrip("."), str(part.path))
                    continue
                failures[part.path] = str(error)
                if writer.counts != before:
                    return None
            else:
                outcome.skips.update(skips)
    return outcome
