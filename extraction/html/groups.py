"""Gather the elements that one template has stamped out: those with the same path of tags and classes."""

from functools import cached_property

import numpy as np
from xxhash import xxh3_64_intdigest

from suchlike.expansion.graphs.adjacency import Array, spans
from suchlike.extraction.arrays import mix
from suchlike.extraction.html.batch import Batch
from suchlike.extraction.html.class_names import stable_classes
from suchlike.extraction.html.columns import Grouping

# Rows and items are of one kind whatever their classes say.
_ALWAYS_ALIKE = ("li", "tr", "dt", "dd", "tbody", "img", "html", "body")
_FEWEST_RECORDS = 3


class Tree:
    """Some of a batch's elements, each with its ancestors. Its members are numbered from zero."""

    def __init__(self, nodes: Array, parents: Array) -> None:
        self.nodes = nodes
        member = np.empty(nodes[-1] + 1, np.intp)
        member[nodes] = np.arange(len(nodes))
        self.parent: Array = member[parents]
        self.is_root: Array = nodes == parents

    def __len__(self) -> int:
        return len(self.nodes)

    def sums(self, values: Array) -> Array:
        """For each member, the sum over itself and its ancestors but the root."""
        sums: Array = values * ~self.is_root
        for ancestor in self._jumps:
            sums += sums[ancestor]
        return sums

    def nearest(self, flags: Array) -> Array:
        """Each member's innermost flagged ancestor, counting itself; else the root."""
        up: Array = np.where(flags, np.arange(len(self)), self.parent)
        for _ in self._jumps:
            up = up[up]
        return up

    @cached_property
    def _jumps(self) -> list[Array]:
        """The ancestors 1, 2, 4, ... levels up, until the next would all be roots."""
        jumps = [self.parent]
        while not self.is_root[further := jumps[-1][jumps[-1]]].all():
            jumps.append(further)
        return jumps


class Groups:
    """Like members of a tree.

    `steps` stand for the tag and classes where they are not zero. Members are alike only within a `scope`.
    """

    def __init__(self, batch: Batch, tree: Tree, scope: Array, steps: Array | None = None) -> None:
        self._tree, self._scope, self._depth = tree, scope, tree.sums(np.ones(len(tree), np.int64))
        tags, tag = batch.elements.tags()
        self._tag = name_hashes(tags)[tag[tree.nodes]]
        may_differ = ~batch.named(*_ALWAYS_ALIKE)[tree.nodes]
        if steps is not None:
            self._tag, may_differ = np.where(steps, steps, self._tag), may_differ & (steps == 0)
        self._classed = np.flatnonzero(may_differ)
        classes = _Classes(*batch.attribute_ids("class", tree.nodes[self._classed]))
        self.class_names = classes.names
        self.class_name = np.zeros(len(tree), np.intp)
        """The class that each member goes by, as a position among `class_names`."""
        hashes = name_hashes(classes.names)
        if classes.part_count.max() == 1:
            self.class_name[self._classed] = classes.whole
        self._trace(hashes)
        # A member's class depends on who its parent's likes are. Tags alone say so roughly, and this better.
        for _ in range(2 if classes.part_count.max() > 1 else 0):
            self.class_name[self._classed] = self._shared_class(classes)
            self._trace(hashes)
        self.like = Grouping.by(scope, self.path)
        siblings = Grouping.by(self.like.owner, tree.parent)
        self.ordinal = siblings.rank
        """Which of its like siblings each member is."""
        self.repeats: Array = self.like.any(self.ordinal > 0)[self.like.owner]
        """Whether the member's likes stand side by side anywhere: records, sections, or like fields."""

    def _trace(self, class_hashes: Array) -> None:
        self.step = mix(self._tag, class_hashes[self.class_name])
        self.path: Array = self._tree.sums(mix(self.step, self._depth))

    def _shared_class(self, classes: "_Classes") -> Array:
        """Each member goes by the class that most of its cousins share, so that `card sale` joins `card`."""
        members, parent = self._classed, self._tree.parent[self._classed]
        cousins = Grouping.by(self._scope[members], self.path[parent], self._tag[members])
        variants = Grouping.by(cousins.owner, classes.whole)
        family, whole = cousins.owner[variants.first], classes.whole[variants.first]
        by_variant = Grouping.of_sizes(classes.part_count[whole])
        part = classes.parts[spans(classes.first_part[whole], by_variant.size)]
        by_part = Grouping.by(family[by_variant.owner], part)
        uses = by_part.sum(variants.size[by_variant.owner])[by_part.owner]
        shared: Array = part[by_variant.best(uses)]
        if (shared != whole).any():
            # Classes that never come twice in a record name its fields: `meta date`, `meta author`.
            parents = Grouping.by(self._scope, self.path)
            records = parents.size[parents.owner[parent[cousins.first]]]
            by_whole = cousins.distinct(mix(classes.whole, parent))
            by_shared = cousins.distinct(mix(shared[variants.owner], parent))
            are_fields = (records >= _FEWEST_RECORDS) & (by_whole == cousins.size) & (by_shared < by_whole)
            shared = np.where(are_fields[family] & (2 * variants.size > records[family]), whole, shared)
        own: Array = shared[variants.owner]
        return own


class _Classes:
    """Class attributes, each as a `whole` and in `parts`. Both are positions among `names`."""

    def __init__(self, ids: Array, attributes: list[str]) -> None:
        number = {"": 0}
        wholes = [number.setdefault(" ".join(stable_classes(each)), len(number)) for each in attributes]
        parts = [
            [number.setdefault(part, len(number)) for part in whole.split(" ")] for whole in list(number)
        ]
        self.names, self.whole = list(number), np.array(wholes)[ids]
        self.parts, self.part_count = (
            np.array([part for own in parts for part in own]),
            np.array(list(map(len, parts))),
        )
        self.first_part = np.cumsum(self.part_count) - self.part_count


def name_hashes(names: list[str]) -> Array:
    return np.array([xxh3_64_intdigest(name.encode()) for name in names], np.uint64)
