"""What a dictionary holds, and changes to it that can be taken back."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from secrets import token_hex
from typing import Any

from suchlike.dictionary.entries import (
    ConflictError,
    DictionaryError,
    Entry,
    Status,
    TakenError,
    aliases_for,
    new_id,
)
from suchlike.dictionary.hierarchy import Hierarchy, broader_entries
from suchlike.dictionary.index import Entries, EntryIndex
from suchlike.expansion.names import name_key
from suchlike.extraction.web_address import without_secrets

UNDO_DEPTH = 100
_NAMES_IN_A_DESCRIPTION = 3


@dataclass(frozen=True)
class Change:
    """One edit, with what it takes to undo it."""

    id: str
    description: str
    added: tuple[str, ...] = ()
    """Ids of new entries."""
    replaced: tuple[Entry, ...] = ()
    """Changed and removed entries, as they were."""
    settings: Mapping[str, Any] = field(default_factory=dict, hash=False)
    """The changed fields of `Contents`, such as the label, as they were."""

    @cached_property
    def ids(self) -> tuple[str, ...]:
        return (*self.added, *(entry.id for entry in self.replaced))

    @property
    def touched(self) -> set[str]:
        return {*self.ids, *self.settings}


@dataclass(frozen=True, eq=False)
class Contents:
    """One state of a dictionary. It is compared by identity, and so is a cheap key for a cache."""

    id: str
    label: str
    index: Entries = field(default_factory=Entries)
    history: tuple[Change, ...] = ()
    reading: str = ""
    """The key of the reading that was chosen."""
    siblings: tuple[str, ...] = ()
    """Dictionaries whose members are ruled out, as paths from this one's folder."""
    hierarchy: Hierarchy = field(default_factory=dict)

    @property
    def entries(self) -> tuple[Entry, ...]:
        return self.index.ordered

    @property
    def counts(self) -> Counter[str]:
        """How many entries have each status and, as "model", how many a language model decided."""
        return self.index.counts

    @property
    def member_count(self) -> int:
        return self.counts["seed"] + self.counts["accepted"]

    @property
    def former_entries(self) -> list[Entry]:
        """Entries as they were before the changes that can be undone."""
        return [entry for change in self.history for entry in change.replaced]

    @property
    def members(self) -> list[Entry]:
        return [entry for entry in self.entries if entry.is_member]

    @property
    def model_decisions(self) -> list[Entry]:
        return [entry for entry in self.entries if entry.model]

    @cached_property
    def broader(self) -> dict[str, list[Entry]]:
        """For each member's id, the nearest members above it, if there are any."""
        return broader_entries(self.hierarchy, self.members) if self.hierarchy else {}

    def entry(self, text: str, *, any_alias: bool = True) -> Entry:
        if entry := self.index.find(text, any_alias=any_alias):
            return entry
        if entry := self.index.find(text):
            raise DictionaryError(f"“{text}” is only an alias of {entry.name}. To mean that entry, name it.")
        if any(text == gone.id for gone in self.former_entries):
            raise ConflictError("That entry has been merged or removed meanwhile.")
        raise DictionaryError(f"There is no entry “{text}”. Check the spelling, or accept it first.")

    def without(self, change: Change) -> "Contents":
        """Later changes stay, so that one editor's undo does not cost another's work."""
        place = self.history.index(change)
        earlier, later = self.history[:place], self.history[place + 1 :]
        touched = change.touched
        for other in later:
            if touched & other.touched:
                raise ConflictError(
                    f"“{change.description}” was followed by “{other.description}”. Undo that first."
                )
        return replace(self.before(change), history=earlier + later)

    def before(self, change: Change) -> "Contents":
        restored = dict.fromkeys(change.added) | {entry.id: entry for entry in change.replaced}
        return replace(self, index=self.index.changed(restored), **change.settings)

    def with_entries(self, changes: Mapping[str, Entry | None]) -> "Contents":
        """With these entries under their ids, and no record of it. None removes one."""
        return replace(self, index=self.index.changed(changes))

    def with_decision(self, mentions: Iterable[Entry], status: Status) -> "Contents":
        """With no record of it."""
        draft = Draft(self)
        draft.decide(mentions, status)
        return replace(draft.finish(), history=self.history)


