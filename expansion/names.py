"""The key under which spellings of one name meet."""

import re
from collections.abc import Iterable
from itertools import chain
from unicodedata import normalize

_ZERO_WIDTH_BREAKS = dict.fromkeys([0xAD, 0x200B])
# First and last code points.
_IGNORED = (
    (0xAD, 0xAD),  # soft hyphen
    (0x307, 0x307),  # the dot that lowering İ leaves behind
    (0x34F, 0x34F),  # grapheme joiner
    (0x591, 0x5BD),  # Hebrew accents and vowel points
    (0x5BF, 0x5BF),
    (0x5C1, 0x5C2),
    (0x5C7, 0x5C7),
    (0x61C, 0x61C),  # Arabic direction mark
    (0x640, 0x640),  # tatweel
    (0x64B, 0x655),  # Arabic vowel marks, shadda and hamza
    (0x670, 0x670),
    (0x180E, 0x180E),
    (0x200B, 0x200F),  # zero-width space and joiners, direction marks
    (0x202A, 0x202E),
    (0x2060, 0x2069),
    (0xFE00, 0xFE0F),  # variation selectors
    (0xFEFF, 0xFEFF),
    (0xE0100, 0xE01EF),
)
# Letters, and what another keyboard, another case or a plainer hand makes of each.
_ALIKE = (
    ("’‘ʼ‐", "'''-"),
    ("İıŞşŢţ", "iișșțț"),
    ("ΆάΈέΉήΊίΌόΎύΏώΐΰ", "ααεεηηιιοουυωωϊϋ"),
    ("Ёё", "ее"),
    ("یىک", "ييك"),
    ("أإآٱ", "اااا"),
    ("ةۀ", "هه"),
    ("٠١٢٣٤٥٦٧٨٩", "0123456789"),
    ("۰۱۲۳۴۵۶۷۸۹", "0123456789"),
)
_FOLDED = {
    **{chr(point): "" for first, last in _IGNORED for point in range(first, last + 1)},
    **dict(chain.from_iterable(zip(*pair, strict=True) for pair in _ALIKE)),
}
_FOLDABLE = re.compile(
    "[{}]".format(
        "".join(f"{chr(first)}-{chr(last)}" for first, last in _IGNORED)
        + "".join(letters for letters, _ in _ALIKE)
    )
)


def name_key(name: str) -> str:
    """Fold width, case, spaces, invisible marks and optional spellings. Others stay: `C++` is not `C#`."""
    if not name.isascii():
        name = normalize("NFKC", name)
        # A name that is nothing but a mark is still a name.
        name = _FOLDABLE.sub(_folded, name).strip() or name.translate(_ZERO_WIDTH_BREAKS)
    return " ".join(name.casefold().split())


def _folded(character: re.Match[str]) -> str:
    return _FOLDED[character[0]]


def name_keys(names: Iterable[str]) -> list[str]:
    return list(map(name_key, names))


def is_identifier(name: str) -> bool:
    """Whether it may be a command, an option or the like: one word in ASCII, and no proper noun."""
    return name.isascii() and " " not in name and not (name.isalpha() and name.istitle())


def distinct_names(names: Iterable[str]) -> list[str]:
    """The first spelling of each name."""
    spellings: dict[str, str] = {}
    for name in names:
        spellings.setdefault(name_key(name), name)
    return list(spellings.values())
