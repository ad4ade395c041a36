"""Runs a crawl in a child process.

Scrapy's reactor starts only once in a process, and not inside a running event loop such as a notebook's.
The child reads its job from a pipe, which keeps passwords off its command line, and stops when that
pipe closes, so it never outlives its parent.
"""

import json
import subprocess
import sys
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryFile

from suchlike.crawler.job import Job
from suchlike.crawler.options import CrawlError
from suchlike.crawler.report import CrawlReport
from suchlike.extraction.web_address import without_secrets

# -P keeps the working directory, with whatever modules the user has there, off the child's path.
CHILD = [sys.executable, "-P", "-m", "suchlike.crawler.child"]
GRACE_SECONDS = 5.0
"""How long a child that is told to stop may take to put its files in order."""


def run_crawl(job: Job, folder: Path, progress: Callable[[int, int, str], None] | None = None) -> CrawlReport:
    """Archive pages as `folder/*.warc.gz`, going on with an unfinished crawl or renewing a finished one.

    `progress` gets the number of pages so far, the number expected, and the latest address.
    """
    with TemporaryFile("w+", errors="replace") as log:
        with subprocess.Popen(
            [*CHILD, str(folder.absolute())],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=log,
            text=True,
            start_new_session=True,
        ) as child:
            assert child.stdin and child.stdout
            try:
                with suppress(BrokenPipeError):
                    print(job.to_json(), file=child.stdin, flush=True)
                for kind, content in map(json.loads, child.stdout):
                    if kind == "report":
                        return CrawlReport.from_json(content)
                    if kind == "error":
                        raise CrawlError(without_secrets(content))
                    if progress:
                        done, expected, url = content
                        progress(done, expected, without_secrets(url))
            finally:
                _stop(child)
        log.seek(0)
        cause = without_secrets(log.read().strip().rpartition("\n")[2]) or f"exit status {child.returncode}"
    raise CrawlError(f"The crawler ended unexpectedly ({cause}); run it again to go on from where it was.")


def _stop(child: subprocess.Popen[str]) -> None:
    assert child.stdin
    with suppress(BrokenPipeError):
        child.stdin.close()
    try:
        child.wait(GRACE_SECONDS)
    except subprocess.TimeoutExpired:
        child.kill()
