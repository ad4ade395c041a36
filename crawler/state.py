"""The database in which a crawl keeps its frontier and the place of each archived page."""

import sqlite3
from pathlib import Path

from suchlike.crawler.options import CrawlError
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
UPDATE files SET stale = 1 WHERE number IN (SELECT file FROM captures WHERE url != without_secrets(url));
UPDATE OR REPLACE captures SET url = without_secrets(url), needs_secret = 1 WHERE url != without_secrets(url);
PRAGMA user_version = 2;
COMMIT;
"""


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
