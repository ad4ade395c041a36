"""What several `dict` commands share: the file, and a dialogue of single keys."""

import sys
from pathlib import Path
from typing import Annotated

import typer

import suchlike
from suchlike.dictionary.changes import Change
from suchlike.dictionary.entries import ConflictError
from suchlike.plain_text import printable

FileArgument = Annotated[Path, typer.Argument(metavar="FILE", help="The dictionary.")]


def say(line: str, colour: str | None = None, dim: bool | None = None) -> None:
    typer.secho(printable(line), fg=colour, dim=dim)


def read_key(keys: str) -> str:
    """Waits for one of these. The end of the input means quit."""
    while True:
        try:
            key = (typer.getchar() if sys.stdin.isatty() else sys.stdin.read(1)).lower() or "q"
        except EOFError:
            return "q"
        if key in set(keys):
            return key


def undo_own(dictionary: suchlike.Dictionary, own: list[Change]) -> None:
    if not own:
        say("No answer of this review is left to undo. For earlier ones, use `suchlike dict undo`.")
        return
    try:
        say(f"Undone: {dictionary.undo(own[-1].id).description}.")
    except suchlike.SuchlikeError as error:
        say(str(error), "red")
        # After a failure that may pass, such as a full disk, the next undo means the same answer.
        if not isinstance(error, ConflictError):
            return
    own.pop()
