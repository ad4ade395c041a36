"""Turns what bad input makes a library raise into a `ReadError`. Anything else is our own bug, and raises."""

import logging
import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from tarfile import TarError
from types import SimpleNamespace
from typing import Any, ParamSpec, TypeVar
from zipfile import BadZipFile

from suchlike.extraction.inputs import ReadError
from suchlike.extraction.readers.streams import UNPACKING_ERRORS
from suchlike.extraction.web_address import without_secrets

logger = logging.getLogger(__name__)

_Given = ParamSpec("_Given")
_Result = TypeVar("_Result")

ENCRYPTED = "It is an encrypted Office file; save a copy without the password."

_DAMAGE = (*UNPACKING_ERRORS, BadZipFile, TarError, UnicodeDecodeError)
_DETAIL_LENGTH = 160
_LONG_NUMBER = re.compile(rb"[0-9](?<![0-9]{2})[0-9]{2000,}")


@contextmanager
def explained(*also: type[Exception]) -> Iterator[None]:
    """`also` is what the library at hand raises on damaged input."""
    damage: tuple[type[Exception], ...] = (*_DAMAGE, *also)
    try:
        yield
    except ReadError:
        raise
    except EOFError as error:
        raise ReadError("It is cut off; copy or download it again.") from error
    except RecursionError as error:
        raise ReadError("It is nested too deeply to be read; flatten it.") from error
    except FileNotFoundError as error:
        raise ReadError("There is no such file or folder; check the path.") from error
    except damage as error:
        logger.debug("Damaged or unreadable input: %s: %s", type(error).__name__, detail(error))
        if isinstance(error, OSError) and error.strerror:
            raise ReadError(
                f"It cannot be read ({error.strerror}); check the path and its permissions."
            ) from error
        raise damaged(error) from error


def damaged(error: BaseException) -> ReadError:
    return ReadError(f"It is damaged ({detail(error)}); save or download it again.")


def guarded(call: Callable[_Given, _Result], *arguments: _Given.args, **options: _Given.kwargs) -> _Result:
    """One call of a library that may raise anything on damaged input, as zipfile does."""
    with explained(Exception):
        return call(*arguments, **options)


def json_events(stream: Any, **options: bool) -> Iterator[tuple[str, Any]]:
    """ijson's events. It lets out Python's errors, and its C parser crashes on an integer of 4,300 digits."""
    import ijson

    shortened = SimpleNamespace(read=lambda size: _LONG_NUMBER.sub(b"1", stream.read(size)))
    try:
        yield from ijson.basic_parse(shortened, **options)
    except (ValueError, ArithmeticError) as error:
        raise ijson.JSONError(str(error)) from error


def detail(error: object) -> str:
    """A library's message, which may quote the input, as one short line that is safe in a terminal."""
    text = " ".join(without_secrets(str(error)).split())[:_DETAIL_LENGTH].rstrip(".") or type(error).__name__
    return "".join(character if character.isprintable() else "?" for character in text)
