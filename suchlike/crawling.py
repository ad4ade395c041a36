"""Crawls into a library: the pages go to a folder of the crawl's own, which is then added as a source."""

from contextlib import ExitStack, suppress
from pathlib import Path

from suchlike.crawler import CrawlError, CrawlJob, CrawlReport, Stop, run_crawl
from suchlike.crawler.extracts import discard_extracts
from suchlike.crawler.state import back_up, discard_backup, restore_backup
from suchlike.expansion.errors import SuchlikeError
from suchlike.extraction.inputs import ReadOptions
from suchlike.reports import LossError, OnProgress, Progress, list_skips, quiet
from suchlike.store.adding import Addition, AddSettings
from suchlike.store.crawl_folders import crawl_folder
from suchlike.store.manifest import read_manifest
from suchlike.store.text_plan import TextPlan
from suchlike.store.transaction import disk_errors
from suchlike.store.workers import Workers


def crawl_into(
    root: Path, job: CrawlJob, cluster: str | None, accept_loss: bool, progress: OnProgress
) -> CrawlReport:
    jobs = job.by_site() if cluster else [job]
    settings = AddSettings(ReadOptions(), progress, cluster=cluster, accept_loss=accept_loss)
    with ExitStack() as held:
        folders = [held.enter_context(crawl_folder(root, part.name, part.key, progress)) for part in jobs]
        for folder in folders:
            held.callback(discard_extracts, folder)
        counts: list[int] = []

        def watch(done: int, expected: int, address: str) -> None:
            if address:
                counts.append(done)
            progress(Progress("Crawling", done, expected or None, address))

        with disk_errors(root):
            for folder in folders:
                discard_extracts(folder)
                back_up(folder)
        try:
            progress(Progress("Crawling", 0, None))
            if cluster:
                reports = _crawl_on(cluster, jobs, folders, progress)
            else:
                reports = [run_crawl(job, folders[0], watch)]
            report = _take_in_all(root, settings, jobs, folders, reports)
        except SuchlikeError:
            raise
        except BaseException:
            if not cluster:
                fetched = counts[-1] - counts[0] + 1 if counts else 0
                _take_in_stopped(root, job.name, folders[0], fetched, progress)
            raise
    names = {part.name for part in jobs}
    manifest = read_manifest(root)
    report.lists = sum(source.count("lists") for source in manifest.sources if source.name in names)
    report.notes = TextPlan.of(manifest).notes(names)
    return report


def _crawl_on(
    cluster: str, jobs: list[CrawlJob], folders: list[Path], progress: OnProgress
) -> list[CrawlReport]:
    """One worker crawls each site, so its delay holds. Another takes over the frontier if that one dies."""
    endings: dict[int, CrawlReport | Exception] = {}
    with Workers(cluster=cluster) as workers:
        for number, ending in workers.run(_try_crawl, list(zip(jobs, folders, strict=True)), work_bytes=0):
            endings[number] = ending
            progress(Progress("Crawling", len(endings), len(jobs), "sites"))
    reports = []
    for _, ending in sorted(endings.items()):
        if isinstance(ending, Exception):
            raise ending
        reports.append(ending)
    return reports


def _try_crawl(job: CrawlJob, folder: Path) -> CrawlReport | Exception:
    """A failure comes back with its log, and is raised only once no other site's crawl is still writing."""
    try:
        return run_crawl(job, folder)
    except Exception as error:
        return error


def _take_in_all(
    root: Path, settings: AddSettings, jobs: list[CrawlJob], folders: list[Path], reports: list[CrawlReport]
) -> CrawlReport:
    addition, fruitful = Addition(root, settings), {}
    for job, folder, done in zip(jobs, folders, reports, strict=True):
        if done.fetched or (done.resumed and done.stopped is not Stop.UNAVAILABLE):
            unfinished = done.stopped in (Stop.TIME_BUDGET, Stop.UNAVAILABLE)
            addition.include_crawl(job.name, folder, done.fetched + done.gone, unfinished)
            fruitful[job.name] = folder
        elif done.gone or not done.resumed:
            with disk_errors(root):
                restore_backup(folder)
    report = CrawlReport.total(reports)
    if not fruitful:
        raise CrawlError(_why_nothing(report))
    _settle(root, addition, fruitful)
    return report


def _take_in_stopped(root: Path, name: str, folder: Path, pages: int, progress: OnProgress) -> None:
    """The pages of a crawl that the user stopped, if its child has had time to finish their files."""
    if any(folder.glob("pages-*")) and not any(folder.glob(".pages-*")):
        # The callback may be what stops the crawl, each time that it is called.
        with suppress(BaseException):
            progress(Progress("Keeping the pages so far", 0, None))
        addition = Addition(root, AddSettings(ReadOptions(), quiet))
        addition.include_crawl(name, folder, pages, unfinished=True)
        with suppress(SuchlikeError):
            _settle(root, addition, {name: folder})


def _settle(root: Path, addition: Addition, folders: dict[str, Path]) -> None:
    """Each archive follows the library: it stays as it is now, or goes back to what it was."""
    with suppress(LossError):
        addition.run()
    refused = {refusal.source for refusal in addition.refusals}
    with disk_errors(root):
        for name, folder in folders.items():
            (restore_backup if name in refused else discard_backup)(folder)
    if addition.refusals:
        raise addition.refusals[0]


def _why_nothing(report: CrawlReport) -> str:
    if skips := list_skips(report.skipped):
        return "No page was fetched. " + " ".join(f"{skip.examples[0]}: {skip.reason}." for skip in skips[:3])
    if report.stopped is Stop.TIME_BUDGET:
        return "No page was fetched within the time budget; raise --max-minutes."
    return "The search found no page with these seeds; check their spelling, or choose another with --search."
