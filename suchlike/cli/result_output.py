"""A result as text: candidates to standard output, what there is to say about them to standard error."""

import csv
import json
import sys
from typing import Literal

from suchlike.cli.common import report, table_lines
from suchlike.plain_text import counted, printable, spreadsheet_cell
from suchlike.results import Candidate, Result

ResultFormat = Literal["table", "txt", "csv", "json", "jsonl"]

_ALIASES_IN_A_TABLE = 3
_EVIDENCE_IN_A_TABLE = 3
_MOST_PATHS = 10


def print_result(result: Result, shown: list[Candidate], output_format: ResultFormat, explain: bool) -> None:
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
        print(*table_lines([("weight", "meta path"), *paths], right=[0]), sep="\n")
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
    """The strongest pieces, and always the strongest of each source."""
    evidence = candidate.evidence
    leading = {piece.source: piece for piece in reversed(evidence)}.values()
    shown = [piece for rank, piece in enumerate(evidence) if rank < _EVIDENCE_IN_A_TABLE or piece in leading]
    lines = [printable(f"     {piece.share:4.0%} {piece.source:5}  {piece.text}") for piece in shown]
    if len(leading) > 1:
        lines.append(
            f"     in all: {', '.join(f'{piece.source} {piece.source_share:.0%}' for piece in leading)}"
        )
    return lines


def report_result(result: Result, explain: bool) -> None:
    for seed in (*result.seeds, *result.excluded):
        if remark := seed.remark(explain):
            report(remark)
    size = counted(len(result.members), "member")
    summary = f"{result.label}: {size}" if result.label else size
    quality = "" if result.quality is None else f"; Q = {result.quality:.3f}"
    more = " To see what lies below the cut, add --top 20." if result.ranking and not result.members else ""
    report(f"{summary} besides the seeds{quality}.{more}", *result.notes)
    if result.readings:
        report("The seeds can be read in several ways; choose one with --reading N:")
        rows = [
            (
                f"  {number}",
                f"{reading.probability:.0%}",
                reading.label,
                f"such as {', '.join(reading.examples)}",
            )
            for number, reading in enumerate(result.readings, 1)
        ]
        report(*table_lines(rows, right=[1]))
    if explain and result.questions:
        report(f"Least sure of: {', '.join(candidate.name for candidate in result.questions[:3])}.")
    if explain and result.best_seed:
        report(f"If it belongs, “{result.best_seed.name}” would be the most useful extra seed.")
