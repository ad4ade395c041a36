"""What a library has to offer a dictionary: the ranking, less all that has been decided."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property, partial
from itertools import chain, islice
from typing import TYPE_CHECKING, Any

from suchlike.candidates import Candidate, WholeSet, digest
from suchlike.dictionary.changes import Contents
from suchlike.dictionary.entries import MEMBER_STATUSES, Entry, Mention
from suchlike.dictionary.index import EntryIndex
from suchlike.dictionary.lookup import Lookup
from suchlike.dictionary.sample import (
    MOST_HEARD,
    Kind,
    decided,
    is_accepted,
    is_by_a_person,
    is_member,
    is_rejected,
    is_seed,
    sample,
)
from suchlike.expansion.errors import QueryError
from suchlike.expansion.linking.seed_report import Seed
from suchlike.expansion.names import name_key
from suchlike.results import Result

if TYPE_CHECKING:
    from suchlike.library import Library

_NAMED = 3


@dataclass(frozen=True)
class Review:
    members: list[Candidate]
    """The undecided candidates above the cut."""
    ranking: list[Candidate]
    """The best undecided candidates."""
    result: Result
    """The expansion behind it, with its label, readings and notes."""
    question: Candidate | None
    """The candidate whose answer would teach the most, or else the best one."""
    notes: tuple[str, ...]
    """The result's cautions, and any about the dictionary."""
    _is_decided: Callable[[Mention], bool] = field(repr=False, compare=False)
    _unknown: Callable[[], list[Entry]] = field(repr=False, compare=False)

    @cached_property
    def unknown(self) -> list[Entry]:
        """Seeds and accepted entries that the library has not met."""
        return self._unknown()

    @cached_property
    def set_question(self) -> WholeSet | None:
        """A set to accept or reject as a whole, when that would teach more than `question` does."""
        asked = next((one for one in self.result.set_questions if one.teaches_most), None)
        if asked is None:
            return None
        whole = self.whole_set(asked.key)
        # A no to a wider set must not reject the likely members that it also holds.
        likely = {one.name for one in self.members}
        below = [one for one in whole.members if one.name not in likely]
        whole = replace(whole, members=below) if 2 * len(below) > len(whole.members) else whole
        return whole if len(whole.members) > 1 else None

    @property
    def set_keys(self) -> list[str]:
        """The sets that are worth an answer as a whole: the result's set questions, then its readings."""
        keys = [one.key for one in self.result.set_questions] + [one.key for one in self.result.readings]
        return list(dict.fromkeys(keys))

    def whole_set(self, key: str) -> WholeSet:
        """What is undecided of one of `set_keys`, or of any set of the library."""
        whole = self.result.whole_set(key)
        return replace(whole, members=[one for one in whole.members if not self._is_decided(one)])

    @cached_property
    def id(self) -> str:
        """The same for two reviews only if they offer the same names, with the same cut."""
        return digest([(one.name, one.iri, one.in_set) for one in max(self.members, self.ranking, key=len)])

    def find(self, name: str, iri: str | None = None) -> Candidate | None:
        """The best candidate with this IRI or, if none is given, with this name."""
        return self._offered.get(iri or name_key(name))

    @cached_property
    def _offered(self) -> dict[str, Candidate]:
        offered: dict[str, Candidate] = {}
        candidates = [*self.ranking, *self.members, *filter(None, [self.question])]
        # A bare name means the candidate that has nothing else to go by.
        for candidate in sorted(candidates, key=lambda candidate: candidate.iri is not None):
            for key in filter(None, (name_key(candidate.name), candidate.iri)):
                offered.setdefault(key, candidate)
        return offered


