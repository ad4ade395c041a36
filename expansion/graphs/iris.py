"""What an IRI says of its thing when no label does."""

import re
from functools import lru_cache
from urllib.parse import unquote

from suchlike.expansion.names import name_key

# A scheme alone is not enough: `Mission:_Impossible` is a bare name.
_IRI = re.compile(r"[A-Za-z][A-Za-z0-9+.-]*://|(?:urn|mailto|tag|doi|info|did|geo|tel):")
_YAGO_ESCAPE = re.compile(r"_u((?!D[89A-F])[0-9A-F]{4})_")
_YAGO_CLASS = re.compile(r"^wordnet (.+) \d{9}$|^wikicat(?:egory)? (.+)$|^(\D+)\d{9}$")
# A numbered id, a Freebase id, or a long run of letters and digits.
_OPAQUE = re.compile(r"[A-Za-z]*[-:.]?\d+$|/?[mg][./]\d|(?:.* )?(?=[\w-]{16})[^\s\d]*\d")
_NAMED_BY_TITLE = re.compile(r"https?://(?:[\w-]+\.)*(?:dbpedia|wikipedia|yago-knowledge)\.org/")
# A digit, a file's suffix, a path or query, capitals alone, or case that changes at random.
_MAYBE_A_CODE = re.compile(r"\d|\.[a-z]+$|[/?=]|^[A-Z\W]*$|[a-z][A-Z]+[a-z]?[A-Z]")
_WORD_START = re.compile(r"(?<=[a-z])(?=[A-Z])")
_REMEMBERED = 30_000
_SELF_FRAGMENTS = frozenset({"", "me", "this", "id", "it", "i"})


def is_iri(term: str) -> bool:
    return _IRI.match(term) is not None


def name_from_term(term: str) -> str:
    """The name in an IRI or in a triple table's bare name. A blank node has none."""
    # Names taken from Wikipedia may hold a slash or a hash, as in `AC/DC`.
    _, from_wikipedia, name = term.partition("/resource/")
    if not from_wikipedia or not name:
        if term.startswith("_:"):
            return ""
        if not is_iri(term):
            return term.replace("_", " ").strip()
        path, _, name = term.partition("#")
        if name in _SELF_FRAGMENTS:
            name = path.rstrip("/").rpartition("/" if "/" in path else ":")[2]
    if "_u" in name:
        name = _YAGO_ESCAPE.sub(lambda escape: chr(int(escape[1], 16)), name)
    return (unquote(name) if "%" in name else name).replace("_", " ").strip()


# For queries: each answer in a review has much the same links and nodes read again.
title_of = lru_cache(_REMEMBERED)(name_from_term)


@lru_cache(_REMEMBERED)
def title_key(term: str) -> str:
    return name_key(title_of(term))


def is_opaque(name: str) -> bool:
    """Whether a name taken from an IRI is a mere code, such as `Q42` or `m.02kz`."""
    return not name or _OPAQUE.match(name) is not None


def evident_name(term: str) -> str:
    """`name_from_term`, but empty wherever that might be an identifier, such as `4011882-4` or `DEU`."""
    name = name_from_term(term)
    if not is_iri(term) or _NAMED_BY_TITLE.match(term):
        return "" if is_opaque(name) else name
    return "" if _MAYBE_A_CODE.search(name) else name


def without_qualifier(name: str) -> str:
    """`Georgia` for `Georgia (U.S. state)`, `Austin` for `Austin, Texas`; empty if there is no qualifier."""
    if name.endswith(")"):
        return name.rpartition(" (")[0]
    return name.partition(", ")[0] if ", " in name else ""


def class_words(name: str) -> str:
    """Drops YAGO's marks, as in `wordnet actor 109765278` and `Actor109765278`."""
    return _YAGO_CLASS.sub(r"\1\2\3", name)


def relation_words(name: str) -> str:
    """`acted in` for `actedIn`; the type and the property for Freebase's `people.person.profession`."""
    parts = re.split(r"[./]+", name.strip("/"))
    if len(parts) > 2:
        name = f"{parts[1]} {parts[-1]}"
    return " ".join(
        word.lower() if word[1:].islower() else word for word in _WORD_START.sub(" ", name).split()
    )
