"""Which graph node a name is, on evidence: a page's link, or kinship with the rest of its set.

Being the only namesake is no evidence. A name without any stays a plain name.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from suchlike.expansion.graphs.adjacency import Array
from suchlike.expansion.graphs.id_sets import among, distinct, pack, starts_run, sums_by, unpack
from suchlike.expansion.graphs.iris import class_words
from suchlike.expansion.graphs.knowledge_graph import KnowledgeGraph, closure
from suchlike.expansion.graphs.node_names import ALIAS
from suchlike.expansion.graphs.selection import lookup
from suchlike.expansion.graphs.vocabulary import MISSING
from suchlike.expansion.linking.kinship import Profiles
from suchlike.expansion.linking.surroundings import Surroundings, follow_links
from suchlike.expansion.names import name_keys

# Shares of a name's links: a hint, evidence for a node that bears the name, and evidence for any other.
_SOME_LINKS, _MANY_LINKS, _MOST_LINKS = 0.1, 0.3, 0.5
# Where a set's links lead to other names this many times as often as to the names' own, those are meant.
_OTHER_LEAD = 6
# A share of a set's mentions too small to say what kind it is.
_FEW_LINKS = 0.35
# Kinship is a mean cosine with the witnesses.
_LEAST_KINSHIP = 0.08
# Of the set's usual kinship: what a bearer of the whole name needs, and a qualified namesake.
_KIN_IF_WHOLE, _KIN_IF_QUALIFIED = 0.4, 0.9
# To be told from a namesake, a node must be this many times as kin, or have this many times its facts.
_KINSHIP_LEAD, _FAME_LEAD = 1.25, 4
# The share of a set that must be of one kind in the graph before kinship counts. Most of a league's clubs
# are called after towns, and many colours after albums; a name of several words has few namesakes.
_COVERAGE_IF_EPONYMS, _COVERAGE_IF_QUALIFIED, _COVERAGE_IF_ONE_WORD, _LEAST_COVERAGE = 0.88, 0.7, 0.5, 0.25
_MANY_EPONYMS = 0.3
# Fewer names than this can fill a class by chance.
_LEAST_CLASS = 4
_FAME_WEIGHT = 0.01


class JudgedNames(NamedTuple):
    """Those with a weight make up the set. The others are judged by it."""

    texts: Sequence[str]
    listed: Array
    settled: Array
    """The node of each name whose identity is not in question, as when an IRI was given; else `MISSING`."""
    weights: Array


class _Senses(NamedTuple):
    """One entry per pair of a name and a node that it may mean, sorted."""

    owners: Array
    nodes: Array
    whole: Array
    """Whether the node bears the name as it stands, and not with a qualifier."""
    settled: Array
    linked: Array
    """Whether its links are evidence enough."""
    hinted: Array
    """Whether it has some links at least."""
    denied: Array
    """Whether the name's links lead to something else."""


class _Kinship(NamedTuple):
    of_senses: Array
    usual: float
    """That of the witnesses with each other."""
    agreeing: Array
    """For each sense that is a witness and kin to the others, its share of the set."""


