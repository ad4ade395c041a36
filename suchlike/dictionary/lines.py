"""The JSON Lines of a dictionary: a header, entries, their hierarchy, tombstones, and unsorted updates."""

import json
from collections.abc import Iterable, Mapping
from functools import lru_cache
from itertools import chain
from typing import Any, TypeAlias

import orjson

from suchlike.dictionary.changes import Change, Contents
from suchlike.dictionary.entries import STATUSES, DictionaryError, Entry, aliases_for, clean_name
from suchlike.dictionary.lineage import Lineage
from suchlike.extraction.web_address import without_secrets
from suchlike.plain_text import printable

FORMAT = 2
MARK = "suchlike_dictionary"
HEADER = ""
"""Stands for the header where lines are known by their ids."""

Lineages: TypeAlias = Mapping[str, Lineage]
"""By id. An id that no entry has is a tombstone's."""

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
_TOMBSTONE_FIELDS = {"removed": bool, "id": str}
_UPDATE_FIELDS = {"update": list, "removed": list, **_SETTINGS}
_CHANGE_FIELDS = {"undo": str, "description": str, "added": list, "replaced": list, **_SETTINGS}
_TYPE_WORDS = {str: "text", list: "a list", bool: "true or false", int: "a number"}
_json = json.JSONEncoder(ensure_ascii=False).encode


def whole_text(contents: Contents, lineages: Lineages, newline: str) -> bytes:
    header = {MARK: FORMAT} | header_fields(contents) | _with_lineage({}, lineages.get(HEADER))
    entries = (_entry_line(entry, lineages.get(entry.id)) for entry in contents.entries)
    links = ({"term": term, "broader": parents} for term, parents in contents.hierarchy.items())
    removed = sorted(key for key in lineages if key != HEADER and not contents.index.get(key))
    tombstones = (_tombstone(key, lineages[key]) for key in removed)
    return newline.join([_json(header), *entries, *map(_json, chain(links, tombstones)), ""]).encode()


def update_line(contents: Contents, change: Change, lineages: Lineages) -> str:
    """All that the change touches, as it stands in `contents`. One line, so that it counts whole or not."""
    updates, removed = [], []
    for key in change.ids:
        if entry := contents.index.get(key):
            updates.append(_with_lineage(entry_fields(entry), lineages.get(key)))
        elif key in lineages:
            updates.append(_tombstone(key, lineages[key]))
        else:
            removed.append(key)
    return _json(
        {"update": updates}
        | ({"removed": removed} if removed else {})
        | {name: getattr(contents, name) for name in sorted(change.settings)}
    )


def change_line(change: Change) -> str:
    entries = {"added": change.added, "replaced": list(map(entry_fields, change.replaced))}
    before = {name: value for name, value in entries.items() if value}
    return _json({"undo": change.id, "description": change.description, **before, **change.settings})


def header_fields(contents: Contents) -> dict[str, Any]:
    return _fields(contents, ["id", *_SETTINGS])


def entry_fields(entry: Entry) -> dict[str, Any]:
    return _fields(entry, _ENTRY_FIELDS)


def _fields(holder: object, names: Iterable[str]) -> dict[str, Any]:
    return {name: value for name in names if (value := getattr(holder, name))}


# An answer rewrites a small file, in which nearly every line is as it was.
@lru_cache(maxsize=8192)
def _entry_line(entry: Entry, lineage: Lineage | None) -> str:
    return _json(_with_lineage(entry_fields(entry), lineage))


def _tombstone(key: str, lineage: Lineage) -> dict[str, Any]:
    return _with_lineage({"removed": True, "id": key}, lineage)


def _with_lineage(fields: dict[str, Any], lineage: Lineage | None) -> dict[str, Any]:
    return fields | {"lineage": " ".join(lineage)} if lineage else fields


def json_object(line: str) -> dict[str, Any]:
    try:
        fields = orjson.loads(line)
    except ValueError:
        is_conflict = line.startswith("<<<<<<<")
        raise DictionaryError("a merge conflict starts here" if is_conflict else "it is not JSON") from None
    if not isinstance(fields, dict):
        raise DictionaryError("it is not a JSON object")
    return fields


def pop_lineage(fields: Any) -> Lineage:
    if not (isinstance(fields, dict) and "lineage" in fields):
        return ()
    given = _check({"lineage": fields.pop("lineage")}, {"lineage": str})
    return tuple(printable(given.get("lineage", "")).split())


def read_header(line: dict[str, Any]) -> dict[str, Any]:
    fields = _check(line, _HEADER_FIELDS, MARK, "id", "label")
    return {name: _value(name, value) for name, value in fields.items() if name != MARK}


def read_link(line: dict[str, Any]) -> tuple[str, tuple[str, ...]]:
    return printable(_check(line, _LINK_FIELDS, *_LINK_FIELDS)["term"]), _value("broader", line["broader"])


def read_tombstone(line: dict[str, Any]) -> str:
    return printable(_check(line, _TOMBSTONE_FIELDS, *_TOMBSTONE_FIELDS)["id"])


def read_update(line: dict[str, Any]) -> tuple[list[Any], tuple[str, ...], dict[str, Any]]:
    """The entries and tombstones, still unread; the ids that are removed without one; and the settings."""
    fields = _check(line, _UPDATE_FIELDS, "update")
    return fields["update"], _value("removed", fields.get("removed", [])), _settings(line, fields)


def read_entry(fields: Any) -> Entry:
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
        tuple(map(read_entry, fields.get("replaced", ()))),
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
