"""Version control sees a conflict wherever two branches change neighbouring lines. Most are none."""

from collections.abc import Callable, Iterable, Iterator

_OURS, _BASE, _THEIRS, _END = "<<<<<<<", "|||||||", "=======", ">>>>>>>"

Line = tuple[int, str]
Clash = Callable[[Iterable[str], Iterable[str]], bool]


def without_conflicts(lines: Iterator[Line], clash: Clash) -> Iterator[Line]:
    """Numbered lines, with both sides' work in the place of each conflict. One in doubt keeps its marker."""
    for number, line in lines:
        merged = _merged(lines, clash) if line.startswith(_OURS) else None
        yield from [(number, line)] if merged is None else merged


def _merged(lines: Iterator[Line], clash: Clash) -> list[Line] | None:
    sides: dict[str, dict[str, int]] = {_OURS: {}}
    side = sides[_OURS]
    for number, line in lines:
        if line.startswith(_END):
            break
        if line.startswith((_BASE, _THEIRS)):
            side = sides.setdefault(line[: len(_BASE)], {})
        else:
            # Of an update that a side repeats, the last counts.
            side.pop(line.strip(), None)
            side[line.strip()] = number
    ours, base, theirs = (sides.get(mark, {}) for mark in (_OURS, _BASE, _THEIRS))
    # An empty side has removed something, and only the base could tell what.
    if _BASE not in sides and not (ours and theirs):
        return None
    if clash(ours, theirs):
        return None
    gone = base.keys() - (ours.keys() & theirs.keys())
    return [(number, line) for line, number in (ours | theirs).items() if line not in gone]
