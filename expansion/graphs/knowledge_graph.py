"""A typed graph of named entities, read from the layers that `extraction.index.graph` builds."""

from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from suchlike.expansion.graphs.adjacency import Adjacency, Array, Layer
from suchlike.expansion.graphs.facts import Facts
from suchlike.expansion.graphs.id_sets import among, distinct, pack, unpack
from suchlike.expansion.graphs.iris import class_words, name_from_term, relation_words
from suchlike.expansion.graphs.node_names import UNQUALIFIED, NodeNames
from suchlike.expansion.graphs.vocabulary import MISSING, Vocabulary

# What leads from a page to its topic, and whether backwards.
_TOPIC_OF_PAGE = {
    "http://schema.org/about": False,
    "http://xmlns.com/foaf/0.1/primaryTopic": False,
    "http://xmlns.com/foaf/0.1/isPrimaryTopicOf": True,
}
_REMEMBERED_CLASSES = 5_000
# What files say of every term that they declare.
_METACLASSES = (
    "http://www.w3.org/2002/07/owl#Class",
    "http://www.w3.org/2000/01/rdf-schema#Class",
    "http://www.w3.org/2004/02/skos/core#Concept",
    "owl:Class",
    "rdfs:Class",
    "skos:Concept",
)
_HIERARCHY_RELATIONS = [
    start + name + ending
    for start in ("http://www.w3.org/2004/02/skos/core#", "skos:")
    for name in ("broader", "narrower")
    for ending in ("", "Transitive")
]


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
        self.metaclasses = self.nodes.find(_METACLASSES)
        self.hierarchy_relations = self.relations.find(_HIERARCHY_RELATIONS)
        """SKOS's links are facts as well as links of the hierarchy. Both arrays may hold `MISSING`."""
        # The evidence for every member of a branch names the same few classes.
        self.class_name = lru_cache(_REMEMBERED_CLASSES)(self._class_name)
        of_pages = zip(self.relations.find(_TOPIC_OF_PAGE).tolist(), _TOPIC_OF_PAGE.values(), strict=True)
        self._to_topics = [2 * relation + inverse for relation, inverse in of_pages if relation != MISSING]

    def __len__(self) -> int:
        return len(self.nodes)

    def counts(self) -> GraphCounts:
        facts, types, subclasses, labels = (
            sum(len(layer[name]) for layer in self._layers)
            for name in ("facts.node", "types.node", "subclasses.node", "labels.text")
        )
        return GraphCounts(len(self), len(self.relations), facts // 2, types, subclasses, labels)

    def greatest_hashes(self, count: int) -> Array:
        """The nodes that have them. Each layer numbers its nodes in the order of their hashes."""
        ends = np.cumsum([len(layer["nodes.hashes"]) for layer in self._layers])
        nodes = distinct((ends[:, None] - 1 - np.arange(count)).clip(0).ravel())
        return nodes[self.tiebreak(nodes).argsort()[-count:]]

    def follow(self, nodes: Array, step: Array | int) -> tuple[Array, Array]:
        """For each fact that leaves one of `nodes` by `step`: the position in `nodes`, and the far end."""
        return self.facts.follow(nodes, step)

    def named(self, key_ids: Array, weakest: int = UNQUALIFIED) -> tuple[Array, Array]:
        """Wikidata and DBpedia list the articles on a thing under its name. The name means the thing."""
        owners, nodes = super().named(key_ids, weakest)
        is_page = np.zeros(len(nodes), bool)
        for step in self._to_topics:
            pages, topics = self.follow(nodes, step)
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

    def _class_name(self, node: int) -> str:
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
