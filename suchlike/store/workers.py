"""Runs tasks in this process, on every core, or on a Dask cluster."""

import gc
import logging
import os
import signal
import threading
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import BrokenExecutor, as_completed
from contextlib import ExitStack, contextmanager, suppress
from logging.handlers import QueueHandler
from multiprocessing import Pipe
from queue import SimpleQueue
from typing import Any, TypeVar

from suchlike.store.manifest import LibraryError

T = TypeVar("T")

_package_log = logging.getLogger("suchlike")

# Below this many bytes of input, starting worker processes takes longer than the work.
_SMALLEST_SHARED_WORK = 6 << 20
_CLUSTER_WORKERS = 64


class Workers(ExitStack):
    """A context. Its processes start when they are first worth it, and serve until it ends."""

    def __init__(self, asked: int | None = None, cluster: str | None = None) -> None:
        super().__init__()
        self._asked, self._cluster = asked, cluster
        self._executor: Any = None

    def count(self, work_bytes: int) -> int:
        if self._cluster:
            return _CLUSTER_WORKERS
        if self._asked or work_bytes < _SMALLEST_SHARED_WORK:
            return self._asked or 1
        from loky import cpu_count

        return int(cpu_count())

    def run(
        self, task: Callable[..., T], arguments: Sequence[tuple[Any, ...]], work_bytes: int
    ) -> Iterator[tuple[int, T]]:
        """For each of the arguments, its number and the task's result, as they finish."""
        count = self.count(work_bytes)
        if self._cluster is None and min(count, len(arguments)) <= 1:
            yield from enumerate(_tidily(task, *given) for given in arguments)
            return
        if self._executor is None:
            self._executor = self.enter_context(
                cluster_executor(self._cluster) if self._cluster else _pool(count)
            )
        level = _package_log.getEffectiveLevel()
        numbers = {self._executor.submit(_logged, level, task, *one): n for n, one in enumerate(arguments)}
        for future in as_completed(numbers):
            result, records = future.result()
            for record in records:
                logging.getLogger(record.name).log(record.levelno, "%s", record.message)
            yield numbers.pop(future), result


def _logged(level: int, task: Callable[..., T], *arguments: Any) -> tuple[T, list[logging.LogRecord]]:
    """A worker's log goes back with the result. One of Dask's may be running other tasks in other threads."""
    records: SimpleQueue[logging.LogRecord] = SimpleQueue()
    handler, thread = QueueHandler(records), threading.get_ident()
    handler.addFilter(lambda record: record.thread == thread)
    _package_log.setLevel(level)
    _package_log.addHandler(handler)
    try:
        return _tidily(task, *arguments), [records.get() for _ in range(records.qsize())]
    finally:
        _package_log.removeHandler(handler)


def _tidily(task: Callable[..., T], *arguments: Any) -> T:
    from suchlike.extraction.arrays import release_memory

    try:
        return task(*arguments)
    finally:
        release_memory()


@contextmanager
def _pool(workers: int) -> Iterator[Any]:
    # Unlike multiprocessing's, loky's workers neither fork our threads nor rerun the user's script.
    from loky import ProcessPoolExecutor

    # Windows tells a process nothing of its parent's death, but on every system a pipe then closes.
    lifeline, held = Pipe(duplex=False)
    pool = ProcessPoolExecutor(workers, initializer=_follow_parent, initargs=(lifeline, gc.get_threshold()))
    try:
        yield pool
    except BrokenExecutor as error:
        raise LibraryError(
            "A worker process died, perhaps for lack of memory. Nothing was added; try --workers 1."
        ) from error
    finally:
        with lifeline, held:
            pool.shutdown(kill_workers=True)


def _follow_parent(lifeline: Any, thresholds: tuple[int, int, int]) -> None:
    """Leave Ctrl-C to the parent, collect garbage as seldom as it does, and end when it is killed."""

    def watch() -> None:
        with suppress(EOFError, OSError):
            lifeline.recv_bytes()
        os._exit(1)

    gc.set_threshold(*thresholds)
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
