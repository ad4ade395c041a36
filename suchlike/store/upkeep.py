"""Keeps the folders of crawls, removes sources, and finds and mends damage."""

import os
import shutil
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import replace
from pathlib import Path

from filelock import FileLock, Timeout

from suchlike.crawler import CrawlError
from suchlike.extraction.web_address import normalise, without_secrets
from suchlike.reports import CheckReport, OnProgress, Problem, Progress, quiet
from suchlike.store.files import find_damage, is_respelt
from suchlike.store.manifest import (
    CRAWLS,
    INDEX,
    LEDGER,
    MANIFEST,
    SEGMENTS,
    SPARE_MANIFEST,
    DamagedError,
    Index,
    LibraryError,
    Manifest,
    StoredSource,
    read_manifest,
    write_manifest,
)
from suchlike.store.planning import Ledger
from suchlike.store.transaction import commit, is_read_only, locked, writing

_DOOMED = ".removing"


@contextmanager
def crawl_folder(root: Path, name: str, key: str, progress: OnProgress) -> Iterator[Path]:
    """Lock a crawl's folder. It is a source from the start, so that even a killed crawl can be removed."""
    with ExitStack() as held:
        with writing(root, progress, create=True) as manifest:
            _clear_removed_crawls(root, manifest)
            old = next((source for source in manifest.sources if source.name == name), None)
            folder = root / CRAWLS / ((old and old.crawl) or key)
            folder.mkdir(parents=True, exist_ok=True)
            held.enter_context(_alone_in(folder, name))
            if old is None:
                source = StoredSource(name, [], crawl=key, unfinished=True)
                write_manifest(root, replace(manifest, sources=[*manifest.sources, source]))
        try:
            yield folder
        finally:
            if not any(folder.rglob("*pages-*")):
                with writing(root, quiet) as manifest:
                    sources = [one for one in manifest.sources if one.name != name or one.segments]
                    write_manifest(root, replace(manifest, sources=sources))
                    held.close()
                    shutil.rmtree(folder, ignore_errors=True)


@contextmanager
def _alone_in(folder: Path, name: str) -> Iterator[None]:
    try:
        lock = FileLock(folder / ".lock").acquire(blocking=False)
    except Timeout:
        raise CrawlError(
            f"{name} is being crawled into this library already; wait for that to end."
        ) from None
    with lock:
        yield


def remove_sources(root: Path, names: Sequence[str], progress: OnProgress) -> list[str]:
    with writing(root, progress) as manifest:
        _clear_removed_crawls(root, manifest)
        doomed = {source.name: source for source in (_find_source(manifest, name) for name in names)}
        for source in doomed.values():
            for other in manifest.sources:
                if other.name not in doomed and _holds(root, other, Path(source.name)):
                    raise LibraryError(_part_of(source.name, "also came in", other))
        # A base could mask the removed lists, but users expect the data to leave the disk.
        has_pages = any(source.count("pages") for source in doomed.values())
        index = replace(manifest.index, lists=[]) if has_pages else manifest.index
        manifest = replace(manifest, sources=[kept for kept in manifest.sources if kept.name not in doomed])
        # The mark tells a removed crawl from an unfinished one, should we be killed after the commit.
        for source in doomed.values():
            if source.crawl and (root / CRAWLS / source.crawl).is_dir():
                with _alone_in(root / CRAWLS / source.crawl, source.name):
                    (root / CRAWLS / source.crawl / _DOOMED).touch()
        commit(root, replace(manifest, index=index), progress)
        _clear_removed_crawls(root, manifest)
    return list(doomed)


def _clear_removed_crawls(root: Path, manifest: Manifest) -> None:
    kept = {source.crawl for source in manifest.sources}
    for mark in (root / CRAWLS).glob(f"*/{_DOOMED}"):
        if mark.parent.name not in kept:
            # The mark goes last.
            for path in filter(Path.is_file, set(mark.parent.rglob("*")) - {mark}):
                path.unlink()
            shutil.rmtree(mark.parent)


