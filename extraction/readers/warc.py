"""WARC 1.0 and 1.1 (ISO 28500).

The framing is read here because warcio refuses a file that is gzipped as a whole, bounds neither
headers nor decoded bodies, and passes over a cut in silence. The tests compare the two.
"""

import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from typing import IO

from suchlike.extraction.inputs import Page
from suchlike.extraction.limits import HEADER_BYTES
from suchlike.extraction.readers.captures import CUT_OFF, PARTIAL, Capture, seconds
from suchlike.extraction.readers.gzip_members import member_boundaries
from suchlike.extraction.readers.source import Source
from suchlike.extraction.readers.streams import UNPACKING_ERRORS
from suchlike.extraction.readers.wire import Block, read_headers

_VERSION_LINE = re.compile(rb"WARC/\d+\.\d+\r?\n")
_LENGTH = re.compile(r"[0-9]{1,18}")
_HTTP = "application/http"
_MALFORMED = "malformed stretches between the records of an archive"


def read(source: Source) -> Iterator[Page]:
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
            capture = Capture(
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


def _is_posted(headers: dict[str, str], block: Block) -> bool:
    is_request = headers.get("warc-type", "").lower() == "request"
    return is_request and block.readline(HEADER_BYTES).startswith((b"POST ", b"PUT ", b"PATCH "))


def boundaries(source: Source, size: int) -> Iterator[int]:
    with source.part.path.open("rb") as file, suppress(EOFError):
        if source.depth:
            yield from member_boundaries(file, size, _VERSION_LINE)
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


def _records(stream: IO[bytes]) -> Iterator[tuple[dict[str, str], Block]]:
    """Whatever lies between sound records, as after a wrong length, comes as a record with no fields."""
    is_lost = False
    while line := stream.readline(HEADER_BYTES):
        headers = read_headers(stream) if _VERSION_LINE.fullmatch(line) else None
        if not headers or not _LENGTH.fullmatch(length := headers.get("content-length", "")):
            is_lost = is_lost or bool(line.strip())
            continue
        if is_lost:
            is_lost = False
            yield {}, Block(stream, 0)
        block = Block(stream, int(length))
        yield headers, block
        block.discard()
    if is_lost:
        raise EOFError


def _page(capture: Capture, headers: dict[str, str], block: Block) -> Iterator[Page]:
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
