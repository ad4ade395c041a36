"""Writes that survive a crash, and checksums that reveal later damage."""

import errno
import gc
import hashlib
import json
import os
import shutil
import sys
import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import TypeVar

from xxhash import xxh3_64

_Result = TypeVar("_Result")

_SEAL = "checksums.json"
# In seconds. Windows refuses to replace a file that a reader or a virus scanner has open, and to open one
# that is being replaced.
_PAUSES = [0.005 * 2**attempt for attempt in range(10)] if sys.platform == "win32" else []
# What some network and virtual drives say when asked to sync a folder.
_NOT_SUPPORTED = (errno.EINVAL, errno.ENOTSUP, errno.EBADF)


def replace_file(path: Path, content: bytes) -> None:
    """Readers see the old content or the new, and the new is on disk on return. Callers hold a lock."""
    draft = path.with_name(f".{path.name}.new")
    try:
        with draft.open("wb") as file:
            # On Windows the mode is only a read-only flag, with which the draft could not be deleted.
            if sys.platform != "win32" and path.exists():
                with suppress(PermissionError):
                    draft.chmod(path.stat().st_mode)
            file.write(content)
            file.flush()
            sync(file.fileno())
        _patiently(lambda: draft.replace(path))
    finally:
        draft.unlink(missing_ok=True)
    _sync_folder(path.parent)


def read_file(path: Path) -> bytes:
    """For a file that `replace_file` may be replacing."""
    return _patiently(path.read_bytes)


def sync(descriptor: int) -> None:
    """On macOS, fsync alone leaves the data in the drive's cache. Emptying that covers earlier fsyncs too."""
    os.fsync(descriptor)
    if sys.platform == "darwin":
        import fcntl

        # Not every file system has it.
        with suppress(OSError):
            fcntl.fcntl(descriptor, fcntl.F_FULLFSYNC)


def seal(folder: Path) -> None:
    """Record the checksums of a finished folder, and hand it all to the disk before a commit's `sync`."""
    # macOS adds hidden files of its own, and changes or drops them.
    paths = sorted(path for path in folder.iterdir() if not path.name.startswith("."))
    (folder / _SEAL).write_text(json.dumps({path.name: _checksum(path) for path in paths}, indent=1))
    for path in (*paths, folder / _SEAL):
        # Windows syncs only a file that is open for writing.
        with path.open("r+b") as file:
            os.fsync(file.fileno())
    _sync_folder(folder, os.fsync)
    _sync_folder(folder.parent, os.fsync)


def find_damage(folder: Path) -> str | None:
    try:
        for name, checksum in json.loads((folder / _SEAL).read_bytes()).items():
            if _checksum(folder / name) != checksum:
                return f"{name} has changed"
    except FileNotFoundError as error:
        return f"{Path(error.filename).name} is missing"
    except (OSError, ValueError, AttributeError):
        return f"{_SEAL} cannot be read"
    return None


def delete_folder(folder: Path) -> None:
    """As far as it goes. Windows deletes no file that is mapped, though only garbage may hold the mapping."""
    shutil.rmtree(folder, ignore_errors=True)
    if folder.is_dir():
        gc.collect()
        shutil.rmtree(folder, ignore_errors=True)


def folder_size(folder: Path) -> int:
    size = 0
    # A writer may be clearing files away meanwhile.
    with suppress(FileNotFoundError):
        for path in folder.rglob("*"):
            with suppress(FileNotFoundError):
                size += path.stat().st_size
    return size


def _checksum(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, xxh3_64).hexdigest()


def _patiently(action: Callable[[], _Result]) -> _Result:
    for pause in _PAUSES:
        with suppress(PermissionError):
            return action()
        time.sleep(pause)
    return action()


def _sync_folder(folder: Path, how: Callable[[int], None] = sync) -> None:
    # Windows cannot open a folder.
    if sys.platform != "win32":
        descriptor = os.open(folder, os.O_RDONLY)
        try:
            how(descriptor)
        except OSError as error:
            if error.errno not in _NOT_SUPPORTED:
                raise
        finally:
            os.close(descriptor)
