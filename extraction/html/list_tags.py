"""The lists that a page declares as such: `ul`, `ol` and `select`."""

from collections.abc import Iterator

from selectolax.lexbor import LexborNode

from suchlike.extraction.html.boilerplate import Zone
from suchlike.extraction.html.cleaning import without_counts
from suchlike.extraction.html.compound_items import further_lists
from suchlike.extraction.html.groups import NodeGroup, child_groups
from suchlike.extraction.html.inline_lists import MAY_HOLD_RUN, run_lists
from suchlike.extraction.html.marked_text import BREAK, LINK, LIST, plain_all, unlinked
from suchlike.extraction.html.names import read_names, whole_names
from suchlike.extraction.html.raw_list import RawList, joined

_FIELDS_IN_LINK = "a > * + *"
_FIELDS_IN_ITEM = (
    f"li > :is(b, strong):first-child, span + span, a + span, {_FIELDS_IN_LINK}, img[alt]:only-child"
)
_MANY_LISTS = 6


def read_lists(group: NodeGroup, page_size: int) -> Iterator[RawList | NodeGroup]:
    """The plain lists of a group of `ul` or `ol`, and the groups within it that are to be gone down into."""
    parts: list[RawList] = []
    rich: list[int] = []
    nested: list[LexborNode] = []
    for member, node in enumerate(group.nodes):
        items = [item for item in node.iter() if item.tag == "li"]
        marked = [item.text_lexbor() for item in items]
        everything = "".join(marked)
        if len(marked) < 2 or (BREAK in everything and _run_to_several_lines(marked)):
            rich.append(member)
            continue
        found = RawList(
            without_counts(read_names(marked), items),
            "list",
            group.place,
            node,
            0.9,
            column=group.place.label,
            fewest=2,
        )
        parts.append(found)
        if LIST in everything:
            inner = [each for item in items for each in item.iter() if each.tag in ("ul", "ol")]
            is_rich = len(inner) < sum(LIST in text for text in marked)
            nested += [] if is_rich else inner
        else:
            is_linked = "" not in found.names.hrefs
            is_rich = node.css_first(_FIELDS_IN_LINK if is_linked else _FIELDS_IN_ITEM) is not None
        if is_rich:
            rich.append(member)
        yield from further_lists(found, marked)
        if MAY_HOLD_RUN.search(unlinked(everything)):
            for item, text in zip(items, marked, strict=True):
                if LIST not in text and (text.count(LINK) > 6 or MAY_HOLD_RUN.search(unlinked(text))):
                    yield from run_lists(item, text, group.place)
    yield from _sections(group, parts)
    if len(rich) > len(parts):
        yield from child_groups(group, page_size)
        return
    if rich:
        yield from child_groups(group.only(rich), page_size)
    if nested:
        yield NodeGroup.of_records(nested, "ul", group.place.below("nested"))


def _run_to_several_lines(marked: list[str]) -> bool:
    """Whether most items do, not counting the lists nested in them."""
    return 2 * sum(BREAK in text.partition(LIST)[0].strip() for text in marked) > len(marked)


def _sections(group: NodeGroup, parts: list[RawList]) -> Iterator[RawList]:
    """Like lists one by one and all together."""
    if len(parts) < _MANY_LISTS or group.repeats:
        yield from parts
    else:  # Each of many records has its own few features, which matter only all together.
        yield from (part for part in parts if len(part.names.texts) > 4 or part.names.hrefs[0])
    if len(parts) > 1 and not group.place.in_menu:
        yield joined(parts, 0.5)


def read_selects(group: NodeGroup) -> Iterator[RawList]:
    place = group.place if group.place.in_menu else group.place._replace(zone=Zone.CHOICES)
    for node in group.nodes:
        # An option with an empty value is a prompt, such as "Choose a country".
        marked = [option.text() for option in node.css("option") if option.attrs.get("value", "absent")]
        if marked:
            names = whole_names(marked, plain_all(marked))
            yield RawList(names, "select", place, node, 1.0, column=node.attrs.get("name") or "", fewest=2)
