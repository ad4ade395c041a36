"""All that the server may touch: one library, and the dictionaries in one folder."""

import re
from collections import OrderedDict
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from functools import lru_cache
from itertools import count
from pathlib import Path
from threading import Lock
from typing import Annotated, Any

from fastapi import Depends, HTTPException, Request

from suchlike.candidates import Candidate, WholeSet
from suchlike.dictionary.api import Dictionary
from suchlike.dictionary.changes import Contents
from suchlike.dictionary.check.findings import Findings
from suchlike.dictionary.entries import ConflictError, DictionaryError, Entry, ExistsError, clean_name
from suchlike.dictionary.lookup import Lookup
from suchlike.dictionary.resolution import entries_of, with_iri
from suchlike.dictionary.review import Review, review
from suchlike.expansion.errors import QueryError
from suchlike.language_model.settings import LanguageModel
from suchlike.library import Library
from suchlike.plain_text import printable
from suchlike.web.schemas import ChangeView, DecisionRequest, DictionarySummary, EntityRef, ExpandRequest
from suchlike.web.tasks import Tasks
from suchlike.web.wording import for_page

SUFFIX = ".dict"
_OPEN_DICTIONARIES = 64
_REMEMBERED_REVIEWS = 40
_REMEMBERED_CHECKS = 2
_RANKING_THREADS = 2
_LONGEST_STEM = 50
# Windows takes these for devices, whatever their suffix.
_DEVICE = re.compile(r"con|prn|aux|nul|(com|lpt)[\d¹²³]")
_NO_DICTIONARY = Contents("", "")


