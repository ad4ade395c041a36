"""The one rule for reading a crawl, a folder or a file again.

Old data goes only when the new read has succeeded or its source is known to be gone, and a large loss needs
the user's word. So a file that gives nothing now keeps what it gave, unless `Whereabouts` finds it gone, and
`check_loss` weighs each source as a whole before it is committed.
"""

import os
from collections.abc import Collection
from functools import cache
from pathlib import Path
from typing import NamedTuple

import numpy as np

from suchlike.expansion.graphs.adjacency import Array
from suchlike.expansion.graphs.id_sets import distinct
from suchlike.reports import LossError
from suchlike.store.manifest import LEDGER, Segment, StoredSource

_LARGE_SHARE = 0.5
_EXACT_COUNT = 1 << 17


class Holdings(NamedTuple):
    """Lists and names count once each, so that one notice on every page of a site counts for little."""

    pages: int = 0
    lists: int = 0
    names: int = 0
    triples: int = 0


# Losing fewer is an ordinary edit of the user's own files. A crawl has no such allowance: its archive
# may be the only copy, and it was not the user who changed the site.
_SMALLEST_LOSS_OF_FILES = Holdings(pages=3, lists=5, names=20, triples=20)


def check_loss(root: Path, old: StoredSource, new: StoredSource, pages_asked: int | None = None) -> None:
    """Refuse `new` if it lacks over half of what was read again. A crawl may ask for only some pages."""
    if set(old.segments) <= set(new.segments):
        return
    before, after = _holdings(root, old.segments), _holdings(root, new.segments)
    read_again = 1.0 if pages_asked is None else min(1.0, pages_asked / max(before.pages, 1))
    smallest = Holdings() if old.crawl else _SMALLEST_LOSS_OF_FILES
    losses = [
        f"{held - left:,} of its {held:,} {what}"
        for what, held, left, least in zip(Holdings._fields, before, after, smallest, strict=True)
        if held - left >= least and held - left > _LARGE_SHARE * read_again * held
    ]
    if losses:
        doubt = "The site may be down, or want a login" if old.crawl else "Files may be missing or cut short"
        raise LossError(old.name, f"It would lose {', '.join(losses)}, so it is kept as it was. {doubt}.")


def _holdings(root: Path, segments: list[Segment]) -> Holdings:
    import pyarrow.compute as pc

    from suchlike.extraction.index.strings import hash_strings
    from suchlike.extraction.segments import read_row_groups

    # `check` takes the ledger from a segment that is damaged, and so has nothing left to lose.
    sound = [segment for segment in segments if (segment.folder(root) / LEDGER).exists()]
    lists, names = _DistinctCount(), _DistinctCount()
    for segment in sound:
        for rows in read_row_groups(segment.folder(root), "lists", ["items"]) if segment.lists else ():
            lists.add(hash_strings(pc.binary_join(rows["items"], "\n")))
            names.add(hash_strings(pc.unique(pc.list_flatten(rows["items"]))))
    return Holdings(
        pages=sum(segment.pages for segment in sound),
        lists=lists.count(),
        names=names.count(),
        triples=sum(segment.triples for segment in sound),
    )


class _DistinctCount:
    """Keeps only the lowest hashes. Past `_EXACT_COUNT`, how low they are gives the count to about 0.3%."""

    def __init__(self) -> None:
        self._lowest = np.empty(0, np.uint64)

    def add(self, hashes: Array) -> None:
        self._lowest = distinct(np.concatenate([self._lowest, hashes]))[:_EXACT_COUNT]

    def count(self) -> int:
        if len(self._lowest) < _EXACT_COUNT:
            return len(self._lowest)
        return ((_EXACT_COUNT - 1) << 64) // int(self._lowest[-1])


class Whereabouts:
    """Tells a file that was deleted from one that is only out of reach."""

    def __init__(self, folder: Path, mounts: Collection[str]) -> None:
        self._folder, self._mounts = folder, {folder / mount for mount in mounts}
        self._names_in = cache(lambda place: {entry.name for entry in place.iterdir()})

    def obstacle(self, file_key: str) -> Path | None:
        """The link or folder that hides a file which the walk did not find. None if the file is gone."""
        place = self._folder
        for name in Path(file_key).parts:
            try:
                names = self._names_in(place)
            except NotADirectoryError:
                return None
            except OSError:
                return place
            if name not in names:
                # A drive that is away leaves an empty folder where it was mounted.
                return place if not names and (place.is_symlink() or place in self._mounts) else None
            place /= name
        return None if os.path.exists(place) else place  # noqa: PTH110
