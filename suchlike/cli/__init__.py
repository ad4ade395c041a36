"""The command line. Each command parses, calls the Python API and prints; heavy imports wait until then."""

import atexit
import errno
import gc
import io
import os
import sys
from typing import Annotated

import typer

import suchlike
from suchlike.cli import dictionary, evaluate, expand, lists, serve, sets, sources
from suchlike.cli.common import add_shared_options, report
from suchlike.expansion.errors import SuchlikeError

# Plain help: Rich's takes longer to import than the rest of the command line.
app = typer.Typer(
    no_args_is_help=True,
    add_completion=False,
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 110},
)
for command in (
    expand.expand,
    sets.sets,
    sources.add,
    sources.crawl,
    lists.lists,
    sources.info,
    sources.remove,
    sources.check,
    evaluate.evaluate,
    serve.serve,
):
    app.command()(command)
app.add_typer(dictionary.app, name="dict")
add_shared_options(*app.registered_commands, *dictionary.app.registered_commands)


def _print_version(wanted: bool) -> None:
    if wanted:
        print(f"suchlike {suchlike.__version__}")
        raise typer.Exit


@app.callback()
def _suchlike(
    version: Annotated[
        bool, typer.Option("--version", help="Print the version.", callback=_print_version, is_eager=True)
    ] = False,
) -> None:
    """Turn a few examples into the whole set.

    \b
    Examples:
      suchlike expand --demo Spain Italy Norway
      suchlike add saved-pages/ && suchlike expand Ohio Texas Oregon
    """


_OBJECTS_PER_COLLECTION = 50_000


def main() -> None:
    # Our matrices are small: more threads only spin, and double the CPU time of a query.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    # Python would look through every imported object for garbage as it ends, which a short command feels.
    atexit.register(gc.freeze)
    # Reading makes millions of short-lived objects and hardly a cycle, so it need not look so often.
    gc.set_threshold(_OBJECTS_PER_COLLECTION)
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding=None if stream.isatty() else "utf-8", errors="replace")
    try:
        try:
            app(prog_name="suchlike")
        finally:
            sys.stdout.flush()
    except SuchlikeError as error:
        report(*f"Error: {error}".splitlines())
        sys.exit(1)
    except OSError as error:
        # Python would fail once more, and noisily, on flushing at exit.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        # Windows calls a closed pipe an invalid argument.
        if error.filename or error.errno not in (errno.EPIPE, errno.EINVAL):
            report(f"Error: {error.filename or 'The output'}: {error.strerror or error}.")
        sys.exit(1)
    except KeyboardInterrupt:
        sys.exit(130)