def _find_source(manifest: Manifest, name: str) -> StoredSource:
    if not name.strip():
        raise LibraryError("The name of the source is empty. `suchlike info` lists them.")
    typed, shown = Path(name).expanduser().absolute(), without_secrets(name)
    path, address = Path(os.path.realpath(typed)), without_secrets(normalise(name) or name)
    matches = [source for source in manifest.sources if source.link == os.path.normpath(typed)]
    for wanted in (name, shown, address, str(path)):
        matches += [source for source in manifest.sources if source.name.rstrip("/") == wanted.rstrip("/")]
    matches += [source for source in manifest.sources if is_respelt(source.name, path)]
    if matches:
        return matches[0]
    for source in manifest.sources:
        if "://" not in name and path.is_relative_to(source.name):
            raise LibraryError(_part_of(name, "came in", source))
    raise LibraryError(f"The library has no source named {shown}. `suchlike info` lists them.")


def _holds(root: Path, source: StoredSource, path: Path) -> bool:
    """Whether a file at or under `path` was read as part of `source`."""
    if not path.is_relative_to(source.name):
        return False
    ledgers = (Ledger.read(segment.folder(root)) for segment in source.segments)
    keys = (key for ledger in ledgers for key in (ledger.files if ledger.rows is None else ledger.rows))
    return any(Path(source.name, key).is_relative_to(path) for key in keys)


def _part_of(name: str, verb: str, folder: StoredSource) -> str:
    return (
        f"{name} {verb} as part of {folder.name}, so nothing was removed. Remove that as well, "
        "or take it out of the folder and add the folder again."
    )


def refresh_index(root: Path, progress: OnProgress) -> None:
    with writing(root, progress) as manifest:
        if not manifest.index.is_current:
            commit(root, manifest, progress)


def check_library(root: Path, rebuild: bool, progress: OnProgress) -> CheckReport:
    try:
        return _check_and_mend(root, rebuild, progress)
    except LibraryError as error:
        if rebuild or not is_read_only(error):
            raise
    remedy = "To mend it, run this where you may write to the library."
    try:
        manifest, damaged = read_manifest(root), []
    except DamagedError:
        manifest, damaged = _spare_manifest(root), [Problem(MANIFEST, "It cannot be read")]
    problems = _damaged_segments(root, manifest, progress)
    damaged += _damaged_index(root, manifest)
    problems += [Problem(path, f"{damage}. {remedy}") for path, damage in damaged]
    return CheckReport(problems=problems)


def _check_and_mend(root: Path, rebuild: bool, progress: OnProgress) -> CheckReport:
    report = CheckReport()
    try:
        read_manifest(root)
    except DamagedError:
        with locked(root, progress):
            write_manifest(root, _spare_manifest(root))
        report.repaired.append(Problem(MANIFEST, "It could not be read; restored from its spare copy."))
    with writing(root, progress) as manifest:
        _clear_removed_crawls(root, manifest)
        report.problems += _damaged_segments(root, manifest, progress)
        for folder, _ in report.problems:
            # Without a ledger, the next `add` reads the segment's files again.
            (root / folder / LEDGER).unlink(missing_ok=True)
        damaged = _damaged_index(root, manifest)
        if report.problems:
            report.problems += damaged
        elif damaged or rebuild or not manifest.index.is_current:
            commit(root, replace(manifest, index=Index()), progress)
            report.repaired += [
                Problem(path, f"{damage}; rebuilt from the segments.") for path, damage in damaged
            ]
    return report


def _damaged_segments(root: Path, manifest: Manifest, progress: OnProgress) -> list[Problem]:
    total = len(manifest.segments) + len(manifest.index_folders)
    owned = [(source, segment) for source in manifest.sources for segment in source.segments]
    problems = []
    for done, (source, segment) in enumerate(owned):
        progress(Progress("Checking", done, total))
        if damage := find_damage(segment.folder(root)):
            remedy = f"{'crawl' if source.crawl else 'add'} {source.name} again, or remove it"
            problems.append(Problem(f"{SEGMENTS}/{segment.id}", f"{damage}. To mend it, {remedy}."))
    return problems


def _damaged_index(root: Path, manifest: Manifest) -> list[Problem]:
    found = {name: find_damage(root / INDEX / name) for name in manifest.index_folders}
    return [Problem(f"{INDEX}/{name}", damage) for name, damage in found.items() if damage]


def _spare_manifest(root: Path) -> Manifest:
    try:
        return read_manifest(root, SPARE_MANIFEST)
    except LibraryError:
        raise LibraryError(
            f"Neither {MANIFEST} nor its spare copy in {root} can be read. Restore one from a backup, "
            f"or add the sources (and the folders under {root / CRAWLS}) to a new library."
        ) from None
