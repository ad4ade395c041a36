"""Take signatures, quantities, labels and counts off the names of one list, by what its items share."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

from suchlike.extraction.affixes import AMOUNT, EDGE_MARKS, OF, QUOTED, SECTION_NUMBER, TAG, UNSPACED
from suchlike.extraction.html.names import TALLY, is_worth_cutting, without_ranks
from suchlike.extraction.text import is_figure

_SAMPLE = 8
_LETTER = re.compile(r"[^\W\d_]")
_FEWEST_MEASURED = 3


class _Ending(NamedTuple):
    """It comes off where half of a list's items have it."""

    pattern: re.Pattern[str]
    """Matches a whole item; its first group is the name."""
    in_links: bool = True
    may_merge: bool = False
    """Items that differ only in it are one thing, as a function's overloads are."""


_NUMBER = r"\d[\d.,/~～–-]*+"
_WITH_UNIT = rf"{_NUMBER}(?: ?%|[a-zA-Z]{{1,2}}| [a-z]+\.?| [A-Z][lL]?| ?{UNSPACED}{{1,4}})"
_QUANTITY = rf"(?:[<>~≈×x]? ?{_WITH_UNIT}|[$€£¥]{_NUMBER})(?: ?[(（,，].*)?"
_VALUE = r"(?<![<>!=+*/|&^%-]) ?=(?!=).*| → .*"
_FEW_WORDS = r"[^ (（,，]{1,30}?(?: [^ (（,，]{1,30}?){0,4}?"
_SIGNATURE = _Ending(
    re.compile(r"((?:[\w.:*&<>\[\]$-]+ ){0,4}?[\w.:*&$~-]+)(?:\(| \([ )]| \(.*\) ?(?:→|->)).*"),
    may_merge=True,
)
_TALLY = _Ending(re.compile(f"([^:]+?){TALLY}"))
_VALUE_OR_QUANTITY = _Ending(
    re.compile(rf"({_FEW_WORDS})(?:{_VALUE}|(?:[:：]? |：|(?<={UNSPACED})){_QUANTITY})")
)
_DEFINITION = _Ending(re.compile(r"([^\W\d_][^:：(]{0,50}?) ?(?:: |：).*"), in_links=False)
# These are no part of a name, however few items have them.
_TAG = re.compile(rf"^{TAG}(?:(?<=[ 】])(?=[^\W\d_])|(?={UNSPACED}))")
_BULLET = re.compile(r"\n[^\w\x00-\xff]+ (?=[^\W\d_])")
_EMPTY_ENDING = re.compile(r"(?<=\w)(?:\(\)|=| = \d.*)$")
_GLUED_BRACKETS = re.compile(r"(?<=\w)(?:\([^()]*\))+$")
_QUOTED = re.compile(QUOTED)
# Quick looks, which spare most lists the patterns above.
_NUMBER_FIRST = re.compile(r"\n[#\d¼-¾⅓-⅞]")
_OPENING_QUOTE = re.compile("\n['‘`]")
_MAY_BE_SIGNATURE = re.compile(r"\((?:(?<=\S\()|[ )]|.*(?:→|->))")
_MAY_BE_TALLY = re.compile(r"[(（\[]\d")
_MAY_BE_VALUE = re.compile(rf"[=→%$€£¥].*|\d ?(?:[a-z]|[A-Z][lL]?\b|{UNSPACED}).*")

_LABEL = re.compile(r"([^:：(]{1,30})(?:: |：)(.+)")
_AMOUNT = re.compile(
    rf"(?!\d{{4}}(?! ?m?[gl]\b))(?:\d+ (?:[-–]|to|or) )?{AMOUNT}(?![\d¼-¾⅓-⅞])(?:\([^()]*\) )?(.+)"
)
_UNIT = re.compile(rf"([^\W\d]+)\.? ({OF})?(?!\()(.+)")
# A short list cannot show these by repeating them.
_MEASURES = re.compile(
    r"(?:[kmcd]?[gl]|oz|lb|tsp|tbsp?|[et]l|cup|(?:tea|table)spoon|ounce|pound|gram|lit(?:er|re)|pint|quart"
    r"|pinch|dash|clove|can|jar|slice|piece|stick|sprig|stalk|bunch|head|handful|pack(?:et|age)?)(?:e?s)?",
    re.IGNORECASE,
)
_PREPARATION = re.compile(r"(?: \(|, |，).*")
_SECTION_NUMBER = re.compile(SECTION_NUMBER)


