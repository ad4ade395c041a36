"""Long work, as on the library: one task at a time, in a thread, watched by polling."""

import logging
from collections import OrderedDict
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from secrets import token_hex
from threading import Event, Lock, Thread
from typing import Literal, NamedTuple

from fastapi import HTTPException

from suchlike.expansion.errors import SuchlikeError
from suchlike.reports import OnProgress, Progress

Work = Callable[[OnProgress], "Ending"]
State = Literal["running", "done", "failed", "refused", "stopped"]

_OPEN_CHOICES = 1000


class Offer(NamedTuple):
    """What the command line would leave to a flag: a question, and the work that each answer starts."""

    text: str
    choices: dict[str, Work]


class Ending(NamedTuple):
    lines: Sequence[str]
    problems: Sequence[str] = ()
    offers: Sequence[Offer] = ()
    state: State = "done"


@dataclass(frozen=True)
class TaskQuestion:
    text: str
    choices: dict[str, str]
    """For each answer, the id that starts its task."""


@dataclass(frozen=True)
class Task:
    title: str
    state: State = "running"
    """`refused` is a large loss, which the same request with `accept_loss` allows."""
    stage: str = "Starting"
    done: int = 0
    total: int | None = None
    detail: str = ""
    lines: tuple[str, ...] = ()
    """At the end: what was done and skipped, or what went wrong."""
    problems: tuple[str, ...] = ()
    """Those of the lines that tell of a failure."""
    questions: tuple[TaskQuestion, ...] = ()
    id: str = field(default_factory=lambda: token_hex(8))


class _Stopped(BaseException):
    """Ends the work as Ctrl-C would, past any handler of ordinary errors."""


class Tasks:
    def __init__(self, worker: str = "library", reword: Callable[[str], str] = str) -> None:
        self._worker, self._reword = worker, reword
        self.latest: Task | None = None
        self._choices: OrderedDict[str, tuple[str, Work, str]] = OrderedDict()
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

    def choose(self, choice: str) -> Task:
        if (chosen := self._choices.get(choice)) is None:
            raise HTTPException(404, "That question has been answered, or is too old. Start again.")
        task = self.start(*chosen)
        self._choices.pop(choice, None)
        return task

    def stop(self, wait_seconds: float = 0) -> None:
        """The work ends at its next report of progress. Only a crawl keeps what it has so far."""
        self._stopping.set()
        if self._thread:
            self._thread.join(wait_seconds)

    def _run(self, task: Task, work: Work, on_stop: str) -> None:
        def watch(progress: Progress) -> None:
            self.latest = replace(task, **progress._replace(detail=self._reword(progress.detail))._asdict())
            if self._stopping.is_set():
                raise _Stopped

        try:
            ending = work(watch)
        except _Stopped:
            ending = Ending([on_stop], state="stopped")
        except SuchlikeError as error:
            ending = Ending([], str(error).splitlines(), state="failed")
        except Exception as error:
            logging.getLogger(__name__).exception("%s failed", task.title)
            ending = Ending([], [f"It failed unexpectedly: {error}"], state="failed")
        problems = tuple(map(self._reword, ending.problems))
        lines = tuple(map(self._reword, ending.lines))
        self.latest = replace(
            task,
            state=ending.state,
            lines=(*lines[:1], *problems, *lines[1:]),
            problems=problems,
            questions=tuple(self._question(offer, task.title, on_stop) for offer in ending.offers),
        )

    def _question(self, offer: Offer, title: str, on_stop: str) -> TaskQuestion:
        ids = {answer: token_hex(8) for answer in offer.choices}
        self._choices.update((ids[answer], (title, work, on_stop)) for answer, work in offer.choices.items())
        while len(self._choices) > _OPEN_CHOICES:
            self._choices.popitem(last=False)
        return TaskQuestion(self._reword(offer.text), ids)
