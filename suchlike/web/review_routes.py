"""The part of the API that keeps dictionaries, and ranks and explains what is undecided."""

from itertools import islice
from typing import Annotated
from urllib.parse import quote

from fastapi import APIRouter, HTTPException, Query, Response

from suchlike.dictionary.changes import Change
from suchlike.dictionary.editing import Dictionary
from suchlike.dictionary.entries import DictionaryError, Entry
from suchlike.dictionary.exports import find_format
from suchlike.dictionary.lookup import Lookup
from suchlike.dictionary.review import seed_reports
from suchlike.expansion.errors import QueryError
from suchlike.expansion.evidence import Evidence
from suchlike.expansion.graphs.iris import is_iri
from suchlike.expansion.names import name_key
from suchlike.web import schemas
from suchlike.web.schemas import (
    CandidateView,
    ChangeView,
    DictionarySummary,
    EvidenceRequest,
    ExpandRequest,
    Expansion,
    SeedView,
)
from suchlike.web.typed_names import names_in
from suchlike.web.workspace import SUFFIX, CurrentWorkspace

_MOST_NAMES = 2_000
_MOST_SEEDS = 200
_MOST_SPELT = 20

dictionaries = APIRouter(prefix="/dictionaries", tags=["dictionaries"])
# An edit answers with its change, or null if it made none.
_Edited = ChangeView | None
ranking = APIRouter(tags=["ranking"])


def _summary(name: str, dictionary: Dictionary) -> DictionarySummary:
    try:
        contents = dictionary.read()
    except DictionaryError as error:
        return DictionarySummary(name=name, label=name, problem=str(error))
    counts = contents.counts
    return DictionarySummary(
        name=name,
        label=contents.label,
        members=counts["seed"] + counts["accepted"],
        rejected=counts["rejected"],
        skipped=counts["skipped"],
        by_model=counts["model"],
        reading=contents.reading or None,
        siblings=[path.removesuffix(SUFFIX) for path in contents.siblings],
        latest=ChangeView.model_validate(contents.history[-1]) if contents.history else None,
    )


@dictionaries.get("")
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
        return (
            2 * held > len(names) or name_key(summary.label) == name_key(label) or summary.reading == reading
        )

    summaries = [_summary(name, workspace.dictionary(name)) for name in workspace.names()]
    for summary in summaries:
        summary.problem = summary.problem and workspace.reword(summary.problem)
    return list(filter(is_alike, summaries)) if label or reading or holding else summaries


@dictionaries.post("", status_code=201)
def new(workspace: CurrentWorkspace, body: schemas.NewDictionaryRequest) -> DictionarySummary:
    name = workspace.new_dictionary(body.label, list(map(workspace.typed, body.seeds)), body.reading)
    return _summary(name, workspace.dictionary(name))


@dictionaries.get("/{name}")
def show(workspace: CurrentWorkspace, name: str) -> schemas.DictionaryView:
    dictionary = workspace.dictionary(name)
    return schemas.DictionaryView(entries=dictionary.entries, **dict(_summary(name, dictionary)))


@dictionaries.delete("/{name}", status_code=204)
def delete(workspace: CurrentWorkspace, name: str) -> None:
    workspace.dictionary(name).delete()


@dictionaries.patch("/{name}", response_model=_Edited)
def relabel(workspace: CurrentWorkspace, name: str, body: schemas.LabelRequest) -> Change | None:
    return workspace.dictionary(name).relabel(body.label)


@dictionaries.put("/{name}/reading", response_model=_Edited)
def choose_reading(workspace: CurrentWorkspace, name: str, body: schemas.ReadingRequest) -> Change | None:
    return workspace.dictionary(name).choose_reading(body.key)


@dictionaries.put("/{name}/siblings/{other}", response_model=_Edited)
def rule_out(workspace: CurrentWorkspace, name: str, other: str) -> Change | None:
    return workspace.dictionary(name).rule_out([workspace.dictionary(other)])


@dictionaries.delete("/{name}/siblings/{other}", response_model=_Edited)
def stop_ruling_out(workspace: CurrentWorkspace, name: str, other: str) -> Change | None:
    """The other dictionary need not exist any more."""
    return workspace.dictionary(name).rule_out([workspace.folder / f"{other}{SUFFIX}"], remove=True)


