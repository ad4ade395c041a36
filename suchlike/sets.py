"""A library's sets, as a caller sees them."""

from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from suchlike.expansion.auto.labels import best_label
from suchlike.expansion.catalogue.stored import StoredSet, find_set
from suchlike.expansion.errors import QueryError
from suchlike.expansion.ranker import Sources

_EXAMPLES = 5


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


def stored_set(sources: Sources, key: str) -> StoredSet:
    if (found := find_set(sources, key)) is None:
        raise QueryError(f"The library has no set with the key “{key}”. `suchlike sets` lists the keys.")
    return found


def named_set(sources: Sources, key: str) -> NamedSet:
    stored = stored_set(sources, key)
    return NamedSet.of(sources, stored, best_label(stored.labels))
