"""Saves an export whole or not at all, and over nothing but an earlier export."""

from contextlib import suppress
from dataclasses import replace
from hashlib import file_digest, sha256
from pathlib import Path

from suchlike.dictionary.changes import Contents, in_order
from suchlike.dictionary.entries import DictionaryError, ExistsError
from suchlike.dictionary.exports import Format
from suchlike.dictionary.file import is_dictionary
from suchlike.store.files import replace_file


def save_export(path: Path, content: bytes, contents: Contents, form: Format, force: bool) -> None:
    try:
        if path.exists() and not path.is_file():
            # A pipe or a device has nothing to lose, and cannot be replaced.
            path.write_bytes(content)
            return
        if is_dictionary(path):
            raise DictionaryError(
                f"{path} is a dictionary, which an export would destroy. Name another file."
            )
        target = path.resolve()
        # Most formats have no room for a mark of their own.
        checksum = target.with_name(f".{target.name}.export")
        if target.exists() and not (force or _is_export(target, checksum, content, contents, form)):
            raise ExistsError(
                f"{path} is not an earlier export, or was changed since. Name another file, or "
                "replace it with --force (force=True in Python)."
            )
        replace_file(target, content)
    except OSError as error:
        raise DictionaryError(
            f"Cannot write {path}: {error.strerror or error}. Nothing was changed."
        ) from None
    # Without its checksum, the export is still known by its lines.
    with suppress(OSError):
        replace_file(checksum, sha256(content).hexdigest().encode())


def _is_export(path: Path, checksum: Path, content: bytes, contents: Contents, form: Format) -> bool:
    if not (checksum.is_file() and path.stat().st_size):
        return _is_spare(path, contents, form)
    with path.open("rb") as file:
        found = file_digest(file, "sha256").hexdigest()
    return found in (checksum.read_text("ascii", "replace"), sha256(content).hexdigest())


def _is_spare(path: Path, contents: Contents, form: Format) -> bool:
    """Whether the file has only lines that members, present or past, are exported as, and in that order."""
    versions = {*contents.entries, *(entry for change in contents.history for entry in change.replaced)}
    for entries in (contents.entries, in_order(versions)):
        ours = iter(form.write(replace(contents, entries=entries)).encode().splitlines())
        with path.open("rb") as file:
            if all(line.rstrip(b"\r\n") in ours for line in file):
                return True
    return False
