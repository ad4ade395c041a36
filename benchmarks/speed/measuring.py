"""Whole processes and warm calls, measured the same way for us and for the peers."""

import resource
import subprocess
import sys
import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from statistics import median
from typing import NamedTuple

import psutil

SUCHLIKE = [sys.executable, "-m", "suchlike"]


class Cost(NamedTuple):
    seconds: float
    cpu_seconds: float
    megabytes: float
    """The peak of the resident memory of the process and its children together."""

    def __str__(self) -> str:
        return f"{self.seconds:.1f} s, {self.cpu_seconds:.1f} CPU s, {self.megabytes:,.0f} MB"


def run(*command: object) -> Cost:
    before, started, peak = children_cpu(), time.perf_counter(), 0
    with psutil.Popen(
        list(map(str, command)), stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL
    ) as process:
        while process.poll() is None:
            with suppress(psutil.Error):
                family = [process, *process.children(recursive=True)]
                peak = max(peak, sum(member.memory_info().rss for member in family))
            time.sleep(0.03)
    if process.returncode:
        raise RuntimeError(f"{command} ended with {process.returncode}")
    return Cost(time.perf_counter() - started, children_cpu() - before, peak / 1e6)


def python(code: str, *arguments: object) -> Cost:
    return run(sys.executable, "-c", code, *arguments)


def start_up_seconds(commands: Sequence[Sequence[object]], rounds: int = 11) -> list[float]:
    """The median time of each command. They take turns, so that a slow moment hits all alike."""
    quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL, "check": True}
    calls = [lambda command=command: subprocess.run(list(map(str, command)), **quiet) for command in commands]
    return [
        median(times)
        for times in zip(*([seconds(call) for call in calls] for _ in range(rounds)), strict=True)
    ]


def warm_seconds(answer: Callable[[list[str]], object], queries: Sequence[list[str]]) -> float:
    """The median over the queries, each asked once before."""
    for seeds in queries:
        answer(seeds)
    return median(seconds(lambda seeds=seeds: answer(seeds)) for seeds in queries)


def seconds(call: Callable[[], object]) -> float:
    started = time.perf_counter()
    call()
    return time.perf_counter() - started


def children_cpu() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime
