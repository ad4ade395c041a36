"""Gather the elements that one template has stamped out, level by level down the tree."""

import re
from collections import Counter, defaultdict
from collections.abc import Container, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache

from selectolax.lexbor import LexborNode

from suchlike.extraction.html.boilerplate import zone_of
from suchlike.extraction.html.raw_list import Placement
from suchlike.extraction.html.tree import HEADINGS

Trail = tuple[int, ...]
"""Which of its like siblings a node, or its ancestor, is at each level where the template repeats."""

_TEXTLESS = frozenset({"br", "hr", "input", "meta", "link", "source", "wbr", "-comment"})
_NAMING_CLASS = re.compile(r"(?<!sub)(?<!sub[-_])title|(?<!user)name|headline|subject", re.IGNORECASE)

Child = tuple[LexborNode, int]
"""A node, and the number of its parent."""

# Rows and items are of one kind whatever their classes say.
_ALWAYS_ALIKE = frozenset({"li", "tr", "dt", "dd", "tbody", "img"})
_STATE = re.compile(
    r"^(?:is|has)[-_]|odd|even(?!t)|altern|(?:^|[-_])(?:first|last|active|selected|current|alt|clearfix)(?:$|[-_])"
)
_DIGITS = re.compile(r"\d+")


@dataclass(frozen=True, slots=True, eq=False)
class Level:
    """Elements that repeat side by side: records, sections, or like fields."""

    tag: str
    nodes: list[LexborNode]
    trails: list[Trail]


@dataclass(slots=True, eq=False)
class NodeGroup:
    """Elements with the same path of tags and classes. The first three fields run in step."""

    nodes: list[LexborNode]
    trails: list[Trail]
    hrefs: list[str]
    """The link around the node, if any."""
    tag: str
    place: Placement
    classes: str = ""
    levels: tuple[Level, ...] = ()
    """One for each number in a trail."""
    repeats: bool = False
    """The last level is these nodes themselves."""
    tail: str = ""
    """The last two steps of the path, if a class makes them telling."""
    is_title: bool = False
    """The nodes are, or lie in, headings or elements marked as a title or name."""
    is_part: bool = False
    """The nodes hold only some of a title's words."""

    @classmethod
    def of_one(cls, node: LexborNode, place: Placement) -> "NodeGroup":
        return cls([node], [()], [""], node.tag or "", place)

    @classmethod
    def of_records(cls, nodes: list[LexborNode], tag: str, place: Placement) -> "NodeGroup":
        trails: list[Trail] = [(number,) for number in range(len(nodes))]
        return cls(nodes, trails, [""] * len(nodes), tag, place, "", (Level(tag, nodes, trails),), True)

    def only(self, members: Sequence[int]) -> "NodeGroup":
        if len(members) == len(self.nodes):
            return self
        return replace(
            self,
            nodes=[self.nodes[member] for member in members],
            trails=[self.trails[member] for member in members],
            hrefs=[self.hrefs[member] for member in members],
        )


def child_groups(group: NodeGroup, page_size: int, first_only: Container[int] = ()) -> Iterator[NodeGroup]:
    """`first_only` holds the `mem_id` of each node whose later children are to be passed over."""
    by_tag: dict[str | None, list[Child]] = defaultdict(list)
    for number, parent in enumerate(group.nodes):
        for node in parent.iter():
            by_tag[node.tag].append((node, number))
            if first_only and parent.mem_id in first_only:
                break
    for tag, children in by_tag.items():
        if tag is None or tag in _TEXTLESS or (tag == "img" and len(children) < 4):
            continue
        for classes, alike in split_by_class(tag, children, len(group.nodes)).items():
            below = _group(alike, tag, classes, group)
            # The header or footer of each of many records is no part of the site's frame.
            if below.place.in_menu or len(alike) > 8 or (len(group.nodes) > 2 and len(alike) > 2):
                yield below
            else:
                yield from _by_zone(below, page_size)


def _by_zone(group: NodeGroup, page_size: int) -> Iterator[NodeGroup]:
    zones = [zone_of(node, page_size) for node in group.nodes]
    for zone in dict.fromkeys(zones):
        part = group.only([member for member, own in enumerate(zones) if own == zone])
        if zone < part.place.zone:
            part.place = part.place._replace(zone=zone)
        yield part


def _group(children: list[Child], tag: str, classes: str, above: NodeGroup) -> NodeGroup:
    nodes, parents = map(list, zip(*children, strict=True))
    trails = list(map(above.trails.__getitem__, parents))
    hrefs = list(map(above.hrefs.__getitem__, parents))
    if tag == "a":
        hrefs = [node.attrs.get("href") or outer for node, outer in zip(nodes, hrefs, strict=True)]
    group = NodeGroup(nodes, trails, hrefs, tag, above.place.below(f"{tag}.{classes}"), classes, above.levels)
    if len(set(parents)) < len(parents):
        previous, ordinal = -1, 0
        for member, parent in enumerate(parents):
            ordinal = ordinal + 1 if parent == previous else 0
            previous = parent
            trails[member] += (ordinal,)
        group.levels, group.repeats = (*above.levels, Level(tag, nodes, trails)), True
    if classes or above.classes:
        group.tail = f"{above.tag}.{above.classes} {tag}.{classes}"
    group.is_part = above.is_part and tag != "a"
    inherits = above.is_title and not group.repeats
    group.is_title = tag in HEADINGS or (len(nodes) > 1 and (inherits or _is_marked_title(nodes[0], classes)))
    return group


def _is_marked_title(node: LexborNode, classes: str) -> bool:
    marks = node.attrs
    return (
        bool(_NAMING_CLASS.search(classes))
        or marks.get("role") == "heading"
        or marks.get("itemprop") == "name"
    )


def split_by_class(tag: str, children: list[Child], parents: int) -> dict[str, list[Child]]:
    """Each child goes by the class that most others share, so that `card sale` joins `card`."""
    if tag in _ALWAYS_ALIKE:
        return {"": children}
    classes = [_stable_classes(node.attrs.get("class")) for node, _ in children]
    if classes.count(classes[0]) == len(classes):
        return {classes[0][0] if classes[0] else "": children}
    distinct = Counter(classes)
    uses: dict[str, int] = defaultdict(int)
    for names, count in distinct.items():
        for name in names:
            uses[name] += count
    key = {names: max(names, key=uses.__getitem__, default="") for names in distinct}
    if parents >= 3:
        # Classes that never come twice in a record name its fields: `meta date`, `meta author`.
        slots = {(names, parent) for names, (_, parent) in zip(classes, children, strict=True)}
        owners = {(key[names], parent) for names, parent in slots}
        if len(slots) == len(children) > len(owners):
            key.update({names: " ".join(names) for names, count in distinct.items() if 2 * count > parents})
    split = defaultdict(list)
    for names, child in zip(classes, children, strict=True):
        split[key[names]].append(child)
    return split


@lru_cache(maxsize=4096)
def _stable_classes(attribute: str | None) -> tuple[str, ...]:
    """The classes without ids and states: `post-41 odd is-sale` is `post-`."""
    names = (_DIGITS.sub("", name) for name in (attribute or "").split())
    return tuple(dict.fromkeys(name for name in names if not _STATE.search(name.lower())))
