"""One writer at a time; nothing shows until the manifest is replaced; leftovers go."""

import errno
import os
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import replace
from pathlib import Path

from filelock import FileLock, Timeout

from suchlike.reports import OnProgress, Progress
from suchlike.store.files import delete_folder
from suchlike.store.indexing import IndexUpdate
from suchlike.store.manifest import (
    INDEX,
    INDEX_VERSION,
    MANIFEST,
    SEGMENTS,
    SPARE_MANIFEST,
    Index,
    LibraryError,
    Manifest,
    Segment,
    manifest_words,
    read_manifest,
    renew_spare_manifest,
    segment_errors,
    write_manifest,
)
from suchlike.store.workers import Workers

_WAIT_SECONDS = 600


@contextmanager
def writing(root: Path, progress: OnProgress, *, create: bool = False) -> Iterator[Manifest]:
    """Hold the library's lock, and give its current manifest."""
    with disk_errors(root):
        if create:
            create_library(root, progress)
        read_manifest(root)
        with locked(root, progress):
            _sweep(root)
            try:
                yield read_manifest(root)
            finally:
                _sweep(root)


def create_library(root: Path, progress: OnProgress) -> None:
    """Does nothing where a library exists."""
    with disk_errors(root):
        if root.exists() and not root.is_dir():
            raise LibraryError(f"{root} is a file, and a library is a folder. Give --library another path.")
        root.mkdir(parents=True, exist_ok=True)
        present = {path.name for path in root.iterdir() if not path.name.startswith(".")}
        if present & {MANIFEST, SPARE_MANIFEST}:
            return
        # Sweeping would delete from an `index` or `segments` folder of the user's own.
        if present:
            raise LibraryError(
                f"{root} holds other files and no library. Give --library a new or empty folder."
            )
        with locked(root, progress):
            if not (root / MANIFEST).exists():
                write_manifest(root, Manifest())


@contextmanager
def locked(root: Path, progress: OnProgress) -> Iterator[None]:
    lock = FileLock(root / ".lock")
    with disk_errors(root), ExitStack() as held:
        try:
            held.enter_context(lock.acquire(timeout=0))
        except Timeout:
            progress(Progress("Waiting for another writer", 0, None))
            held.enter_context(lock.acquire(timeout=_WAIT_SECONDS))
        yield


def commit(
    root: Path,
    manifest: Manifest,
    progress: OnProgress,
    workers: Workers | None = None,
    added: Sequence[Segment] = (),
) -> Index:
    """Where the index would cost far more than the segments that were `added`, it is left behind."""
    sources = sorted(manifest.sources, key=lambda source: source.name)
    if read_manifest(root).index.version != INDEX_VERSION:
        from suchlike.store.migration import with_site_sets

        with segment_errors(root):
            sources = [with_site_sets(root, source, progress) for source in sources]
    progress(Progress("Indexing", 0, None))
    manifest = replace(manifest, sources=sources)
    with segment_errors(root), Workers() as local:
        index = IndexUpdate(root, manifest, workers or local, progress, added).run()
    write_manifest(root, replace(manifest, index=index))
    return index


def refresh_index(root: Path, progress: OnProgress) -> None:
    with writing(root, progress) as manifest:
        if not manifest.index.is_current:
            commit(root, manifest, progress)


@contextmanager
def disk_errors(root: Path) -> Iterator[None]:
    try:
        yield
    except Timeout:
        raise LibraryError(
            f"Another process is still writing to {root}. Try again when it is done."
        ) from None
    except OSError as error:
        raise LibraryError(
            f"Cannot write to the library at {root}: {error.strerror or error}. Nothing it held is lost; "
            "check the free space and permissions there, and run this again."
        ) from error


def is_read_only(error: LibraryError) -> bool:
    """Only an attempt to write shows this: on Windows, `os.access` calls every folder writable."""
    return getattr(error.__cause__, "errno", None) in (errno.EACCES, errno.EPERM, errno.EROFS)


def is_full(error: LibraryError) -> bool:
    return getattr(error.__cause__, "errno", None) in (errno.ENOSPC, errno.EDQUOT)


def _sweep(root: Path) -> None:
    """Delete what the manifest does not name: replaced data, and the work of a killed writer."""
    manifest = read_manifest(root)
    renew_spare_manifest(root)
    segments = {segment.id for segment in manifest.segments}
    # Until an upgrade is committed, the release that wrote the library can still open its own layers.
    layers = manifest.index_folders if manifest.index.version == INDEX_VERSION else manifest_words(root)
    for name, wanted in ((SEGMENTS, segments), (INDEX, layers)):
        # A path for each of thousands of segments would cost more than a small addition does.
        for unwanted in set(os.listdir(root / name) if (root / name).is_dir() else ()).difference(wanted):  # noqa: PTH208
            delete_folder(root / name / unwanted)
