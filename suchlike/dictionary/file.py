"""The file of a dictionary: JSON Lines of a header, the entries, their hierarchy and the latest changes."""

import json
import logging
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import replace
from functools import lru_cache
from pathlib import Path
from typing import Any, get_args

from filelock import FileLock, Timeout

from suchlike.dictionary.changes import Change, Contents, in_order
from suchlike.dictionary.entries import DictionaryError, Entry, Status, aliases_for, clean_name, new_id
from suchlike.extraction.web_address import without_secrets
from suchlike.plain_text import printable
from suchlike.store.files import replace_file

FORMAT = 2
MOST_BYTES = 256 << 20

_log = logging.getLogger(__name__)

_MARK = "suchlike_dictionary"
_WAIT_SECONDS = 30
_OPENING_BYTES = 1024
# Each field has the name of its attribute in `Contents` or `Entry`. A new one needs only a place here.
_SETTINGS = {"label": str, "reading": str, "siblings": list}
_HEADER_FIELDS = {_MARK: int, "id": str, **_SETTINGS}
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
_CHANGE_FIELDS = {"undo": str, "description": str, "added": list, "replaced": list, **_SETTINGS}
_FORMAT_1_FIELDS = frozenset({"label", "name", "status", "aliases", "iri", "same_as", "origin", "id"})
_TYPE_WORDS = {str: "text", list: "a list", bool: "true or false", int: "a number"}


class _BadLineError(Exception):
    """What is wrong with one line of a file."""


