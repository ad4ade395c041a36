"""The expand command."""

from __future__ import annotations

from pathlib import Path
from typing import Annotated, Any, Literal

import typer

import suchlike
from suchlike.cli.common import FirstRowOption, LibraryOption, MethodSettings, progress_bar, report
from suchlike.cli.crawl import DelayOption, MaxPagesOption, RenderOption, SearchOption, print_crawl_report
from suchlike.cli.result_output import ResultFormat, print_result, report_result
from suchlike.cli.sources import AcceptLossOption, print_add_report
from suchlike.crawler import CrawlOptions
from suchlike.expansion.registry import METHODS, find_method

SourceOption = Annotated[
    Literal["lists", "graph"] | None, typer.Option(help="Use only the lists, or only the graph.")
]


def expand(
    seeds: Annotated[list[str] | None, typer.Argument(metavar="SEED...", help="Names or IRIs.")] = None,
    library: LibraryOption = None,
    demo: Annotated[
        bool, typer.Option("--demo", help="Use the bundled sample instead of a library.")
    ] = False,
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
        int | None, typer.Option(metavar="N", help="Choose one of the rival readings.")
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
    max_pages: MaxPagesOption = CrawlOptions.max_pages,
    delay: DelayOption = CrawlOptions.delay,
    render: RenderOption = False,
    search: SearchOption = CrawlOptions.search,
    accept_loss: AcceptLossOption = False,
) -> None:
    """Print the rest of the seeds' kind.

    With --from or --web, the work is done in a temporary library unless --library is given.

    \b
    Examples:
      suchlike expand --demo Spain Italy Norway
      suchlike expand Bosch Makita DeWalt --not Ikea --explain
      suchlike expand Bosch Makita DeWalt --from https://example.org/brands
    """
    names, options = gather_seeds(seeds, seed_file, first_row), suchlike.Options.parse(settings or ())
    find_method(method)
    if demo and library:
        raise suchlike.SuchlikeError("--demo brings its own library. Leave out --library.")
    if demo:
        chosen = suchlike.Library.demo()
    else:
        chosen = (
            suchlike.Library.temporary() if (origins or web) and not library else suchlike.Library(library)
        )
    crawl_options = {"max_pages": max_pages, "delay": delay, "render": render, "search": search}
    _take_in(chosen, origins or [], names, web, accept_loss, crawl_options)
    result = chosen.expand(
        names,
        exclude=exclude or (),
        method=method,
        source=source,
        top=top or 300,
        options=options,
        reading=reading,
    )
    print_result(result, result.ranking if top else result.members, output_format, explain)
    report_result(result, explain)


def _take_in(
    library: suchlike.Library,
    origins: list[str],
    seeds: list[str],
    web: bool,
    accept_loss: bool,
    options: dict[str, Any],
) -> None:
    urls = [origin for origin in origins if "://" in origin]
    if paths := [origin for origin in origins if origin not in urls]:
        with progress_bar() as progress:
            added = library.add(paths, accept_loss=accept_loss, progress=progress)
        print_add_report(added)
    if urls or web:
        with progress_bar() as progress:
            crawled = library.crawl(
                urls, seeds=seeds, web=web, accept_loss=accept_loss, progress=progress, **options
            )
        print_crawl_report(crawled)


def gather_seeds(seeds: list[str] | None, file: Path | None, first_row: str | None) -> list[str]:
    names = list(seeds or ())
    if file:
        from suchlike.extraction.readers import read_names

        try:
            names += read_names(file, first_row, report)
        except suchlike.SuchlikeError as error:
            raise suchlike.SuchlikeError(f"{file}: {error}") from None
    if not names:
        raise suchlike.SuchlikeError("Give at least one seed, as in: suchlike expand Ohio Texas Oregon")
    return names
