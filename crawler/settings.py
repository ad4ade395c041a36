"""Scrapy's settings. Its components are listed in full, so that a new default cannot switch itself on."""

from importlib.metadata import version
from typing import Any

from suchlike.crawler.job import Job
from suchlike.extraction.readers.limits import PAGE_BYTES

PRODUCT = "Suchlike"
CONNECTIONS = 32
CONNECTIONS_PER_HOST = 8
TIMEOUT_SECONDS = 30

_HTTP = "scrapy.core.downloader.handlers.http11.HTTP11DownloadHandler"


def software() -> str:
    return f"{PRODUCT}/{version('suchlike')}"


def user_agent(job: Job) -> str:
    headers = job.public_headers
    contact = f"; {headers['From']}" if "From" in headers else ""
    ours = f"{software()} (list-finding bot{contact}) Scrapy/{version('scrapy')}"
    return headers.get("User-Agent", ours)


def scrapy_settings(job: Job) -> dict[str, Any]:
    settings = {
        # The extensions include a telnet console and a server that runs whatever Python is posted to it.
        "EXTENSIONS_BASE": {},
        "SPIDER_MIDDLEWARES_BASE": {},
        "DOWNLOAD_HANDLERS_BASE": {"http": _HTTP, "https": _HTTP},
        # Redirects, retries, robots.txt and delays are ours, as each hop has to pass the same rules.
        "DOWNLOADER_MIDDLEWARES_BASE": {
            "scrapy.downloadermiddlewares.httpcompression.HttpCompressionMiddleware": 590,
            "suchlike.crawler.client.WholeBodies": 595,
            "scrapy.downloadermiddlewares.cookies.CookiesMiddleware": 700,
            "scrapy.downloadermiddlewares.httpproxy.HttpProxyMiddleware": 750,
        },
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
        from suchlike.crawler.browser import browser_settings

        settings |= browser_settings(user_agent(job))
    return settings
