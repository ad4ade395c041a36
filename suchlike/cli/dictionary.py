"""The `dict` commands."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

import suchlike
from suchlike.cli.common import FirstRowOption, LibraryOption, print_table, report
from suchlike.cli.confirm import confirm
from suchlike.cli.dictionary_check import check
from suchlike.cli.dictionary_output import diff, export, show
from suchlike.cli.review import FileArgument, review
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

app = typer.Typer(no_args_is_help=True, rich_markup_mode=None)


@app.callback()
def _dictionary() -> None:
    """Build, review and export a dictionary.

    \b
    Example:
      suchlike dict new tools.dict Bosch Makita DeWalt
      suchlike dict review tools.dict
      suchlike dict export tools.dict --format spacy
    """


@app.command()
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


app.command()(review)
app.command()(confirm)
app.command()(check)


@app.command()
def accept(
    file: FileArgument, names: AnswerArgument = None, key: SetOption = None, library: LibraryOption = None
) -> None:
    """Accept names, whether or not the library knows them.

    \b
    Example:
      suchlike dict accept tools.dict Hilti "Black & Decker"
    """
    _decide(file, names, key, library, "accepted")


@app.command()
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
    _confirm(dictionary.decide(names or (), status) if key is None else dictionary.decide_set(key, status))


@app.command()
def rename(
    file: FileArgument, name: NameArgument, new_name: Annotated[str, typer.Argument(metavar="NEW")]
) -> None:
    """Change an entry's preferred name. The old one stays as an alias.

    \b
    Example:
      suchlike dict rename tools.dict Bosch "Robert Bosch"
    """
    _confirm(suchlike.Dictionary(file).rename(name, new_name))


@app.command()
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
    _confirm(suchlike.Dictionary(file).alias(name, aliases, remove=remove))


@app.command()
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
        _confirm(dictionary.edit(name, iri=new_iri, no_iri=none))
        return
    senses, entry = dictionary.senses(name), dictionary.entry(name)
    rows = {own: ("*", "", "", own) for own in entry.iris}
    for sense in senses:
        rows[sense.iri or ""] = ("*" * (sense.iri in rows), sense.name, sense.description, sense.iri or "")
    print_table(rows.values())
    report(
        f"{entry.name} has {'the IRI marked *' if entry.iris else 'no IRI'}{', by choice' * entry.no_iri}."
    )


@app.command()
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
        _confirm(dictionary.choose_reading(None))
        return
    readings = dictionary.review().result.readings
    if choice is not None:
        numbers = {one.key: number for number, one in enumerate(readings, 1)}
        if choice not in numbers and not choice.isdecimal():
            raise typer.BadParameter(f"there is no reading {choice!r}. Leave it out to see them.")
        _confirm(dictionary.choose_reading(numbers.get(choice) or int(choice)))
        return
    chosen = dictionary.read().reading
    numbered = enumerate(readings, 1)
    print_table(("*" * (one.key == chosen), n, one.label, ", ".join(one.examples)) for n, one in numbered)
    report(f"{counted(len(readings), 'rival reading')}; {'one is' if chosen else 'none is'} chosen.")


@app.command()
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
    _confirm(suchlike.Dictionary(file).rule_out(others, remove=remove))


@app.command()
def merge(
    file: FileArgument, name: NameArgument, others: Annotated[list[str], typer.Argument(metavar="OTHER...")]
) -> None:
    """Make other entries aliases of the first.

    \b
    Example:
      suchlike dict merge tools.dict DeWalt "De Walt"
    """
    _confirm(suchlike.Dictionary(file).merge(name, others))


@app.command()
def remove(file: FileArgument, names: NamesArgument) -> None:
    """Forget entries, so that they may be offered again.

    \b
    Example:
      suchlike dict remove tools.dict Hilti
    """
    _confirm(suchlike.Dictionary(file).remove(names))


@app.command()
def label(file: FileArgument, text: Annotated[str, typer.Argument(metavar="LABEL")]) -> None:
    """Change what the entries are called as a class.

    \b
    Example:
      suchlike dict label tools.dict "Tool brand"
    """
    _confirm(suchlike.Dictionary(file).relabel(text))


@app.command()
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


@app.command()
def tidy(file: FileArgument) -> None:
    """Write the file afresh: in order, and with both sides of a merge in the place of git's markers.

    \b
    Example:
      suchlike dict tidy tools.dict
    """
    (dictionary := suchlike.Dictionary(file)).tidy()
    report(f"{file} is in order, with {counted(len(dictionary.entries), 'entry', 'entries')}.")


app.command()(show)
app.command()(diff)
app.command()(export)


def _library_if_any(path: Path | None) -> suchlike.Library | None:
    """Names can be decided with no library at all, but one that was asked for must be there."""
    from suchlike.store.manifest import MANIFEST

    library = suchlike.Library(path)
    return library if path or (library.path / MANIFEST).exists() else None


def _confirm(change: Change | None) -> None:
    report(f"{change.description}." if change else "Nothing changed.")
