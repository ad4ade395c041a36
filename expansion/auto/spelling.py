"""How a name looks, whatever it says. "GER" and "2008 (tied)" are unlike "Norway" before any list is read.

It works on UTF-8 bytes, so it needs no spaces between words.
"""

from typing import NamedTuple

import numpy as np

from suchlike.expansion.auto.proposers import Columns
from suchlike.expansion.graphs.adjacency import Array
from suchlike.expansion.graphs.id_sets import distinct, pack, starts_run, unpack
from suchlike.expansion.graphs.node_names import OWN_NAME
from suchlike.expansion.graphs.vocabulary import MISSING
from suchlike.expansion.ranker import Sources

_SLOTS = 1 << 15
# Three bytes are one Chinese character, or a short syllable.
_RUN_HASH = np.array([1, 263, 30_011])
_SMALL, _SPACE, _DIGIT, _CAPITAL, _PUNCTUATION, _CONNECTOR, _FOREIGN = _CLASSES = range(7)
_BYTE_CLASSES = np.full(256, _SMALL)
for _class, _bytes in (
    (_SPACE, b" "),
    (_DIGIT, b"0123456789"),
    (_CAPITAL, range(ord("A"), ord("Z") + 1)),
    (_PUNCTUATION, b'()[]{}<>,:;/"*+=%'),
    (_CONNECTOR, b"_-."),
    (_FOREIGN, range(128, 256)),
):
    _BYTE_CLASSES[list(_bytes)] = _class


class SpeltNames:
    def __init__(self, sources: Sources, columns: Columns) -> None:
        self._given, self._count = columns.given, len(columns)
        self._owners, self._text = _bytes_of(sources, columns)
        self._is_listed = (columns.ids["lists"] != MISSING) | (columns.ids["graph"] == MISSING)

    def shapes(self) -> dict[str, Array]:
        """How far each measure of each name lies from its mean among the known members."""
        cells = self._owners * len(_CLASSES) + _BYTE_CLASSES[self._text]
        counts = np.bincount(cells, minlength=len(_CLASSES) * self._count).reshape(self._count, -1).T
        lengths, firsts = np.maximum(counts.sum(axis=0), 1), starts_run(self._owners)
        small_initial = np.zeros(self._count, bool)
        small_initial[self._owners[firsts]] = _BYTE_CLASSES[self._text[firsts]] == _SMALL
        measures = {
            "length": np.log(lengths),
            "words": np.log1p(counts[_SPACE]),
            "digits": counts[_DIGIT] > 0,
            "capitals": counts[_CAPITAL] / lengths,
            "punctuation": counts[_PUNCTUATION] > 0,
            "connectors": counts[_CONNECTOR] > 0,
            "small_initial": small_initial,
            "foreign": counts[_FOREIGN] / lengths,
        }
        # A graph's names come as keys, without their capitals, so only the others are compared.
        members = np.flatnonzero(self._is_listed[self._given.members])
        values = np.array([*measures.values()], np.float32)
        usual = values[:, members].sum(axis=1, keepdims=True) / max(len(members), 1)
        return dict(zip(measures, np.abs(values - usual) * self._is_listed * bool(len(members)), strict=True))

    def likeness(self) -> dict[str, Array]:
        """What each name shares with the decided ones: "Canton of", "Grand Prix", "肉"."""
        folded = self._text | np.where(_BYTE_CLASSES[self._text] == _CAPITAL, 32, 0)
        hashes = np.convolve(np.append(folded, [0, 0, 0]), _RUN_HASH, "valid")[:-1]
        within = np.flatnonzero(self._owners[:-2] == self._owners[2:])
        runs, words = self._parts(self._owners[within], hashes[within]), self._parts(*self._words(folded))
        members, rejected = self._given.members, self._given.rejected
        return {
            "like_some_name": runs.rare_in(members),
            "like_all_names": np.log1p(runs.total(runs.shares(members) ** 3)),
            "same_start": runs.shared_edge(members, 0),
            "same_end": runs.shared_edge(members, -1),
            "rare_words": words.rare_in(members),
            "usual_words": words.total(words.shares(members)).clip(max=2),
            "same_last_word": words.shared_edge(members, -1),
            "rejected_words": words.rare_in(rejected),
        }

    def _parts(self, owners: Array, hashes: Array) -> "_Parts":
        return _Parts(owners, hashes & (_SLOTS - 1), self._count)

    def _words(self, folded: Array) -> tuple[Array, Array]:
        """For each word: its name, and a hash. Each character of a script without spaces is a word."""
        classes, unspaced = _BYTE_CLASSES[self._text], (self._text >= 0xE3) & (self._text <= 0xED)
        is_letter = (classes != _SPACE) & (classes != _PUNCTUATION) & (classes != _CONNECTOR)
        humps = (classes == _CAPITAL) & (np.roll(classes, 1) == _SMALL)
        starts = starts_run(self._owners) | ~np.roll(is_letter, 1) | unspaced | np.roll(unspaced, 3) | humps
        letters = np.flatnonzero(is_letter)
        firsts = np.flatnonzero(starts[letters])
        if not len(firsts):
            return firsts, firsts
        places = np.arange(len(letters)) - firsts[np.cumsum(starts[letters]) - 1]
        hashes = np.add.reduceat(folded[letters] * (places * 7_919 + 263) ** 2, firsts)
        return self._owners[letters[firsts]], hashes ^ hashes >> 15


