"""The text that a check reads. Given files become segments too, so that they count as a library would."""

from collections.abc import Iterator, Sequence
from itertools import groupby
from pathlib import Path
from typing import Literal, NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from suchlike.expansion.graphs.adjacency import Array
from suchlike.extraction.arrays import to_mask
from suchlike.extraction.inputs import Part, ReadError, ReadOptions, Skips
from suchlike.extraction.jobs import ReadJob, run_job
from suchlike.extraction.readers import find_files
from suchlike.extraction.segments import read_prose, read_snippets, read_table
from suchlike.extraction.snippet_table import Role
from suchlike.reports import OnProgress, Problem, Progress
from suchlike.store.workers import Workers

_BATCH_BYTES = 1 << 20
_JOB_BYTES = 8 << 20


class Passages(NamedTuple):
    kind: Literal["prose", "line", "markup"]
    """Paragraphs; short lines, such as headings, items and cells; or what markup sets apart in the prose."""
    texts: list[str]
    pages: Array
    """Numbers within the segment."""


def read_passages(segment: Path, is_live: Array) -> Iterator[Passages]:
    has_prose, has_snippets = np.zeros((2, len(is_live)), bool)
    for rows in read_prose(segment):
        has_prose[rows["page"].to_numpy()] = True
        yield from _batches("prose", rows["text"], rows["page"].to_numpy(), is_live)
    for rows in read_snippets(segment, ["page", "text", "role"]).to_batches():
        pages, roles = rows["page"].to_numpy(), rows["role"].to_numpy()
        has_snippets[pages] = True
        is_line = roles & (Role.LINE | Role.PROSE | Role.MENU | Role.TITLE) == Role.LINE
        is_markup = roles & (Role.STYLED | Role.PROSE) == Role.STYLED | Role.PROSE
        yield from _batches("line", rows["text"].filter(is_line), pages[is_line], is_live)
        yield from _batches("markup", rows["text"].filter(is_markup), pages[is_markup], is_live)
    if has_snippets.all():
        return
    for rows in read_table(segment, "lists", ["page", "kind", "items"]).to_batches():
        pages = rows["page"].to_numpy()
        # The lists of a text file are parts of its prose.
        is_own = ~has_snippets[pages] & ~(has_prose[pages] & to_mask(pc.equal(rows["kind"], "list")))
        items = rows["items"].filter(is_own)
        owners = pages[is_own][pc.list_parent_indices(items).to_numpy()]
        yield from _batches("line", items.flatten(), owners, is_live)


def _batches(
    kind: Literal["prose", "line", "markup"], texts: pa.Array, pages: Array, is_live: Array
) -> Iterator[Passages]:
    texts, pages = texts.filter(is_live[pages]), pages[is_live[pages]]
    batches = np.cumsum(pc.binary_length(texts).to_numpy() + 1) // _BATCH_BYTES
    starts = np.unique(batches, return_index=True)[1].tolist()
    for start, end in zip(starts, [*starts[1:], len(texts)], strict=False):
        yield Passages(kind, texts[start:end].to_pylist(), pages[start:end].astype(np.int64))


def read_files(
    paths: Sequence[Path], folder: Path, skips: Skips, progress: OnProgress
) -> tuple[list[Path], list[Problem]]:
    """Segments of the files, made in `folder`, and the files that failed."""
    parts: dict[Path, Part] = {}
    for path in paths:
        try:
            parts |= {part.path.resolve(): part for part in find_files(path, skips)}
        except ReadError as error:
            raise ReadError(f"{path}: {error}") from None
    sizes = np.cumsum([path.stat().st_size for path in parts], dtype=np.int64)
    shares = groupby(
        zip(parts.values(), sizes, strict=True), lambda one: (one[0].in_folder, one[1] // _JOB_BYTES)
    )
    jobs = [
        ReadJob(tuple(part for part, _ in share), ReadOptions(tables="lists"), in_folder)
        for (in_folder, _), share in shares
    ]
    outcomes = {}
    with Workers() as workers:
        for number, outcome in workers.run(
            run_job, [(job, folder) for job in jobs], int(sizes.max(initial=0))
        ):
            outcomes[number] = outcome
            progress(Progress("Reading", len(outcomes), len(jobs)))
    segments, failed = [], []
    for _, outcome in sorted(outcomes.items()):
        skips.update(outcome.skips)
        if outcome.counts["pages"]:
            segments.append(outcome.folder)
        failed += [Problem(str(path), message) for path, message in outcome.failures.items()]
    return segments, failed
