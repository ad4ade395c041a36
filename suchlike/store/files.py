"""Writes that survive a crash, and checksums that reveal later damage."""

import hashlib
import json
import os
from contextlib import suppress
from pathlib import Path
from typing import Any

from xxhash import xxh3_64

_SEAL = "checksums.json"


def replace_file(path: Path, content: bytes) -> None:
    """Readers see the old content or the new, and the new is on disk on return. Callers hold a lock."""
    draft = path.with_name(f".{path.name}.new")
    try:
        with draft.open("wb") as file:
            if path.exists():
                draft.chmod(path.stat().st_mode)
            file.write(content)
            file.flush()
            os.fsync(file.fileno())
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)
    _sync(path.parent)


def seal(folder: Path) -> None:
    """Record the checksums of a finished folder, and put it all on disk."""
    checksums = {path.name: _checksum(path) for path in sorted(folder.iterdir())}
    (folder / _SEAL).write_text(json.dumps(checksums, indent=1))
    for path in (*folder.iterdir(), folder, folder.parent):
        _sync(path)


def find_damage(folder: Path) -> str | None:
    try:
        for name, checksum in read_checksums(folder).items():
            if _checksum(folder / name) != checksum:
                return f"{name} has changed"
    except FileNotFoundError as error:
        return f"{Path(error.filename).name} is missing"
    except (OSError, ValueError, AttributeError):
        return f"{_SEAL} cannot be read"
    return None


def folder_size(folder: Path) -> int:
    size = 0
    # A writer may be clearing files away meanwhile.
    with suppress(FileNotFoundError):
        for path in folder.rglob("*"):
            with suppress(FileNotFoundError):
                size += path.stat().st_size
    return size


def read_checksums(folder: Path) -> Any:
    return json.loads((folder / _SEAL).read_bytes())


def _checksum(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, xxh3_64).hexdigest()


def _sync(path: Path) -> None:
    # Windows cannot open a folder, and syncs only files that are open for writing.
    if os.name != "posix" and path.is_dir():
        return
    descriptor = os.open(path, os.O_RDONLY if path.is_dir() else os.O_RDWR)
    try:
        os.fsync(descriptor)
    finally:
        os.close(descriptor)
