"""The terms of a library's prose, with what tells their kind and the sentences that show them."""

import zlib
from typing import NamedTuple

import numpy as np

from suchlike.expansion.graphs.adjacency import Adjacency, Array, Layer
from suchlike.expansion.graphs.vocabulary import Vocabulary

SENTENCES_PER_BLOCK = 32
VECTOR_LENGTH = 127
TERM_TRAITS = ("whole", "edges", "nested", "is_capitalised", "is_numbered", "length")
"""Means over a term's mentions: that it is a whole phrase; that phrases end on both its sides; that it goes
on with its commonest continuation; that it has capitals; that it starts with a figure; its tokens."""


class Sentence(NamedTuple):
    text: str
    page: str
    title: str


class TextIndex:
    def __init__(self, layer: Layer) -> None:
        self._layer = layer
        self.keys = Vocabulary([layer], "keys")
        self.counts = layer["term.count"]
        """How often each term is mentioned."""
        self.heads = layer["term.head"]
        """A number, from one, for each term's last word."""
        self.vectors = layer["term.vector"]
        self.encoded = layer.get("term.encoded")
        """The encoder's vectors, if the library has one. Zeros for a term that it was not shown."""
        self.mentions = Adjacency([layer], "mentions")
        """A sample: `sentence`, `start`, `end`, and the hashes `before`, `after`, `enumeration`."""
        self.neighbours = Adjacency([layer], "neighbours")
        """The `term`s that enumerations put beside each, with a `weight`."""
        self.typical = layer["typical"]
        """A sample of the terms that recur, against which likeness is measured."""

    def __len__(self) -> int:
        return len(self.keys)

    def trait(self, name: str) -> Array:
        values: Array = self._layer[f"term.{name}"].astype(np.float32)
        return values

    def names(self, terms: Array) -> list[str]:
        return [self._string("names", term).decode() for term in terms.tolist()]

    def sentence(self, number: int) -> Sentence:
        block, line = divmod(number, SENTENCES_PER_BLOCK)
        text = zlib.decompress(self._string("blocks", block)).decode().split("\n")[line]
        page = int(self._layer["sentence.page"][number])
        return Sentence(text, self._string("pages", page).decode(), self._string("titles", page).decode())

    def _string(self, name: str, number: int) -> bytes:
        start, end = self._layer[f"{name}.offsets"][number : number + 2]
        return self._layer[f"{name}.text"][start:end].tobytes()
