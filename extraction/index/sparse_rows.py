"""Builds one layer of an `Adjacency` from partitions that each hold a range of its rows."""

from collections.abc import Iterator

import numpy as np

from suchlike.expansion.graphs.adjacency import Array
from suchlike.expansion.graphs.id_sets import starts_run
from suchlike.extraction.index.layer_file import Pieces
from suchlike.extraction.index.partitions import Scratch, joined_offsets

# With fewer than this share of the rows filled, a layer lists those, so that a small one stays small.
_LEAST_FILLED = 1 / 8


def send_entries(
    scratch: Scratch, name: str, sender: int, row_count: int, rows: Array, **columns: Array
) -> None:
    """For `scratch.gather(f"{name}.entries", partition)`."""
    receivers = rows.astype(np.int64) * scratch.partitions // max(row_count, 1)
    scratch.scatter(f"{name}.entries", sender, {"row": rows, **columns}, receivers)


def put_rows(scratch: Scratch, name: str, partition: int, rows: Array, **columns: Array) -> None:
    """The entries must be sorted by their `rows`."""
    starts = np.flatnonzero(starts_run(rows))
    bounds = {"rows": rows[starts].astype(np.int64), "offsets": np.append(starts, len(rows))}
    scratch.put(name, partition, bounds | columns)


def joined_rows(scratch: Scratch, name: str) -> Pieces:
    filled = last = 0
    for rows in scratch.pieces(name, "rows"):
        filled, last = filled + len(rows), rows[-1:].max(initial=last)
    arrays = {f"{name}.{column}": scratch.pieces(name, column) for column in scratch.get(name)}
    if filled >= _LEAST_FILLED * last:
        del arrays[f"{name}.rows"]
        arrays[f"{name}.offsets"] = _offsets_of_all_rows(scratch, name)
    return arrays | {f"{name}.offsets": joined_offsets(arrays[f"{name}.offsets"])}


def _offsets_of_all_rows(scratch: Scratch, name: str) -> Iterator[Array]:
    first = 0
    for piece in scratch.each(name):
        if len(rows := piece["rows"]):
            offsets = np.zeros(rows[-1] - first + 2, np.int64)
            offsets[rows - first + 1] = piece["offsets"][1:]
            yield np.maximum.accumulate(offsets)
            first = rows[-1] + 1
