"""A dictionary on disk. A change replaces a small one, and adds a line to a large one, to be sorted in."""

import atexit
import json
import logging
import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace
from pathlib import Path
from threading import RLock, Timer

from filelock import FileLock, Timeout
from xxhash import xxh3_64

from suchlike.dictionary.changes import Change, Contents
from suchlike.dictionary.entries import ConflictError, DictionaryError, ExistsError
from suchlike.dictionary.lines import MARK, Parsed, parse, update_line, whole_text
from suchlike.dictionary.undo_log import UndoLog
from suchlike.store.files import read_file, replace_file, sync

MOST_BYTES = 256 << 20
SMALL = 2000
"""The most entries for which reading and writing the whole file go unnoticed."""

_log = logging.getLogger(__name__)

_WAIT_SECONDS = 30
_IDLE_SECONDS = 20
_OPENING_BYTES = 1024
_untidy: dict[Path, Timer] = {}


class DictionaryFile:
    """Every read looks at the disk, and parses only if another program has changed the file."""

    def __init__(self, path: Path, complete: Callable[[Contents], Contents]) -> None:
        """`complete` adds what is derived from all the entries, before the whole file is written."""
        self.path, self._complete, self._undo = path, complete, UndoLog(path)
        self._lock_path = path.with_name(f".{path.name}.lock")
        self._known = Parsed(Contents("", ""), "\n", can_grow=False, has_updates=False)
        self._stamp: tuple[int, ...] = ()
        self._hash = xxh3_64()
        self._is_history_in_file = False
        # A thread that saw another's write half noted would parse the file again.
        self._guard = RLock()

    def read(self) -> Contents:
        with self._guard:
            try:
                if not self._is_unchanged(thorough=len(self._known.contents.index) <= SMALL):
                    self._load()
            except FileNotFoundError:
                raise DictionaryError(
                    f"There is no dictionary at {self.path}. Make one with `suchlike dict new FILE SEED...`."
                ) from None
            except OSError as error:
                raise DictionaryError(f"Cannot read {self.path}: {error.strerror}.") from None
            return self._known.contents

    def create(self, contents: Contents) -> None:
        with self._locked():
            if self.path.exists():
                raise ExistsError(f"{self.path} exists already. Choose another name, or go on with it.")
            self._write(self._complete(contents))

    @contextmanager
    def editing(self) -> Iterator[Contents]:
        """The present contents, which no other Suchlike changes meanwhile."""
        # Reading first leaves no lock file beside a mistyped path.
        self.read()
        with self._locked():
            yield self.read()

    def save(self, contents: Contents, change: Change, *, is_undo: bool = False) -> None:
        """While `editing`: what making the change, or undoing it, has led to."""
        with self._guard:
            if not (is_undo or self._is_history_in_file):
                self._undo.add(contents, change)
            if self._known.can_grow and len(contents.index) > SMALL and len(change.ids) <= SMALL:
                self._append(contents, change)
            else:
                self._rewrite(contents)
            if is_undo:
                self._undo.mark_undone(change)

    def tidy(self) -> None:
        with self.editing() as contents, self._guard:
            self._rewrite(contents)

    def settled(self) -> Contents:
        """The contents, once any appended lines are sorted in. They count as they are if that fails."""
        self.read()
        if self._known.has_updates:
            with suppress(DictionaryError):
                self.tidy()
        return self.read()

    def delete(self) -> None:
        if not is_dictionary(self.path):
            raise DictionaryError(f"There is no dictionary at {self.path}, so nothing was deleted.")
        with self._locked():
            self.path.unlink(missing_ok=True)
            self._undo.path.unlink(missing_ok=True)

    def is_at(self, path: Path) -> bool:
        """macOS and Windows ignore letter case."""
        return path.exists() and self.path.exists() and path.samefile(self.path)

    def path_to(self, other: Path) -> str:
        """From this file's folder. On Windows, none leads to another drive."""
        is_near = other.drive.lower() == self.path.drive.lower()
        return Path(os.path.relpath(other, self.path.parent) if is_near else other).as_posix()

    def _take_stamp(self) -> tuple[int, ...]:
        status = self.path.stat()
        return status.st_size, status.st_mtime_ns, status.st_ctime_ns, status.st_ino

    def _is_unchanged(self, thorough: bool) -> bool:
        """Some file systems keep times to two seconds, so only the bytes tell for certain."""
        if self._take_stamp() != self._stamp:
            return False
        if thorough and xxh3_64(read_file(self.path)).digest() != self._hash.digest():
            # The next read must not trust the stamp either.
            self._stamp = ()
            return False
        return True

    def _load(self) -> None:
        if (stamp := self._take_stamp())[0] > MOST_BYTES:
            raise DictionaryError(f"{self.path} is over {MOST_BYTES >> 20} MB, too large for a dictionary.")
        parsed = parse(self.path, content := read_file(self.path))
        self._is_history_in_file = bool(parsed.contents.history)
        history = parsed.contents.history or self._undo.history(parsed.contents)
        self._known = parsed._replace(contents=replace(parsed.contents, history=history))
        self._stamp, self._hash = stamp, xxh3_64(content)

    def _require_unchanged(self, thorough: bool) -> None:
        """Text editors and version control take no lock."""
        if not self._is_unchanged(thorough):
            raise ConflictError(f"Another program has just changed {self.path}. Try again.")

    def _require_room(self, size: int) -> None:
        """What is written must open again."""
        if size > MOST_BYTES:
            raise DictionaryError(
                f"{self.path} would be over {MOST_BYTES >> 20} MB, so this was not saved. Split the names "
                "among several dictionaries."
            )

    def _rewrite(self, contents: Contents) -> None:
        if self._is_history_in_file:
            self._undo.rewrite(contents)
        self._write(self._complete(contents))

    def _write(self, contents: Contents) -> None:
        content = whole_text(contents, self._known.newline)
        self._require_room(len(content))
        if self.path.exists():
            self._require_unchanged(thorough=True)
        replace_file(self.path, content)
        self._hash, self._is_history_in_file = xxh3_64(content), False
        self._note(contents, len(content), has_updates=False)

    def _append(self, contents: Contents, change: Change) -> None:
        line = (update_line(contents, change) + self._known.newline).encode()
        self._require_unchanged(thorough=False)
        size = self._stamp[0]
        self._require_room(size + len(line))
        try:
            with self.path.open("ab") as file:
                file.write(line)
                file.flush()
                sync(file.fileno())
        except OSError:
            os.truncate(self.path, size)
            raise
        self._hash.update(line)
        self._note(contents, size + len(line), has_updates=True)

    def _note(self, contents: Contents, size: int, has_updates: bool) -> None:
        self._known = self._known._replace(contents=contents, can_grow=True, has_updates=has_updates)
        self._stamp = (size, *self._take_stamp()[1:])
        if waiting := _untidy.pop(self.path, None):
            waiting.cancel()
        if has_updates:
            timer = _untidy[self.path] = Timer(_IDLE_SECONDS, self._settle)
            timer.daemon = True
            timer.start()
        _log.debug("Saved %d entries in %s.", len(contents.index), self.path)

    def _settle(self) -> None:
        with suppress(DictionaryError):
            self.settled()

    @contextmanager
    def _locked(self) -> Iterator[None]:
        try:
            with FileLock(self._lock_path, timeout=_WAIT_SECONDS):
                yield
        except Timeout:
            raise DictionaryError(f"Another program is still writing {self.path}. Try again.") from None
        except OSError as error:
            is_in_log = Path(error.filename or "").is_relative_to(self._undo.path.parent)
            raise DictionaryError(
                f"Cannot write {self._undo.path if is_in_log else self.path}: {error.strerror or error}. "
                "This change was not saved, and earlier ones are safe; check the free space and "
                "permissions there."
            ) from None


@atexit.register
def _settle_all() -> None:
    for timer in list(_untidy.values()):
        timer.function()


def is_dictionary(path: Path) -> bool:
    if not path.is_file():
        return False
    with path.open("rb") as file:
        opening = file.read(_OPENING_BYTES)
    return f'"{MARK}"' in opening.decode(json.detect_encoding(opening), "replace")
