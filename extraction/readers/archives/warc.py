"""WARC 1.0 and 1.1 (ISO 28500), and ARC 1 and 2, which came before it.

The framing is read here because warcio refuses a file that is gzipped as a whole, bounds neither
headers nor decoded bodies, and passes over a cut in silence. The tests compare the two.
"""

import io
import re
import zlib
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import IO

from suchlike.extraction.inputs import Page, Part, ReadOptions, Skips
from suchlike.extraction.limits import HEADER_BYTES, MEGABYTE, Allowance
from suchlike.extraction.readers.archives.responses import (
    CUT_OFF,
    PARTIAL,
    ArchivedResponse,
    BoundedStream,
    read_headers,
    seconds,
)
from suchlike.extraction.readers.source import InputFile
from suchlike.extraction.readers.streams import GZIP_MAGIC, UNPACKING_ERRORS

_VERSION_LINE = re.compile(rb"WARC/\d+\.\d+\r?\n")
_LENGTH = re.compile(r"[0-9]{1,18}")
_HTTP = "application/http"
_MALFORMED = "malformed stretches between the records of an archive"

# Address, IP address, day, time, fields that differ by version, and length.
_RECORD_LINE = re.compile(r"([a-z]+:.*?) [\da-f.:-]+ (\d{8})(\d{4,6}) (?>.* )(\d{1,18})", re.ASCII)

_SEARCH_BYTES = 2 * MEGABYTE
_STEP_BYTES = 1 << 12
# A gzip file inside a member shows through only within one stored block, which holds less than 64 KB.
_PROOF_BYTES = 1 << 17


def read(source: InputFile) -> Iterator[Page]:
    """A request may come just before its page or just after, so each page waits for the next record."""
    place = source.origin
    held: list[Page] = []
    last_url = posted_url = None
    try:
        for headers, block in _records(source.stream):
            if not headers:
                source.skips.add(_MALFORMED, place)
                continue
            # WARC 1.0's grammar put the address in angle brackets, and Wget follows it.
            url = headers.get("warc-target-uri", "").removeprefix("<").removesuffix(">")
            capture = ArchivedResponse(
                source, url, seconds(headers.get("warc-date", "")), is_truncated="warc-truncated" in headers
            )
            place = capture.origin
            is_posted = _is_posted(headers, block)
            yield from (
                replace(page, is_renewable=False) if is_posted and url == last_url else page for page in held
            )
            held = []
            held += _page(replace(capture, is_renewable=url != posted_url), headers, block)
            last_url, posted_url = url, url if is_posted else None
    except UNPACKING_ERRORS:
        source.skips.add(CUT_OFF, place)
    yield from held


def read_record(record: bytes) -> list[Page]:
    """What `read` will find in a record once it is in a gzipped file, whose path the origin still lacks."""
    source = InputFile(
        stream=io.BytesIO(record),
        head=b"",
        name="",
        origin="",
        url=None,
        was_found=False,
        part=Part(Path()),
        depth=1,
        options=ReadOptions(),
        skips=Skips(),
        allowance=Allowance.for_size(len(record)),
    )
    return list(read(source))


def _is_posted(headers: dict[str, str], block: BoundedStream) -> bool:
    is_request = headers.get("warc-type", "").lower() == "request"
    return is_request and block.readline(HEADER_BYTES).startswith((b"POST ", b"PUT ", b"PATCH "))


def boundaries(source: InputFile, size: int) -> Iterator[int]:
    with source.part.path.open("rb") as file, suppress(EOFError):
        if source.depth:
            yield from _member_boundaries(file, size)
            return
        # A payload may itself be a WARC, so only a walk from header to header finds true boundaries.
        last = 0
        for headers, block in _records(file):
            end = file.tell() + block.left
            if headers and end - last >= size and _ends_record(file, end):
                yield (last := end)


def _ends_record(file: IO[bytes], end: int) -> bool:
    position = file.tell()
    file.seek(end)
    following = file.read(32)
    file.seek(position)
    return bool(_VERSION_LINE.match(following.lstrip()))


def _records(stream: IO[bytes]) -> Iterator[tuple[dict[str, str], BoundedStream]]:
    """Whatever lies between sound records, as after a wrong length, comes as a record with no fields."""
    is_lost = False
    while line := stream.readline(HEADER_BYTES):
        headers = read_headers(stream) if _VERSION_LINE.fullmatch(line) else None
        if not headers or not _LENGTH.fullmatch(length := headers.get("content-length", "")):
            is_lost = is_lost or bool(line.strip())
            continue
        if is_lost:
            is_lost = False
            yield {}, BoundedStream(stream, 0)
        block = BoundedStream(stream, int(length))
        yield headers, block
        block.discard()
    if is_lost:
        raise EOFError


def _page(capture: ArchivedResponse, headers: dict[str, str], block: BoundedStream) -> Iterator[Page]:
    kind = headers.get("warc-type", "").lower()
    content_type = headers.get("content-type")
    if kind == "revisit":
        capture.skip("revisits of a page that is archived already")
    elif kind not in ("response", "resource", "conversion"):
        return
    elif "warc-segment-number" in headers:
        capture.skip(PARTIAL)
    elif kind == "response" and (content_type or _HTTP).lower().startswith(_HTTP):
        yield from capture.http_page(block)
    elif (typed := replace(capture, content_type=content_type)).is_wanted(block.left):
        yield from typed.page(block.read())


def read_arc(source: InputFile) -> Iterator[Page]:
    place = source.origin
    try:
        while line := source.stream.readline(HEADER_BYTES):
            # Writers disagree on the length of the file's own header, so other lines lie between records.
            if record := _RECORD_LINE.fullmatch(line.decode(errors="replace").strip()):
                url, day, time, length = record.groups()
                capture = ArchivedResponse(source, url, seconds(f"{day}T{time}"))
                block = BoundedStream(source.stream, int(length))
                place = capture.origin
                if url.startswith("http"):
                    yield from capture.http_page(block)
                block.discard()
            elif not line.endswith(b"\n") and line.strip():
                raise EOFError
    except UNPACKING_ERRORS:
        source.skips.add(CUT_OFF, place)


def _member_boundaries(file: IO[bytes], size: int) -> Iterator[int]:
    """The starts of members that unpack to a record, about `size` bytes apart."""
    file.seek(0)
    if file.read(len(GZIP_MAGIC)) != GZIP_MAGIC:
        return
    total = file.seek(0, io.SEEK_END)
    target = size
    while target < total:
        file.seek(target)
        candidates = re.finditer(re.escape(GZIP_MAGIC), file.read(_SEARCH_BYTES))
        starts = [target + candidate.start() for candidate in candidates]
        found = next((start for start in starts if _begins_run(file, start, total)), None)
        if found is not None:
            yield found
        target = target + max(size, _SEARCH_BYTES) if found is None else found + size


def _begins_run(file: IO[bytes], start: int, total: int) -> bool:
    position: int | None = start
    while position is not None and position < min(start + _PROOF_BYTES, total):
        position = _member_end(file, position)
    return position is not None


def _member_end(file: IO[bytes], start: int) -> int | None:
    file.seek(start)
    member = zlib.decompressobj(zlib.MAX_WBITS | 16)
    try:
        if not _VERSION_LINE.match(member.decompress(file.read(_STEP_BYTES))):
            return None
        while not member.eof and file.tell() < start + _SEARCH_BYTES and (data := file.read(_STEP_BYTES)):
            member.decompress(data)
    except zlib.error:
        return None
    return file.tell() - len(member.unused_data) if member.eof else None
