"""How a name looks, whatever it says. "GER" and "2008 (tied)" are unlike "Norway" before any list is read.

It works on UTF-8 bytes, so it needs no spaces between words.
"""

from typing import NamedTuple

import numpy as np

from suchlike.expansion.auto.features import SHAPES, SPELLING, Features, as_rows
from suchlike.expansion.auto.proposers import EntityColumns
from suchlike.expansion.graphs.adjacency import Array
from suchlike.expansion.graphs.id_sets import distinct, pack, starts_run
from suchlike.expansion.graphs.node_names import OWN_NAME
from suchlike.expansion.graphs.vocabulary import MISSING
from suchlike.expansion.ranker import Sources

_SLOTS = 1 << 15
# Three bytes are one Chinese character, or a short syllable.
_RUN_HASH = (30_011, 263, 1)
# The first four are letters.
_SMALL, _DIGIT, _CAPITAL, _FOREIGN, _SPACE, _PUNCTUATION, _CONNECTOR = _CLASSES = range(7)
_BYTE_CLASSES = np.full(256, _SMALL, np.uint8)
for _class, _bytes in (
    (_SPACE, b" "),
    (_DIGIT, b"0123456789"),
    (_CAPITAL, range(ord("A"), ord("Z") + 1)),
    (_PUNCTUATION, b'()[]{}<>,:;/"*+=%'),
    (_CONNECTOR, b"_-."),
    (_FOREIGN, range(128, 256)),
):
    _BYTE_CLASSES[list(_bytes)] = _class
_FOLDED = np.frombuffer(bytes(range(256)).lower(), np.uint8).astype(np.int64)


class SpeltNames:
    def __init__(self, sources: Sources, columns: EntityColumns, stands_for: Array) -> None:
        """A name counts as often as it `stands_for` others."""
        self._given, self._count, self._stands_for = columns.given, len(columns), stands_for
        self._owners, self._text = _bytes_of(sources, columns)
        self._classes, self._starts = _BYTE_CLASSES.take(self._text), starts_run(self._owners)
        self._is_listed = (columns.ids["lists"] != MISSING) | (columns.ids["graph"] == MISSING)

    def shapes(self) -> Array:
        """A row for each of `SHAPES`: how far each name's measure lies from the known members' mean."""
        cells = self._owners * len(_CLASSES) + self._classes
        counts = np.bincount(cells, minlength=len(_CLASSES) * self._count).reshape(self._count, -1).T
        lengths, firsts = np.maximum(counts.sum(axis=0), 1), self._starts.nonzero()[0]
        small_initial = np.zeros(self._count, bool)
        small_initial[self._owners[firsts]] = self._classes[firsts] == _SMALL
        has = counts > 0
        measures = {
            "length": np.log(lengths),
            "words": np.log1p(counts[_SPACE]),
            "digits": has[_DIGIT],
            "capitals": counts[_CAPITAL] / lengths,
            "punctuation": has[_PUNCTUATION],
            "connectors": has[_CONNECTOR],
            "small_initial": small_initial,
            "foreign": counts[_FOREIGN] / lengths,
        }
        # A graph's names come as keys, without their capitals, so only the others are compared.
        values, members = as_rows(measures, SHAPES, self._count), self._is_listed[self._given.members]
        if not (count := np.count_nonzero(members)):
            return np.zeros_like(values)
        usual = values[:, self._given.members] @ members / np.float32(count)
        return np.asarray(np.abs(values - usual[:, None]) * self._is_listed)

    def likeness(self) -> Array:
        """A row for each of `SPELLING`: what each name shares with the decided: "Canton of", "Prix", "肉"."""
        folded, owners, members = _FOLDED.take(self._text), self._owners, self._given.members
        hashes = folded[:-2] * _RUN_HASH[0] + folded[1:-1] * _RUN_HASH[1] + folded[2:]
        within = (owners[:-2] == owners[2:]).nonzero()[0]
        runs, words = self._parts(owners[within], hashes[within]), self._parts(*self._words(folded))
        shared_runs, shared_words = runs.shared_with(members), words.shared_with(members)
        has_rejections = self._given.decided > self._given.member_count
        measures: Features = {
            "like_some_name": runs.rare(shared_runs),
            "like_all_names": np.log1p(runs.total(shared_runs, shared_runs.shares**3)),
            "same_start": runs.shared_edge(members, runs.firsts),
            "same_end": runs.shared_edge(members, runs.lasts),
            "rare_words": words.rare(shared_words),
            "usual_words": np.minimum(words.total(shared_words, shared_words.shares), 2),
            "same_last_word": words.shared_edge(members, words.lasts),
            "rejected_words": words.rare(words.shared_with(self._given.rejected)) if has_rejections else 0,
        }
        return as_rows(measures, SPELLING, self._count)

    def _parts(self, owners: Array, hashes: Array) -> "_Parts":
        return _Parts(owners, hashes & (_SLOTS - 1), self._stands_for)

    def _words(self, folded: Array) -> tuple[Array, Array]:
        """For each word: its name, and a hash. Each character of a script without spaces is a word."""
        classes, is_letter = self._classes, self._classes < _SPACE
        unspaced = (self._text >= 0xE3) & (self._text <= 0xED)
        starts = self._starts | unspaced
        starts[1:] |= ~is_letter[:-1] | ((classes[1:] == _CAPITAL) & (classes[:-1] == _SMALL))
        starts[3:] |= unspaced[:-3]
        letters = is_letter.nonzero()[0]
        firsts = starts[letters].nonzero()[0]
        if not len(firsts):
            return firsts, firsts
        lengths = np.concatenate([firsts[1:], [len(letters)]]) - firsts
        places = np.arange(len(letters)) - firsts.repeat(lengths)
        hashes = np.add.reduceat(folded[letters] * np.square(places * 7_919 + 263), firsts)
        return self._owners[letters[firsts]], hashes ^ hashes >> 15


