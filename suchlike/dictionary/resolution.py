"""From what a user typed or picked to the entries meant."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import suppress
from dataclasses import replace
from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING

from suchlike.dictionary.changes import Contents
from suchlike.dictionary.entries import MEMBER_STATUSES, DictionaryError, Entry, aliases_for, clean_name
from suchlike.dictionary.file import DictionaryFile, is_dictionary
from suchlike.dictionary.hierarchy import between
from suchlike.expansion.errors import QueryError, SuchlikeError
from suchlike.expansion.graphs.iris import is_iri, name_from_term, without_qualifier
from suchlike.expansion.names import name_key
from suchlike.plain_text import printable

if TYPE_CHECKING:
    from suchlike.candidates import Candidate, WholeSet
    from suchlike.extraction.readers.term_formats import Term
    from suchlike.library import Library

    Name = str | Candidate | Entry
    Names = Name | Iterable[Name]
    Notify = Callable[[str], None]

_COMPANY = 20
_MOST_REMARKS = 10
# A query takes only so many names.
_BATCH = 50_000


def entries_for(names: Names, contents: Contents, library: Library | None, notify: Notify) -> list[Entry]:
    """A typed name means an entry if there is one, else a candidate, else what the library knows by it."""
    given = list(names) if isinstance(names, Iterable) and not isinstance(names, str) else [names]
    found = {text: contents.index.find(text, any_alias=False) for text in given if isinstance(text, str)}
    if library and contents.member_count and not all(found.values()):
        from suchlike.dictionary.review import review

        with suppress(QueryError):
            offered = review(library, contents, reading=contents.reading or None)
            for text, entry in found.items():
                if entry is None and (candidate := offered.find(text) or offered.find("", text)):
                    found[text] = entry_of(candidate)
    new = [text for text, entry in found.items() if entry is None]
    described = dict(zip(new, _described(new, contents, library, notify), strict=True))
    return [found[one] or described[one] if isinstance(one, str) else entry_of(one) for one in given]


def entries_in(
    path: Path, first_row: str | None, contents: Contents, library: Library | None, notify: Notify
) -> list[Entry]:
    """The names in a user's own list or table, or the members of another dictionary."""
    from suchlike.extraction.readers import read_terms

    if is_dictionary(path):
        return [replace(one, id="") for one in DictionaryFile(path, lambda same: same).read().members]
    try:
        terms = read_terms(path, first_row, notify)
    except SuchlikeError as error:
        raise DictionaryError(f"{path}: {error}") from None
    described = iter(_described([term.name for term in terms if not term.iri], contents, library, notify))
    origin, by_key, entries = printable(path.name), {name_key(term.name): term for term in terms}, []
    for term in terms:
        entry = Entry(clean_name(term.name), iri=printable(term.iri)) if term.iri else next(described)
        typed = aliases_for(entry.name, _own_aliases(term, by_key))
        aliases = aliases_for(entry.name, (*typed, *entry.aliases))
        entries.append(Entry(entry.name, "accepted", aliases, entry.iri, origin=origin, typed_aliases=typed))
    return entries


def _own_aliases(term: Term, by_key: Mapping[str, Term]) -> Iterator[str]:
    """An alias that is another row's name would swallow that row, unless IRIs keep them apart."""
    for alias in filter(name_key, term.aliases):
        bearer = by_key.get(name_key(alias), term)
        if bearer is term or (bearer.iri and term.iri):
            yield alias


def with_iri(entry: Entry, iri: str | None, library: Library | None) -> Entry:
    """The aliases that came with the old IRI leave with it, and the new one brings its own."""
    iri = iri and printable(iri).strip().strip("<>")
    if iri == "" or (iri and not is_iri(iri) and not _names_in_graph(iri, library)):
        raise DictionaryError(f"“{iri}” is not an IRI. Give a whole one, as in http://example.org/Earth.")
    if iri and iri == entry.iri:
        return entry
    # With no IRI at all, those of merged entries go too.
    same_as = tuple(other for other in entry.same_as if iri and other != iri)
    leaving: set[str] = set()
    for old in set(entry.iris) - {iri, *same_as}:
        spelt = name_from_term(old)
        leaving.update(map(name_key, (spelt, without_qualifier(spelt), *_names_in_graph(old, library))))
    kept = [
        alias for alias in entry.aliases if alias in entry.typed_aliases or name_key(alias) not in leaving
    ]
    aliases = aliases_for(entry.name, filter(name_key, [*kept, *_names_in_graph(iri, library)]))
    return replace(entry, aliases=aliases, iri=iri, same_as=same_as, no_iri=iri is None)


def with_hierarchy(contents: Contents, library: Library | None) -> Contents:
    """With the links between its entries renewed. Former entries count, so that an undo finds theirs."""
    iris = {iri for entry in (*contents.entries, *contents.former_entries) for iri in entry.iris}
    hierarchy = dict(contents.hierarchy)
    if iris and library:
        from suchlike.dictionary.lookup import Lookup

        # An edit that needs no library must not fail for want of one.
        with suppress(SuchlikeError):
            hierarchy |= Lookup.of(library).hierarchy_above(iris)
    return replace(contents, hierarchy=between(hierarchy, iris) if hierarchy else {})


def _names_in_graph(iri: str | None, library: Library | None) -> tuple[str, ...]:
    if not (iri and library):
        return ()
    from suchlike.dictionary.lookup import Lookup

    return Lookup.of(library).names_of(iri)


def _described(texts: list[str], contents: Contents, library: Library | None, notify: Notify) -> list[Entry]:
    names = list(map(clean_name, texts))
    if not (library and names):
        return [Entry(name) for name in names]
    from suchlike.dictionary.lookup import Lookup

    lookup = Lookup.of(library)
    members = islice(contents.index.with_status(*MEMBER_STATUSES), _COMPANY)
    company = list(filter(None, map(lookup.term, members)))
    batches = (names[start : start + _BATCH] for start in range(0, len(names), _BATCH))
    entries, seeds = zip(*(one for batch in batches for one in lookup.describe(batch, company)), strict=True)
    remarks = [
        f"{remark} It is kept as typed." if seed.status == "missing" else remark
        for seed in seeds
        if (remark := seed.remark())
    ]
    for remark in remarks[:_MOST_REMARKS]:
        notify(remark)
    if len(remarks) > _MOST_REMARKS:
        notify(f"{len(remarks) - _MOST_REMARKS:,} more names were not found or have several senses.")
    return list(entries)


def entries_of(whole: WholeSet) -> list[Entry]:
    origin = whole.evidence.page or whole.evidence.heading
    return [entry_of(candidate, origin) for candidate in whole.members]


def entry_of(mention: Candidate | Entry, origin: str = "") -> Entry:
    name = clean_name(mention.name)
    aliases = aliases_for(name, filter(name_key, mention.aliases))
    iri = mention.iri and printable(mention.iri)
    if isinstance(mention, Entry):
        return replace(mention, name=name, aliases=aliases, iri=iri, origin=printable(mention.origin))
    origin = origin or next((piece.page or piece.text for piece in mention.evidence), "ranked")
    return Entry(name, aliases=aliases, iri=iri, origin=printable(origin))
