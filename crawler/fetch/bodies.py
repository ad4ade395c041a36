"""Refuses a compressed body that breaks off. Scrapy would unpack what it can, as if that were all."""

import sys
import zlib

import brotli
from scrapy import Request, exceptions
from scrapy.http import Response

from suchlike.crawler.fetch.client import header
from suchlike.extraction.limits import PAGE_BYTES
from suchlike.extraction.readers.streams import GZIP_MAGIC, ZSTD_MAGIC

if sys.version_info >= (3, 14):
    from compression import zstd
else:
    from backports import zstd

_BARE, _WRAPPED = -zlib.MAX_WBITS, 32 + zlib.MAX_WBITS
_ZLIB_OPENINGS = bytes(range(0x08, 0x80, 0x10))


class WholeBodies:
    """A downloader middleware."""

    def process_response(self, request: Request, response: Response) -> Response:
        coding = header(response, "Content-Encoding").rpartition(",")[2].strip().lower()
        if (
            response.status in (200, 203)
            and request.method != "HEAD"
            and "download_stopped" not in response.flags
        ):
            try:
                is_whole = _is_whole(response.body, coding)
            except (zlib.error, brotli.error, zstd.ZstdError) as error:
                raise exceptions.DecompressionError from error
            if not is_whole:
                raise exceptions.ResponseDataLossError
        return response


def _is_whole(body: bytes, coding: str) -> bool:
    """Whether a packed body reaches its end mark. One past the page limit is left for Scrapy to refuse."""
    room = PAGE_BYTES + 1
    if coding == "br":
        stream = brotli.Decompressor()
        return len(stream.process(body, output_buffer_limit=room)) >= room or bool(stream.is_finished())
    while coding in ("gzip", "x-gzip", "deflate", "zstd"):
        # Many servers leave the zlib wrapper off a deflated body.
        is_bare = coding == "deflate" and (int.from_bytes(body[:2]) % 31 or body[:1] not in _ZLIB_OPENINGS)
        part = (
            zstd.ZstdDecompressor()
            if coding == "zstd"
            else zlib.decompressobj(_BARE if is_bare else _WRAPPED)
        )
        room -= len(part.decompress(body, room))
        body = part.unused_data
        if not (room and body.startswith((GZIP_MAGIC, ZSTD_MAGIC))):
            return part.eof or not room
    return True
