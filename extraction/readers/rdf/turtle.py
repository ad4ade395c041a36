"""Turtle and TriG."""

import re
from collections.abc import Iterator

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from pyoxigraph import RdfFormat, parse

from suchlike.extraction import limits
from suchlike.extraction.inputs import ReadError
from suchlike.extraction.readers.rdf.ntriples import REGULAR_LINE
from suchlike.extraction.readers.rdf.parsing import DEEP_TRIPLE_TERMS, read_document
from suchlike.extraction.readers.source import InputFile
from suchlike.extraction.readers.streams import chunks_of, stream_of

_BROKEN = "lines that are not valid Turtle"
_BLOCK_BYTES = limits.MEGABYTE
_NO_STATEMENT = re.compile(rb"\s*+(#.*)?", re.DOTALL)
_STARTS_A_TRIPLE = re.compile(rb"\s*+(<[^<]|_:)")
_GOES_ON = re.compile(rb"\"\"\"|'''|[;,\[({]\s*#")
_ENDS_IN_AN_IRI = re.compile(rb"<[^<>\"]*\Z")


def read(source: InputFile) -> Iterator[pa.RecordBatch]:
    # TriG includes Turtle, so it also serves when the name does not say which this is.
    syntax = RdfFormat.TURTLE if source.suffix == ".ttl" else RdfFormat.TRIG
    return read_document(source, _without_broken_lines(source), syntax)


def _shallow(source: InputFile) -> Iterator[bytes]:
    for chunk in source.utf8_chunks():
        if DEEP_TRIPLE_TERMS.search(chunk):
            raise ReadError("Its triple terms are nested more than 64 deep; flatten them.")
        yield chunk


def _without_broken_lines(source: InputFile) -> Iterator[bytes]:
    """Dumps such as DBpedia's have one triple a line. While that holds, a bad line can be blanked."""
    stream, before, is_torn = stream_of(_shallow(source)), 0, False
    while block := stream.read(_BLOCK_BYTES) + stream.readline(limits.LINE_BYTES):
        lines = block.split(b"\n")
        if not block.endswith(b"\n") and len(block) > limits.LINE_BYTES:
            break
        is_regular = pc.match_substring_regex(pa.array([line + b"\n" for line in lines]), REGULAR_LINE)
        for place in np.flatnonzero(~is_regular.to_numpy(zero_copy_only=False)).tolist():
            line = lines[place]
            if _NO_STATEMENT.fullmatch(line):
                continue
            starts, ends = _STARTS_A_TRIPLE.match(line), line.rstrip().endswith(b".")
            if starts and _is_valid(line):
                continue
            was_torn, is_torn = is_torn, bool(starts and _ENDS_IN_AN_IRI.search(line))
            if _GOES_ON.search(line) or not (is_torn or (ends and (starts or was_torn))):
                yield b"\n".join(lines)
                yield from chunks_of(stream)
                return
            lines[place] = b""
            source.skips.add(_BROKEN, f"{source.origin}, line {before + place + 1}")
        before += len(lines) - 1
        yield b"\n".join(lines)
    yield block
    yield from chunks_of(stream)


def _is_valid(line: bytes) -> bool:
    try:
        return bool(list(parse(line, RdfFormat.TURTLE, lenient=True)))
    except SyntaxError:
        return False
