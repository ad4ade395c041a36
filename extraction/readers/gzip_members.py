"""Finds where the members of a gzip file start, without unpacking the file from its beginning."""

import os
import re
import zlib
from collections.abc import Iterator
from typing import IO

from suchlike.extraction.limits import MEGABYTE
from suchlike.extraction.readers.streams import GZIP_MAGIC

_SEARCH_BYTES = 2 * MEGABYTE
_STEP_BYTES = 1 << 12
# A gzip file inside a member shows through only within one stored block, which holds less than 64 KB.
_PROOF_BYTES = 1 << 17


def member_boundaries(file: IO[bytes], size: int, opening: re.Pattern[bytes]) -> Iterator[int]:
    """The starts of members that unpack to something with this opening, about `size` bytes apart."""
    file.seek(0)
    if file.read(len(GZIP_MAGIC)) != GZIP_MAGIC:
        return
    total = file.seek(0, os.SEEK_END)
    target = size
    while target < total:
        file.seek(target)
        candidates = re.finditer(re.escape(GZIP_MAGIC), file.read(_SEARCH_BYTES))
        starts = [target + candidate.start() for candidate in candidates]
        found = next((start for start in starts if _begins_run(file, start, total, opening)), None)
        if found is not None:
            yield found
        target = target + max(size, _SEARCH_BYTES) if found is None else found + size


def _begins_run(file: IO[bytes], start: int, total: int, opening: re.Pattern[bytes]) -> bool:
    position: int | None = start
    while position is not None and position < min(start + _PROOF_BYTES, total):
        position = _member_end(file, position, opening)
    return position is not None


def _member_end(file: IO[bytes], start: int, opening: re.Pattern[bytes]) -> int | None:
    file.seek(start)
    member = zlib.decompressobj(zlib.MAX_WBITS | 16)
    try:
        if not opening.match(member.decompress(file.read(_STEP_BYTES))):
            return None
        while not member.eof and file.tell() < start + _SEARCH_BYTES and (data := file.read(_STEP_BYTES)):
            member.decompress(data)
    except zlib.error:
        return None
    return file.tell() - len(member.unused_data) if member.eof else None
