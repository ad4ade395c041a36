"""The part of the API that ranks and explains."""

from typing import Annotated

from fastapi import APIRouter, HTTPException
from fastapi import Query as Parameter

from suchlike.dictionary.review import seed_reports
from suchlike.expansion.errors import QueryError
from suchlike.expansion.evidence import Evidence
from suchlike.web.dictionary_routes import summary
from suchlike.web.shapes import EvidenceRequest, Expansion, Query, Row, SeedView
from suchlike.web.workspace import Here

router = APIRouter(tags=["ranking"])


@router.get("/suggest")
def suggest(here: Here, prefix: Annotated[str, Parameter(max_length=1000)]) -> tuple[str, ...]:
    """Known names that start with the prefix, best known first."""
    return here.library.suggest(prefix, 8)


@router.post("/expand")
def expand(here: Here, query: Query) -> Expansion:
    """The undecided candidates. Where no seed is known, `problem` says so and `seeds` offer spellings."""
    entries = here.entries(query)
    try:
        offered, problem = here.review(query, entries), None
    except QueryError as error:
        offered, problem = None, str(error)
    seeds = [entry for entry in entries if entry.status == "seed"]
    views = [
        SeedView(id=entry.id or None, entry=entry, seed=seed, remark=seed.remark())
        for entry, seed in zip(seeds, seed_reports(here.library, seeds, offered), strict=True)
    ]
    about = None if query.dictionary is None else summary(query.dictionary, here.dictionary(query.dictionary))
    if offered is None:
        return Expansion(seeds=views, dictionary=about, problem=problem)
    here.remember(offered)
    return Expansion(
        id=offered.id,
        seeds=views,
        dictionary=about,
        label=offered.result.label,
        readings=offered.result.readings,
        notes=offered.notes,
        set_size=len(offered.members),
        candidates=list(map(Row.model_validate, offered.ranking)),
        question=Row.model_validate(offered.question) if offered.question else None,
    )


@router.post("/evidence")
def evidence(here: Here, request: EvidenceRequest) -> tuple[Evidence, ...]:
    """The strongest lists and paths behind one of a query's candidates."""
    query, wanted = request.query, request.candidate
    if (candidate := here.review(query, here.entries(query)).find(wanted.name, wanted.iri)) is None:
        raise HTTPException(404, f"“{wanted.name}” is no longer among the candidates.")
    return candidate.evidence
