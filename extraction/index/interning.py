"""Gives ids to the strings of many tasks, without any of them holding all."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np
import pyarrow as pa

from suchlike.expansion.graphs.adjacency import Array
from suchlike.expansion.graphs.vocabulary import Vocabulary
from suchlike.extraction.index.layer_file import Pieces, open_layers
from suchlike.extraction.index.partitions import BuildContext, Scratch, joined_offsets
from suchlike.extraction.index.strings import hash_strings, intern, strings_of


@dataclass
class Interning:
    """One `Vocabulary` in the making. Tasks `offer` strings, and after `settle` ask for their `ids`."""

    scratch: Scratch
    name: str
    below: Sequence[Path]
    firsts: list[int] = field(default_factory=list)
    """Each partition's first new id, and then the number of all ids."""

    def offer(self, sender: int, strings: pa.Array, hashes: Array | None = None) -> None:
        hashes = hash_strings(strings) if hashes is None else hashes
        places = np.arange(len(hashes), dtype=np.int32)
        columns = {"hash": hashes, "text": strings.cast(pa.large_string()), "place": places}
        columns["sender"] = np.full(len(hashes), sender, np.int32)
        self.scratch.scatter(f"{self.name}.offered", sender, columns, self.scratch.partition_of(hashes))

    def settle(self, work: BuildContext, senders: int) -> None:
        counts = work.for_each(self._settle, self.scratch.partitions, senders)
        self.firsts = np.cumsum([len(Vocabulary(open_layers(self.below), self.name)), *counts]).tolist()
        self.scratch.discard(f"{self.name}.offered")

    def _settle(self, senders: int, partition: int) -> int:
        offered = self.scratch.gather(f"{self.name}.offered", partition)
        ids, arrays = intern(self.name, offered["text"], offered["hash"], open_layers(self.below))
        reply = {"place": offered["place"], "id": ids}
        self.scratch.scatter(f"{self.name}.ids", partition, reply, offered["sender"], senders)
        self.scratch.put(self.name, partition, arrays)
        return len(arrays[f"{self.name}.hashes"])

    def ids(self, sender: int) -> Array:
        """Of the strings that it offered."""
        replies, known = self.scratch.received(f"{self.name}.ids", sender), self.firsts[0]
        ids = np.empty(sum(map(len, replies)), np.int32)
        for first, reply in zip(self.firsts, replies, strict=False):
            # Each partition numbered its new strings as if it were the first.
            found = reply["id"].to_numpy()
            ids[reply["place"].to_numpy()] = found + (found >= known) * np.int32(first - known)
        return ids

    def new_strings(self, partition: int) -> pa.Array:
        return strings_of(self.scratch.get(self.name, partition), self.name)

    def arrays(self) -> Pieces:
        hashes, offsets, text = (f"{self.name}.{part}" for part in ("hashes", "offsets", "text"))
        return {
            hashes: self.scratch.pieces(self.name, hashes),
            offsets: joined_offsets(self.scratch.pieces(self.name, offsets)),
            text: self.scratch.pieces(self.name, text),
        }
