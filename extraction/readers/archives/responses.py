"""What archives of the web share: HTTP headers and coded bodies, and which responses are pages."""

import io
import re
import zlib
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from email.errors import MessageError
from email.header import decode_header, make_header
from gzip import BadGzipFile
from typing import IO
from urllib.parse import unquote

import brotli

from suchlike.extraction.inputs import Page, ReadError
from suchlike.extraction.limits import HEADER_BYTES, NESTING, PAGE_BYTES, ExpansionError, megabytes
from suchlike.extraction.readers.failures import explained
from suchlike.extraction.readers.formats import recognise
from suchlike.extraction.readers.source import InputFile
from suchlike.extraction.readers.streams import UNPACKING_ERRORS, chunks_of, decompressor
from suchlike.extraction.text import is_html, is_html_type, without_surrogates

_TOO_LARGE = f"pages larger than {megabytes(PAGE_BYTES)}"
_NOT_HTML = "images, scripts and other responses that are not pages"
PARTIAL = "responses saved only in part"
UNDECODABLE = "responses that cannot be decoded"
CUT_OFF = "archives that are cut off or damaged, read up to that point"

_STATUS_LINE = re.compile(rb"HTTP/[\d.]+ +(\d{3})")
_DOCUMENT_TYPE = re.compile(
    r"\s*application/((x-)?pdf|msword|[\w.-]+wordprocessingml\.document)", re.IGNORECASE
)
_DOCUMENT_ADDRESS = re.compile(r"\.(pdf|docx?)($|[?#])", re.IGNORECASE)

DECODING_ERRORS = (*UNPACKING_ERRORS, brotli.error)

_CHUNK_SIZE = re.compile(rb"(?:\r?\n)?([0-9a-fA-F]{1,8})[ \t]*(?:;[^\r\n]*)?\r?\n")
_ENCODED_LENGTH = 1 << 13
_FOLD = re.compile(r"\r?\n[ \t]+")


class BoundedStream:
    """The next `left` bytes of a stream. Raises `EOFError` if the stream ends sooner."""

    def __init__(self, stream: IO[bytes], size: int) -> None:
        self._stream = stream
        self.left = size

    def readline(self, limit: int, /) -> bytes:
        line = self._stream.readline(min(limit, self.left))
        if len(line) < min(limit, self.left) and not line.endswith(b"\n"):
            raise EOFError
        self.left -= len(line)
        return line

    def read(self) -> bytes:
        return b"".join(self._rest())

    def discard(self) -> None:
        if self._stream.seekable():
            self._stream.seek(self.left, io.SEEK_CUR)
        else:
            for _ in self._rest():
                pass

    def _rest(self) -> Iterator[bytes]:
        for chunk in chunks_of(self._stream, self.left):
            self.left -= len(chunk)
            yield chunk
        if self.left:
            raise EOFError


@dataclass(frozen=True)
class ArchivedResponse:
    """One response in an archive. Its methods count whatever they turn down."""

    source: InputFile
    url: str
    captured: float | None = None
    content_type: str | None = None
    is_truncated: bool = False
    """The crawler stopped reading it, as Common Crawl does with long pages."""
    is_renewable: bool = True

    @property
    def origin(self) -> str:
        return f"{self.source.origin}#{without_surrogates(self.url)}"

    @property
    def _is_document(self) -> bool:
        return is_document(self.url, self.content_type or "")

    def skip(self, reason: str) -> None:
        self.source.skips.add(reason, self.origin)

    def is_wanted(self, size: int, status: int = 200) -> bool:
        """Whether the body is worth reading."""
        if 300 <= status < 400:
            self.skip("redirects")
        elif status == 206:
            self.skip(PARTIAL)
        elif not 200 <= status < 300:
            self.skip("error pages (such as 404 and 500)")
        elif self.content_type and not is_html_type(self.content_type) and not self._is_document:
            self.skip(_NOT_HTML)
        elif size > PAGE_BYTES:
            self.skip(_TOO_LARGE)
        else:
            return True
        return False

    def page(self, body: bytes | str) -> Iterator[Page]:
        if len(body) > PAGE_BYTES:
            self.skip(_TOO_LARGE)
        elif not body:
            self.skip("responses saved without a body")
        elif self._is_document and isinstance(body, bytes):
            yield from self._document(body)
        elif not is_html(body, self.content_type):
            self.skip(_NOT_HTML)
        else:
            if self.is_truncated and isinstance(body, bytes):
                # The text after the last tag may be half a name.
                body = body[: body.rfind(b"<")]
            yield self._as_page(body)

    def _as_page(self, body: bytes | str) -> Page:
        url = without_surrogates(self.url) if re.match("https?://", self.url, re.IGNORECASE) else None
        return Page(body, self.origin, url, self.captured, self.content_type, self.is_renewable)

    def _document(self, body: bytes) -> list[Page]:
        if self.is_truncated:
            self.skip(PARTIAL)
            return []
        name = without_surrogates(unquote(re.split("[?#]", self.url)[0].rpartition("/")[2]))
        try:
            with explained():
                member = replace(self.source.member(name, io.BytesIO(body)), origin=self.origin)
                found = recognise(member).read(member)
                return [self._as_page(page.body) for page in found if isinstance(page, Page)]
        except ExpansionError:
            raise
        except ReadError as error:
            self.source.skips.add("documents in an archive that cannot be read", f"{self.origin}: {error}")
            return []

    def http_page(self, response: BoundedStream) -> Iterator[Page]:
        """The page in a response as the server sent it."""
        status = _STATUS_LINE.match(response.readline(HEADER_BYTES))
        headers = read_headers(response)
        if status and status[1].startswith(b"1") and response.left:
            # An interim response, such as 100 Continue, precedes the real one.
            status, headers = _STATUS_LINE.match(response.readline(HEADER_BYTES)), read_headers(response)
        if status is None or headers is None:
            self.skip(UNDECODABLE)
            return
        typed = replace(self, content_type=headers.get("content-type"))
        if not typed.is_wanted(response.left, int(status[1])):
            return
        body = response.read()
        codings = f"{headers.get('content-encoding', '')},{headers.get('transfer-encoding', '')}"
        try:
            for coding in reversed(re.findall(r"[\w-]+", codings.lower())[-NESTING:]):
                body = decode(body, coding)
                self.source.allowance.spend(len(body))
        except DECODING_ERRORS:
            # Some archivers store the decoded body under the original headers.
            if not is_html(body):
                self.skip(UNDECODABLE)
                return
        yield from typed.page(body)


