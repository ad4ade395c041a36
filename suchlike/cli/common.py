"""Options and output that several commands share."""

import inspect
import logging
import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import ExitStack, contextmanager, nullcontext
from functools import wraps
from pathlib import Path
from time import monotonic
from typing import Annotated, Any, Literal

import typer
from typer.models import CommandInfo

import suchlike
from suchlike.extraction.web_address import without_secrets
from suchlike.plain_text import printable
from suchlike.reports import OnProgress, Progress

LibraryOption = Annotated[
    Path | None,
    typer.Option(
        "--library",
        "-l",
        metavar="DIR",
        help="The library. Default: $SUCHLIKE_LIBRARY, or ./suchlike-library.",
    ),
]
DemoOption = Annotated[bool, typer.Option("--demo", help="Use the bundled sample instead of a library.")]
ItemSelectorOption = Annotated[
    str | None, typer.Option(metavar="CSS", help="Take exactly these elements as the items of each page.")
]
NameSelectorOption = Annotated[
    str | None, typer.Option(metavar="CSS", help="The element inside each item that holds its name.")
]
FirstRowOption = Annotated[
    Literal["header", "data"] | None, typer.Option(help="What the first row of the file of names is.")
]
ClusterOption = Annotated[
    str | None,
    typer.Option(metavar="ADDRESS", help="Work on this Dask scheduler's workers, over shared storage."),
]
MethodSettings = Annotated[
    list[str] | None,
    typer.Option(
        "--option", "-o", metavar="NAME=VALUE", help="A parameter of the method, as in -o alpha=0.3."
    ),
]

_SHARED_OPTIONS = {
    "verbose": Annotated[bool, typer.Option("--verbose", "-v", help="Log each step on standard error.")],
    # Taken and ignored where there is no use for it, so that a script can pass it to every command.
    "library": Annotated[Path | None, typer.Option("--library", "-l", hidden=True)],
}
_SECONDS_BETWEEN_LOG_LINES = 10
_WIDEST_PADDING = 48


def add_shared_options(*commands: CommandInfo) -> None:
    for command in commands:
        assert command.callback
        command.callback = _with_shared_options(command.callback)


def _with_shared_options(command: Callable[..., None]) -> Callable[..., None]:
    own = inspect.signature(command, eval_str=True).parameters

    @wraps(command)
    def run(verbose: bool, **given: Any) -> None:
        with _logging() if verbose else nullcontext():
            command(**{name: given[name] for name in own})

    shared = [
        inspect.Parameter(name, inspect.Parameter.KEYWORD_ONLY, default=None, annotation=option)
        for name, option in _SHARED_OPTIONS.items()
        if name not in own
    ]
    run.__signature__ = inspect.Signature([*own.values(), *shared])  # type: ignore[attr-defined]
    return run


class _LogLines(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        report(*without_secrets(self.format(record)).splitlines())


@contextmanager
def _logging() -> Iterator[None]:
    log, handler = logging.getLogger("suchlike"), _LogLines()
    handler.setFormatter(logging.Formatter("%(relativeCreated)6d ms  %(name)s: %(message)s"))
    log.addHandler(handler)
    log.setLevel(logging.DEBUG)
    try:
        yield
    except (suchlike.SuchlikeError, OSError):
        log.debug("The error arose here.", exc_info=True)
        raise
    finally:
        log.removeHandler(handler)
        log.setLevel(logging.NOTSET)


def open_library(path: Path | None, demo: bool) -> "suchlike.Library":
    if demo and path:
        raise suchlike.SuchlikeError("--demo brings its own library. Leave out --library.")
    return suchlike.Library.demo() if demo else suchlike.Library(path)


def report(*lines: object) -> None:
    """Lines for standard error."""
    for line in lines:
        print(printable(str(line)), file=sys.stderr)


def table_lines(rows: Iterable[Sequence[object]], right: Iterable[int] = ()) -> list[str]:
    """Aligned columns; those numbered in `right` are aligned right. No cell is ever cut."""
    cells = [[printable(str(cell)) for cell in row] for row in rows]
    widths = [min(max(map(_width, column)), _WIDEST_PADDING) for column in zip(*cells, strict=True)]
    numeric = set(right)

    def padded(place: int, cell: str) -> str:
        padding = " " * (widths[place] - _width(cell))
        return padding + cell if place in numeric else cell + padding

    return ["  ".join(padded(place, cell) for place, cell in enumerate(row)).rstrip() for row in cells]


def print_table(rows: Iterable[Sequence[object]], right: Iterable[int] = ()) -> None:
    for line in table_lines(rows, right):
        print(line, flush=True)


def _width(text: str) -> int:
    if text.isascii():
        return len(text)
    from rich.cells import cell_len

    return cell_len(text)


@contextmanager
def progress_bar() -> Iterator[OnProgress]:
    """A bar on a terminal; in a log, a line now and then."""
    with ExitStack() as stack:
        yield _bar(stack) if sys.stderr.isatty() else _log_lines()


def _log_lines() -> OnProgress:
    last = monotonic()

    def show(progress: Progress) -> None:
        nonlocal last
        if monotonic() - last > _SECONDS_BETWEEN_LOG_LINES or progress.stage.startswith("Waiting"):
            last = monotonic()
            share = f" {progress.done / progress.total:.0%}" if progress.total else ""
            report(f"{progress.stage}{share} {progress.detail}".rstrip())

    return show


def _bar(stack: ExitStack) -> OnProgress:
    from rich import progress as bars
    from rich.console import Console

    columns = (
        bars.TextColumn("{task.description}", markup=False),
        bars.BarColumn(),
        bars.TaskProgressColumn(),
        bars.TimeElapsedColumn(),
        bars.TextColumn("{task.fields[detail]}", markup=False, style="dim"),
    )
    display = stack.enter_context(
        bars.Progress(*columns, console=Console(stderr=True), transient=True, redirect_stdout=False)
    )
    tasks: dict[str, Any] = {}

    def show(progress: Progress) -> None:
        if progress.stage not in tasks:
            while tasks:
                display.remove_task(tasks.popitem()[1])
            tasks[progress.stage] = display.add_task(progress.stage, total=progress.total, detail="")
        detail = printable(progress.detail)[:60]
        display.update(tasks[progress.stage], completed=progress.done, total=progress.total, detail=detail)

    return show
