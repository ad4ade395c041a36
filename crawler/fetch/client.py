"""Sends requests through Scrapy's downloader. Every request of a crawl, a browser's too, passes here."""

import asyncio
import logging
from collections.abc import Awaitable, Callable, Mapping
from datetime import UTC, datetime
from typing import Any, NamedTuple

from scrapy import Request, exceptions, signals
from scrapy.crawler import Crawler
from scrapy.http import Headers, Response

from suchlike.crawler.fetch.resolver import Resolver
from suchlike.crawler.fetch.settings import CONNECTIONS, TIMEOUT_SECONDS, user_agent
from suchlike.crawler.job import CrawlJob
from suchlike.crawler.report import BROKEN_OFF, NO_CONNECTION, SkipError, UnavailableError
from suchlike.crawler.urls import host_of, origin_of
from suchlike.extraction.limits import PAGE_BYTES, megabytes
from suchlike.extraction.readers.archives.responses import is_document
from suchlike.extraction.web_address import normalise

logger = logging.getLogger(__name__)

_REDIRECTS = (301, 302, 303, 307, 308)
_MOST_HOPS = 10
_PAGE_TYPES = ("html", "xml", "gzip", "text/plain", "octet-stream")
_ACCEPT = "text/html,application/xhtml+xml,application/xml;q=0.9,*/*;q=0.8"


class Target(NamedTuple):
    url: str
    trusted: bool
    """Whether it may be a private address: the user gave it, or only private hosts led to it."""


Send = Callable[[Target], Awaitable[Response]]


class Client:
    def __init__(self, crawler: Crawler, job: CrawlJob, resolver: Resolver) -> None:
        self._crawler, self._job, self.resolver = crawler, job, resolver
        self._headers = {"Accept": _ACCEPT, "User-Agent": user_agent(job), **job.public_headers}
        self._connections = asyncio.Semaphore(CONNECTIONS)
        crawler.signals.connect(_stop_unless_page, signals.headers_received)

    async def send(
        self,
        target: Target,
        headers: Mapping[str, str] | None = None,
        *,
        pages_only: bool = False,
        method: str = "GET",
        body: bytes = b"",
    ) -> Response:
        """One request, with no redirect or retry. The response's `meta["began"]` is when it was sent."""
        await self.resolver.check(host_of(target.url), target.trusted)
        credentials = self._job.credentials.get(origin_of(target.url), {})
        # The cookie jar would replace the user's own Cookie header.
        meta: dict[str, Any] = {"pages_only": pages_only, "dont_merge_cookies": "Cookie" in credentials}
        if self._job.options.proxy:
            meta["proxy"] = "http://" + self._job.options.proxy.rpartition("://")[2].rstrip("/")
        sent = {**self._headers, **(headers or {}), **credentials}
        assert self._crawler.engine
        async with self._connections:
            meta["began"] = datetime.now(UTC)
            try:
                request = Request(target.url, method=method, headers=sent, body=body, meta=meta)
                return await self._crawler.engine.download_async(request)
            except (TypeError, AttributeError, NameError, LookupError, AssertionError):
                raise
            # Those are bugs. The network's faults, which Twisted and OpenSSL raise, have no common class.
            except Exception as error:
                logger.debug("Cannot fetch %s: %r", target.url, error)
                raise _explain(error) from error

    async def follow(self, target: Target, send: Send) -> tuple[Target, Response]:
        """Call `send` for each hop of a chain of redirects; return the last."""
        for _ in range(_MOST_HOPS):
            response = await send(target)
            location = header(response, "Location")
            if response.status not in _REDIRECTS or not location:
                return target, response
            if (url := normalise(location, target.url)) is None:
                raise SkipError("redirects to something other than a web address")
            target = Target(url, self.trusts_links_of(target))
        raise SkipError("too many redirects")

    def trusts_links_of(self, target: Target) -> bool:
        return target.trusted and self.resolver.is_private(host_of(target.url))


def header(response: Response, name: str) -> str:
    return (response.headers.get(name) or b"").decode(errors="replace")


def _stop_unless_page(headers: Headers, request: Request) -> None:
    kind = (headers.get("Content-Type") or b"html").decode(errors="replace").lower()
    is_readable = any(part in kind for part in _PAGE_TYPES) or is_document(request.url, kind)
    if request.meta.get("pages_only") and not is_readable:
        raise exceptions.StopDownload(fail=False)


def _explain(error: Exception) -> SkipError:
    match error:
        case exceptions.DownloadCancelledError() | exceptions.IgnoreRequest():
            return SkipError(f"larger than {megabytes(PAGE_BYTES)}")
        case exceptions.DecompressionError():
            return SkipError("cannot be decompressed")
        case exceptions.ResponseDataLossError():
            return UnavailableError(BROKEN_OFF)
        case exceptions.CannotResolveHostError():
            return UnavailableError(f"{NO_CONNECTION}: the host's name is unknown")
        case exceptions.DownloadConnectionRefusedError():
            return UnavailableError(f"{NO_CONNECTION}: the connection was refused")
        case exceptions.DownloadTimeoutError():
            return UnavailableError(f"{NO_CONNECTION}: no answer in {TIMEOUT_SECONDS} seconds")
    if "VerificationError" in str(error):
        return SkipError(f"{NO_CONNECTION}: the TLS certificate is for another host")
    if "certificate" in str(error).lower():
        return SkipError(
            f"{NO_CONNECTION}: the TLS certificate is not trusted (SSL_CERT_FILE can name your own authority)"
        )
    return UnavailableError(f"{NO_CONNECTION}: the connection failed")
