"""Which entries stand under which. A dictionary keeps the links, so that it needs no library to tell."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from typing import TypeAlias

from suchlike.dictionary.entries import Entry

Hierarchy: TypeAlias = Mapping[str, tuple[str, ...]]
"""For a term's IRI, those of its parents. A term that is no entry is there if it stands between two."""


def between(hierarchy: Hierarchy, iris: set[str]) -> Hierarchy:
    """Only the links that lie on a way up from one of `iris` to another."""
    children = defaultdict(list)
    for term in _reached(hierarchy, iris):
        for parent in hierarchy.get(term, ()):
            children[parent].append(term)
    kept = _reached(children, iris)
    links = {term: tuple(sorted(kept.intersection(hierarchy.get(term, ())))) for term in sorted(kept)}
    return {term: parents for term, parents in links.items() if parents}


def broader_entries(hierarchy: Hierarchy, entries: Sequence[Entry]) -> dict[str, list[Entry]]:
    """For each entry's id, the nearest of `entries` above it. A link that would close a cycle is left out."""
    holders = {iri: entry for entry in entries for iri in entry.iris}
    others = {term: parents for term, parents in hierarchy.items() if term not in holders}
    broader = {}
    for entry in entries:
        above = _reached(others, (parent for iri in entry.iris for parent in hierarchy.get(iri, ())))
        broader[entry.id] = list(dict.fromkeys(holders[iri] for iri in sorted(above) if iri in holders))
    _break_cycles(broader)
    return broader


def _reached(links: Mapping[str, Sequence[str]], starts: Iterable[str]) -> set[str]:
    pending = list(found := set(starts))
    for term in pending:
        pending += (new := set(links.get(term, ())) - found)
        found |= new
    return found


def _break_cycles(broader: dict[str, list[Entry]]) -> None:
    """Climbs depth first, and drops each link back to an entry on the present way."""
    seen = set()
    for start in broader:
        way = {} if start in seen else {start: iter(list(broader[start]))}
        while way:
            seen.add(lower := next(reversed(way)))
            if (upper := next(way[lower], None)) is None:
                way.popitem()
            elif upper.id in way:
                broader[lower].remove(upper)
            elif upper.id not in seen:
                way[upper.id] = iter(list(broader[upper.id]))
