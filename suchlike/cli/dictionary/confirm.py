"""Going through a language model's decisions in a terminal."""

from __future__ import annotations

from typing import TYPE_CHECKING

import suchlike
from suchlike.cli.common import LibraryOption, report
from suchlike.cli.dictionary.common import FileArgument, read_key, say, undo_own
from suchlike.plain_text import counted

if TYPE_CHECKING:
    from suchlike.candidates import Candidate
    from suchlike.dictionary.changes import Change
    from suchlike.dictionary.entries import Entry

_EVIDENCE_SHOWN = 2


def confirm(file: FileArgument, library: LibraryOption = None) -> None:
    """Go through the decisions of a language model, starting where it differs most from the evidence.

    Each answer makes the decision yours. Keys may also be piped in.

    \b
    Example:
      suchlike dict confirm tools.dict
    """
    dictionary = suchlike.Dictionary(file, suchlike.Library(library))
    own: list[Change] = []
    left: set[str] = set()
    ranking = dictionary.review().result.ranking if dictionary.model_decisions else []
    index = dictionary.read().index
    ranked = {match.id: one for one in reversed(ranking) if (match := index.match(one))}
    while waiting := [one for one in dictionary.model_decisions if one.id not in left]:
        entry = max(waiting, key=lambda one: abs(one.is_member - _score(ranked.get(one.id))))
        _ask(entry, ranked.get(entry.id), len(waiting))
        key, change = read_key("ynsauq"), None
        if key == "q":
            break
        if key == "u":
            undo_own(dictionary, own)
        elif key == "s":
            left.add(entry.id)
        elif key == "a":
            change = dictionary.confirm_model([one.id for one in waiting])
        else:
            change = dictionary.decide(entry, "accepted" if key == "y" else "rejected")
        if change:
            own.append(change)
            say(f"{change.description}.")
    report(f"{file} has {counted(len(dictionary.model_decisions), 'decision')} of a model left.")


def _score(candidate: Candidate | None) -> float:
    return candidate.score if candidate else 0


def _ask(entry: Entry, candidate: Candidate | None, waiting: int) -> None:
    print()
    say(f"{entry.name}  {_score(candidate):.2f} by the evidence, {entry.status} by {entry.model}")
    reasons = [piece.text for piece in candidate.evidence] if candidate else [entry.origin]
    for line in reasons[:_EVIDENCE_SHOWN]:
        say(f"  {line}")
    say(f"Does it belong?  [y]es  [n]o  [s]kip  [a]gree with all {waiting:,}  [u]ndo  [q]uit", "cyan")
