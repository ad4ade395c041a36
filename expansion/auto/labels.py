"""A name for a class, from the headings, column names, types and paths of the sets that match it."""

import re
from collections import defaultdict
from collections.abc import Iterable
from math import sqrt

from suchlike.expansion.graphs.adjacency import Array
from suchlike.expansion.graphs.list_graph import ListGraph
from suchlike.expansion.names import name_key

Offer = tuple[str, float]
"""A possible name, and its merit."""

_LONGEST_LABEL = 80
_FRAMING = re.compile(r"(?i)^(?:by|lists? of) |^(?:names?|titles?)$")
_WORD_STEM = re.compile(r"\b[^\W\d_]{4,5}")


def list_labels(graph: ListGraph, number: Array) -> list[tuple[str, float]]:
    """A heading above lists of every kind, such as "See also", names none of them."""
    heading, column = (int(graph.about(number, name)[0]) for name in ("heading", "column"))
    title = int(graph.about_page(number, "title")[0])
    # "European countries" above the column "Country" says the same, and more.
    stem = name_key(graph.texts[column])[:5]
    words = name_key(graph.texts[heading]).split()
    says_more = len(stem) > 2 and 0 < len(words) <= 3 and words[-1].startswith(stem)
    offers = [(heading, 2.0 if says_more else 0.7, 0.35), (column, 1.0, 0.1), (title, 0.2, 0.35)]
    return [
        (text, merit * max(graph.text_uses[text_id], 1) ** -rarity * _plainness(text))
        for text_id, merit, rarity in offers
        if 1 < len(text := _FRAMING.sub("", graph.texts[text_id]).strip(" :")) <= _LONGEST_LABEL
    ]


def _plainness(text: str) -> float:
    """A class's name is a few words. A longer caption, or one with figures, is about an occasion."""
    return (0.15 if re.search(r"[\d:(]", text) else 1) * min(1, 3 / len(text.split()))


def best_label(offers: Iterable[tuple[str, float]]) -> str:
    """The offer with most merit, helped by those that share its words: "Africa" backs "African nations"."""
    merits: dict[str, float] = defaultdict(float)
    stem_merits: dict[str, float] = defaultdict(float)
    spellings: dict[str, str] = {}
    for text, merit in offers:
        key = name_key(text)
        spellings.setdefault(key, text)
        merits[key] += merit
        for stem in set(_WORD_STEM.findall(key)):
            stem_merits[stem] += merit

    def worth(key: str) -> float:
        stems = sorted(set(_WORD_STEM.findall(key)))
        return merits[key] * (merits[key] + sum(stem_merits[stem] for stem in stems) / sqrt(len(stems) + 1))

    label = spellings[max(merits, key=worth)] if merits else ""
    return label[:1].upper() + label[1:] if label.partition(" ")[0].islower() else label
