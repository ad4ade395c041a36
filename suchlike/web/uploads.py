"""Files sent from a browser. They wait in the library's folder until they have been read."""

import os
import re
from collections.abc import AsyncIterator
from contextlib import suppress
from datetime import date
from pathlib import Path
from secrets import token_hex
from shutil import rmtree
from time import time

import anyio
from fastapi import HTTPException

from suchlike.expansion.errors import SuchlikeError
from suchlike.library import Library
from suchlike.plain_text import counted, printable
from suchlike.reports import AddReport, OnProgress

_UPLOADS = "uploads"
_BATCH = re.compile(r"upload-[0-9a-f-]+")
_FILE_NAME = re.compile(r"(?!\.\.?$)[^/\\]+")
_ABANDONED_SECONDS = 24 * 3600


def new_batch(library: Library) -> str:
    """Each batch is a source of its own, so that one site's `index.html` never replaces another's."""
    # This raises where there is no library, in whose folder nothing else may be put first.
    library.info()
    for old in (library.path / _UPLOADS).glob("*"):
        with suppress(FileNotFoundError):
            if time() - old.stat().st_mtime > _ABANDONED_SECONDS:
                rmtree(old, ignore_errors=True)
    batch = f"upload-{date.today()}-{token_hex(4)}"
    (library.path / _UPLOADS / batch).mkdir(parents=True)
    return batch


def batch_folder(library: Library, batch: str) -> Path:
    folder = library.path / _UPLOADS / batch
    if not (_BATCH.fullmatch(batch) and folder.is_dir()):
        raise HTTPException(404, "There is no such upload. Choose the files again.")
    return folder


async def receive(folder: Path, name: str, chunks: AsyncIterator[bytes]) -> None:
    path = folder / name
    if not _FILE_NAME.fullmatch(name) or name != printable(name) or path.parent != folder:
        raise SuchlikeError(f"“{printable(name)}” cannot be the name of a file here. Rename it.")
    try:
        file = await anyio.open_file(path, "xb")
    except FileExistsError:
        raise SuchlikeError(f"Two files are called “{name}”. Add them one after the other.") from None
    try:
        async with file:
            async for chunk in chunks:
                await file.write(chunk)
    except BaseException:
        path.unlink()
        raise


def add(library: Library, folder: Path, progress: OnProgress) -> list[str]:
    prefix = f"{folder}{os.sep}"
    try:
        files = list(folder.iterdir())
        added = library.add(files[0] if len(files) == 1 else folder, progress=progress)
    except SuchlikeError as error:
        raise SuchlikeError(str(error).replace(prefix, "").replace(str(folder), "The upload")) from None
    finally:
        rmtree(folder, ignore_errors=True)
    return [line.replace(prefix, "") for line in _lines(added)]


def _lines(added: AddReport) -> list[str]:
    amounts = [f"{counted(added.pages, 'page')} with {counted(added.lists, 'list')}"] * bool(added.pages)
    amounts += [counted(added.triples, "triple")] * bool(added.triples)
    return [f"Added {' and '.join(amounts)}.", *map(str, added.failed), *map(str, added.skipped)]
