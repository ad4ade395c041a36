"""Builds the arrays of a `TextIndex`. The prose is read in batches, and what is kept of it is bounded."""

import zlib
from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from scipy.sparse import coo_array

from suchlike.expansion.graphs.adjacency import Array, Layer, pack_rows, spans
from suchlike.expansion.graphs.id_sets import distinct, pack, places_in, starts_run
from suchlike.expansion.graphs.text_index import SENTENCES_PER_BLOCK, TERM_TRAITS
from suchlike.expansion.graphs.vocabulary import MISSING, Vocabulary
from suchlike.extraction.index.prose import Prose
from suchlike.extraction.index.strings import hash_strings, intern, key_strings
from suchlike.extraction.prose import encoding, word_vectors
from suchlike.extraction.prose.encoder import Encoder
from suchlike.extraction.prose.grammar import Grammar
from suchlike.extraction.prose.mentions import MentionSample, most_each, ranked
from suchlike.extraction.prose.tokens import Tokens
from suchlike.extraction.prose.vectors import Projection


class Room(NamedTuple):
    terms: int
    mentions: int
    """Those whose sentences are kept as evidence."""


FULL, LIGHT = Room(400_000, 800_000), Room(6_000, 8_000)

_SAMPLE_BYTES = 2_000_000
_MOST_SHOWN = 12
_VECTOR_SIZE, _ENCODED_SIZE = 40, 128
_TYPICAL_TERMS, _FEWEST_TYPICAL = 4_000, 200
_TERMS_PER_STEP = 4_000
# A mention that may be part of a longer phrase still says this much.
_LEAST_SAY = 0.2
_MOST_ENCODED_TERMS, _MOST_ENCODED_MENTIONS, _MOST_ENCODED_SENTENCES = 50_000, 12, 40_000
# An earlier index lends its encoded vectors unless a term, or the number of terms, has grown this much.
_OUTGROWN = 1.5

OnProgress = Callable[[str, int, int], None]


def build_text_layer(
    prose: Prose, size: int, room: Room, encoder: Encoder | None, earlier: Layer | None, progress: OnProgress
) -> Layer | None:
    """`size` is the prose's, in bytes. `earlier` must be by the same encoder. None if there are no terms."""
    sample = Tokens([text for batch in prose.batches(_SAMPLE_BYTES / size) for text in batch.sentences])
    vectors = word_vectors.WordVectors(sample, Grammar(sample))
    gathered, done = MentionSample(vectors, room.terms), 0
    for batch in prose.batches():
        progress("Finding terms", min(done, size), size)
        tokens = Tokens(batch.sentences)
        gathered.add(tokens, Grammar(tokens))
        done += len(tokens.text.encode())
    mentions, pairs = gathered.finish()
    if not len(mentions):
        return None
    terms = _Terms(mentions)
    shown, naming = terms.shown(room.mentions), terms.naming()
    sentences = _Sentences(prose, mentions["sentence"][shown])
    names = sentences.cut(mentions[naming])
    keys = key_strings(pa.array(names))
    ids, layer = intern("keys", keys, hash_strings(keys))
    # Should two terms have one key, the one that was met first stands for both.
    order = np.unique(ids, return_index=True)[1]
    columns = terms.traits() | {"vector": terms.vectors(vectors)}
    if encoder:
        lent = Vocabulary([earlier] if earlier else [], "keys").find_hashes(layer["keys.hashes"])[ids]
        columns["encoded"], projection = _encoded(encoder, prose, terms, earlier or {}, lent, progress)
        layer |= {f"projection.{name}": part for name, part in projection._asdict().items()}
    layer |= {f"term.{name}": values[order] for name, values in columns.items()}
    layer |= _strings("names", [names[term].encode() for term in order.tolist()])
    evidence = {name: mentions[name][shown] for name in ("start", "end", "before", "after", "enumeration")}
    evidence["sentence"] = np.searchsorted(sentences.numbers, mentions["sentence"][shown]).astype(np.uint32)
    layer |= pack_rows("mentions", len(order), ids[terms.owners[shown]], **evidence)
    return (
        layer | {"typical": ids[terms.typical]} | _neighbours(pairs, terms.hashes, ids) | sentences.arrays()
    )


