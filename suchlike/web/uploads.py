"""Files that the page sends. Each becomes a source named by its file, and its copy is then deleted.

A batch waits in a folder of its own, which also tells the library that its saved pages are one site.
"""

import os
import re
from collections.abc import Iterable
from contextlib import suppress
from datetime import UTC, datetime
from functools import partial
from itertools import count
from pathlib import Path
from secrets import token_hex
from shutil import rmtree
from time import time
from typing import Literal

from fastapi import HTTPException

from suchlike.expansion.errors import SuchlikeError
from suchlike.extraction.inputs import UNCLEAR_TABLE, ReadError
from suchlike.extraction.records import Document
from suchlike.library import Library
from suchlike.plain_text import printable
from suchlike.reports import UNSEARCHED_PROSE, AddReport, OnProgress
from suchlike.web.tasks import Ending, Offer

Namesakes = Literal["keep", "replace", "ask"]
Tables = Literal["lists", "triples"] | None

UPLOADS = "uploads"
_BATCH = re.compile(r"upload-[0-9a-f-]+")
_FILE_NAME = re.compile(r"(?!\.\.?$)[^/\\]+")
_ABANDONED_SECONDS = 24 * 3600
# A corrected file keeps at least this share of the names that it had.
_KEPT_BY_A_CORRECTION = 0.5


def new_batch(library: Library) -> str:
    # This raises where there is no library, in whose folder nothing else may be put first.
    library.info()
    for old in (library.path / UPLOADS).glob("*"):
        with suppress(FileNotFoundError):
            if time() - old.stat().st_mtime > _ABANDONED_SECONDS:
                rmtree(old, ignore_errors=True)
    # The library lists its sources by path, and so the batches in the order in which they came.
    batch = f"upload-{datetime.now(UTC):%Y-%m-%d-%H%M%S%f}-{token_hex(4)}"
    (library.path / UPLOADS / batch).mkdir(parents=True)
    return batch


def _batch_folder(library: Library, batch: str) -> Path:
    folder = library.path / UPLOADS / batch
    if not (_BATCH.fullmatch(batch) and folder.is_dir()):
        raise HTTPException(404, "There is no such upload. Choose the files again.")
    return folder


def place_for(library: Library, batch: str, name: str) -> Path:
    folder = _batch_folder(library, batch)
    path = folder / name
    if not _FILE_NAME.fullmatch(name) or name != printable(name) or path.parent != folder:
        raise SuchlikeError(f"“{printable(name)}” cannot be the name of a file here. Rename it.")
    return path


def files_of(library: Library, batch: str) -> list[Path]:
    return sorted(_batch_folder(library, batch).iterdir())


def add_files(
    library: Library, files: list[Path], namesakes: Namesakes, tables: Tables, progress: OnProgress
) -> Ending:
    """A corrected file replaces the earlier upload of its name. For any other, `namesakes` decides."""
    if not files or not all(file.is_file() for file in files):
        raise SuchlikeError("The files are not here. Choose them again.")
    paths, unsure, unclear = files, list[Path](), list[Path]()
    try:
        paths, unsure = _settle_names(library, files, namesakes)
        added, problems = _add(library, paths, tables, progress)
        skipped = list(map(str, added.skipped))
        doubts = [line for line in problems + skipped if UNCLEAR_TABLE in line]
        unclear = [path for path in paths if any(_is_about(line, path) for line in doubts)]
    finally:
        _delete({*files, *paths} - {*unsure, *unclear})
    offers = [_namesake_question(library, unsure, tables)] if unsure else []
    offers += (_table_question(library, path) for path in unclear)
    offers += prose_offers(library, added.notes)
    # A failure that is asked about is none yet.
    problems = [
        line for line in problems if not (line in doubts or any(_is_about(line, one) for one in unclear))
    ]
    lines = [f"Added {added.amounts}."] if added.amounts else []
    if added.replaced:
        lines.append(f"It replaced the earlier {', '.join(Path(one).name for one in added.replaced)}.")
    return Ending(lines + skipped, problems, offers, "failed" if problems and not added.amounts else "done")


def _is_about(line: str, path: Path) -> bool:
    """Of the file, or of one inside it."""
    return f"{path}:" in line or f"{path}#" in line


def _namesake_question(library: Library, files: list[Path], tables: Tables) -> Offer:
    text = f"{', '.join(file.name for file in files)}: The library has another file of this name."
    add = partial(add_files, library, files)
    return Offer(
        text, {"Replace": partial(add, "replace", tables), "Keep both": partial(add, "keep", tables)}
    )


def _table_question(library: Library, path: Path) -> Offer:
    text = f"{path.name}: Is each column a list of names, or each row a fact, as in “Oslo, lies in, Norway”?"
    add = partial(add_files, library, [path], "replace")
    return Offer(text, {"Lists of names": partial(add, "lists"), "Facts": partial(add, "triples")})


def prose_offers(library: Library, notes: Iterable[str]) -> list[Offer]:
    """The prose of a large site is searched only when the user asks."""

    def work(progress: OnProgress) -> Ending:
        library.add([], text=True, progress=progress)
        return Ending(["The prose is searched too from now on."])

    return [Offer(note, {"Search it too": work}) for note in notes if UNSEARCHED_PROSE in note]


def _add(
    library: Library, paths: list[Path], tables: Tables, progress: OnProgress
) -> tuple[AddReport, list[str]]:
    if not paths:
        return AddReport(), []
    try:
        # What may replace what has been settled already.
        added = library.add(paths, tables=tables, accept_loss=True, progress=progress)
    except ReadError as error:
        return AddReport(), str(error).splitlines()
    return added, list(map(str, added.failed))


def _settle_names(library: Library, files: list[Path], namesakes: Namesakes) -> tuple[list[Path], list[Path]]:
    """The paths to add, and the files to ask about. A file replaces a source by taking its path."""
    held = (Path(source.name) for source in library.info().sources)
    earlier = {path.name: path for path in held if path.parent.parent == library.path / UPLOADS}
    taken, paths, unsure = {*earlier, *(file.name for file in files)}, [], []
    for file in files:
        old = earlier.get(file.name)
        if old is None:
            paths.append(file)
        elif namesakes == "replace" or _is_correction(library, file, old):
            old.parent.mkdir(exist_ok=True)
            paths.append(file.replace(old))
        elif namesakes == "ask":
            unsure.append(file)
        else:
            stem, dot, suffixes = file.name.partition(".")
            names = (f"{stem} ({number}){dot}{suffixes}" for number in count(2))
            taken.add(name := next(name for name in names if name not in taken))
            paths.append(file.replace(file.with_name(name)))
    return paths, unsure


def _is_correction(library: Library, file: Path, old: Path) -> bool:
    from suchlike.extract import read_lists

    def names(documents: Iterable[Document]) -> set[str]:
        return {item for document in documents for found in document.lists for item in found.items}

    before = names(library.documents(os.fspath(old)))
    with suppress(ReadError):
        return bool(before) and len(before & names(read_lists(file))) >= _KEPT_BY_A_CORRECTION * len(before)
    return False


def _delete(files: Iterable[Path]) -> None:
    for file in files:
        file.unlink(missing_ok=True)
        # This fails for as long as the folder holds anything.
        with suppress(OSError):
            file.parent.rmdir()