def review(
    library: Library,
    contents: Contents,
    siblings: Sequence[Contents] = (),
    reading: int | str | None = None,
    top: int = 300,
    notes: Sequence[str] = (),
    unsaved: Sequence[Entry] = (),
    **asking: Any,
) -> Review:
    """Rejections are excluded, and so are the members of `siblings` that are not decided here.

    `unsaved` entries count as the dictionary's. A model's decisions are not offered again, but they teach
    nothing. `asking` goes to `Library.expand`.
    """
    lookup, others = Lookup.of(library), EntryIndex(unsaved)

    def is_own(mention: Mention) -> bool:
        return bool(contents.index.match(mention) or (unsaved and others.match(mention)))

    def is_decided(mention: Mention) -> bool:
        return is_own(mention) or any(one.is_member for it in siblings for one in it.index.matches(mention))

    def terms(kind: Kind) -> list[str]:
        entries = chain(sample(lookup, contents, kind), filter(kind, unsaved))
        return list(filter(None, map(lookup.term, entries)))

    seeds, accepted, exclude = terms(is_seed), terms(is_accepted), terms(is_rejected)
    if not (seeds or accepted or isinstance(reading, str)):
        members = chain(contents.index.with_status(*MEMBER_STATUSES), filter(is_member, unsaved))
        raise QueryError(_why_no_seeds(lookup, list(islice(filter(is_by_a_person, members), _NAMED))))
    foreign = (one for sibling in siblings for one in sample(lookup, sibling, is_member) if not is_own(one))
    exclude += filter(None, map(lookup.term, foreign))
    depth = top + contents.counts["model"]
    if max(len(one.index) for one in (contents, *siblings)) > MOST_HEARD:
        groups = [(contents.index, is_by_a_person), *((one.index, is_member) for one in siblings)]
        asking["decided"] = decided(groups)
    else:
        depth += contents.counts["skipped"]
    expand = partial(library.expand, seeds, accepted=accepted, reading=reading, top=depth, **asking)
    try:
        result = expand(exclude=exclude)
    except QueryError:
        # Two entries that the user told apart can be one thing to this library.
        if (apart := lookup.apart_from(seeds + accepted, exclude)) == exclude:
            raise
        result = expand(exclude=apart)
    offered = [one for one in max(result.members, result.ranking, key=len) if not is_decided(one)]
    question = next((one for one in chain(result.questions_in_turn(), offered) if not is_decided(one)), None)
    above_cut, unknown = [one for one in offered if one.in_set], partial(_unknown, lookup, contents)
    return Review(above_cut, offered[:top], result, question, (*notes, *result.notes), is_decided, unknown)


def _unknown(lookup: Lookup, contents: Contents) -> list[Entry]:
    layers = (contents.index.bulk, contents.index.recent)
    met = {
        id(entry) for layer in layers for kind in (is_seed, is_accepted) for entry in lookup.met(layer, kind)
    }
    return [entry for entry in contents.members if not (entry.model or id(entry) in met)]


def seed_reports(library: Library, seeds: Sequence[Entry], offered: Review | None) -> list[Seed]:
    """How each seed was understood. One that has an IRI still shows the other senses of its name."""
    lookup, reports = Lookup.of(library), []
    used = {seed.text: seed for seed in offered.result.seeds} if offered else {}
    for entry, by_name in zip(seeds, lookup.seeds(tuple(entry.name for entry in seeds)), strict=True):
        seed = used.get(lookup.term(entry) or "", by_name)
        seed = replace(seed, iri=None) if entry.no_iri else seed
        senses = tuple(sorted(by_name.senses, key=lambda sense: sense.iri != seed.iri))
        reports.append(
            replace(seed, text=entry.name, status="ambiguous" if senses else seed.status, senses=senses)
        )
    return reports


def _why_no_seeds(lookup: Lookup, members: list[Entry]) -> str:
    if not members:
        return "There is no seed or accepted entry to start from. Add two or three examples."
    remarks = [seed.remark() for seed in lookup.seeds(tuple(entry.name for entry in members))]
    return " ".join([*remarks, "Check the spelling, or add sources that name these to the library."])
