"""The prose of a library's segments, as batches of sentences."""

from collections.abc import Collection, Iterator, Sequence
from itertools import repeat
from math import ceil
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from suchlike.expansion.graphs.adjacency import Array
from suchlike.extraction.arrays import to_mask
from suchlike.extraction.index.pages import PAGE_COLUMNS, live_pages, page_arrays
from suchlike.extraction.index.strings import hash_strings
from suchlike.extraction.prose.sentences import split_sentences
from suchlike.extraction.segments import read_prose, read_table

# Enough for a text to show its grammar, and little enough for the columns to stay small.
_BATCH_CHARACTERS = 1_500_000
# In bytes. Text without line breaks is sampled, and shared among batches, by the sentence.
_LONGEST_PARAGRAPH = 20_000
_REMEMBERED_PARAGRAPHS = 4_000_000


class SentenceBatch(NamedTuple):
    sentences: list[str]
    pages: list[int]
    """For each sentence, its row in `Prose.pages`."""


class Prose:
    """Leaves out older captures of an address, and paragraphs that came before, as a site's footer has."""

    def __init__(self, segments: Sequence[Path], waiting: Collection[Path] = ()) -> None:
        """Of the segments that are `waiting`, web pages are left out too."""
        self._segments, self._waiting = segments, waiting
        tables = [read_table(segment, "pages", PAGE_COLUMNS) for segment in segments]
        self.first_pages = np.cumsum([0, *map(len, tables)]).tolist()
        self.pages = pa.concat_tables(tables)
        self.is_live = live_pages([page_arrays(self.pages, np.zeros(len(self.pages)))], np.zeros(1))

    def batches(self, share: float = 1) -> Iterator[SentenceBatch]:
        """`share` takes an even sample of the paragraphs. A last small batch is joined to the one before."""
        full, batch, size = SentenceBatch([], []), SentenceBatch([], []), 0
        for paragraph, page in self._paragraphs(share):
            sentences = split_sentences(paragraph)
            batch.sentences.extend(sentences)
            batch.pages.extend([page] * len(sentences))
            size += len(paragraph)
            if size >= _BATCH_CHARACTERS:
                if full.sentences:
                    yield full
                full, batch, size = batch, SentenceBatch([], []), 0
        joined = SentenceBatch(full.sentences + batch.sentences, full.pages + batch.pages)
        last = [joined] if size < _BATCH_CHARACTERS / 3 else [full, batch]
        yield from (one for one in last if one.sentences)

    def _paragraphs(self, share: float) -> Iterator[tuple[str, int]]:
        seen = _Seen()
        for segment, first_page in zip(self._segments, self.first_pages, strict=False):
            for rows in read_prose(segment):
                hashes, pages = hash_strings(rows["text"]), rows["page"].to_numpy() + first_page
                waits = to_mask(rows["is_web"]) & (segment in self._waiting)
                is_endless = pc.binary_length(rows["text"]).to_numpy() > _LONGEST_PARAGRAPH
                is_drawn = is_endless | (hashes <= share * 2.0**64)
                wanted = np.flatnonzero(self.is_live[pages] & ~waits & is_drawn)
                wanted = wanted[seen.add(hashes[wanted])]
                for row, text in zip(wanted.tolist(), rows["text"].take(wanted).to_pylist(), strict=True):
                    parts = split_sentences(text)[:: ceil(1 / share)] if is_endless[row] else [text]
                    yield from zip(parts, repeat(int(pages[row])))


class _Seen:
    """A table of hashes in which a newer one may take the place of an older, so it never grows."""

    def __init__(self) -> None:
        self._slots = np.zeros(_REMEMBERED_PARAGRAPHS, np.uint64)

    def add(self, hashes: Array) -> Array:
        """The positions of those that are new."""
        firsts = np.sort(np.unique(hashes, return_index=True)[1])
        new: Array = firsts[self._slots[hashes[firsts] % len(self._slots)] != hashes[firsts]]
        self._slots[hashes % len(self._slots)] = hashes
        return new
