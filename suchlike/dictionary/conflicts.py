"""Unless told to join them, git sees a conflict wherever two branches change neighbouring lines."""

from collections.abc import Callable, Iterator

_OURS, _BASE, _THEIRS, _END = "<<<<<<<", "|||||||", "=======", ">>>>>>>"

Line = tuple[int, str]


def without_conflicts(lines: Iterator[Line], whole_base: Callable[[], set[str]]) -> Iterator[Line]:
    """Numbered lines, with both sides' work in the place of each conflict. One in doubt keeps its marker.

    `whole_base` gives the lines that both sides started from, for markers that do not show them.
    """
    for number, line in lines:
        merged = _merged(lines, whole_base) if line.startswith(_OURS) else None
        yield from [(number, line)] if merged is None else merged


def _merged(lines: Iterator[Line], whole_base: Callable[[], set[str]]) -> list[Line] | None:
    sides: dict[str, dict[str, int]] = {_OURS: {}}
    side = sides[_OURS]
    for number, line in lines:
        if line.startswith(_END):
            break
        if line.startswith((_BASE, _THEIRS)):
            side = sides.setdefault(line[: len(_BASE)], {})
        else:
            side[line.strip()] = number
    ours, theirs = sides[_OURS], sides.get(_THEIRS, {})
    base = sides[_BASE] if _BASE in sides else whole_base() or None
    # Only the base tells a line that one side added from one that the other deleted.
    if base is None:
        return None
    either, both = ours | theirs, ours.keys() & theirs.keys()
    # With no lineage, the later of two updates would win unseen.
    if any(line.startswith('{"update"') and '"lineage"' not in line for line in either):
        return None
    return [(number, line) for line, number in either.items() if line in both or line not in base]
