"""ARC, the Internet Archive's format before WARC, in versions 1 and 2."""

import re
from collections.abc import Iterator

from suchlike.extraction.inputs import Page
from suchlike.extraction.limits import HEADER_BYTES
from suchlike.extraction.readers.captures import CUT_OFF, Capture, seconds
from suchlike.extraction.readers.source import Source
from suchlike.extraction.readers.streams import UNPACKING_ERRORS
from suchlike.extraction.readers.wire import Block

# Address, IP address, day, time, fields that differ by version, and length.
_RECORD_LINE = re.compile(r"([a-z]+:.*?) [\da-f.:-]+ (\d{8})(\d{4,6}) (?>.* )(\d{1,18})", re.ASCII)


def read(source: Source) -> Iterator[Page]:
    place = source.origin
    try:
        while line := source.stream.readline(HEADER_BYTES):
            # Writers disagree on the length of the file's own header, so other lines lie between records.
            if record := _RECORD_LINE.fullmatch(line.decode(errors="replace").strip()):
                url, day, time, length = record.groups()
                capture = Capture(source, url, seconds(f"{day}T{time}"))
                block = Block(source.stream, int(length))
                place = capture.origin
                if url.startswith("http"):
                    yield from capture.http_page(block)
                block.discard()
            elif not line.endswith(b"\n") and line.strip():
                raise EOFError
    except UNPACKING_ERRORS:
        source.skips.add(CUT_OFF, place)