class Workspace:
    def __init__(
        self, library: Library, folder: Path, demo: bool, model: LanguageModel | None = None
    ) -> None:
        self.library = library
        self.folder = folder.expanduser().resolve()
        self.demo = demo
        self.tasks = Tasks("library", self.reword)
        self.model, self.model_tasks = model, Tasks("model", self.reword)
        self._open = lru_cache(_OPEN_DICTIONARIES)(lambda path: Dictionary(path, library))
        # Evidence and answers refer to the ranking that the page was just given.
        self._review = lru_cache(_REMEMBERED_REVIEWS)(self._rank)
        self._check = lru_cache(_REMEMBERED_CHECKS)(lambda dictionary, *state: dictionary.check())
        self._shown: OrderedDict[str, Review | WholeSet] = OrderedDict()
        self._showing = Lock()
        # More rankings at once would be no faster, and each thread keeps the memory that it once used.
        self._rankers = ThreadPoolExecutor(_RANKING_THREADS)

    def reword(self, message: str) -> str:
        """Every message of the library passes here on its way to the page."""
        return for_page(message, (self.library.path, self.folder))

    def names(self) -> list[str]:
        names = (path.name.removesuffix(SUFFIX) for path in self.folder.glob(f"*{SUFFIX}"))
        # On other systems' drives, macOS keeps a file's attributes beside it.
        return sorted(name for name in names if self._holds(name) and not name.startswith("._"))

    def dictionary(self, name: str) -> Dictionary:
        if not self._holds(name):
            raise HTTPException(404, f"There is no dictionary “{name}” in this server's folder.")
        return self._open(self.folder / f"{name}{SUFFIX}")

    def summary(self, name: str) -> DictionarySummary:
        try:
            contents = self.dictionary(name).read()
        except DictionaryError as error:
            return DictionarySummary(name=name, label=name, problem=self.reword(str(error)))
        counts = contents.counts
        return DictionarySummary(
            name=name,
            label=contents.label,
            members=contents.member_count,
            rejected=counts["rejected"],
            skipped=counts["skipped"],
            by_model=counts["model"],
            reading=contents.reading or None,
            siblings=[path.removesuffix(SUFFIX) for path in contents.siblings],
            latest=ChangeView.model_validate(contents.history[-1]) if contents.history else None,
        )

    def sibling(self, path: str) -> Dictionary:
        if not (path.endswith(SUFFIX) and self._holds(path.removesuffix(SUFFIX))):
            raise DictionaryError(f"{path} is not in this server's folder.")
        return self._open(self.folder / path)

    def _holds(self, name: str) -> bool:
        """Links do not count, as they could lead out of the folder."""
        path = self.folder / f"{name}{SUFFIX}"
        with suppress(OSError):
            return (
                name == printable(name)
                and path.parent == self.folder
                and path.is_file()
                and not path.is_symlink()
            )
        return False

    def new_dictionary(self, label: str, seeds: list[str | Entry], reading: str | None) -> str:
        """The file is named after the label, with a number if that name is taken."""
        stem = "-".join(re.findall(r"\w+", label.lower()))[:_LONGEST_STEM] or "dictionary"
        for number in count(2 if _DEVICE.fullmatch(stem) else 1):
            name = stem if number == 1 else f"{stem}-{number}"
            path = self.folder / f"{name}{SUFFIX}"
            with suppress(ExistsError):
                if not path.is_symlink():
                    Dictionary.new(path, seeds, label=label, reading=reading, library=self.library)
                    break
        return name

    def contents(self, query: ExpandRequest) -> Contents:
        return _NO_DICTIONARY if query.dictionary is None else self.dictionary(query.dictionary).read()

    def unsaved(self, query: ExpandRequest) -> tuple[Entry, ...]:
        seeds = (
            Entry(clean_name(seed.name), "seed", iri=seed.iri, no_iri=seed.no_iri) for seed in query.seeds
        )
        return (*seeds, *(Entry(clean_name(name), "rejected") for name in query.exclude))

    def review(self, query: ExpandRequest, contents: Contents) -> Review:
        siblings, notes = list[Contents](), list[str]()
        if query.dictionary is not None:
            siblings, notes = self.dictionary(query.dictionary).ruled_out(self.sibling)
        siblings += (self.dictionary(name).read() for name in query.siblings)
        reading, unsaved = query.reading or contents.reading or None, self.unsaved(query)
        return self._review(
            Lookup.of(self.library), contents, tuple(siblings), reading, query.top, tuple(notes), unsaved
        )

    def _rank(self, state: Lookup, *arguments: Any) -> Review:
        """`state` makes the cache miss once the library has changed."""
        return self._rankers.submit(review, self.library, *arguments).result()

    def findings(self, dictionary: Dictionary) -> Findings:
        """Kept until the library or the members change."""
        found: Findings = self._check(dictionary, Lookup.of(self.library), tuple(dictionary.members))
        return found

    def remember(self, shown: Review | WholeSet) -> None:
        with self._showing:
            self._shown[shown.id] = shown
            self._shown.move_to_end(shown.id)
            if len(self._shown) > _REMEMBERED_REVIEWS:
                self._shown.popitem(last=False)

    def picked(self, query: ExpandRequest, decision: DecisionRequest) -> list[str | Entry | Candidate]:
        """The candidates that the user saw, where they are meant, as those know their aliases and origin."""
        shown, whole = (self._shown.get(seen or "") for seen in (decision.shown, decision.whole_set))
        if decision.whole_set is not None and not isinstance(whole, WholeSet):
            raise ConflictError("That set was shown too long ago, so none of it was decided. Look again.")
        offered = shown if isinstance(shown, Review) else None
        if offered is None and (decision.names or decision.above_cut):
            with suppress(QueryError):
                offered = self.review(query, self.contents(query))
        if decision.above_cut and decision.shown not in (None, offered and offered.id):
            raise ConflictError("The names above the cut have changed, so none was decided. Look again.")
        picked: list[str | Entry | Candidate] = [*entries_of(whole)] if isinstance(whole, WholeSet) else []
        for thing in decision.names:
            candidate = offered.find(thing.name, thing.iri) if offered and not thing.no_iri else None
            if decision.shown and not (candidate and candidate.iri == thing.iri):
                picked.append(Entry(thing.name, iri=thing.iri, origin="ranked"))
            else:
                picked.append(candidate or self.typed(thing))
        return [*picked, *offered.members] if offered and decision.above_cut else picked

    def typed(self, thing: EntityRef) -> str | Entry:
        if thing.iri is None and not thing.no_iri:
            return thing.name
        return with_iri(Entry(clean_name(thing.name)), thing.iri, self.library)


async def _workspace(request: Request) -> Workspace:
    workspace: Workspace = request.app.state.workspace
    return workspace


CurrentWorkspace = Annotated[Workspace, Depends(_workspace)]
