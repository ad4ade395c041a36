"""The Python API of dictionaries."""

from __future__ import annotations

import os
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Literal
from uuid import uuid4

from suchlike.dictionary.changes import Change, Contents, Draft, listing
from suchlike.dictionary.comparison import Difference, compare
from suchlike.dictionary.entries import DictionaryError, Entry, ExistsError, Status, clean_name
from suchlike.dictionary.exports import find_format
from suchlike.dictionary.file import DictionaryFile, is_dictionary
from suchlike.dictionary.mentions import Names, Notify, entries_for, entries_in

if TYPE_CHECKING:
    from suchlike.dictionary.review import Review
    from suchlike.library import Library

PathLike = str | os.PathLike[str]

_VERBS = {"seed": "Seeded with", "accepted": "Accepted", "rejected": "Rejected", "skipped": "Skipped"}


class Dictionary:
    """A file of decisions. Each edit is on disk when it returns, and other editors' work is kept.

    An edit returns its `Change`, or None if it changed nothing. With a `library`, typed names get their
    IRIs and aliases from it, and `notify` hears of those that it lacks or finds ambiguous.
    """

    def __init__(self, path: PathLike, library: Library | None = None, notify: Notify | None = None) -> None:
        self.path = Path(path).expanduser().resolve()
        self.library = library
        self._notify = notify or (lambda remark: None)
        self._file = DictionaryFile(self.path)

    def __repr__(self) -> str:
        return f"Dictionary({str(self.path)!r})"

    @classmethod
    def new(
        cls,
        path: PathLike,
        seeds: Names = (),
        *,
        label: str | None = None,
        terms: PathLike | None = None,
        first_row: Literal["header", "data"] | None = None,
        library: Library | None = None,
        notify: Notify | None = None,
    ) -> Dictionary:
        """Start a file, which must not exist. The names in the file `terms` start as accepted."""
        self = cls(path, library, notify)
        if not self.path.parent.is_dir():
            raise DictionaryError(f"{self.path.parent} is not a folder. Make it first, or choose another.")
        contents = Contents(str(uuid4()), clean_name(self.path.stem if label is None else label))
        draft = Draft(contents)
        draft.decide(entries_for(seeds, contents, library, self._notify), "seed")
        if terms is not None:
            draft = Draft(contents := draft.finish())
            draft.decide(entries_in(Path(terms), first_row, contents, library, self._notify), "accepted")
        contents = replace(draft.finish(), history=())
        if not contents.entries:
            raise DictionaryError("A dictionary starts from some names. Give seeds, or a list of terms.")
        with self._file.locked():
            if self.path.exists():
                raise ExistsError(f"{self.path} exists already. Choose another name, or go on with it.")
            self._file.write(contents)
        return self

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

    def accept(self, names: Names) -> Change | None:
        return self.decide(names, "accepted")

    def reject(self, names: Names) -> Change | None:
        return self.decide(names, "rejected")

    def decide(self, names: Names, status: Status) -> Change | None:
        """Give names or candidates any status. A skipped one is not asked again, and teaches nothing."""
        if status not in _VERBS:
            raise DictionaryError(f"There is no status {status!r}. Choose from {', '.join(_VERBS)}.")
        mentions = entries_for(names, self.read(), self.library, self._notify)
        with self._editing() as draft:
            draft.description = f"{_VERBS[status]} {listing(draft.decide(mentions, status))}"
        return draft.change

    def remove(self, names: str | Iterable[str]) -> Change | None:
        """Forget entries, so that they may be offered again."""
        with self._editing() as draft:
            entries = list(map(draft.entry, _several(names)))
            for entry in entries:
                draft.drop(entry)
            draft.description = f"Removed {listing(entries)}"
        return draft.change

    def rename(self, name: str, new_name: str, aliases: Iterable[str] | None = None) -> Change | None:
        """The old name stays as an alias, unless `aliases` are given to replace all."""
        new_name = clean_name(new_name)
        with self._editing() as draft:
            entry = draft.entry(name)
            draft.rename(entry, new_name, entry.names if aliases is None else _several(aliases))
        return draft.change

    def alias(self, name: str, aliases: str | Iterable[str], *, remove: bool = False) -> Change | None:
        """Give an entry more aliases, or take some away."""
        given = list(map(clean_name, _several(aliases)))
        with self._editing() as draft:
            entry = draft.entry(name)
            if remove and (absent := [alias for alias in given if alias not in entry.aliases]):
                held = ", ".join(entry.aliases) or "none"
                raise DictionaryError(f"{entry.name} has no alias “{absent[0]}”. It has: {held}.")
            kept = (
                [alias for alias in entry.aliases if alias not in given]
                if remove
                else [*entry.aliases, *given]
            )
            draft.rename(entry, entry.name, kept)
        return draft.change

    def merge(self, name: str, others: str | Iterable[str]) -> Change | None:
        """Make `others` aliases of the entry `name`, which keeps its id and status."""
        with self._editing() as draft:
            draft.merge(draft.entry(name), list(map(draft.entry, _several(others))))
        return draft.change

    def relabel(self, label: str) -> Change | None:
        with self._editing() as draft:
            draft.label = clean_name(label)
            draft.description = f"Labelled it {draft.label}"
        return draft.change

    def undo(self, change_id: str | None = None) -> Change:
        """Take back the change with this id, or else the latest, whoever made it."""
        self.read()
        with self._file.locked():
            contents = self.read()
            change = next((one for one in reversed(contents.history) if change_id in (None, one.id)), None)
            if change is None:
                raise DictionaryError(
                    "That change can no longer be undone." if change_id else "There is nothing to undo."
                )
            self._file.write(contents.without(change))
        return change

    def review(
        self, siblings: Iterable[Dictionary] = (), *, reading: int | str | None = None, top: int = 300
    ) -> Review:
        """Rank what is still undecided. The members of `siblings` serve as rejections."""
        from suchlike.dictionary.review import review

        if self.library is None:
            raise DictionaryError(
                "A review needs a library. Open the dictionary as Dictionary(path, library)."
            )
        foreign = [entry for sibling in siblings for entry in sibling.members]
        return review(self.library, self.entries, foreign, reading, top)

    def diff(self, newer: Dictionary) -> list[Difference]:
        return compare(self.entries, newer.entries)

    def export(self, format: str = "txt", path: PathLike | None = None) -> str:
        """The members as text in that format, also written to `path` if one is given."""
        text = find_format(format).write(self.read())
        if path is not None:
            if is_dictionary(target := Path(path).expanduser()):
                raise DictionaryError(
                    f"{path} is a dictionary, which an export would destroy. Name another file."
                )
            target.write_bytes(text.encode())
        return text

    @contextmanager
    def _editing(self) -> Iterator[Draft]:
        # Reading first leaves no lock file beside a mistyped path.
        self.read()
        with self._file.locked():
            draft = Draft(self.read())
            yield draft
            contents = draft.finish()
            if draft.change:
                self._file.write(contents)


def _several(names: str | Iterable[str]) -> list[str]:
    return [names] if isinstance(names, str) else list(names)
