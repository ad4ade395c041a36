"""Streams made of chunks of bytes, which can be looked into before they are read."""

import bz2
import gzip
import io
import lzma
import re
import sys
import zlib
from collections.abc import Callable, Iterable, Iterator
from itertools import chain
from typing import IO, Any

if sys.version_info >= (3, 14):
    from compression import zstd
else:
    from backports import zstd

CHUNK_BYTES = 1 << 18
HEAD_BYTES = 1 << 16
GZIP_MAGIC = b"\x1f\x8b\x08"
ZSTD_MAGIC = b"\x28\xb5\x2f\xfd"
COMPRESSED_SUFFIXES = (".gz", ".bz2", ".xz", ".zst", ".zstd")
UNPACKING_ERRORS = (EOFError, OSError, zlib.error, lzma.LZMAError, zstd.ZstdError)
_DICTIONARY_BYTES = 1 << 25  # four times what the WARC specification asks a reader to take


def _open_zstd_with_dictionary(stream: IO[bytes]) -> Any:
    """A `.warc.zst` may open with a frame that holds the dictionary of the rest, itself packed or not."""
    size = int.from_bytes(stream.read(8)[4:], "little")
    dictionary = stream.read(min(size, _DICTIONARY_BYTES))
    if dictionary.startswith(ZSTD_MAGIC):
        dictionary = zstd.ZstdDecompressor().decompress(dictionary, _DICTIONARY_BYTES)
    try:
        return zstd.open(stream, zstd_dict=zstd.ZstdDict(dictionary))
    except ValueError as error:
        raise zstd.ZstdError(str(error)) from error


_OPENERS: dict[bytes, Callable[[IO[bytes]], Any]] = {
    re.escape(GZIP_MAGIC): gzip.open,
    rb"BZh[1-9](1AY&SY|\x17rE8P\x90)": bz2.open,
    rb"\xfd7zXZ\x00": lzma.open,
    # Parallel compressors start with a skippable frame.
    rb"\x28\xb5\x2f\xfd|\x50\x2a\x4d\x18": zstd.open,
    rb"\x5d\x2a\x4d\x18": _open_zstd_with_dictionary,
}


def decompressor(head: bytes) -> Callable[[IO[bytes]], Any] | None:
    return next((opener for magic, opener in _OPENERS.items() if re.match(magic, head)), None)


def chunks_of(stream: Any, size: int = sys.maxsize) -> Iterator[bytes]:
    """Up to `size` bytes. Unlike `read`, `read1` hands over all that precedes damage before it raises."""
    while size and (chunk := stream.read1(min(size, CHUNK_BYTES))):
        size -= len(chunk)
        yield chunk


def stream_of(chunks: Iterable[bytes]) -> IO[bytes]:
    return io.BufferedReader(_Chunks(iter(chunks)), HEAD_BYTES)


def peek(chunks: Iterator[bytes]) -> tuple[bytes, Iterator[bytes]]:
    """The first bytes, and all the chunks again. Damage is left for the reader to meet in its place."""
    taken = bytearray()
    try:
        while len(taken) < HEAD_BYTES and (chunk := next(chunks, None)) is not None:
            taken += chunk
    except UNPACKING_ERRORS as error:
        if not taken:
            raise
        chunks = _failing(error)
    return bytes(taken[:HEAD_BYTES]), chain([bytes(taken)], chunks)


def _failing(error: Exception) -> Iterator[bytes]:
    yield b""
    raise error


class _Chunks(io.RawIOBase):
    def __init__(self, chunks: Iterator[bytes]) -> None:
        self._chunks = filter(None, chunks)
        self._rest = memoryview(b"")

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        self._rest = self._rest or memoryview(next(self._chunks, b""))
        size = min(len(buffer), len(self._rest))
        buffer[:size] = self._rest[:size]
        self._rest = self._rest[size:]
        return size
