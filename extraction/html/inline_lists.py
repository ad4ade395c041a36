"""Lists inside one piece of text: `Oslo, Bern and Rome`, `Oslo · Bern`, `北京、上海`, or one name a line."""

import re
from collections.abc import Iterator

from selectolax.lexbor import LexborNode

from suchlike.extraction.html.marked_text import BREAK, LINK, lines
from suchlike.extraction.html.names import OUTSIDE_BRACKETS, read_names, without_remark
from suchlike.extraction.html.raw_list import Placement, RawList, RawNames
from suchlike.extraction.text import tidy

_AND = "and|or|und|oder|et|ou|y|e|en|och|og|i|ve|и|или|και"
SHORTEST_RUN = len("北京、上海、广州")
MARKS_OF_THREE_LINKS = 9
_SEPARATOR = re.compile("[,·•|・、]")
# A pattern that opens with one set of characters is searched for twice as fast as one with branches.
MAY_HOLD_RUN = re.compile(rf"[,·•|/・、，،](?:(?<!,)|\s[^,]{{1,60}}(?:,|\s(?:{_AND})\s))")

# What may stand between two linked names: a remark, a separator, a conjunction, an article and quotes.
_GAP = re.compile(
    r"[\s\"”]*+(?:\([^()]*\)\s*)?(?:[,;·•|/、，،・]\s*)?"
    rf"(?:(?:{_AND}|&|as well as|和|与|及|と|و)\s*)?(?:the\s+)?[\"“]?"
)
_BULLET = re.compile(rf"(?: [·|] |•|・|(?<=[^\x00-\u2e7f])\|){OUTSIDE_BRACKETS}")
_COMMA = re.compile(f", {OUTSIDE_BRACKETS}")
_SPACE_IN_NAME = re.compile(r" (?!\d)")
_CAPTION = re.compile(r"^[^:,.]{1,30}: ")
_BRACKETS = re.compile(r" \([^()]*\)")
_CLAUSE_END = re.compile(r":|\w{4}[.;!?] ")
_LAST = re.compile(rf"(?:^| )(?:{_AND}|&) (?:the )?")

# In a sentence only capitals show where the first name starts and the last one ends.
_CAPITAL = "[{}]".format("".join(filter(str.isupper, map(chr, range(0x530)))))
_WORD = rf"(?:{_CAPITAL}(?:[a-z]?\.)(?:{_CAPITAL}\.)*|{_CAPITAL}[\w'’+#&-]*+)"
_NAME = rf"{_WORD}(?: (?:(?:&|of|de|da|do|del|la|van|von|der) )?{_WORD}){{0,5}}+"
_RUN_TAIL = re.compile(rf", (?:the )?({_NAME}(?:, (?:the )?{_NAME})*+)(?:,? (?:{_AND}) (?:the )?({_NAME}))?")
_OPENING_WORD = re.compile(
    r"^(?:the|The|See|Visit|In|At|On|For|From|To|With|Both|Only|Like|Among|But|And|Also) "
)
_RUN_HEAD = re.compile(rf"(?<![\w-]){_NAME}$")
_LEAD_IN = re.compile(rf"\b(?:[Tt]he|[Ll][eoa]s|[OoAa]s) {_CAPITAL}\w+[^\Wsu]s( (?:of|de|do|da) )")

_IDEOGRAPHIC_CLAUSE = re.compile(r"[^，。；：！？,;:\s（）()]+")
_IDEOGRAPHIC_AND = re.compile(r"以及|[和与與及]|等.*|など.*")
_LONGEST = 40

_LONGEST_LINE = 50


def runs(marked: str) -> Iterator[RawNames]:
    """Each run of three or more names in a text."""
    if marked.count(LINK) < MARKS_OF_THREE_LINKS and not _SEPARATOR.search(marked):
        return
    parts = marked.split(LINK)
    labels, hrefs = parts[1::3], parts[2::3]
    linked = list(_linked_runs(parts[::3], labels, hrefs)) if len(labels) >= 3 else []
    del parts[2::3]
    for line in filter(_SEPARATOR.search, "".join(parts).split(BREAK)):
        for names in _written_runs(line):
            # Links mark where names end better than capitals do, but some names may have no link.
            if _are_whole(names) and not any(
                len(run.texts) >= len(names) and names[1] in run.texts for run in linked
            ):
                linked = [run for run in linked if not set(run.texts) <= set(names)]
                href_of = dict(zip(labels, hrefs, strict=True))
                yield RawNames(names, [href_of.get(name, "") for name in names])
    yield from linked


def _are_whole(names: list[str]) -> bool:
    """Not so the parts of code, or of `Umwelt-, Klima- und Verkehrspolitik`."""
    return len(names) >= 3 and not any(
        name.count("(") != name.count(")") or (name[-1:] == "-" and name[-2:-1].islower()) for name in names
    )


