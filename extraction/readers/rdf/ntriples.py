"""N-Triples and N-Quads. Each line stands alone, so a broken one costs only itself."""

import codecs
import re
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from functools import lru_cache
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from pyoxigraph import RdfFormat, parse

from suchlike.expansion.graphs.adjacency import Array
from suchlike.extraction import limits
from suchlike.extraction.arrays import matches
from suchlike.extraction.inputs import NotReadableError, Part, ReadError
from suchlike.extraction.readers.lines import line_blocks, skip_line
from suchlike.extraction.readers.rdf import terms
from suchlike.extraction.readers.rdf.parsing import ABOUT_TRIPLES, DEEP_TRIPLE_TERMS, NO_TRIPLES, row_of
from suchlike.extraction.readers.source import InputFile
from suchlike.extraction.readers.streams import chunks_of
from suchlike.extraction.segments import TRIPLES

_BROKEN = "lines that are not valid N-Triples"
_TOO_LONG = f"lines longer than {limits.megabytes(limits.LINE_BYTES)}"
_NO_STATEMENT = r"^[ \t\r]*(#|\n$)"
_UNCLOSED_IRI = re.compile(r"[<\r]")
_STRIDE = 64 * limits.MEGABYTE
_NAMED_LINES = 3

_HEX = "[0-9a-fA-F]"
_CODE_POINT = rf"\\u(?:[0-9a-ce-fA-CE-F]{_HEX}|[dD][0-7]){_HEX}{{2}}|\\U000[1-9a-fA-F]{_HEX}{{4}}"
_IRI = rf"<(?:[^{terms.NOT_IN_IRI}]|{_CODE_POINT})*>"
_NODE = rf"(?:{_IRI}|_:\w[\w-]*)"
_TAG = r"@[a-zA-Z]+(?:-[a-zA-Z0-9]+)*"
_LITERAL = rf""""(?:[^"\\\n\r]|\\[tbnrf"'\\]|{_CODE_POINT})*"(?:{_TAG}|\^\^{_IRI})?"""
REGULAR_LINE = rf"^{_NODE}[ \t]{_IRI}[ \t](?:{_NODE}|{_LITERAL})(?:[ \t]{_NODE})?[ \t]?\.\r?\n$"


@dataclass(frozen=True)
class ParsedBlock:
    lines: pa.BinaryArray
    is_regular: Array
    triples: pa.RecordBatch
    """One for each regular line."""


def read(source: InputFile) -> Iterator[pa.RecordBatch]:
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
        raise NotReadableError(NO_TRIPLES)
    for reason, lines in tally.first_lines.items():
        before = _lines_before(source.part)
        unnamed = tally.skipped[reason] - len(lines)
        for line in lines:
            source.skips.add(reason, f"{source.origin}, line {before + line}", 1 + unnamed)
            unnamed = 0


def boundaries(source: InputFile, size: int) -> Iterator[int]:
    # Only a whole file can be judged to hold no triples, so one that does not start with any is not split.
    if source.depth or source.is_utf16 or not _parse(source.head + b"\n", _Tally(source.part)).num_rows:
        return
    with source.part.path.open("rb") as file:
        while file.seek(size, 1) and skip_line(file):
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
    is_statement = ~matches(lines, _NO_STATEMENT)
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


def parse_block(block: bytes) -> ParsedBlock:
    """Parses lines a column at a time, with no Python object per term. `block` ends with a line feed.

    One regular expression picks the lines that are written the usual way: a single space or tab between
    terms, and no comment. In those, the terms can be cut out by the positions of white space and quotes.
    """
    data = np.frombuffer(block, np.uint8)
    gaps = np.flatnonzero(data <= ord(" "))
    last_gaps = np.flatnonzero(data[gaps] == ord("\n"))
    bounds = np.append(0, gaps[last_gaps] + 1)
    lines = _between(block, bounds, pa.binary())
    is_regular = matches(lines, REGULAR_LINE) & _is_utf8(lines)

    first_gaps = np.append(0, last_gaps[:-1] + 1)[is_regular]
    starts, ends = bounds[:-1][is_regular], bounds[1:][is_regular]
    dots = ends - 2 - (data[ends - 2] == ord("\r"))
    subject_ends, predicate_ends = gaps[first_gaps], gaps[first_gaps + 1]
    object_starts, object_ends = predicate_ends + 1, np.minimum(gaps[first_gaps + 2], dots)
    is_literal = data[object_starts] == ord('"')
    languages = pa.nulls(len(starts), pa.string())
    if is_literal.any():
        # Nothing that may follow a literal holds a quote.
        quotes = np.flatnonzero(data == ord('"'))
        after = quotes[np.searchsorted(quotes, ends[is_literal]) - 1] + 1
        object_ends[is_literal] = after
        tag_ends = np.minimum(gaps[np.searchsorted(gaps, after)], dots[is_literal])
        has_tag = data[after] == ord("@")
        tags = _cut(block, after + has_tag, np.where(has_tag, tag_ends, after)).dictionary_encode()
        spellings = pa.array(map(terms.language, tags.dictionary.to_pylist()), pa.string())
        languages = pc.replace_with_mask(languages, is_literal, spellings.take(tags.indices))

    def column(term_starts: Array, term_ends: Array) -> pa.Array:
        is_enclosed = data[term_starts] != ord("_")
        texts = _cut(block, term_starts + is_enclosed, term_ends - is_enclosed)
        if b"\\" not in block:
            return texts
        is_escaped = pc.match_substring(texts, "\\").to_numpy(zero_copy_only=False)
        is_iri = data[term_starts] == ord("<")
        texts = _changed(texts, is_escaped & is_iri, lambda text: terms.iri(_unescape(text)))
        return _changed(texts, is_escaped & ~is_iri, _unescape)

    columns = [
        column(starts, subject_ends),
        column(subject_ends + 1, predicate_ends),
        column(object_starts, object_ends),
        languages,
    ]
    return ParsedBlock(lines, is_regular, pa.record_batch(columns, schema=TRIPLES))


def _between(block: bytes, bounds: Array, kind: pa.DataType) -> pa.Array:
    buffers = [None, pa.py_buffer(bounds.astype(np.int32)), pa.py_buffer(block)]
    return pa.Array.from_buffers(kind, len(bounds) - 1, buffers)


def _cut(block: bytes, starts: Array, ends: Array) -> pa.Array:
    """Views the wanted texts and the stretches between them as one array, and keeps every other one."""
    bounds = np.append(np.column_stack([starts, ends]), len(block))
    return _between(block, bounds, pa.string()).take(np.arange(0, 2 * len(starts), 2))


def _is_utf8(lines: pa.BinaryArray) -> Array:
    try:
        lines.cast(pa.string())
    except pa.ArrowInvalid:
        return np.array([line.decode(errors="ignore").encode() == line for line in lines.to_pylist()])
    return np.ones(len(lines), bool)


def _changed(texts: pa.Array, where: Array, change: Callable[[str], str]) -> pa.Array:
    if not where.any():
        return texts
    changed = pa.array([change(text) for text in texts.filter(where).to_pylist()], pa.string())
    return pc.replace_with_mask(texts, where, changed)


def _unescape(text: str) -> str:
    """Every escape that a regular line can hold means the same in Python."""
    return text.encode("ascii", "backslashreplace").decode("unicode_escape")
