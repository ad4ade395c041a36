"""A class's name: a noun that its sets agree on and that is specific to it, or else that noun and a scope."""

from collections import defaultdict
from typing import NamedTuple

import numpy as np

from suchlike.expansion.auto.captions import (
    head_noun,
    is_plural,
    is_singular,
    plural,
    singular_words,
)
from suchlike.expansion.auto.labels import (
    SURE,
    Fact,
    Offer,
    ScopeLabel,
    capitalised,
    common_type,
    elect,
    for_the_whole,
)
from suchlike.expansion.graphs.adjacency import Array
from suchlike.expansion.graphs.id_sets import distinct, is_in
from suchlike.expansion.graphs.list_graph import ListGraph
from suchlike.expansion.graphs.memory import remembered
from suchlike.expansion.graphs.vocabulary import MISSING
from suchlike.expansion.names import name_key
from suchlike.expansion.words import singular

# A singular of less merit is a topic, as "Reverberation" is, however many sets stand under it.
_NAMES_A_TYPE = 0.5
_SCOPE_FUSSINESS, _LEAST_SCOPE = 4, 0.35
_MOST_OF_IT = 0.8
# On the training classes, half of the names that only looser matches gave were wrong.
_CLOSE_F1 = 0.9
_LEAST_F1 = 0.5
_MOST, _NEARLY_ALL = 0.5, 0.75
_SAMPLED_PAGES, _FEWEST_PAGES, _SPECIFIC = 16, 3, 0.5
_LISTS_PER_STEP, _REMEMBERED_NAMES = 200_000, 1_000


class Witness(NamedTuple):
    """A set that matches the class, or is `nested` in it or around it."""

    say: float
    f1: float
    coverage: float
    nested: bool
    offers: list[Offer]


def class_name(witnesses: list[Witness], graph: ListGraph | None, entities: Array) -> str:
    """The name, or none. `entities` are the members' ids in the `graph`."""
    voters = [one for one in witnesses if one.say]
    kind = common_type(_nouns(one.offers) for one in witnesses if one.nested and one.f1 >= _LEAST_F1)
    if graph is None:
        return elect((one.say, for_the_whole(one.offers, one.coverage)) for one in voters)
    if folders := [text for one in voters for text, merit in one.offers if one.say * merit > SURE]:
        return capitalised(folders[0])
    label = elect(((one.say, for_the_whole(_nouns(one.offers), one.coverage)) for one in voters), kind=kind)
    first, _, fact = label.partition(", ")
    if fact and is_singular(name_key(first)):
        return Fact(fact).narrow(_in_plural(graph, kind)) if kind else label
    if not _is_agreed(label, voters) or (kind and kind not in singular_words(label)):
        label = ""
    if label and is_specific(graph, entities, label):
        return label
    noun = label or _wider_noun(witnesses, kind)
    scope = _scope(witnesses, head_noun(noun))
    return scope.narrow(_in_plural(graph, noun)) if noun and scope else ""


def _nouns(offers: list[Offer]) -> list[Offer]:
    return [
        (text, merit)
        for text, merit in offers
        if not isinstance(text, ScopeLabel) and (merit >= _NAMES_A_TYPE or is_plural(name_key(text)))
    ]


def _is_agreed(label: str, witnesses: list[Witness]) -> bool:
    """A close match must use its noun, as must most of the sets that name the members.

    A singular may be only their role in one table, as "Away team" is, so nearly all must use the whole of it.
    """
    is_one = is_singular(name_key(label))

    def agrees(text: str) -> bool:
        return name_key(text) == name_key(label) if is_one else head_noun(label) in singular_words(text)

    least = _NEARLY_ALL if is_one else _MOST
    speakers = [(one, nouns) for one in witnesses if (nouns := _nouns(one.offers))]
    agreeing = [one for one, nouns in speakers if any(agrees(text) for text, _ in nouns)]
    is_close = any(one.f1 >= _CLOSE_F1 for one in agreeing)
    return is_close and sum(one.say for one in agreeing) >= least * sum(one.say for one, _ in speakers)


def _scope(witnesses: list[Witness], noun: str) -> ScopeLabel | None:
    """A scope that stands beside the noun is surer than one that merely has the same members."""
    support: dict[ScopeLabel, float] = defaultdict(float)
    for one in witnesses:
        is_beside = any(head_noun(text) == noun for text, _ in _nouns(one.offers))
        for text, merit in one.offers:
            if isinstance(text, ScopeLabel) and head_noun(text) != noun:
                sure = 2 if is_beside or isinstance(text, Fact) else 1
                support[text] = max(support[text], sure * merit * one.f1**_SCOPE_FUSSINESS)
    best = max(support, key=lambda text: support[text], default=None)
    return best if best and support[best] >= _LEAST_SCOPE else None


def _wider_noun(witnesses: list[Witness], kind: str) -> str:
    """What a set that holds the class calls its members: the agreed `kind`, or else a sure word."""
    offers = [
        (merit, text)
        for one in witnesses
        for text, merit in _nouns(one.offers)
        if one.coverage >= _MOST_OF_IT and " " not in text
        if (head_noun(text) == kind if kind else merit > SURE)
    ]
    return max(offers, default=(0, ""))[1]


def _in_plural(graph: ListGraph, noun: str) -> str:
    """The noun's language is unknown, so it takes an English plural only if the library has that."""
    several = capitalised(plural(noun))
    return several if graph.texts.find([several])[0] != MISSING else capitalised(noun)


def is_specific(graph: ListGraph, entities: Array, name: str) -> bool:
    """Whether most pages that list anything under this heading or column list these entities there."""
    one = singular(name)
    forms = {case(form) for form in (name, one, plural(one)) for case in (str, str.lower, str.title)}
    texts = graph.texts.find(sorted(forms))
    texts = texts[texts != MISSING]
    if graph.text_uses[texts].sum() < _FEWEST_PAGES:
        return True
    lists, pages = _sample_under(graph, *texts.tolist())
    if (page_count := len(distinct(pages))) < _FEWEST_PAGES:
        return True
    owners, members = graph.members.take(lists, "entity")
    inside = np.bincount(owners, is_in(members, entities), len(lists))
    return len(distinct(pages[2 * inside >= graph.members.lengths(lists)])) >= _SPECIFIC * page_count


@remembered(_REMEMBERED_NAMES)
def _sample_under(graph: ListGraph, *texts: int) -> tuple[Array, Array]:
    """On some pages, the lists that have one of these texts as heading or column; and the page of each."""
    wanted, lists = np.array(texts), np.empty(0, np.int64)
    for start in range(0, len(graph.weights), _LISTS_PER_STEP):
        some = np.flatnonzero(graph.weights[start : start + _LISTS_PER_STEP] > 0) + start
        is_under = is_in(graph.about(some, "column"), wanted) | is_in(graph.about(some, "heading"), wanted)
        lists = np.concatenate([lists, some[is_under]])
        if len(distinct(graph.about(lists, "page"))) >= _SAMPLED_PAGES:
            break
    pages = graph.about(lists, "page")
    sample = distinct(pages)
    kept = is_in(pages, sample[:: max(-(-len(sample) // _SAMPLED_PAGES), 1)])
    return lists[kept], pages[kept]
