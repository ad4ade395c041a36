"""MHTML: a page and its assets in one MIME message, as browsers save it.

The `email` package holds the whole message, and loses it when Chrome writes a title's line break unfolded.
"""

import binascii
import re
from collections.abc import Iterator
from email.utils import parsedate_to_datetime
from typing import IO

from suchlike.extraction.inputs import Page, ReadError
from suchlike.extraction.limits import HEADER_BYTES, PAGE_BYTES
from suchlike.extraction.readers.archives.responses import (
    CUT_OFF,
    UNDECODABLE,
    ArchivedResponse,
    read_headers,
    seconds,
)
from suchlike.extraction.readers.source import InputFile
from suchlike.extraction.readers.streams import stream_of

_BOUNDARY = re.compile(r'boundary\s*=\s*(?:"([^"]+)"|([^\s;]+))', re.IGNORECASE)
# Quoted-printable can take three bytes for one, and breaks its lines.
_ENCODED_BYTES = 4 * PAGE_BYTES


def read(source: InputFile) -> Iterator[Page]:
    stream = stream_of(source.utf8_chunks())
    top = read_headers(stream) or read_headers(stream)
    if not top or "content-type" not in top:
        raise ReadError("It has no MHTML header; save the page again.")
    captured = seconds(top.get("date", ""), parsedate_to_datetime)
    headers: dict[str, str] | None = top
    delimiters: list[bytes] = []
    while headers is not None:
        content_type = headers.get("content-type", "text/plain")
        if boundary := _BOUNDARY.search(content_type):
            delimiters.append(f"--{boundary[1] or boundary[2]}".encode())
        body, ending = _body(stream, delimiters, keep="html" in content_type.lower() and not boundary)
        if not ending and delimiters:
            source.skips.add(CUT_OFF, source.origin)
            return
        url = "".join(headers.get("content-location", "").split())
        # A save shows the page as clicks and scripts had left it.
        capture = ArchivedResponse(source, url, captured, content_type, is_renewable=False)
        if not boundary and capture.is_wanted(len(body) // 4):
            yield from _page(capture, body, headers.get("content-transfer-encoding", "").lower())
        while ending and ending not in delimiters:
            delimiters.pop()
            ending = _body(stream, delimiters, keep=False)[1] if delimiters else b""
        headers = read_headers(stream) if ending else None


def _body(stream: IO[bytes], delimiters: list[bytes], keep: bool) -> tuple[bytes, bytes]:
    """A part's body, and the line that ends it."""
    body, endings = bytearray(), [*delimiters, *(last + b"--" for last in delimiters[-1:])]
    while line := stream.readline(HEADER_BYTES):
        if line.startswith(b"--") and (text := line.rstrip()) in endings:
            return bytes(body).removesuffix(b"\n").removesuffix(b"\r"), text
        if keep and len(body) <= _ENCODED_BYTES + HEADER_BYTES:
            body += line
    return bytes(body), b""


def _page(capture: ArchivedResponse, body: bytes, encoding: str) -> Iterator[Page]:
    try:
        if encoding == "base64":
            body = binascii.a2b_base64(body)
        elif encoding == "quoted-printable":
            body = binascii.a2b_qp(body)
    except binascii.Error:
        capture.skip(UNDECODABLE)
    else:
        yield from capture.page(body)
