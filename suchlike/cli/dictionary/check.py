"""The command `dict check`."""

from __future__ import annotations

import json
from collections.abc import Iterator
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

import typer

import suchlike
from suchlike.cli.common import LibraryOption, progress_bar, report, table_lines
from suchlike.cli.dictionary.common import FileArgument
from suchlike.dictionary.changes import listing
from suchlike.plain_text import counted, printable

if TYPE_CHECKING:
    from suchlike.dictionary.check.findings import Finding, Findings


def check(
    file: FileArgument,
    paths: Annotated[
        list[Path] | None, typer.Argument(metavar="[PATH...]", help="Files or folders. Default: the library.")
    ] = None,
    samples: Annotated[int, typer.Option(min=0, metavar="N", help="Sentences to show for each entry.")] = 2,
    output_format: Annotated[Literal["table", "json"], typer.Option("--format", "-f")] = "table",
    library: LibraryOption = None,
) -> None:
    """Count each entry's mentions in text, and flag those that are mostly everyday words.

    \b
    Examples:
      suchlike dict check tools.dict
      suchlike dict check tools.dict reviews/ manual.pdf
    """
    findings = _checked(suchlike.Dictionary(file, suchlike.Library(library)), paths or [], samples)
    if output_format == "json":
        print(json.dumps(list(map(_record, findings.entries)), ensure_ascii=False, indent=2))
    else:
        _print(findings)
    report(findings.summary)
    if findings.flagged:
        against = "".join(f" --against {path}" for path in paths or ())
        report(f"To leave them out: suchlike dict export {file} --without-flagged{against}")
    if findings.failed:
        raise typer.Exit(1)


def flagged_in(dictionary: suchlike.Dictionary, paths: list[Path]) -> Findings:
    """For an export, which says what it leaves out."""
    findings = _checked(dictionary, paths, samples=0)
    entries = [finding.entry for finding in findings.flagged]
    report(f"Left out as mostly everyday words: {listing(entries)}." if entries else "No entry is flagged.")
    if aliases := sum(len(finding.flagged_aliases) for finding in findings.entries if not finding.flag):
        report(f"Left out {counted(aliases, 'flagged alias', 'flagged aliases')} of other entries.")
    return findings


def _checked(dictionary: suchlike.Dictionary, paths: list[Path], samples: int) -> Findings:
    with progress_bar() as progress:
        findings = dictionary.check(paths, samples=samples, progress=progress)
    report(*findings.skipped, *(f"Error: {problem}" for problem in findings.failed))
    return findings


def _record(finding: Finding) -> dict[str, object]:
    fields = asdict(finding)
    del fields["entry"]
    return {"id": finding.entry.id, "name": finding.entry.name, **fields}


def _print(findings: Findings) -> None:
    rows = [(f"{one.mentions:,}", "!" * bool(one.flag), one.entry.name) for one in findings.entries]
    header, *lines = table_lines([("mentions", " ", "entry"), *rows], right=[0])
    print(header)
    indent = " " * (header.index("entry") + 2)
    for line, finding in zip(lines, findings.entries, strict=True):
        print(line)
        for detail in _details(finding):
            print(indent + printable(detail))


def _details(finding: Finding) -> Iterator[str]:
    if finding.flag:
        yield f"Mostly an everyday word. {finding.flag}"
    for name, why in finding.flagged_aliases.items():
        yield f"The alias {name} is mostly an everyday word. {why}"
    if finding.mentions and len(finding.by_name) > 1:
        yield ", ".join(f"{count:,} as {name}" for name, count in finding.by_name.items())
    for sample in finding.samples:
        text, start, end = sample.sentence, sample.start, sample.end
        place = sample.origin if "://" in sample.origin else Path(sample.origin).name
        yield f"{text[:start]}[{text[start:end]}]{text[end:]}  ({place})"
