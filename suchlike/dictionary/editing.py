"""Reading and changing a dictionary's entries, one undoable step at a time."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from suchlike.dictionary.changes import Change, Contents, Draft, listing
from suchlike.dictionary.entries import (
    ConflictError,
    DictionaryError,
    Entry,
    Mention,
    Status,
    clean_name,
)
from suchlike.dictionary.file import DictionaryFile
from suchlike.dictionary.model_decisions import withdraw
from suchlike.dictionary.resolution import entries_for, with_hierarchy, with_iri
from suchlike.plain_text import PathLike, as_list

if TYPE_CHECKING:
    from suchlike.dictionary.resolution import Names, Notify
    from suchlike.library import Library

_VERBS = {"seed": "Seeded with", "accepted": "Accepted", "rejected": "Rejected", "skipped": "Skipped"}


class Editor:
    """Each edit is on disk when it returns, and returns its `Change`, or None if it changed nothing."""

    def __init__(self, path: PathLike, library: Library | None = None, notify: Notify | None = None) -> None:
        self.path = Path(path).expanduser().resolve()
        self.library = library
        self._notify = notify or (lambda remark: None)
        self._file = DictionaryFile(self.path, partial(with_hierarchy, library=library))

    def read(self) -> Contents:
        """One consistent state: `label`, `entries`, `members` and `history`."""
        return self._file.read()

    @property
    def label(self) -> str:
        return self.read().label

    @property
    def entries(self) -> tuple[Entry, ...]:
        return self.read().entries

    @property
    def members(self) -> list[Entry]:
        """The seeds and the accepted entries: what an export holds."""
        return self.read().members

    def entry(self, name: str) -> Entry:
        """The entry with this name, alias, IRI or id."""
        return self.read().entry(name)

    def accept(self, names: Names) -> Change | None:
        return self.decide(names, "accepted")

    def reject(self, names: Names) -> Change | None:
        return self.decide(names, "rejected")

    def decide(self, names: Names, status: Status, *, only_undecided: bool = False) -> Change | None:
        """Give names or candidates any status. A skipped one is not asked again, and teaches nothing.

        With `only_undecided`, an answer to many names at once overturns none that another editor gave.
        """
        if status not in _VERBS:
            raise DictionaryError(f"There is no status {status!r}. Choose from {', '.join(_VERBS)}.")
        before = self.read()
        mentions = entries_for(names, before, self.library, self._notify)
        stored = before.index.get
        with self._editing() as draft:
            mentions = [draft.base.entry(one.id) if stored(one.id) else one for one in mentions]
            open_ones = [one for one in mentions if not (only_undecided and draft.base.index.match(one))]
            decided = draft.decide(open_ones, status)
            draft.description = f"{_VERBS[status]} {listing(decided)}"
            if left := len(mentions) - len(open_ones):
                draft.description += f"; {left:,} had been decided meanwhile"
        for entry in decided:
            if (other := before.index.match(entry)) and not stored(entry.id):
                self._notify(
                    f"{other.name} is left as it was. If it is the same as {entry.name}, merge them."
                )
        return draft.change

    def remove(self, names: str | Iterable[str], *, seen: Mention | None = None) -> Change | None:
        """Forget entries, so that they may be offered again. One that is no longer as `seen` is kept."""
        with self._editing() as draft:
            entries = [draft.base.entry(name, any_alias=False) for name in as_list(names)]
            for entry in entries:
                entry.require_unchanged(seen, ["name", "aliases", "iri"])
                draft.drop(entry)
            draft.description = f"Removed {listing(entries)}"
        return draft.change

    def rename(self, name: str, new_name: str, aliases: Iterable[str] | None = None) -> Change | None:
        """The old name stays as an alias, unless `aliases` are given to replace all."""
        with self._editing() as draft:
            entry = draft.base.entry(name)
            given, dropped = ([entry.name], ()) if aliases is None else (as_list(aliases), entry.aliases)
            draft.revise(entry, entry.with_names(new_name, given, dropped))
        return draft.change

    def alias(self, name: str, aliases: str | Iterable[str], *, remove: bool = False) -> Change | None:
        """Give an entry more aliases, or take some away."""
        given = list(map(clean_name, as_list(aliases)))
        if not remove:
            return self.edit(name, add_aliases=given)
        entry = self.entry(name)
        if absent := [alias for alias in given if alias not in entry.aliases]:
            held = ", ".join(entry.aliases) or "none"
            raise DictionaryError(f"{entry.name} has no alias “{absent[0]}”. It has: {held}.")
        return self.edit(entry.id, remove_aliases=given)

    def set_iri(self, name: str, iri: str | None) -> Change | None:
        """Say which thing an entry is. None means none of them, and no lookup will give it one."""
        return self.edit(name, iri=iri, no_iri=iri is None)

    def edit(
        self,
        name: str,
        *,
        new_name: str | None = None,
        add_aliases: Iterable[str] = (),
        remove_aliases: Iterable[str] = (),
        iri: str | None = None,
        no_iri: bool = False,
        seen: Mention | None = None,
        merge_into: str | None = None,
    ) -> Change | None:
        """Change these things of an entry in one step, and no others.

        `seen` is the entry as the user saw it. A name or IRI that has changed since is not overwritten.
        Another entry's name or IRI is a `TakenError`, unless `merge_into` makes this entry part of that one.
        """
        if iri and no_iri:
            raise DictionaryError("An entry has an IRI or none. Ask for only one of the two.")
        with self._editing() as draft:
            old = new = draft.base.entry(name)
            if new_name is not None:
                old.require_unchanged(seen, ["name"])
            if iri is not None or no_iri:
                old.require_unchanged(seen, ["iri"])
                new = with_iri(old, iri, self.library)
            name = old.name if new_name is None else new_name
            new = new.with_names(name, as_list(add_aliases), as_list(remove_aliases))
            if merge_into is None:
                draft.revise(old, new)
            else:
                draft.merge(draft.base.entry(merge_into), [new.with_names(old.name, [new.name], ())])
        return draft.change

    def merge(self, name: str, others: str | Iterable[str]) -> Change | None:
        """Make `others` aliases of the entry `name`, which keeps its id and status."""
        with self._editing() as draft:
            draft.merge(draft.base.entry(name), list(map(draft.base.entry, as_list(others))))
        return draft.change

    def relabel(self, label: str) -> Change | None:
        with self._editing() as draft:
            draft.settings["label"] = clean_name(label)
            draft.description = f"Labelled it {clean_name(label)}"
        return draft.change

    def undo(self, change_id: str | None = None) -> Change:
        """Take back the change with this id, or else the latest, whoever made it."""
        with self._file.editing() as contents:
            change = next((one for one in reversed(contents.history) if change_id in (None, one.id)), None)
            if change is None and change_id:
                raise ConflictError("That change is undone already, or too old to be undone.")
            if change is None:
                raise DictionaryError("There is nothing to undo.")
            self._file.save(contents.without(change), change, is_undo=True)
        return change

    def tidy(self) -> None:
        """Write the file afresh: in order, and with both sides of a merge in the place of its markers."""
        self._file.tidy()

    def delete(self) -> None:
        """Remove the file and its undo log, for good."""
        self._file.delete()

    @property
    def model_decisions(self) -> list[Entry]:
        """The entries that a language model decided, and no person has answered or edited since."""
        return self.read().model_decisions

    def confirm_model(self, names: str | Iterable[str] | None = None) -> Change | None:
        """Make these decisions of a model your own, or all of them."""
        with self._editing() as draft:
            chosen = draft.base.entries if names is None else map(draft.base.entry, as_list(names))
            entries = [entry for entry in chosen if entry.model]
            for entry in entries:
                draft.put(entry)
            draft.description = f"Agreed with the model on {listing(entries)}"
        return draft.change

    def undo_model(self) -> Change | None:
        """Take back all `model_decisions`, whatever was done since."""
        with self._editing() as draft:
            withdraw(draft)
        return draft.change

    @contextmanager
    def _editing(self, model: str = "") -> Iterator[Draft]:
        with self._file.editing() as base:
            draft = Draft(base, model)
            yield draft
            contents = draft.finish()
            if draft.change:
                self._file.save(contents, draft.change)
