"""A fair sample of each name's mentions, the same on every run."""

from typing import NamedTuple

import numpy as np
from xxhash import xxh32_intdigest

from suchlike.dictionary.check.matching import SearchText
from suchlike.expansion.graphs.adjacency import Array
from suchlike.extraction.arrays import mix
from suchlike.extraction.prose.sentences import split_sentences

# Characters on each side of a mention.
_REACH = 200
_UNDRAWN = np.iinfo(np.int64).max
_NOT_PROSE = 1 << 40


class Excerpt(NamedTuple):
    lot: int
    before: str
    name: str
    after: str
    page: int

    def sentence(self) -> tuple[str, int, int]:
        """The sentence around the name, and where the name starts and ends in it."""
        before, after = self.before[-_REACH:], self.after[:_REACH]
        if before != self.before:
            before = "… " + (before.partition(" ")[2] or before)
        if after != self.after:
            after = (after.rpartition(" ")[0] or after) + " …"
        text, start, end = before + self.name + after, 0, 0
        for sentence in split_sentences(text):
            place = text.index(sentence, end)
            start, end = place if place <= len(before) else start, place + len(sentence)
            if end >= len(before) + len(self.name):
                break
        return text[start:end], len(before) - start, len(before) + len(self.name) - start


class Samples:
    """Each passage draws a lot for each name in it. The lowest lots win, and prose wins over short lines."""

    def __init__(self, keys: int, size: int) -> None:
        self._size = size
        self._to_beat = np.full(keys, _UNDRAWN if size else 0)
        self.excerpts: list[list[Excerpt]] = [[] for _ in range(keys)]

    def offer(
        self,
        text: SearchText,
        keys: Array,
        starts: Array,
        ends: Array,
        passages: Array,
        pages: Array,
        is_prose: bool,
    ) -> None:
        bounds = text.starts.tolist()
        hashes = np.zeros(len(bounds), np.int64)
        for passage in np.unique(passages).tolist():
            hashes[passage] = xxh32_intdigest(text.points[bounds[passage] : bounds[passage + 1]].data)
        lots = (mix(keys << 32 | hashes[passages]) >> 32).astype(np.int64) + _NOT_PROSE * (not is_prose)
        for match in self._best(keys, lots):
            key, start, end, passage = (int(column[match]) for column in (keys, starts, ends, passages))
            before = text.string[max(bounds[passage], start - _REACH - 1) : start]
            after = text.string[end : min(bounds[passage + 1] - 1, end + _REACH + 1)]
            held = self.excerpts[key]
            if all(other.lot != lots[match] for other in held):
                held.append(
                    Excerpt(int(lots[match]), before, text.string[start:end], after, int(pages[passage]))
                )
                held[:] = sorted(held)[: self._size]
                if len(held) == self._size:
                    self._to_beat[key] = held[-1].lot

    def _best(self, keys: Array, lots: Array) -> list[int]:
        """The matches of this batch that may win."""
        rivals = np.flatnonzero(lots < self._to_beat[keys])
        rivals = rivals[np.unique(keys[rivals] << 32 | lots[rivals] % _NOT_PROSE, return_index=True)[1]]
        ranks = np.arange(len(rivals)) - np.searchsorted(keys[rivals], keys[rivals])
        return list(rivals[ranks < self._size].tolist())
