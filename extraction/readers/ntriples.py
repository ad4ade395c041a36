"""N-Triples and N-Quads. Each line stands alone, so a broken one costs only itself."""

import codecs
import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import lru_cache
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from pyoxigraph import RdfFormat, parse

from suchlike.extraction import limits
from suchlike.extraction.inputs import NotReadableError, Part, ReadError
from suchlike.extraction.readers import terms
from suchlike.extraction.readers.lines import line_blocks
from suchlike.extraction.readers.quads import ABOUT_TRIPLES, DEEP_TRIPLE_TERMS, row_of
from suchlike.extraction.readers.regular_lines import parse_block
from suchlike.extraction.readers.source import Source
from suchlike.extraction.readers.streams import chunks_of

_BROKEN = "lines that are not valid N-Triples"
_TOO_LONG = f"lines longer than {limits.megabytes(limits.LINE_BYTES)}"
_NO_STATEMENT = r"^[ \t\r]*(#|\n$)"
_UNCLOSED_IRI = re.compile(r"[<\r]")
_STRIDE = 64 * limits.MEGABYTE
_NAMED_LINES = 3


def read(source: Source) -> Iterator[pa.RecordBatch]:
    tally = _Tally(source.part)
    for block in line_blocks(source):
        if block is None:
            tally.skip(_TOO_LONG, 0)
            tally.lines += 1
        elif (batch := _parse(block, tally)).num_rows:
            yield terms.with_own_blank_nodes(batch, source.origin)
    if not tally.triples and source.part.start == 0 and source.part.end is None:
        if _BROKEN in tally.first_lines:
            raise tally.failure()
        raise NotReadableError("It holds no triples; check that it is the whole file.")
    for reason, lines in tally.first_lines.items():
        before = _lines_before(source.part)
        unnamed = tally.skipped[reason] - len(lines)
        for line in lines:
            source.skips.add(reason, f"{source.origin}, line {before + line}", 1 + unnamed)
            unnamed = 0


def boundaries(source: Source, size: int) -> Iterator[int]:
    # Only a whole file can be judged to hold no triples, so one that does not start with any is not split.
    if source.depth or source.is_utf16 or not _parse(source.head + b"\n", _Tally(source.part)).num_rows:
        return
    with source.part.path.open("rb") as file:
        while True:
            file.seek(size, 1)
            while (rest := file.readline(limits.LINE_BYTES)) and not rest.endswith(b"\n"):
                pass
            if not rest:
                return
            yield file.tell()


@dataclass
class _Tally:
    """What a part has given so far. Lines are numbered from its start until they are reported."""

    part: Part
    lines: int = 0
    triples: int = 0
    skipped: Counter[str] = field(default_factory=Counter)
    first_lines: dict[str, list[int]] = field(default_factory=dict)

    def skip(self, reason: str, place_in_block: int) -> None:
        self.skipped[reason] += 1
        if self.skipped[reason] <= _NAMED_LINES:
            self.first_lines.setdefault(reason, []).append(self.lines + place_in_block + 1)
        if self.skipped[_BROKEN] > max(limits.BROKEN_LINES, self.triples):
            raise self.failure()

    def failure(self) -> ReadError:
        return ReadError(
            f"Line {_lines_before(self.part) + self.first_lines[_BROKEN][0]} is not N-Triples, nor are most "
            "after it; if the file is in another format, give it that format's suffix."
        )


def _parse(block: bytes, tally: _Tally) -> pa.RecordBatch:
    """The block's triples, in the order of its lines."""
    parsed = parse_block(block)
    tally.triples += parsed.triples.num_rows
    irregular = np.flatnonzero(~parsed.is_regular)
    lines = parsed.lines.take(irregular)
    is_statement = ~pc.match_substring_regex(lines, _NO_STATEMENT).to_numpy(zero_copy_only=False)
    rows, places = [], []
    for place, line in zip(irregular[is_statement], lines.filter(is_statement), strict=True):
        try:
            found = _parse_line(line.as_py())
        except SyntaxError:
            tally.skip(_BROKEN, int(place))
            continue
        for row in found:
            if row is None:
                tally.skip(ABOUT_TRIPLES, int(place))
            else:
                rows.append(row)
                places.append(place)
                tally.triples += 1
    tally.lines += len(parsed.lines)
    if not rows:
        return parsed.triples
    order = np.argsort(np.append(np.flatnonzero(parsed.is_regular), places), kind="stable")
    return pa.concat_batches([parsed.triples, terms.batch_of(rows)]).take(order)


def _parse_line(line: bytes) -> list[terms.Row | None]:
    if DEEP_TRIPLE_TERMS.search(line):
        return [None]
    # Files joined end to end keep their byte-order marks.
    quads = parse(line.removeprefix(codecs.BOM_UTF8), RdfFormat.N_QUADS, lenient=True)
    return [row_of(quad, _closed_iri) for quad in quads]


def _closed_iri(text: str) -> str:
    if _UNCLOSED_IRI.search(text):
        raise SyntaxError("an IRI is not closed")
    return terms.iri(text)


def _lines_before(part: Part) -> int:
    """Counted only when a line must be named, and in strides, which a process counts once each."""
    changed = part.path.stat().st_mtime_ns
    starts = range(0, part.start, _STRIDE)
    return sum(_line_feeds(part.path, changed, start, min(_STRIDE, part.start - start)) for start in starts)


@lru_cache(maxsize=1 << 16)
def _line_feeds(path: Path, _changed: int, start: int, size: int) -> int:
    with path.open("rb") as file:
        file.seek(start)
        return sum(chunk.count(b"\n") for chunk in chunks_of(file, size))
