"""A dictionary's members in the forms that other programs read. `FORMATS` is the registry."""

import csv
import io
import json
import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from typing import Any, NamedTuple

from suchlike.dictionary.changes import Contents
from suchlike.dictionary.entries import DictionaryError, Entry
from suchlike.dictionary.skos import skos_turtle
from suchlike.expansion.graphs.iris import without_qualifier
from suchlike.expansion.names import name_key
from suchlike.extraction.term_marks import CSV_ALIAS_SEPARATOR, CSV_HEADER, SOLR_NO_RULE
from suchlike.plain_text import spreadsheet_cell

# With jieba's own dictionary, this outweighs a split into even its two commonest words.
_JIEBA_FREQUENCY = 20_000
_JIEBA_PROPER_NOUN = "nz"
_SOLR_SYNTAX = re.compile(r"[\\,]|=(?=>)|^#")
SOLR_ALONE = "# Entries with no alias, which need no rule: "
SOLR_WORDLESS = "# Aliases left out, as they or their entries have no letter or digit: "


class ExportFormat(NamedTuple):
    title: str
    purpose: str
    suffix: str
    media_type: str
    write: Callable[[Contents], str]
    encoding: str = "utf-8"
    """Of a saved file."""


def _txt(contents: Contents) -> str:
    return _lines(entry.name for entry in contents.members)


def _csv(contents: Contents) -> str:
    output = io.StringIO()
    writer = csv.writer(output, lineterminator="\n")
    writer.writerow(CSV_HEADER)
    for entry in contents.members:
        cells = (entry.name, CSV_ALIAS_SEPARATOR.join(entry.aliases), entry.iri or "", entry.origin, entry.id)
        writer.writerow(map(spreadsheet_cell, cells))
    return output.getvalue()


def _jsonl(contents: Contents) -> str:
    fields = ("id", "name", "aliases", "iri", "origin")
    return _json_lines({field: getattr(entry, field) for field in fields} for entry in contents.members)


def _xml(contents: Contents) -> str:
    from xml.etree.ElementTree import Element, SubElement, indent, tostring

    root = Element("dictionary", id=contents.id, label=contents.label)
    for entry in contents.members:
        element = SubElement(root, "entry", id=entry.id, origin=entry.origin)
        for tag, texts in (("name", [entry.name]), ("alias", entry.aliases), ("iri", entry.iris)):
            for text in texts:
                SubElement(element, tag).text = text
    indent(root)
    return _lines(['<?xml version="1.0" encoding="UTF-8"?>', tostring(root, "unicode")])


def _spacy(contents: Contents) -> str:
    """String patterns, which spaCy splits with the tokenizer of whichever pipeline loads them."""
    label = re.sub(r"\W+", "_", contents.label).strip("_").upper() or "TERM"
    return _json_lines(
        {"label": label, "pattern": name, "id": entry.id}
        for entry, aliases in _with_own_aliases(contents)
        for name in (entry.name, *aliases)
    )


def _solr(contents: Contents) -> str:
    """Lucene refuses a whole file for one name of which its tokenizer leaves nothing, such as `€`."""
    rules, comments, counts = [], [], {SOLR_ALONE: 0, SOLR_WORDLESS: 0}
    for entry, aliases in _with_own_aliases(contents):
        usable = list(filter(_has_word, aliases)) if _has_word(entry.name) else []
        if usable:
            rules.append(_solr_rule(entry.name, usable))
        refused = [alias for alias in aliases if alias not in usable]
        if refused or not aliases:
            comments.append(SOLR_NO_RULE + _solr_rule(entry.name, refused))
        counts[SOLR_ALONE] += not aliases
        counts[SOLR_WORDLESS] += len(refused)
    return _lines([*(f"{words}{count}" for words, count in counts.items() if count), *rules, *comments])


def _solr_rule(name: str, aliases: list[str]) -> str:
    name, *aliases = (_SOLR_SYNTAX.sub(r"\\\g<0>", text) for text in (name, *aliases))
    return f"{', '.join(aliases)} => {name}" if aliases else name


def _has_word(name: str) -> bool:
    return any(character.isalpha() or character.isdecimal() for character in name)


def _jieba(contents: Contents) -> str:
    """All three columns, or jieba would take the end of `Windows 10` for one of them."""
    names = dict.fromkeys(name for entry in contents.members for name in entry.names)
    return _lines(f"{name} {_JIEBA_FREQUENCY} {_JIEBA_PROPER_NOUN}" for name in names)


def _with_own_aliases(contents: Contents) -> Iterator[tuple[Entry, list[str]]]:
    """An alias that is another entry's name would take that entry's matches."""
    members = contents.members
    names = {entry.name for entry in members}
    return ((entry, [alias for alias in entry.aliases if alias not in names]) for entry in members)


def _json_lines(rows: Iterable[dict[str, Any]]) -> str:
    return _lines(map(json.JSONEncoder(ensure_ascii=False).encode, rows))


def _lines(lines: Iterable[str]) -> str:
    return "".join(f"{line}\n" for line in lines)


FORMATS = {
    "txt": ExportFormat("Plain text", "One name a line", ".txt", "text/plain", _txt),
    # Without a byte-order mark, Excel takes UTF-8 for the system's old code page.
    "csv": ExportFormat("CSV", "For spreadsheets", ".csv", "text/csv", _csv, "utf-8-sig"),
    "jsonl": ExportFormat("JSON Lines", "One object for each entry", ".jsonl", "application/jsonl", _jsonl),
    "xml": ExportFormat("XML", "One element for each entry", ".xml", "application/xml", _xml),
    "spacy": ExportFormat(
        "spaCy", "Patterns for an EntityRuler", ".spacy.jsonl", "application/jsonl", _spacy
    ),
    "solr": ExportFormat("Solr", "Synonyms, also for Elasticsearch", ".synonyms.txt", "text/plain", _solr),
    "skos": ExportFormat("SKOS", "A concept scheme, in Turtle", ".ttl", "text/turtle", skos_turtle),
    "jieba": ExportFormat("jieba", "A user dictionary for Chinese", ".jieba.txt", "text/plain", _jieba),
}


def export_text(contents: Contents, form: ExportFormat) -> str:
    """A rejected name is not exported as an alias that a library gave to another entry."""
    rejected = {entry.keys[0] for entry in contents.entries if entry.status == "rejected"}

    def is_kept(entry: Entry, alias: str) -> bool:
        # `Georgia (U.S. state)` keeps its `Georgia`, though the country is rejected.
        return (
            name_key(alias) not in rejected
            or entry.is_called(alias)
            or alias == without_qualifier(entry.name)
        )

    trimmed = {}
    for entry in contents.entries:
        kept = tuple(alias for alias in entry.aliases if is_kept(entry, alias))
        if kept != entry.aliases:
            trimmed[entry.id] = replace(entry, aliases=kept)
    return form.write(contents.with_entries(trimmed))


def left_out(text: str) -> list[str]:
    """What an export says that it could not hold."""
    return [f"{line[2:]}." for line in text.split("\n", 2)[:2] if line.startswith(SOLR_WORDLESS)]


def find_format(name: str) -> ExportFormat:
    if name.lower() not in FORMATS:
        raise DictionaryError(f"There is no export format {name!r}. Choose from {', '.join(FORMATS)}.")
    return FORMATS[name.lower()]
