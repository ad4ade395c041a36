"""The part of the API that keeps, checks and exports dictionaries."""

from typing import Annotated
from urllib.parse import quote

from fastapi import APIRouter, Query, Response

from suchlike.dictionary.changes import Change
from suchlike.dictionary.entries import Entry
from suchlike.dictionary.exports import find_format
from suchlike.expansion.names import name_key
from suchlike.web import schemas
from suchlike.web.schemas import (
    ChangeView,
    DictionarySummary,
)
from suchlike.web.workspace import SUFFIX, CurrentWorkspace

router = APIRouter(prefix="/dictionaries", tags=["dictionaries"])
# An edit answers with its change, or null if it made none.
_Edited = ChangeView | None


@router.get("")
def list_dictionaries(
    workspace: CurrentWorkspace,
    label: str = "",
    reading: str = "",
    holding: Annotated[list[str] | None, Query()] = None,
) -> list[DictionarySummary]:
    """All; or only those with this label or reading, or with most of the names in `holding` as members."""

    def is_alike(summary: DictionarySummary) -> bool:
        if summary.problem:
            return False
        index, names = workspace.dictionary(summary.name).read().index, holding or []
        held = sum(any(entry.is_member for entry in index.matches(Entry(name))) for name in names)
        is_namesake = name_key(summary.label) == name_key(label)
        return is_namesake or summary.reading == reading or 2 * held > len(names)

    summaries = list(map(workspace.summary, workspace.names()))
    return list(filter(is_alike, summaries)) if label or reading or holding else summaries


@router.post("", status_code=201)
def new(workspace: CurrentWorkspace, body: schemas.NewDictionaryRequest) -> DictionarySummary:
    name = workspace.new_dictionary(body.label, list(map(workspace.typed, body.seeds)), body.reading)
    return workspace.summary(name)


@router.get("/{name}")
def show(workspace: CurrentWorkspace, name: str) -> schemas.DictionaryView:
    return schemas.DictionaryView(entries=workspace.dictionary(name).entries, **dict(workspace.summary(name)))


@router.delete("/{name}", status_code=204)
def delete(workspace: CurrentWorkspace, name: str) -> None:
    workspace.dictionary(name).delete()


@router.patch("/{name}", response_model=_Edited)
def relabel(workspace: CurrentWorkspace, name: str, body: schemas.LabelRequest) -> Change | None:
    return workspace.dictionary(name).relabel(body.label)


@router.put("/{name}/reading", response_model=_Edited)
def choose_reading(workspace: CurrentWorkspace, name: str, body: schemas.ReadingRequest) -> Change | None:
    return workspace.dictionary(name).choose_reading(body.key)


@router.put("/{name}/siblings/{other}", response_model=_Edited)
def rule_out(workspace: CurrentWorkspace, name: str, other: str) -> Change | None:
    return workspace.dictionary(name).rule_out([workspace.dictionary(other)])


@router.delete("/{name}/siblings/{other}", response_model=_Edited)
def stop_ruling_out(workspace: CurrentWorkspace, name: str, other: str) -> Change | None:
    """The other dictionary need not exist any more."""
    return workspace.dictionary(name).rule_out([workspace.folder / f"{other}{SUFFIX}"], remove=True)


@router.post("/{name}/decisions", response_model=_Edited)
def decide(workspace: CurrentWorkspace, name: str, body: schemas.DecisionRequest) -> Change | None:
    """Accept, reject or skip names, or make them seeds."""
    dictionary, query = workspace.dictionary(name), body.query.model_copy(update={"dictionary": name})
    names = [*map(dictionary.entry, body.entries), *workspace.picked(query, body)]
    is_wholesale = body.above_cut or body.whole_set is not None
    return dictionary.decide(names, body.status, only_undecided=is_wholesale and not body.names)


@router.post("/{name}/undo", response_model=_Edited)
def undo(workspace: CurrentWorkspace, name: str, body: schemas.UndoRequest) -> Change | None:
    return workspace.dictionary(name).undo(body.change)


@router.get("/{name}/check")
def check(
    workspace: CurrentWorkspace,
    name: str,
    offset: Annotated[int, Query(ge=0)] = 0,
    limit: Annotated[int, Query(ge=1)] = 200,
) -> schemas.FindingsView:
    """Each member's mentions: the flagged ones first, and then by frequency."""
    findings = workspace.findings(workspace.dictionary(name))
    return schemas.FindingsView(
        summary=workspace.reword(findings.summary),
        notes=[workspace.reword(str(skipped)) for skipped in findings.skipped],
        total=len(findings.entries),
        entries=list(findings.entries[offset : offset + limit]),
    )


@router.get("/{name}/export", response_class=Response)
def export(
    workspace: CurrentWorkspace, name: str, format: str = "txt", without_flagged: bool = False
) -> Response:
    form = find_format(format)
    disposition = f"attachment; filename*=UTF-8''{quote(name + form.suffix, safe='')}"
    dictionary = workspace.dictionary(name)
    text = dictionary.export(format, without_flagged=without_flagged and workspace.findings(dictionary))
    content = text.encode(form.encoding)
    return Response(content, media_type=form.media_type, headers={"Content-Disposition": disposition})
