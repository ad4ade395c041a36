"""The child process: one Scrapy crawl, which reports to its parent in lines of JSON."""

import asyncio
import json
import logging
import os
import sqlite3
import sys
import time
import traceback
from collections.abc import AsyncIterator
from contextlib import suppress
from pathlib import Path
from threading import Thread
from typing import Any

from filelock import FileLock, Timeout
from scrapy import Spider
from scrapy.crawler import AsyncCrawlerProcess

from suchlike.crawler.fetch.settings import scrapy_settings
from suchlike.crawler.job import CrawlJob
from suchlike.crawler.process import GRACE_SECONDS
from suchlike.crawler.report import CrawlError
from suchlike.crawler.run import CrawlRun
from suchlike.crawler.state import WRITING_LOCK

_HEARTBEAT_SECONDS = 0.4


class ListSpider(Spider):
    """Awaits its downloads instead of yielding requests, since Scrapy's own queue does not survive a kill."""

    name = "suchlike"
    job: CrawlJob
    folder: Path
    parent: "_Parent"
    _progress = (0, 0, "")

    async def start(self) -> AsyncIterator[Any]:
        crawling = asyncio.create_task(self._crawl())
        Thread(target=_cancel_when_orphaned, args=[crawling, self.parent], daemon=True).start()
        # The parent can act on Stop, and on Windows on Ctrl-C, only when it hears from us.
        while not (await asyncio.wait([crawling], timeout=_HEARTBEAT_SECONDS))[0]:
            self.parent.tell("progress", self._progress)
        if not crawling.cancelled() and (error := crawling.exception()):
            self.parent.tell(*_explain(error, self.folder))
        # Everything is on disk. Scrapy's own shutdown would wait for downloads that nobody wants now.
        os._exit(0)
        yield

    async def _crawl(self) -> None:
        self.folder.mkdir(parents=True, exist_ok=True)
        # The child of a parent that was just killed may still be closing its files.
        with FileLock(self.folder / WRITING_LOCK, timeout=GRACE_SECONDS + 1):
            crawl = CrawlRun(self.crawler, self.job, self.folder, self._advance)
            self.parent.tell("report", (await crawl.run()).to_json())

    def _advance(self, done: int, expected: int, url: str) -> None:
        self._progress = done, expected, url
        self.parent.tell("progress", self._progress)


class _Parent(logging.Handler):
    """Takes the log's records, and all else that the parent is to know."""

    def __init__(self) -> None:
        super().__init__()
        # Nothing that a library prints may get among the messages.
        self._pipe = os.fdopen(os.dup(sys.stdout.fileno()), "w")
        os.dup2(sys.stderr.fileno(), sys.stdout.fileno())
        # On Windows, a thread that waits on standard input blocks each library or program that looks at it.
        self.orders = os.fdopen(os.dup(sys.stdin.fileno()))
        os.dup2(os.open(os.devnull, os.O_RDONLY), sys.stdin.fileno())

    def tell(self, kind: str, content: object) -> None:
        with suppress(OSError):
            print(json.dumps([kind, content]), file=self._pipe, flush=True)

    def emit(self, record: logging.LogRecord) -> None:
        self.tell("log", [record.name, record.levelno, self.format(record)])


def _explain(error: BaseException, folder: Path) -> tuple[str, str]:
    match error:
        case BaseExceptionGroup():
            return _explain(error.exceptions[0], folder)
        case CrawlError():
            return "error", str(error)
        case Timeout():
            return "error", f"Another crawl is writing to {folder}; wait for it to end."
        case sqlite3.OperationalError(sqlite_errorcode=sqlite3.SQLITE_ERROR):
            pass  # a statement that this SQLite does not understand
        case OSError() | sqlite3.OperationalError():
            return "error", f"Cannot write to {folder} ({error}); make room or allow it, and crawl again."
        # Its subclasses are for faulty statements.
        case _ if type(error) is sqlite3.DatabaseError:
            return "error", f"The record of this crawl is damaged ({error}); delete {folder} and crawl again."
    return "bug", "".join(traceback.format_exception(error))


def _cancel_when_orphaned(crawling: asyncio.Task[None], parent: _Parent) -> None:
    parent.orders.read()
    crawling.get_loop().call_soon_threadsafe(crawling.cancel)
    time.sleep(GRACE_SECONDS)
    os._exit(1)


def main() -> None:
    parent, logger = _Parent(), logging.getLogger("suchlike")
    logger.handlers, logger.propagate = [parent], False
    logger.setLevel(int(sys.argv[2]))
    job = CrawlJob.from_json(parent.orders.readline())
    process = AsyncCrawlerProcess(scrapy_settings(job))
    process.crawl(ListSpider, job=job, folder=Path(sys.argv[1]), parent=parent)
    process.start(install_signal_handlers=False)


if __name__ == "__main__":
    main()
