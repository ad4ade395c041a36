"""Zip files, and WACZ, which is a zip file of WARCs."""

import posixpath
import zipfile
from collections.abc import Iterator
from functools import partial
from pathlib import PurePosixPath

from suchlike.extraction.inputs import NotReadableError, ReadError
from suchlike.extraction.limits import DOCUMENT_BYTES
from suchlike.extraction.readers.folders import ADDRESS_MAP, ASSET_FOLDERS, pages_owning, parse_addresses
from suchlike.extraction.readers.members import read_member
from suchlike.extraction.readers.source import Item, Source

_ENCRYPTED = 1


def read(source: Source) -> Iterator[Item]:
    with source.on_disk() as path, zipfile.ZipFile(path) as archive:
        members = {member.filename: member for member in archive.infolist() if not member.is_dir()}
        if "xl/workbook.xml" in members:
            from suchlike.extraction.readers import xlsx

            yield from xlsx.read_workbook(source, path)
            return
        if "[Content_Types].xml" in members or "META-INF/manifest.xml" in members:
            raise NotReadableError(
                "It is an office document of a kind that is not read; save it as xlsx or HTML."
            )
        if any(member.flag_bits & _ENCRYPTED for member in members.values()):
            raise ReadError("It is locked with a password; unpack it first.")
        warcs = [name for name in members if name.startswith("archive/") and ".warc" in name]
        # The other members of a WACZ file are indexes, whose lines would pass for lists.
        names = warcs if warcs and "datapackage.json" in members else members
        addresses = _addresses(archive)
        for name in sorted(names):
            if _is_asset(name, members):
                source.skips.add(ASSET_FOLDERS, f"{source.origin}#{name}")
            elif posixpath.basename(name) != ADDRESS_MAP:
                yield from read_member(source, name, partial(archive.open, name), addresses.get(name))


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
            for page, url in parse_addresses(archive.read(member)).items():
                addresses[posixpath.normpath(posixpath.join(folder, page))] = url
    return addresses
