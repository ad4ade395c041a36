"""Pick the name out of an item's marked text, or out of a heading such as `1. Acme – Best overall`."""

import re
from collections import Counter
from collections.abc import Sequence
from itertools import pairwise, repeat

from suchlike.extraction.affixes import EDGE_MARKS
from suchlike.extraction.html.marked_text import BETWEEN, BREAK, LINK, LIST, lines, plain, plain_all
from suchlike.extraction.html.raw_list import RawNames
from suchlike.extraction.text import tidy

LETTER = re.compile(r"[^\W\d_]")


OUTSIDE_BRACKETS = r"(?![^()（）]{0,80}+[)）])"
"""Follows a separator, so that no name is cut in half."""

_VERDICT = re.compile(rf"(?:\s[–—|-]\s|:\s|[：—]){OUTSIDE_BRACKETS}|\s\((?=[Bb]est|[Ff]or )")
_AWARD = re.compile(
    r"(?:the )?(?:best|top|cheapest|most|runner.up|also great|(?:our|budget|upgrade) pick)\b", re.IGNORECASE
)
# A bracket that is glued to a word may be a signature, which is left to `cleaning`. `1 - 2 cups` is a range.
_REMARK = re.compile(
    rf"(?:(?<!\d) [–—-] | [–—-] (?!\d)|(?<=\D\d{{4}}) [–—-] ){OUTSIDE_BRACKETS}"
    r"|(?!(?<=[A-Za-z0-9_])\([^()]*\)$)"
    r"(?: ?(?:\((?:[^()]|\([^()]*\))*+\)|\[[^\[\]]*\]|（[^（）]*）)[ *†‡]*)++(?: [–—-] |$)"
)
_REMARK_MARK = re.compile(r"[–—(\[（-]")
TALLY = r" ?[(（\[](?!(?:1[89]|20)\d\d\W)\d[\d,. ]*[kK+]?[)）\]]"
"""A number in brackets, other than a year."""
_TALLY = re.compile(f"{TALLY}$")
# The three shapes of an item: a link with at most a remark after it, bare text, and anything else.
_LINK_LED = (
    rf"(?:[^\w\0{BETWEEN}]++|\0\s*\0[^\0]*\0|(?:at|vs?\.?) )*+"  # Bullets, icons, the "at" of a fixture.
    rf"\0([^\0\v]++)\0([^\0]*+)\0"
    rf"(?:[\"”]?[^\S\v]*+(?:[(\[（,，;:：–—*†‡\v]|-\s)[^{BETWEEN}]*+|[^\w\0{BETWEEN}]*+)"
)
_BARE = rf"([^\0\v(\[（–—\"“{BETWEEN}-]*+)"
_ITEM = re.compile(rf"(?:{_BARE}|{_LINK_LED}|([^{BETWEEN}]*+)){BETWEEN}")
_CAPTION = re.compile(r"\s*[^\0\v:：]{1,30}[:：]")
_DESCRIPTION = 40
_NUMBERING = re.compile(
    r"(?:#|No\. ?)?(\d{1,4}(?! [^.):–—-])|\d{1,3}) ?(?:[.):、．]|[–—-] | ) ?(?=\D)|#(\d{1,4})"
)
_NUMBERED = re.compile(r"(?:.*\n){0,3}?[#\d].*\n(?:.*\n)?[#\d]")
_SEEDING = re.compile(r"\n(?:(?:at|vs?\.?|@) )?#\w{1,3}(?:/\w{1,3})? (?=[A-Z])")


def read_names(marked: Sequence[str]) -> RawNames:
    """The name on each text's first line: a link that opens it, else its words up to any remark."""
    if not marked:
        return RawNames((), ())
    bare, labels, links, others = zip(*_ITEM.findall(BETWEEN.join(marked) + BETWEEN), strict=True)
    texts = list(map(str.strip, plain_all(map(str.__add__, bare, labels)), repeat(EDGE_MARKS)))
    hrefs = list(links)
    for place, other in enumerate(others) if any(others) else ():
        if other:
            texts[place], hrefs[place] = _irregular_name(other)
    if ":" in marked[0] or "：" in marked[0]:
        texts[0], hrefs[0] = _after_caption(marked) or (texts[0], hrefs[0])
    return RawNames(texts, hrefs)


def _after_caption(marked: Sequence[str]) -> tuple[str, str] | None:
    """What follows a caption such as `Tagged:`, if the first item has one and the next two have none."""
    caption = _CAPTION.match(marked[0])
    if not caption or len(marked) < 3 or any(map(_CAPTION.match, marked[1:3])) or LIST in marked[0]:
        return None
    rest = marked[0][caption.end() :]
    if not plain(rest):
        return "", ""
    label, href = first_link(rest)
    return (label, href) if label == plain(rest) and LINK in marked[1] else None


