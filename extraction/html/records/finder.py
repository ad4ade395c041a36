"""Turn groups of like elements into lists of records, with their other fields as attributes."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from itertools import islice

from selectolax.lexbor import LexborNode

from suchlike.extraction.html.cleaning import without_counts
from suchlike.extraction.html.groups import Level, NodeGroup
from suchlike.extraction.html.marked_text import LINK, plain, plain_all
from suchlike.extraction.html.names import first_link, listicle_names, read_names, whole_names
from suchlike.extraction.html.raw_list import RawList, RawNames, joined
from suchlike.extraction.html.records.slots import Slot, slots
from suchlike.extraction.html.tree import HEADINGS
from suchlike.extraction.records import Fields

_ITEM_TAGS = frozenset({"li", "dt", "dd"})
_TITLE_TAGS = frozenset({"a", "img", "i", "cite"})
_LEAD_TAGS = frozenset({"dt", "b", "strong"})

_LABEL = re.compile(r"([^:：]{1,30})[:：](?!//|:) ?")
_MOST_FIELDS = 40
_LONGEST_DESCRIPTION = 500


@dataclass(slots=True)
class _FilledSlot:
    group: NodeGroup
    slot: Slot
    marked: list[str]
    texts: list[str]


class RecordFinder:
    """Collects the groups that hold text, since a record's fields are known only when all have been met."""

    def __init__(self) -> None:
        self._fields: dict[Level, list[_FilledSlot]] = defaultdict(list)
        self._by_tail: dict[str, list[_FilledSlot]] = defaultdict(list)

    def add(self, group: NodeGroup, marked: list[str], line: int = 0) -> None:
        """`marked` holds a text for each node: all of it, or its line of that number."""
        texts = plain_all(marked)
        if group.tail and not line and not group.place.in_menu and (group.is_title or any(group.hrefs)):
            self._by_tail[group.tail].append(_FilledSlot(group, Slot(range(len(texts)), 0), marked, texts))
        for slot in slots(group, texts):
            if line:
                slot.step, slot.trust = f"{slot.step} line {line}", 0.7 * slot.trust
            own = _FilledSlot(
                group, slot, [marked[at] for at in slot.members], [texts[at] for at in slot.members]
            )
            self._fields[group.levels[slot.level - 1]].append(own)

    def lists(self) -> Iterator[RawList]:
        for records, fields in self._fields.items():
            yield from _record_lists(records, fields)
        # The same card may stand in several sections, or now and then inside one more wrapper.
        for fields in self._by_tail.values():
            if len(fields) > 1:
                parts = list(map(_raw_list, fields))
                yield joined(parts, 0.9 * parts[0].trust)


def _record_lists(records: Level, fields: list[_FilledSlot]) -> Iterator[RawList]:
    # A picture's description names a record only where nothing else does, as in a grid of logos.
    fields = [field for field in fields if field.group.tag != "img"] or fields
    row_of = {trail: row for row, trail in enumerate(records.trails)}
    attributes = Attributes(len(row_of))
    found = []
    for field in fields:
        raw = _raw_list(field)
        raw.rows = [row_of[field.group.trails[member][: field.slot.level]] for member in field.slot.members]
        raw.node = records.nodes[raw.rows[0]]
        label, texts = without_label(field.texts)
        if label:
            raw.names, raw.trust = RawNames(texts, raw.names.hrefs), 0.7 * raw.trust
        raw.column, raw.key = label, attributes.add(label or raw.key, raw.rows, texts)
        found.append(raw)
    if records.tag == "dt" or records.tag in HEADINGS:
        attributes.add_descriptions(records)
    table = attributes.fields()
    sizes = [sum(map(len, set(values))) for values in table.rows]
    for raw, field in zip(found, fields, strict=True):
        raw.fields = table
        raw.extent = sum(map(sizes.__getitem__, raw.rows))
        yield raw
        if (field.group.is_title or field.group.tag in _LEAD_TAGS) and (names := listicle_names(raw.names)):
            entries = replace(raw, names=names, kind="headings", place=raw.place.below("entries"))
            # The text under each heading is about its entity, though it lies outside the record.
            entries.trust, entries.extent, entries.fewest = 1.0, 3 * raw.extent, 2
            yield entries


def _raw_list(field: _FilledSlot) -> RawList:
    group = field.group
    is_item = group.tag in _ITEM_TAGS
    own_class = group.classes.rpartition(" ")[2].strip("-_")
    names = read_names(field.marked) if is_item else whole_names(field.marked, field.texts)
    are_titles = not is_item and (group.is_title or group.tag in _TITLE_TAGS)
    return RawList(
        names if group.is_title else without_counts(names, [group.nodes[at] for at in field.slot.members]),
        "list" if is_item else "records",
        group.place.below(field.slot.step),
        group.nodes[0],
        field.slot.trust * _trust(group, field.marked[len(field.marked) // 2]),
        key=own_class or ("title" if group.is_title else "link" if group.tag == "a" else "text"),
        fewest=2 if group.tag in ("li", "dt") or (group.tag == "p" and _is_in_cell(group)) else 3,
        are_titles=are_titles,
    )


def _is_in_cell(group: NodeGroup) -> bool:
    parent = group.nodes[0].parent
    return len(group.levels) == 1 and parent is not None and parent.tag == "td"


def _trust(group: NodeGroup, sample: str) -> float:
    if group.tag == "img":
        return 0.5
    if group.is_part:
        return 0.8
    is_link = LINK in sample and first_link(sample)[0] == plain(sample)
    if not group.is_title:
        return 0.85 if is_link or group.tag in _LEAD_TAGS else 0.65
    if is_link:
        return 1.0
    if group.repeats:
        return 0.7  # The headings of an article.
    return 0.85 if LINK in sample else 0.9


class Attributes:
    def __init__(self, records: int) -> None:
        self._records = records
        self._columns: dict[str, dict[int, str]] = {}

    def add(self, name: str, rows: Iterable[int], texts: Iterable[str]) -> str:
        """Returns the name under which the texts are kept: a new one, unless they are there already."""
        cells = dict(zip(rows, texts, strict=True))
        for known, others in self._columns.items():
            if cells.items() <= others.items():
                return known
        if name in self._columns:
            name = f"{name} {len(self._columns) + 1}"
        if len(self._columns) < _MOST_FIELDS:
            self._columns[name] = cells
        return name

    def add_descriptions(self, records: Level) -> None:
        """What follows each heading or term belongs to it: a record split over siblings."""
        texts = (" ".join(islice(_texts_after(node), 2)) for node in records.nodes)
        self.add("description", range(self._records), texts)

    def fields(self) -> Fields:
        columns = self._columns.values()
        return Fields(
            list(self._columns), [[cells.get(row, "") for cells in columns] for row in range(self._records)]
        )


def _texts_after(opening: LexborNode) -> Iterator[str]:
    sibling = opening.next
    while sibling is not None and (tag := sibling.tag) != "dt" and tag not in HEADINGS:
        if tag in ("p", "dd", "span", "div"):
            yield plain(sibling.text_lexbor())[:_LONGEST_DESCRIPTION]
        sibling = sibling.next


def without_label(texts: list[str]) -> tuple[str, list[str]]:
    """Split off the `Date:` that opens a field in every record."""
    match = _LABEL.match(texts[0])
    if match and sum(text.startswith(match[0]) for text in texts) >= max(2, 0.9 * len(texts)):
        return match[1].strip(), [text.removeprefix(match[0]) for text in texts]
    return "", texts
