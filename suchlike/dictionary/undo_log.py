"""The latest changes of a dictionary. They lie beside its file, in a folder that git ignores.

The file may be edited or checked out anew at any time. So each change carries a digest of what it left,
and counts only while the dictionary bears that out. The same rule drops one that a crash kept from the file.
"""

from contextlib import suppress
from pathlib import Path
from stat import S_IWUSR

from xxhash import xxh3_64_hexdigest

from suchlike.dictionary.changes import UNDO_DEPTH, Change, Contents
from suchlike.dictionary.entries import DictionaryError
from suchlike.dictionary.lines import change_line, json_object, read_change, update_line
from suchlike.store.files import replace_file

_FOLDER = ".suchlike-undo"
_MOST_RECORDS = 3 * UNDO_DEPTH
_UNDONE = "undone"


class UndoLog:
    """A record is a line: a digest and a change, or the word `undone` and an id. Writers hold the lock."""

    def __init__(self, dictionary: Path) -> None:
        self._dictionary, self.path = dictionary, dictionary.parent / _FOLDER / f"{dictionary.name}.log"
        self._records = 0

    def history(self, contents: Contents) -> tuple[Change, ...]:
        try:
            records = list(filter(None, self.path.read_text("utf-8", "replace").split("\n")))
        except OSError:
            records = []
        self._records = len(records)
        undone, history = set(), list[Change]()
        for word, _, rest in (record.partition(" ") for record in reversed(records)):
            if word == _UNDONE:
                undone.add(rest)
            elif len(history) < UNDO_DEPTH:
                with suppress(DictionaryError):
                    change = read_change(json_object(rest))
                    if change.id not in undone and word == _digest(contents, change):
                        history.append(change)
                        contents = contents.before(change)
        return tuple(reversed(history))

    def add(self, contents: Contents, change: Change) -> None:
        """`contents` is what the change has made."""
        if self._records >= _MOST_RECORDS or not self.path.exists():
            self.rewrite(contents)
        else:
            self._append(_record(contents, change))

    def mark_undone(self, change: Change) -> None:
        # It is undone all the same, and its digest will hardly fit again.
        with suppress(OSError):
            self._append(f"{_UNDONE} {change.id}")

    def rewrite(self, contents: Contents) -> None:
        records = []
        for change in reversed(contents.history):
            records.append(_record(contents, change))
            contents = contents.before(change)
        self.path.parent.mkdir(exist_ok=True)
        (self.path.parent / ".gitignore").write_text("*\n")
        self.path.touch()
        # It holds entries, and so is as private as they are.
        with suppress(PermissionError):
            self.path.chmod(self._dictionary.stat().st_mode | S_IWUSR)
        replace_file(self.path, "\n".join(reversed(records)).encode())
        self._records = len(records)

    def _append(self, record: str) -> None:
        # The line break comes first, to end a record that a crash cut short.
        with self.path.open("ab") as file:
            file.write(f"\n{record}".encode())
        self._records += 1


def _record(contents: Contents, change: Change) -> str:
    return f"{_digest(contents, change)} {change_line(change)}"


def _digest(contents: Contents, change: Change) -> str:
    return xxh3_64_hexdigest(f"{contents.id}{update_line(contents, change, {})}".encode())