@dictionaries.post("/{name}/decisions", response_model=_Edited)
def decide(workspace: CurrentWorkspace, name: str, body: schemas.DecisionRequest) -> Change | None:
    """Accept, reject or skip names, or make them seeds."""
    dictionary, query = workspace.dictionary(name), body.query.model_copy(update={"dictionary": name})
    names = [*map(dictionary.entry, body.entries), *workspace.picked(query, body)]
    is_wholesale = body.above_cut or body.whole_set is not None
    return dictionary.decide(names, body.status, only_undecided=is_wholesale and not body.names)


@dictionaries.post("/{name}/undo", response_model=_Edited)
def undo(workspace: CurrentWorkspace, name: str, body: schemas.UndoRequest) -> Change | None:
    return workspace.dictionary(name).undo(body.change)


@dictionaries.get("/{name}/export", response_class=Response)
def export(
    workspace: CurrentWorkspace, name: str, format: str = "txt", without_flagged: bool = False
) -> Response:
    form = find_format(format)
    disposition = f"attachment; filename*=UTF-8''{quote(name + form.suffix, safe='')}"
    dictionary = workspace.dictionary(name)
    text = dictionary.export(format, without_flagged=without_flagged and workspace.findings(dictionary))
    content = text.encode(form.encoding)
    return Response(content, media_type=form.media_type, headers={"Content-Disposition": disposition})


@ranking.get("/suggest")
def suggest(workspace: CurrentWorkspace, prefix: Annotated[str, Query(max_length=1000)]) -> tuple[str, ...]:
    """Known names that start with the prefix, best known first."""
    return workspace.library.suggest(prefix, 8)


@ranking.post("/names")
def names(workspace: CurrentWorkspace, body: schemas.NamesRequest) -> list[schemas.TypedName]:
    """The names in typed or pasted lines, and near spellings of the first few that the library lacks."""
    lookup = Lookup.of(workspace.library)

    def is_known(name: str) -> bool:
        return lookup.term(Entry(name, iri=name if is_iri(name) else None)) is not None

    found = names_in(body.lines, is_known)
    unknown = tuple(name for name in found if not is_known(name))
    doubts = dict.fromkeys(unknown, tuple[str, ...]())
    for seed in lookup.seeds(unknown[:_MOST_SPELT]):
        doubts[seed.text] = seed.suggestions
        if seed.status != "missing":
            del doubts[seed.text]
    return [
        schemas.TypedName(name=name, is_known=name not in doubts, suggestions=doubts.get(name, ()))
        for name in found
    ]


@ranking.get("/sets")
def sets(
    workspace: CurrentWorkspace, words: str = "", top: Annotated[int, Query(ge=1, le=1000)] = 100
) -> list[schemas.SetView]:
    """The library's chief sets, or those with the words in their name."""
    views = map(schemas.SetView.model_validate, workspace.library.sets(words, top=top))
    return [view.model_copy(update={"origin": workspace.reword(view.origin)}) for view in views]


@ranking.post("/expand")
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
    about = (
        None
        if query.dictionary is None
        else _summary(query.dictionary, workspace.dictionary(query.dictionary))
    )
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


@ranking.post("/whole-set")
def whole_set(workspace: CurrentWorkspace, request: schemas.WholeSetRequest) -> schemas.WholeSetView | None:
    """What is undecided of a set, for one answer to it all."""
    offered = workspace.review(request.query, workspace.contents(request.query))
    if (whole := offered.set_question if request.key is None else offered.whole_set(request.key)) is None:
        return None
    workspace.remember(whole)
    size = len(whole.members)
    names = [member.name for member in whole.members[:: size // _MOST_NAMES + 1]]
    return schemas.WholeSetView(
        id=whole.id, key=whole.key, title=whole.title, page=whole.evidence.page, size=size, names=names
    )


@ranking.post("/evidence")
def evidence(workspace: CurrentWorkspace, request: EvidenceRequest) -> tuple[Evidence, ...]:
    """The strongest lists and paths behind one of a query's candidates."""
    query, wanted = request.query, request.candidate
    if (
        candidate := workspace.review(query, workspace.contents(query)).find(wanted.name, wanted.iri)
    ) is None:
        raise HTTPException(404, f"“{wanted.name}” is no longer among the candidates.")
    return candidate.evidence
