"""A typed graph of named entities, read from the layers that `extraction.index.graph` builds."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from suchlike.expansion.adjacency import Adjacency, Array, Layer
from suchlike.expansion.facts import Facts
from suchlike.expansion.id_sets import among, distinct, pack, unpack
from suchlike.expansion.iris import class_words, name_from_term, relation_words
from suchlike.expansion.node_names import UNQUALIFIED, NodeNames
from suchlike.expansion.vocabulary import MISSING, Vocabulary

# What leads from a page to its topic, and whether backwards.
_TOPIC_OF_PAGE = {
    "http://schema.org/about": False,
    "http://xmlns.com/foaf/0.1/primaryTopic": False,
    "http://xmlns.com/foaf/0.1/isPrimaryTopicOf": True,
}


class GraphCounts(NamedTuple):
    """Distinct things of each kind. Classes are among the entities."""

    entities: int
    relations: int
    facts: int
    types: int
    subclasses: int
    labels: int


class KnowledgeGraph(NodeNames):
    """Entities and classes are nodes alike.

    `types`, `instances`, `superclasses` and `subclasses` hold what is stated directly, in the column `node`.
    """

    def __init__(self, layers: Sequence[Layer]) -> None:
        super().__init__(layers)
        self._layers = layers
        self.relations = Vocabulary(layers, "relations")
        self.facts = Facts(layers)
        self.types = Adjacency(layers, "types")
        self.instances = Adjacency(layers, "instances")
        self.superclasses = Adjacency(layers, "superclasses")
        self.subclasses = Adjacency(layers, "subclasses")

    def __len__(self) -> int:
        return len(self.nodes)

    def counts(self) -> GraphCounts:
        facts, types, subclasses, labels = (
            sum(len(layer[name]) for layer in self._layers)
            for name in ("facts.node", "types.node", "subclasses.node", "labels.text")
        )
        return GraphCounts(len(self), len(self.relations), facts // 2, types, subclasses, labels)

    def follow(self, nodes: Array, step: Array | int) -> tuple[Array, Array]:
        """For each fact that leaves one of `nodes` by `step`: the position in `nodes`, and the far end."""
        return self.facts.follow(nodes, step)

    def named(self, key_ids: Array, weakest: int = UNQUALIFIED) -> tuple[Array, Array]:
        """Wikidata and DBpedia list the articles on a thing under its name. The name means the thing."""
        owners, nodes = super().named(key_ids, weakest)
        is_page = np.zeros(len(nodes), bool)
        for relation, inverse in zip(
            self.relations.find(_TOPIC_OF_PAGE), _TOPIC_OF_PAGE.values(), strict=True
        ):
            if relation != MISSING:
                pages, topics = self.follow(nodes, 2 * relation + inverse)
                namesake = among(pack(owners[pages], topics), pack(owners, nodes)) & (topics != nodes[pages])
                is_page[pages[namesake]] = True
        return owners[~is_page], nodes[~is_page]

    def relation_name(self, relation: int) -> str:
        term = self.relations[relation]
        # Wikidata labels a property's entity, not the predicate that states it.
        node = int(self.nodes.find([term.replace("wikidata.org/prop/direct/", "wikidata.org/entity/")])[0])
        return relation_words(name_from_term(term) if node == MISSING else self.name(node))

    def step_tiebreak(self, steps: Array) -> Array:
        """An order of steps that does not depend on how the graph is layered."""
        order: Array = self.relations.hashes[steps >> 1] ^ (steps & 1).astype(np.uint64)
        return order

    def class_name(self, node: int) -> str:
        return class_words(self.name(node))

    def classes_of(self, nodes: Array) -> tuple[Array, Array]:
        """For each class of a node, stated or inherited: the position in `nodes` (rising), and the class."""
        return closure(self.superclasses, *self.types.take(nodes, "node"))

    def with_subclasses(self, classes: Array) -> Array:
        """The classes and all below them, sorted."""
        return closure(self.subclasses, np.zeros(len(classes), np.int64), classes)[1]


def closure(links: Adjacency, owners: Array, nodes: Array) -> tuple[Array, Array]:
    """The pairs, and those that pair an owner with what its nodes lead to, sorted. Cycles do no harm."""
    found = frontier = distinct(pack(owners, nodes))
    while len(frontier):
        owners, nodes = unpack(frontier)
        places, reached = links.take(nodes, "node")
        frontier = distinct(pack(owners[places], reached))
        frontier = frontier[~among(frontier, found)]
        found = np.sort(np.concatenate([found, frontier]))
    return unpack(found)
