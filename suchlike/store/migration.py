"""Segments of format 1 have no snippets, and so give no site sets until their pages are read again."""

from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from suchlike.extraction.inputs import ReadError, ReadOptions, Skips
from suchlike.extraction.jobs import run_job
from suchlike.extraction.readers import find_files
from suchlike.reports import LossError, OnProgress, Progress
from suchlike.store.manifest import CRAWLS, SEGMENTS, StoredSource
from suchlike.store.planning import ReadPlan, job_size
from suchlike.store.replacement import check_loss


def lacks_site_sets(root: Path, source: StoredSource) -> bool:
    """Tables, graphs and pages that are read with a selector never give any."""
    bare = [segment for segment in source.segments if segment.pages and not segment.snippets]
    if not bare or source.options.get("item_selector"):
        return False
    from suchlike.extraction.segments import holds_unread_pages

    # A writer may be clearing segments away meanwhile.
    with suppress(FileNotFoundError):
        return any(holds_unread_pages(segment.folder(root)) for segment in bare)
    return False


def with_site_sets(root: Path, source: StoredSource, progress: OnProgress) -> StoredSource:
    """A crawl, read again from its own archive. It stays as it is if that would lose anything."""
    if not source.crawl or not lacks_site_sets(root, source):
        return source
    folder = root / CRAWLS / source.crawl
    with suppress(ReadError, LossError):
        plan = ReadPlan(root, folder, source, find_files(folder, Skips()))
        plan.compare(None, ReadOptions(**source.options))
        done, total = 0, sum(map(plan.size, plan.unread))
        for job in plan.jobs(job_size(total, 1)):
            progress(Progress("Upgrading", done, total, source.name))
            outcome = run_job(job, root / SEGMENTS)
            if outcome.failures:
                return source
            plan.take(outcome, [part.path for part in job.parts])
            done += sum(map(plan.size, job.parts))
        renewed = replace(source, segments=list(plan.current))
        if sum(new.pages for new in renewed.segments) >= sum(old.pages for old in source.segments):
            check_loss(root, source, renewed)
            return renewed
    return source
