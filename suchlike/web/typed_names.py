"""The names in what a user types or pastes into a box."""

import re
from collections.abc import Callable, Sequence

from suchlike.dictionary.entries import Entry
from suchlike.dictionary.lookup import Lookup
from suchlike.expansion.graphs.iris import is_iri
from suchlike.web.schemas import TypedName

_SEPARATORS = ",;，、；"
# No comma parts a name within quotes or brackets, between digits, or before the likes of "Inc."
_PART = re.compile(
    rf"""(?:\s*["“][^"”]*["”]|\([^()]*\)|(?<=\d),(?=\d)|,\s*(?:Inc|Ltd|LLC|Jr|Sr)\b|[^{_SEPARATORS}])+"""
)
_BULLET = re.compile(r"^(?:[-*•–]|\d+[.)])\s+")
_QUOTED = re.compile(r"""["“](.*)["”]|'(.*)'""")
_MOST_PARTS_OF_A_NAME = 4
_MOST_SPELT = 20


def typed_names(lines: Sequence[str], lookup: Lookup) -> list[TypedName]:
    def is_known(name: str) -> bool:
        return lookup.term(Entry(name, iri=name if is_iri(name) else None)) is not None

    names = names_in(lines, is_known)
    typed = {name: TypedName(name=name, is_known=is_known(name), suggestions=()) for name in names}
    unknown = tuple(name for name in names if not typed[name].is_known)
    # As a seed, a name may still be found in another form.
    for name, seed in zip(unknown, lookup.seeds(unknown[:_MOST_SPELT]), strict=False):
        is_missing = seed.status == "missing"
        typed[name] = TypedName(
            name=name, is_known=not is_missing, suggestions=seed.suggestions if is_missing else ()
        )
    return list(typed.values())


def names_in(lines: Sequence[str], is_known: Callable[[str], bool]) -> list[str]:
    """Commas part names, unless the library knows a name with its comma, such as "Washington, D.C."

    In a column, a line is one name unless the library knows each of its parts.
    """
    lines = [text for line in lines if (text := line.strip().strip(_SEPARATORS).strip())]
    names = []
    for line in lines:
        whole = _BULLET.sub("", line) if len(lines) > 1 else line
        parts = _parts(whole, is_known)
        is_one = len(lines) > 1 and len(parts) > 1 and not all(map(is_known, parts))
        names += [_bare(whole)] if is_one else parts
    return list(dict.fromkeys(filter(None, names)))


def _parts(line: str, is_known: Callable[[str], bool]) -> list[str]:
    if "://" in line:
        return [_bare(part) for part in re.split(rf"[{_SEPARATORS}]\s+", line)]
    spans, names = [part.span() for part in _PART.finditer(line) if part[0].strip()], []
    while spans:
        runs = [_bare(line[spans[0][0] : end]) for _, end in spans[:_MOST_PARTS_OF_A_NAME]]
        last = next((place for place in range(len(runs) - 1, 0, -1) if is_known(runs[place])), 0)
        names.append(runs[last])
        del spans[: last + 1]
    return list(filter(None, names))


def _bare(text: str) -> str:
    quoted = _QUOTED.fullmatch(text := text.strip())
    return (quoted[1] or quoted[2] or "").strip() if quoted else text
