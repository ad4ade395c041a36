"""A crawl's folder as the library last took it in, kept until the library has taken in the next run.

Finished WARC files never change, so a hard link saves one at no cost. Each step starts or ends with a rename,
and a kill at any point leaves either a whole backup or none.
"""

import os
import shutil
from pathlib import Path

from filelock import FileLock

_KEPT, _RESTORING, _SCRAP = ".backup", ".restoring", ".scrap"
WRITING_LOCK = ".writing"


def save(folder: Path) -> None:
    """A backup that a killed run left stays, since the library has taken in nothing after it."""
    with FileLock(folder / WRITING_LOCK):
        _finish_restoring(folder)
        if not (folder / _KEPT).exists():
            shutil.rmtree(folder / _SCRAP, ignore_errors=True)
            (folder / _SCRAP).mkdir()
            _copy(folder, folder / _SCRAP)
            (folder / _SCRAP).rename(folder / _KEPT)


def restore(folder: Path) -> None:
    with FileLock(folder / WRITING_LOCK):
        if (folder / _KEPT).exists():
            (folder / _KEPT).rename(folder / _RESTORING)
        _finish_restoring(folder)


def discard(folder: Path) -> None:
    _delete(folder / _KEPT)


def _finish_restoring(folder: Path) -> None:
    if (folder / _RESTORING).exists():
        for path in _contents(folder):
            path.unlink()
        _copy(folder / _RESTORING, folder)
        _delete(folder / _RESTORING)


def _delete(backup: Path) -> None:
    if backup.exists():
        shutil.rmtree(backup.rename(backup.with_name(_SCRAP)))


def _contents(folder: Path) -> list[Path]:
    return [*folder.glob("*pages-*"), *folder.glob(".state.sqlite*")]


def _copy(source: Path, target: Path) -> None:
    for path in _contents(source):
        if not (path.name.endswith(".warc.gz") and _link(path, target / path.name)):
            shutil.copy2(path, target)


def _link(path: Path, link: Path) -> bool:
    try:
        os.link(path, link)
    except OSError:
        return False
    return True
