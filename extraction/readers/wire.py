"""Headers, blocks and coded bodies, as HTTP sends them and as WARC and MIME store them."""

import io
import re
import zlib
from collections.abc import Iterator
from contextlib import suppress
from email.errors import MessageError
from email.header import decode_header, make_header
from gzip import BadGzipFile
from typing import IO

import brotli

from suchlike.extraction.limits import HEADER_BYTES, PAGE_BYTES
from suchlike.extraction.readers.streams import UNPACKING_ERRORS, chunks_of, decompressor

DECODING_ERRORS = (*UNPACKING_ERRORS, brotli.error)

_CHUNK_SIZE = re.compile(rb"(?:\r?\n)?([0-9a-fA-F]{1,8})[ \t]*(?:;[^\r\n]*)?\r?\n")
_ENCODED_LENGTH = 1 << 13
_FOLD = re.compile(r"\r?\n[ \t]+")


class Block:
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


def read_headers(stream: IO[bytes] | Block) -> dict[str, str] | None:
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
