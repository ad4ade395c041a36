"""Who may ask, and for how much. Every request passes here first."""

from ipaddress import ip_address
from secrets import compare_digest
from urllib.parse import urlsplit

from fastapi.responses import JSONResponse
from starlette.datastructures import Headers, MutableHeaders
from starlette.types import ASGIApp, Message, Receive, Scope, Send

REQUEST_BYTES = 1 << 20
UPLOAD_BYTES = 8 << 30

_POLICY = "default-src 'self'; img-src 'self' data:; base-uri 'none'; frame-ancestors 'none'"
_RESPONSE_HEADERS = {
    "Content-Security-Policy": _POLICY,
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "no-referrer",
    "Cache-Control": "no-cache",
}


def is_loopback(host: str) -> bool:
    try:
        return host == "localhost" or ip_address(host).is_loopback
    except ValueError:
        return False


class Guard:
    """Without a token, only this machine's own names are answered: a site can point its name at us."""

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
        own = f"http://{host}", f"https://{host}"
        is_foreign = "origin" in headers and headers["origin"].lower() not in own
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
            return 413, f"A file may have {UPLOAD_BYTES >> 30} GB at most. Split it into smaller ones."
    elif size > REQUEST_BYTES:
        return 413, f"A request may have {REQUEST_BYTES >> 20} MB at most. Send fewer names at a time."
    return None
