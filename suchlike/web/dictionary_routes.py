"""The part of the API that keeps dictionaries. An edit answers with its change, or null if it made none."""

from collections import Counter
from urllib.parse import quote

from fastapi import APIRouter, Response

from suchlike.dictionary.changes import Change
from suchlike.dictionary.editing import Dictionary
from suchlike.dictionary.entries import DictionaryError
from suchlike.dictionary.exports import find_format
from suchlike.expansion.linking.seeds import Sense
from suchlike.web import shapes
from suchlike.web.shapes import ChangeView, Summary
from suchlike.web.workspace import SUFFIX, Here

router = APIRouter(prefix="/dictionaries", tags=["dictionaries"])


def summary(name: str, dictionary: Dictionary) -> Summary:
    try:
        contents = dictionary.read()
    except DictionaryError as error:
        return Summary(name=name, label=name, problem=str(error))
    counts = Counter(entry.status for entry in contents.entries)
    return Summary(
        name=name,
        label=contents.label,
        members=counts["seed"] + counts["accepted"],
        rejected=counts["rejected"],
        skipped=counts["skipped"],
        reading=contents.reading or None,
        siblings=[path.removesuffix(SUFFIX) for path in contents.siblings],
        latest=_view(contents.history[-1] if contents.history else None),
    )


@router.get("")
def list_dictionaries(here: Here) -> list[Summary]:
    return [summary(name, here.dictionary(name)) for name in here.names()]


@router.post("", status_code=201)
def new(here: Here, body: shapes.NewDictionary) -> Summary:
    name = here.new_dictionary(body.label, list(map(here.typed, body.seeds)))
    here.dictionary(name).choose_reading(body.reading)
    return summary(name, here.dictionary(name))


@router.get("/{name}")
def show(here: Here, name: str) -> shapes.DictionaryView:
    dictionary = here.dictionary(name)
    return shapes.DictionaryView(entries=dictionary.entries, **dict(summary(name, dictionary)))


@router.patch("/{name}")
def relabel(here: Here, name: str, body: shapes.Labelling) -> ChangeView | None:
    return _view(here.dictionary(name).relabel(body.label))


@router.put("/{name}/reading")
def choose_reading(here: Here, name: str, body: shapes.ReadingChoice) -> ChangeView | None:
    return _view(here.dictionary(name).choose_reading(body.key))


@router.put("/{name}/siblings/{other}")
def rule_out(here: Here, name: str, other: str) -> ChangeView | None:
    return _view(here.dictionary(name).rule_out([here.dictionary(other)]))


@router.delete("/{name}/siblings/{other}")
def stop_ruling_out(here: Here, name: str, other: str) -> ChangeView | None:
    """The other dictionary need not exist any more."""
    return _view(here.dictionary(name).rule_out([here.folder / f"{other}{SUFFIX}"], remove=True))


@router.post("/{name}/decisions")
def decide(here: Here, name: str, body: shapes.Decision) -> ChangeView | None:
    """Accept, reject or skip names, or make them seeds."""
    dictionary, query = here.dictionary(name), body.query.model_copy(update={"dictionary": name})
    names = [*map(dictionary.entry, body.entries), *here.picked(query, body)]
    return _view(dictionary.decide(names, body.status, only_undecided=body.above_cut and not body.names))


@router.post("/{name}/undo")
def undo(here: Here, name: str, body: shapes.Undoing) -> ChangeView | None:
    return _view(here.dictionary(name).undo(body.change))


@router.patch("/{name}/entries/{entry}")
def edit(here: Here, name: str, entry: str, body: shapes.EntryEdit) -> ChangeView | None:
    dictionary = here.dictionary(name)
    if body.name is not None and body.model_fields_set <= {"name", "aliases"}:
        return _view(dictionary.rename(entry, body.name, body.aliases))
    if body.aliases is not None:
        raise DictionaryError("`aliases` goes with `name` alone. Use `add_aliases` and `remove_aliases`.")
    changes = body.model_dump(include={"add_aliases", "remove_aliases", "iri", "no_iri"})
    return _view(dictionary.edit(entry, new_name=body.name, seen=body.seen, **changes))


@router.get("/{name}/entries/{entry}/senses")
def senses(here: Here, name: str, entry: str) -> tuple[Sense, ...]:
    """The things in the graph that bear the entry's name."""
    return here.dictionary(name).senses(entry)


@router.post("/{name}/entries/{entry}/merge")
def merge(here: Here, name: str, entry: str, body: shapes.Merger) -> ChangeView | None:
    return _view(here.dictionary(name).merge(entry, body.others))


@router.delete("/{name}/entries/{entry}")
def remove(here: Here, name: str, entry: str, seen: shapes.Seen | None = None) -> ChangeView | None:
    """An entry that is no longer as it was seen is a conflict."""
    return _view(here.dictionary(name).remove(entry, seen=seen))


@router.get("/{name}/export", response_class=Response)
def export(here: Here, name: str, format: str = "txt") -> Response:
    form = find_format(format)
    disposition = f"attachment; filename*=UTF-8''{quote(name + form.suffix, safe='')}"
    text = here.dictionary(name).export(format)
    return Response(text, media_type=form.media_type, headers={"Content-Disposition": disposition})


def _view(change: Change | None) -> ChangeView | None:
    return ChangeView.model_validate(change) if change else None
