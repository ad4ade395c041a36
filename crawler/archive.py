"""A folder of WARC files that holds one capture of each page, whenever the process is killed.

Records go to a hidden file. A commit syncs that file and then notes its size in the same transaction
that marks its pages as done, so whatever lies past the noted size belongs to pages that are still waiting.
A file that has its final name never changes. One that holds an outdated page is replaced by a new file.
"""

import os
import sqlite3
import zlib
from base64 import b32encode
from collections.abc import Callable
from datetime import UTC, datetime
from hashlib import sha1
from http.client import responses
from pathlib import Path
from typing import BinaryIO, NamedTuple
from uuid import uuid4

from scrapy.http import Response

from suchlike.crawler.fetch.client import header
from suchlike.crawler.fetch.settings import software
from suchlike.extraction.web_address import as_requested, without_secrets

_FILE_BYTES = 16 << 20
_GZIP = 16 + zlib.MAX_WBITS
# A body is stored decoded, which makes the first three untrue. The others may carry a session.
_LEFT_OUT = (b"content-length", b"content-encoding", b"transfer-encoding")
_SECRET = (b"cookie", b"auth", b"token", b"session", b"key", b"secret")


class ArchivedPage(NamedTuple):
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
    nofollow: bool
    """What its headers said, which a "not modified" need not say again."""

    @property
    def conditions(self) -> dict[str, str]:
        headers = {"If-None-Match": self.etag, "If-Modified-Since": self.modified}
        return {name: value for name, value in headers.items() if value}


class Archive:
    def __init__(self, folder: Path, database: sqlite3.Connection, on_finish: Callable[[], None]) -> None:
        """`on_finish` is called whenever the `current` file has had its last record."""
        self._folder, self._database, self._on_finish = folder, database, on_finish
        self._open: BinaryIO | None = None
        self._number = 0
        self._recover()

    def __len__(self) -> int:
        return int(self._database.execute("SELECT count(*) FROM captures").fetchone()[0])

    @property
    def current(self) -> Path:
        """The name that the file with the latest record has, or will have."""
        return self._final(self._number)

    def urls(self) -> list[str]:
        """Those that can be fetched as they stand."""
        return [url for (url,) in self._database.execute("SELECT url FROM captures WHERE NOT needs_secret")]

    def find(self, url: str) -> ArchivedPage | None:
        row = self._database.execute(
            "SELECT * FROM captures WHERE url = without_secrets(?)", [url]
        ).fetchone()
        return ArchivedPage(*row) if row else None

    def record(self, capture: ArchivedPage) -> bytes:
        return zlib.decompress(self._read(capture), _GZIP)

    def store(self, url: str, response: Response, record: bytes, nofollow: bool) -> bool:
        """Whether the page was new or changed. `record` is the `page_record` of the response."""
        digest, old = _digest(response.body), self.find(url)
        shown = without_secrets(url)
        is_new = old is None or old.digest != digest
        if old is None or is_new:
            self.drop(url)
            place = self._append(_packed(record))
        else:
            place = old.file, old.start, old.size
        headers = (header(response, name) for name in ("Content-Type", "ETag", "Last-Modified"))
        self._note(ArchivedPage._make([shown, *place, digest, *headers, shown != url, nofollow]))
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
            self._hidden(self._number).replace(self.current)
            self._on_finish()

    def close(self) -> None:
        """Move the current pages out of each file that holds an outdated one, and delete that file."""
        self.commit(finish_file=True)
        for (number,) in self._database.execute("SELECT number FROM files WHERE stale").fetchall():
            kept = self._database.execute("SELECT * FROM captures WHERE file = ? ORDER BY start", [number])
            for capture in map(ArchivedPage._make, kept.fetchall()):
                file, start, _ = self._append(self._read(capture))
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
                hidden.replace(final)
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
            self._open.write(_packed(_info_record(self.current.name)))
        start = self._open.tell()
        self._open.write(record)
        return self._number, start, len(record)

    def _read(self, capture: ArchivedPage) -> bytes:
        path = self._final(capture.file)
        if self._open and capture.file == self._number:
            self._open.flush()
            path = self._hidden(capture.file)
        with path.open("rb") as file:
            file.seek(capture.start)
            return file.read(capture.size)

    def _note(self, capture: ArchivedPage) -> None:
        self._database.execute("REPLACE INTO captures VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?)", capture)

    def _final(self, number: int) -> Path:
        return self._folder / f"pages-{number:06}.warc.gz"

    def _hidden(self, number: int) -> Path:
        return self._folder / f".pages-{number:06}.open"


def _digest(content: bytes) -> str:
    return "sha1:" + b32encode(sha1(content, usedforsecurity=False).digest()).decode()


def _info_record(filename: str) -> bytes:
    block = f"software: {software()}\r\nformat: WARC File Format 1.1\r\nrobots: obey\r\n".encode()
    fields = {"WARC-Filename": filename, "Content-Type": "application/warc-fields"}
    return _record("warcinfo", datetime.now(UTC), fields, block)


def page_record(url: str, response: Response, began: datetime) -> bytes:
    """No request record goes with it, so that no credential can reach the archive."""
    fields = {
        "WARC-Target-URI": as_requested(without_secrets(url)),
        "WARC-Payload-Digest": _digest(response.body),
    }
    if "playwright" in response.flags:
        # What a browser built is not the server's response.
        return _record(
            "resource", began, fields | {"Content-Type": "text/html; charset=utf-8"}, response.body
        )
    lines = [f"HTTP/1.1 {response.status} {responses.get(response.status, '')}".encode()]
    for name, values in response.headers.items():
        if name.lower() not in _LEFT_OUT and not any(word in name.lower() for word in _SECRET):
            lines += [b"%s: %s" % (name, _shown(value)) for value in values]
    lines += [b"Content-Length: %d" % len(response.body), b"", response.body]
    fields["Content-Type"] = "application/http; msgtype=response"
    return _record("response", began, fields, b"\r\n".join(lines))


def _shown(header: bytes) -> bytes:
    return without_secrets(header.decode("latin-1")).encode("latin-1")


def _packed(record: bytes) -> bytes:
    """Each record is a gzip member of its own."""
    return zlib.compress(record, level=1, wbits=_GZIP)


def _record(kind: str, began: datetime, fields: dict[str, str], block: bytes) -> bytes:
    """A WARC 1.1 record. Its date is when the capture began."""
    fields = {
        "WARC-Type": kind,
        "WARC-Record-ID": f"<urn:uuid:{uuid4()}>",
        "WARC-Date": f"{began:%Y-%m-%dT%H:%M:%S.%fZ}",
        **fields,
        "WARC-Block-Digest": _digest(block),
        "Content-Length": str(len(block)),
    }
    head = "WARC/1.1\r\n" + "".join(f"{name}: {value}\r\n" for name, value in fields.items())
    return b"%s\r\n%s\r\n\r\n" % (head.encode(), block)
