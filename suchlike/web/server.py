"""Puts the page and the API together, guards them and serves them."""

import mimetypes
import re
import socket
from collections.abc import Callable
from ipaddress import ip_address
from pathlib import Path
from secrets import compare_digest
from urllib.parse import urlsplit

import uvicorn
from fastapi import FastAPI, Request
from fastapi.exceptions import RequestValidationError
from fastapi.responses import JSONResponse
from fastapi.staticfiles import StaticFiles
from starlette.datastructures import Headers, MutableHeaders
from starlette.requests import ClientDisconnect
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from suchlike import __version__
from suchlike.dictionary.entries import ConflictError
from suchlike.expansion.errors import SuchlikeError
from suchlike.store.transaction import create_library
from suchlike.web import check_routes, entry_routes, library_routes, model_routes, review_routes
from suchlike.web.workspace import Workspace

_TOKEN = re.compile(r"[\w.~+/=-]{16,}", re.ASCII)
_CLOSING_SECONDS = 5
REQUEST_BYTES = 1 << 20
UPLOAD_BYTES = 8 << 30

_POLICY = "default-src 'self'; img-src 'self' data:; base-uri 'none'; frame-ancestors 'none'"
_RESPONSE_HEADERS = {
    "Content-Security-Policy": _POLICY,
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "no-referrer",
    "Cache-Control": "no-cache",
}


class ServeError(SuchlikeError):
    """The server cannot start as asked."""


def make_app(workspace: Workspace, token: str | None = None) -> FastAPI:
    # FastAPI's own pages of documentation would load scripts from a CDN.
    app = FastAPI(
        title="Suchlike", version=__version__, openapi_url="/api/openapi.json", docs_url=None, redoc_url=None
    )
    app.state.workspace = workspace
    for router in (
        review_routes.ranking,
        review_routes.dictionaries,
        entry_routes.router,
        check_routes.router,
        library_routes.router,
        model_routes.router,
    ):
        app.include_router(router, prefix="/api")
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
        create_library(workspace.library.path, lambda progress: None)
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


def is_loopback(host: str) -> bool:
    try:
        return host == "localhost" or ip_address(host).is_loopback
    except ValueError:
        return False


class Guard:
    """Who may ask, and for how much. Every request passes here first.

    Without a token, only this machine's own names are answered: a site can point its name at us.
    """

    def __init__(self, app: ASGIApp, token: str | None) -> None:
        self._app = app
        self._token = token

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message).update(_RESPONSE_HEADERS)
            await send(message)

        app = self._app
        if scope["type"] == "http" and (refusal := self._stranger(scope) or _oversize(scope)):
            status, cause = refusal
            challenge = {"WWW-Authenticate": "Bearer"} if status == 401 else None
            app = JSONResponse({"detail": cause}, status, challenge)
        await app(scope, receive, send_with_headers)

    def _stranger(self, scope: Scope) -> tuple[int, str] | None:
        headers = Headers(scope=scope)
        host = headers.get("host", "").lower()
        if self._token is None and not is_loopback(_hostname(host)):
            return 403, "This server answers only as localhost. To use another name, start it with a token."
        # The page's own files hold no data, and a link from elsewhere may lead to them.
        if not scope["path"].startswith("/api/"):
            return None
        is_foreign = "origin" in headers and headers["origin"].lower() not in (
            f"http://{host}",
            f"https://{host}",
        )
        if is_foreign or headers.get("sec-fetch-site") in ("cross-site", "same-site"):
            return 403, "Pages of other origins may not use this server."
        given = headers.get("authorization", "").encode()
        if self._token is not None and not compare_digest(given, f"Bearer {self._token}".encode()):
            return 401, "This server needs its token. Open the address that it printed when it started."
        return None


def _hostname(host: str) -> str:
    try:
        return urlsplit(f"//{host}").hostname or ""
    except ValueError:
        return ""


def _oversize(scope: Scope) -> tuple[int, str] | None:
    """The HTTP parser holds a body to its declared length, so that is all there is to check."""
    headers = Headers(scope=scope)
    if "transfer-encoding" in headers:
        return 411, "Send the body with a Content-Length."
    size = int(headers.get("content-length", 0))
    if scope["method"] == "PUT" and scope["path"].startswith("/api/uploads/"):
        if size > UPLOAD_BYTES:
            return (
                413,
                f"A file may have {UPLOAD_BYTES >> 30} GB at most. Split it into smaller ones.",
            )
    elif size > REQUEST_BYTES:
        return 413, f"A request may have {REQUEST_BYTES >> 20} MB at most. Send fewer names at a time."
    return None
