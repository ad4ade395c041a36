"""The part of the API that finds names and sets, and ranks and explains what is undecided."""

from itertools import islice
from typing import Annotated

from fastapi import APIRouter, HTTPException, Query

from suchlike.dictionary.lookup import Lookup
from suchlike.dictionary.review import seed_reports
from suchlike.expansion.errors import QueryError
from suchlike.expansion.evidence import Evidence
from suchlike.web import schemas
from suchlike.web.schemas import (
    CandidateView,
    EvidenceRequest,
    ExpandRequest,
    Expansion,
    SeedView,
)
from suchlike.web.typed_names import typed_names
from suchlike.web.workspace import CurrentWorkspace

_MOST_NAMES = 2_000
_MOST_SEEDS = 200
_COMPLETIONS = 8

router = APIRouter(tags=["ranking"])


@router.get("/suggest")
def suggest(workspace: CurrentWorkspace, prefix: Annotated[str, Query(max_length=1000)]) -> tuple[str, ...]:
    """Known names that start with the prefix, best known first."""
    return workspace.library.suggest(prefix, _COMPLETIONS)


@router.post("/names")
def names(workspace: CurrentWorkspace, body: schemas.NamesRequest) -> list[schemas.TypedName]:
    """The names in typed or pasted lines, and near spellings of the first few that the library lacks."""
    return typed_names(body.lines, Lookup.of(workspace.library))


@router.get("/sets")
def sets(
    workspace: CurrentWorkspace, words: str = "", top: Annotated[int, Query(ge=1, le=1000)] = 100
) -> list[schemas.SetView]:
    """The library's chief sets, or those with the words in their name."""
    views = map(schemas.SetView.model_validate, workspace.library.sets(words, top=top))
    return [view.model_copy(update={"origin": workspace.reword(view.origin)}) for view in views]


@router.post("/expand")
def expand(workspace: CurrentWorkspace, query: ExpandRequest) -> Expansion:
    """The undecided candidates. Where no seed is known, `problem` says so and `seeds` offer spellings."""
    contents = workspace.contents(query)
    try:
        offered, problem = workspace.review(query, contents), None
    except QueryError as error:
        offered, problem = None, workspace.reword(str(error))
    stored = islice(contents.index.with_status("seed"), _MOST_SEEDS)
    seeds = [*stored, *(entry for entry in workspace.unsaved(query) if entry.status == "seed")]
    views = [
        SeedView(id=entry.id or None, entry=entry, seed=seed, remark=seed.remark())
        for entry, seed in zip(seeds, seed_reports(workspace.library, seeds, offered), strict=True)
    ]
    about = None if query.dictionary is None else workspace.summary(query.dictionary)
    if offered is None:
        return Expansion(seeds=views, dictionary=about, problem=problem)
    workspace.remember(offered)
    return Expansion(
        id=offered.id,
        seeds=views,
        dictionary=about,
        label=offered.result.label,
        readings=offered.result.readings,
        notes=tuple(map(workspace.reword, offered.notes)),
        set_size=len(offered.members),
        candidates=list(map(CandidateView.model_validate, offered.ranking)),
        question=CandidateView.model_validate(offered.question) if offered.question else None,
        has_set_question=any(one.teaches_most for one in offered.result.set_questions),
    )


@router.post("/whole-set")
def whole_set(workspace: CurrentWorkspace, request: schemas.WholeSetRequest) -> schemas.WholeSetView | None:
    """What is undecided of a set, for one answer to it all."""
    offered = workspace.review(request.query, workspace.contents(request.query))
    whole = offered.set_question if request.key is None else offered.whole_set(request.key)
    if whole is None:
        return None
    workspace.remember(whole)
    size = len(whole.members)
    names = [member.name for member in whole.members[:: size // _MOST_NAMES + 1]]
    return schemas.WholeSetView(
        id=whole.id, key=whole.key, title=whole.title, page=whole.evidence.page, size=size, names=names
    )


@router.post("/evidence")
def evidence(workspace: CurrentWorkspace, request: EvidenceRequest) -> tuple[Evidence, ...]:
    """The strongest lists and paths behind one of a query's candidates."""
    query, wanted = request.query, request.candidate
    candidate = workspace.review(query, workspace.contents(query)).find(wanted.name, wanted.iri)
    if candidate is None:
        raise HTTPException(404, f"“{wanted.name}” is no longer among the candidates.")
    return candidate.evidence
