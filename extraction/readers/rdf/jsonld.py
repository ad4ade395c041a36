"""JSON-LD.

pyoxigraph holds each top-level object whole, has no limit on depth, and does not say which context it lacks.
So the file is checked here, and a long `@graph` is handed over as many short ones.
"""

import json
from collections.abc import Iterator
from itertools import islice
from typing import Any, TypeAlias

import ijson
import pyarrow as pa
from pyoxigraph import RdfFormat

from suchlike.extraction.inputs import ReadError
from suchlike.extraction.limits import DOCUMENT_BYTES, too_large
from suchlike.extraction.readers.failures import detail, json_events
from suchlike.extraction.readers.rdf.parsing import read_document
from suchlike.extraction.readers.source import InputFile
from suchlike.extraction.readers.streams import stream_of

_Events: TypeAlias = Iterator[tuple[str, Any]]

_DEPTH = 100
_CHAINED_TERMS = 500
_GRAPH_NODES = 500


def read(source: InputFile) -> Iterator[pa.RecordBatch]:
    return read_document(source, _one_array(source), RdfFormat.JSON_LD, has_lines=False)


class _Lines:
    """Feeds the JSON parser a line at a time, so that the line of an error is known."""

    def __init__(self, source: InputFile) -> None:
        self._stream = stream_of(source.utf8_chunks())
        self._last = b"\n"
        self.number = 0
        self.held_bytes = 0

    def read(self, size: int) -> bytes:
        if line := self._stream.readline(size):
            self.number += self._last.endswith(b"\n")
            self._last = line
            self.held_bytes += len(line)
            if self.held_bytes > DOCUMENT_BYTES:
                raise too_large(DOCUMENT_BYTES)
        return line


def _one_array(source: InputFile) -> Iterator[bytes]:
    lines = _Lines(source)
    yield b"[{}"
    try:
        for document in _documents(json_events(lines, multiple_values=True)):
            lines.held_bytes = 0
            yield b"," + json.dumps(document, default=float).encode()
    except ijson.JSONError as error:
        cause = detail(str(error).partition("\n")[0])
        raise ReadError(f"Line {lines.number} is not valid JSON ({cause}); mend it.") from error
    yield b"]"


def _documents(events: _Events) -> Iterator[Any]:
    for event, _ in events:
        if event == "start_array":
            yield from _items(events, 1)
        elif event == "start_map":
            top: dict[str, Any] = {}
            for key, first in _members(events):
                if key == "@graph" and first[0] == "start_array" and "@context" in top:
                    nodes = _items(events, 2)
                    while some := list(islice(nodes, _GRAPH_NODES)):
                        yield {"@context": top["@context"], "@graph": some}
                else:
                    top[key] = _local(key, _value(events, first, 1))
            yield top


def _value(events: _Events, first: tuple[str, Any], depth: int) -> Any:
    if depth > _DEPTH:
        raise RecursionError
    if first[0] == "start_map":
        return {key: _local(key, _value(events, inner, depth + 1)) for key, inner in _members(events)}
    return list(_items(events, depth + 1)) if first[0] == "start_array" else first[1]


def _items(events: _Events, depth: int) -> Iterator[Any]:
    while (first := next(events))[0] != "end_array":
        yield _value(events, first, depth)


def _members(events: _Events) -> Iterator[tuple[str, tuple[str, Any]]]:
    """Each key of an object, and the first event of its value."""
    while (key := next(events))[0] != "end_map":
        yield key[1], next(events)


def _local(key: str, value: Any) -> Any:
    if key in ("@context", "@import"):
        for context in value if isinstance(value, list) else [value]:
            if isinstance(context, str):
                raise ReadError(
                    f"Its @context is remote ({detail(context)}), and nothing is fetched; "
                    "put the context itself in the file."
                )
            if isinstance(context, dict) and len(_terms_built_on(context)) > _CHAINED_TERMS:
                raise RecursionError
    return value


def _terms_built_on(context: dict[str, Any]) -> set[str]:
    """The terms that others are defined by. pyoxigraph follows a chain of them by recursion."""
    uses = [term.partition(":")[0] for term in context if ":" in term]
    for definition in context.values():
        texts = definition.values() if isinstance(definition, dict) else [definition]
        uses += [use for text in texts if isinstance(text, str) for use in (text, text.partition(":")[0])]
    return context.keys() & uses
