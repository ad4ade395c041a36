"""A folder of WARC files that holds one capture of each page, whenever the process is killed.

Records go to a hidden file. A commit syncs that file and then notes its size in the same transaction
that marks its pages as done, so whatever lies past the noted size belongs to pages that are still waiting.
A file that has its final name never changes. One that holds an outdated page is replaced by a new file.
"""

import os
import sqlite3
from pathlib import Path
from typing import BinaryIO, NamedTuple

from scrapy.http import Response

from suchlike.crawler import warc
from suchlike.crawler.client import header
from suchlike.crawler.settings import software
from suchlike.extraction.web_address import without_secrets

_FILE_BYTES = 16 << 20


class Capture(NamedTuple):
    url: str
    file: int
    start: int
    size: int
    digest: str
    content_type: str
    etag: str
    modified: str
    needs_secret: bool
    """It was fetched with a token that `url` lacks, so only a link can lead to it again."""

    @property
    def conditions(self) -> dict[str, str]:
        headers = {"If-None-Match": self.etag, "If-Modified-Since": self.modified}
        return {name: value for name, value in headers.items() if value}


class Archive:
    def __init__(self, folder: Path, database: sqlite3.Connection) -> None:
        self._folder, self._database = folder, database
        self._open: BinaryIO | None = None
        self._number = 0
        self._recover()

    def __len__(self) -> int:
        return int(self._database.execute("SELECT count(*) FROM captures").fetchone()[0])

    def urls(self) -> list[str]:
        """Those that can be fetched as they stand."""
        return [url for (url,) in self._database.execute("SELECT url FROM captures WHERE NOT needs_secret")]

    def find(self, url: str) -> Capture | None:
        row = self._database.execute(
            "SELECT * FROM captures WHERE url = without_secrets(?)", [url]
        ).fetchone()
        return Capture(*row) if row else None

    def body(self, capture: Capture) -> bytes:
        return warc.payload_of(self._record(capture))

    def store(self, url: str, response: Response) -> bool:
        """Whether the page was new or changed."""
        digest, old = warc.digest(response.body), self.find(url)
        shown = without_secrets(url)
        is_new = old is None or old.digest != digest
        if old is None or is_new:
            self.drop(url)
            place = self._append(warc.page_record(shown, response, digest))
        else:
            place = old.file, old.start, old.size
        headers = (header(response, name) for name in ("Content-Type", "ETag", "Last-Modified"))
        self._note(Capture._make([shown, *place, digest, *headers, shown != url]))
        return is_new

    def drop(self, url: str) -> bool:
        """Whether there was such a page."""
        if old := self.find(url):
            self._database.execute("UPDATE files SET stale = 1 WHERE number = ?", [old.file])
            self._database.execute("DELETE FROM captures WHERE url = ?", [old.url])
        return old is not None

    def commit(self, *, finish_file: bool = False) -> None:
        """Make everything so far durable, the frontier included."""
        if self._open:
            self._open.flush()
            os.fsync(self._open.fileno())
            size = self._open.tell()
            self._database.execute("UPDATE files SET size = ? WHERE number = ?", [size, self._number])
        self._database.commit()
        if self._open and (finish_file or size >= _FILE_BYTES):
            self._open.close()
            self._open = None
            self._hidden(self._number).rename(self._final(self._number))

    def close(self) -> None:
        """Move the current pages out of each file that holds an outdated one, and delete that file."""
        self.commit(finish_file=True)
        for (number,) in self._database.execute("SELECT number FROM files WHERE stale").fetchall():
            kept = self._database.execute("SELECT * FROM captures WHERE file = ? ORDER BY start", [number])
            for capture in map(Capture._make, kept.fetchall()):
                file, start, _ = self._append(self._record(capture))
                self._note(capture._replace(file=file, start=start))
            self._database.execute("DELETE FROM files WHERE number = ?", [number])
            self.commit()
            self._final(number).unlink()
        self.commit(finish_file=True)
        # The log still holds the addresses that were deleted for their secrets.
        self._database.execute("PRAGMA wal_checkpoint(TRUNCATE)")

    def _recover(self) -> None:
        sizes = dict(self._database.execute("SELECT number, size FROM files"))
        for number, size in sizes.items():
            hidden, final = self._hidden(number), self._final(number)
            if hidden.exists() and hidden.stat().st_size >= size:
                os.truncate(hidden, size)
                hidden.rename(final)
            if not final.exists() or final.stat().st_size != size:
                # Its pages must be fetched afresh: a "not modified" would not bring them back.
                self._database.execute("DELETE FROM captures WHERE file = ?", [number])
                self._database.execute("DELETE FROM files WHERE number = ?", [number])
                self._database.execute("UPDATE round SET finished = 1")
        known = {self._final(number) for (number,) in self._database.execute("SELECT number FROM files")}
        for path in {*self._folder.glob(".pages-*.open"), *self._folder.glob("pages-*.warc.gz")} - known:
            path.unlink()

    def _append(self, record: bytes) -> tuple[int, int, int]:
        if self._open is None:
            self._number = self._database.execute("INSERT INTO files VALUES (NULL, 0, 0)").lastrowid or 0
            self._open = self._hidden(self._number).open("wb")
            self._open.write(warc.info_record(self._final(self._number).name, software()))
        start = self._open.tell()
        self._open.write(record)
        return self._number, start, len(record)

    def _record(self, capture: Capture) -> bytes:
        path = self._final(capture.file)
        if self._open and capture.file == self._number:
            self._open.flush()
            path = self._hidden(capture.file)
        with path.open("rb") as file:
            file.seek(capture.start)
            return file.read(capture.size)

    def _note(self, capture: Capture) -> None:
        self._database.execute("REPLACE INTO captures VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)", capture)

    def _final(self, number: int) -> Path:
        return self._folder / f"pages-{number:06}.warc.gz"

    def _hidden(self, number: int) -> Path:
        return self._folder / f".pages-{number:06}.open"
