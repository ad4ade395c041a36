"""The commands that fill and look after a library: add, crawl, info, remove and check."""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict
from pathlib import Path
from typing import Annotated, Any, Literal

import typer

import suchlike
from suchlike.cli.common import (
    ClusterOption,
    ItemSelectorOption,
    LibraryOption,
    NameSelectorOption,
    print_table,
    progress_bar,
    report,
)
from suchlike.cli.crawl_options import with_crawl_options
from suchlike.crawler import CrawlReport
from suchlike.crawler.urls import read_addresses
from suchlike.extraction.inputs import Skips
from suchlike.plain_text import counted
from suchlike.reports import AddReport, list_skips

AcceptLossOption = Annotated[
    bool, typer.Option("--accept-loss", help="Replace a source even if it loses over half of what it held.")
]
_OUTDATED = "  (add it again to find the sets that span its pages)"
_UNFINISHED = "  (unfinished: crawl it again to go on)"


def add(
    paths: Annotated[list[str] | None, typer.Argument(metavar="PATH...", help="Files and folders.")] = None,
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
    text: Annotated[
        bool | None, typer.Option(help="Find terms in the prose of web pages, however much there is.")
    ] = None,
    encoder: Annotated[
        str | None,
        typer.Option(
            metavar="NAME|DIR",
            help="A pretrained model to read prose with, or none. Default: SUCHLIKE_ENCODER.",
        ),
    ] = None,
) -> None:
    """Add pages, archives, text, tables and graphs to the library.

    The kind of each file is recognised. Adding a source again reads only what changed.

    \b
    Example:
      suchlike add saved-pages/ crawl.warc.gz yago.nt.gz
    """
    if not (paths or language) and text is None and encoder is None:
        raise typer.BadParameter("Give the files or folders to add.", param_hint="PATH...")
    with progress_bar() as progress:
        added = suchlike.Library(library).add(
            paths or (),
            item_selector=item_selector,
            name_selector=name_selector,
            tables=tables,
            url_map=url_map,
            languages=language,
            workers=workers,
            cluster=cluster,
            accept_loss=accept_loss,
            text=text,
            encoder=encoder,
            progress=progress,
        )
    print_add_report(added)
    if added.failed:
        raise typer.Exit(1)


def print_add_report(added: AddReport) -> None:
    groups = {"added": added.added, "updated": added.replaced, "unchanged": added.unchanged}
    summary = ", ".join(f"{counted(len(names), 'source')} {verb}" for verb, names in groups.items() if names)
    report(
        f"{summary}: read {added.amounts}."
        if added.amounts
        else f"{summary or 'The library is indexed as asked'}."
    )
    report(*added.skipped, *added.notes, *(f"Error: {problem}" for problem in added.failed))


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
    if about.site_sets:
        rows.append(("Site sets", f"{about.site_sets:,}, gathered from like places of those pages"))
    if about.terms:
        encoder = f", read with {about.encoder}" if about.encoder else ""
        rows.append(("Text", f"{counted(about.terms, 'term')}{encoder}"))
    if about.graph_entities:
        facts = f"{counted(about.facts, 'fact')} in {counted(about.relations, 'relation')}"
        entities = counted(about.graph_entities, "entity", "entities")
        rows.append(("Graph", f"{entities}, {facts}; labels in {', '.join(about.languages)}"))
    sources = [
        (
            f"{one.pages:,}",
            f"{one.lists:,}",
            f"{one.triples:,}",
            one.name + _UNFINISHED * one.unfinished + _OUTDATED * one.lacks_site_sets,
        )
        for one in about.sources
    ]
    print_table(rows)
    print()
    if sources:
        print_table([("pages", "lists", "triples", "source"), *sources], right=range(3))
    else:
        print("No sources. Add some: suchlike add PATH")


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


@with_crawl_options
def crawl(
    urls: Annotated[
        list[str] | None,
        typer.Argument(metavar="URL", help="Where to start, or files of such addresses."),
    ] = None,
    seed: Annotated[
        list[str] | None,
        typer.Option("--seed", "-s", metavar="NAME", help="An example of what to look for. Repeat for more."),
    ] = None,
    web: Annotated[bool, typer.Option("--web", help="Find pages by sending the seeds to a search.")] = False,
    accept_loss: AcceptLossOption = False,
    library: LibraryOption = None,
    *,
    crawling: dict[str, Any],
) -> None:
    """Crawl a site into the library. With seeds, fetch first what is likely to list their kind.

    Run it again to go on with an unfinished crawl, or to renew a finished one.

    \b
      suchlike crawl https://example.org/brands --seed Bosch --seed Makita
      suchlike crawl --web --seed Bosch --seed Makita --search de
    """
    with _note_on_stopping(), progress_bar() as progress:
        done = suchlike.Library(library).crawl(
            [url for given in urls or [] for url in _addresses(given)],
            seeds=seed or [],
            web=web,
            accept_loss=accept_loss,
            progress=progress,
            **crawling,
        )
    print_crawl_report(done)


@contextmanager
def _note_on_stopping() -> Iterator[None]:
    try:
        yield
    except KeyboardInterrupt:
        report("Stopped. `suchlike info` shows what the library holds; run this again to go on.")
        raise


def print_crawl_report(done: CrawlReport) -> None:
    fetched = f"Fetched {counted(done.fetched, 'page')}"
    if done.unchanged:
        fetched += f" ({done.unchanged:,} unchanged)"
    if done.searches:
        fetched += f" from {counted(done.searches, 'search', 'searches')}"
    if done.resumed:
        fetched += f", after {done.resumed:,} in an earlier run"
    report(f"{fetched}. The crawl holds {counted(done.lists, 'list')} on {counted(done.archived, 'page')}.")
    if done.gone:
        report(f"Dropped {counted(done.gone, 'page')} that the site no longer has.")
    report(*list_skips(done.skipped), f"Stopped: {done.stopped}.", *done.notes)
    if not done.lists:
        report("If the site builds its lists with JavaScript, try --render.")


def _addresses(given: str) -> list[str]:
    if "://" in given or not (given.lower().endswith((".txt", ".csv", ".tsv")) or Path(given).is_file()):
        return [given]
    skips = Skips()
    addresses = read_addresses(Path(given), skips)
    report(*list_skips(skips))
    return addresses