may_lose_alone = re.compile(r"[\[【'‘`]|[^\w\x00-\xff]+ |.*(?:=|\S\([^()]*\)$)").match
"""Whether a name may be cut, whatever the others are."""
may_lose_with_others = re.compile(
    "|".join(
        [
            r"[#\d¼-¾⅓-⅞](?!\d{3} [^–—-]|\d{3}[–/-]\d)",
            _AMOUNT.pattern,
            # The look-aheads spare most names the patterns, which try every place to cut.
            rf"(?=[^:：]*+[:：])(?:{_LABEL.pattern}|{_DEFINITION.pattern.pattern}$)",
            rf"(?=.*[)）\]]$){_TALLY.pattern.pattern}$",
            rf"(?=[^(]*+\((?:(?<=\S\()|[ )]|.*(?:→|->))){_SIGNATURE.pattern.pattern}$",
            rf"(?=[^=→]*+[=→]|.\D*+\d.*?(?:[%a-zA-Z]|{UNSPACED})|.*[$€£¥]){_VALUE_OR_QUANTITY.pattern.pattern}$",
        ]
    )
).match
"""Whether it may be cut if many others are."""


def clean_names(
    texts: Sequence[str], are_linked: Sequence[bool], *, are_titles: bool, are_cells: bool
) -> Sequence[str]:
    """The names in step. Titles, as of cards and headings, lose only what no title holds."""
    everything = "\n{}\n".format("\n".join(texts))
    if not everything.isascii() and _BULLET.search(everything):
        texts = [_BULLET.sub("\n", f"\n{text}")[1:] for text in texts]
    if ("[" in everything or "【" in everything) and not are_titles:
        texts = [_TAG.sub("", text) for text in texts]
    sample = _sample(texts)
    glance = "\n" + "\n".join(sample)
    if numbered := len(_NUMBER_FIRST.findall(glance)):
        if 3 * numbered >= len(sample):
            texts = _without_section_numbers(texts if are_titles else _without_amounts(texts))
        texts = without_ranks(texts)
    if has_colon := ":" in glance or "：" in glance:
        texts = _without_labels(texts, are_linked)
    if 3 * len(_MAY_BE_SIGNATURE.findall(glance)) >= len(sample):
        texts = _without_signatures(texts, are_linked)
    if _MAY_BE_TALLY.search(glance):
        texts = _without(_TALLY, texts, are_linked)
    if not are_titles and 3 * len(_MAY_BE_VALUE.findall(glance)) >= len(sample):
        texts = _without(_VALUE_OR_QUANTITY, texts, are_linked)
    # A table has another column for what is said of a name.
    if has_colon and not (are_titles or are_cells):
        texts = _without(_DEFINITION, texts, are_linked)
    if "=" in everything or "()" in everything:
        texts = [_EMPTY_ENDING.sub("", text) for text in texts]
    if ")\n" in everything and not are_titles:
        pairs = zip(texts, are_linked, strict=True)
        texts = [
            _GLUED_BRACKETS.sub("", text) if text[-1:] == ")" and (not is_linked or "_" in text) else text
            for text, is_linked in pairs
        ]
    if _OPENING_QUOTE.search(everything):
        texts = [_QUOTED.sub(r"\1", text) for text in texts]
    return texts


