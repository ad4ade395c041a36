"""Prose to train on: that of the Wikipedia pages and of the sites, with and without an encoder."""

from collections.abc import Iterable, Iterator
from copy import copy
from dataclasses import replace
from functools import cache

import numpy as np

from suchlike import Library
from suchlike.evaluation import GoldClass
from suchlike.expansion.graphs.text_index import TextIndex
from suchlike.expansion.graphs.vocabulary import MISSING
from suchlike.expansion.names import name_keys
from suchlike.extraction.index.prose import Prose
from suchlike.extraction.index.text import FULL, build_text_layer
from suchlike.extraction.prose.encoder import Encoder
from suchlike.store.manifest import read_manifest

ENCODER = "sentence-transformers/all-MiniLM-L6-v2"
# A member that the text names less often is neither asked for nor wrong.
_LEAST_MENTIONS = 3
_FEWEST_MEMBERS = 8


@cache
def text_of(library: Library, most_bytes: int, encoded: bool = False) -> TextIndex:
    """Of an even sample of the library's pages. Built on first use, and kept beside the library."""
    path = library.path.with_name(f"{library.path.name}-text-{most_bytes}{'-encoded' * encoded}.npz")
    if not path.exists():
        segments = [segment for segment in read_manifest(library.path).segments if segment.prose]
        prose = Prose([one.folder(library.path) for one in segments])
        size = sum(one.prose for one in segments)
        prose.is_live &= np.random.default_rng(most_bytes).random(len(prose.pages)) < most_bytes / size
        encoder = Encoder(ENCODER) if encoded else None
        layer = build_text_layer(prose, min(size, most_bytes), FULL, encoder, None, lambda *step: None)
        assert layer is not None
        np.savez(path, allow_pickle=False, **layer)
    return TextIndex(dict(np.load(path)))


def without_encoder(text: TextIndex) -> TextIndex:
    plain = copy(text)
    plain.encoded = None
    return plain


def as_mentioned(text: TextIndex, classes: Iterable[GoldClass]) -> Iterator[GoldClass]:
    """Each class as far as the text is about it."""
    for gold in classes:
        members, rare = [], list(gold.neutral)
        for names in gold.members:
            terms = text.keys.find(name_keys(names))
            counts = np.where(terms == MISSING, 0, text.counts[terms])
            if counts.max() >= _LEAST_MENTIONS:
                members.append([names[counts.argmax()], *names])
            else:
                rare += names
        if len(members) >= _FEWEST_MEMBERS:
            yield replace(gold, members=members, neutral=rare)
