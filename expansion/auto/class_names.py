"""A class's name: a noun that its sets agree on and that is specific to it, or else that noun and a scope."""

import re
from collections import Counter
from operator import itemgetter
from typing import NamedTuple

import numpy as np

from suchlike.expansion.auto.captions import (
    as_name,
    head_noun,
    head_word,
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
    elect,
    for_the_whole,
    in_plural,
)
from suchlike.expansion.graphs.adjacency import Array
from suchlike.expansion.graphs.id_sets import distinct, is_in
from suchlike.expansion.graphs.list_graph import ListGraph
from suchlike.expansion.graphs.memory import remembered
from suchlike.expansion.graphs.vocabulary import MISSING
from suchlike.expansion.names import name_key
from suchlike.expansion.words import singular

# A singular of less merit is a topic, as "Reverberation" is, however many sets stand under it.
_NAMES_A_TYPE, _NAMES_A_KIND, _NAMES_A_WIDER_SET = 0.5, 0.4, 0.8
_SCOPE_FUSSINESS, _LEAST_SCOPE = 4, 0.35
# On the training classes, half of the whole names that only looser matches than a close one gave were wrong.
_SAME_F1, _CLOSE_F1, _FAIR_F1, _LEAST_F1 = 0.95, 0.9, 0.8, 0.5
_MOST, _NEARLY_ALL = 0.5, 0.75
# Only a folder settles the kind alone. "State cups" says less for "cup" than "State" does for "state".
_SEVERAL_VOICES, _LEAD, _QUALIFIED, _FOLDER = 1.1, 1.7, 0.7, 2
# The part that the members play in some tables says nothing of what they are.
_ROLE = re.compile(
    "winner|loser|up|champion|finalist|opponent|visitor|host|member|participant|result|standing|schedule"
    "|season|round|game|rating|location|venue"
)
_SAMPLED_PAGES, _FEWEST_PAGES, _SPECIFIC = 16, 3, 0.5
_LISTS_PER_STEP, _REMEMBERED_NAMES = 200_000, 1_000


class Witness(NamedTuple):
    """A set that matches the class, or is nested in it or around it."""

    say: float
    f1: float
    coverage: float
    offers: list[Offer]


def class_name(witnesses: list[Witness], graph: ListGraph | None, entities: Array) -> str:
    """The name, or none. `entities` are the members' ids in the `graph`."""
    if graph is None:
        return _elected(witnesses)
    nouns = [one._replace(offers=list(filter(_is_noun, one.offers))) for one in witnesses]
    best_f1 = max(one.f1 for one in witnesses)
    nearest = [one for one in nouns if one.f1 >= max(_FAIR_F1, _SAME_F1 * best_f1)]
    if folders := [text for one in nearest for text, merit in one.offers if merit > SURE]:
        return capitalised(folders[0])
    kind = _kind(nouns)
    label = _elected(nouns, head_noun(kind))
    first, _, fact = label.partition(", ")
    if fact and is_singular(name_key(first)):
        return Fact(fact).narrow(in_plural(graph, kind)) if kind else label
    if not _is_agreed(label, nouns) or (kind and head_noun(kind) not in singular_words(label)):
        label = ""
    if label and is_specific(graph, entities, label):
        return in_plural(graph, label)
    noun = in_plural(graph, label or kind or _wider_noun(nouns, best_f1))
    if not noun or _ROLE.fullmatch(head_noun(noun)):
        return ""
    if scope := _scope(witnesses, head_noun(noun)):
        return scope.narrow(noun)
    # Alone it is broader than the class, but true if it is a noun, as only a plural or a close match shows.
    is_true = not is_singular(name_key(noun)) if label else kind.isalpha() and is_plural(name_key(noun))
    return noun if is_true else ""


def _is_noun(offer: Offer) -> bool:
    text, merit = offer
    return not isinstance(text, ScopeLabel) and (merit >= _NAMES_A_TYPE or is_plural(name_key(text)))


def _elected(witnesses: list[Witness], kind: str = "") -> str:
    return elect(
        ((one.say, for_the_whole(one.offers, one.coverage)) for one in witnesses if one.say), kind=kind
    )


def _kind(witnesses: list[Witness]) -> str:
    """The one word, such as "Countries", that most of the sets call their members."""
    support: Counter[str] = Counter()
    words = []
    for one in witnesses:
        texts = {
            text: one.f1 * (_FOLDER if merit > SURE else _QUALIFIED if " " in text else 1)
            for text, merit in one.offers
            if merit > _NAMES_A_KIND and not _ROLE.fullmatch(head_noun(text))
        }
        support.update({head_noun(text): voice for text, voice in texts.items()})
        # A graph's "state, located in Canada" may confirm a list's word, but is too coarse to propose one.
        if min(one.f1, one.coverage) >= _LEAST_F1:
            words += [head_word(text) for text in texts if ", " not in text]
    word = max(words, key=lambda word: (support[head_noun(word)], is_plural(name_key(word))), default="")
    own = support.pop(head_noun(word), 0) * bool(as_name(word)[1])
    return word if own >= max(_SEVERAL_VOICES, _LEAD * max(support.values(), default=0)) else ""


def _is_agreed(label: str, witnesses: list[Witness]) -> bool:
    """A close match must use its noun, as must most of the sets that name the members.

    A singular may be only their role in one table, as "Away team" is, so nearly all must use the whole of it.
    """
    is_one = is_singular(name_key(label))

    def agrees(text: str) -> bool:
        return name_key(text) == name_key(label) if is_one else head_noun(label) in singular_words(text)

    least = _NEARLY_ALL if is_one else _MOST
    speakers = [one for one in witnesses if one.say and one.offers]
    agreeing = [one for one in speakers if any(agrees(text) for text, _ in one.offers)]
    is_close = any(one.f1 >= _CLOSE_F1 for one in agreeing)
    return is_close and sum(one.say for one in agreeing) >= least * sum(one.say for one in speakers)


def _scope(witnesses: list[Witness], noun: str) -> ScopeLabel | None:
    """A place, fact or topic. One that stands beside the noun is surer than one with the same members."""
    scopes = []
    for one in witnesses:
        is_beside = any(head_noun(offer[0]) == noun for offer in one.offers if _is_noun(offer))
        for text, merit in one.offers:
            if isinstance(text, ScopeLabel) or (
                one.f1 >= _SAME_F1 and not _is_noun((text, merit)) and "(" not in text
            ):
                sure = 2 if is_beside or isinstance(text, Fact) else 1
                scopes.append(
                    (sure * merit * one.f1**_SCOPE_FUSSINESS * (noun not in singular_words(text)), text)
                )
    support, best = max(scopes, default=(0, ""))
    return None if support < _LEAST_SCOPE else best if isinstance(best, ScopeLabel) else ScopeLabel(best)


def _wider_noun(witnesses: list[Witness], best_f1: float) -> str:
    """The folder of a set around the class, or a good heading if some other set is the class itself."""
    around = [one for one in witnesses if one.coverage >= _SAME_F1 and one.f1 < _LEAST_F1]
    text, merit = max((offer for one in around for offer in one.offers), key=itemgetter(1), default=("", 0))
    return text if merit > SURE or (merit >= _NAMES_A_WIDER_SET and best_f1 >= _SAME_F1) else ""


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
