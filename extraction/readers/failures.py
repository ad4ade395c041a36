"""Turns whatever a parser raises on bad input into a `ReadError`."""

from collections.abc import Iterator
from contextlib import contextmanager

from suchlike.extraction.inputs import ReadError
from suchlike.extraction.web_address import without_secrets

_DETAIL_LENGTH = 160


@contextmanager
def explained() -> Iterator[None]:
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
    # No library here lists all that it raises on damaged input.
    except Exception as error:
        if isinstance(error, OSError) and error.strerror:
            raise ReadError(
                f"It cannot be read ({error.strerror}); check the path and its permissions."
            ) from error
        raise ReadError(f"It is damaged ({detail(error)}); save or download it again.") from error


def detail(error: object) -> str:
    """A library's message, which may quote the input, as one short line that is safe in a terminal."""
    text = " ".join(without_secrets(str(error)).split())[:_DETAIL_LENGTH].rstrip(".") or type(error).__name__
    return "".join(character if character.isprintable() else "?" for character in text)
