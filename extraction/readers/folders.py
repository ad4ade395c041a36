"""Which files of a folder or archive are data, and the addresses of saved pages."""

import os
import re
from collections.abc import Iterable, Iterator
from pathlib import Path
from unicodedata import normalize

from suchlike.extraction.inputs import Part, ReadError, Skips
from suchlike.extraction.readers.failures import explained
from suchlike.extraction.text import without_surrogates
from suchlike.extraction.web_address import without_secrets

ADDRESS_MAP = "urls.tsv"

_LIBRARY_MANIFEST = "suchlike.json"
_HIDDEN = re.compile(r"\..*|__MACOSX|~\$.*|Thumbs\.db|desktop\.ini|\$RECYCLE\.BIN", re.DOTALL | re.IGNORECASE)
_NOTES = re.compile(
    r"(read_?me|licen[cs]e|copying|notice|change(log|s)|contributing|code_of_conduct)([-_.][\w-]+)?\.(md|txt)"
    r"|(robots|requirements)\.txt",
    re.IGNORECASE,
)
_README = re.compile(r"read_?me([-_.][\w-]+)?\.md", re.IGNORECASE)
_MARKDOWN_SUFFIXES = (".md", ".markdown", ".mdx")
# Browsers name the folder after the page, in the user's language.
_ASSETS = re.compile(r"(.+)[-_.](files|dateien|fichiers|archivos|arquivos|bestanden|pliki)", re.IGNORECASE)
_PAGE_SUFFIXES = (".html", ".htm", ".xhtml")
ASSET_FOLDERS = "folders of a saved page's images and scripts"


def find_files(path: Path, skips: Skips, url_map: Path | None = None) -> list[Part]:
    """A file, or the files of a folder and its subfolders in sorted order, each with its address if known."""
    with explained():
        path.stat()
        is_folder = path.is_dir()
    if not is_folder and not path.is_file():
        raise ReadError("It is a pipe or device, which cannot be read twice; save its content to a file.")
    files = list(_walk(path, skips, set())) if is_folder else [path]
    if is_folder and not is_markdown_site(file.name for file in files):
        files = [file for file in files if not _is_skipped(file, reason_to_ignore(file.name), skips)]
    if url_map:
        maps = [url_map]
    else:
        folder = _absolute(path if is_folder else path.parent)
        above = [place / ADDRESS_MAP for place in (folder.parent, folder)]
        inside = sorted(
            (file for file in files if file.name == ADDRESS_MAP), key=lambda file: len(file.parts)
        )
        maps = [file for file in dict.fromkeys([*above, *map(_absolute, inside)]) if os.path.isfile(file)]  # noqa: PTH113
    addresses: dict[Path, str] = {}
    for file in maps:
        try:
            addresses |= _addresses(file, [file.parent, path] if url_map else [file.parent])
        except ReadError as error:
            if url_map:
                raise ReadError(f"The address map {url_map} cannot be used. {error}") from error
            skips.add("address maps that cannot be read", without_surrogates(str(file)))
    if is_folder:
        given = url_map and _absolute(url_map)
        files = [file for file in files if file.name != ADDRESS_MAP and _absolute(file) != given]
    return [Part(file, url=addresses.get(_composed(file)), in_folder=is_folder) for file in files]


def is_markdown_site(names: Iterable[str]) -> bool:
    """Whether the pages among these files are mostly Markdown, so that a README is an index page."""
    pages = [
        name.lower().endswith(_MARKDOWN_SUFFIXES)
        for name in names
        if name.lower().endswith(_MARKDOWN_SUFFIXES + _PAGE_SUFFIXES)
        and not reason_to_ignore(name, keep_readme=True)
    ]
    return sum(pages) > max(1, len(pages) / 2)


def _is_skipped(path: Path, reason: str | None, skips: Skips) -> bool:
    if reason:
        skips.add(reason, without_surrogates(str(path)))
    return bool(reason)


def reason_to_ignore(name: str, *, keep_readme: bool = False) -> str | None:
    """Why a file or folder of this name is not data."""
    if keep_readme and _README.fullmatch(name):
        return None
    if _HIDDEN.fullmatch(name):
        return "hidden files"
    return "READMEs, licences and other notes" if _NOTES.fullmatch(name) else None


def pages_owning(folder: str) -> list[str]:
    """The names that a page would have, were this the folder in which a browser saved its assets."""
    assets = _ASSETS.fullmatch(folder)
    return [assets[1] + suffix for suffix in _PAGE_SUFFIXES] if assets else []


def parse_addresses(data: bytes) -> dict[str, str]:
    from suchlike.extraction.decoding import decode_text

    lines = re.finditer(
        r'^"?([^\t\r\n]+?)"?(?:\t|[,;](?="?http)) *"?(https?://[^\t\r\n"]+)',
        decode_text(data).replace("\r", "\n"),
        re.MULTILINE | re.IGNORECASE,
    )
    return {line[1].strip().replace("\\", "/"): without_secrets(line[2].strip()) for line in lines}


def _addresses(file: Path, folders: list[Path]) -> dict[Path, str]:
    with explained():
        named = parse_addresses(file.read_bytes())
    if not named:
        raise ReadError("No line of it is a path, a tab and an address; write it in that form.")
    return {_composed(folder / name): url for folder in folders for name, url in named.items()}


def _composed(path: Path) -> Path:
    """macOS parts the accents in a file's name from their letters, and a map that is typed does not."""
    return Path(normalize("NFC", str(_absolute(path))))


def _absolute(path: Path) -> Path:
    """Leaves links as they are: a map names the link, not its target."""
    return Path(os.path.abspath(path))  # noqa: PTH100


def _walk(folder: Path, skips: Skips, seen: set[Path]) -> Iterator[Path]:
    if (real := folder.resolve()) in seen:
        skips.add("links to a folder that is read already", without_surrogates(str(folder)))
        return
    seen.add(real)
    try:
        names = sorted(entry.name for entry in folder.iterdir())
    except OSError:
        skips.add("folders that cannot be opened", without_surrogates(str(folder)))
        return
    if _LIBRARY_MANIFEST in names:
        skips.add("Suchlike libraries", without_surrogates(str(folder)))
        return
    for name in names:
        path = folder / name
        if not _is_skipped(path, reason_to_ignore(name, keep_readme=True) or _reason_to_pass(path), skips):
            yield from _walk(path, skips, seen) if path.is_dir() else [path]


def _reason_to_pass(path: Path) -> str | None:
    try:
        if not path.is_dir():
            return None if path.is_file() else "broken links, pipes and devices"
        # Through a symbolic link, or a junction on Windows.
        if path.parent.resolve().is_relative_to(path.resolve()):
            return "links to a folder that is read already"
        return (
            ASSET_FOLDERS if any(path.with_name(page).exists() for page in pages_owning(path.name)) else None
        )
    except OSError:
        return "files that cannot be opened"
