"""The part of the API that finds, edits and merges a dictionary's entries."""

from itertools import chain, islice
from typing import Annotated, Literal

from fastapi import APIRouter, Query

from suchlike.dictionary.changes import Change
from suchlike.dictionary.entries import DictionaryError, Entry, Status
from suchlike.expansion.linking.seeds import Sense
from suchlike.expansion.names import name_key
from suchlike.web import schemas
from suchlike.web.schemas import ChangeView
from suchlike.web.workspace import CurrentWorkspace

router = APIRouter(prefix="/dictionaries/{name}/entries", tags=["dictionaries"])

_ALL: tuple[Status, ...] = ("seed", "accepted", "rejected", "skipped")
_STATUSES = {"accepted": _ALL[:2], "rejected": _ALL[2:3], "skipped": _ALL[3:]}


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
    contents, key = workspace.dictionary(name).read(), name_key(named or words)
    exact = dict.fromkeys(contents.index.matches(Entry(key)))
    if named is not None:
        return schemas.EntryPage(entries=[one for one in exact if one.keys[0] == key], has_more=False)
    statuses = _STATUSES.get(kind or "", _ALL)
    others = (one for one in contents.index.with_status(*statuses) if key not in one.keys)
    fitting = chain(
        (one for one in exact if one.status in statuses),
        (one for one in others if key in "\n".join(one.keys)),
    )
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