def identify(graph: KnowledgeGraph, around: Surroundings | None, names: JudgedNames) -> Array:
    """For each name its node, or `MISSING`."""
    senses, chosen = _senses(graph, around, names), np.full(len(names.texts), MISSING)
    if not len(senses.nodes):
        return chosen
    kinship = _kinship(graph, senses, names.weights, around is None)
    fame = graph.facts.lengths(senses.nodes) + 1
    is_one_word = np.array([" " not in text for text in names.texts])[senses.owners]
    needed = np.select(
        [~senses.whole, is_one_word], [_COVERAGE_IF_QUALIFIED, _COVERAGE_IF_ONE_WORD], _LEAST_COVERAGE
    )
    bar = np.where(senses.whole, _KIN_IF_WHOLE, _KIN_IF_QUALIFIED) * kinship.usual
    # A bearer that the links deny is no witness, but may be kin to what they lead to, as a club is.
    is_kin = (kinship.of_senses >= np.maximum(bar, _LEAST_KINSHIP)) & (senses.whole | ~senses.denied)
    is_kin &= _coverage(graph, around, names, senses, kinship.agreeing, is_one_word) >= needed
    is_kin &= _stands_out(senses, kinship.of_senses, fame)
    if around is None:
        is_kin |= _share_a_branch(graph, senses, names.weights)
    else:
        # A name that nothing lists with the set, such as a stray "Franklin", may be one that the graph lacks.
        is_kin &= senses.whole | (names.weights[senses.owners] > 0)
    # Each kind of evidence counts for more if the node bears the name: "Togo" also leads to its team.
    merit = np.average([senses.linked, is_kin], axis=0) * (2 + 2 * senses.whole + senses.hinted)
    merit += kinship.of_senses + _FAME_WEIGHT * np.log(fame)
    best = _best(graph, senses, merit, senses.linked | is_kin)
    chosen[senses.owners[best]] = senses.nodes[best]
    return np.where(names.settled == MISSING, chosen, names.settled)


def _coverage(
    graph: KnowledgeGraph,
    around: Surroundings | None,
    names: JudgedNames,
    senses: _Senses,
    agreeing: Array,
    is_one_word: Array,
) -> float:
    """How far the set is one kind of the graph's, from 0 to 1; zero if it may only be called after it."""
    is_vouched = senses.hinted | senses.settled
    if not agreeing @ (senses.whole | is_vouched):
        return 0
    nodes = distinct(senses.nodes[agreeing > 0])
    classes, counts = np.unique(graph.types.take(nodes, "node")[1], return_counts=True)
    common = (counts >= _LEAST_CLASS) & (2 * counts > len(nodes))
    # A small graph may know few of the set, yet nothing else of their class.
    share_of_class = min(counts[common] / graph.instances.lengths(classes[common]), default=0)
    coverage = max(float(agreeing.sum()), float(share_of_class))
    if around is None or coverage >= _COVERAGE_IF_EPONYMS or 2 * agreeing @ is_vouched > agreeing.sum():
        return coverage
    # Teams, airports and tournaments go by the short names of things that facts point to, such as towns.
    # Such a set needs nearly all of its names in the kind, or links, or a heading that names the kind.
    owners, steps, _ = graph.facts.fans(senses.nodes)
    is_eponym = is_one_word & (np.bincount(owners, steps & 1, len(agreeing)) > 0)
    if agreeing @ is_eponym < _MANY_EPONYMS * agreeing.sum():
        return coverage
    classes, counts = np.unique(graph.classes_of(nodes)[1], return_counts=True)
    kinds = map(class_words, graph.names(classes[3 * counts > len(nodes)]))
    return coverage * around.is_headed(kinds, names.listed, names.weights)


def _share_a_branch(graph: KnowledgeGraph, senses: _Senses, weights: Array) -> Array:
    """Marks the terms without a namesake that lie in one branch with most of the set.

    Kinship misses them if they lie deep, since most of their ancestors are then theirs alone.
    """
    sole = np.flatnonzero(senses.whole & (np.bincount(senses.owners)[senses.owners] == 1))
    places, ancestors = closure(graph.superclasses, *graph.superclasses.take(senses.nodes[sole], "node"))
    say = weights[senses.owners[sole[places]]]
    _, branches, totals = sums_by(ancestors, say)
    # No name vouches for itself.
    is_shared = (2 * totals[branches] > weights.sum()) & (totals[branches] > say)
    return np.bincount(sole[places], is_shared, len(senses.nodes)) > 0


def _stands_out(senses: _Senses, kinship: Array, fame: Array) -> Array:
    """Among towns, kinship cannot tell one Cambridge from another, but Paris outshines its rivals."""
    rival = _best_rival(senses.owners, kinship)
    contends = kinship * _KINSHIP_LEAD >= rival
    outshines = senses.whole & (fame >= _FAME_LEAD * _best_rival(senses.owners, fame * contends))
    stands_out: Array = (kinship >= _KINSHIP_LEAD * rival) | (contends & (senses.hinted | outshines))
    return stands_out


