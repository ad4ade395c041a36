"""Puts the page and the API together and serves them."""

import mimetypes
import re
import socket
from collections.abc import Callable
from pathlib import Path

import uvicorn
from fastapi import FastAPI, Request
from fastapi.exceptions import RequestValidationError
from fastapi.responses import JSONResponse
from fastapi.staticfiles import StaticFiles
from starlette.requests import ClientDisconnect

from suchlike import __version__
from suchlike.dictionary.entries import ConflictError
from suchlike.expansion.errors import SuchlikeError
from suchlike.reports import quiet
from suchlike.store.transaction import create_library
from suchlike.web import dictionary_routes, entry_routes, library_routes, model_routes, ranking_routes
from suchlike.web.guard import Guard, is_loopback
from suchlike.web.workspace import Workspace

_TOKEN = re.compile(r"[\w.~+/=-]{16,}", re.ASCII)
_CLOSING_SECONDS = 5


class ServeError(SuchlikeError):
    """The server cannot start as asked."""


def make_app(workspace: Workspace, token: str | None = None) -> FastAPI:
    # FastAPI's own pages of documentation would load scripts from a CDN.
    app = FastAPI(
        title="Suchlike", version=__version__, openapi_url="/api/openapi.json", docs_url=None, redoc_url=None
    )
    app.state.workspace = workspace
    for routes in (ranking_routes, dictionary_routes, entry_routes, library_routes, model_routes):
        app.include_router(routes.router, prefix="/api")
    # Windows may have scripts registered as plain text, which browsers refuse as modules.
    mimetypes.add_type("text/javascript", ".js")
    app.mount("/", StaticFiles(directory=Path(__file__).with_name("static"), html=True))
    for kind in (SuchlikeError, RequestValidationError, OSError, ClientDisconnect):
        app.add_exception_handler(kind, _explain)
    app.add_middleware(Guard, token=token)
    return app


def serve(
    workspace: Workspace, host: str, port: int, token: str | None, announce: Callable[[str], None]
) -> None:
    """Run until interrupted. `announce` gets the page's address as soon as it can be opened."""
    if token is None and not is_loopback(host):
        raise ServeError(
            f"On {host}, other machines could use the server. Set SUCHLIKE_TOKEN to a secret first."
        )
    if token is not None and not _TOKEN.fullmatch(token):
        raise ServeError(
            "The token must be 16 or more letters and digits. Make one with: openssl rand -hex 16"
        )
    if not workspace.folder.is_dir():
        raise ServeError(f"{workspace.folder} is not a folder. Give --dictionaries one that exists.")
    with _listen(host, port) as listener:
        create_library(workspace.library.path, quiet)
        workspace.library.info()
        config = uvicorn.Config(
            make_app(workspace, token),
            log_level="warning",
            lifespan="off",
            ws="none",
            timeout_graceful_shutdown=_CLOSING_SECONDS,
        )
        name = socket.gethostname() if host in ("0.0.0.0", "::") else f"[{host}]" if ":" in host else host
        # A browser keeps what follows the # to itself, and out of every log.
        announce(f"http://{name}:{listener.getsockname()[1]}/" + (f"#token={token}" if token else ""))
        try:
            uvicorn.Server(config).run([listener])
        finally:
            workspace.tasks.stop(_CLOSING_SECONDS)


def _listen(host: str, port: int) -> socket.socket:
    try:
        listener = socket.create_server(
            (host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET
        )
    except OSError as error:
        cause = (error.strerror or str(error)).partition(" (")[0]
        raise ServeError(f"Cannot listen on {host}, port {port}: {cause}. Try another --port.") from None
    # asyncio does not set this on such a socket, and each answer would wait 40 ms for an acknowledgement.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener


async def _explain(request: Request, error: Exception) -> JSONResponse:
    """Every error is `{"detail": sentence}`."""
    status, cause = 400, str(error)
    if isinstance(error, ConflictError):
        status = 409
    elif isinstance(error, RequestValidationError):
        first = error.errors()[0]
        status, cause = 422, f"{'.'.join(map(str, first['loc']))}: {first['msg']}."
    elif isinstance(error, OSError):
        status, cause = 507, f"The server could not use its disk: {error.strerror}."
    return JSONResponse({"detail": request.app.state.workspace.reword(cause)}, status)
