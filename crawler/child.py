"""The child process: one Scrapy crawl, which reports to its parent in lines of JSON."""

import asyncio
import json
import os
import sqlite3
import sys
import time
from collections.abc import AsyncIterator
from contextlib import suppress
from pathlib import Path
from threading import Thread
from typing import Any, TextIO

from filelock import FileLock, Timeout
from scrapy import Spider
from scrapy.crawler import AsyncCrawlerProcess

from suchlike.crawler.backup import WRITING_LOCK
from suchlike.crawler.crawl import Crawl
from suchlike.crawler.job import Job
from suchlike.crawler.options import CrawlError
from suchlike.crawler.process import GRACE_SECONDS
from suchlike.crawler.settings import scrapy_settings


class ListSpider(Spider):
    """Awaits its downloads instead of yielding requests, since Scrapy's own queue does not survive a kill."""

    name = "suchlike"
    job: Job
    folder: Path
    parent: TextIO

    async def start(self) -> AsyncIterator[Any]:
        crawling = asyncio.create_task(self._crawl())
        Thread(target=_cancel_when_orphaned, args=[crawling], daemon=True).start()
        await asyncio.wait([crawling])
        if not crawling.cancelled() and (error := crawling.exception()):
            self._tell("error", self._explain(error))
        # Everything is on disk. Scrapy's own shutdown would wait for downloads that nobody wants now.
        os._exit(0)
        yield

    async def _crawl(self) -> None:
        self.folder.mkdir(parents=True, exist_ok=True)
        # The child of a parent that was just killed may still be closing its files.
        with FileLock(self.folder / WRITING_LOCK, timeout=GRACE_SECONDS + 1):
            crawl = Crawl(self.crawler, self.job, self.folder, lambda *state: self._tell("progress", state))
            self._tell("report", (await crawl.run()).to_json())

    def _tell(self, kind: str, content: object) -> None:
        with suppress(BrokenPipeError):
            print(json.dumps([kind, content]), file=self.parent, flush=True)

    def _explain(self, error: BaseException) -> str:
        match error:
            case BaseExceptionGroup():
                return self._explain(error.exceptions[0])
            case CrawlError():
                return str(error)
            case Timeout():
                return f"Another crawl is writing to {self.folder}; wait for it to end."
            case OSError() | sqlite3.OperationalError():
                return f"Cannot write to {self.folder} ({error}); make room or allow it, and crawl again."
            case sqlite3.DatabaseError():
                return f"The record of this crawl is damaged ({error}); delete {self.folder} and crawl again."
        return f"The crawler failed ({error!r}); run it again to go on from where it was."


def _cancel_when_orphaned(crawling: asyncio.Task[None]) -> None:
    sys.stdin.read()
    crawling.get_loop().call_soon_threadsafe(crawling.cancel)
    time.sleep(GRACE_SECONDS)
    os._exit(1)


def main() -> None:
    # Nothing that a library prints may get among the messages to the parent.
    parent = os.fdopen(os.dup(sys.stdout.fileno()), "w")
    os.dup2(sys.stderr.fileno(), sys.stdout.fileno())
    job = Job.from_json(sys.stdin.readline())
    process = AsyncCrawlerProcess(scrapy_settings(job))
    process.crawl(ListSpider, job=job, folder=Path(sys.argv[1]), parent=parent)
    process.start(install_signal_handlers=False)


if __name__ == "__main__":
    main()
