"""The options of a crawl, written once for `crawl` and for `expand --from` and `--web`."""

import inspect
from collections.abc import Callable
from functools import wraps
from typing import Annotated, Any

import typer

from suchlike.cli.common import ClusterOption
from suchlike.crawler import CrawlError, CrawlOptions


def _keywords(
    search: Annotated[
        str,
        typer.Option(
            metavar="WHERE",
            envvar="SUCHLIKE_SEARCH",
            help="What --web searches: a Wikipedia's language code, a wiki's api.php, or a SearXNG address.",
        ),
    ] = CrawlOptions.search,
    max_pages: Annotated[
        int, typer.Option(metavar="N", help="Stop crawling after this many pages.")
    ] = CrawlOptions.max_pages,
    max_depth: Annotated[
        int, typer.Option(metavar="N", help="Follow at most this many links from a start address.")
    ] = CrawlOptions.max_depth,
    max_minutes: Annotated[
        float, typer.Option(metavar="N", help="Stop crawling after this long.")
    ] = CrawlOptions.max_minutes,
    include: Annotated[
        list[str] | None, typer.Option(metavar="REGEX", help="Follow only links that match one of these.")
    ] = None,
    exclude_links: Annotated[
        list[str] | None, typer.Option("--exclude", metavar="REGEX", help="Follow no link that matches.")
    ] = None,
    sitemaps: Annotated[bool, typer.Option(help="Also fetch the pages in the site's sitemaps.")] = True,
    delay: Annotated[
        float,
        typer.Option(
            metavar="SECONDS", help="Pause between requests to a host. Lower it only for your own site."
        ),
    ] = CrawlOptions.delay,
    render: Annotated[
        bool,
        typer.Option("--render", help="Run each page's JavaScript in Chromium. Needs the `render` extra."),
    ] = False,
    header: Annotated[
        list[str] | None,
        typer.Option(
            "--header",
            "-H",
            metavar="'NAME: VALUE'",
            help="Sent to the first address's host, or the search's.",
        ),
    ] = None,
    proxy: Annotated[str | None, typer.Option(metavar="URL", help="An HTTP proxy for every request.")] = None,
    cluster: ClusterOption = None,
) -> dict[str, Any]:
    return {
        "search": search,
        "max_pages": max_pages,
        "max_depth": max_depth,
        "max_minutes": max_minutes,
        "include": include or [],
        "exclude": exclude_links or [],
        "sitemaps": sitemaps,
        "delay": delay,
        "render": render,
        "headers": dict(map(_header, header or [])),
        "proxy": proxy,
        "cluster": cluster,
    }


def with_crawl_options(command: Callable[..., None]) -> Callable[..., None]:
    """Typer sees the options in place of `crawling`, which gets them as keywords for `Library.crawl`."""
    options = inspect.signature(_keywords).parameters
    own = dict(inspect.signature(command, eval_str=True).parameters)
    del own["crawling"]

    @wraps(command)
    def run(**given: Any) -> None:
        crawling = _keywords(**{name: given.pop(name) for name in options})
        command(**given, crawling=crawling)

    run.__signature__ = inspect.Signature([*own.values(), *options.values()])  # type: ignore[attr-defined]
    return run


def _header(text: str) -> tuple[str, str]:
    name, colon, value = text.partition(":")
    if not colon:
        raise CrawlError("Write a header as 'Name: value', as in --header 'Accept-Language: de'.")
    return name.strip(), value.strip()
