"""How a name looks, whatever it says. "GER" and "2008 (tied)" are unlike "Norway" before any list is read."""

import numpy as np

from suchlike.expansion.graphs.adjacency import Array
from suchlike.expansion.graphs.id_sets import distinct, pack, starts_run, unpack
from suchlike.expansion.graphs.list_graph import ListGraph
from suchlike.expansion.graphs.node_names import OWN_NAME
from suchlike.expansion.graphs.vocabulary import MISSING
from suchlike.expansion.ranker import Sources

_SLOTS = 1 << 15
_RUN_HASH = np.array([1, 31, 977, 30_011])
SHAPES = ("length", "words", "digits", "capitals", "punctuation", "small_initial")
_OTHER, _SPACE, _DIGIT, _CAPITAL, _PUNCTUATION = range(5)
_BYTE_CLASSES = np.zeros(256, np.int64)
for _class, _bytes in (
    (_SPACE, b" "),
    (_DIGIT, b"0123456789"),
    (_CAPITAL, bytes(range(ord("A"), ord("Z") + 1))),
    (_PUNCTUATION, b'()[],:;/"*+'),
):
    _BYTE_CLASSES[list(_bytes)] = _class


def name_shapes(lists: ListGraph | None, entities: Array) -> Array:
    """A row for each of `SHAPES`, a column per entity; zeros for one that no list holds."""
    shapes = np.zeros((len(SHAPES), len(entities)), np.float32)
    known = np.flatnonzero(entities != MISSING)
    if lists is None or not len(known):
        return shapes
    spellings = lists.commonest_spellings[entities[known]]
    owners, text = lists.spellings.bytes_of(spellings)
    counts = np.bincount(owners * 5 + _BYTE_CLASSES[text], minlength=5 * len(known)).reshape(-1, 5).T
    lengths, initials = np.maximum(counts.sum(axis=0), 1), lists.spellings.first_bytes(spellings)
    shapes[:, known] = [
        np.log(lengths),
        np.log1p(counts[_SPACE]),
        counts[_DIGIT] > 0,
        counts[_CAPITAL] / lengths,
        counts[_PUNCTUATION] > 0,
        (initials >= ord("a")) & (initials <= ord("z")),
    ]
    return shapes


def name_likeness(sources: Sources, listed: Array, nodes: Array, seed_count: int) -> dict[str, Array]:
    """How much of each name, in runs of four bytes, the seeds' names share: "Canton of", "Grand Prix".

    Runs need no spaces between words. One that many names on the board have counts less.
    """
    parts = []
    if sources.lists is not None:
        columns = np.flatnonzero(listed != MISSING)
        owners, text = sources.lists.keys.bytes_of(listed[columns])
        parts.append((columns[owners], text))
    if sources.graph is not None:
        columns = np.flatnonzero((nodes != MISSING) & (listed == MISSING))
        named, keys = sources.graph.keys_of(nodes[columns], OWN_NAME)
        order = np.lexsort((sources.graph.keys.hashes[keys], named))
        first = order[starts_run(named)]
        owners, text = sources.graph.keys.bytes_of(keys[first])
        parts.append((columns[named[first]][owners], text))
    columns, text = map(np.concatenate, zip(*parts, strict=True))
    runs = np.convolve(np.append(text, np.zeros(3, np.int64)), _RUN_HASH, "valid") & (_SLOTS - 1)
    within = np.flatnonzero(columns[:-3] == columns[3:])
    columns, runs = columns[within], runs[within]
    of_seeds = columns < seed_count
    seeds_with = np.bincount(unpack(distinct(pack(runs[of_seeds], columns[of_seeds])))[0], minlength=_SLOTS)
    shared = np.flatnonzero(seeds_with[runs] > 0)
    share = seeds_with[runs[shared]] / seed_count
    rarity = np.log(2 * len(listed) / np.bincount(runs[shared])[runs[shared]]).clip(0)
    lengths = np.sqrt(np.bincount(columns, minlength=len(listed)) + 1)
    return {
        "like_some_name": np.log1p(np.bincount(columns[shared], share * rarity, len(listed)) / lengths),
        "like_all_names": np.log1p(np.bincount(columns[shared], share**3, len(listed))),
    }
