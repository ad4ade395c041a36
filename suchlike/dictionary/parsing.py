"""Reads a dictionary's text as it may be found: edited by hand, merged by git, or cut short by a crash."""

import json
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

import orjson

from suchlike.dictionary.changes import Change, Contents
from suchlike.dictionary.conflicts import without_conflicts
from suchlike.dictionary.entries import DictionaryError, Entry, new_id
from suchlike.dictionary.git import base_of_conflict
from suchlike.dictionary.index import Entries
from suchlike.dictionary.lineage import Lineage, Version, joined, standing
from suchlike.dictionary.lines import (
    FORMAT,
    HEADER,
    MARK,
    entry_fields,
    header_fields,
    json_object,
    pop_lineage,
    read_change,
    read_entry,
    read_header,
    read_link,
    read_tombstone,
    read_update,
)

_UPDATE_OPENING = b'{"update": ['


class Parsed(NamedTuple):
    contents: Contents
    """Its history is that of format 1, which kept it in the file."""
    lineages: dict[str, Lineage]
    newline: str
    can_grow: bool
    """Whether a line can be appended to the text as it stands."""
    has_updates: bool


def parse(path: Path, content: bytes) -> Parsed:
    encoding = json.detect_encoding(content)
    is_utf8 = encoding.startswith("utf-8")
    try:
        text = (_without_torn_update(content) if is_utf8 else content).decode(encoding)
    except UnicodeDecodeError:
        raise DictionaryError(f"{path} is not UTF-8 text. If it is a dictionary, save it as UTF-8.") from None
    newline = next((end for end in ("\r\n", "\n", "\r") if end in text), "\n")
    numbered = enumerate(text.split(newline[-1]), 1)
    lines: Iterator[tuple[int, str]] = ((number, line) for number, line in numbered if line.strip())
    if has_conflicts := "<<<<<<<" in text:
        base = cache(lambda: set(filter(None, map(str.strip, base_of_conflict(path).split("\n")))))
        lines = without_conflicts(lines, base)
    if f'"{MARK}"' not in text:
        raise DictionaryError(
            f"{path} does not start like a dictionary. To make one from a list of terms, "
            "use `suchlike dict new FILE --terms LIST`."
        )
    read = _Reader()
    try:
        for read.number, line in lines:
            read.take(json_object(line))
        contents, lineages = read.settled()
    except _NewerError as error:
        raise DictionaryError(
            f"{path} has format {error}, from a newer Suchlike; this one reads up to format "
            f"{FORMAT}. Upgrade Suchlike to open it."
        ) from None
    except DictionaryError as error:
        advice = "Keep only the one that is right" if isinstance(error, _TwiceError) else "Mend that line"
        raise DictionaryError(f"{path}, line {read.number}: {str(error).rstrip('.')}. {advice}.") from None
    is_plain = is_utf8 and read.formats == {FORMAT} and not (has_conflicts or read.history or read.without_id)
    can_grow = is_plain and content.endswith(newline.encode())
    return Parsed(contents, lineages, newline, can_grow, read.has_updates)


class _NewerError(Exception):
    """Holds the format's number."""


class _TwiceError(DictionaryError):
    """Two lines disagree, and neither replaces the other."""


class _Line(NamedTuple):
    number: int
    says: Any
    """An entry, the header as `Contents`, or None for a tombstone."""
    lineage: Lineage

    @property
    def version(self) -> Version:
        fields = header_fields if isinstance(self.says, Contents) else entry_fields
        return Version(self.says and fields(self.says), self.lineage)


class _Reader:
    def __init__(self) -> None:
        self.number = 0
        """Of the line that is being read."""
        self.formats: set[int] = set()
        self.lines: dict[str, _Line] = {}
        self.repeats: dict[str, list[_Line]] = defaultdict(list)
        """By id, like `lines`, which has the first line of each."""
        self.without_id: list[Entry] = []
        self.links: dict[str, tuple[str, ...]] = {}
        self.history: list[Change] = []
        self.settings: dict[str, Any] = {}
        self.has_updates = False

    def take(self, line: dict[str, Any]) -> None:
        if MARK in line or not self.formats:
            self._take_header(line)
        elif "undo" in line:
            self.history.append(read_change(line))
        elif "term" in line:
            term, parents = read_link(line)
            self.links[term] = self.links.get(term, ()) + parents
        elif "update" in line:
            self._take_update(line)
        else:
            self._take_entry(line)

    def settled(self) -> tuple[Contents, dict[str, Lineage]]:
        latest = self.lines
        latest |= {key: self._latest([latest[key], *repeats]) for key, repeats in self.repeats.items()}
        lineages = {key: line.lineage for key, line in latest.items() if line.lineage}
        # A name that is typed in again gets another id than its tombstone's.
        for entry in self.without_id:
            key = new_id(entry, latest.get)
            latest[key] = _Line(0, replace(entry, id=key), ())
        header = latest.pop(HEADER).says
        index, history = Entries(line.says for line in latest.values() if line.says), tuple(self.history)
        return replace(header, index=index, history=history, hierarchy=self.links, **self.settings), lineages

    def _latest(self, lines: list[_Line]) -> _Line:
        versions = [line.version for line in lines]
        first, *rivals = (lines[place] for place in standing(versions))
        if rivals:
            self.number, said = rivals[0].number, first.says or rivals[0].says
            what = (
                f"the id {said.id} of “{said.name}” is used"
                if isinstance(said, Entry)
                else "the header is there"
            )
            raise _TwiceError(f"{what} twice, here and in line {first.number}, as when two branches disagree")
        return first._replace(lineage=joined(versions))

    def _take_header(self, line: dict[str, Any]) -> None:
        if isinstance(line.get(MARK), int) and line[MARK] > FORMAT:
            raise _NewerError(line[MARK])
        lineage = pop_lineage(line)
        self._add(HEADER, _Line(self.number, Contents(**read_header(line)), lineage))
        self.formats.add(line[MARK])

    def _take_entry(self, line: Any, *, is_update: bool = False) -> None:
        lineage = pop_lineage(line)
        entry = None if isinstance(line, dict) and line.get("removed") is True else read_entry(line)
        if entry and not entry.id:
            self.without_id.append(entry)
            return
        key = entry.id if entry else read_tombstone(line)
        if is_update and not lineage:
            self._override(key)
        self._add(key, _Line(self.number, entry, lineage))

    def _add(self, key: str, line: _Line) -> None:
        if self.lines.setdefault(key, line) is not line:
            self.repeats[key].append(line)

    def _override(self, key: str) -> None:
        """Without lineages, an update counts for more than the lines above it."""
        if key != HEADER and key in self.lines:
            for line in (self.lines.pop(key), *self.repeats.pop(key, ())):
                if line.lineage:
                    self._add(key, line)

    def _take_update(self, line: dict[str, Any]) -> None:
        updates, removed, settings = read_update(line)
        for key in removed:
            self._override(key)
        for update in updates:
            self._take_entry(update, is_update=True)
        self.settings |= settings
        self.has_updates = True


def _without_torn_update(content: bytes) -> bytes:
    """A crash can leave the start of a line that was being appended, or zeros. It was never confirmed."""
    start = max(content.rfind(b"\n"), content.rfind(b"\r")) + 1
    last = content[start:].partition(b"\0")[0]
    if start and _UPDATE_OPENING.startswith(last[: len(_UPDATE_OPENING)]):
        try:
            orjson.loads(content[start:])
        except ValueError:
            return content[:start]
    return content
