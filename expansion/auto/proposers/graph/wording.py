"""A graph's conditions in words, and the facts by which an entity meets them."""

import re
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from suchlike.expansion.auto.labels import Fact, Offer, ScopeLabel
from suchlike.expansion.auto.proposers.graph.conditions import ANY, IS_A, NO_STEP, meeting
from suchlike.expansion.evidence import Evidence, Hop, a_few_of, hops_in_words
from suchlike.expansion.graphs.adjacency import Array
from suchlike.expansion.graphs.iris import relation_words
from suchlike.expansion.graphs.knowledge_graph import KnowledgeGraph
from suchlike.expansion.graphs.memory import remembered

# Some graphs name relations by verbs ("acted in"), others by nouns ("director").
_VERBAL = re.compile(r"^(?:is|has|was|\w+ed|\w+[^s\W]s)\b|\b(?:in|at|by|to|for|of|from|with)$")
# "Located in Ohio" can follow a noun, which "politician of Ohio" and "state: Ohio" cannot.
_READS_ON = re.compile(r"\w+(?:ed|s) [^:]*")
# The merit of a name with no type in it, and what is left after each further fact, and each left out.
_UNTYPED, _PER_FACT, _PER_OMISSION = 0.6, 0.75, 0.6
_REMEMBERED = 5_000


class Conjunct(NamedTuple):
    """A condition; with two ends, either will do."""

    first: int
    second: int
    ends: list[int]


def describe(graph: KnowledgeGraph, conjuncts: list[Conjunct]) -> str:
    """As in "actor, acted in something that Steven Spielberg directed"."""
    ordered = sorted(conjuncts, key=lambda conjunct: conjunct.first != IS_A)
    return ", ".join(_in_words(graph, *conjunct) for conjunct in ordered)


def condition_labels(graph: KnowledgeGraph, conjuncts: list[Conjunct]) -> list[Offer]:
    """Only types and plain facts make a name. Where the other conditions are left out, it fits less well."""
    return _labels(graph, *((first, second, *ends) for first, second, ends in conjuncts))


@remembered(_REMEMBERED)
def _labels(graph: KnowledgeGraph, *conditions: tuple[int, ...]) -> list[Offer]:
    conjuncts = [Conjunct(first, second, ends) for first, second, *ends in conditions]
    types = [one for one in conjuncts if one.first == IS_A]
    facts = [one for one in conjuncts if one.first != IS_A and one.ends != [ANY]]
    facts = [one for one in facts if one.second == NO_STEP or (_reads_well(one) and len(conjuncts) == 1)]
    if conjuncts[0] not in types + facts:
        return []
    # Of two types, the one with fewer kinds under it says more.
    told = sorted(types, key=lambda one: len(graph.subclasses.row(one.ends[0], "node")))[:1] + facts
    merit = (1 if types else _UNTYPED) * _PER_OMISSION ** (len(conjuncts) - len(told))
    merit *= _PER_FACT ** (sum(len(one.ends) + (one.second != NO_STEP) for one in told) - 1)
    name = describe(graph, told).replace(", is ", ", ").removeprefix("is ")
    if types:
        # DBpedia writes "SportsClub".
        name = re.sub(r"^(?:[A-Z][a-z]{2,}){2,}\b", lambda run: relation_words(run[0]), name)
    if "what " in name:
        return [(name, merit * _PER_OMISSION)]
    if len(facts) != 1:
        return [(name, merit)]
    fact = describe(graph, facts).removeprefix("is ")
    scope = Fact(fact) if _READS_ON.fullmatch(fact) else ScopeLabel(fact)
    return [(name, merit), (scope, merit * _UNTYPED)] if types else [(scope, merit)]


def _reads_well(conjunct: Conjunct) -> bool:
    """As in "acted in something that Steven Spielberg directed": not backwards, nor there and back."""
    return not conjunct.first & 1 and conjunct.second not in (IS_A, conjunct.first ^ 1)


def _in_words(graph: KnowledgeGraph, first: int, second: int, ends: list[int]) -> str:
    thing = "something" if ends == [ANY] else " or ".join(map(graph.class_name, ends))
    if first == IS_A:
        return thing
    if second == IS_A:
        thing = f"some {thing}"
    elif second != NO_STEP:
        relation = graph.relation_name(second >> 1)
        if _VERBAL.search(relation):
            thing = (
                f"something that {thing} {relation}" if second & 1 else f"something that {relation} {thing}"
            )
        else:
            thing = f"the {relation} of {thing}" if second & 1 else f"something with {relation} {thing}"
    relation = graph.relation_name(first >> 1)
    if not _VERBAL.search(relation):
        return f"{relation} of {thing}" if first & 1 else f"{relation}: {thing}"
    if first & 1:
        return f"{relation} by {thing}" if relation.endswith("ed") else f"what {thing} {relation}"
    return f"{relation} {thing}"


def condition_evidence(
    graph: KnowledgeGraph, conjuncts: list[Conjunct], node: int, seeds: Array, size: int, share: float
) -> Evidence:
    paths = [_instance(graph, node, first, second, ends[0]) for first, second, ends in conjuncts]
    names = tuple(graph.names(seeds))
    text = "; ".join(map(hops_in_words, paths)) + (f", like {a_few_of(names)}" if names else "")
    return Evidence(
        "graph",
        text,
        share,
        names,
        heading=describe(graph, conjuncts),
        size=size,
        path=paths[0],
        more_paths=tuple(paths[1:]),
    )


def _instance(graph: KnowledgeGraph, node: int, first: int, second: int, end: int) -> tuple[Hop, ...]:
    steps, stops = [step for step in (first, second) if step != NO_STEP], [node]
    if second != NO_STEP:
        middles = graph.follow(np.array([node]), first)[1]
        middles = middles[np.argsort(graph.tiebreak(middles))]
        fitting = meeting(graph, np.array([[second, NO_STEP, end]]), middles)[0]
        if second != IS_A and end != ANY:
            fitting = np.isin(middles, graph.follow(np.array([end]), second ^ 1)[1])
        stops.append(int(middles[fitting.argmax()]))
    if end == ANY:
        ends = graph.follow(np.array(stops[-1:]), steps[-1])[1]
        end = int(ends[graph.tiebreak(ends).argmin()])
    return tuple(
        Hop(graph.name(start), "is a", graph.class_name(stop))
        if step == IS_A
        else Hop(graph.name(start), graph.relation_name(step >> 1), graph.name(stop), bool(step & 1))
        for step, (start, stop) in zip(steps, pairwise([*stops, end]), strict=True)
    )
