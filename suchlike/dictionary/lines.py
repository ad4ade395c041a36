"""The text of a dictionary: JSON Lines of a header, the entries, their hierarchy, and unsorted updates."""

import json
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from functools import lru_cache
from pathlib import Path
from typing import Any, NamedTuple

import orjson

from suchlike.dictionary.changes import Change, Contents
from suchlike.dictionary.conflicts import without_conflicts
from suchlike.dictionary.entries import STATUSES, DictionaryError, Entry, aliases_for, clean_name, new_id
from suchlike.dictionary.index import Entries
from suchlike.extraction.web_address import without_secrets
from suchlike.plain_text import printable

FORMAT = 2
MARK = "suchlike_dictionary"

# Each field has the name of its attribute in `Contents` or `Entry`. A new one needs only a place here.
_SETTINGS = {"label": str, "reading": str, "siblings": list}
_HEADER_FIELDS = {MARK: int, "id": str, **_SETTINGS}
_ENTRY_FIELDS = {
    "name": str,
    "status": str,
    "aliases": list,
    "typed_aliases": list,
    "iri": str,
    "no_iri": bool,
    "same_as": list,
    "origin": str,
    "model": str,
    "id": str,
}
_LINK_FIELDS = {"term": str, "broader": list}
_UPDATE_FIELDS = {"update": list, "removed": list, **_SETTINGS}
_CHANGE_FIELDS = {"undo": str, "description": str, "added": list, "replaced": list, **_SETTINGS}
_UPDATE_OPENING = b'{"update": ['
_TYPE_WORDS = {str: "text", list: "a list", bool: "true or false", int: "a number"}
_json = json.JSONEncoder(ensure_ascii=False).encode


class Parsed(NamedTuple):
    contents: Contents
    """Its history is that of format 1, which kept it in the file."""
    newline: str
    can_grow: bool
    """Whether a line can be appended to the text as it stands."""
    has_updates: bool


def whole_text(contents: Contents, newline: str) -> bytes:
    header = _json({MARK: FORMAT, "id": contents.id} | _fields(contents, _SETTINGS))
    links = (_json({"term": term, "broader": parents}) for term, parents in contents.hierarchy.items())
    return newline.join([header, *map(_entry_line, contents.entries), *links, ""]).encode()


def update_line(contents: Contents, change: Change) -> str:
    """All that the change touches, as it stands in `contents`. One line, so that it counts whole or not."""
    entries = {key: contents.index.get(key) for key in change.ids}
    removed = [key for key, entry in entries.items() if entry is None]
    return _json(
        {"update": [_fields(entry, _ENTRY_FIELDS) for entry in entries.values() if entry]}
        | ({"removed": removed} if removed else {})
        | {name: getattr(contents, name) for name in sorted(change.settings)}
    )


def change_line(change: Change) -> str:
    entries = {"added": change.added, "replaced": [_fields(one, _ENTRY_FIELDS) for one in change.replaced]}
    before = {name: value for name, value in entries.items() if value}
    return _json({"undo": change.id, "description": change.description, **before, **change.settings})


def _fields(holder: object, names: Iterable[str]) -> dict[str, Any]:
    return {name: value for name in names if (value := getattr(holder, name))}


# An answer rewrites a small file, in which nearly every line is as it was.
@lru_cache(maxsize=8192)
def _entry_line(entry: Entry) -> str:
    return _json(_fields(entry, _ENTRY_FIELDS))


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
        lines = without_conflicts(lines, _updates_clash)
    if f'"{MARK}"' not in text:
        raise DictionaryError(
            f"{path} does not start like a dictionary. To make one from a list of terms, "
            "use `suchlike dict new FILE --terms LIST`."
        )
    read = _Reader()
    for number, line in lines:
        try:
            read.take(json_object(line))
        except _NewerError as error:
            raise DictionaryError(
                f"{path} has format {error}, from a newer Suchlike; this one reads up to format "
                f"{FORMAT}. Upgrade Suchlike to open it."
            ) from None
        except DictionaryError as error:
            raise DictionaryError(
                f"{path}, line {number}: {str(error).rstrip('.')}. Mend that line."
            ) from None
    index = Entries(read.entries.values())
    contents = Contents(index=index, history=tuple(read.history), hierarchy=read.links, **read.header)
    is_plain = is_utf8 and read.version == FORMAT and not (has_conflicts or read.history)
    return Parsed(contents, newline, is_plain and content.endswith(newline.encode()), read.has_updates)


class _NewerError(Exception):
    """Holds the format's number."""


