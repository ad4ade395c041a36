"""What a user is told of each seed: whether it was found, as what, and what else it might mean."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import chain, islice
from typing import TYPE_CHECKING, Literal

import numpy as np

from suchlike.expansion.graphs.adjacency import Array
from suchlike.expansion.graphs.iris import class_words
from suchlike.expansion.graphs.vocabulary import MISSING
from suchlike.expansion.linking.affixes import is_short_for
from suchlike.expansion.linking.seeds import Found, find_entities, named
from suchlike.expansion.linking.spellings import near_spellings
from suchlike.expansion.linking.surroundings import Surroundings
from suchlike.expansion.names import distinct_names
from suchlike.expansion.ranker import Entity, Sources

if TYPE_CHECKING:
    from suchlike.expansion.graphs.knowledge_graph import KnowledgeGraph

_MOST_SENSES = 8
_TELLING_CLASS_SIZE = 200
# Near spellings and rival senses cost a search each, so in a long list of terms only the first get them.
_MOST_SEARCHES = 20


@dataclass(frozen=True)
class Sense:
    name: str
    iri: str | None
    description: str

    def __str__(self) -> str:
        description = f" [{self.description}]" if self.description else ""
        return self.name + description + (f" <{self.iri}>" if self.iri else "")


@dataclass(frozen=True)
class Seed:
    text: str
    """As it was given."""
    status: Literal["found", "ambiguous", "missing"]
    name: str | None = None
    iri: str | None = None
    senses: tuple[Sense, ...] = ()
    """The things of that name, if there are several or none was chosen. A chosen one comes first.

    An IRI as the seed picks another.
    """
    suggestions: tuple[str, ...] = ()
    """If missing: near spellings."""
    doubtful: bool = False
    """Whether it seems not to be of the other seeds' kind."""

    @property
    def lacks_affix(self) -> bool:
        """Whether it was typed without the prefix or marks that the library's name has."""
        return not self.iri and is_short_for(self.text, self.name or "")

    def to_dict(self) -> dict[str, object]:
        """As `asdict` gives it, at a tenth of the cost."""
        return vars(self) | {"senses": tuple(dict(vars(sense)) for sense in self.senses)}

    def remark(self, at_length: bool = False) -> str:
        """What a user should hear about this seed; empty if all is plain."""
        if self.status == "missing":
            close = " or ".join(f"“{name}”" for name in self.suggestions)
            return f"“{self.text}” was not found." + (f" Did you mean {close}?" if close else "")
        if self.doubtful:
            return f"“{self.text}” seems not to be of the other seeds' kind, and was given little weight."
        if self.senses and not self.iri and self.status == "found":
            advice = f" Give an IRI to mean one: {'; '.join(map(str, self.senses))}."
            doubt = f"Nothing shows that “{self.text}” is one of its namesakes in the graph."
            return doubt + advice if at_length else ""
        if self.senses:
            chosen, *others = map(str, self.senses)
            if at_length:
                return (
                    f"“{self.text}” was taken as {chosen}. Give an IRI to mean another: {'; '.join(others)}."
                )
            return f"“{self.text}” has several senses, and was taken as {chosen}."
        if self.lacks_affix:
            return f"“{self.text}” was taken as “{self.name}”."
        return ""


def resolve(sources: Sources, texts: Sequence[str], company: int) -> tuple[list[Seed], list[Entity]]:
    """The first `company` texts are the seeds. They settle each other's senses, and those of the rest."""
    found, around = find_entities(sources, texts, company)
    return report_on(sources, found, around), [one.entity for one in found]


def report_on(sources: Sources, found: Sequence[Found], around: Surroundings | None) -> list[Seed]:
    graph, searches = sources.graph, 0
    seeds: list[Seed] = []
    # A node that is only a guess lends no name.
    entities = np.array([one.entity._replace(node=MISSING) for one in found], np.int64)
    names = named(sources, around, entities.reshape(-1, len(Entity._fields)))
    known = np.array([one.node for one in found if one.node != MISSING], np.int64)
    in_graph = zip(graph.names(known), graph.iris(known), strict=True) if graph else iter(())
    for (given, entity, node, choices), name, described in zip(
        found, names, _rival_senses(graph, found), strict=True
    ):
        text = str(given)
        if entity == Entity():
            searches += 1
            close = near_spellings(sources, text) if searches <= _MOST_SEARCHES else ()
            seeds.append(Seed(text, "missing", suggestions=close))
        elif node == MISSING:
            is_guessed = entity.listed == MISSING and len(choices) > 1
            seeds.append(
                Seed(text, "ambiguous" if is_guessed else "found", name or text.strip(), senses=described)
            )
        else:
            seeds.append(Seed(text, "ambiguous" if described else "found", *next(in_graph), senses=described))
    return seeds


def _rival_senses(graph: "KnowledgeGraph | None", found: Sequence[Found]) -> list[tuple[Sense, ...]]:
    """For each name that could mean something other than its node, all that it could."""
    choices: list[list[int]] = [
        one.senses[: _MOST_SENSES if place < _MOST_SEARCHES else 1].tolist()
        if len(one.senses) > (0 if one.node == MISSING else 1)
        else []
        for place, one in enumerate(found)
    ]
    nodes = list(chain.from_iterable(choices))
    described = iter(_describe(graph, np.array(nodes)) if graph and nodes else ())
    return [tuple(islice(described, len(some))) for some in choices]


def describe_senses(graph: "KnowledgeGraph", nodes: Array) -> tuple[Sense, ...]:
    return _describe(graph, nodes[:_MOST_SENSES])


def _describe(graph: "KnowledgeGraph", nodes: Array) -> tuple[Sense, ...]:
    """Each node with a few of its types: middling ones say more than "thing" or a class of three."""
    owners, classes = graph.types.take(nodes, "node")
    below, parents = graph.superclasses.take(nodes, "node")
    # A term is told by its parents, and not by being a class.
    kept = ~(np.isin(classes, graph.metaclasses) & np.isin(owners, below))
    oddness = np.abs(np.log(graph.instances.lengths(classes[kept]) / _TELLING_CLASS_SIZE))
    owners, classes = np.append(owners[kept], below), np.append(classes[kept], parents)
    oddness = np.append(oddness, np.zeros(len(parents)))
    order = np.lexsort((graph.tiebreak(classes), oddness, owners))
    owners, classes = owners[order], classes[order]
    told = np.arange(len(owners)) - np.searchsorted(owners, owners) < 2
    kinds: list[list[str]] = [[] for _ in nodes]
    for owner, name in zip(owners[told].tolist(), graph.names(classes[told]), strict=True):
        kinds[owner].append(class_words(name))
    return tuple(
        map(Sense, graph.names(nodes), graph.iris(nodes), (", ".join(distinct_names(k)) for k in kinds))
    )