class _Terms:
    """What the sample of mentions says of each term."""

    def __init__(self, mentions: Array) -> None:
        self.mentions, opens = mentions, starts_run(mentions["term"])
        self.owners, self._bounds = np.cumsum(opens) - 1, np.append(np.flatnonzero(opens), len(mentions))
        self.ranks = np.arange(len(mentions)) - self._bounds[self.owners]
        self.hashes, self.counts, self.wholes = (
            mentions[name][opens] for name in ("term", "count", "whole_count")
        )
        self.weights = mentions["whole"] + np.float32(_LEAST_SAY)
        typical = np.flatnonzero((self.counts > 2) & (self.wholes > 1.4))
        typical = typical if len(typical) >= _FEWEST_TYPICAL else np.arange(len(self.counts))
        self.typical = np.sort(typical[np.argsort(self.hashes[typical])[:_TYPICAL_TERMS]])

    def _mean(self, values: Array) -> Array:
        means: Array = np.bincount(self.owners, values) / np.diff(self._bounds)
        return means

    def traits(self) -> dict[str, Array]:
        commonest = np.ones(len(self.counts), np.int64)
        for side in self.mentions["extension"].T:
            cells, counts = np.unique(pack(self.owners, side)[side > 0], return_counts=True)
            np.maximum.at(commonest, cells >> 32, counts)
        means = {name: self._mean(self.mentions[name]) for name in TERM_TRAITS if name != "nested"}
        means["nested"] = commonest / np.diff(self._bounds)
        heads = np.unique(self.mentions["head"][self._bounds[:-1]], return_inverse=True)[1] + 1
        about = {"count": self.counts.astype(np.uint32), "head": heads.astype(np.int32)}
        return about | {name: values.astype(np.float16) for name, values in means.items()}

    def naming(self) -> Array:
        """For each term, a mention in its usual case, and if possible not at the start of a sentence."""
        capitals = self.mentions["is_capitalised"]
        is_unusual = capitals != (self._mean(capitals) > 0.5)[self.owners]
        faults = (2 * is_unusual + self.mentions["opens_sentence"]) * len(capitals) + np.arange(len(capitals))
        chosen: Array = np.minimum.reduceat(faults, self._bounds[:-1]) % len(capitals)
        return chosen

    def shown(self, room: int) -> Array:
        """The mentions to keep as evidence: those that are whole, and the one that names the term."""
        ranks = self._whole_first()
        ranks[self.naming()] = 0
        return np.flatnonzero(ranks < min(_MOST_SHOWN, most_each(ranks, room, 1)))

    def _whole_first(self) -> Array:
        order, ranked_in_order = ranked(
            self.owners, ((self.mentions["whole"] < 0.5) * 256 + self.ranks).astype(np.uint32)
        )
        ranks = np.empty_like(ranked_in_order)
        ranks[order] = ranked_in_order
        return ranks

    def vectors(self, words: word_vectors.WordVectors) -> Array:
        def views(terms: Array) -> list[Array]:
            lengths = np.diff(self._bounds)[terms]
            places, bounds = spans(self._bounds[terms], lengths), np.append(0, np.cumsum(lengths))
            beside, around = (self.mentions[name][places] for name in ("beside", "around"))
            return words.views(
                self.mentions["name"][self._bounds[terms]], bounds, self.weights[places], beside, around
            )

        project = Projection.fit(views(self.typical), word_vectors.VIEW_WEIGHTS, _VECTOR_SIZE)
        steps = np.array_split(np.arange(len(self.counts)), len(self.counts) // _TERMS_PER_STEP + 1)
        return np.concatenate([project(views(terms)) for terms in steps])

    def to_encode(self, is_wanted: Array) -> Array:
        """The mentions in as many sentences as may be encoded. Each term gets one before any gets two."""
        ranks, sentences = self._whole_first(), self.mentions["sentence"]
        wanted = np.flatnonzero(is_wanted[self.owners])
        asking = wanted[ranks[wanted] < _MOST_ENCODED_MENTIONS]
        asked = sentences[asking[np.lexsort((-self.wholes[self.owners[asking]], ranks[asking]))]]
        chosen = asked[np.sort(np.unique(asked, return_index=True)[1])[:_MOST_ENCODED_SENTENCES]]
        kept: Array = wanted[np.isin(sentences[wanted], chosen)]
        return kept


class _Sentences:
    """Some of the sentences, fetched by their numbers in one more reading of the prose."""

    def __init__(self, prose: Prose, numbers: Array) -> None:
        self._prose, self.numbers = prose, distinct(numbers).astype(np.int64)
        self.texts: list[str] = []
        self._pages: list[int] = []
        first = 0
        for sentences, pages in prose.batches():
            start, end = np.searchsorted(self.numbers, [first, first + len(sentences)])
            places = (self.numbers[start:end] - first).tolist()
            self.texts += map(sentences.__getitem__, places)
            self._pages += map(pages.__getitem__, places)
            first += len(sentences)

    def cut(self, mentions: Array) -> list[str]:
        places = np.searchsorted(self.numbers, mentions["sentence"]).tolist()
        bounds = zip(places, mentions["start"].tolist(), mentions["end"].tolist(), strict=True)
        return [self.texts[place][start:end] for place, start, end in bounds]

    def arrays(self) -> dict[str, Array]:
        rows, pages = np.unique(self._pages, return_inverse=True)
        about, starts = self._prose.pages.take(rows), range(0, len(self.texts), SENTENCES_PER_BLOCK)
        blocks = ("\n".join(self.texts[start : start + SENTENCES_PER_BLOCK]).encode() for start in starts)
        return (
            {"sentence.page": pages.astype(np.uint32)}
            | _strings("blocks", [zlib.compress(block, 1) for block in blocks])
            | _strings("pages", pc.coalesce(about["url"], about["origin"]).cast(pa.binary()).to_pylist())
            | _strings("titles", about["title"].cast(pa.binary()).to_pylist())
        )


def _encoded(
    encoder: Encoder, prose: Prose, terms: _Terms, earlier: Layer, lent: Array, progress: OnProgress
) -> tuple[Array, Projection]:
    """`lent` has each term's id in the earlier index."""
    vectors, is_wanted = np.zeros((len(lent), _ENCODED_SIZE), np.int8), np.zeros(len(lent), bool)
    is_wanted[np.argsort(-terms.wholes, kind="stable")[:_MOST_ENCODED_TERMS]] = True
    project = None
    if len(lent) < _OUTGROWN * np.count_nonzero(lent != MISSING):
        project = Projection(*(earlier[f"projection.{name}"] for name in Projection._fields))
        vectors = earlier["term.encoded"][lent] * (lent != MISSING)[:, None]
        has_grown = (
            np.minimum(terms.counts, _MOST_ENCODED_MENTIONS) >= _OUTGROWN * earlier["term.count"][lent]
        )
        is_wanted &= has_grown | ~vectors.any(axis=1)
    chosen = terms.to_encode(is_wanted)
    mentions, (encoded, owners) = terms.mentions[chosen], np.unique(terms.owners[chosen], return_inverse=True)
    sentences = _Sentences(prose, mentions["sentence"])
    texts = dict(zip(sentences.numbers.tolist(), sentences.texts, strict=True))
    views = encoding.encoded_views(
        encoder, texts, mentions, owners, terms.weights[chosen], lambda *counts: progress("Encoding", *counts)
    )
    project = project or Projection.fit(
        list(views[:, np.isin(encoded, terms.typical)]), encoding.VIEW_WEIGHTS, _ENCODED_SIZE
    )
    vectors[encoded] = project(list(views))
    return vectors, project


def _neighbours(pairs: Array, hashes: Array, ids: Array) -> dict[str, Array]:
    """Weights are divided by the roots of both terms' totals, so that a walk does not pile up at hubs."""
    left, right = (places_in(hashes, pairs[side]) for side in ("left", "right"))
    kept, count = (left != MISSING) & (right != MISSING) & (left != right), ids.max() + 1
    ahead = coo_array((pairs["weight"][kept], (ids[left[kept]], ids[right[kept]])), (count, count))
    ties = (ahead + ahead.T).sqrt().tocoo()
    scales = (np.bincount(ties.row, ties.data, count) + 1) ** -0.5
    weights = (ties.data * scales[ties.row] * scales[ties.col]).astype(np.float16)
    return pack_rows("neighbours", count, ties.row, term=ties.col.astype(np.int32), weight=weights)


def _strings(name: str, texts: Sequence[bytes]) -> dict[str, Array]:
    offsets = np.cumsum([0, *map(len, texts)], dtype=np.uint32)
    return {f"{name}.offsets": offsets, f"{name}.text": np.frombuffer(b"".join(texts), np.uint8)}
