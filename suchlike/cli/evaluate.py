"""The evaluate command."""

import json
from dataclasses import asdict
from pathlib import Path
from typing import Annotated, Literal

import typer

import suchlike
from suchlike.cli.common import LibraryOption, MethodSettings, print_table, progress_bar, report
from suchlike.cli.expand import SourceOption
from suchlike.plain_text import counted

_TITLES = {
    "map": "MAP",
    "f1": "set F1",
    "p10": "p@10",
    "p30": "p@30",
    "p60": "p@60",
    "p90": "p@90",
    "paper_map": "paper MAP",
}
_LONGEST_NAME = 40


def evaluate(
    gold: Annotated[
        Path, typer.Argument(metavar="GOLD", help="JSON Lines: a class's name, members and queries.")
    ],
    library: LibraryOption = None,
    methods: Annotated[
        list[str] | None,
        typer.Option(
            "--method", "-m", metavar="NAME", help="Repeat, or use commas, to compare. Default: auto."
        ),
    ] = None,
    settings: MethodSettings = None,
    source: SourceOption = None,
    output_format: Annotated[Literal["table", "json"], typer.Option("--format", "-f")] = "table",
) -> None:
    """Score methods on classes whose members are known.

    \b
    Example:
      suchlike evaluate gold.jsonl --method auto --method bipartite
    """
    names = list(dict.fromkeys(name.strip() for given in methods or ["auto"] for name in given.split(",")))
    options = suchlike.Options.parse(settings or ())
    with progress_bar() as progress:
        scored = suchlike.Library(library).evaluate(
            gold, names, source=source, options=options, progress=progress
        )
    by_class = {method: scored.by_class(method) for method in names}
    if output_format == "json":
        whole = {
            method: {
                "mean": asdict(scored.mean(method)),
                "classes": {name: asdict(scores) for name, scores in by_class[method].items()},
            }
            for method in names
        }
        print(json.dumps(whole, indent=2, ensure_ascii=False))
    else:
        entries = [(name, method, by_class[method][name]) for name in by_class[names[0]] for method in names]
        entries += [("mean", method, scored.mean(method)) for method in names]
        rows = []
        for name, method, scores in entries:
            figures = (f"{getattr(scores, key):.3f}" for key in _TITLES)
            rows.append((name[:_LONGEST_NAME] if method == names[0] else "", method, *figures))
        print_table([("class", "method", *_TITLES.values()), *rows], right=range(2, 2 + len(_TITLES)))
    for method, errors in scored.unanswered.items():
        if errors:
            report(
                f"{method} scored zero on {counted(len(errors), 'unanswered query', 'unanswered queries')}."
            )
            report(f"The first: {errors[0]}")
