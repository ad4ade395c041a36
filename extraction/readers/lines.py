"""Text by whole lines, in bounded memory."""

import io
import re
from collections.abc import Iterator
from typing import IO

from suchlike.extraction import limits
from suchlike.extraction.inputs import ReadError
from suchlike.extraction.readers.source import InputFile
from suchlike.extraction.readers.streams import stream_of

_BLOCK_BYTES = 4 * limits.MEGABYTE
# The padding of fixed-width exports, the end mark of DOS, and a terminal's colours.
LEFTOVERS = re.compile(r"[\x00\x1a]|\x1b\[[\d;]*m")
_CODE_FENCE = re.compile(r"^```\w*", re.MULTILINE)


def line_blocks(source: InputFile) -> Iterator[bytes | None]:
    """Blocks that each end with a line feed, and None in place of a line that is too long."""
    chunks = source.utf8_chunks()
    if "\r" in source.opening and "\n" not in source.opening:
        chunks = (chunk.replace(b"\r", b"\n") for chunk in chunks)
    stream = stream_of(chunks)
    while block := stream.read(_BLOCK_BYTES):
        last_start = block.rfind(b"\n") + 1
        block += stream.readline(limits.LINE_BYTES - (len(block) - last_start))
        if block.endswith(b"\n") or len(block) - last_start < limits.LINE_BYTES:
            yield block if block.endswith(b"\n") else block + b"\n"
        else:
            yield from [block[:last_start], None] if last_start else [None]
            skip_line(stream)


def skip_line(stream: IO[bytes]) -> bool:
    """Goes past the next line feed, however far off. False if there is none."""
    while (piece := stream.readline(_BLOCK_BYTES)) and not piece.endswith(b"\n"):
        pass
    return bool(piece)


def text_lines(source: InputFile) -> Iterator[str]:
    """Decoded lines, each ending with a line feed however it ended in the file."""
    number = 0
    for block in line_blocks(source):
        if block is None:
            raise ReadError(
                f"Line {number + 1} is longer than {limits.megabytes(limits.LINE_BYTES)}; split or remove it."
            )
        lines = io.StringIO(_decoded(source, block), newline=None).readlines()
        number += len(lines)
        yield from lines


def whole_text(source: InputFile) -> str:
    return io.StringIO(_decoded(source, source.read_whole()), newline=None).read()


def _decoded(source: InputFile, data: bytes) -> str:
    from suchlike.extraction.decoding import decode_text

    text = LEFTOVERS.sub("", decode_text(data))
    # Text that is copied from a chat or a README brings its code fence along.
    return _CODE_FENCE.sub("", text) if source.opening.startswith("```") else text
