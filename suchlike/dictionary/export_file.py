"""Saving an export, without destroying a file of the user's own."""

from codecs import BOM_UTF8
from contextlib import suppress
from dataclasses import replace
from hashlib import file_digest, sha256
from pathlib import Path

from suchlike.dictionary.changes import Contents
from suchlike.dictionary.entries import DictionaryError, ExistsError
from suchlike.dictionary.exports import SOLR_ALONE, SOLR_WORDLESS, ExportFormat
from suchlike.dictionary.file import is_dictionary
from suchlike.dictionary.index import Entries
from suchlike.store.files import replace_file


def save_export(path: Path, content: bytes, contents: Contents, form: ExportFormat, force: bool) -> None:
    """Whole or not at all, and over nothing but an earlier export."""
    if is_dictionary(path):
        raise DictionaryError(f"{path} is a dictionary, which an export would destroy. Name another file.")
    try:
        if path.exists() and not path.is_file():
            # A pipe or a device has nothing to lose, and cannot be replaced.
            path.write_bytes(content)
            return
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


def _is_export(path: Path, checksum: Path, content: bytes, contents: Contents, form: ExportFormat) -> bool:
    if not (checksum.is_file() and path.stat().st_size):
        return _has_only_exported_lines(path, contents, form)
    with path.open("rb") as file:
        found = file_digest(file, "sha256").hexdigest()
    return found in (checksum.read_text("ascii", "replace"), sha256(content).hexdigest())


def _has_only_exported_lines(path: Path, contents: Contents, form: ExportFormat) -> bool:
    """Whether the file has only lines that members, present or past, are exported as, and in that order."""
    counts = (SOLR_ALONE.encode(), SOLR_WORDLESS.encode())
    versions = {*contents.entries, *contents.former_entries}
    for index in (contents.index, Entries.of_versions(versions)):
        ours = iter(form.write(replace(contents, index=index)).encode().splitlines())
        with path.open("rb") as file:
            lines = (line.removeprefix(BOM_UTF8).rstrip(b"\r\n") for line in file)
            if all(line.startswith(counts) or line in ours for line in lines):
                return True
    return False
