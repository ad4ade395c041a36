"""The sets command: what a library holds, before any seed is typed."""

import json
from typing import Annotated, Literal

import typer

from suchlike.cli.common import DemoOption, LibraryOption, open_library, print_table, report

_EXAMPLES_WIDTH = 60


def sets(
    words: Annotated[
        list[str] | None, typer.Argument(metavar="[WORDS]...", help="Words of a set's name.")
    ] = None,
    library: LibraryOption = None,
    demo: DemoOption = False,
    top: Annotated[int, typer.Option("--top", "-n", min=1, metavar="N", help="Print N sets at most.")] = 30,
    explain: Annotated[bool, typer.Option("--explain", help="Say where each set comes from.")] = False,
    output_format: Annotated[Literal["table", "json", "jsonl"], typer.Option("--format", "-f")] = "table",
) -> None:
    """Print the chief classes that the library holds, or those whose name has the words.

    \b
    Examples:
      suchlike sets
      suchlike sets spells
      suchlike expand --reading KEY
      suchlike dict new spells.dict --set KEY
    """
    wanted = " ".join(words or ())
    found = open_library(library, demo).sets(wanted, top=top)
    if output_format == "json":
        print(json.dumps([one.to_dict() for one in found], indent=2, ensure_ascii=False))
    elif output_format == "jsonl":
        for one in found:
            print(json.dumps(one.to_dict(), ensure_ascii=False))
    elif found:
        rows = [
            (one.key, f"{one.size:,}", one.name or "-", _some(one.examples), *[one.origin] * explain)
            for one in found
        ]
        print_table([("key", "size", "name", "such as", *["from"] * explain), *rows], right=[1])
    if found:
        report("Next: suchlike expand --reading KEY, or suchlike dict new FILE --set KEY")
    elif wanted:
        report(f"No set has “{wanted}” in its name. Try fewer words, or give examples to `suchlike expand`.")
    else:
        report("The library holds no sets. Add pages, tables or a graph with `suchlike add PATH`.")


def _some(examples: tuple[str, ...]) -> str:
    """As many whole names as fit, and at least one."""
    while len(examples) > 1 and len(", ".join(examples)) > _EXAMPLES_WIDTH:
        examples = examples[:-1]
    return ", ".join(examples)
