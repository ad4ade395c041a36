"""Text by whole lines, in bounded memory."""

import io
import re
from collections.abc import Iterator

from suchlike.extraction import limits
from suchlike.extraction.decoding import decode_text
from suchlike.extraction.inputs import ReadError
from suchlike.extraction.readers.source import InputFile

_BLOCK_BYTES = 4 * limits.MEGABYTE
_CODE_FENCE = re.compile(r"^```\w*", re.MULTILINE)


def line_blocks(source: InputFile) -> Iterator[bytes | None]:
    """Blocks that each end with a line feed, and None in place of a line that is too long."""
    chunks = source.utf8_chunks()
    if "\r" in source.opening and "\n" not in source.opening:
        chunks = (chunk.replace(b"\r", b"\n") for chunk in chunks)
    whole: list[bytes] = []
    begun: list[bytes] = []
    whole_size = begun_size = 0
    for chunk in chunks:
        first_end = chunk.find(b"\n") + 1
        if not first_end:
            begun_size += len(chunk)
            begun = [*begun, chunk] if begun_size <= limits.LINE_BYTES else []
            continue
        if begun_size + first_end > limits.LINE_BYTES:
            yield from filter(None, [b"".join(whole)])
            yield None
            whole, begun, whole_size, begun_size, chunk = [], [], 0, 0, chunk[first_end:]
        last_end = chunk.rfind(b"\n") + 1
        whole += [*begun, chunk[:last_end]]
        whole_size += begun_size + last_end
        begun, begun_size = [chunk[last_end:]], len(chunk) - last_end
        if whole_size >= _BLOCK_BYTES:
            yield b"".join(whole)
            whole, whole_size = [], 0
    if 0 < begun_size < limits.LINE_BYTES:
        whole += [*begun, b"\n"]
    yield from filter(None, [b"".join(whole)])
    if begun_size >= limits.LINE_BYTES:
        yield None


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


def whole_text(source: InputFile, limit: int = limits.DOCUMENT_BYTES) -> str:
    return io.StringIO(_decoded(source, source.read_whole(limit)), newline=None).read()


def _decoded(source: InputFile, data: bytes) -> str:
    text = decode_text(data)
    # Text that is copied from a chat or a README brings its code fence along.
    return _CODE_FENCE.sub("", text) if source.opening.startswith("```") else text
