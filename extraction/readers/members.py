"""What zip and tar share: reading each member as a file of its own."""

from collections.abc import Callable, Iterator
from pathlib import PurePosixPath
from typing import IO

from suchlike.extraction.inputs import NotReadableError, ReadError
from suchlike.extraction.limits import ExpansionError
from suchlike.extraction.readers.failures import explained
from suchlike.extraction.readers.folders import reason_to_ignore
from suchlike.extraction.readers.formats import recognise
from suchlike.extraction.readers.source import Item, Source
from suchlike.extraction.text import without_surrogates


def read_member(
    archive: Source, name: str, opener: Callable[[], IO[bytes]], url: str | None = None
) -> Iterator[Item]:
    """A bad member is skipped, unless some of it has been handed over and cannot be taken back."""
    path = PurePosixPath(name := without_surrogates(name))
    place = f"{archive.origin}#{name}"
    if reason := next(filter(None, map(reason_to_ignore, path.parts)), None):
        archive.skips.add(reason, place)
        return
    has_begun = False
    try:
        with explained(), opener() as stream:
            member = archive.member(name, stream, url)
            for item in recognise(member).read(member):
                has_begun = True
                yield item
    except ExpansionError:
        raise
    except NotReadableError:
        archive.skips.add("members of an archive that are empty or of no known kind", place)
    except ReadError as error:
        if has_begun:
            raise ReadError(f"Its member {name!r} cannot be read. {error}") from error
        archive.skips.add("members of an archive that cannot be read", f"{place}: {error}")