def _kinship(graph: KnowledgeGraph, senses: _Senses, weights: Array, alone: bool) -> _Kinship:
    """Each name of the set has its best attested senses as witnesses, and is compared with the others'.

    Qualified namesakes are no witnesses, or "Red (album)" and "Blue (album)" would vouch for each other.
    If the graph is `alone` in knowing the names there are few witnesses, and they may join a better one.
    """
    owners, rows = senses.owners, Profiles(graph, senses.nodes, senses.owners)
    standing = np.select([senses.settled, senses.linked & senses.whole, senses.linked], [4, 3, 2], 0)
    standing = np.maximum(standing, (senses.whole | alone) & ~senses.denied)
    witness = (standing > 0) & (standing >= _best_rival(owners, standing))
    witness &= rows.has_traits
    belief = witness.astype(float)
    # The second round leans towards those of a name's senses that fitted in the first.
    for _ in range(2):
        belief /= np.maximum(np.bincount(owners, belief), 1e-30)[owners]
        say = belief * weights[owners]
        others = say.sum() - np.bincount(owners, say)[owners]
        shared = rows.with_others(say)
        kinship = np.where(others > 1e-9, shared / np.maximum(others, 1e-9), 0).astype(np.float32)
        belief = witness * (kinship + 0.01) ** 3
    usual = float(say @ kinship / max(say.sum(), 1e-30))
    agreeing = say * (kinship >= max(_LEAST_KINSHIP, _KIN_IF_WHOLE * usual))
    return _Kinship(kinship, usual, agreeing / max(weights.sum(), 1e-30))


def _best(graph: KnowledgeGraph, senses: _Senses, merit: Array, allowed: Array) -> Array:
    order = np.lexsort((graph.tiebreak(senses.nodes), -merit.astype(np.float32), senses.owners))
    order = order[allowed[order]]
    best: Array = order[starts_run(senses.owners[order])]
    return best


def _best_rival(owners: Array, values: Array) -> Array:
    """For each sense, the greatest value among the other senses of its name; zero if there is none."""
    order = np.lexsort((-values, owners))
    firsts = np.searchsorted(owners, owners)
    rivals = firsts + (order[firsts] == np.arange(len(owners)))
    exists = np.append(owners, MISSING)[rivals] == owners
    best: Array = np.append(values[order], [0])[rivals] * exists
    return best


def _senses(graph: KnowledgeGraph, around: Surroundings | None, names: JudgedNames) -> _Senses:
    keys = graph.keys.find(name_keys(names.texts))
    known = np.flatnonzero(names.settled != MISSING)
    settled = pack(known, names.settled[known])
    links = follow_links(graph, around, names.texts, names.listed, names.weights)
    pairs = distinct(
        np.concatenate([graph.namesakes(keys), links.targets[links.shares >= _MOST_LINKS], settled])
    )
    owners, nodes = unpack(pairs)
    whole, shares = among(pairs, graph.bearers(keys, ALIAS)), lookup(links.targets, links.shares, pairs)
    # Where a set's names lead to other names, as "Boston" does to its team, a name's own bearer is of
    # another kind. Elsewhere it is the other name that is the stray.
    # The surest members decide, and not the many states that one list puts beside two of the teams.
    core = names.weights.astype(float) ** 3
    own, other = core @ links.own, core @ links.other
    at_face_value = other < max(_OTHER_LEAD * own, _FEW_LINKS * core.sum())
    is_stray = (links.own > 0) & (links.other > _OTHER_LEAD * links.own)
    shares = shares * ~(whole & is_stray[owners])
    linked = shares >= np.where(whole & at_face_value, _MANY_LINKS, _MOST_LINKS)
    leads_on = links.other[owners] >= _MANY_LINKS
    denied = ~linked & np.where(whole, not at_face_value, leads_on)
    return _Senses(owners, nodes, whole, among(pairs, settled), linked, shares >= _SOME_LINKS, denied)