def _irregular_name(marked: str) -> tuple[str, str]:
    if BREAK in marked:
        shown = lines(marked)
        marked = shown[0] if shown else ""
    if LINK not in marked:
        return without_remark(tidy(marked)), ""
    label, href = first_link(marked)
    text = plain(marked)
    before, _, after = text.partition(label or LINK)
    leads = LETTER.search(label) and not LETTER.search(before)
    if leads and (after[:2] in (", ", ": ") or len(after) > _DESCRIPTION or not LETTER.search(after)):
        return label.strip(EDGE_MARKS), href
    name = without_remark(text)
    return name, href if 2 * len(label) >= len(name) and label in name else ""


def first_link(marked: str) -> tuple[str, str]:
    """The label and href of the first link that is more than an icon."""
    parts = marked.split(LINK)
    for place in range(1, len(parts), 3):
        if label := tidy(parts[place]):
            return label, parts[place + 1]
    return "", ""


def without_remark(text: str) -> str:
    text = text[:400].strip(EDGE_MARKS)
    if _REMARK_MARK.search(text) and (remark := _REMARK.search(text)):
        text = text[: remark.start()].strip(EDGE_MARKS)
    return text[1:-1].strip() if text[:1] in '"“' and text[-1:] in '"”' else text


def whole_names(marked: Sequence[str], texts: Sequence[str]) -> RawNames:
    """All of each plain text as the name, for elements that hold nothing else."""
    names = [(_TALLY.sub("", text) if text[-1:] in ")）]" else text).strip(EDGE_MARKS) for text in texts]
    return RawNames(names, list(map(_own_href, marked, names)))


def _own_href(marked: str, name: str) -> str:
    """A link on a word or two in the middle of a text is not about the whole."""
    if LINK not in marked:
        return ""
    label, href = first_link(marked)
    return href if 3 * len(label) > len(name) or name.startswith(label) else ""


def _counting(names: Sequence[str]) -> tuple[list[tuple[int | None, str]], list[int], int]:
    """Each name as its rank and the rest (3 and `Acme`), the ranks alone, and how often they step by one."""
    split: list[tuple[int | None, str]] = [
        (int(mark[1] or mark[2]), name[mark.end() :].strip()) if mark else (None, name)
        for name, mark in zip(names, map(_NUMBERING.match, names), strict=True)
    ]
    ranks = [rank for rank, _ in split if rank is not None]
    return split, ranks, sum(abs(after - before) == 1 for before, after in pairwise(ranks))


def without_ranks(names: Sequence[str]) -> Sequence[str]:
    """Drop the numbers of a list that counts its items. `1. FC Köln` among other clubs keeps its own."""
    if not _NUMBERED.match("\n".join(names[:6])):
        return names
    split, _, steps = _counting(names)
    return [name for _, name in split] if 2 * steps >= sum(map(bool, names)) else names


def without_seedings(names: Sequence[str]) -> Sequence[str]:
    """Cut `at #12 Iowa` to `Iowa` where several names open so. `#9 Dream` among other songs stays whole."""
    text, count = _SEEDING.subn("\n", "\n" + "\n".join(names))
    return text.split("\n")[1:] if count > 1 else names


def listicle_names(headings: RawNames) -> RawNames | None:
    """The entities in headings that are numbered or give awards, in step with the headings."""
    ranked, ranks, steps = _counting(headings.texts)
    are_amounts = 2 * sum(text[:1].islower() for _, text in ranked) > len(ranked)
    if steps and not are_amounts and 2 * steps >= len(ranks) and (1 in ranks or steps > 2):
        entries = [text if rank is not None and text[-1:] != "?" else "" for rank, text in ranked]
    else:
        entries = [text if _gives_award(text) else "" for text in headings.texts]
        if len(entries) - entries.count("") < 3:
            return None
    parted = [_VERDICT.split(entry) for entry in entries]
    # A colon in only a few of them is part of a title.
    is_habit = 2 * sum(len(parts) > 1 for parts in parted) > len(entries) - entries.count("")
    openings = Counter(parts[0] for parts in parted)
    names = [
        next((part for part in parts if openings[part] < 2 and not _AWARD.match(part)), parts[0]).strip()
        if is_habit or _gives_award(entry)
        else entry
        for entry, parts in zip(entries, parted, strict=True)
    ]
    return RawNames(names, headings.hrefs)


def _gives_award(heading: str) -> bool:
    parts = _VERDICT.split(heading)
    return len(parts) > 1 and any(map(_AWARD.match, parts))
