"""Finds damage, and mends what is derived."""

from dataclasses import replace
from pathlib import Path

from suchlike.reports import CheckReport, OnProgress, Problem, Progress
from suchlike.store.crawl_folders import clear_removed_crawls
from suchlike.store.files import find_damage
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
    read_manifest,
    write_manifest,
)
from suchlike.store.transaction import commit, is_read_only, locked, writing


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
        clear_removed_crawls(root, manifest)
        report.problems += _damaged_segments(root, manifest, progress)
        for folder, _ in report.problems:
            # Without a ledger, the next `add` reads the segment's files again.
            (root / folder / LEDGER).unlink(missing_ok=True)
        damaged = _damaged_index(root, manifest)
        if report.problems:
            report.problems += damaged
        elif damaged or rebuild or not manifest.index.is_current:
            commit(root, replace(manifest, index=Index()) if damaged or rebuild else manifest, progress)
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
