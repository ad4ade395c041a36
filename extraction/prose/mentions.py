"""A sample of each term's mentions, of bounded size however long the text is."""

import numpy as np

from suchlike.expansion.graphs.adjacency import Array
from suchlike.expansion.graphs.id_sets import starts_run
from suchlike.extraction.arrays import factorize, firsts, latest, mix
from suchlike.extraction.prose.enumerations import NONE, find_enumerations
from suchlike.extraction.prose.grammar import Grammar
from suchlike.extraction.prose.phrases import Phrases, find_phrases
from suchlike.extraction.prose.tokens import BREAK, DIGIT, Tokens
from suchlike.extraction.prose.word_vectors import UNKNOWN, WINDOW, WordVectors

_NAME_WORDS = 6
MENTION = np.dtype(
    [
        ("term", np.uint64),
        # How many mentions it stands for, and how many of those were whole.
        ("count", np.float32),
        ("whole_count", np.float32),
        # The lowest are kept. It goes by the sentence, so that the samples of all terms share sentences.
        ("priority", np.uint32),
        ("sentence", np.uint32),
        # Hashes of the two tokens on each side, of its last word, and of its enumeration or else zero.
        ("before", np.uint32),
        ("after", np.uint32),
        ("head", np.uint32),
        ("enumeration", np.uint32),
        ("edges", np.float32),
        ("whole", np.float32),
        # Characters of the sentence.
        ("start", np.uint16),
        ("end", np.uint16),
        # On each side, a hash of the words that a longer term might go on with, or zero.
        ("extension", np.uint16, 2),
        ("name", np.uint16, _NAME_WORDS),
        # The token on each side, and the content word on each side.
        ("beside", np.uint16, 4),
        ("around", np.uint16, 2 * WINDOW),
        ("length", np.uint8),
        ("is_capitalised", bool),
        ("is_numbered", bool),
        ("opens_sentence", bool),
    ],
    align=True,
)
PAIR = np.dtype([("left", np.uint64), ("right", np.uint64), ("weight", np.float32)], align=True)

_MOST_EACH, _FEWEST_EACH = 48, 4
_MOST_MENTIONS = _MOST_PAIRS = 2_000_000
_MOST_MET_ONCE, _OF_A_WORD = 80_000, 0.7
_BACKLOG = 1_500_000


class MentionSample:
    """When there are too many terms, those go that have stood whole least often."""

    def __init__(self, vectors: WordVectors, most_terms: int) -> None:
        self._vectors, self._most_terms = vectors, most_terms
        self._mentions, self._pairs = [np.empty(0, MENTION)], [np.empty(0, PAIR)]
        self._sentence_count, self._each = 0, _MOST_EACH

    def add(self, tokens: Tokens, grammar: Grammar) -> None:
        phrases = find_phrases(tokens, grammar)
        leaders, left, right, weights = find_enumerations(tokens, grammar, phrases)
        pairs = np.empty(len(left), PAIR)
        pairs["left"], pairs["right"], pairs["weight"] = phrases.hashes[left], phrases.hashes[right], weights
        self._pairs.append(pairs)

        numbers = tokens.sentences[phrases.first].astype(np.int64) + self._sentence_count
        self._sentence_count += int(tokens.sentences[-1])
        # An enumeration is the best evidence, so its mentions are likelier to stay.
        priority = mix(numbers) >> np.where(leaders == NONE, 32, 34).astype(np.uint64)
        terms = factorize(phrases.hashes)
        order, ranks = ranked(terms, priority)
        kept, leads = order[ranks < self._each], ranks[ranks < self._each] == 0
        mentions = _described(tokens, grammar, Phrases(*(part[kept] for part in phrases)), self._vectors)
        mentions["count"][leads], mentions["whole_count"][leads] = (
            np.bincount(terms),
            np.bincount(terms, phrases.whole),
        )
        mentions["priority"], mentions["sentence"] = priority[kept], numbers[kept]
        mentions["enumeration"] = (mix(numbers[kept], leaders[kept]) | np.uint64(1)) * (leaders[kept] != NONE)
        self._mentions.append(mentions)
        if sum(map(len, self._mentions[1:])) > _BACKLOG:
            self._shrink()

    def finish(self) -> tuple[Array, Array]:
        """The mentions, in runs by term and then by priority, and the pairs that enumerations tie."""
        self._shrink()
        return self._mentions.pop(), self._pairs.pop()

    def _shrink(self) -> None:
        terms = factorize(self._column("term"))
        counts, wholes = (np.bincount(terms, self._column(name)) for name in ("count", "whole_count"))
        # A word is likelier than a phrase to be typed as a seed.
        best = np.argsort(-wholes - _OF_A_WORD * (self._column("length")[firsts(terms)] == 1), kind="stable")
        best = best[(counts[best] > 1) | (np.cumsum(counts[best] == 1) <= _MOST_MET_ONCE)]
        is_kept = np.zeros(len(counts), bool)
        is_kept[best[: self._most_terms]] = True
        kept = np.flatnonzero(is_kept[terms])
        order, ranks = ranked(terms[kept], self._column("priority")[kept])
        self._each = min(self._each, most_each(ranks, _MOST_MENTIONS, _FEWEST_EACH))
        kept, ranks = kept[order[ranks < self._each]], ranks[ranks < self._each]
        mentions = self._take(kept)
        for name, totals in (("count", counts), ("whole_count", wholes)):
            mentions[name] = totals[terms[kept]] * (ranks == 0)
        self._mentions = [mentions]

        pairs = np.concatenate(self._pairs)
        numbers = factorize(pairs["left"], pairs["right"])
        summed = np.empty(numbers.max(initial=-1) + 1, PAIR)
        summed[numbers] = pairs
        summed["weight"] = np.bincount(numbers, pairs["weight"])
        if len(summed) > _MOST_PAIRS:
            summed = summed[np.argsort(-summed["weight"], kind="stable")[:_MOST_PAIRS]]
        self._pairs = [summed]

    def _column(self, name: str) -> Array:
        return np.concatenate([part[name] for part in self._mentions])

    def _take(self, rows: Array) -> Array:
        """Part by part, to spare a copy of all. Rows move several times faster as bytes than by field."""
        places = np.full(sum(map(len, self._mentions)), NONE, np.int32)
        places[rows] = np.arange(len(rows))
        taken = np.empty(len(rows), f"V{MENTION.itemsize}")
        for part in self._mentions:
            own, places = np.split(places, [len(part)])
            taken[own[own != NONE]] = part.view(taken.dtype)[own != NONE]
        return taken.view(MENTION)


