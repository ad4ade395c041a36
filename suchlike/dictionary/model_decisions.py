"""What a language model's review comes to in a dictionary. A person's entries are never touched."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import filterfalse
from typing import TYPE_CHECKING, NamedTuple

from suchlike.dictionary.changes import Change, Contents, Draft
from suchlike.dictionary.entries import Entry
from suchlike.dictionary.index import EntryIndex
from suchlike.dictionary.resolution import entry_of
from suchlike.plain_text import counted
from suchlike.reports import ModelReport

if TYPE_CHECKING:
    from suchlike.dictionary.review import Review


class ModelReview(NamedTuple):
    report: ModelReport
    change: Change | None

    def lines(self) -> list[str]:
        return [*self.report.lines(), f"{self.change.description}." if self.change else "Nothing changed."]


def verdicts(alone: Review, with_model: Review) -> tuple[list[Entry], list[Entry]]:
    """The members by the model's review, and the names that would have been members without it."""
    accepted = list(map(entry_of, with_model.members))
    kept = EntryIndex(accepted)
    return accepted, [entry_of(one) for one in alone.members if not kept.match(one)]


def record(draft: Draft, accepted: Sequence[Entry], rejected: Sequence[Entry]) -> None:
    """These take the place of any model's earlier decisions."""
    withdraw(draft)
    fresh = Draft(by_people(draft.base), draft.model)
    is_decided = fresh.base.index.match
    yes = fresh.decide(filterfalse(is_decided, accepted), "accepted")
    no = fresh.decide(filterfalse(is_decided, rejected), "rejected")
    for entry in (*yes, *no):
        draft.put(entry)
    draft.description = f"{draft.model} accepted {counted(len(yes), 'name')} and rejected {len(no):,}"


def withdraw(draft: Draft) -> None:
    for entry in draft.base.model_decisions:
        draft.drop(entry)
    draft.description = f"Took back {counted(len(draft.base.model_decisions), 'decision')} of a model"


def by_people(contents: Contents) -> Contents:
    return contents.with_entries({entry.id: None for entry in contents.model_decisions})