def _linked_runs(gaps: list[str], labels: list[str], hrefs: list[str]) -> Iterator[RawNames]:
    run: list[tuple[str, str]] = []
    gap = ""
    for before, label, href in zip(gaps, labels, hrefs, strict=False):
        gap += before
        if not label or (len(gap) < 40 and "(" in gap and ")" not in gap):
            continue  # An icon, or a link in a remark on the last name.
        if gap != ", " and (len(gap) > 60 or BREAK in gap or not _GAP.fullmatch(gap)):
            if len(run) >= 3:
                yield _tidied(run)
            run = []
        run.append((label, href))
        gap = ""
    if len(run) >= 3:
        yield _tidied(run)


def _tidied(run: list[tuple[str, str]]) -> RawNames:
    return RawNames([tidy(label) for label, _ in run], [href for _, href in run])


def _written_runs(line: str) -> Iterator[list[str]]:
    if "、" in line:
        yield from _ideographic_runs(line)
    elif ("·" in line or "•" in line or "|" in line or "・" in line) and _BULLET.search(line):
        names = [without_remark(tidy(piece)) for piece in _BULLET.split(line)]
        names[0] = names[0].rpartition(": ")[2]
        yield [name for name in names if 0 < len(name) <= _LONGEST]
    elif "," in line:
        line = tidy(_BRACKETS.sub("", line) if "(" in line else line)
        if pieces := _bare_run(line):
            last = _LAST.split(pieces.pop().rstrip("."), maxsplit=1)
            yield [piece for piece in pieces + last if piece]
        else:
            yield from _sentence_runs(line)


def _bare_run(line: str) -> list[str]:
    """The pieces of a line that holds nothing but names, perhaps after a caption."""
    commas = line.count(", ")
    if commas < 2 or line.count(" ") > 6 * commas:
        return []
    line = _CAPTION.sub("", line)
    pieces = _COMMA.split(line)
    return (
        pieces
        if len(pieces) > 2 and len(_SPACE_IN_NAME.findall(line)) <= 3 * commas and _is_all_names(pieces)
        else []
    )


def _is_all_names(pieces: list[str]) -> bool:
    """No sentence leads up to the first piece, and no clause stands among the rest."""
    first = pieces[0].partition("(")[0]
    opens_with_name = (" " not in first or first.istitle()) and not _OPENING_WORD.match(first)
    return opens_with_name and all(
        len(piece) <= _LONGEST and not _CLAUSE_END.search(piece) for piece in pieces
    )


def _sentence_runs(line: str) -> Iterator[list[str]]:
    for tail in _RUN_TAIL.finditer(line):
        middle, last = tail.groups()
        if last or middle.count(",") >= 2:
            head = _RUN_HEAD.search(line, max(0, tail.start() - _LONGEST), tail.start())
            others = [*middle.split(", "), last or ""]
            names = [_without_lead_in(head, others) if head else "", *others]
            yield [_OPENING_WORD.sub("", name) for name in names if name]


def _without_lead_in(head: re.Match[str], others: list[str]) -> str:
    """`the States of Ohio, Texas and Iowa` are all states: a plural after an article covers the whole run."""
    lead_in = _LEAD_IN.search(head.string, max(0, head.start() - len(" the ")), head.end())
    if not lead_in or any(lead_in[1] in name for name in others):
        return head[0]
    return head.string[lead_in.end() : head.end()]


def _ideographic_runs(line: str) -> Iterator[list[str]]:
    """Without spaces or capitals, an end piece counts only if it is about as long as the others."""
    for clause in _IDEOGRAPHIC_CLAUSE.findall(line):
        first, *others = clause.split("、")
        if others:
            others[-1:] = filter(None, _IDEOGRAPHIC_AND.split(others[-1]))
        if len(others) >= 2:
            longest = min(max(map(len, others[:-1])) + 2, 12)
            yield [name for name in (first, *others) if 0 < len(name) <= longest]


def run_lists(node: LexborNode, marked: str, place: Placement) -> Iterator[RawList]:
    for names in runs(marked):
        yield RawList(names, "inline", place.below("run"), node, 0.7, column=place.label)


def line_list(node: LexborNode, marked: str, place: Placement, fewest: int = 3) -> Iterator[RawList]:
    """A text that is set one name a line, unlike an address or a poem."""
    shown = lines(marked)
    if len(shown) < fewest:
        return
    names = read_names(shown)
    fit = sum(len(name) <= _LONGEST_LINE and ": " not in name for name in names.texts)
    if fit >= 0.8 * len(shown) or "" not in names.hrefs:
        yield RawList(names, "inline", place.below("lines"), node, 0.75, column=place.label, fewest=fewest)
