"""Runs a crawl in a child process.

Scrapy's reactor starts only once in a process, and not inside a running event loop such as a notebook's.
The child reads its job from a pipe, which keeps passwords off its command line, and stops when that
pipe closes, so it never outlives its parent.
"""

import json
import logging
import os
import subprocess
import sys
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory, TemporaryFile

from suchlike.crawler.job import CrawlJob
from suchlike.crawler.report import CrawlError, CrawlReport
from suchlike.crawler.trust import trust_variables
from suchlike.extraction.web_address import without_secrets

# -P keeps the working directory, with whatever modules the user has there, off the child's path.
CHILD = [sys.executable, "-P", "-m", "suchlike.crawler.spider"]
GRACE_SECONDS = 5.0
"""How long a child that is told to stop may take to put its files in order."""
# Ctrl-C is for the parent alone. Windows ignores `start_new_session`, and has this flag instead.
_OWN_GROUP = getattr(subprocess, "CREATE_NEW_PROCESS_GROUP", 0)


def run_crawl(
    job: CrawlJob, folder: Path, progress: Callable[[int, int, str], None] | None = None
) -> CrawlReport:
    """Archive pages as `folder/*.warc.gz`, going on with an unfinished crawl or renewing a finished one.

    `progress` gets the number of pages so far, the number expected, and the latest address. It is called
    at least twice a second, even while a site hangs, and may raise to stop the crawl.
    """
    with (
        TemporaryFile("w+", errors="replace") as log,
        TemporaryDirectory(prefix="suchlike-", ignore_cleanup_errors=True) as scratch,
    ):
        with subprocess.Popen(
            [*CHILD, str(folder.absolute()), str(logging.getLogger(__package__).getEffectiveLevel())],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=log,
            text=True,
            env=os.environ | trust_variables(Path(scratch)),
            start_new_session=True,
            creationflags=_OWN_GROUP,
        ) as child:
            assert child.stdin and child.stdout
            try:
                # On Windows, a broken pipe is EINVAL.
                with suppress(OSError):
                    print(job.to_json(), file=child.stdin, flush=True)
                for line in map(json.loads, child.stdout):
                    match line:
                        case "report", report:
                            return CrawlReport.from_json(report)
                        case "error", message:
                            raise CrawlError(without_secrets(message))
                        case "bug", trace:
                            raise RuntimeError(f"The crawler's process raised:\n{without_secrets(trace)}")
                        case "log", [name, level, message]:
                            logging.getLogger(name).log(level, "%s", without_secrets(message))
                        case "progress", [done, expected, url] if progress:
                            progress(done, expected, without_secrets(url))
            finally:
                _stop(child)
        log.seek(0)
        cause = without_secrets(log.read().strip().rpartition("\n")[2]) or f"exit status {child.returncode}"
    raise CrawlError(f"The crawler ended unexpectedly ({cause}); run it again to go on from where it was.")


def _stop(child: subprocess.Popen[str]) -> None:
    assert child.stdin and child.stdout
    with suppress(OSError):
        child.stdin.close()
    # Else a child with more to say would wait for ever on a full pipe.
    child.stdout.close()
    try:
        child.wait(GRACE_SECONDS)
    except subprocess.TimeoutExpired:
        child.kill()