class Draft:
    """An edit in the making."""

    def __init__(self, base: Contents, model: str = "") -> None:
        """The edit is a person's, unless it is that of a language `model`."""
        self.base, self.model = base, model
        self._changed: dict[str, Entry | None] = {}
        self.settings: dict[str, Any] = {}
        self.description = ""
        self.change: Change | None = None

    def put(self, entry: Entry) -> None:
        entry = entry if entry.model == self.model else replace(entry, model=self.model)
        self._changed[entry.id] = entry.tidied()

    def drop(self, entry: Entry) -> None:
        self._changed[entry.id] = None

    def decide(self, mentions: Iterable[Entry], status: Status) -> list[Entry]:
        """Add the new, and give the known the status. Returns those that this changes."""
        fresh, decided = EntryIndex(), dict[str, Entry]()

        def known(key: str) -> Entry | None:
            return decided.get(key) or self.base.index.get(key)

        for mention in mentions:
            mention = mention if mention.status == status else replace(mention, status=status)
            stored = self.base.index.matches(mention)
            alike = [*stored, *fresh.matches(mention)]
            if old := known(mention.id) or _meant(mention, alike, stored):
                entry = _enriched(known(old.id) or old, mention, alike)
                # A seed that is accepted stays a seed.
                if (entry.status, status) != ("seed", "accepted"):
                    entry = replace(entry, status=status, model=self.model)
            else:
                entry = (_apart_from(mention, alike) if alike else mention).tidied()
                entry = replace(entry, id=new_id(entry, known))
                fresh.add(entry)
            if entry != known(entry.id):
                decided[entry.id] = entry
                self.put(entry)
        return list(decided.values())

    def revise(self, old: Entry, new: Entry) -> None:
        """Store a changed name, aliases or IRI. Two entries of one thing are refused."""
        index, fresh = self.base.index, [key for key in new.keys if key not in old.keys]
        rivals = [other for key in fresh for other in index.under("name", key) if not (other.iri and new.iri)]
        if new.iri and new.iri != old.iri:
            rivals += index.under("identifier", new.iri)
        if other := next((other for other in rivals if other.id != old.id), None):
            raise TakenError(other)
        self.put(new)
        if new.name != old.name:
            self.description = f"Renamed {old.name} to {new.name}"
        elif (new.iri, new.no_iri) == (old.iri, old.no_iri):
            self.description = f"Changed the aliases of {new.name}"
        else:
            self.description = f"Gave {new.name} " + (f"the IRI {new.iri}" if new.iri else "no IRI")
            if lost := ", ".join(f"“{alias}”" for alias in old.aliases if alias not in new.aliases):
                self.description += f", and took away {lost}"

    def merge(self, entry: Entry, others: Sequence[Entry]) -> None:
        others = [other for other in others if other.id != entry.id]
        for other in others:
            self.drop(other)
        merged = (entry, *others)
        aliases = aliases_for(entry.name, (name for one in merged for name in one.names))
        typed = tuple(name for one in merged for name in (one.name, *one.typed_aliases))
        iris = tuple(dict.fromkeys(iri for one in merged for iri in one.iris))
        iri, same_as = (iris[0], iris[1:]) if iris and not entry.no_iri else (None, iris)
        self.put(replace(entry, aliases=aliases, typed_aliases=typed, iri=iri, same_as=same_as))
        self.description = f"Merged {listing(others)} into {entry.name}"

    def finish(self) -> Contents:
        """The new contents; the very same as before if nothing changed."""
        base = self.base
        old = {key: entry for key in self._changed if (entry := base.index.get(key))}
        changed = {key: entry for key, entry in self._changed.items() if entry != old.get(key)}
        settings = {name: value for name, value in self.settings.items() if value != getattr(base, name)}
        if not changed and not settings:
            return base
        self.change = Change(
            token_hex(4),
            without_secrets(self.description),
            tuple(key for key in changed if key not in old),
            tuple(old[key] for key in changed if key in old),
            {name: getattr(base, name) for name in settings},
        )
        history = (*base.history, self.change)[-UNDO_DEPTH:]
        return replace(base, index=base.index.changed(changed), history=history, **settings)


def _meant(mention: Entry, alike: Sequence[Entry], stored: Sequence[Entry]) -> Entry | None:
    """A library's alias or IRI is enough to avoid a duplicate, but never to overturn a decision."""
    key = name_key(mention.name)
    agreeing = (
        entry
        for entry in stored
        if key in entry.keys and (entry.status == mention.status or (entry.is_member and mention.is_member))
    )
    return next((entry for entry in alike if entry.is_called(mention.name)), None) or next(agreeing, None)


def _enriched(entry: Entry, mention: Entry, alike: Sequence[Entry]) -> Entry:
    """With the aliases and IRI that come with a new mention of the entry's own name."""
    if mention.id == entry.id or entry.no_iri or not entry.is_called(mention.name):
        return entry
    found = _apart_from(mention, [other for other in alike if other.id != entry.id])
    aliases = aliases_for(entry.name, (*entry.aliases, *found.names))
    return replace(entry, aliases=aliases, iri=entry.iri or found.iri)


def _apart_from(mention: Entry, others: Sequence[Entry]) -> Entry:
    """Without the aliases and the IRI that belong to other entries."""
    held = {key for other in others for key in other.keys}
    is_taken = any(mention.iri in other.iris for other in others)
    aliases = tuple(alias for alias in mention.aliases if name_key(alias) not in held)
    return replace(mention, aliases=aliases, iri=None if is_taken else mention.iri)


def listing(entries: Sequence[Entry]) -> str:
    named = ", ".join(entry.name for entry in entries[:_NAMES_IN_A_DESCRIPTION])
    more = len(entries) - _NAMES_IN_A_DESCRIPTION
    return f"{named} and {more:,} more" if more > 0 else named
