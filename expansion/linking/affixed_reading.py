"""A reading that no set of the seeds gives: `git-commit` and its kind, for `commit merge rebase`."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from suchlike.expansion.graphs.adjacency import Array
from suchlike.expansion.graphs.list_graph import ListGraph
from suchlike.expansion.graphs.set_keys import key_text, lists_with_key
from suchlike.expansion.graphs.vocabulary import MISSING
from suchlike.expansion.linking.affixes import shared_affix
from suchlike.expansion.names import name_keys
from suchlike.expansion.ranker import Entity, Insight, Query, Ranker, Ranking, Reading

_EXAMPLES = 3


def with_affixed_reading(lists: ListGraph | None, seeds: Array, ranker: Ranker, ranking: Ranking) -> Insight:
    """The ranking's insight, with that reading if there is one."""
    insight = ranking.insight()
    if lists is None or MISSING in seeds or (affix := shared_affix(lists, lists.names(seeds))) is None:
        return insight
    longer = lists.find(affix.around(lists.names(seeds)))
    rival = ranker.rank(Query(tuple(map(Entity, longer.tolist())), ()))
    added, own = _leading(lists, rival, longer), insight.readings or _leading(lists, ranking, ranking.listed)
    if not (added and own) or added[0].key in {reading.key for reading in own}:
        return insight
    # The seeds as they were typed gave the answer, so their reading stays the first.
    chance = min(affix.chance, own[0].probability / (1 + own[0].probability))
    first, *others = (replace(reading, probability=reading.probability * (1 - chance)) for reading in own)
    others.append(replace(added[0], probability=chance))
    return replace(insight, readings=(first, *sorted(others, key=lambda reading: -reading.probability)))


def is_affixed_reading(lists: ListGraph, seeds: Sequence[str], key: str) -> bool:
    """Whether the key's list holds the seeds only with an affix."""
    if not len(meant := lists_with_key(lists, key)[:1]):
        return False
    members, keys = lists.members.take(meant, "entity")[1], name_keys(seeds)
    if np.isin(lists.find(keys), members).all() or (affix := shared_affix(lists, seeds)) is None:
        return False
    return bool(np.isin(lists.find(affix.around(seeds)), members).all())


def _leading(lists: ListGraph, ranking: Ranking, examples: Array) -> tuple[Reading, ...]:
    """The likeliest list as a reading, or none."""
    sets = ranking.sets() if ranking.sets else None
    if sets is None or not len(meant := lists_with_key(lists, key := key_text(sets.keys[sets.say.argmax()]))):
        return ()
    names = tuple(lists.names(examples[examples != MISSING][:_EXAMPLES]))
    label = ranking.insight().label or sets.label(int(sets.say.argmax()))
    return (Reading(key, label, 1, int(lists.members.lengths(meant)[0]), names),)
