"""A file or archive member, opened and decompressed: what every format's reader is given."""

import codecs
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path, PurePosixPath
from typing import IO, TYPE_CHECKING, TypeAlias

from suchlike.extraction import limits
from suchlike.extraction.inputs import Page, Part, ReadError, ReadOptions, Skips
from suchlike.extraction.limits import too_large
from suchlike.extraction.readers.streams import COMPRESSED_SUFFIXES, chunks_of, decompressor, peek, stream_of
from suchlike.extraction.records import Document
from suchlike.extraction.text import without_surrogates

if TYPE_CHECKING:
    import pyarrow as pa

Item: TypeAlias = "Page | Document | pa.RecordBatch"

_UTF16_MARKS = (codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)


@dataclass(kw_only=True)
class InputFile:
    stream: IO[bytes]
    head: bytes
    """The first bytes, which `stream` gives too."""
    name: str
    origin: str
    url: str | None
    was_found: bool
    """In a folder or archive, rather than named by the user."""
    part: Part
    """The file on disk that this is, or lies in."""
    depth: int
    """How many archives and layers of compression lie around it."""
    options: ReadOptions
    skips: Skips
    allowance: limits.Allowance

    @cached_property
    def _plain_name(self) -> PurePosixPath:
        name = PurePosixPath(self.name)
        while name.suffix.lower() in COMPRESSED_SUFFIXES:
            name = PurePosixPath(name.stem)
        return name

    @property
    def suffix(self) -> str:
        return self._plain_name.suffix.lower()

    @property
    def stem(self) -> str:
        return self._plain_name.stem

    @cached_property
    def opening(self) -> str:
        """The head as text, good enough to recognise a format by."""
        return self.head.decode("utf-16" if self.is_utf16 else "utf-8-sig", "replace")

    @property
    def is_utf16(self) -> bool:
        return self.head.startswith(_UTF16_MARKS)

    def utf8_chunks(self) -> Iterator[bytes]:
        """For formats that must be UTF-8, which Windows tools save with a byte-order mark or as UTF-16."""
        if self.is_utf16:
            return (text.encode() for text in codecs.iterdecode(chunks_of(self.stream), "utf-16"))
        if self.head.startswith(codecs.BOM_UTF8):
            self.stream.read(len(codecs.BOM_UTF8))
        return chunks_of(self.stream)

    def read_whole(self, limit: int = limits.DOCUMENT_BYTES) -> bytes:
        data = b"".join(chunks_of(self.stream, limit + 1))
        if len(data) > limit:
            raise too_large(limit)
        return data

    @contextmanager
    def on_disk(self) -> Iterator[Path]:
        """For formats that are read out of order. One inside another file is copied out."""
        if self.depth == 0:
            yield self.part.path
            return
        with tempfile.TemporaryDirectory(prefix="suchlike-") as folder:
            path = Path(folder, "member")
            with path.open("wb") as copy:
                shutil.copyfileobj(self.stream, copy)
            yield path

    def member(self, name: str, stream: IO[bytes], url: str | None = None) -> "InputFile":
        inner = replace(self, name=name, origin=f"{self.origin}#{name}", url=url, was_found=True)
        return inner._one_level_in(stream)._decompressed()

    def _one_level_in(self, stream: IO[bytes]) -> "InputFile":
        if self.depth == limits.NESTING:
            raise ReadError(f"It is packed more than {limits.NESTING} levels deep; unpack it first.")
        head, chunks = peek(self._metered(stream))
        return replace(self, stream=stream_of(chunks), head=head, depth=self.depth + 1)

    def _metered(self, stream: IO[bytes]) -> Iterator[bytes]:
        for chunk in chunks_of(stream):
            self.allowance.spend(len(chunk) + limits.LINE_COST * chunk.count(b"\n"))
            yield chunk

    def _decompressed(self) -> "InputFile":
        opener = decompressor(self.head)
        return self._one_level_in(opener(self.stream))._decompressed() if opener else self


@contextmanager
def open_part(part: Part, options: ReadOptions, skips: Skips) -> Iterator[InputFile]:
    with part.path.open("rb") as file:
        # A range of a plain file is plain, whatever bytes it starts with.
        may_be_packed = part.start == 0 or decompressor(file.peek())
        if part.start:
            file.seek(part.start)
        head, chunks = peek(chunks_of(file) if part.end is None else chunks_of(file, part.end - part.start))
        source = InputFile(
            stream=stream_of(chunks),
            head=head,
            name=without_surrogates(part.path.name),
            origin=without_surrogates(str(part.path)),
            url=part.url,
            was_found=part.in_folder,
            part=part,
            depth=0,
            options=options,
            skips=skips,
            allowance=limits.Allowance.for_size(part.path.stat().st_size),
        )
        yield source._decompressed() if may_be_packed else source
