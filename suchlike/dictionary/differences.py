"""How two dictionaries differ."""

from collections.abc import Sequence
from typing import NamedTuple

from suchlike.dictionary.entries import Entry
from suchlike.dictionary.index import EntryIndex


class Difference(NamedTuple):
    old: Entry | None
    new: Entry | None

    def __str__(self) -> str:
        old, new = self
        if old and new:
            return f"~ {new.name}: {'; '.join(_differences(old, new))}"
        entry = old or new
        assert entry
        return f"{'-' if old else '+'} {entry.name} ({entry.status})"


def compare(older: Sequence[Entry], newer: Sequence[Entry]) -> list[Difference]:
    """Entries pair up by id and then by name, so the two need not be copies of one file."""
    unpaired = {entry.id: entry for entry in older}
    pairs = [(unpaired.pop(entry.id, None), entry) for entry in newer]
    index, differences = EntryIndex(unpaired.values()), []
    for old, new in pairs:
        if old is None and (namesake := index.match(new)):
            old = unpaired.pop(namesake.id, None)
        if old is None or (old != new and _differences(old, new)):
            differences.append(Difference(old, new))
    return differences + [Difference(entry, None) for entry in unpaired.values()]


def _differences(old: Entry, new: Entry) -> list[str]:
    changes = []
    if old.name != new.name:
        changes.append(f"was called {old.name}")
    if old.status != new.status:
        changes.append(f"{old.status} → {new.status}")
    for noun, before, after in (("alias", old.aliases, new.aliases), ("IRI", old.iris, new.iris)):
        changes += [f"new {noun} {text}" for text in after if text not in before]
        changes += [f"lost {noun} {text}" for text in before if text not in after]
    return changes
