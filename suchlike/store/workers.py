"""Runs extraction jobs in this process, on every core, or on a Dask cluster."""

import os
import signal
import threading
import time
from collections.abc import Iterator, Sequence
from concurrent.futures import BrokenExecutor, as_completed
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from suchlike.extraction.jobs import Outcome, ReadJob, run_job
from suchlike.store.manifest import LibraryError

# Below this, starting worker processes takes longer than the work.
_SMALLEST_SHARED_WORK = 6 << 20
_CLUSTER_WORKERS = 64


def worker_count(work_bytes: int, asked: int | None, cluster: str | None) -> int:
    if cluster:
        return _CLUSTER_WORKERS
    if asked or work_bytes < _SMALLEST_SHARED_WORK:
        return asked or 1
    from loky import cpu_count

    return int(cpu_count())


def run_jobs(
    jobs: Sequence[ReadJob], parent: Path, workers: int, cluster: str | None
) -> Iterator[tuple[int, Outcome]]:
    """Each job's number and outcome, as they finish."""
    if cluster is None and min(workers, len(jobs)) <= 1:
        yield from enumerate(run_job(job, parent) for job in jobs)
        return
    with _pool(min(workers, len(jobs))) if cluster is None else cluster_executor(cluster) as executor:
        numbers = {executor.submit(run_job, job, parent): number for number, job in enumerate(jobs)}
        for future in as_completed(numbers):
            yield numbers[future], future.result()


@contextmanager
def _pool(workers: int) -> Iterator[Any]:
    # Unlike multiprocessing's, loky's workers neither fork our threads nor rerun the user's script.
    from loky import ProcessPoolExecutor

    pool = ProcessPoolExecutor(workers, initializer=_follow_parent, initargs=(os.getpid(),))
    try:
        yield pool
    except BrokenExecutor as error:
        raise LibraryError(
            "A worker process died, perhaps for lack of memory. Nothing was added; try --workers 1."
        ) from error
    finally:
        pool.shutdown(kill_workers=True)


def _follow_parent(parent: int) -> None:
    """Leave Ctrl-C to the parent, and end when it is killed."""

    def watch() -> None:
        while os.getppid() == parent:
            time.sleep(0.2)
        os._exit(1)

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=watch, daemon=True).start()


@contextmanager
def cluster_executor(address: str) -> Iterator[Any]:
    try:
        from distributed import Client, KilledWorker
    except ImportError:
        raise LibraryError("--cluster needs Dask. Install Suchlike with its `cluster` extra.") from None
    try:
        client = Client(address, timeout=10, set_as_default=False)
    except (OSError, ValueError) as error:
        raise LibraryError(
            f"No Dask scheduler answers at {address}. Start one with `dask scheduler`."
        ) from error
    with client:
        try:
            client.wait_for_workers(1, timeout=60)
        except TimeoutError:
            raise LibraryError(
                f"The cluster has no workers. Start some with `dask worker {address}`."
            ) from None
        try:
            yield client.get_executor(pure=False)
        except KilledWorker as error:
            raise LibraryError("One job killed several workers in turn. Give them more memory.") from error
