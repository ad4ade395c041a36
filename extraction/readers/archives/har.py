"""HAR, the log of requests that a browser's developer tools export."""

import base64
import re
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import ijson

from suchlike.extraction.inputs import Page, ReadError
from suchlike.extraction.readers.archives.responses import CUT_OFF, UNDECODABLE, ArchivedResponse, seconds
from suchlike.extraction.readers.failures import detail, json_events
from suchlike.extraction.readers.source import InputFile
from suchlike.extraction.readers.streams import stream_of
from suchlike.extraction.web_address import without_secrets

_ENTRY = ["log", "entries", "item"]
_DEPTH = 1000
# Browsers log binary bodies as text with these in it, and the parser stops at them.
_LONE_SURROGATE = re.compile(rb"\\ud[c-f][0-9a-f]{2}(?<!\\ud[89ab].{8})(?<!\\\\u.{4})", re.IGNORECASE)


def read(source: InputFile) -> Iterator[Page]:
    has_entries = False
    fetched: set[str] = set()
    try:
        for entry in _entries(source):
            has_entries = True
            for page in _page(source, entry):
                # Within one visit, an address that is asked for again shows the next state of a form.
                address = without_secrets(page.url or "")
                is_plain = str(entry.get("request.method", "GET")).upper() == "GET" and address not in fetched
                fetched.add(address)
                yield replace(page, is_renewable=is_plain)
    except (ijson.JSONError, EOFError) as error:
        if not has_entries:
            raise ReadError(f"It is not a valid HAR file ({detail(error)}); export it again.") from error
        source.skips.add(CUT_OFF, source.origin)


def _entries(source: InputFile) -> Iterator[dict[str, Any]]:
    """The plain values of each entry, by dotted path."""
    entry: dict[str, Any] = {}
    path: list[str] = []
    chunks = (_LONE_SURROGATE.sub(b"?", chunk) for chunk in source.utf8_chunks())
    for event, value in json_events(stream_of(chunks)):
        if event in ("start_map", "start_array"):
            path.append("item")
            if len(path) > _DEPTH:
                raise RecursionError
        elif event == "map_key":
            path[-1] = value
        elif event in ("end_map", "end_array"):
            path.pop()
            if path == _ENTRY:
                yield entry
                entry = {}
        elif path[: len(_ENTRY)] == _ENTRY:
            entry[".".join(path[len(_ENTRY) :])] = value if value is not None else ""


def _page(source: InputFile, entry: dict[str, Any]) -> Iterator[Page]:
    url, started, content_type, status, text = (
        str(entry.get(path, ""))
        for path in (
            "request.url",
            "startedDateTime",
            "response.content.mimeType",
            "response.status",
            "response.content.text",
        )
    )
    capture = ArchivedResponse(source, url, seconds(started), content_type or None)
    code = int(status) if status.isdecimal() and len(status) == 3 else 0
    # With 304 the browser logs the page from its cache.
    if not capture.is_wanted(0, 200 if code == 304 and text else code):
        return
    try:
        body = base64.b64decode(text) if entry.get("response.content.encoding") == "base64" else text
    except ValueError:
        capture.skip(UNDECODABLE)
    else:
        yield from capture.page(body)
