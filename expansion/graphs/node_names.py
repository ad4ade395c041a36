"""From a knowledge graph's nodes to their names, and back."""

from collections.abc import Sequence
from functools import lru_cache
from itertools import compress
from urllib.parse import unquote

import numpy as np

from suchlike.expansion.graphs.adjacency import Adjacency, Array, Layer
from suchlike.expansion.graphs.id_sets import among, distinct, pack, unpack
from suchlike.expansion.graphs.iris import evident_name, is_iri, is_opaque, title_of, without_qualifier
from suchlike.expansion.graphs.vocabulary import MISSING, Vocabulary
from suchlike.expansion.names import distinct_names, name_key

# A label's rank is its language's place in the preference, plus `ALTERNATIVE` if it is not a main label.
# The lowest is shown. Languages from `FOREIGN` on were not asked for.
# A `HIDDEN` label finds its node, but is no alias.
HIDDEN = 1 << 19
FOREIGN = 1 << 20
ALTERNATIVE = 1 << 21

# How weakly a key stands for a node.
OWN_NAME, ALIAS, UNQUALIFIED = range(3)

_REMEMBERED = 20_000
_WEB = ("http://", "https://")


class NodeNames:
    """Twins are nodes joined by `owl:sameAs`. They stay apart, and answer to each other's names."""

    def __init__(self, layers: Sequence[Layer]) -> None:
        self.nodes = Vocabulary(layers, "nodes")
        self.keys = Vocabulary(layers, "keys")
        self._texts = Vocabulary(layers, "texts")
        self._labels = Adjacency(layers, "labels")
        self._key_nodes = Adjacency(layers, "key_nodes")
        self._node_keys = Adjacency(layers, "node_keys")
        self._twins = Adjacency(layers, "twins")
        self._facts = Adjacency(layers, "facts")
        # Each answer in a review asks about the same entries and candidates again.
        self.find_iri = lru_cache(_REMEMBERED)(self._find_iri)
        self.aliases = lru_cache(_REMEMBERED)(self._aliases)

    def name(self, node: int) -> str:
        return _shown_name(self.nodes[node], self._ranked_labels(node))

    def names(self, nodes: Array) -> list[str]:
        owners, ranks, texts = self._labels.take(nodes, "rank", "text")
        best = np.full(len(nodes), 2 * ALTERNATIVE, ranks.dtype)
        np.minimum.at(best, owners, ranks)
        owners, texts = owners[kept := ranks == best[owners]], texts[kept]
        # Most nodes have one best label, which is their name without a look at their IRI.
        is_plain = (np.bincount(owners, minlength=len(nodes)) == 1) & (best < ALTERNATIVE)
        names, others = np.empty(len(nodes), object), np.flatnonzero(~is_plain)
        names[owners[is_plain[owners]]] = self._texts.texts(texts[is_plain[owners]])
        labels: dict[int, list[tuple[int, str]]] = {owner: [] for owner in others.tolist()}
        owners, texts = owners[rest := ~is_plain[owners]], texts[rest]
        for owner, label in zip(owners.tolist(), self._texts.texts(texts), strict=True):
            labels[owner].append((int(best[owner]), label))
        names[others] = list(map(_shown_name, self.nodes.texts(nodes[others]), labels.values()))
        return list(names)

    def _aliases(self, node: int) -> tuple[str, ...]:
        """Other names in the preferred languages, with those of its twins."""
        name = self.name(node)
        names = [name]
        for twin in [node, *sorted(self._twins.row(node, "node").tolist(), key=self.nodes.__getitem__)]:
            labels = self._ranked_labels(twin)
            names += [text for rank, text in labels if not rank & (FOREIGN | HIDDEN)]
            if not labels and (own := evident_name(self.nodes[twin])):
                names.append(own)
        if name.endswith(")"):
            names.append(without_qualifier(name))
        return tuple(distinct_names(filter(None, names))[1:])

    def is_translation(self, node: int, text: str) -> bool:
        """Whether the text names the node only in other languages than the one that it is shown in."""
        labels, key = self._ranked_labels(node), name_key(text)
        ranks = [rank for rank, label in labels if name_key(label) == key]
        return bool(ranks) and all(rank & FOREIGN for rank in ranks) and labels[0][0] < FOREIGN

    def iri(self, node: int) -> str | None:
        term = self.nodes[node]
        return term if is_iri(term) else None

    def iris(self, nodes: Array) -> list[str | None]:
        return [term if term.startswith(_WEB) or is_iri(term) else None for term in self.nodes.texts(nodes)]

    def tiebreak(self, nodes: Array) -> Array:
        """An order that does not depend on how the graph is layered."""
        return self.nodes.hashes[nodes]

    def _find_iri(self, text: str) -> int:
        """The node with this IRI, bracketed or percent-encoded or not; `MISSING` if there is none."""
        text = text.strip().removeprefix("<").removesuffix(">")
        found = self.nodes.find([text, unquote(text)])
        found = found[found != MISSING]
        if not len(found):
            return MISSING
        _, nodes = self._stand_ins(found[:1])
        return int(nodes[np.argmin(self.tiebreak(nodes))])

    def named(self, key_ids: Array, weakest: int = UNQUALIFIED) -> tuple[Array, Array]:
        """For each node that a key stands for: the position in `key_ids` (rising), and the node."""
        owners, nodes, weakness = self._key_nodes.take(key_ids, "node", "weakness")
        kept = weakness <= weakest
        places, nodes = self._stand_ins(nodes[kept])
        return unpack(distinct(pack(owners[kept][places], nodes)))

    def bearers(self, key_ids: Array, weakest: int = UNQUALIFIED) -> Array:
        """`named` as sorted pairs, for keys of which some may be `MISSING`."""
        known = np.flatnonzero(key_ids != MISSING)
        owners, nodes = self.named(key_ids[known], weakest)
        return pack(known[owners], nodes)

    def namesakes(self, key_ids: Array) -> Array:
        """`bearers`, less names that only seem qualified: "Earth, Wind & Fire", unlike "Austin, Texas".

        A comma sets off a qualifier if the graph knows what follows it.
        """
        pairs = self.bearers(key_ids)
        loose = np.flatnonzero(~among(pairs, self.bearers(key_ids, ALIAS)))
        names = self.names(unpack(pairs[loose])[1])
        has_comma = np.array([", " in name and not name.endswith(")") for name in names], bool)
        tails = self.keys.find([name_key(name.rpartition(", ")[2]) for name in compress(names, has_comma)])
        return np.delete(pairs, loose[has_comma][tails == MISSING])

    def keys_of(self, nodes: Array, weakest: int = UNQUALIFIED) -> tuple[Array, Array]:
        """For each key of a node or its twins: the position in `nodes` (rising), and the key's id."""
        twin_owners, twins = self._twins.take(nodes, "node")
        places, keys, weakness = self._node_keys.take(np.concatenate([nodes, twins]), "key", "weakness")
        owners = np.concatenate([np.arange(len(nodes)), twin_owners])[places]
        return unpack(distinct(pack(owners, keys)[weakness <= weakest]))

    def has_name(self, nodes: Array) -> Array:
        """False for blank nodes without a label, which may lie on a path but are no answer."""
        return self._node_keys.lengths(nodes) > 0

    def _stand_ins(self, nodes: Array) -> tuple[Array, Array]:
        """Each node, or its twins that have facts when it has none: such a node is a mere cross-reference."""
        owners, twins = self._twins.take(nodes, "node")
        if not len(twins):
            return np.arange(len(nodes)), nodes
        better = (self._facts.lengths(nodes[owners]) == 0) & (self._facts.lengths(twins) > 0)
        kept = np.delete(np.arange(len(nodes)), owners[better])
        return np.concatenate([kept, owners[better]]), np.concatenate([nodes[kept], twins[better]])

    def _ranked_labels(self, node: int) -> list[tuple[int, str]]:
        ranks = self._labels.row(node, "rank")
        if not len(ranks):
            return []
        return sorted(zip(ranks.tolist(), self._texts.texts(self._labels.row(node, "text")), strict=True))


def _shown_name(term: str, labels: list[tuple[int, str]]) -> str:
    rank, label = min(labels, default=(ALTERNATIVE, ""))
    if rank < ALTERNATIVE:
        return label
    own = title_of(term)
    return label if label and is_opaque(own) else own or "(unnamed)"
