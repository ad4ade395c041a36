"""The serve command."""

import signal
import sys
from contextlib import suppress
from pathlib import Path
from typing import Annotated

import typer

from suchlike.cli.common import DemoOption, LibraryOption, open_library, report
from suchlike.cli.model import ModelOption, ModelUrlOption, RequestsOption, open_model
from suchlike.language_model.settings import DEFAULT_REQUESTS


def serve(
    library: LibraryOption = None,
    demo: DemoOption = False,
    dictionaries: Annotated[
        Path, typer.Option(metavar="DIR", help="The folder of the .dict files to show and make.")
    ] = Path(),
    host: Annotated[
        str, typer.Option(metavar="ADDRESS", help="Any but loopback needs a token.")
    ] = "127.0.0.1",
    port: Annotated[int, typer.Option(min=0, max=65535, metavar="N", help="0 takes any free one.")] = 8000,
    token: Annotated[
        str | None,
        typer.Option(envvar="SUCHLIKE_TOKEN", metavar="SECRET", help="What each request must show."),
    ] = None,
    browser: Annotated[bool, typer.Option(help="Open the page, when started from a terminal.")] = True,
    model: ModelOption = None,
    model_url: ModelUrlOption = None,
    model_requests: RequestsOption = DEFAULT_REQUESTS,
) -> None:
    """Serve the web page and its JSON API.

    \b
    Examples:
      suchlike serve --demo
      suchlike serve --library my-library --dictionaries work/
    """
    from suchlike.web import server
    from suchlike.web.workspace import Workspace

    def announce(address: str) -> None:
        report(f"Suchlike is at {address}", f"Dictionaries are kept in {workspace.folder}. Ctrl-C stops it.")
        if browser and sys.stderr.isatty():
            typer.launch(address)

    reviewer = open_model(model, model_url, model_requests)
    workspace = Workspace(open_library(library, demo), dictionaries, demo, reviewer)
    # Ending as on Ctrl-C stops a running task, and deletes the sample's library.
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    with suppress(KeyboardInterrupt):
        server.serve(workspace, host, port, token, announce)