class _Parts(NamedTuple):
    """The runs or words of all names, in order."""

    owners: Array
    slots: Array
    names: int

    def total(self, values: Array) -> Array:
        return np.bincount(self.owners, values, self.names)

    def shares(self, names: slice) -> Array:
        """For each part: the share of `names` that have it."""
        theirs = (self.owners >= names.start) & (self.owners < names.stop)
        bearers = unpack(distinct(pack(self.slots[theirs], self.owners[theirs])))[0]
        shares: Array = np.bincount(bearers, minlength=_SLOTS)[self.slots] / max(names.stop - names.start, 1)
        return shares

    def rare_in(self, names: slice) -> Array:
        """How much each name shares with `names`. A part that many names have counts less."""
        rarity = np.log(2 * self.names / np.bincount(self.slots, minlength=1)[self.slots]).clip(0)
        lengths = np.sqrt(np.bincount(self.owners, minlength=self.names) + 1)
        shared: Array = np.log1p(self.total(np.sqrt(self.shares(names)) * rarity) / lengths)
        return shared

    def shared_edge(self, names: slice, edge: int) -> Array:
        """For each name: the share of `names` that have its first (0) or last (-1) part in that place."""
        kept = np.roll(starts_run(self.owners), edge)
        edges = _Parts(self.owners[kept], self.slots[kept], self.names)
        return edges.total(edges.shares(names))


def _bytes_of(sources: Sources, columns: Columns) -> tuple[Array, Array]:
    """For each byte of each column's name: the column, and the byte."""
    lists, graph, listed, nodes = sources.lists, sources.graph, columns.ids["lists"], columns.ids["graph"]
    parts = []
    if lists is not None:
        places = np.flatnonzero(listed != MISSING)
        owners, text = lists.spellings.bytes_of(lists.commonest_spellings[listed[places]])
        parts.append((places[owners], text))
    if graph is not None:
        places = np.flatnonzero((nodes != MISSING) & (listed == MISSING))
        named, keys = graph.keys_of(nodes[places], OWN_NAME)
        first = np.lexsort((graph.keys.hashes[keys], named))[starts_run(named)]
        owners, text = graph.keys.bytes_of(keys[first])
        parts.append((places[named[first]][owners], text))
    if sources.text is not None:
        places = np.flatnonzero((nodes == MISSING) & (listed == MISSING))
        names = [name.encode() for name in sources.text.names(columns.ids["text"][places])]
        parts.append((np.repeat(places, list(map(len, names))), np.frombuffer(b"".join(names), np.uint8)))
    owners, text = map(np.concatenate, zip(*parts, strict=True))
    return owners, text
