"""A name for a class, by a vote of the headings, columns, folders and types of the sets that match it."""

import re
from collections import defaultdict
from collections.abc import Iterable
from functools import lru_cache, partial
from itertools import islice

import numpy as np

from suchlike.expansion.auto.captions import (
    as_name,
    head_noun,
    head_word,
    is_plural,
    place_in,
    plural,
    singular_words,
    without_site_name,
)
from suchlike.expansion.graphs.adjacency import Array
from suchlike.expansion.graphs.list_graph import ListGraph, Place
from suchlike.expansion.graphs.memory import Memory
from suchlike.expansion.graphs.site_sets import Kind
from suchlike.expansion.graphs.vocabulary import MISSING, Vocabulary
from suchlike.expansion.names import name_key
from suchlike.expansion.words import singular, stems

Offer = tuple[str, float]
"""A possible name, and its merit: about 1 for one that is surely right."""

# With less support than this, no name is better.
_LEAST_SUPPORT = 0.43
# Each further voice for a name counts this much of the one before, so that no number of weak ones wins.
_ECHO = 0.6
_BACKING, _ACCORD, _CONTENDERS = 0.7, 0.4, 8
_ROOT_LETTERS = 4
_MOST_OF_IT, _QUALIFIED = 0.8, 0.25
_OTHER_SUBJECT = 0.5
_STOCK_HEADING, _TOPIC = 4, 0.4
_SEVERAL_SECTIONS, _MOST_HOLDERS = 12, 600
_ON_ONE_PAGE = (Kind.GROUP, Kind.GROUPS, Kind.SECTION, Kind.SECTIONS, Kind.PAGE, Kind.LINKED)
_SCOPE = 0.6
# A link to a page about several things, or about one year, as a wiki spells it.
_ABOUT_SEVERAL = re.compile(r"s_of_|_in_|List_of_|\d\d_")
_IN_CODE = re.compile(r"[\d_.]")
_REMEMBERED_LISTS = 5_000

SURE = 1
"""Only the folder of the members' own pages has more merit."""
_WELL_KNOWN, _NAVBOX = 30, "navbox"


class ScopeLabel(str):
    """An offer that tells which things the members are, but not what: a place, a fact or a field's value."""

    def narrow(self, noun: str) -> str:
        return f"{noun} ({self})"


class Fact(ScopeLabel):
    """A scope that reads on from its noun, as "located in Ohio" does."""

    def narrow(self, noun: str) -> str:
        return f"{noun} {self}"


_LABELS = Memory[int, list[Offer]](_REMEMBERED_LISTS)


def list_labels(graph: ListGraph, list_id: int) -> list[Offer]:
    return labels_of_lists(graph, np.array([list_id]))[0]


def labels_of_lists(graph: ListGraph, lists: Array) -> list[list[Offer]]:
    return _LABELS.recall(graph, lists.tolist(), lambda new: _read_labels(graph, lists[new]))


