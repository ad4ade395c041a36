"""Filter a page's lists, weigh how much each looks like content, and keep one of any that are near copies."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from operator import attrgetter

from suchlike.extraction.aliases import read_aliases
from suchlike.extraction.html.cleaning import clean_names
from suchlike.extraction.html.filters import is_prose, keep_names
from suchlike.extraction.html.headings import Outline
from suchlike.extraction.html.metadata import LinkResolver
from suchlike.extraction.html.names import without_seedings
from suchlike.extraction.html.raw_list import RawList
from suchlike.extraction.records import ExtractedList

_FEWEST_IN_MENU = 4
_NEARLY_ALL = 0.9
_LONGEST_FORM = 120


def finish(
    raw_lists: Iterable[RawList], outline: Outline, links: LinkResolver, page_size: int
) -> list[ExtractedList]:
    lists = [done for found in raw_lists if (done := _finish_one(found, outline, links, page_size))]
    read_aliases(lists)
    lists.sort(key=attrgetter("weight"), reverse=True)
    return list(_distinct(lists))


def _finish_one(
    found: RawList, outline: Outline, links: LinkResolver, page_size: int
) -> ExtractedList | None:
    (printed, hrefs), rows, place = found.names, found.rows, found.place
    fewest = _FEWEST_IN_MENU if place.in_menu else found.fewest
    if len(printed) < fewest:
        return None
    texts = clean_names(found.names, are_titles=found.are_titles, are_cells=found.kind == "table")
    if found.kind == "table":
        texts = without_seedings(texts)
    items = keep_names(texts, fewest)
    if not items or (2 * hrefs.count("") > len(hrefs) and is_prose(items)):
        return None
    longer = _longer_forms(printed, texts, items)
    if len(items) < len(texts):
        first_place = dict(zip(reversed(texts), reversed(range(len(texts))), strict=True))
        places = list(map(first_place.__getitem__, items))
        hrefs = list(map(hrefs.__getitem__, places))
        rows = rows and list(map(rows.__getitem__, places))
    targets = list(map(links.__getitem__, hrefs))
    return ExtractedList(
        items,
        targets,
        _kind(found, outline),
        weigh(found, items, targets, page_size),
        place.caption or outline.heading(found.node),
        found.column,
        f"{place.below(found.key or found.column).path:016x}",
        found.fields,
        list(rows),
        longer,
    )


def _longer_forms(printed: Sequence[str], texts: Sequence[str], items: list[str]) -> dict[str, str]:
    if texts is printed:
        return {}
    kept = set(items)
    pairs = zip(printed, texts, strict=True)
    return {
        text: name for text, name in pairs if text != name and name in kept and len(text) <= _LONGEST_FORM
    }


def _kind(found: RawList, outline: Outline) -> str:
    if found.place.in_menu:
        return "menu"
    return "navbox" if found.place.caption and outline.is_navigation(found.node) else found.kind


def _distinct(lists: list[ExtractedList]) -> Iterator[ExtractedList]:
    """Leave out each list that a weightier one repeats."""
    by_items: dict[tuple[str, ...], ExtractedList] = {}
    for each in lists:
        same = by_items.setdefault(tuple(each.items), each)
        if each.fields and not same.fields:
            same.fields, same.rows, same.column = each.fields, each.rows, each.column or same.column
        same.aliases = same.aliases or each.aliases
    probed = {name for items in by_items for name in _probes(items)}
    holders: dict[str, list[set[str]]] = defaultdict(list)
    in_menus: set[str] = set()
    columns: set[int] = set()
    for items, each in by_items.items():
        own = set(items)
        rivals = [holders[name][end] for name in _probes(items) if name in holders for end in (0, -1)]
        if any(len(own & rival) >= _NEARLY_ALL * max(len(own), len(rival)) for rival in rivals):
            continue
        # A table without headers is also read as records, which miss the later lines of its cells.
        may_be_cells = each.kind == "records" and None in each.links
        if may_be_cells and any(
            id(rival) in columns and own <= rival and 2 * len(own) > len(rival) for rival in rivals
        ):
            continue
        if each.kind == "table":
            columns.add(id(own))
        if each.kind == "menu":
            # Sites print one menu in several forms.
            if len(own & in_menus) > 0.8 * len(own):
                continue
            in_menus |= own
        for name in own & probed:
            holders[name].append(own)
        yield each


def _probes(items: tuple[str, ...]) -> tuple[str, str]:
    """A list is compared only with the first and the last that hold one of these names."""
    return items[0], items[len(items) // 2]


def weigh(raw: RawList, items: Sequence[str], links: Sequence[str | None], page_size: int) -> float:
    """A product of factors, each at most 1 and none able to sink a list alone, except its zone."""
    count, characters = len(items), sum(map(len, items))
    texts = raw.names.texts
    size = count / (count + 1.5)
    distinct = 0.7 + 0.3 * count / (len(texts) - texts.count(""))
    linked = 1 - 0.1 * links.count(None) / count
    # Product titles run long, but are links; long text without links is description.
    longest_usual = 70 if None in links else 130
    name_length = min(1.0, longest_usual * count / characters, 0.5 + characters / count / 10)
    prominence = 0.55 + 0.45 * min(1.0, max(raw.extent, characters) / (page_size + 1)) ** 0.5
    wording = _variety_of_words(items) if raw.kind == "records" else 1.0
    shape = size * distinct * linked * name_length * wording
    return round(max(0.001, raw.trust * shape * prominence * raw.place.zone), 4)


def _variety_of_words(items: Sequence[str]) -> float:
    """Fields such as "Sale price ..." say the same words in every record."""
    words = " ".join(items[:12]).split()
    return min(1.0, 0.6 + 0.7 * len(set(words)) / len(words))