def is_document(url: str, content_type: str) -> bool:
    """Whether a response is a PDF or Word file. Servers often send one under a type that says nothing."""
    return bool(
        _DOCUMENT_TYPE.match(content_type)
        or (_DOCUMENT_ADDRESS.search(url) and not is_html_type(content_type))
    )


def seconds(timestamp: str, parse: Callable[[str], datetime] = datetime.fromisoformat) -> float | None:
    """A time is in UTC unless it says otherwise."""
    # WARC 1.1 allows a year or a month alone.
    if len(timestamp) in (len("2020"), len("2020-01")):
        timestamp = f"{timestamp}-01-01"[: len("2020-01-01")]
    try:
        moment = parse(timestamp)
    except (ValueError, OverflowError):
        return None
    return moment.replace(tzinfo=moment.tzinfo or UTC).timestamp()


def read_headers(stream: IO[bytes] | BoundedStream) -> dict[str, str] | None:
    """The fields up to an empty line, by lower-case name; None if they are too long."""
    lines = bytearray()
    while (line := stream.readline(HEADER_BYTES)).rstrip(b"\r\n"):
        lines += line
        if len(lines) >= HEADER_BYTES:
            return None
    fields = (line.partition(":") for line in _FOLD.sub(" ", lines.decode(errors="replace")).split("\n"))
    return {name.strip().lower(): _decoded_words(value.strip()) for name, _, value in fields}


def _decoded_words(value: str) -> str:
    """WARC and MIME both allow a value to be written as RFC 2047 words."""
    if value.startswith("=?") and len(value) < _ENCODED_LENGTH:
        with suppress(MessageError, LookupError, ValueError):
            return str(make_header(decode_header(value)))
    return value


def decode(body: bytes, coding: str) -> bytes:
    """Stops soon after the largest size of a page. A body that is not coded as declared is left as it is."""
    limit = PAGE_BYTES + 1
    if coding == "chunked":
        return _unchunk(body)
    if coding == "br":
        decoder = brotli.Decompressor()
        decoded: bytes = decoder.process(body, output_buffer_limit=limit)
        if not decoded and not decoder.is_finished():
            raise EOFError
        return decoded
    if coding == "deflate":
        # Many servers leave out the zlib wrapper.
        wrapped = int.from_bytes(body[:2]) % 31 == 0 and body[:1] in b"\x08\x18\x28\x38\x48\x58\x68\x78"
        return zlib.decompressobj(zlib.MAX_WBITS if wrapped else -zlib.MAX_WBITS).decompress(body, limit)
    opener = decompressor(body)
    if opener is None:
        return body
    unpacked = bytearray()
    try:
        for chunk in chunks_of(opener(io.BytesIO(body)), limit):
            unpacked += chunk
    except (EOFError, BadGzipFile):
        # Like a browser, make do with a body that stops early or has stray bytes after it.
        if not unpacked:
            raise
    return bytes(unpacked)


def _unchunk(body: bytes) -> bytes:
    chunks, position = [], 0
    while size_line := _CHUNK_SIZE.match(body, position):
        size = int(size_line[1], 16)
        position = size_line.end() + size
        chunks.append(body[size_line.end() : position])
        if size == 0:
            return b"".join(chunks)
    return b"".join(chunks) if position >= len(body) - 2 and chunks else body