class DictionaryFile:
    """Every read looks at the disk, and parses only if the bytes differ from the last ones seen."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self._seen: tuple[bytes, Contents] | None = None

    def read(self) -> Contents:
        try:
            if self.path.stat().st_size > MOST_BYTES:
                raise DictionaryError(
                    f"{self.path} is over {MOST_BYTES >> 20} MB, too large for a dictionary."
                )
            content = self.path.read_bytes()
        except FileNotFoundError:
            raise DictionaryError(
                f"There is no dictionary at {self.path}. Make one with `suchlike dict new FILE SEED...`."
            ) from None
        except OSError as error:
            raise DictionaryError(f"Cannot read {self.path}: {error.strerror}.") from None
        seen = self._seen
        if seen is None or seen[0] != content:
            seen = self._seen = (content, _parse(self.path, content))
        return seen[1]

    def write(self, contents: Contents) -> None:
        """Callers hold the lock."""
        header = _json({_MARK: _least_format(contents), "id": contents.id} | _fields(contents, _SETTINGS))
        links = (_json({"term": term, "broader": parents}) for term, parents in contents.hierarchy.items())
        lines = [
            header,
            *map(_entry_line, contents.entries),
            *links,
            *map(_change_line, contents.history),
            "",
        ]
        content = "\n".join(lines).encode()
        replace_file(self.path, content)
        self._seen = (content, contents)
        _log.debug("Saved %d entries in %s.", len(contents.entries), self.path)

    @contextmanager
    def locked(self) -> Iterator[None]:
        try:
            with FileLock(self.path.with_name(f".{self.path.name}.lock"), timeout=_WAIT_SECONDS):
                yield
        except Timeout:
            raise DictionaryError(f"Another program is still writing {self.path}. Try again.") from None
        except OSError as error:
            raise DictionaryError(
                f"Cannot write {self.path}: {error.strerror or error}. This change was not saved, and "
                "earlier ones are safe; check the free space and permissions there."
            ) from None


def is_dictionary(path: Path) -> bool:
    if not path.is_file():
        return False
    with path.open("rb") as file:
        opening = file.read(_OPENING_BYTES)
    return f'"{_MARK}"' in opening.decode(json.detect_encoding(opening), "replace")


def _least_format(contents: Contents) -> int:
    """A file that uses no newer field stays open to older releases."""
    used = {*_fields(contents, _SETTINGS), *(name for change in contents.history for name in change.settings)}
    entries = [*contents.entries, *contents.former_entries]
    newer = _ENTRY_FIELDS.keys() - _FORMAT_1_FIELDS
    is_newer = used - _FORMAT_1_FIELDS or any(getattr(entry, name) for name in newer for entry in entries)
    return FORMAT if is_newer or contents.hierarchy else 1


def _json(fields: dict[str, Any]) -> str:
    return json.dumps(fields, ensure_ascii=False)


def _fields(holder: object, names: Iterable[str]) -> dict[str, Any]:
    return {name: value for name in names if (value := getattr(holder, name))}


# An answer rewrites the file, in which nearly every line is as it was.
@lru_cache(maxsize=8192)
def _entry_line(entry: Entry) -> str:
    return _json(_fields(entry, _ENTRY_FIELDS))


def _change_line(change: Change) -> str:
    entries = {"added": change.added, "replaced": [_fields(one, _ENTRY_FIELDS) for one in change.replaced]}
    before = {name: value for name, value in entries.items() if value}
    return _json({"undo": change.id, "description": change.description, **before, **change.settings})


def _parse(path: Path, content: bytes) -> Contents:
    try:
        text = content.decode(json.detect_encoding(content))
    except UnicodeDecodeError:
        raise DictionaryError(f"{path} is not UTF-8 text. If it is a dictionary, save it as UTF-8.") from None
    lines = ((number, line) for number, line in enumerate(text.split("\n"), 1) if line.strip())
    header = _header(path, next(lines, (1, ""))[1])
    entries: dict[str, Entry] = {}
    hierarchy: dict[str, tuple[str, ...]] = {}
    history = []
    for number, line in lines:
        try:
            fields = _json_object(line)
            if "undo" in fields:
                history.append(_change(fields))
                continue
            if "term" in fields:
                term = printable(_check(fields, _LINK_FIELDS, *_LINK_FIELDS)["term"])
                hierarchy[term] = hierarchy.get(term, ()) + _value("broader", fields["broader"])
                continue
            entry = _entry(fields)
            if entry.id in entries:
                raise _BadLineError(f"the id {entry.id} is used twice")
            entry = entry if entry.id else replace(entry, id=new_id(entry, entries))
            entries[entry.id] = entry
        except (_BadLineError, DictionaryError) as error:
            raise DictionaryError(
                f"{path}, line {number}: {str(error).rstrip('.')}. Mend that line."
            ) from None
    return replace(header, entries=in_order(entries.values()), history=tuple(history), hierarchy=hierarchy)


def _header(path: Path, line: str) -> Contents:
    try:
        fields = _json_object(line)
        if isinstance(fields.get(_MARK), int) and fields[_MARK] > FORMAT:
            raise DictionaryError(
                f"{path} has format {fields[_MARK]}, from a newer Suchlike; this one reads up to format "
                f"{FORMAT}. Upgrade Suchlike to open it."
            )
        fields = _check(fields, _HEADER_FIELDS, _MARK, "id", "label")
        return Contents(**{name: _value(name, value) for name, value in fields.items() if name != _MARK})
    except _BadLineError:
        raise DictionaryError(
            f"{path} does not start like a dictionary. To make one from a list of terms, "
            "use `suchlike dict new FILE --terms LIST`."
        ) from None


def _json_object(line: str) -> dict[str, Any]:
    try:
        fields = json.loads(line)
    except (ValueError, RecursionError):
        raise _BadLineError("it is not JSON") from None
    if not isinstance(fields, dict):
        raise _BadLineError("it is not a JSON object")
    return fields


def _entry(fields: Any) -> Entry:
    fields = _check(fields, _ENTRY_FIELDS, "name", "status")
    if fields["status"] not in get_args(Status):
        raise _BadLineError(f"the status must be one of {', '.join(get_args(Status))}")
    values = {name: _value(name, value) for name, value in fields.items()}
    values["name"] = clean_name(values["name"])
    values["aliases"] = aliases_for(values["name"], values.get("aliases", ()))
    return Entry(**values).tidied()


def _change(line: dict[str, Any]) -> Change:
    fields = _check(line, _CHANGE_FIELDS, "undo", "description")
    return Change(
        fields["undo"],
        without_secrets(fields["description"]),
        _value("added", fields.get("added", [])),
        tuple(map(_entry, fields.get("replaced", ()))),
        # A setting that was empty before the change counts too.
        {name: _value(name, fields.get(name, kind())) for name, kind in _SETTINGS.items() if name in line},
    )


def _value(name: str, value: Any) -> Any:
    if not isinstance(value, list):
        return printable(value) if isinstance(value, str) else value
    if not all(isinstance(text, str) for text in value):
        raise _BadLineError(f"“{name}” must be a list of texts")
    return tuple(map(printable, value))


def _check(fields: Any, types: Mapping[str, type], *required: str) -> dict[str, Any]:
    """An unknown field is refused, because the next edit would drop it."""
    if not isinstance(fields, dict):
        raise _BadLineError("it is not a JSON object")
    fields = {name: value for name, value in fields.items() if value not in (None, "")}
    for name in (*required, *fields):
        if name not in types:
            raise _BadLineError(f"there is no field “{name}”")
        if not isinstance(fields.get(name), types[name]):
            raise _BadLineError(f"“{name}” must be given, as {_TYPE_WORDS[types[name]]}")
    return dict(fields)
