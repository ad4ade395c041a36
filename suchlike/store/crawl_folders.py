"""The folders in which crawls keep their archives: made, locked and deleted."""

import shutil
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import replace
from pathlib import Path

from filelock import FileLock, Timeout

from suchlike.crawler import CrawlError
from suchlike.reports import OnProgress, quiet
from suchlike.store.manifest import CRAWLS, Manifest, StoredSource, write_manifest
from suchlike.store.transaction import writing

_DOOMED = ".removing"


@contextmanager
def crawl_folder(root: Path, name: str, key: str, progress: OnProgress) -> Iterator[Path]:
    """Lock a crawl's folder. It is a source from the start, so that even a killed crawl can be removed."""
    with ExitStack() as held:
        with writing(root, progress, create=True) as manifest:
            clear_removed_crawls(root, manifest)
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


def mark_for_removal(root: Path, source: StoredSource) -> None:
    """The mark tells a removed crawl from an unfinished one, should we be killed after the commit."""
    if source.crawl and (folder := root / CRAWLS / source.crawl).is_dir():
        with _alone_in(folder, source.name):
            (folder / _DOOMED).touch()


def clear_removed_crawls(root: Path, manifest: Manifest) -> None:
    kept = {source.crawl for source in manifest.sources}
    for mark in (root / CRAWLS).glob(f"*/{_DOOMED}"):
        if mark.parent.name not in kept:
            # The mark goes last.
            for path in filter(Path.is_file, set(mark.parent.rglob("*")) - {mark}):
                path.unlink()
            shutil.rmtree(mark.parent)
