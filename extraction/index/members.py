"""The items of many lists, end to end, as ids."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pyarrow as pa

from suchlike.expansion.graphs.adjacency import Array, Column, Layer, spans, stable_order
from suchlike.expansion.graphs.vocabulary import MISSING, Vocabulary
from suchlike.expansion.names import name_keys
from suchlike.extraction.index.strings import intern, intern_few_repeats

_BATCH = 1 << 18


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
        owners = self.owners
        order = stable_order(self.entity)
        again = (np.diff(self.entity[order]) == 0) & (np.diff(owners[order]) == 0)
        keep = np.ones(len(order), bool)
        keep[order[1:][again]] = False
        return self.pick(keep, np.bincount(owners[keep], minlength=len(self.sizes)))

    def exact_hashes(self, layers: Sequence[Layer]) -> Array:
        """Equal for the lists that agree in every spelling, link, count and place."""
        mixed = Vocabulary(layers, "spelling").hashes[self.spelling] + self.repeats
        linked = self.link != MISSING
        mixed[linked] ^= Vocabulary(layers, "link").hashes[self.link[linked]] >> np.uint64(1)
        mixed *= (2 * spans(np.zeros_like(self.sizes), self.sizes) + 1).view(np.uint64)
        return self.sums(mixed)


def intern_names(
    items: Sequence[pa.DictionaryArray], below: Sequence[Layer], arrays: dict[str, Array]
) -> tuple[Array, Array]:
    """Each item's spelling and entity. Adds their vocabularies to `arrays`."""
    spelling = intern_parts("spelling", items, below, arrays)
    new = Vocabulary([arrays], "spelling")
    batches = np.array_split(np.arange(len(new)), len(new) // _BATCH + 1)
    keys = pa.chunked_array([pa.array(name_keys(new.texts(ids)), pa.large_string()) for ids in batches])
    arrays["spelling.entity"], entities = intern_few_repeats("entity", keys.combine_chunks(), below)
    arrays |= entities
    return spelling, Column([*below, arrays], "spelling.entity")[spelling]


def intern_parts(
    name: str, parts: Sequence[pa.DictionaryArray], below: Sequence[Layer], arrays: dict[str, Array]
) -> Array:
    """The id of each string. Adds the vocabulary to `arrays`."""
    ids, vocabulary = intern(name, pa.chunked_array(parts), below)
    arrays |= vocabulary
    return ids
