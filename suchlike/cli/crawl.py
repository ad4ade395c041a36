"""The `crawl` command."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Annotated

import typer

from suchlike.cli.common import ClusterOption, LibraryOption, progress_bar, report
from suchlike.cli.sources import AcceptLossOption
from suchlike.crawler import CrawlError, CrawlOptions, CrawlReport
from suchlike.crawler.urls import read_addresses
from suchlike.extraction.inputs import Skips
from suchlike.plain_text import counted
from suchlike.reports import list_skips

MaxPagesOption = Annotated[int, typer.Option(metavar="N", help="Stop crawling after this many pages.")]
DelayOption = Annotated[
    float,
    typer.Option(
        metavar="SECONDS", help="Pause between requests to a host. Lower it only for your own site."
    ),
]
RenderOption = Annotated[
    bool, typer.Option("--render", help="Run each page's JavaScript in Chromium. Needs the `render` extra.")
]
SearchOption = Annotated[
    str,
    typer.Option(
        metavar="WHERE",
        envvar="SUCHLIKE_SEARCH",
        help="What --web searches: a Wikipedia's language code, a wiki's api.php, or a SearXNG address.",
    ),
]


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
    search: SearchOption = CrawlOptions.search,
    max_pages: MaxPagesOption = CrawlOptions.max_pages,
    max_depth: Annotated[
        int, typer.Option(metavar="N", help="Follow at most this many links from a start address.")
    ] = CrawlOptions.max_depth,
    max_minutes: Annotated[
        float, typer.Option(metavar="N", help="Stop crawling after this long.")
    ] = CrawlOptions.max_minutes,
    include: Annotated[
        list[str] | None, typer.Option(metavar="REGEX", help="Follow only links that match one of these.")
    ] = None,
    exclude: Annotated[
        list[str] | None, typer.Option(metavar="REGEX", help="Follow no link that matches.")
    ] = None,
    sitemaps: Annotated[bool, typer.Option(help="Also fetch the pages in the site's sitemaps.")] = True,
    delay: DelayOption = CrawlOptions.delay,
    render: RenderOption = False,
    header: Annotated[
        list[str] | None,
        typer.Option("--header", "-H", metavar="'NAME: VALUE'", help="Sent to the first address's host."),
    ] = None,
    proxy: Annotated[str | None, typer.Option(metavar="URL", help="An HTTP proxy for every request.")] = None,
    cluster: ClusterOption = None,
    accept_loss: AcceptLossOption = False,
    library: LibraryOption = None,
) -> None:
    """Crawl a site into the library. With seeds, fetch first what is likely to list their kind.

    Run it again to go on with an unfinished crawl, or to renew a finished one.

    \b
      suchlike crawl https://example.org/brands --seed Bosch --seed Makita
      suchlike crawl --web --seed Bosch --seed Makita --search de
    """
    from suchlike.library import Library

    with _note_on_stopping(), progress_bar() as progress:
        done = Library(library).crawl(
            [url for given in urls or [] for url in _addresses(given)],
            seeds=seed or [],
            web=web,
            cluster=cluster,
            accept_loss=accept_loss,
            progress=progress,
            search=search,
            max_pages=max_pages,
            max_depth=max_depth,
            max_minutes=max_minutes,
            include=include or [],
            exclude=exclude or [],
            sitemaps=sitemaps,
            delay=delay,
            render=render,
            headers=dict(map(_header, header or [])),
            proxy=proxy,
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
    report(*list_skips(done.skipped), f"Stopped: {done.stopped}.")
    if not done.lists:
        report("If the site builds its lists with JavaScript, try --render.")


def _addresses(given: str) -> list[str]:
    if "://" in given or not (given.lower().endswith((".txt", ".csv", ".tsv")) or Path(given).is_file()):
        return [given]
    skips = Skips()
    addresses = read_addresses(Path(given), skips)
    report(*list_skips(skips))
    return addresses


def _header(text: str) -> tuple[str, str]:
    name, colon, value = text.partition(":")
    if not colon:
        raise CrawlError("Write a header as 'Name: value', as in --header 'Accept-Language: de'.")
    return name.strip(), value.strip()
