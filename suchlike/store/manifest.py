"""The one file that says what a library holds. Replacing it is the commit."""

import json
import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from functools import lru_cache
from pathlib import Path
from typing import Any, Literal

from suchlike.expansion.errors import SuchlikeError
from suchlike.expansion.graphs.adjacency import Layer
from suchlike.extraction.index.layer_file import open_layers
from suchlike.extraction.web_address import without_secrets
from suchlike.store.files import find_damage, read_file, replace_file

FORMAT = 2
# The index is derived, so a library whose index has another version is simply indexed again.
INDEX_VERSION = 10
MANIFEST = "suchlike.json"
SPARE_MANIFEST = "suchlike.spare.json"
SEGMENTS = "segments"
INDEX = "index"
CRAWLS = "crawls"
LEDGER = "files.json"


class LibraryError(SuchlikeError):
    """A library is missing, busy, damaged or cannot be written."""


class DamagedError(LibraryError):
    def __init__(self, root: Path, cause: object) -> None:
        super().__init__(f"The library at {root} is damaged ({cause}). Run: suchlike check --library {root}")


@contextmanager
def segment_errors(root: Path, damage: type[OSError] = FileNotFoundError) -> Iterator[None]:
    """For a writer, another error of the system may be a full disk. Parquet's own have no number."""
    from pyarrow import ArrowInvalid

    try:
        yield
    except (ArrowInvalid, OSError) as error:
        # Arrow raises the same for a bug of ours, so the checksums must bear it out.
        if isinstance(error, ArrowInvalid) and not any(map(find_damage, (root / SEGMENTS).iterdir())):
            raise
        if isinstance(error, ArrowInvalid | damage) or (type(error) is OSError and error.errno is None):
            raise DamagedError(root, "a segment cannot be read") from error
        raise


@dataclass(frozen=True)
class Segment:
    id: str
    pages: int
    lists: int
    triples: int
    snippets: int = 0
    prose: int = 0
    """In bytes."""
    web_prose: int = 0
    """The part of that which is from web pages."""

    def folder(self, root: Path) -> Path:
        return root / SEGMENTS / self.id

    def whole_folder(self, root: Path) -> Path:
        """Raises for a lost table that a reader would take for one that the segment never had."""
        folder = self.folder(root)
        for table, size in (("snippets", self.snippets), ("prose", self.prose)):
            if size:
                (folder / f"{table}.parquet").stat()
        return folder


@dataclass(frozen=True)
class StoredSource:
    name: str
    segments: list[Segment]
    options: dict[str, Any] = field(default_factory=dict)
    crawl: str | None = None
    """For a crawl: its folder under `crawls/`."""
    unfinished: bool = False
    link: str | None = None
    """The path that the user gave, if it leads here through a link."""
    url_map: str | None = None
    mounts: list[str] = field(default_factory=list)
    """Its subfolders at which a drive has been mounted."""

    def count(self, what: Literal["pages", "lists", "triples", "prose", "web_prose"]) -> int:
        return sum(getattr(segment, what) for segment in self.segments)


@dataclass(frozen=True)
class IndexLayer:
    id: str
    segments: dict[str, int]
    """The id of each, and its size on disk."""


@dataclass(frozen=True)
class TextLayer:
    id: str
    recipe: str
    """A digest of the segments and settings that it was made from."""
    encoder: str | None


@dataclass(frozen=True)
class Index:
    version: int = INDEX_VERSION
    lists: list[IndexLayer] = field(default_factory=list)
    statistics: str | None = None
    graph: list[IndexLayer] = field(default_factory=list)
    text: TextLayer | None = None
    is_behind: bool = False
    """It lacks the latest additions, and must be brought up to date before it answers."""

    @property
    def is_current(self) -> bool:
        return self.version == INDEX_VERSION and not self.is_behind


