"""Work out which texts of a group fill the same slot in repeated records."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from suchlike.extraction.html.groups import NodeGroup, Trail

_MOST_SLOTS = 12
_SMALLEST_SECTION = 5


@dataclass(slots=True)
class Slot:
    members: Sequence[int]
    level: int
    """How much of a member's trail identifies its record."""
    step: str = ""
    trust: float = 1.0


def slots(group: NodeGroup, texts: Sequence[str]) -> Iterator[Slot]:
    members = [member for member, text in enumerate(texts) if text]
    trails = [group.trails[member] for member in members]
    levels = [level for level, ordinals in enumerate(zip(*trails, strict=True), 1) if len(set(ordinals)) > 1]
    if len(levels) <= 1:
        yield from (Slot(members, level) for level in levels)
        return
    # Several levels repeat: sections of items, rows of cards, or records with several like fields.
    inner = levels[-1]
    busiest = max(levels[:-1], key=lambda level: len({trail[level - 1] for trail in trails}))
    is_one_kind = True
    for outer in dict.fromkeys((levels[-2], busiest)):
        sections = _sections(members, trails, outer)
        inner_tag = group.levels[inner - 1].tag
        if len(sections) == len(members):
            inner = outer
        elif columns := _columns(sections, _SMALLEST_SECTION if inner_tag == "li" else _MOST_SLOTS):
            alike = are_alike([[texts[member] for member in column] for column in columns])
            is_one_kind &= alike
            are_cards = alike and (group.is_title or not (group.repeats or inner_tag in ("td", "li", "p")))
            for slot, column in enumerate([] if are_cards or group.place.in_menu else columns):
                yield Slot(column, outer, str(slot), (0.9 if slot else 1.0) * (0.8 if alike else 1.0))
        elif len(sections) >= 3 and len(members) <= 4 * len(sections):
            yield Slot([each[0] for each in sections], outer, "0", 0.9)
        elif outer == levels[-2]:
            large = [each for each in sections if len(each) >= _SMALLEST_SECTION]
            yield from (Slot(each, levels[-1], "section", 0.85) for each in large)
    if is_one_kind:
        yield Slot(members, inner, "all", 1.0 if group.is_title else 0.85)


def _sections(members: list[int], trails: list[Trail], level: int) -> list[list[int]]:
    sections: dict[Trail, list[int]] = defaultdict(list)
    for member, trail in zip(members, trails, strict=True):
        sections[trail[:level]].append(member)
    return list(sections.values())


def _columns(sections: list[list[int]], most: int) -> list[list[int]]:
    """The first members, the second members and so on, if most sections have the same few."""
    usual, often = Counter(map(len, sections)).most_common(1)[0]
    if len(sections) < 3 or not 1 < usual <= most or often < 0.6 * len(sections):
        return []
    return [[each[slot] for each in sections if slot < len(each)] for slot in range(usual)]


def are_alike(columns: list[list[str]]) -> bool:
    """Whether the columns could be one list set side by side, by their lengths, variety and figures."""
    lengths = [sum(map(len, column)) / len(column) for column in columns]
    variety = [len(set(column)) / len(column) for column in columns]
    figures = [sum(text[0].isdigit() for text in column) / len(column) for column in columns]
    spread = max(max(shares) - min(shares) for shares in (variety, figures))
    return max(lengths) < 2.2 * min(lengths) and spread < 0.4
