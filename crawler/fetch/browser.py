"""Runs a page's JavaScript in Chromium, through scrapy-playwright.

A browser's own requests would pass none of our rules. So this one can reach nothing: each request
that a page makes is caught, sent by our client, and answered from there.

On Windows the browser's callbacks run on another thread's event loop, so each call between the two sides
goes through `_run_on`.
"""

import asyncio
from collections.abc import Coroutine, Mapping
from contextlib import suppress
from functools import partial
from time import monotonic
from typing import Any, TypeVar

from playwright.async_api import Error, Page, Route
from scrapy import Request
from scrapy.crawler import Crawler
from scrapy.http import HtmlResponse, Response
from scrapy_playwright.page import PageMethod

from suchlike.crawler.fetch.client import Client, Send, Target, header
from suchlike.crawler.fetch.politeness import Politeness
from suchlike.crawler.fetch.settings import TIMEOUT_SECONDS
from suchlike.crawler.report import CrawlError, SkipError
from suchlike.extraction.decoding import decode_page
from suchlike.extraction.inputs import Skips
from suchlike.extraction.web_address import normalise

T = TypeVar("T")

_NEEDED = ("script", "stylesheet", "xhr", "fetch")
_OURS_TO_SET = ("host", "cookie", "user-agent", "accept-encoding", "content-length", "connection")
_TABS = 4
# Looks are counted, and not seconds, so that a browser on a busy machine has longer to act.
_QUIET_LOOKS = 5
_SECONDS_BETWEEN_LOOKS = 0.1
_SETTLE_SECONDS = 20
_CACHED_FILES = 200
# A page hears of the scrolling only when its next frame is drawn, which a slow stylesheet can put off.
_SCROLL = """async () => {
  scrollTo(0, document.documentElement.scrollHeight);
  await new Promise((goOn) => { requestAnimationFrame(goOn); setTimeout(goOn, 1000); });
  return document.querySelectorAll("*").length;
}"""
# A script that moves on to another page leaves a link instead, to be followed under the crawl's rules.
_STAY = """navigation.addEventListener("navigate", (event) => {
  if (event.destination.sameDocument) return;
  event.preventDefault();
  document.head.append(Object.assign(document.createElement("a"), { href: event.destination.url }));
});"""


class Browser:
    def __init__(self, crawler: Crawler, client: Client, politeness: Politeness, skips: Skips) -> None:
        self._crawler, self._client, self._politeness, self._skips = crawler, client, politeness, skips
        self._tabs = asyncio.Semaphore(_TABS)
        self._cache: dict[Target, Response] = {}
        self._loop = asyncio.get_running_loop()

    async def render(self, target: Target, response: Response) -> Response:
        """The page that the browser builds from `response`, once it has stopped changing."""
        tab = _Tab(self, response, self._client.trusts_links_of(target))
        meta = {
            "playwright": True,
            "playwright_context_kwargs": {
                "user_agent": self._crawler.settings["USER_AGENT"],
                "service_workers": "block",
                "accept_downloads": False,
            },
            "playwright_page_init_callback": tab.prepare,
            "playwright_page_goto_kwargs": {"wait_until": "domcontentloaded"},
            "playwright_page_methods": [PageMethod(tab.settle)],
            "dont_merge_cookies": True,
            "download_slot": "browser",
        }
        assert self._crawler.engine
        async with self._tabs:
            try:
                async with asyncio.timeout(TIMEOUT_SECONDS + _SETTLE_SECONDS):
                    built = await self._crawler.engine.download_async(Request(target.url, meta=meta))
            except (Error, TimeoutError) as error:
                if "BrowserType.launch" in str(error):
                    raise CrawlError(
                        "Chromium does not start; install it from your system's packages, "
                        "or with: playwright install chromium"
                    ) from error
                raise SkipError("the browser cannot render it") from error
            finally:
                await tab.close()
        return HtmlResponse(target.url, body=built.body, headers=built.headers, flags=built.flags)

    async def answer(self, route: Route, trusted: bool) -> None:
        request = route.request
        if request.resource_type not in _NEEDED or not (url := normalise(request.url)):
            await route.abort()
            return
        headers = {name.title(): value for name, value in request.headers.items() if name not in _OURS_TO_SET}
        send = partial(self._send, url, request.method, headers, request.post_data_buffer or b"")
        is_static = request.resource_type in ("script", "stylesheet")
        response = await _run_on(self._loop, self._fetch(Target(url, trusted), send, is_static))
        if response is None:
            await route.abort()
            return
        kind = {"Content-Type": header(response, "Content-Type")}
        await route.fulfill(status=response.status, headers=kind, body=response.body)

    async def _fetch(self, target: Target, send: Send, is_static: bool) -> Response | None:
        if target in self._cache:
            return self._cache[target]
        try:
            _, response = await self._client.follow(target, send)
        except SkipError as error:
            self._skips.add(f"needed by a rendered page, but {error}", target.url)
            return None
        if is_static and len(self._cache) < _CACHED_FILES:
            self._cache[target] = response
        return response

    async def _send(
        self, first_url: str, method: str, headers: Mapping[str, str], body: bytes, hop: Target
    ) -> Response:
        await self._politeness.check(hop)
        if hop.url != first_url:
            # What a script sent to one address, a token perhaps, does not follow a redirect.
            return await self._client.send(hop)
        return await self._client.send(hop, headers, method=method, body=body)


class _Tab:
    def __init__(self, browser: Browser, response: Response, trusted: bool) -> None:
        self._browser, self._trusted = browser, trusted
        self._html: str | None = decode_page(response.body, header(response, "Content-Type"))
        self._opened: tuple[asyncio.AbstractEventLoop, Page] | None = None
        self._under_way = self._requests = 0

    async def prepare(self, page: Page, _: Request) -> None:
        self._opened = asyncio.get_running_loop(), page
        await page.add_init_script(_STAY)
        # The newest route wins, so this one replaces scrapy-playwright's.
        await page.route("**", self._route)

    async def settle(self, page: Page) -> None:
        """Scroll to the end, which loads an endless list, until requests and changes have ceased."""
        deadline, quiet_looks, seen = monotonic() + _SETTLE_SECONDS, 0, (0, 0)
        while quiet_looks < _QUIET_LOOKS and monotonic() < deadline:
            await asyncio.sleep(_SECONDS_BETWEEN_LOOKS)
            before, seen = seen, (await page.evaluate(_SCROLL), self._requests)
            quiet_looks = 0 if self._under_way or seen != before else quiet_looks + 1

    async def close(self) -> None:
        """A page whose script never ends is still open."""
        if self._opened:
            loop, page = self._opened
            await _run_on(loop, page.close())

    async def _route(self, route: Route) -> None:
        self._under_way += 1
        self._requests += 1
        # The page may close while its requests are under way.
        with suppress(Error):
            if route.request.resource_type != "document":
                await self._browser.answer(route, self._trusted)
            elif self._html is None:
                # A frame's content is no part of the page, and is queued like a link.
                await route.fulfill(status=204)
            else:
                html, self._html = self._html, None
                await route.fulfill(body=html, content_type="text/html; charset=utf-8")
        self._under_way -= 1


async def _run_on(loop: asyncio.AbstractEventLoop, work: Coroutine[Any, Any, T]) -> T:
    return await asyncio.wrap_future(asyncio.run_coroutine_threadsafe(work, loop))