class _Reader:
    def __init__(self) -> None:
        self.version = 0
        self.header: dict[str, Any] = {}
        self.entries: dict[str, Entry] = {}
        self.links: dict[str, tuple[str, ...]] = {}
        self.history: list[Change] = []
        self.has_updates = False

    def take(self, line: dict[str, Any]) -> None:
        if not self.header:
            self._take_header(line)
        elif "undo" in line:
            self.history.append(read_change(line))
        elif "term" in line:
            term = printable(_check(line, _LINK_FIELDS, *_LINK_FIELDS)["term"])
            self.links[term] = self.links.get(term, ()) + _value("broader", line["broader"])
        elif "update" in line:
            self._take_update(line)
        elif MARK in line:
            raise DictionaryError("it is a second header, and only one can stay")
        else:
            self._take_entry(_entry(line))

    def _take_entry(self, entry: Entry) -> None:
        entry = entry if entry.id else replace(entry, id=new_id(entry, self.entries.get))
        first = self.entries.setdefault(entry.id, entry)
        if first is not entry and first != entry:
            raise DictionaryError(f"the id {entry.id} of “{first.name}” is used twice, and one must go")

    def _take_update(self, line: dict[str, Any]) -> None:
        entries, settings = _read_update(line)
        for key, entry in entries.items():
            self.entries.pop(key, None)
            if entry:
                self._take_entry(entry)
        self.header |= settings
        self.has_updates = True

    def _take_header(self, line: dict[str, Any]) -> None:
        if isinstance(line.get(MARK), int) and line[MARK] > FORMAT:
            raise _NewerError(line[MARK])
        fields = _check(line, _HEADER_FIELDS, MARK, "id", "label")
        self.version = fields.pop(MARK)
        self.header = {name: _value(name, value) for name, value in fields.items()}


def _updates_clash(ours: Iterable[str], theirs: Iterable[str]) -> bool:
    """Whether two branches appended different outcomes for one thing. The later would win unseen."""
    try:
        one, other = _outcomes(ours), _outcomes(theirs)
    except DictionaryError:
        return True
    return any(one[key] != other[key] for key in one.keys() & other.keys())


def _outcomes(lines: Iterable[str]) -> dict[str, Any]:
    """What the updates among the lines leave of each entry, by its id, and of each setting."""
    outcomes: dict[str, Any] = {}
    for line in map(json_object, lines):
        if "update" in line:
            entries, settings = _read_update(line)
            outcomes |= entries | settings
    return outcomes


def _read_update(line: dict[str, Any]) -> tuple[dict[str, Entry | None], dict[str, Any]]:
    """The entries by id, with None for a removed one, and the settings."""
    fields = _check(line, _UPDATE_FIELDS, "update")
    removed = dict.fromkeys(_value("removed", fields.get("removed", [])))
    return removed | {entry.id: entry for entry in map(_entry, fields["update"])}, _settings(line, fields)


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


def json_object(line: str) -> dict[str, Any]:
    try:
        fields = orjson.loads(line)
    except ValueError:
        is_conflict = line.startswith("<<<<<<<")
        raise DictionaryError("a merge conflict starts here" if is_conflict else "it is not JSON") from None
    if not isinstance(fields, dict):
        raise DictionaryError("it is not a JSON object")
    return fields


def _entry(fields: Any) -> Entry:
    fields = _check(fields, _ENTRY_FIELDS, "name", "status")
    if fields["status"] not in STATUSES:
        raise DictionaryError(
            f"the status must be one of {', '.join(STATUSES)}, not “{printable(fields['status'])}”"
        )
    values = {name: _value(name, value) for name, value in fields.items()}
    values["name"] = clean_name(values["name"])
    if "aliases" in values:
        values["aliases"] = aliases_for(values["name"], values["aliases"])
    return Entry(**values).tidied()


def read_change(line: dict[str, Any]) -> Change:
    fields = _check(line, _CHANGE_FIELDS, "undo", "description")
    return Change(
        fields["undo"],
        without_secrets(fields["description"]),
        _value("added", fields.get("added", [])),
        tuple(map(_entry, fields.get("replaced", ()))),
        _settings(line, fields),
    )


def _settings(line: dict[str, Any], fields: dict[str, Any]) -> dict[str, Any]:
    """A setting that is given as empty counts too."""
    return {name: _value(name, fields.get(name, kind())) for name, kind in _SETTINGS.items() if name in line}


def _value(name: str, value: Any) -> Any:
    if isinstance(value, str):
        return value if value.isprintable() else printable(value)
    if not isinstance(value, list):
        return value
    if not all(isinstance(text, str) for text in value):
        raise DictionaryError(f"“{name}” must be a list of texts")
    return tuple(map(printable, value))


def _check(fields: Any, types: Mapping[str, type], *required: str) -> dict[str, Any]:
    """An unknown field is refused, because the next edit would drop it."""
    if not isinstance(fields, dict):
        raise DictionaryError("it is not a JSON object")
    given = {name: value for name, value in fields.items() if value is not None and value != ""}
    for name in (*required, *given):
        if name not in types:
            raise DictionaryError(f"there is no field “{name}”")
        if not isinstance(given.get(name), types[name]):
            raise DictionaryError(f"“{name}” must be given, as {_TYPE_WORDS[types[name]]}")
    return given
