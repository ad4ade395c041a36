"""The review in a terminal: one key per answer."""

from __future__ import annotations

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

import suchlike
from suchlike.cli.common import LibraryOption, progress_bar, report
from suchlike.cli.dictionary.common import FileArgument, read_key, say, undo_own
from suchlike.cli.model import AboutOption, ModelOption, ModelUrlOption, RequestsOption, open_model
from suchlike.language_model.settings import DEFAULT_REQUESTS
from suchlike.plain_text import counted, printable

if TYPE_CHECKING:
    from suchlike.candidates import WholeSet
    from suchlike.dictionary.changes import Change
    from suchlike.dictionary.entries import Status
    from suchlike.dictionary.review import Review
    from suchlike.expansion.evidence import Evidence

_ANSWERS: dict[str, Status] = {"y": "accepted", "n": "rejected", "s": "skipped"}
_SET_ANSWERS: dict[str, Status] = {"+": "accepted", "-": "rejected"}
_EVIDENCE_SHOWN = 3
_NEIGHBOURS = 4
_NAMES_SHOWN = 12


def review(
    file: FileArgument,
    library: LibraryOption = None,
    siblings: Annotated[
        list[Path] | None,
        typer.Option(
            "--sibling", metavar="FILE", help="A dictionary to rule out in this review. Repeatable."
        ),
    ] = None,
    model: ModelOption = None,
    model_url: ModelUrlOption = None,
    model_requests: RequestsOption = DEFAULT_REQUESTS,
    about: AboutOption = None,
) -> None:
    """Answer yes or no to one candidate after another, the most telling first.

    Each answer is saved at once, and the rest are ranked again. Keys may also be piped in.
    A whole set is asked about too when that teaches more, or when you press w.
    With --model, a language model decides first, and you go on with what it left.

    \b
    Example:
      suchlike dict review tools.dict --sibling shops.dict
    """
    dictionary = suchlike.Dictionary(file, suchlike.Library(library))
    others = [suchlike.Dictionary(path) for path in siblings or ()]
    if reviewer := open_model(model, model_url, model_requests, about):
        with progress_bar() as progress:
            reviewed = dictionary.ask_model(reviewer, about=about or "", siblings=others, progress=progress)
        report(*reviewed.lines())
        if dictionary.model_decisions:
            report(f"To go through its decisions: suchlike dict confirm {file}")
    own: list[Change] = []
    shown: set[str] = set()
    offered = dictionary.review(others)
    if unknown := [entry.name for entry in offered.unknown]:
        report(f"Not in the library, and so no help in ranking: {_some(unknown)}.")
    report(*offered.notes)
    while offered.question or own:
        _ask(dictionary, offered)
        key, whole = _read_answer(offered, shown)
        if key == "q":
            break
        if key == "u":
            undo_own(dictionary, own)
        elif change := _answer(dictionary, offered, key, whole):
            own.append(change)
            say(f"{change.description}.", "green" if key in "ya+" else None)
        offered = dictionary.review(others)
    else:
        say("There is nothing new to review.")
    report(
        f"{file} has {counted(dictionary.read().member_count, 'member')}. Next: suchlike dict export {file}"
    )


def _read_answer(offered: Review, shown: set[str]) -> tuple[str, WholeSet | None]:
    """The key, and the set that was on show when it was pressed. `w` only shows the next set.

    A set that has been `shown` and passed over comes again only with `w`.
    """
    whole = offered.set_question
    if whole and whole.key in shown:
        whole = None
    while True:
        if whole:
            shown.add(whole.key)
            _ask_about(whole)
        key = read_key("ynsawuq+-" if whole else "ynsawuq")
        if key != "w":
            return key, whole
        keys = offered.set_keys
        start = keys.index(whole.key) + 1 if whole else 0
        others = map(offered.whole_set, keys[start:] + keys[:start])
        if not (whole := next((other for other in others if other.members), None)):
            say("No set is left to be answered as a whole.")


def _ask_about(whole: WholeSet) -> None:
    count = f"{len(whole.members):,}"
    typer.secho(printable(f"Or all {count} in “{whole.title}”?"), bold=True)
    # From the likeliest to the least likely, so that a set of mixed kinds looks it.
    step = max((len(whole.members) - 1) / (_NAMES_SHOWN - 1), 1)
    places = range(min(_NAMES_SHOWN, len(whole.members)))
    shown = ", ".join(whole.members[round(place * step)].name for place in places)
    say(f"  {shown}, ..." if step > 1 else f"  {shown}")
    if whole.evidence.page:
        say(f"  on {whole.evidence.page}", dim=True)
    say(f"[+] accept all {count}  [-] reject all {count}  [w] another set", "cyan")


def _answer(
    dictionary: suchlike.Dictionary, offered: Review, key: str, whole: WholeSet | None
) -> Change | None:
    if whole and key in _SET_ANSWERS:
        return dictionary.decide_set(whole, _SET_ANSWERS[key])
    if key == "a":
        return dictionary.decide(offered.members, "accepted", only_undecided=True)
    return dictionary.decide(offered.question or (), _ANSWERS[key])


def _ask(dictionary: suchlike.Dictionary, offered: Review) -> None:
    question, waiting = offered.question, [candidate.name for candidate in offered.members]
    print()
    if question is None:
        say("There is nothing left to review.  [u]ndo  [q]uit")
        return
    state = f"{len(waiting):,} above the cut: {_some(waiting)}" if waiting else "nothing left above the cut"
    say(f"{dictionary.label}: {counted(dictionary.read().member_count, 'member')}; {state}", dim=True)
    also = f"  (also {_some(question.aliases)})" if question.aliases else ""
    side = "above" if question.in_set else "below"
    typer.secho(printable(question.name), bold=True, nl=False)
    say(f"{also}  {question.score:.2f}, {side} the cut")
    if question.iri:
        say(f"  <{question.iri}>", dim=True)
    for piece in question.evidence[:_EVIDENCE_SHOWN]:
        say(f"  {piece.text}")
        if piece.items:
            say(f"    {_neighbours(piece, (question.name, *question.aliases))}", dim=True)
    accept_all = f"[a]ccept all {len(waiting):,} above the cut  " if waiting else ""
    say(f"[y]es  [n]o  [s]kip  {accept_all}[w]hole sets  [u]ndo  [q]uit", "cyan")


def _neighbours(piece: Evidence, names: Sequence[str]) -> str:
    place = next((place for place, item in enumerate(piece.items) if item in names), 0)
    start = max(place - _NEIGHBOURS, 0)
    return " · ".join(piece.items[start : start + 2 * _NEIGHBOURS + 1])


def _some(names: Sequence[str]) -> str:
    return ", ".join(names[:_NAMES_SHOWN]) + ", ..." * (len(names) > _NAMES_SHOWN)
