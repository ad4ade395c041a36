"""From what a user typed or picked to the entries meant."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from suchlike.dictionary.changes import Contents
from suchlike.dictionary.entries import DictionaryError, Entry, aliases_for, clean_name
from suchlike.expansion.errors import QueryError, SuchlikeError
from suchlike.expansion.names import name_key
from suchlike.plain_text import printable
from suchlike.results import Candidate

if TYPE_CHECKING:
    from suchlike.library import Library

Name = str | Candidate | Entry
Names = Name | Iterable[Name]
Notify = Callable[[str], None]

_COMPANY = 20
_MOST_REMARKS = 10


def entries_for(names: Names, contents: Contents, library: Library | None, notify: Notify) -> list[Entry]:
    """A typed name means an entry if there is one, else a candidate, else what the library knows by it."""
    given = [names] if isinstance(names, Name) else list(names)
    found = {text: contents.index.find(text) for text in given if isinstance(text, str)}
    if library and contents.members and not all(found.values()):
        from suchlike.dictionary.review import review

        with suppress(QueryError):
            offered = review(library, contents.entries)
            for text, entry in found.items():
                if entry is None and (candidate := offered.find(text) or offered.find("", text)):
                    found[text] = _entry_of(candidate)
    new = [text for text, entry in found.items() if entry is None]
    described = dict(zip(new, _described(new, contents, library, notify), strict=True))
    return [found[one] or described[one] if isinstance(one, str) else _entry_of(one) for one in given]


def entries_in(
    path: Path, first_row: str | None, contents: Contents, library: Library | None, notify: Notify
) -> list[Entry]:
    """The names in a user's own list or table."""
    from suchlike.extraction.readers import read_names

    try:
        names = read_names(path, first_row, notify)
    except SuchlikeError as error:
        raise DictionaryError(f"{path}: {error}") from None
    origin = printable(path.name)
    return [replace(entry, origin=origin) for entry in _described(names, contents, library, notify)]


def _described(texts: list[str], contents: Contents, library: Library | None, notify: Notify) -> list[Entry]:
    names = list(map(clean_name, texts))
    if not (library and names):
        return [Entry(name) for name in names]
    from suchlike.dictionary.lookup import Lookup

    lookup = Lookup.of(library)
    company = list(filter(None, map(lookup.term, contents.members[:_COMPANY])))
    entries, seeds = zip(*lookup.describe(names, company), strict=True)
    remarks = [
        remark + " It is kept as typed." * (seed.status == "missing")
        for seed in seeds
        if (remark := seed.remark())
    ]
    for remark in remarks[:_MOST_REMARKS]:
        notify(remark)
    if len(remarks) > _MOST_REMARKS:
        notify(f"{len(remarks) - _MOST_REMARKS:,} more names were not found or have several senses.")
    return list(entries)


def _entry_of(mention: Candidate | Entry) -> Entry:
    name = clean_name(mention.name)
    aliases = aliases_for(name, filter(name_key, mention.aliases))
    iri = mention.iri and printable(mention.iri)
    if isinstance(mention, Entry):
        return replace(mention, name=name, aliases=aliases, iri=iri)
    origin = next((piece.page or piece.text for piece in mention.evidence), "ranked")
    return Entry(name, aliases=aliases, iri=iri, origin=printable(origin))
