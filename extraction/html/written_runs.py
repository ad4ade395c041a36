"""Runs of names, told by their punctuation: `Oslo, Bern and Rome`, `Oslo · Bern`, `北京、上海`."""

import re
from collections.abc import Iterator

from suchlike.extraction.html.names import OUTSIDE_BRACKETS, without_remark

AND = "and|or|und|oder|et|ou|y|e|en|och|og|i|ve|и|или|και"
_BULLET = re.compile(rf"(?: [·|] |•|・|(?<=[^\x00-\u2e7f])\|){OUTSIDE_BRACKETS}")
_COMMA = re.compile(f", {OUTSIDE_BRACKETS}")
_SPACE_IN_NAME = re.compile(r" (?!\d)")
_CAPTION = re.compile(r"^[^:,.]{1,30}: ")
_BRACKETS = re.compile(r" \([^()]*\)")
_CLAUSE_END = re.compile(r":|\w{4}[.;!?] ")
_LAST = re.compile(rf"(?:^| )(?:{AND}|&) (?:the )?")

# In a sentence only capitals show where the first name starts and the last one ends.
_CAPITAL = "[{}]".format("".join(filter(str.isupper, map(chr, range(0x530)))))
_WORD = rf"(?:{_CAPITAL}(?:[a-z]?\.)(?:{_CAPITAL}\.)*|{_CAPITAL}[\w'’+#&-]*+)"
_NAME = rf"{_WORD}(?: (?:(?:&|of|de|da|do|del|la|van|von|der) )?{_WORD}){{0,5}}+"
_RUN_TAIL = re.compile(rf", (?:the )?({_NAME}(?:, (?:the )?{_NAME})*+)(?:,? (?:{AND}) (?:the )?({_NAME}))?")
_OPENING_WORD = re.compile(
    r"^(?:the|The|See|Visit|In|At|On|For|From|To|With|Both|Only|Like|Among|But|And|Also) "
)
_RUN_HEAD = re.compile(rf"(?<![\w-]){_NAME}$")
_LEAD_IN = re.compile(rf"\b(?:[Tt]he|[Ll][eoa]s|[OoAa]s) {_CAPITAL}\w+[^\Wsu]s( (?:of|de|do|da) )")

_IDEOGRAPHIC_CLAUSE = re.compile(r"[^，。；：！？,;:\s（）()]+")
_IDEOGRAPHIC_AND = re.compile(r"以及|[和与與及]|等.*|など.*")
_LONGEST = 40


def written_runs(line: str) -> Iterator[list[str]]:
    """Each run of three or more names."""
    return filter(_are_whole, _runs(line))


def _are_whole(names: list[str]) -> bool:
    """Not so the parts of code, or of `Umwelt-, Klima- und Verkehrspolitik`."""
    return len(names) >= 3 and not any(
        name.count("(") != name.count(")") or (name[-1:] == "-" and name[-2:-1].islower()) for name in names
    )


def _runs(line: str) -> Iterator[list[str]]:
    if "、" in line:
        yield from _ideographic_runs(line)
    elif ("·" in line or "•" in line or "|" in line or "・" in line) and _BULLET.search(line):
        names = [without_remark(piece) for piece in _BULLET.split(line)]
        names[0] = names[0].rpartition(": ")[2]
        yield [name for name in names if 0 < len(name) <= _LONGEST]
    elif "," in line:
        line = _BRACKETS.sub("", line) if "(" in line else line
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
