"""Names that a text may have been meant as: near spellings, and completions."""

import re
from collections.abc import Callable, Iterator

import numpy as np

from suchlike.expansion.graphs.adjacency import Array
from suchlike.expansion.graphs.vocabulary import Vocabulary
from suchlike.expansion.names import distinct_names, name_key
from suchlike.expansion.ranker import Sources

_MOST_SUGGESTIONS = 3
_LEAST_LIKENESS = 70
# Beyond what any misspelling reaches, however well known.
_WHOLE_WORD_LIKENESS = 200
_BREVITY = 10
# Thai, Lao and the scripts of East Asia put no space around a word.
_SPACED_LETTER = r"[^\W_\u0e00-\u0eff\u2e80-\U0010ffff]"

_Index = tuple[Vocabulary, Callable[[Array], Array], Callable[[int], str]]


def near_spellings(sources: Sources, text: str) -> tuple[str, ...]:
    """Names that hold the text as a word ("Hanks"), then those that it may misspell ("Oregn")."""
    from rapidfuzz import fuzz, process

    key = name_key(text)
    if not key:
        return ()
    as_word = re.compile(f"(?<!{_SPACED_LETTER}){re.escape(key)}(?!{_SPACED_LETTER})")
    found: list[tuple[float, str]] = []
    for keys, fame, name in _indexes(sources):
        # A common fragment gives only a sample, so its likeliest places are searched by themselves.
        longer = [keys.containing(key), keys.containing(f" {key}"), keys.starting_with(f"{key} ")]
        holding = np.unique(np.concatenate(longer))
        ids = np.concatenate([holding, np.setdiff1d(keys.resembling(key), holding)])
        texts = keys.texts(ids)
        likeness = process.cdist([key], texts, scorer=fuzz.ratio, score_cutoff=_LEAST_LIKENESS)[0]
        for place, other in enumerate(texts[: len(holding)]):
            if as_word.search(other):
                likeness[place] = _WHOLE_WORD_LIKENESS + _BREVITY * len(key) / len(other)
        ids, likeness = ids[likeness > 0], likeness[likeness > 0]
        uses = fame(ids)
        merit = np.where(uses > 0, likeness + 2 * np.log1p(uses), 0)
        found += _best(keys, ids, merit, name, 2 * _MOST_SUGGESTIONS)
    return _best_names(found, _MOST_SUGGESTIONS)


def completions(sources: Sources, prefix: str, limit: int) -> tuple[str, ...]:
    """Names that start with `prefix`, best known first."""
    key = name_key(prefix)
    found: list[tuple[float, str]] = []
    for keys, fame, name in _indexes(sources) if key else ():
        ids = keys.starting_with(key)
        uses = fame(ids)
        exact = (ids == keys.find([key])[0]) & (uses > 0)
        found += _best(keys, ids, np.log1p(uses) + 2 * exact, name, limit)
    return _best_names(found, limit)


def _indexes(sources: Sources) -> Iterator[_Index]:
    """Of each source: its keys, how well known each is, and the name to show for one."""
    lists, graph = sources.lists, sources.graph
    if lists is not None:
        yield lists.keys, lists.degrees.take, lambda entity: lists.names(np.array([entity]))[0]
    if graph is not None:

        def fame(keys: Array) -> Array:
            owners, nodes = graph.named(keys)
            return np.bincount(owners, 1 + graph.facts.lengths(nodes), len(keys))

        def name(key: int) -> str:
            nodes = graph.named(np.array([key]))[1]
            return graph.name(int(nodes[np.lexsort((graph.tiebreak(nodes), -graph.facts.lengths(nodes)))[0]]))

        yield graph.keys, fame, name
    if (text := sources.text) is not None:
        # A phrase that is seldom whole would be a poor thing to suggest.
        uses = (text.counts * text.trait("whole")).round()
        yield text.keys, uses.take, lambda term: text.names(np.array([term]))[0]


def _best(
    keys: Vocabulary, ids: Array, merit: Array, name: Callable[[int], str], limit: int
) -> list[tuple[float, str]]:
    order = np.lexsort((keys.hashes[ids], -merit))[:limit]
    return [(float(merit[place]), name(int(ids[place]))) for place in order if merit[place] > 0]


def _best_names(found: list[tuple[float, str]], limit: int) -> tuple[str, ...]:
    ranked = sorted(found, key=lambda entry: (-entry[0], entry[1]))
    return tuple(distinct_names(name for _, name in ranked)[:limit])
