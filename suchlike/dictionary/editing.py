"""The Python API of dictionaries."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from functools import cache, partial
from pathlib import Path
from typing import TYPE_CHECKING, Literal
from uuid import uuid4

from suchlike.dictionary.changes import Change, Contents, Draft, listing
from suchlike.dictionary.differences import Difference, compare
from suchlike.dictionary.entries import (
    ConflictError,
    DictionaryError,
    Entry,
    Mention,
    Status,
    clean_name,
)
from suchlike.dictionary.export_file import save_export
from suchlike.dictionary.exports import export_text, find_format, left_out
from suchlike.dictionary.file import DictionaryFile
from suchlike.dictionary.model_decisions import ModelReview, by_people, record, verdicts, withdraw
from suchlike.dictionary.resolution import entries_for, entries_in, entries_of, with_hierarchy, with_iri
from suchlike.plain_text import PathLike, as_list
from suchlike.reports import OnProgress, quiet

if TYPE_CHECKING:
    from suchlike.candidates import WholeSet
    from suchlike.dictionary.check.findings import Findings
    from suchlike.dictionary.resolution import Names, Notify
    from suchlike.dictionary.review import Review
    from suchlike.expansion.linking.seed_report import Sense
    from suchlike.language_model.settings import LanguageModel
    from suchlike.library import Library

    OpenSibling = Callable[[str], "Dictionary"]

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
        self._file = DictionaryFile(self.path, partial(with_hierarchy, library=library))
        folder = self.path.parent
        self._open_sibling = cache(lambda path: Dictionary(folder / path))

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
        set: str | None = None,
        reading: str | None = None,
        library: Library | None = None,
        notify: Notify | None = None,
    ) -> Dictionary:
        """Start a file, which must not exist. The names in the file `terms` start as accepted.

        So do those of the library's `set` with that key. As the `reading`, a set's names are only offered.
        """
        self = cls(path, library, notify)
        if not self.path.parent.is_dir():
            raise DictionaryError(f"{self.path.parent} is not a folder. Make it first, or choose another.")
        whole = None
        if set is not None:
            if library is None:
                raise DictionaryError("A set is taken from a library, and there is none. Name one.")
            whole = library.expand(reading=set).whole_set(set)
            if label is None:
                label = library.set(set).name or None
        contents = Contents(str(uuid4()), clean_name(self.path.stem if label is None else label))
        if key := reading or set:
            contents = replace(contents, reading=clean_name(key))
        contents = contents.with_decision(entries_for(seeds, contents, library, self._notify), "seed")
        if terms is not None:
            listed = entries_in(Path(terms), first_row, contents, library, self._notify)
            contents = contents.with_decision(listed, "accepted")
        if whole:
            contents = contents.with_decision(entries_of(whole), "accepted")
        if not (contents.index or contents.reading):
            raise DictionaryError("A dictionary starts from some names. Give seeds, or a list of terms.")
        self._file.create(contents)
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

    def entry(self, name: str) -> Entry:
        """The entry with this name, alias, IRI or id."""
        return self.read().entry(name)

    def broader(self, name: str) -> list[Entry]:
        """The nearest members above this one, in the hierarchy that it came from."""
        contents = self._file.settled()
        return contents.broader.get(contents.entry(name).id, [])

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

    def decide_set(self, which: WholeSet | str, status: Status) -> Change | None:
        """One answer to a review's whole set, or to the set with a key. No earlier decision is overturned."""
        whole = self.review().whole_set(which) if isinstance(which, str) else which
        return self.decide(entries_of(whole), status, only_undecided=True)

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

    def senses(self, name: str) -> tuple[Sense, ...]:
        """The things in the library's graph that bear an entry's name."""
        from suchlike.dictionary.lookup import Lookup

        entry = self.entry(name)
        return Lookup.of(self.library).senses(entry.name) if self.library else ()

    def unsupported_iris(self) -> list[Entry]:
        """The members whose IRI the library's evidence does not bear out."""
        from suchlike.dictionary.lookup import Lookup

        return Lookup.of(self.library).unsupported_iris(self.entries) if self.library else []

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

    def choose_reading(self, reading: int | str | None) -> Change | None:
        """Keep to one of `review().result.readings`, by its key or its number from 1. None means all."""
        wording = "all readings" if reading is None else "a reading"
        if isinstance(reading, int):
            from suchlike.query import nth_reading

            chosen = nth_reading(self.review().result.readings, reading)
            reading = chosen.key
            if chosen.label:
                wording = f"the reading “{chosen.label}”"
        with self._editing() as draft:
            draft.settings["reading"] = "" if reading is None else clean_name(reading)
            draft.description = f"Chose {wording}"
        return draft.change

    def rule_out(self, others: Iterable[PathLike | Dictionary], *, remove: bool = False) -> Change | None:
        """From now on, take the members of other dictionaries as rejections; or, with `remove`, no longer."""
        given = [others] if isinstance(others, str | os.PathLike | Dictionary) else others
        siblings = [other if isinstance(other, Dictionary) else Dictionary(other) for other in given]
        if any(self._file.is_at(sibling.path) for sibling in siblings):
            raise DictionaryError("A dictionary cannot rule itself out. Name another.")
        paths = [self._file.path_to(sibling.path) for sibling in siblings]
        named = ", ".join(paths if remove else (sibling.label for sibling in siblings))
        with self._editing() as draft:
            chosen = dict.fromkeys((*draft.base.siblings, *paths))
            draft.settings["siblings"] = tuple(path for path in chosen if not (remove and path in paths))
            draft.description = f"{'Stopped ruling' if remove else 'Ruled'} out everything in {named}"
        return draft.change

    def ruled_out(self, open_sibling: OpenSibling | None = None) -> tuple[list[Contents], list[str]]:
        """The stored siblings, and a note for each that cannot be read."""
        siblings, notes = [], []
        for path in self.read().siblings:
            try:
                siblings.append((open_sibling or self._open_sibling)(path).read())
            except DictionaryError:
                notes.append(f"{path} cannot be read, so its members are not ruled out.")
        return siblings, notes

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

    def review(
        self,
        siblings: Iterable[Dictionary] = (),
        *,
        reading: int | str | None = None,
        top: int = 300,
        open_sibling: OpenSibling | None = None,
    ) -> Review:
        """Rank what is still undecided. The `siblings` and `reading` given here hold for this call only."""
        return self._reviewer(siblings, open_sibling, reading, top)(self.read())

    def ask_model(
        self,
        model: LanguageModel | str,
        *,
        about: str = "",
        siblings: Iterable[Dictionary] = (),
        progress: OnProgress | None = None,
        open_sibling: OpenSibling | None = None,
    ) -> ModelReview:
        """Let a language model decide what no person has, in one change that replaces its earlier ones."""
        review, contents = self._reviewer(siblings, open_sibling), by_people(self.read())
        reviewed = review(contents, model=model, about=about, progress=progress)
        report = reviewed.result.model
        assert report
        if report.is_ignored or not report.answers:
            return ModelReview(report, None)
        accepted, rejected = verdicts(review(contents), reviewed)
        with self._editing(report.model) as draft:
            record(draft, accepted, rejected)
        return ModelReview(report, draft.change)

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

    def _reviewer(
        self,
        siblings: Iterable[Dictionary],
        open_sibling: OpenSibling | None = None,
        reading: int | str | None = None,
        top: int = 300,
    ) -> Callable[..., Review]:
        from suchlike.dictionary.review import review

        if self.library is None:
            raise DictionaryError(
                "A review needs a library. Open the dictionary as Dictionary(path, library)."
            )
        foreign, notes = self.ruled_out(open_sibling)
        foreign += (sibling.read() for sibling in siblings)
        reading = (self.read().reading or None) if reading is None else reading
        return partial(review, self.library, siblings=foreign, reading=reading, top=top, notes=notes)

    def diff(self, newer: Dictionary) -> list[Difference]:
        return compare(self.entries, newer.entries)

    def check(
        self,
        paths: PathLike | Iterable[PathLike] = (),
        *,
        samples: int = 3,
        progress: OnProgress | None = None,
    ) -> Findings:
        """How often each member occurs in these files and folders, or else in the library's text."""
        from suchlike.dictionary.check.run import check_files, check_library

        given = [paths] if isinstance(paths, str | os.PathLike) else paths
        if files := [Path(path).expanduser() for path in given]:
            return check_files(self.members, files, max(samples, 0), progress or quiet)
        if self.library is None:
            raise DictionaryError(
                "A check needs text. Name some files, or open it as Dictionary(path, library)."
            )
        return check_library(self.members, self.library.path, max(samples, 0), progress or quiet)

    def export(
        self,
        format: str = "txt",
        path: PathLike | None = None,
        *,
        force: bool = False,
        without_flagged: bool | Findings = False,
    ) -> str:
        """The members as text in that format, also saved to `path` if one is given.

        A file that is not an earlier export is replaced only with `force`. `without_flagged` leaves out
        what a check flags: the one given, or with True one against the library.
        """
        form, contents = find_format(format), self._file.settled()
        findings = self.check(samples=0) if without_flagged is True else without_flagged
        text = export_text(findings.without_flagged(contents) if findings else contents, form)
        if path is not None:
            save_export(Path(path).expanduser(), text.encode(form.encoding), contents, form, force)
        for remark in left_out(text):
            self._notify(remark)
        return text

    @contextmanager
    def _editing(self, model: str = "") -> Iterator[Draft]:
        with self._file.editing() as base:
            draft = Draft(base, model)
            yield draft
            contents = draft.finish()
            if draft.change:
                self._file.save(contents, draft.change)
