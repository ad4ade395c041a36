"""The `dict` commands that start a dictionary, or make one change to it."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

import suchlike
from suchlike.cli.common import FirstRowOption, LibraryOption, print_table, report
from suchlike.cli.dictionary.common import FileArgument
from suchlike.dictionary.entries import Status
from suchlike.plain_text import counted

if TYPE_CHECKING:
    from suchlike.dictionary.changes import Change

NameArgument = Annotated[str, typer.Argument(metavar="NAME", help="An entry's name, alias, IRI or id.")]
NamesArgument = Annotated[list[str], typer.Argument(metavar="NAME...", help="Names, IRIs or ids.")]
AnswerArgument = Annotated[list[str] | None, typer.Argument(metavar="NAME...", help="Names, IRIs or ids.")]
SetOption = Annotated[
    str | None,
    typer.Option("--set", metavar="KEY", help="In place of names: all that is undecided of this set."),
]


def new(
    file: FileArgument,
    seeds: Annotated[list[str] | None, typer.Argument(metavar="SEED...", help="Names or IRIs.")] = None,
    terms: Annotated[
        Path | None, typer.Option(metavar="FILE", help="A list or table of names that are accepted already.")
    ] = None,
    first_row: FirstRowOption = None,
    key: Annotated[
        str | None,
        typer.Option("--set", metavar="KEY", help="One of `suchlike sets`, whose names are accepted."),
    ] = None,
    label: Annotated[str | None, typer.Option(help="What the entries are. Default: the file's name.")] = None,
    library: LibraryOption = None,
) -> None:
    """Start a dictionary from a few examples, from a list of terms, or from one of the library's sets.

    \b
    Example:
      suchlike dict new tools.dict Bosch Makita DeWalt --label Brand
    """
    made = suchlike.Dictionary.new(
        file,
        seeds or (),
        label=label,
        terms=terms,
        first_row=first_row,
        set=key,
        library=_library_if_any(library),
        notify=report,
    )
    report(f"Made {file} with {counted(len(made.entries), 'name')}. Next: suchlike dict review {file}")


def accept(
    file: FileArgument, names: AnswerArgument = None, key: SetOption = None, library: LibraryOption = None
) -> None:
    """Accept names, whether or not the library knows them.

    \b
    Example:
      suchlike dict accept tools.dict Hilti "Black & Decker"
    """
    _decide(file, names, key, library, "accepted")


def reject(
    file: FileArgument, names: AnswerArgument = None, key: SetOption = None, library: LibraryOption = None
) -> None:
    """Reject names. Their like sink in the ranking.

    \b
    Example:
      suchlike dict reject tools.dict Ikea
    """
    _decide(file, names, key, library, "rejected")


def _decide(
    file: Path, names: list[str] | None, key: str | None, library: Path | None, status: Status
) -> None:
    if bool(names) == (key is not None):
        raise typer.BadParameter("Give either some names, or --set KEY.")
    dictionary = suchlike.Dictionary(file, _library_if_any(library), report)
    _report(dictionary.decide(names or (), status) if key is None else dictionary.decide_set(key, status))


def rename(
    file: FileArgument, name: NameArgument, new_name: Annotated[str, typer.Argument(metavar="NEW")]
) -> None:
    """Change an entry's preferred name. The old one stays as an alias.

    \b
    Example:
      suchlike dict rename tools.dict Bosch "Robert Bosch"
    """
    _report(suchlike.Dictionary(file).rename(name, new_name))


def alias(
    file: FileArgument,
    name: NameArgument,
    aliases: Annotated[list[str], typer.Argument(metavar="ALIAS...")],
    remove: Annotated[bool, typer.Option("--remove", help="Take these aliases away.")] = False,
) -> None:
    """Give an entry more aliases.

    \b
    Example:
      suchlike dict alias tools.dict "Black & Decker" B&D
    """
    _report(suchlike.Dictionary(file).alias(name, aliases, remove=remove))


def iri(
    file: FileArgument,
    name: NameArgument,
    new_iri: Annotated[str | None, typer.Argument(metavar="[IRI]", help="The thing that it is.")] = None,
    none: Annotated[bool, typer.Option("--none", help="It is none of them: keep it a plain name.")] = False,
    library: LibraryOption = None,
) -> None:
    """Show which thing in a graph an entry is, and the others of its name; or change that.

    \b
    Examples:
      suchlike dict iri tools.dict Milwaukee
      suchlike dict iri tools.dict Milwaukee http://example.org/MilwaukeeTool
      suchlike dict iri tools.dict Milwaukee --none
    """
    dictionary = suchlike.Dictionary(file, _library_if_any(library))
    if new_iri is not None or none:
        _report(dictionary.edit(name, iri=new_iri, no_iri=none))
        return
    senses, entry = dictionary.senses(name), dictionary.entry(name)
    rows = {own: ("*", "", "", own) for own in entry.iris}
    for sense in senses:
        rows[sense.iri or ""] = ("*" * (sense.iri in rows), sense.name, sense.description, sense.iri or "")
    print_table(rows.values())
    held = "the IRI marked *" if entry.iris else "no IRI"
    report(f"{entry.name} has {held}, by choice." if entry.no_iri else f"{entry.name} has {held}.")


def reading(
    file: FileArgument,
    choice: Annotated[
        str | None, typer.Argument(metavar="[N]", help="A reading's number or key, or `all`.")
    ] = None,
    library: LibraryOption = None,
) -> None:
    """Show what the members could mean, or keep to one of those readings.

    \b
    Examples:
      suchlike dict reading planets.dict
      suchlike dict reading planets.dict 2
    """
    dictionary = suchlike.Dictionary(file, suchlike.Library(library))
    if choice == "all":
        _report(dictionary.choose_reading(None))
        return
    readings = dictionary.review().result.readings
    if choice is not None:
        numbers = {one.key: number for number, one in enumerate(readings, 1)}
        if choice not in numbers and not choice.isdecimal():
            raise typer.BadParameter(f"there is no reading {choice!r}. Leave it out to see them.")
        _report(dictionary.choose_reading(numbers.get(choice) or int(choice)))
        return
    chosen = dictionary.read().reading
    numbered = enumerate(readings, 1)
    print_table(("*" * (one.key == chosen), n, one.title, ", ".join(one.examples)) for n, one in numbered)
    report(f"{counted(len(readings), 'rival reading')}; {'one is' if chosen else 'none is'} chosen.")


def rule_out(
    file: FileArgument,
    others: Annotated[list[Path], typer.Argument(metavar="OTHER...", help="Other dictionaries.")],
    remove: Annotated[bool, typer.Option("--remove", help="Rule them out no longer.")] = False,
) -> None:
    """Take the members of other dictionaries as rejections, in every later review.

    \b
    Example:
      suchlike dict rule-out tools.dict shops.dict
    """
    _report(suchlike.Dictionary(file).rule_out(others, remove=remove))


def merge(
    file: FileArgument, name: NameArgument, others: Annotated[list[str], typer.Argument(metavar="OTHER...")]
) -> None:
    """Make other entries aliases of the first.

    \b
    Example:
      suchlike dict merge tools.dict DeWalt "De Walt"
    """
    _report(suchlike.Dictionary(file).merge(name, others))


def remove(file: FileArgument, names: NamesArgument) -> None:
    """Forget entries, so that they may be offered again.

    \b
    Example:
      suchlike dict remove tools.dict Hilti
    """
    _report(suchlike.Dictionary(file).remove(names))


def label(file: FileArgument, text: Annotated[str, typer.Argument(metavar="LABEL")]) -> None:
    """Change what the entries are called as a class.

    \b
    Example:
      suchlike dict label tools.dict "Tool brand"
    """
    _report(suchlike.Dictionary(file).relabel(text))


def undo(
    file: FileArgument,
    model_decisions: Annotated[
        bool, typer.Option("--model-decisions", help="Take back all that a language model decided, instead.")
    ] = False,
) -> None:
    """Take back the latest change.

    \b
    Example:
      suchlike dict undo tools.dict
    """
    if not model_decisions:
        report(f"Undone: {suchlike.Dictionary(file).undo().description}.")
    elif change := suchlike.Dictionary(file).undo_model():
        report(f"{change.description}.")
    else:
        report(f"{file} holds no decision of a model.")


def tidy(file: FileArgument) -> None:
    """Write the file afresh: in order, and with both sides of a merge in the place of git's markers.

    \b
    Example:
      suchlike dict tidy tools.dict
    """
    dictionary = suchlike.Dictionary(file)
    dictionary.tidy()
    report(f"{file} is in order, with {counted(len(dictionary.entries), 'entry', 'entries')}.")


def _library_if_any(path: Path | None) -> suchlike.Library | None:
    """Names can be decided with no library at all, but one that was asked for must be there."""
    from suchlike.store.manifest import MANIFEST

    library = suchlike.Library(path)
    return library if path or (library.path / MANIFEST).exists() else None


def _report(change: Change | None) -> None:
    report(f"{change.description}." if change else "Nothing changed.")
