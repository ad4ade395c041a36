"""A library's sets, as a caller sees them."""

from dataclasses import dataclass, field
from functools import cached_property, lru_cache
from itertools import islice
from sys import maxsize
from typing import Any

from suchlike.expansion.auto.labels import best_label
from suchlike.expansion.catalogue.stored import StoredSet, find_set
from suchlike.expansion.errors import QueryError
from suchlike.expansion.ranker import Sources

_EXAMPLES = 5
_REMEMBERED_SEARCHES = 16
_LONGEST_SEARCH = 200


@dataclass(frozen=True)
class NamedSet:
    key: str
    """For `expand(reading=key)` and `Dictionary.new(set=key)`. It lasts while a source holds the set."""
    name: str
    """Empty if none is known."""
    size: int
    examples: tuple[str, ...]
    origin: str
    """What holds the set together, and where."""
    _sources: Sources = field(repr=False, compare=False)
    _stored: StoredSet = field(repr=False, compare=False)

    @classmethod
    def of(cls, sources: Sources, stored: StoredSet, name: str) -> "NamedSet":
        examples = tuple(stored.names(sources, stored.best_known(_EXAMPLES)))
        return cls(stored.key, name, len(stored.ids), examples, stored.origin, sources, stored)

    @cached_property
    def members(self) -> list[str]:
        """All the names, as the source holds them."""
        return self._stored.names(self._sources)

    def to_dict(self) -> dict[str, Any]:
        return {name: getattr(self, name) for name in ("key", "name", "size", "examples", "origin")}


class Catalogue:
    """The sets of one state of a library."""

    def __init__(self, sources: Sources) -> None:
        self._sources = sources
        self.sets = lru_cache(_REMEMBERED_SEARCHES)(self._sets)

    def _sets(self, words: str, top: int) -> tuple[NamedSet, ...]:
        from suchlike.expansion.catalogue.chief import chief_sets

        if top < 1:
            raise QueryError(f"top must be at least 1, not {top}.")
        if len(words) > _LONGEST_SEARCH:
            raise QueryError(f"The words to look for may have {_LONGEST_SEARCH} characters at most.")
        found = islice(chief_sets(self._sources, words), min(top, maxsize))
        return tuple(NamedSet.of(self._sources, *listed) for listed in found)


def stored_set(sources: Sources, key: str) -> StoredSet:
    if (found := find_set(sources, key)) is None:
        raise QueryError(f"The library has no set with the key “{key}”. `suchlike sets` lists the keys.")
    return found


def named_set(sources: Sources, key: str) -> NamedSet:
    stored = stored_set(sources, key)
    return NamedSet.of(sources, stored, best_label(stored.labels))
