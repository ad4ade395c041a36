"""Tar files, read once from front to back."""

import posixpath
import tarfile
from collections.abc import Iterator
from functools import partial
from typing import IO, Any, cast

from suchlike.extraction.limits import HEADER_BYTES
from suchlike.extraction.readers.captures import CUT_OFF
from suchlike.extraction.readers.folders import ADDRESS_MAP
from suchlike.extraction.readers.members import read_member
from suchlike.extraction.readers.source import Item, Source
from suchlike.extraction.readers.streams import UNPACKING_ERRORS
from suchlike.extraction.text import without_surrogates


def read(source: Source) -> Iterator[Item]:
    place = source.origin
    with tarfile.open(fileobj=source.stream, mode="r|", tarinfo=_Header) as archive:
        try:
            while member := archive.next():
                # Otherwise tarfile keeps the header of every member.
                archive.members.clear()  # type: ignore[attr-defined]
                place = f"{source.origin}#{without_surrogates(member.name)}"
                # It also steps over a member by reading, however far past the end its header points.
                source.allowance.require(archive.offset - member.offset_data)
                if posixpath.basename(member.name) == ADDRESS_MAP:
                    source.skips.add("address maps in a tar file, which work once it is unpacked", place)
                elif member.isfile():
                    yield from read_member(source, member.name, partial(_open, archive, member))
                elif not member.isdir():
                    source.skips.add("links and devices in an archive", place)
            # And it takes a damaged or missing header for the end, which is really two blocks of zeros.
            if cast(IO[bytes], archive.fileobj).read(tarfile.BLOCKSIZE) != bytes(tarfile.BLOCKSIZE):
                raise EOFError
        except (*UNPACKING_ERRORS, tarfile.ReadError):
            source.skips.add(CUT_OFF, place)


class _Header(tarfile.TarInfo):
    def _proc_member(self, archive: tarfile.TarFile) -> Any:
        """tarfile's hook for subclasses. It would read an extended header whole, whatever its size."""
        if self.size < 0 or (not self.isfile() and self.size > HEADER_BYTES):
            raise EOFError
        return super()._proc_member(archive)  # type: ignore[misc]


def _open(archive: tarfile.TarFile, member: tarfile.TarInfo) -> IO[bytes]:
    return cast(IO[bytes], archive.extractfile(member))
