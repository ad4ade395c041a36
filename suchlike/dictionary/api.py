"""The Python API of dictionaries: an `Editor` that also starts, reviews, checks and exports one."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterable
from dataclasses import replace
from functools import cache, partial
from pathlib import Path
from typing import TYPE_CHECKING, Literal
from uuid import uuid4

from suchlike.dictionary.changes import Change, Contents
from suchlike.dictionary.differences import Difference, compare
from suchlike.dictionary.editing import Editor
from suchlike.dictionary.entries import DictionaryError, Entry, Status, clean_name
from suchlike.dictionary.export_file import save_export
from suchlike.dictionary.exports import export_text, find_format, left_out
from suchlike.dictionary.model_decisions import ModelReview, by_people, record, verdicts
from suchlike.dictionary.resolution import entries_for, entries_in, entries_of
from suchlike.plain_text import PathLike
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


class Dictionary(Editor):
    """A file of decisions. Each edit is on disk when it returns, and other editors' work is kept.

    An edit returns its `Change`, or None if it changed nothing. With a `library`, typed names get their
    IRIs and aliases from it, and `notify` hears of those that it lacks or finds ambiguous.
    """

    def __init__(self, path: PathLike, library: Library | None = None, notify: Notify | None = None) -> None:
        super().__init__(path, library, notify)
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

    def broader(self, name: str) -> list[Entry]:
        """The nearest members above this one, in the hierarchy that it came from."""
        contents = self._file.settled()
        return contents.broader.get(contents.entry(name).id, [])

    def decide_set(self, which: WholeSet | str, status: Status) -> Change | None:
        """One answer to a review's whole set, or to the set with a key. No earlier decision is overturned."""
        whole = self.review().whole_set(which) if isinstance(which, str) else which
        return self.decide(entries_of(whole), status, only_undecided=True)

    def senses(self, name: str) -> tuple[Sense, ...]:
        """The things in the library's graph that bear an entry's name."""
        from suchlike.dictionary.lookup import Lookup

        entry = self.entry(name)
        return Lookup.of(self.library).senses(entry.name) if self.library else ()

    def unsupported_iris(self) -> list[Entry]:
        """The members whose IRI the library's evidence does not bear out."""
        from suchlike.dictionary.lookup import Lookup

        return Lookup.of(self.library).unsupported_iris(self.entries) if self.library else []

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