@dataclass(frozen=True)
class Manifest:
    format: int = FORMAT
    languages: list[str] = field(default_factory=lambda: ["en"])
    sources: list[StoredSource] = field(default_factory=list)
    index: Index = field(default_factory=Index)
    all_text: bool = False
    """Whether the prose of web pages is indexed however much there is."""
    encoder: str | None = None

    @property
    def segments(self) -> list[Segment]:
        return [segment for source in self.sources for segment in source.segments]

    @property
    def index_folders(self) -> list[str]:
        layers = [layer.id for layer in self.index.lists + self.index.graph]
        layers += [self.index.text.id] if self.index.text else []
        return [*layers, self.index.statistics] if self.index.statistics else layers


def read_manifest(root: Path, name: str = MANIFEST) -> Manifest:
    try:
        return _parse(root, read_file(root / name))
    except (FileNotFoundError, NotADirectoryError):
        if (root / SPARE_MANIFEST).exists():
            raise DamagedError(root, f"{name} is missing") from None
        raise LibraryError(
            f"There is no library at {root}. Make one with `suchlike add PATH`, name another with --library, "
            "or try `suchlike expand --demo Spain Italy Norway`."
        ) from None
    except OSError as error:
        raise LibraryError(f"Cannot read the library at {root}: {error.strerror}.") from None
    except (ValueError, KeyError, TypeError):
        raise DamagedError(root, f"{name} cannot be read") from None


def manifest_words(root: Path) -> list[str]:
    """Among them are the ids of the layers, whichever version of the index they belong to."""
    return re.findall(r"\w+", read_file(root / MANIFEST).decode())


def load_layers(root: Path, layer_ids: Sequence[str]) -> list[Layer]:
    try:
        return open_layers(root / INDEX / layer_id for layer_id in layer_ids)
    except (OSError, ValueError, TypeError):
        raise DamagedError(root, "its index cannot be read") from None


def write_manifest(root: Path, manifest: Manifest) -> None:
    _write_copies(root, json.dumps(manifest, default=vars).encode())


def renew_spare_manifest(root: Path) -> None:
    _write_copies(root, (root / MANIFEST).read_bytes())


def _write_copies(root: Path, content: bytes) -> None:
    """Leaves a copy alone that is right already."""
    for path in (root / MANIFEST, root / SPARE_MANIFEST):
        if not path.exists() or path.read_bytes() != content:
            replace_file(path, content)


@lru_cache(1)
def _parse(root: Path, content: bytes) -> Manifest:
    """A writer reads the manifest several times, and that of a thousand sources is slow to parse."""
    stored = json.loads(content)
    if stored["format"] > FORMAT:
        raise LibraryError(
            f"The library at {root} has format {stored['format']}, from a newer Suchlike; this one reads "
            f"up to format {FORMAT}. Upgrade Suchlike to open it."
        )
    sources = [StoredSource(**_with_segments(source)) for source in stored["sources"]]
    if stored["format"] == 1:
        sources = _without_secrets(sources)
    index = stored["index"]
    settings = {name: stored[name] for name in ("all_text", "encoder") if name in stored}
    if index["version"] != INDEX_VERSION:
        return Manifest(FORMAT, stored["languages"], sources, Index(index["version"]), **settings)
    lists, graph = ([IndexLayer(**layer) for layer in index[kind]] for kind in ("lists", "graph"))
    text = TextLayer(**index["text"]) if index.get("text") else None
    current = Index(INDEX_VERSION, lists, index["statistics"], graph, text, index["is_behind"])
    return Manifest(FORMAT, stored["languages"], sources, current, **settings)


def _without_secrets(sources: list[StoredSource]) -> list[StoredSource]:
    """Format 1 named a crawl by its whole address. Two that differ only by a token stay two."""
    names, renamed = {source.name for source in sources}, []
    for source in sources:
        name = without_secrets(source.name) if source.crawl else source.name
        if name != source.name and name in names:
            name = f"{name}+{source.crawl}"
        names.add(name)
        renamed.append(replace(source, name=name))
    return renamed


def _with_segments(stored: dict[str, Any]) -> dict[str, Any]:
    return stored | {"segments": [Segment(**segment) for segment in stored["segments"]]}
