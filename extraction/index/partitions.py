"""Work on more rows than memory holds, as Arrow tables that are partitioned by hash.

A build is a series of steps, and a step is many tasks that may run in any process on any machine. A task
scatters its rows over the partitions, and a task of the next step gathers one partition, which is small
enough to sort and join in memory. Tasks share only the files of a `Scratch`, and may be run twice.
"""

import fnmatch
import os
import secrets
import shutil
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from itertools import starmap
from pathlib import Path
from typing import Any, Protocol, TypeVar

import numpy as np
import pyarrow as pa

from suchlike.expansion.graphs.adjacency import Array, Layer, stable_order
from suchlike.extraction.index.layer_file import LAYER_FILE, Pieces, map_layer, write_layer
from suchlike.extraction.jobs import new_folder

T = TypeVar("T")

Columns = Mapping[str, Any]
"""Arrow's arrays for strings, and numpy's for numbers."""


class Run(Protocol):
    def __call__(self, task: Callable[..., T], arguments: Sequence[tuple[Any, ...]], /) -> list[T]:
        """The task's result for each of the arguments."""


def _run_here(task: Callable[..., T], arguments: Sequence[tuple[Any, ...]]) -> list[T]:
    return list(starmap(task, arguments))


@dataclass(frozen=True)
class Scratch:
    folder: Path
    partitions: int

    def partition_of(self, hashes: Array) -> Array:
        """Partitions are ranges, so that their sorted hashes are sorted end to end as well."""
        return ((hashes >> 32) * self.partitions >> 32).astype(np.int32)

    def extent(self, hashes: Array, partition: int) -> range:
        """Where a partition lies in sorted hashes."""
        return range(self._start(hashes, partition), self._start(hashes, partition + 1))

    def _start(self, hashes: Array, partition: int) -> int:
        if partition == self.partitions:
            return len(hashes)
        lowest_half = ((partition << 32) + self.partitions - 1) // self.partitions
        return int(hashes.searchsorted(np.uint64(lowest_half << 32)))

    def scatter(
        self,
        name: str,
        sender: int,
        columns: Columns | pa.Table,
        receivers: Array,
        count: int | None = None,
        compression: str | None = None,
    ) -> None:
        """Sends each row to its receiver: one of the partitions, or else of `count` others."""
        table, sizes = pa.table(columns), np.bincount(receivers, minlength=count or self.partitions)
        rows = pa.record_batch([column.combine_chunks() for column in table.columns], schema=table.schema)
        # Not slices of sorted rows: for an empty one, Arrow writes out all the strings.
        shares = map(rows.take, np.split(stable_order(receivers), np.cumsum(sizes)[:-1]))
        options = pa.ipc.IpcWriteOptions(compression=compression, use_threads=False)
        # A writer leaves open a file that it opened itself, and Windows renames no open file.
        with (
            self._writing(name, sender) as path,
            pa.OSFile(str(path), "wb") as file,
            pa.ipc.new_file(file, rows.schema, options=options) as writer,
        ):
            for share in shares if len(sizes) > 1 else [rows]:
                writer.write_batch(share)

    def received(self, name: str, receiver: int) -> list[pa.RecordBatch]:
        """What each sender sent, in the senders' order."""
        batches, options = [], pa.ipc.IpcReadOptions(use_threads=False)
        for path in self._files(name):
            with pa.OSFile(str(path)) as file:
                batches.append(pa.ipc.open_file(file, options=options).get_batch(receiver))
        return batches

    def gather(self, name: str, receiver: int) -> Columns:
        table = pa.Table.from_batches(self.received(name, receiver))
        return {
            name: column.to_numpy() if pa.types.is_primitive(column.type) else column.combine_chunks()
            for name, column in zip(table.column_names, table.columns, strict=True)
        }

    def put(self, name: str, number: int, arrays: Pieces) -> None:
        with self._writing(name, number) as path:
            write_layer(path, arrays)

    def get(self, name: str, number: int = 0) -> Layer:
        return map_layer(self._path(name, number))

    def has(self, name: str) -> bool:
        return bool(self._files(name))

    def each(self, name: str) -> Iterator[Layer]:
        """All that was put under the name, in order."""
        return map(map_layer, self._files(name))

    def pieces(self, name: str, array: str) -> Iterator[Array]:
        return (arrays[array] for arrays in self.each(name))

    def discard(self, *names: str) -> None:
        for name in names:
            paths = self._files(name)
            (self.folder / f"{name}.discarded").touch()
            for path in paths:
                # Windows keeps a file that is still mapped. It goes with the folder.
                with suppress(PermissionError):
                    path.unlink()

    def _path(self, name: str, number: int) -> Path:
        return self.folder / f"{name}-{number:010}"

    def _files(self, name: str) -> list[Path]:
        files = sorted(fnmatch.filter(os.listdir(self.folder), f"{name}-*"))  # noqa: PTH208
        # A task that runs again after its step has ended must not replace its output from part of its input.
        if (self.folder / f"{name}.discarded").exists():
            raise FileNotFoundError(f"The scratch files of {name} are gone")
        return [self.folder / file for file in files]

    @contextmanager
    def _writing(self, name: str, number: int) -> Iterator[Path]:
        # A worker that the cluster has given up on may still be writing the same file.
        draft = self.folder / f".{secrets.token_hex(8)}"
        yield draft
        draft.replace(self._path(name, number))


@dataclass(frozen=True)
class BuildContext:
    """Where layers and their scratch files are made, and who runs the tasks."""

    parent: Path
    run: Run = _run_here
    task_rows: int = 1_000_000
    """About how many memberships one task holds, which bounds its memory."""

    @contextmanager
    def scratch(self, rows: int) -> Iterator[Scratch]:
        folder = new_folder(self.parent)
        try:
            yield Scratch(folder, rows // self.task_rows + 1)
        finally:
            shutil.rmtree(folder, ignore_errors=True)

    def for_each(self, task: Callable[..., T], count: int, *shared: Any) -> list[T]:
        """The task's last argument is its number."""
        return self.run(task, [(*shared, number) for number in range(count)])

    def store(self, arrays: Pieces) -> Path:
        """A new layer's folder."""
        folder = new_folder(self.parent)
        write_layer(folder / LAYER_FILE, arrays)
        return folder


def joined_offsets(pieces: Iterable[Array]) -> Iterator[Array]:
    """From offsets that each start at zero, those of the pieces laid end to end."""
    yield np.zeros(1, np.int64)
    total = 0
    for offsets in pieces:
        yield offsets[1:] + total
        total += int(offsets[-1])


def runs_of(sizes: Array, limit: int) -> list[Array]:
    """Cuts the positions in `sizes` into runs of about `limit` in all."""
    run = (np.cumsum(sizes) - sizes) // limit
    return np.split(np.arange(len(sizes)), np.flatnonzero(np.diff(run)) + 1)