def _read_labels(graph: ListGraph, lists: Array) -> list[list[Offer]]:
    """The index is read for all lists at once, which costs little more than for one."""
    places, scopes = graph.places(lists), _texts(graph.texts, graph.site_scopes(lists))
    rows = [graph.members.row(number, "link") for number in lists.tolist()]
    links = _texts(graph.links, np.array([row[len(row) // 2] for row in rows]))
    texts = np.column_stack([graph.about(lists, "heading"), graph.about_page(lists, "title")])
    uses = np.maximum(graph.text_uses[texts.ravel()], 1).reshape(-1, 2).tolist()
    offers = list(map(partial(_captions, graph), lists.tolist(), places, graph.traits(lists), scopes, uses))
    entities = iter(graph.keys.find([name_key(text) for own in offers for text, _ in own]).tolist())
    weighed = (
        [
            _weighed(graph, number, place, link, offer, entity)
            for offer, entity in zip(own, islice(entities, len(own)), strict=True)
        ]
        for number, place, link, own in zip(lists.tolist(), places, links, offers, strict=True)
    )
    return [[offer for offer in own if offer[1]] for own in weighed]


def _texts(vocabulary: Vocabulary, ids: Array) -> Array:
    texts = np.full(len(ids), "", object)
    texts[ids != MISSING] = vocabulary.texts(ids[ids != MISSING])
    return texts


def _captions(
    graph: ListGraph, number: int, place: Place, traits: np.void, scope: str, uses: list[int]
) -> list[Offer]:
    """`uses` tells how many lists have its heading, and its page's title."""
    kind, is_printed = Kind(traits["kind"]), not place.kind.startswith("site ")
    offers = [_offer(place.column, 0.8, names_a_type=True)]
    if place.kind == _NAVBOX:
        offers = _of_navbox(place)
    elif is_printed or kind in _ON_ONE_PAGE:
        # A table's heading tells of the table, as "Medals" does, unless it repeats the column's word.
        (column, is_column), around = offers[0], _of_page(graph, number, place, is_printed, *uses)
        offers += [
            (text, merit * (_OTHER_SUBJECT if is_column and not _roots(text) & _roots(column) else 1))
            for text, merit in around
        ]
    elif kind in (Kind.FIELD, Kind.SLOT):
        is_field = kind == Kind.FIELD and not place.column
        offers.append(_offer(place.heading, 0.7 if is_field else 0.28, is_field))
    else:
        offers = []
    if traits["support"]:
        name, sure = _of_scope(traits, scope, "" if is_printed else place.heading)
        # The folder that holds the members' own pages knows better than a page that mentions them.
        offers = [
            (text, merit * (_OTHER_SUBJECT if sure > SURE and head_noun(text) != head_noun(name) else 1))
            for text, merit in offers
        ] + [(name, sure)]
    return [offer for offer in offers if offer[1]]


def _weighed(graph: ListGraph, number: int, place: Place, link: str, offer: Offer, entity: int) -> Offer:
    """`link` is that of one member. `entity` is the name in the lists that the offer spells, or `MISSING`."""
    text, merit = offer
    # A page about one member is no page about the class.
    if entity != MISSING and entity in graph.members.row(number, "entity"):
        return text, 0.3 * merit
    # Where "Ohio" links to "List of rivers in Ohio", the members are no rivers.
    if _ABOUT_SEVERAL.search(link) and head_noun(text) in singular_words(link.replace("_", " ")):
        return (ScopeLabel(where), _SCOPE) if (where := place_in(text)) else (text, 0)
    is_proper = not isinstance(text, ScopeLabel) and _is_proper(graph, text, entity, place)
    return ScopeLabel(text) if is_proper else text, merit


def _of_navbox(place: Place) -> list[Offer]:
    """Its title and its group's label each say either what the members are, or whose."""
    (group, is_group), (title, is_title) = as_name(place.column, True), as_name(place.heading, True)
    is_noun = is_plural(name_key(group)) or "by" in name_key(place.column).split()[:2]
    offers = [(group if is_noun else ScopeLabel(group), 0.8 * is_group)]
    if is_plural(name_key(title)) and (not group or _roots(title) & _roots(group)):
        return [*offers, (title, 0.9 * is_title)]
    is_topic = is_plural(name_key(group)) or not is_plural(name_key(title))
    where = place_in(title)
    return [*offers, (ScopeLabel(where or title), _SCOPE * (1 if where else is_title * is_topic))]


def _is_proper(graph: ListGraph, text: str, entity: int, place: Place) -> bool:
    """Many lists hold "Canada" and "United States", as they do "Country", but none is headed "Canadas"."""
    if entity == MISSING or graph.degrees[entity] < _WELL_KNOWN or not text[:1].isupper():
        return False
    if is_plural(name_key(text)):
        # Menus make a site's headings as well known as any place.
        return " " in text and text.istitle() and text == place.column
    if " " in text:
        return text.istitle()
    return bool(graph.texts.find([plural(text).capitalize()])[0] == MISSING)


def _of_page(
    graph: ListGraph, number: int, place: Place, is_printed: bool, headed: int, titled: int
) -> list[Offer]:
    """A heading above lists of every kind names none of them well, nor does the title of a page with many."""
    title, is_title = as_name(without_site_name(place.title))
    heading, is_heading = as_name(place.heading)
    if (
        place.heading == place.title
        or heading == title
        or (is_heading and is_printed and _runs_on(graph, number))
    ):
        return [(title, 0.9 * is_title * titled**-0.15)]
    merit = 0.9 * is_heading * headed**-0.1
    offers = [(heading, merit), (title, (0.5 if is_heading else 0.7) * is_title * titled**-0.2)]
    if (
        headed >= _STOCK_HEADING
        and is_heading == 1
        and is_title > _TOPIC
        and not _roots(heading) & _roots(title)
    ):
        # "Directives" stands on the page of each module, and the title says whose they are.
        offers.append((f"{heading} ({title})", 0.8 * merit))
    return offers


def _runs_on(graph: ListGraph, number: int) -> bool:
    """Whether a printed list runs through several sections, and so bears the heading of only one."""
    members = graph.members.row(number, "entity")
    ends = members[[0, len(members) // 2, -1]]
    if len(members) < _SEVERAL_SECTIONS or graph.degrees[ends].sum() > _MOST_HOLDERS:
        return False
    owners, parts = graph.lists_of(ends)
    is_part = graph.about(parts, "page") == graph.about(np.array([number]), "page")
    is_part &= graph.members.lengths(parts) < 0.9 * len(members)
    is_part &= graph.is_printed[parts] | np.isin(graph.traits(parts)["kind"], (Kind.GROUP, Kind.SECTION))
    headings = graph.about(parts[is_part], "heading")
    return len(set(headings.tolist())) > 1 and len(set(owners[is_part].tolist())) > 1


def _of_scope(traits: np.void, scope: str, label: str) -> Offer:
    kind = Kind(traits["kind"])
    if kind in (Kind.VALUE, Kind.WORD):
        # What nearly every page has, or several values give alike, is not what the members are.
        is_telling = traits["support"] <= 2 and 2 * traits["pages"] <= max(traits["site_pages"], 2)
        (field, is_field), (value, is_value) = as_name(label, True), as_name(scope, True)
        text, merit = (f"{field}: {value}", 0.8 * is_field) if is_field else (value, 0.58)
        return ScopeLabel(text), merit * is_value * (1 if is_telling else 0.3)
    if kind in (Kind.TITLES, Kind.LINKS) and "/" in scope:
        folder = " ".join(re.split(r"[-_.?=]+", scope.rstrip("/").rpartition("/")[2])).strip()
        return _offer(folder, (1.1 if kind == Kind.TITLES else 0.7) * (1 if scope.endswith("/") else 0.5))
    if kind in (Kind.LINKS, Kind.SERIES, Kind.REMARK):
        return _offer(scope, 0.7)
    return "", 0


@lru_cache(maxsize=20_000)
def _roots(text: str) -> frozenset[str]:
    """So that "Africa" and "African" have a word in common."""
    return frozenset(stem[:_ROOT_LETTERS] for stem in stems(text))


def _offer(caption: str, merit: float, names_a_type: bool = False) -> Offer:
    text, looks = as_name(caption, names_a_type)
    return text, merit * looks


def for_the_whole(offers: list[Offer], coverage: float) -> list[Offer]:
    """A part of a class can tell that its members are countries, but not that they are European."""
    is_part = coverage < _MOST_OF_IT
    return [(text, merit * (_QUALIFIED if is_part and " " in text else 1)) for text, merit in offers]


def best_label(offers: list[Offer]) -> str:
    return elect([(1, offers)])


def elect(ballots: Iterable[tuple[float, list[Offer]]], least: float = _LEAST_SUPPORT, kind: str = "") -> str:
    """The name with most support, or none. A ballot is a set's say, and its offers.

    Names that share a word back each other, as "Africa" does "African nations". One that the other sets
    know nothing of is probably about its own page, as is one without the word for the members' `kind`.
    """
    ballots = [(say, offers) for say, offers in ballots if offers]
    voices: dict[str, list[float]] = defaultdict(list)
    spellings: dict[str, str] = {}
    for merit, text in sorted(
        ((say * merit, text) for say, own in ballots for text, merit in own), reverse=True
    ):
        key = name_key(text)
        voices[name := singular(key)].append(merit)
        if name not in spellings or (key != name and not is_plural(name_key(spellings[name]))):
            spellings[name] = text
    support = {
        name: sum(merit * _ECHO**place for place, merit in enumerate(own)) for name, own in voices.items()
    }
    roots = {name: _roots(name) for name in support}
    for name in support if kind else ():
        support[name] *= 1 if kind in singular_words(name) else _OTHER_SUBJECT
    speakers = [
        (say * max(merit for _, merit in own), frozenset().union(*(_roots(text) for text, _ in own)))
        for say, own in ballots
    ]
    # "Classes" backs "Base classes", but not "Class domains".
    nouns = {name for name, text in spellings.items() if " " not in name and not isinstance(text, ScopeLabel)}
    everyone = sum(say for say, _ in speakers)

    def worth(name: str) -> float:
        own = roots[name]
        backing = (
            support[other] * len(own & its) / len(its)
            for other, its in roots.items()
            if other != name and (other not in nouns or head_noun(other) == head_noun(name))
        )
        agreeing = sum(say for say, words in speakers if own & words) / everyone
        return float(
            (support[name] + _BACKING * min(max(backing, default=0), 2 * support[name])) * agreeing**_ACCORD
        )

    contenders = sorted(support, key=lambda name: -support[name])[:_CONTENDERS]
    best = max(contenders, key=worth, default="")
    return capitalised(spellings[best]) if best and worth(best) >= least else ""


def in_plural(graph: ListGraph, name: str) -> str:
    """Its language is unknown, so it takes an English plural only if it is short and the library has that."""
    word = head_word(name)
    is_short = word and name.endswith(word) and name.count(" ") < 2
    is_known = is_short and graph.texts.find([plural(word).capitalize()])[0] != MISSING
    return capitalised(plural(name) if is_known else name)


def capitalised(label: str) -> str:
    """A name from a program, such as "mod_ssl", stays as it is."""
    first = label.partition(" ")[0]
    return label[:1].upper() + label[1:] if first.islower() and not _IN_CODE.search(first) else str(label)
