"""RDF/XML."""

import codecs
import re
from collections.abc import Iterator
from xml.parsers import expat

import pyarrow as pa
from pyoxigraph import RdfFormat

from suchlike.extraction.inputs import ReadError
from suchlike.extraction.limits import check_entities
from suchlike.extraction.readers.rdf.parsing import read_document
from suchlike.extraction.readers.source import InputFile
from suchlike.extraction.readers.streams import HEAD_BYTES

_DECLARATION = re.compile(r"\A(\s*)<\?xml\s[^>]*>")
_ENCODING = re.compile(r"""\s*<\?xml\s[^>]*encoding\s*=\s*["']([\w.-]+)""")
_DEPTH = 256


def read(source: InputFile) -> Iterator[pa.RecordBatch]:
    check_entities(source.opening)
    return read_document(source, _well_formed(source), RdfFormat.RDF_XML)


def _well_formed(source: InputFile) -> Iterator[bytes]:
    """pyoxigraph takes only UTF-8, names no lines and accepts a file that is cut off, so expat goes first."""
    declared = None if source.is_utf16 else _ENCODING.match(source.opening)
    encoding = declared[1] if declared and not declared[1].lower().startswith("utf") else "utf-8"
    try:
        b"<".decode(encoding, "surrogateescape")
    except (LookupError, ValueError) as error:
        raise ReadError(f"It declares the unknown encoding {encoding}; save it as UTF-8.") from error
    checker = expat.ParserCreate()
    depth = 0

    def opened(*_: object) -> None:
        nonlocal depth
        depth += 1
        if depth > _DEPTH:
            raise RecursionError

    def closed(_: str) -> None:
        nonlocal depth
        depth -= 1

    def doctype_closed() -> None:
        if checker.CurrentByteIndex > HEAD_BYTES // 4:
            raise ReadError("Its DOCTYPE is too long to be checked; write its entities' text in place.")

    checker.StartElementHandler, checker.EndElementHandler = opened, closed
    checker.EndDoctypeDeclHandler = doctype_closed
    try:
        # Bytes that do not decode pass through, for expat to name their line.
        for number, text in enumerate(codecs.iterdecode(source.utf8_chunks(), encoding, "surrogateescape")):
            chunk = (text if number else _DECLARATION.sub(r"\1", text)).encode(errors="surrogateescape")
            checker.Parse(chunk)
            yield chunk
        checker.Parse(b"", True)
    except expat.ExpatError as error:
        cause = expat.ErrorString(error.code)
        raise ReadError(f"Line {error.lineno} is not valid XML ({cause}); mend it.") from error
