"""The part of the API that finds, edits and merges a dictionary's entries."""

from itertools import islice
from typing import Annotated, Literal

from fastapi import APIRouter, Query

from suchlike.dictionary.changes import Change
from suchlike.dictionary.entries import MEMBER_STATUSES, STATUSES, DictionaryError, Status
from suchlike.expansion.linking.seed_report import Sense
from suchlike.expansion.names import name_key
from suchlike.web import schemas
from suchlike.web.schemas import ChangeView
from suchlike.web.workspace import CurrentWorkspace

router = APIRouter(prefix="/dictionaries/{name}/entries", tags=["dictionaries"])

_KINDS: dict[str | None, tuple[Status, ...]] = {
    "accepted": MEMBER_STATUSES,
    "rejected": ("rejected",),
    "skipped": ("skipped",),
}


@router.get("")
def find(
    workspace: CurrentWorkspace,
    name: str,
    kind: Literal["accepted", "rejected", "skipped", "model"] | None = None,
    words: str = "",
    named: str | None = None,
    limit: Annotated[int, Query(ge=1)] = 150,
) -> schemas.EntryPage:
    """The first entries of a kind with `words` in a name or alias; or all whose own name is `named`."""
    index = workspace.dictionary(name).read().index
    if named is not None:
        return schemas.EntryPage(entries=list(index.under("name", name_key(named))), has_more=False)
    fitting = index.search(words, *_KINDS.get(kind, STATUSES))
    found = list(islice((one for one in fitting if one.model or kind != "model"), limit + 1))
    return schemas.EntryPage(entries=found[:limit], has_more=len(found) > limit)


@router.patch("/{entry}", response_model=ChangeView | None)
def edit(workspace: CurrentWorkspace, name: str, entry: str, body: schemas.EditRequest) -> Change | None:
    dictionary = workspace.dictionary(name)
    if body.name is not None and body.model_fields_set <= {"name", "aliases"}:
        return dictionary.rename(entry, body.name, body.aliases)
    if body.aliases is not None:
        raise DictionaryError("`aliases` goes with `name` alone. Use `add_aliases` and `remove_aliases`.")
    changes = body.model_dump(include={"add_aliases", "remove_aliases", "iri", "no_iri", "merge_into"})
    return dictionary.edit(entry, new_name=body.name, seen=body.seen, **changes)


@router.get("/{entry}/senses")
def senses(workspace: CurrentWorkspace, name: str, entry: str) -> tuple[Sense, ...]:
    """The things in the graph that bear the entry's name."""
    return workspace.dictionary(name).senses(entry)


@router.post("/{entry}/merge", response_model=ChangeView | None)
def merge(workspace: CurrentWorkspace, name: str, entry: str, body: schemas.MergeRequest) -> Change | None:
    return workspace.dictionary(name).merge(entry, body.others)


@router.delete("/{entry}", response_model=ChangeView | None)
def remove(
    workspace: CurrentWorkspace, name: str, entry: str, seen: schemas.SeenEntry | None = None
) -> Change | None:
    """An entry that is no longer as it was seen is a conflict."""
    return workspace.dictionary(name).remove(entry, seen=seen)
