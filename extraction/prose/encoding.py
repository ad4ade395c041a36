"""Describes terms by what an encoder makes of a sample of their mentions."""

from collections.abc import Callable, Mapping
from itertools import pairwise

import numpy as np
from scipy.sparse import csr_array

from suchlike.expansion.graphs.adjacency import Array, spans
from suchlike.extraction.prose.encoder import Encoder
from suchlike.extraction.prose.vectors import unit

VIEW_WEIGHTS = (1, 0.7, 0.5, 0.5, 0.7)
"""The term's tokens, its last, the one before it, the one after it, and the whole sentence."""

_SENTENCES_PER_STEP = 400
OnProgress = Callable[[int, int], None]


def encoded_views(
    encoder: Encoder,
    sentences: Mapping[int, str],
    mentions: Array,
    terms: Array,
    weights: Array,
    progress: OnProgress,
) -> Array:
    """For each view, a row for each of the `terms`, which number the mentions' terms from zero."""
    views = np.zeros((len(VIEW_WEIGHTS), terms.max(initial=-1) + 1, encoder.size), np.float32)
    numbers, places = np.unique(mentions["sentence"], return_inverse=True)
    # Sentences of like length go together, as the encoder is fastest on many of one length.
    by_length = np.argsort([len(sentences[number]) for number in numbers.tolist()], kind="stable")
    texts = [sentences[number] for number in numbers[by_length].tolist()]
    steps, places = np.divmod(np.argsort(by_length)[places], _SENTENCES_PER_STEP)
    done, total = 0, sum(map(len, texts))
    for step, start in enumerate(range(0, len(texts), _SENTENCES_PER_STEP)):
        progress(done, total)
        batch, here = texts[start : start + _SENTENCES_PER_STEP], np.flatnonzero(steps == step)
        rows, owners = np.unique(terms[here], return_inverse=True)
        summing = csr_array((weights[here], (owners, np.arange(len(here)))))
        for view, vectors in zip(
            views, _described(encoder, batch, places[here], mentions[here]), strict=True
        ):
            view[rows] += summing @ vectors
        done += sum(map(len, batch))
    progress(total, total)
    return views


def _described(encoder: Encoder, sentences: list[str], places: Array, mentions: Array) -> list[Array]:
    _, each, ends = zip(*sorted(encoder.encode(sentences), key=lambda encoded: encoded[0]), strict=True)
    states, lengths = unit(np.concatenate(each)), np.array(list(map(len, each)))
    bounds = np.append(0, np.cumsum(lengths))
    keys = np.repeat(np.arange(len(each)), lengths) << 32 | np.concatenate(ends)
    # A mention past the model's last token gets the closing one.
    first = np.searchsorted(keys, places << 32 | mentions["start"], side="right")
    last = np.maximum(first, np.searchsorted(keys, places << 32 | mentions["end"]))
    counts = last - first + 1
    shares = np.repeat(1 / counts, counts).astype(np.float32)
    inside = csr_array(
        (shares, spans(first, counts), np.append(0, np.cumsum(counts))), (len(first), len(states))
    )
    after = np.minimum(last + 1, bounds[places + 1] - 1)
    whole = np.array([states[start:end].mean(axis=0) for start, end in pairwise(bounds)])
    return [inside @ states, states[last], states[first - 1], states[after], whole[places]]
