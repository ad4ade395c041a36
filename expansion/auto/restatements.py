"""Candidates that only say another member again, as a manual's index and synopses do.

This holds only among identifiers. "Ohio State" is not Ohio, but `kill -l` is `kill`.
"""

import re
from collections.abc import Sequence

import numpy as np

from suchlike.expansion.auto.incidence import Incidence
from suchlike.expansion.graphs.adjacency import Array
from suchlike.expansion.graphs.vocabulary import MISSING
from suchlike.expansion.names import is_identifier

_FIRST_WORD = re.compile(r"(\S+?),? ")
# Options, placeholders, alternatives and an index's subentries.
_SYNTAX = re.compile(r"[][<>{}|=,:/_…]|\.\.| [-+$%]")
_SEPARATOR = re.compile(r"(?<=[^\W_])[-_ ](?=[^\W_])")
# A form is a habit if ten names and a fifth of all have it. Negation must go with most plain names.
_FEWEST_FORMS, _MOST_FORMS, _HABIT = 10, 5, 0.6


def restated(incidence: Incidence, candidates: Array) -> Array:
    """Those of some candidates, likeliest first, that restate a known member or one another."""
    lists, given, ids = incidence.library.lists, incidence.given, incidence.columns.ids
    seeds = ids["lists"][given.seeds].tolist()
    if lists is None or MISSING in seeds or not all(is_identifier(lists.name(seed)) for seed in seeds):
        return candidates[:0]
    columns = np.append(np.arange(given.member_count), given.decided + candidates)
    # A name with a node of its own is a thing of its own.
    columns = columns[(ids["lists"][columns] != MISSING) & (ids["graph"][columns] == MISSING)]
    names, known = lists.keys.texts(ids["lists"][columns]), int(np.sum(columns < given.decided))
    places = restatements(names, known) if known else []
    found: Array = columns[places] - given.decided
    return found


def restatements(names: Sequence[str], known: int) -> list[int]:
    """Positions in `names`. The first `known` are members, and a kind of which one is a member is wanted."""
    squeezed = [_SEPARATOR.sub("", name) for name in names]
    kinds = (_synopses(names), _respellings(squeezed), _negations(squeezed))
    return sorted({place for kind in kinds if kind and min(kind) >= known for place in kind})


def _synopses(names: Sequence[str]) -> list[int]:
    """`kill -l`. Plain words, as in `source file`, count only where most such names show syntax."""
    present, words = set(names), enumerate(map(_FIRST_WORD.match, names))
    tails = {place: word.string[word.end(1) :] for place, word in words if word and word[1] in present}
    with_syntax = [place for place, tail in tails.items() if _SYNTAX.search(tail)]
    return list(tails) if 2 * len(with_syntax) > len(tails) else with_syntax


def _respellings(squeezed: Sequence[str]) -> list[int]:
    """`AUTOCD` after `AUTO_CD`."""
    firsts: dict[str, int] = {}
    later = [place for place, letters in enumerate(squeezed) if firsts.setdefault(letters, place) != place]
    return later if len(later) >= max(_FEWEST_FORMS, len(squeezed) / _MOST_FORMS) else []


def _negations(squeezed: Sequence[str]) -> list[int]:
    """`NO_AUTO_CD`, where most names come so too. Other affixes make other things: `asin`, `readSync`."""
    present = set(squeezed)
    negated = [place for place, name in enumerate(squeezed) if name[:2] == "no" and name[2:] in present]
    plain = len(present - {squeezed[place] for place in negated})
    return negated if len(negated) >= max(_FEWEST_FORMS, _HABIT * plain) else []
