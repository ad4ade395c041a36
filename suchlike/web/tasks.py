"""Long work, as on the library: one task at a time, in a thread, watched by polling."""

import logging
from collections.abc import Callable
from dataclasses import dataclass, replace
from threading import Event, Lock, Thread
from typing import Literal

from fastapi import HTTPException

from suchlike.expansion.errors import SuchlikeError
from suchlike.reports import LossError, OnProgress, Progress

Work = Callable[[OnProgress], list[str]]


@dataclass(frozen=True)
class Task:
    title: str
    state: Literal["running", "done", "failed", "refused", "stopped"] = "running"
    """`refused` is a large loss, which the same request with `accept_loss` allows."""
    stage: str = "Starting"
    done: int = 0
    total: int | None = None
    detail: str = ""
    lines: tuple[str, ...] = ()
    """At the end: what was done and skipped, or what went wrong."""


class _Stopped(BaseException):
    """Ends the work as Ctrl-C would, past any handler of ordinary errors."""


class Tasks:
    def __init__(self, worker: str = "library") -> None:
        self._worker = worker
        self.latest: Task | None = None
        self._starting = Lock()
        self._stopping = Event()
        self._thread: Thread | None = None

    def start(self, title: str, work: Work, on_stop: str = "Stopped. The library is as it was.") -> Task:
        with self._starting:
            if self.latest and self.latest.state == "running":
                raise HTTPException(
                    409, f"The {self._worker} is busy ({self.latest.title}). Wait for that, or stop it."
                )
            self._stopping.clear()
            task = self.latest = Task(title)
            self._thread = Thread(target=self._run, args=(task, work, on_stop), daemon=True)
            self._thread.start()
        return task

    def stop(self, wait_seconds: float = 0) -> None:
        """The work ends at its next report of progress. Only a crawl keeps what it has so far."""
        self._stopping.set()
        if self._thread:
            self._thread.join(wait_seconds)

    def _run(self, task: Task, work: Work, on_stop: str) -> None:
        def watch(progress: Progress) -> None:
            self.latest = replace(task, **progress._asdict())
            if self._stopping.is_set():
                raise _Stopped

        try:
            self.latest = replace(task, state="done", lines=tuple(work(watch)))
        except _Stopped:
            self.latest = replace(task, state="stopped", lines=(on_stop,))
        except LossError as error:
            self.latest = replace(task, state="refused", lines=(f"{error.source}: {error.loss}",))
        except SuchlikeError as error:
            self.latest = replace(task, state="failed", lines=tuple(str(error).splitlines()))
        except Exception as error:
            logging.getLogger(__name__).exception("%s failed", task.title)
            self.latest = replace(task, state="failed", lines=(f"It failed unexpectedly: {error}",))
