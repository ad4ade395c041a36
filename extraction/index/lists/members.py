"""The items of many lists, end to end, as ids."""

from dataclasses import dataclass

import numpy as np

from suchlike.expansion.graphs.adjacency import Array, spans
from suchlike.expansion.graphs.id_sets import pack, starts_run
from suchlike.expansion.graphs.vocabulary import MISSING


@dataclass
class Members:
    sizes: Array
    spelling: Array
    entity: Array
    link: Array
    repeats: Array

    @property
    def owners(self) -> Array:
        return np.repeat(np.arange(len(self.sizes), dtype=np.int32), self.sizes)

    def pick(self, entries: Array, sizes: Array) -> "Members":
        columns = (self.spelling, self.entity, self.link, self.repeats)
        return Members(sizes, *(column[entries] for column in columns))

    def of_lists(self, lists: Array) -> "Members":
        starts = np.cumsum(self.sizes) - self.sizes
        return self.pick(spans(starts[lists], self.sizes[lists]), self.sizes[lists])

    def sums(self, values: Array) -> Array:
        """Per list, the sum of its entries' hashes, which wraps around."""
        running = np.concatenate([np.zeros(1, np.uint64), np.cumsum(values)])
        ends = np.cumsum(self.sizes)
        return running[ends] - running[ends - self.sizes]  # type: ignore[no-any-return]

    def without_repeats(self) -> "Members":
        pairs = pack(self.owners, self.entity)
        # Pairs are nearly in order already, which a stable sort makes use of.
        order = np.argsort(pairs, kind="stable")
        keep = np.zeros(len(order), bool)
        keep[order[starts_run(pairs[order])]] = True
        return self.pick(keep, np.bincount(self.owners[keep], minlength=len(self.sizes)))

    def exact_hashes(self, spelling_hashes: Array, link_hashes: Array) -> Array:
        """Equal for the lists that agree in every spelling, link, count and place."""
        mixed = spelling_hashes[self.spelling] + self.repeats
        linked = self.link != MISSING
        mixed[linked] ^= link_hashes[self.link[linked]] >> np.uint64(1)
        mixed *= (2 * spans(np.zeros_like(self.sizes), self.sizes) + 1).view(np.uint64)
        return self.sums(mixed)
