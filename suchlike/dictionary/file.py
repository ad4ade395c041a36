"""A dictionary on disk. A change replaces a small one, and adds a line to a large one, to be sorted in."""

import atexit
import json
import logging
import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace
from pathlib import Path
from secrets import token_hex
from threading import RLock, Timer

from filelock import FileLock, Timeout
from xxhash import xxh3_64

from suchlike.dictionary import git
from suchlike.dictionary.changes import Change, Contents, listing
from suchlike.dictionary.entries import ConflictError, DictionaryError, ExistsError
from suchlike.dictionary.index import in_order
from suchlike.dictionary.lineage import TAG_DIGITS, Lineage, Version
from suchlike.dictionary.lines import HEADER, MARK, entry_fields, header_fields, update_line, whole_text
from suchlike.dictionary.parsing import Parsed, parse
from suchlike.dictionary.undo_log import UndoLog
from suchlike.plain_text import printable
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
        self._known = Parsed(Contents("", ""), {}, "\n", can_grow=False, has_updates=False)
        self._stamp: tuple[int, ...] = ()
        self._hash = xxh3_64()
        self._is_history_in_file = self._is_git_asked = False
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
            self._known = self._known._replace(lineages={})
            self._rewrite(contents, {})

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
            lineages = self._lineages_after(change)
            is_slight = len(change.ids) <= SMALL < len(contents.index) and HEADER not in lineages
            if is_slight and self._known.can_grow:
                self._append(contents, change, lineages)
            else:
                self._rewrite(contents, lineages)
            if is_undo:
                self._undo.mark_undone(change)

    def tidy(self) -> None:
        with self.editing() as contents, self._guard:
            self._rewrite(contents, {})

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
        self._stamp, self._hash, self._is_git_asked = stamp, xxh3_64(content), False
        revived = set(git.revived_ids(self.path)) if git.is_in_repository(self.path) else set()
        if entries := in_order(filter(None, map(parsed.contents.index.get, revived))):
            _log.warning(
                "One git branch had deleted %s from %s by hand, and a merge has undone that. Use "
                "`suchlike dict remove`, which merges respect.",
                listing(entries),
                printable(self.path.name),
            )

    def _lineages_after(self, change: Change) -> dict[str, Lineage]:
        """Of the lines that the change touches. Outside git there are no branches, and none are begun."""
        old, lineages, tag = self._known.contents, self._known.lineages, token_hex(TAG_DIGITS // 2)
        is_in_git, keys = git.is_in_repository(self.path), [*change.ids, *[HEADER] * bool(change.settings)]

        def version(key: str) -> Version:
            fields = entry_fields(entry) if (entry := old.index.get(key)) else None
            return Version(header_fields(old) if key == HEADER else fields, lineages.get(key, ()))

        return {key: version(key).succeeded(tag) for key in keys if is_in_git or key in lineages}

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

    def _rewrite(self, contents: Contents, lineages: dict[str, Lineage]) -> None:
        if self._is_history_in_file:
            self._undo.rewrite(contents)
        contents = self._complete(contents)
        content = whole_text(contents, self._known.lineages | lineages, self._known.newline)
        self._require_room(len(content))
        if self.path.exists():
            self._require_unchanged(thorough=True)
        replace_file(self.path, content)
        self._hash, self._is_history_in_file = xxh3_64(content), False
        self._note(contents, lineages, len(content), has_updates=False)

    def _append(self, contents: Contents, change: Change, lineages: dict[str, Lineage]) -> None:
        line = (update_line(contents, change, lineages) + self._known.newline).encode()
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
        self._note(contents, lineages, size + len(line), has_updates=True)

    def _note(self, contents: Contents, lineages: dict[str, Lineage], size: int, has_updates: bool) -> None:
        self._known.lineages.update(lineages)
        self._known = self._known._replace(contents=contents, can_grow=True, has_updates=has_updates)
        self._stamp = (size, *self._take_stamp()[1:])
        if waiting := _untidy.pop(self.path, None):
            waiting.cancel()
        if has_updates:
            timer = _untidy[self.path] = Timer(_IDLE_SECONDS, self._settle)
            timer.daemon = True
            timer.start()
        _log.debug("Saved %d entries in %s.", len(contents.index), self.path)
        if not self._is_git_asked and git.is_in_repository(self.path):
            self._is_git_asked = True
            git.ask_for_union_merges(self.path, whole_folder=_is_among_its_like(self.path))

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


def _is_among_its_like(path: Path) -> bool:
    """Whether it is a `.dict` file, and no other program's lie beside it."""
    try:
        return path.suffix == ".dict" and all(map(is_dictionary, path.parent.glob("*.dict")))
    except OSError:
        return False


def is_dictionary(path: Path) -> bool:
    if not path.is_file():
        return False
    with path.open("rb") as file:
        opening = file.read(_OPENING_BYTES)
    return f'"{MARK}"' in opening.decode(json.detect_encoding(opening), "replace")
