"""The commands that look after a library: add, info, remove and check."""

import json
from dataclasses import asdict
from pathlib import Path
from typing import Annotated, Literal

import typer

import suchlike
from suchlike.cli.common import (
    ClusterOption,
    ItemSelectorOption,
    LibraryOption,
    NameSelectorOption,
    progress_bar,
    report,
    table_lines,
)
from suchlike.plain_text import counted
from suchlike.reports import AddReport

AcceptLossOption = Annotated[
    bool, typer.Option("--accept-loss", help="Replace a source even if it loses over half of what it held.")
]
_UNFINISHED = "  (unfinished: crawl it again to go on)"


def add(
    paths: Annotated[list[str], typer.Argument(metavar="PATH...", help="Files and folders.")],
    library: LibraryOption = None,
    item_selector: ItemSelectorOption = None,
    name_selector: NameSelectorOption = None,
    tables: Annotated[
        Literal["lists", "triples"] | None,
        typer.Option(help="What CSV and TSV files hold, when that is unclear."),
    ] = None,
    url_map: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="Saved pages' addresses: a path, a tab and a URL per line."),
    ] = None,
    language: Annotated[
        list[str] | None,
        typer.Option(metavar="TAG", help="Language of graph labels to show; repeat for fallbacks."),
    ] = None,
    workers: Annotated[
        int | None, typer.Option(min=1, metavar="N", help="Processes. Default: one per core.")
    ] = None,
    cluster: ClusterOption = None,
    accept_loss: AcceptLossOption = False,
) -> None:
    """Add pages, archives, tables and graphs to the library.

    The kind of each file is recognised. Adding a source again reads only what changed.

    \b
    Example:
      suchlike add saved-pages/ crawl.warc.gz yago.nt.gz
    """
    with progress_bar() as progress:
        added = suchlike.Library(library).add(
            paths,
            item_selector=item_selector,
            name_selector=name_selector,
            tables=tables,
            url_map=url_map,
            languages=language,
            workers=workers,
            cluster=cluster,
            accept_loss=accept_loss,
            progress=progress,
        )
    print_add_report(added)
    if added.failed:
        raise typer.Exit(1)


def print_add_report(added: AddReport) -> None:
    groups = {"added": added.added, "updated": added.replaced, "unchanged": added.unchanged}
    summary = ", ".join(f"{counted(len(names), 'source')} {verb}" for verb, names in groups.items() if names)
    amounts = [f"{counted(added.pages, 'page')} with {counted(added.lists, 'list')}"] * bool(added.pages)
    amounts += [counted(added.triples, "triple")] * bool(added.triples)
    report(f"{summary}: read {' and '.join(amounts)}." if amounts else f"{summary}.")
    report(*added.skipped, *(f"Error: {problem}" for problem in added.failed))


def info(
    library: LibraryOption = None,
    output_format: Annotated[Literal["table", "json"], typer.Option("--format", "-f")] = "table",
) -> None:
    """Show what the library holds.

    \b
    Example:
      suchlike info --library my-library
    """
    about = suchlike.Library(library).info()
    if output_format == "json":
        print(json.dumps(asdict(about), indent=2))
        return
    rows = [("Library", f"{about.path} (format {about.format}, {about.bytes / 1e6:,.1f} MB)")]
    if about.pages:
        lists = f"{counted(about.lists, 'distinct list')} of {counted(about.entities, 'name')}"
        rows.append(("Lists", f"{lists}, from {counted(about.pages, 'page')}"))
    if about.graph_entities:
        facts = f"{counted(about.facts, 'fact')} in {counted(about.relations, 'relation')}"
        entities = counted(about.graph_entities, "entity", "entities")
        rows.append(("Graph", f"{entities}, {facts}; labels in {', '.join(about.languages)}"))
    sources = [
        (f"{one.pages:,}", f"{one.lists:,}", f"{one.triples:,}", one.name + _UNFINISHED * one.unfinished)
        for one in about.sources
    ]
    listing = table_lines([("pages", "lists", "triples", "source"), *sources], right=range(3))
    print(
        *table_lines(rows),
        "",
        *(listing if sources else ["No sources. Add some: suchlike add PATH"]),
        sep="\n",
    )


def remove(
    sources: Annotated[
        list[str], typer.Argument(metavar="SOURCE...", help="Paths, or names as `info` shows them.")
    ],
    library: LibraryOption = None,
) -> None:
    """Take sources out of the library.

    Your own files stay. The archives of a crawl, which lie in the library, are deleted.

    \b
    Example:
      suchlike remove saved-pages/
    """
    with progress_bar() as progress:
        removed = suchlike.Library(library).remove(sources, progress)
    report(*(f"Removed {name}" for name in removed))


def check(
    library: LibraryOption = None,
    rebuild: Annotated[
        bool, typer.Option("--rebuild", help="Build the index anew even if it is sound.")
    ] = False,
) -> None:
    """Find damaged or missing files, and mend the index.

    \b
    Example:
      suchlike check
    """
    with progress_bar() as progress:
        checked = suchlike.Library(library).check(rebuild=rebuild, progress=progress)
    report(*(f"Repaired {problem}" for problem in checked.repaired))
    report(*(f"Damaged {problem}" for problem in checked.problems))
    if checked.problems:
        raise typer.Exit(1)
    report("The library is sound.")
