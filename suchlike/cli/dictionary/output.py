"""The `dict` commands that put out what a dictionary holds."""

import sys
from pathlib import Path
from typing import Annotated

import typer

import suchlike
from suchlike.cli.common import LibraryOption, print_table, report
from suchlike.cli.dictionary.check import flagged_in
from suchlike.cli.dictionary.common import FileArgument
from suchlike.dictionary.entries import STATUSES
from suchlike.dictionary.exports import FORMATS
from suchlike.plain_text import counted, printable


def show(file: FileArgument) -> None:
    """Print every entry, with its status and where it came from.

    \b
    Example:
      suchlike dict show tools.dict
    """
    contents = suchlike.Dictionary(file).read()
    rows = [
        (one.id, one.status, one.model, one.name, ", ".join(one.aliases), one.iri or "", one.origin)
        for status in STATUSES
        for one in contents.index.with_status(status)
    ]
    columns = zip(("id", "status", "by model", "name", "also", "IRI", "from"), *rows, strict=True)
    print_table(zip(*(column for column in columns if any(column[1:])), strict=True))
    amounts = (
        counted(number, "seed") if status == "seed" else f"{number:,} {status}"
        for status in STATUSES
        if (number := contents.counts[status])
    )
    report(f"{contents.label}: {', '.join(amounts) or 'empty'}.")
    if contents.siblings:
        report(f"It rules out everything in {', '.join(contents.siblings)}.")
    if contents.reading:
        report(f"It keeps to one reading: see `suchlike dict reading {file}`.")


def diff(
    file: FileArgument,
    newer: Annotated[Path | None, typer.Argument(metavar="[NEWER]", help="Another dictionary.")] = None,
    library: LibraryOption = None,
) -> None:
    """Show how another dictionary differs, or else what the library would add.

    \b
    Examples:
      suchlike dict diff last-year.dict tools.dict
      suchlike dict diff tools.dict
    """
    if newer:
        lines = list(map(str, suchlike.Dictionary(file).diff(suchlike.Dictionary(newer))))
    else:
        dictionary = suchlike.Dictionary(file, suchlike.Library(library))
        offered, doubted = dictionary.review(), dictionary.unsupported_iris()
        lines = [f"+ {candidate.name} (undecided)" for candidate in offered.members]
        lines += [f"? {entry.name} (not in the library)" for entry in offered.unknown]
        lines += [f"! {entry.name} (nothing shows that it is <{entry.iri}>)" for entry in doubted]
        report(*offered.notes)
        if doubted:
            report(f"To change or remove an IRI marked !, see: suchlike dict iri {file} NAME")
    print("".join(f"{printable(line)}\n" for line in lines), end="", flush=True)
    report(f"{counted(len(lines), 'difference')}.")


def export(
    file: FileArgument,
    output_format: Annotated[
        str, typer.Option("--format", "-f", metavar="F", help=f"{', '.join(FORMATS)}.")
    ] = "txt",
    output: Annotated[
        Path | None, typer.Option("--output", "-o", metavar="FILE", help="Default: standard output.")
    ] = None,
    force: Annotated[bool, typer.Option("--force", help="Replace a file that is no earlier export.")] = False,
    without_flagged: Annotated[
        bool, typer.Option("--without-flagged", help="Leave out the entries and aliases that `check` flags.")
    ] = False,
    against: Annotated[
        list[Path] | None, typer.Option(metavar="PATH", help="For that, check against this, not the library.")
    ] = None,
    library: LibraryOption = None,
) -> None:
    """Write the seeds and accepted entries for another program.

    \b
    Example:
      suchlike dict export tools.dict --format spacy --output patterns.jsonl
    """
    if against and not without_flagged:
        raise typer.BadParameter("--against goes with --without-flagged.")
    dictionary = suchlike.Dictionary(file, suchlike.Library(library), report)
    findings = flagged_in(dictionary, against or []) if without_flagged else None
    text = dictionary.export(output_format, output, force=force, without_flagged=findings or False)
    if output:
        exported = dictionary.read().member_count - len(findings.flagged if findings else ())
        report(f"Exported {counted(exported, 'entry', 'entries')} to {output}.")
    else:
        sys.stdout.write(text)
