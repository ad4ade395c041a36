"""The unit of work of a process pool or a cluster: some parts of files in, one segment out."""

import secrets
from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing, suppress
from dataclasses import dataclass, field
from itertools import compress, islice
from pathlib import Path
from typing import TYPE_CHECKING

from suchlike.extraction.inputs import NotReadableError, Page, Part, ReadError, ReadOptions, Skips
from suchlike.extraction.records import Document, ParsedPage
from suchlike.extraction.text import without_surrogates
from suchlike.extraction.web_address import without_secrets

if TYPE_CHECKING:
    import pyarrow as pa

# Part of each source's fingerprint. Raise it when the same file would now give other lists or triples.
EXTRACTOR_VERSION = 6


Rows = tuple[int, int, int, int]
"""One file's share of a segment: the start and end of its pages, then of its triples."""


@dataclass(frozen=True)
class ReadJob:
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
    rows: dict[Path, Rows] = field(default_factory=dict)
    """For each file that gave any data."""


def parse_part(
    part: Part, options: ReadOptions, skips: Skips
) -> Iterator["Document | ParsedPage | pa.RecordBatch"]:
    """A file's documents, parsed pages and triples. A page that is refused inside an archive is skipped."""
    from suchlike.extraction.readers import read

    for found in read(part, options, skips):
        if not isinstance(found, Page):
            yield found
            continue
        from suchlike.extraction.html.page import parse_page

        try:
            yield parse_page(found, options)
        except ReadError as error:
            if found.origin == str(part.path):
                raise
            skips.add(str(error).rstrip("."), found.url or found.origin)


def run_job(job: ReadJob, parent: Path) -> Outcome:
    """Write the job's segment into a new folder under `parent`. A file that fails leaves nothing in it."""
    failures: dict[Path, str] = {}
    while (outcome := _attempt(job, new_folder(parent), failures)) is None:
        pass
    return outcome


def run_jobs(jobs: Sequence[ReadJob], parent: Path) -> list[Outcome]:
    """As `run_job` for each. Files of one page are extracted together, which costs far less than apart."""
    if len(jobs) == 1:
        return [run_job(jobs[0], parent)]
    from suchlike.extraction.html.page_rows import find_rows
    from suchlike.extraction.segments import SegmentWriter

    pages = {number: page for number, job in enumerate(jobs) if (page := _sole_page(job))}
    outcomes = {}
    for (number, page), rows in zip(pages.items(), find_rows(list(pages.values())), strict=True):
        folder = new_folder(parent)
        with closing(SegmentWriter(folder)) as writer:
            writer.add_rows(page.document, rows)
        outcomes[number] = Outcome(folder, writer.counts, rows={jobs[number].parts[0].path: (0, 1, 0, 0)})
    return [outcomes.get(number) or run_job(job, parent) for number, job in enumerate(jobs)]


def _sole_page(job: ReadJob) -> ParsedPage | None:
    """None if there is more to read, or anything to report."""
    skips = Skips()
    with suppress(ReadError):
        match list(islice(parse_part(job.parts[0], job.options, skips), 2)):
            case [ParsedPage() as page] if len(job.parts) == 1 and not skips.counts:
                return page
    return None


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


def copy_rows(segment: Path, files: dict[str, Rows], parent: Path) -> tuple[Outcome, dict[str, Rows]]:
    """A new segment with only these files' shares of an old one, and where each lies in it."""
    import numpy as np

    from suchlike.extraction.segments import TRIPLES, SegmentWriter, read_documents, read_triples

    pages, triples = (np.zeros(max(rows[end] for rows in files.values()), bool) for end in (1, 3))
    for first_page, page_end, first_triple, triple_end in files.values():
        pages[first_page:page_end] = triples[first_triple:triple_end] = True
    folder = new_folder(parent)
    with closing(SegmentWriter(folder)) as writer:
        for document in compress(read_documents(segment), pages) if pages.any() else ():
            writer.add_document(document)
        writer.copy_texts(segment, np.flatnonzero(pages).tolist())
        start = 0
        for batch in read_triples(segment) if triples.any() else ():
            wanted = np.flatnonzero(triples[start : start + batch.num_rows])
            writer.add_triples(batch.take(wanted).cast(TRIPLES))
            start += batch.num_rows
    page_at, triple_at = (np.append(0, kept.cumsum()).tolist() for kept in (pages, triples))
    moved = {key: (page_at[a], page_at[b], triple_at[c], triple_at[d]) for key, (a, b, c, d) in files.items()}
    return Outcome(folder, writer.counts), moved


def rows_by_origin(segment: Path, files: dict[str, Path], pages: int, triples: int) -> dict[str, Rows]:
    """For a segment that does not record them. Triples have no origin, so a file with no pages has all."""
    from suchlike.extraction.segments import read_table

    if len(files) == 1:
        return dict.fromkeys(files, (0, pages, 0, triples)) if pages or triples else {}
    keys = {without_secrets(without_surrogates(str(path))): key for key, path in files.items()}
    rows = dict.fromkeys(files, (0, 0, 0, triples)) if triples else {}
    origins = read_table(segment, "pages", ["origin"])["origin"].to_pylist() if pages else []
    for number, origin in enumerate(origins):
        while origin not in keys and "#" in origin:
            origin = origin.rpartition("#")[0]
        if key := keys.get(origin):
            start, end, _, _ = rows.get(key, (0, 0, 0, 0))
            rows[key] = start if end else number, number + 1, 0, 0
    return rows


def _attempt(job: ReadJob, folder: Path, failures: dict[Path, str]) -> Outcome | None:
    """None if a file failed after some of it was written, so that the segment must be made again."""
    from suchlike.extraction.segments import SegmentWriter

    with closing(SegmentWriter(folder)) as writer:
        outcome = Outcome(folder, writer.counts, failures=failures)
        for part in job.parts:
            if part.path in failures:
                continue
            before, skips = dict(writer.counts), Skips()
            try:
                for found in parse_part(part, job.options, skips):
                    if isinstance(found, Document):
                        writer.add_document(found)
                    elif isinstance(found, ParsedPage):
                        writer.add_page(found)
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
                if (after := writer.counts) != before:
                    outcome.rows[part.path] = (
                        before["pages"],
                        after["pages"],
                        before["triples"],
                        after["triples"],
                    )
    return outcome
