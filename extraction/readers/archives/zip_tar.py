"""Zip and tar files, whose members are read as files of their own. WACZ is a zip file of WARCs."""

import posixpath
import tarfile
import zipfile
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import PurePosixPath
from typing import IO, Any, cast

from suchlike.extraction.inputs import NotReadableError, ReadError
from suchlike.extraction.limits import DOCUMENT_BYTES, HEADER_BYTES, ExpansionError
from suchlike.extraction.readers import office
from suchlike.extraction.readers.archives.responses import CUT_OFF
from suchlike.extraction.readers.failures import explained, guarded
from suchlike.extraction.readers.folders import (
    ADDRESS_MAP,
    ASSET_FOLDERS,
    is_markdown_site,
    pages_owning,
    parse_addresses,
    reason_to_ignore,
)
from suchlike.extraction.readers.formats import recognise
from suchlike.extraction.readers.source import InputFile, Item
from suchlike.extraction.readers.streams import UNPACKING_ERRORS
from suchlike.extraction.text import without_surrogates

_ENCRYPTED = 1
# tarfile lets these out of a damaged extended header.
_BAD_HEADER = (ValueError, IndexError, OverflowError)


def read_zip(source: InputFile) -> Iterator[Item]:
    with source.on_disk() as path, guarded(zipfile.ZipFile, path) as archive:
        members = {member.filename: member for member in archive.infolist() if not member.is_dir()}
        if office.is_office_file(archive):
            yield from office.read_from(source, path)
            return
        if any(member.flag_bits & _ENCRYPTED for member in members.values()):
            raise ReadError("It is locked with a password; unpack it first.")
        warcs = [name for name in members if name.startswith("archive/") and ".warc" in name]
        # The other members of a WACZ file are indexes, whose lines would pass for lists.
        names = warcs if warcs and "datapackage.json" in members else members
        addresses = _addresses(archive)
        keep_readme = is_markdown_site(map(posixpath.basename, names))
        for name in sorted(names):
            if _is_asset(name, members):
                source.skips.add(ASSET_FOLDERS, f"{source.origin}#{name}")
            elif posixpath.basename(name) != ADDRESS_MAP:
                opener = partial(guarded, archive.open, name)
                yield from _read_member(source, name, opener, addresses.get(name), keep_readme)


def _is_asset(name: str, members: dict[str, zipfile.ZipInfo]) -> bool:
    folders = PurePosixPath(name).parents
    return any(
        str(folder.parent / page) in members for folder in folders for page in pages_owning(folder.name)
    )


def _addresses(archive: zipfile.ZipFile) -> dict[str, str]:
    addresses = {}
    room = DOCUMENT_BYTES
    for member in archive.infolist():
        folder, name = posixpath.split(member.filename)
        if name == ADDRESS_MAP and (room := room - member.file_size) > 0:
            for page, url in parse_addresses(guarded(archive.read, member)).items():
                addresses[posixpath.normpath(posixpath.join(folder, page))] = url
    return addresses


def read_tar(source: InputFile) -> Iterator[Item]:
    place = source.origin
    with explained(*_BAD_HEADER):
        archive = tarfile.open(fileobj=source.stream, mode="r|", tarinfo=_Header)  # noqa: SIM115
    with archive:
        try:
            while member := _next_header(archive):
                # Otherwise tarfile keeps the header of every member.
                archive.members.clear()  # type: ignore[attr-defined]
                place = f"{source.origin}#{without_surrogates(member.name)}"
                # It also steps over a member by reading, however far past the end its header points.
                source.allowance.require(archive.offset - member.offset_data)
                if posixpath.basename(member.name) == ADDRESS_MAP:
                    source.skips.add("address maps in a tar file, which work once it is unpacked", place)
                elif member.isfile():
                    yield from _read_member(source, member.name, partial(archive.extractfile, member))
                elif not member.isdir():
                    source.skips.add("links and devices in an archive", place)
            # And it takes a damaged or missing header for the end, which is really two blocks of zeros.
            if cast(IO[bytes], archive.fileobj).read(tarfile.BLOCKSIZE) != bytes(tarfile.BLOCKSIZE):
                raise EOFError
        except (*UNPACKING_ERRORS, tarfile.ReadError):
            source.skips.add(CUT_OFF, place)


def _next_header(archive: tarfile.TarFile) -> tarfile.TarInfo | None:
    try:
        return archive.next()
    except _BAD_HEADER as error:
        raise EOFError from error


class _Header(tarfile.TarInfo):
    def _proc_member(self, archive: tarfile.TarFile) -> Any:
        """tarfile's hook for subclasses. It would read an extended header whole, whatever its size."""
        if self.size < 0 or (not self.isfile() and self.size > HEADER_BYTES):
            raise EOFError
        return super()._proc_member(archive)  # type: ignore[misc]


def _read_member(
    archive: InputFile,
    name: str,
    opener: Callable[[], Any],
    url: str | None = None,
    keep_readme: bool = False,
) -> Iterator[Item]:
    """A bad member is skipped, unless some of it has been handed over and cannot be taken back."""
    path = PurePosixPath(name := without_surrogates(name))
    place = f"{archive.origin}#{name}"
    reasons = (reason_to_ignore(part, keep_readme=keep_readme) for part in path.parts)
    if reason := next(filter(None, reasons), None):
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
