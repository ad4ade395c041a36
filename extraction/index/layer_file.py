"""A layer as one file, which is mapped into memory once however many arrays it has.

The arrays come first, each at a multiple of 64 bytes. Then come their types, shapes and places as JSON, and
the length of that in eight bytes.
"""

import json
import mmap
from collections.abc import Iterable, Mapping
from pathlib import Path

import numpy as np
from numpy.lib.format import descr_to_dtype, dtype_to_descr

from suchlike.expansion.graphs.adjacency import Array, Layer

LAYER_FILE = "arrays.bin"
_ALIGNMENT = 64
_LENGTH_BYTES = 8

Pieces = Mapping[str, Array | Iterable[Array]]
"""Each array whole, or as one or more pieces that follow one another and are never all in memory."""


def write_layer(path: Path, arrays: Pieces) -> None:
    contents = {}
    with path.open("wb") as file:
        for name, pieces in arrays.items():
            file.write(bytes(-file.tell() % _ALIGNMENT))
            start, length = file.tell(), 0
            for piece in [pieces] if isinstance(pieces, np.ndarray) else pieces:
                file.write(np.ascontiguousarray(piece).reshape(-1).view(np.uint8).data)
                length += len(piece)
                contents[name] = (dtype_to_descr(piece.dtype), (length, *piece.shape[1:]), start)
        table = json.dumps(contents).encode()
        file.write(table + len(table).to_bytes(_LENGTH_BYTES, "little"))


def map_layer(path: Path) -> Layer:
    """Raises `OSError`, `ValueError` or `TypeError` for a damaged file.

    Pages that were read count as the process's memory until the last of the arrays is let go.
    """
    with path.open("rb") as file:
        data = mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ)
    length = int.from_bytes(data[-_LENGTH_BYTES:], "little")
    if length > len(data):
        raise ValueError(f"{path} is cut short")
    contents = json.loads(data[-_LENGTH_BYTES - length : -_LENGTH_BYTES])
    return {
        name: np.ndarray(shape, descr_to_dtype(kind), data, start)
        for name, (kind, shape, start) in contents.items()
    }


def open_layers(folders: Iterable[Path]) -> list[Layer]:
    return [map_layer(folder / LAYER_FILE) for folder in folders]
