"""The part of the API that checks a dictionary against the library's text."""

from typing import Annotated

from fastapi import APIRouter, Query
from pydantic import BaseModel

from suchlike.dictionary.check.findings import Finding
from suchlike.web.workspace import CurrentWorkspace

router = APIRouter(prefix="/dictionaries", tags=["dictionaries"])


class FindingsView(BaseModel):
    summary: str
    notes: list[str]
    total: int
    entries: list[Finding]


@router.get("/{name}/check")
def check(
    workspace: CurrentWorkspace,
    name: str,
    offset: Annotated[int, Query(ge=0)] = 0,
    limit: Annotated[int, Query(ge=1)] = 200,
) -> FindingsView:
    """Each member's mentions: the flagged ones first, and then by frequency."""
    findings = workspace.findings(workspace.dictionary(name))
    return FindingsView(
        summary=workspace.reword(findings.summary),
        notes=[workspace.reword(str(skipped)) for skipped in findings.skipped],
        total=len(findings.entries),
        entries=list(findings.entries[offset : offset + limit]),
    )