def ranked(groups: Array, priority: Array) -> tuple[Array, Array]:
    """The order by group and then by 32-bit priority, and in that order each one's rank in its group."""
    order = np.argsort(groups.astype(np.uint64) << np.uint64(32) | priority)
    return order, np.arange(len(order)) - latest(starts_run(groups[order]))


def most_each(ranks: Array, room: int, fewest: int) -> int:
    """How many each group may keep for all to fit in the room."""
    fitting = np.cumsum(np.bincount(ranks, minlength=_MOST_EACH)) <= room
    return max(fewest, int(np.count_nonzero(fitting)))


def _described(tokens: Tokens, grammar: Grammar, phrases: Phrases, vectors: WordVectors) -> Array:
    first, last = phrases.first, phrases.last
    mentions = np.zeros(len(first), MENTION)
    mentions["term"], mentions["edges"], mentions["whole"] = phrases.hashes, phrases.edges, phrases.whole
    origins = tokens.ends[tokens.kinds == BREAK][tokens.sentences[first]]
    mentions["start"], mentions["end"] = tokens.starts[first] - origins, tokens.ends[last] - origins
    mentions["length"], mentions["opens_sentence"] = last - first + 1, grammar.opens_sentence[first]
    mentions["is_capitalised"] = grammar.is_capitalised[first] & grammar.is_capitalised[last]
    mentions["is_numbered"] = tokens.kinds[first] == DIGIT

    hashes, is_break = tokens.word_hashes[tokens.words], tokens.kinds == BREAK
    mentions["head"] = hashes[last]
    for side, (name, near, step) in enumerate((("before", first - 1, -1), ("after", last + 1, 1))):
        two = mix(hashes, np.roll(hashes, -step) * ~is_break, side)
        mentions[name] = two[near]
        mentions["extension"][:, side] = (np.where(grammar.is_content, hashes, two) * ~grammar.is_mark)[near]

    ids = vectors.ids(tokens)
    places = last[:, None] - np.arange(_NAME_WORDS)
    mentions["name"] = ids.take(places, mode="clip") * (places >= first[:, None])
    # With a window of unknown words between sentences, no context reaches into the next one.
    places = np.cumsum(grammar.is_content + is_break * WINDOW) - 1
    content = np.full(places[-1] + WINDOW + 1, UNKNOWN, np.uint16)
    content[places[grammar.is_content]] = ids[grammar.is_content]
    windows = np.lib.stride_tricks.sliding_window_view(content, WINDOW)
    before, after = windows[places[first - 1] + 1 - WINDOW], windows[places[last] + 1]
    mentions["around"] = np.hstack([before, after])
    mentions["beside"] = np.column_stack([ids[first - 1], ids[last + 1], before[:, -1], after[:, 0]])
    return mentions
