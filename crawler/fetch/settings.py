"""Scrapy's settings. Only the components named here are on, so that no new default can switch one on."""

from importlib.metadata import version
from shutil import which
from typing import Any

from scrapy.settings import Settings

from suchlike.crawler.job import PRODUCT, CrawlJob
from suchlike.extraction.limits import PAGE_BYTES

CONNECTIONS = 32
CONNECTIONS_PER_HOST = 8
TIMEOUT_SECONDS = 30

_HTTP = "scrapy.core.downloader.handlers.http11.HTTP11DownloadHandler"
_PLAYWRIGHT = "scrapy_playwright.handler.ScrapyPlaywrightDownloadHandler"
_NO_NETWORK = (
    "--host-resolver-rules=MAP * ~NOTFOUND",
    "--no-proxy-server",
    "--force-webrtc-ip-handling-policy=disable_non_proxied_udp",
)
_BROWSERS = (
    "chromium",
    "chromium-browser",
    "google-chrome",
    "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome",
    r"C:\Program Files\Google\Chrome\Application\chrome.exe",
)


def software() -> str:
    return f"{PRODUCT}/{version('suchlike')}"


def user_agent(job: CrawlJob) -> str:
    headers = job.public_headers
    contact = f"; {headers['From']}" if "From" in headers else ""
    ours = f"{software()} (list-finding bot{contact}) Scrapy/{version('scrapy')}"
    return headers.get("User-Agent", ours)


def scrapy_settings(job: CrawlJob) -> dict[str, Any]:
    components: dict[str, dict[str, Any]] = {
        # The extensions include a telnet console and a server that runs whatever Python is posted to it.
        "EXTENSIONS": {},
        "SPIDER_MIDDLEWARES": {},
        "DOWNLOAD_HANDLERS": dict.fromkeys(("http", "https"), _PLAYWRIGHT if job.options.render else _HTTP),
        # Redirects, retries, robots.txt and delays are ours, as each hop has to pass the same rules.
        "DOWNLOADER_MIDDLEWARES": {
            "scrapy.downloadermiddlewares.httpcompression.HttpCompressionMiddleware": 590,
            "suchlike.crawler.fetch.bodies.WholeBodies": 595,
            "scrapy.downloadermiddlewares.cookies.CookiesMiddleware": 700,
            "scrapy.downloadermiddlewares.httpproxy.HttpProxyMiddleware": 750,
        },
    }
    defaults = Settings()
    settings = {
        # Scrapy's way to switch off a default is to set it to None.
        **{name: dict.fromkeys(defaults.getwithbase(name)) | ours for name, ours in components.items()},
        # The crawl runs on asyncio, and its resolver is one of the reactor's.
        "TWISTED_REACTOR_ENABLED": True,
        "TWISTED_REACTOR": "twisted.internet.asyncioreactor.AsyncioSelectorReactor",
        "DOWNLOAD_VERIFY_CERTIFICATES": True,
        "DOWNLOAD_MAXSIZE": PAGE_BYTES,
        "DOWNLOAD_TIMEOUT": TIMEOUT_SECONDS,
        "CONCURRENT_REQUESTS": CONNECTIONS,
        "CONCURRENT_REQUESTS_PER_DOMAIN": CONNECTIONS_PER_HOST,
        # This limit stalls a task that holds one response while it awaits another. Ours is on connections.
        "RESPONSE_MAX_ACTIVE_SIZE": 0,
        "LOG_LEVEL": "ERROR",
    }
    if job.options.render:
        settings |= {
            "PLAYWRIGHT_LAUNCH_OPTIONS": {
                "executable_path": next(filter(None, map(which, _BROWSERS)), None),
                "args": _NO_NETWORK,
            },
            "PLAYWRIGHT_DEFAULT_NAVIGATION_TIMEOUT": TIMEOUT_SECONDS * 1000,
            "PLAYWRIGHT_PROCESS_REQUEST_HEADERS": None,
            "USER_AGENT": user_agent(job),
        }
    return settings
