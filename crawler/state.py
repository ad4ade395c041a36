"""What lasts between runs: a database of the frontier and the archived pages, and a backup of the folder.

The backup is kept until the library has taken in the run. Finished WARC files never change, so a hard link
saves one at no cost. Each step starts or ends with a rename, so a kill leaves a whole backup or none.
"""

import os
import shutil
import sqlite3
from contextlib import suppress
from pathlib import Path

from filelock import FileLock

from suchlike.crawler.report import CrawlError
from suchlike.extraction.web_address import without_secrets

_VERSION = 2
_SCHEMA = """
BEGIN;
CREATE TABLE round (course TEXT, spent INTEGER, finished INTEGER);
CREATE TABLE frontier (
    url TEXT PRIMARY KEY, kind TEXT, depth INTEGER, trusted INTEGER, barren INTEGER,
    origin TEXT, rank INTEGER, state TEXT DEFAULT 'waiting', turn INTEGER
);
CREATE INDEX waiting ON frontier (origin, rank) WHERE state = 'waiting';
CREATE TABLE files (number INTEGER PRIMARY KEY AUTOINCREMENT, size INTEGER, stale INTEGER);
CREATE TABLE captures (
    url TEXT PRIMARY KEY, file INTEGER, start INTEGER, size INTEGER,
    digest TEXT, content_type TEXT, etag TEXT, modified TEXT
);
PRAGMA user_version = 1;
COMMIT;
"""
# Version 1 kept each capture under its whole address.
_UPGRADE = """
BEGIN;
ALTER TABLE captures ADD COLUMN needs_secret INTEGER DEFAULT 0;
ALTER TABLE captures ADD COLUMN nofollow INTEGER DEFAULT 0;
UPDATE files SET stale = 1 WHERE number IN (SELECT file FROM captures WHERE url != without_secrets(url));
UPDATE OR REPLACE captures SET url = without_secrets(url), needs_secret = 1 WHERE url != without_secrets(url);
PRAGMA user_version = 2;
COMMIT;
"""
_KEPT, _RESTORING, _SCRAP = ".backup", ".restoring", ".scrap"
WRITING_LOCK = ".writing"


def open_state(folder: Path) -> sqlite3.Connection:
    database = sqlite3.connect(folder / ".state.sqlite")
    # The archive's own sync is the only one that a commit needs: a lost commit means pages fetched again.
    database.executescript(
        "PRAGMA locking_mode = EXCLUSIVE; PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL;"
        "PRAGMA secure_delete = ON"
    )
    database.create_function("without_secrets", 1, without_secrets, deterministic=True)
    (version,) = database.execute("PRAGMA user_version").fetchone()
    if version > _VERSION:
        raise CrawlError(f"A newer Suchlike made the crawl in {folder}; upgrade to go on with it.")
    if version == 0:
        database.executescript(_SCHEMA)
    if version < _VERSION:
        database.executescript(_UPGRADE)
    return database


def back_up(folder: Path) -> None:
    """A backup that a killed run left stays, since the library has taken in nothing after it."""
    with FileLock(folder / WRITING_LOCK):
        _finish_restoring(folder)
        if not (folder / _KEPT).exists():
            shutil.rmtree(folder / _SCRAP, ignore_errors=True)
            (folder / _SCRAP).mkdir()
            _copy(folder, folder / _SCRAP)
            (folder / _SCRAP).rename(folder / _KEPT)


def restore_backup(folder: Path) -> None:
    with FileLock(folder / WRITING_LOCK):
        if (folder / _KEPT).exists():
            (folder / _KEPT).rename(folder / _RESTORING)
        _finish_restoring(folder)


def discard_backup(folder: Path) -> None:
    _delete(folder / _KEPT)


def _finish_restoring(folder: Path) -> None:
    if (folder / _RESTORING).exists():
        for path in _contents(folder):
            path.unlink()
        _copy(folder / _RESTORING, folder)
        _delete(folder / _RESTORING)


def _delete(backup: Path) -> None:
    if backup.exists():
        shutil.rmtree(backup.with_name(_SCRAP), ignore_errors=True)
        shutil.rmtree(backup.rename(backup.with_name(_SCRAP)))


def _contents(folder: Path) -> list[Path]:
    return [*folder.glob("*pages-*"), *folder.glob(".state.sqlite*")]


def _copy(source: Path, target: Path) -> None:
    for path in _contents(source):
        if path.name.endswith(".warc.gz"):
            with suppress(OSError):
                os.link(path, target / path.name)
                continue
        shutil.copy2(path, target)