def _sample(texts: Sequence[str]) -> list[str]:
    return list(filter(None, texts[:: len(texts) // _SAMPLE + 1]))


def _is_usual(pattern: re.Pattern[str], sample: list[str]) -> bool:
    """A quick look, which errs on the side of yes."""
    return 3 * sum(map(bool, map(pattern.match, sample))) >= len(sample) > 0


def _if_shared(texts: Sequence[str], shorter: list[str], *, may_merge: bool = False) -> Sequence[str]:
    """`shorter`, if half of the items are cut in it and they can still be told apart."""
    cut = {text: short for text, short in zip(texts, shorter, strict=True) if text != short}
    distinct = len(set(texts) - {""})
    after = distinct if may_merge else len(set(shorter) - {""})
    return shorter if cut and is_worth_cutting(len(cut), distinct, after) else texts


def _without(ending: _Ending, texts: Sequence[str], are_linked: Sequence[bool]) -> Sequence[str]:
    if not _is_usual(ending.pattern, _sample(texts)):
        return texts
    shorter = [
        match[1].strip(EDGE_MARKS)
        if (ending.in_links or not is_linked)
        and (match := ending.pattern.fullmatch(text))
        and _LETTER.search(match[1])
        else text
        for text, is_linked in zip(texts, are_linked, strict=True)
    ]
    return _if_shared(texts, shorter, may_merge=ending.may_merge)


def _without_signatures(texts: Sequence[str], are_linked: Sequence[bool]) -> Sequence[str]:
    shorter = _without(_SIGNATURE, texts, are_linked)
    if shorter is texts:
        return texts
    # Words before a function's name are its type if they recur, as `int` and `const char` do.
    parted = [short.rpartition(" ") for text, short in zip(texts, shorter, strict=True) if text != short]
    types = Counter(before for before, _, _ in set(parted) if before)
    is_code = any("_" in name or "*" in name for _, _, name in parted) or any("()" in text for text in texts)
    if not (is_code or any(count > 1 and before.islower() for before, count in types.items())):
        return shorter
    return [
        short.rpartition(" ")[2].lstrip("*&") if text != short else text
        for text, short in zip(texts, shorter, strict=True)
    ]


def _without_labels(texts: Sequence[str], are_linked: Sequence[bool]) -> Sequence[str]:
    """`name: Abuja`, where the label recurs. `Star Trek: Voyager` is a title by its capitals or its link."""
    matches = [
        match
        if match and (match[1].islower() or not (is_linked or (" " in match[1] and match[1].istitle())))
        else None
        for match, is_linked in zip(map(_LABEL.match, texts), are_linked, strict=True)
    ]
    labels = [match[1] for match in matches if match]
    if 2 * len(set(labels)) > len(labels):
        return texts
    shorter = [match[2] if match else text for match, text in zip(matches, texts, strict=True)]
    return _if_shared(texts, shorter, may_merge=True)


def _without_amounts(texts: Sequence[str]) -> Sequence[str]:
    """`2 cloves garlic, minced`. Unlike `12 Angry Men`, most go on in lower case or with a unit."""
    if not _is_usual(_AMOUNT, _sample(texts)):
        return texts
    rests = [match[1] if (match := _AMOUNT.match(text)) and not is_figure(text) else "" for text in texts]
    measured = sum(rest[:1].islower() or bool(_MEASURES.fullmatch(rest.partition(" ")[0])) for rest in rests)
    if 3 * measured < len(rests) - rests.count(""):
        return texts
    units = list(map(_UNIT.match, rests))
    things = defaultdict(set)
    for unit in filter(None, units):
        things[unit[1]].add(unit[3])
    shorter = [
        unit[3]
        if unit and (unit[2] or _MEASURES.fullmatch(unit[1]) or len(things[unit[1]]) >= _FEWEST_MEASURED)
        else rest or text
        for text, rest, unit in zip(texts, rests, units, strict=True)
    ]
    if _if_shared(texts, shorter) is texts:
        return texts
    return [_PREPARATION.sub("", short) for short in shorter]


def _without_section_numbers(texts: Sequence[str]) -> Sequence[str]:
    """`6.1. Options`, where the numbers count on. `1.6 TDI` and `2.0 TSI` do not."""
    if not _is_usual(_SECTION_NUMBER, _sample(texts)):
        return texts
    marks = list(map(_SECTION_NUMBER.match, texts))
    lasts = [int(mark[0].strip(". ").rpartition(".")[2][:9]) for mark in marks if mark]
    if 2 * sum(after in (1, before + 1) for before, after in pairwise(lasts)) < len(lasts):
        return texts
    return [text[mark.end() :] if mark else text for text, mark in zip(texts, marks, strict=True)]
