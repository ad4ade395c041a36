"""The expand command: candidates go to standard output, and remarks on them to standard error."""

from __future__ import annotations

import csv
import json
import sys
from contextlib import nullcontext
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, Literal

import typer

import suchlike
from suchlike.cli.common import (
    DemoOption,
    FirstRowOption,
    LibraryOption,
    MethodSettings,
    open_library,
    print_table,
    progress_bar,
    report,
    table_lines,
)
from suchlike.cli.crawl_options import with_crawl_options
from suchlike.cli.model import AboutOption, ModelOption, ModelUrlOption, RequestsOption, open_model
from suchlike.cli.sources import AcceptLossOption, print_add_report, print_crawl_report
from suchlike.expansion.evidence import SOURCES, Source
from suchlike.expansion.registry import METHODS, find_method
from suchlike.language_model.settings import DEFAULT_REQUESTS
from suchlike.plain_text import counted, printable, spreadsheet_cell

if TYPE_CHECKING:
    from suchlike.candidates import Candidate
    from suchlike.results import Result

SourceOption = Annotated[Source | None, typer.Option(help=f"Use only the {', or only the '.join(SOURCES)}.")]
ResultFormat = Literal["table", "txt", "csv", "json", "jsonl"]

_ALIASES_IN_A_TABLE = 3
_EVIDENCE_IN_A_TABLE = 3
_SOURCE_WIDTH = max(map(len, SOURCES))
_MOST_PATHS = 10
# A share that would be printed as 0%.
_NO_SHARE = 0.005


@with_crawl_options
def expand(
    seeds: Annotated[list[str] | None, typer.Argument(metavar="SEED...", help="Names or IRIs.")] = None,
    library: LibraryOption = None,
    demo: DemoOption = False,
    origins: Annotated[
        list[str] | None, typer.Option("--from", metavar="URL|PATH", help="Crawl or read this first.")
    ] = None,
    web: Annotated[
        bool, typer.Option("--web", help="Send the seeds to a search, and crawl its hits first.")
    ] = False,
    seed_file: Annotated[
        Path | None, typer.Option("--seeds", metavar="FILE", help="More seeds, one a line.")
    ] = None,
    first_row: FirstRowOption = None,
    exclude: Annotated[
        list[str] | None,
        typer.Option("--not", metavar="NAME", help="A name that does not belong. Repeatable."),
    ] = None,
    reading: Annotated[
        str | None,
        typer.Option(metavar="N|KEY", help="A rival reading, or a set's key, which needs no seeds."),
    ] = None,
    method: Annotated[
        str, typer.Option("--method", "-m", metavar="NAME", help=f"{', '.join(METHODS)}.")
    ] = "auto",
    settings: MethodSettings = None,
    source: SourceOption = None,
    top: Annotated[
        int | None,
        typer.Option("--top", "-n", min=1, metavar="N", help="Print N candidates, not the set as cut."),
    ] = None,
    explain: Annotated[bool, typer.Option("--explain", help="Show the lists and paths behind each.")] = False,
    output_format: Annotated[ResultFormat, typer.Option("--format", "-f")] = "table",
    model: ModelOption = None,
    model_url: ModelUrlOption = None,
    model_requests: RequestsOption = DEFAULT_REQUESTS,
    about: AboutOption = None,
    accept_loss: AcceptLossOption = False,
    *,
    crawling: dict[str, Any],
) -> None:
    """Print the rest of the seeds' kind.

    With --from or --web, the work is done in a temporary library unless --library is given.

    \b
    Examples:
      suchlike expand --demo Spain Italy Norway
      suchlike expand Bosch Makita DeWalt --not Ikea --explain
      suchlike expand Bosch Makita DeWalt --from https://example.org/brands
    """
    names, options = _gather_seeds(seeds, seed_file, first_row), suchlike.Options.parse(settings or ())
    meant = None if reading is None else _number_or_key(reading)
    if not (names or isinstance(meant, str)):
        raise suchlike.SuchlikeError("Give at least one seed, as in: suchlike expand Ohio Texas Oregon")
    find_method(method)
    reviewer = open_model(model, model_url, model_requests, about)
    is_temporary = (origins or web) and not (library or demo)
    chosen = suchlike.Library.temporary() if is_temporary else open_library(library, demo)
    urls = [origin for origin in origins or () if "://" in origin]
    if crawling["exclude"] and not (urls or web):
        raise suchlike.SuchlikeError("--exclude is for the links of a crawl. To rule out a name, use --not.")
    if paths := [origin for origin in origins or () if origin not in urls]:
        with progress_bar() as progress:
            added = chosen.add(paths, accept_loss=accept_loss, progress=progress)
        print_add_report(added)
    if urls or web:
        with progress_bar() as progress:
            crawled = chosen.crawl(
                urls, seeds=names, web=web, accept_loss=accept_loss, progress=progress, **crawling
            )
        print_crawl_report(crawled)
    with progress_bar() if reviewer else nullcontext() as progress:
        result = chosen.expand(
            names,
            exclude=exclude or (),
            method=method,
            source=source,
            top=top or 300,
            options=options,
            reading=meant,
            model=reviewer,
            about=about or "",
            progress=progress,
        )
    _print_result(result, result.ranking if top else result.members, output_format, explain)
    _report_result(result, explain)