class _Shared(NamedTuple):
    """The parts that some decided names have too."""

    owners: Array
    kinds: Array
    """Alike for equal parts."""
    shares: Array
    """Of the decided names, those that have it."""


class _Parts:
    """The runs or words of all names. Those of one name are adjacent, and in order."""

    def __init__(self, owners: Array, slots: Array, stands_for: Array) -> None:
        self._owners, self._slots, self._stands_for = owners, slots, stands_for
        self.firsts = starts_run(owners).nonzero()[0]
        self.lasts = np.concatenate([self.firsts, [len(owners)]])[1:] - 1

    def shared_with(self, names: slice) -> _Shared:
        theirs = ((self._owners >= names.start) & (self._owners < names.stop)).nonzero()[0]
        slots = distinct(pack(self._slots[theirs], self._owners[theirs])) >> 32
        # Each slot that they use gets a number, which is cheaper than a count for every slot.
        numbers = np.zeros(_SLOTS, np.min_scalar_type(len(slots)))
        numbers[slots] = np.arange(1, len(slots) + 1)
        kinds = numbers.take(self._slots)
        parts = (kinds > 0).nonzero()[0]
        kinds = kinds[parts].astype(np.int64)
        return _Shared(
            self._owners[parts], kinds, np.bincount(numbers[slots])[kinds] / (names.stop - names.start)
        )

    def total(self, shared: _Shared, values: Array) -> Array:
        return np.bincount(shared.owners, values, len(self._stands_for))

    def rare(self, shared: _Shared) -> Array:
        """How much each name shares. A part that many names have counts less."""
        uses = np.bincount(shared.kinds, self._stands_for[shared.owners])[shared.kinds]
        rarity = np.maximum(np.log(2 * self._stands_for.sum() / uses), 0)
        lengths = np.ones(len(self._stands_for))
        lengths[self._owners[self.firsts]] = self.lasts - self.firsts + 2
        rare: Array = np.log1p(self.total(shared, np.sqrt(shared.shares) * rarity) / np.sqrt(lengths))
        return rare

    def shared_edge(self, names: slice, edges: Array) -> Array:
        """For each name: the share of `names` that have its part at `edges`, the `firsts` or the `lasts`."""
        slots = np.full(len(self._stands_for), MISSING)
        slots[self._owners[edges]] = self._slots[edges]
        theirs = np.sort(slots[names])
        counts = theirs.searchsorted(slots, side="right") - theirs.searchsorted(slots)
        shares: Array = counts * (slots != MISSING) / len(theirs)
        return shares


def _bytes_of(sources: Sources, columns: EntityColumns) -> tuple[Array, Array]:
    """For each byte of each column's name: the column, and the byte."""
    lists, graph, listed, nodes = sources.lists, sources.graph, columns.ids["lists"], columns.ids["graph"]
    parts = []
    if lists is not None:
        places = (listed != MISSING).nonzero()[0]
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
    owners, text = parts[0] if len(parts) == 1 else map(np.concatenate, zip(*parts, strict=True))
    return owners, text