def _gather_seeds(seeds: list[str] | None, file: Path | None, first_row: str | None) -> list[str]:
    names = list(seeds or ())
    if file:
        from suchlike.extraction.readers import read_names

        try:
            names += read_names(file, first_row, report)
        except suchlike.SuchlikeError as error:
            raise suchlike.SuchlikeError(f"{file}: {error}") from None
    return names


def _number_or_key(reading: str) -> int | str:
    from suchlike.expansion.graphs.set_keys import parse_key

    try:
        return reading if parse_key(reading) else int(reading)
    except ValueError:
        advice = "Give a reading's number, or a key from `suchlike sets`."
        raise typer.BadParameter(advice, param_hint="--reading") from None


def _print_result(result: Result, shown: list[Candidate], output_format: ResultFormat, explain: bool) -> None:
    if output_format == "json":
        print(json.dumps(result.to_dict(shown, explain), indent=2, ensure_ascii=False))
    elif output_format == "jsonl":
        for candidate in shown:
            print(json.dumps(candidate.to_dict(explain), ensure_ascii=False))
    elif output_format == "csv":
        _print_csv(shown, explain)
    elif output_format == "txt":
        for candidate in shown:
            print(printable(candidate.name), *(_evidence_lines(candidate) if explain else ()), sep="\n")
    elif shown:
        _print_table(result, shown, explain)
    sys.stdout.flush()


def _print_csv(shown: list[Candidate], explain: bool) -> None:
    writer = csv.writer(sys.stdout, lineterminator="\n")
    writer.writerow(["name", "score", "in_set", "aliases", "iri", *["evidence"] * explain])
    for candidate in shown:
        texts = [" | ".join(candidate.aliases), candidate.iri or ""]
        if explain:
            texts.append(" | ".join(piece.text for piece in candidate.evidence))
        name, in_set = spreadsheet_cell(candidate.name), str(candidate.in_set).lower()
        writer.writerow([name, f"{candidate.score:.6g}", in_set, *map(spreadsheet_cell, texts)])


def _print_table(result: Result, shown: list[Candidate], explain: bool) -> None:
    if explain and result.paths:
        paths = [(f"{weight:.3f}", path) for path, weight in result.paths[:_MOST_PATHS]]
        hidden = len(result.paths) - len(paths)
        print_table([("weight", "meta path"), *paths], right=[0])
        print(f"and {hidden} lighter ones\n" if hidden else "")
    digits = 3 if shown[0].score >= 0.1 else 5
    rows = [
        (
            rank,
            candidate.name,
            f"{candidate.score:.{digits}f}",
            ", ".join(candidate.aliases[:_ALIASES_IN_A_TABLE]),
        )
        for rank, candidate in enumerate(shown, 1)
    ]
    head = ("#", "name", "score", "also" if any(row[3] for row in rows) else "")
    header, *lines = table_lines([head, *rows], right=[0, 2])
    print(header)
    for position, (candidate, line) in enumerate(zip(shown, lines, strict=True)):
        if position == len(result.members):
            print("--- the set ends here ---")
        print(line, *(_evidence_lines(candidate) if explain else ()), sep="\n")


def _evidence_lines(candidate: Candidate) -> list[str]:
    """The strongest pieces, and the strongest of each source, unless they count for nothing."""
    evidence = [piece for rank, piece in enumerate(candidate.evidence) if not rank or piece.share > _NO_SHARE]
    leading = {piece.source: piece for piece in reversed(evidence)}.values()
    shown = [piece for rank, piece in enumerate(evidence) if rank < _EVIDENCE_IN_A_TABLE or piece in leading]
    lines = [
        printable(f"     {_percent(piece.share):>4} {piece.source:{_SOURCE_WIDTH}}  {piece.text}")
        for piece in shown
    ]
    if len(leading) > 1:
        shares = (f"{piece.source} {_percent(piece.source_share)}" for piece in leading)
        lines.append(f"     in all: {', '.join(shares)}")
    return lines


def _percent(share: float) -> str:
    return f"{share:.0%}" if share > _NO_SHARE else "<1%"


def _report_result(result: Result, explain: bool) -> None:
    for seed in (*result.seeds, *result.excluded):
        if remark := seed.remark(explain):
            report(remark)
    size = counted(len(result.members), "member")
    summary = f"{result.label}: {size}" if result.label else size
    quality = "" if result.quality is None else f"; Q = {result.quality:.3f}"
    more = " To see what lies below the cut, add --top 20." if result.ranking and not result.members else ""
    report(f"{summary}{' besides the seeds' * bool(result.seeds)}{quality}.{more}", *result.notes)
    if result.model:
        report(*result.model.lines())
    if result.readings:
        report("The seeds can be read in several ways; choose one with --reading N:")
        rows = [
            (
                f"  {number}",
                _percent(reading.probability),
                reading.title,
                f"such as {', '.join(reading.examples)} ({reading.size:,} in all)",
                reading.key if explain else "",
            )
            for number, reading in enumerate(result.readings, 1)
        ]
        report(*table_lines(rows, right=[1]))
    if explain and result.questions:
        report(f"Least sure of: {', '.join(candidate.name for candidate in result.questions[:3])}.")
    if explain and result.best_seed:
        report(f"If it belongs, “{result.best_seed.name}” would be the most useful extra seed.")
