"""Which graph node a name is, on evidence: a page's link, or kinship with the rest of its set.

Being the only namesake is no evidence. A name without any stays a plain name.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from suchlike.expansion.graphs.adjacency import Array
from suchlike.expansion.graphs.id_sets import among, distinct, pack, starts_run, unpack
from suchlike.expansion.graphs.knowledge_graph import KnowledgeGraph
from suchlike.expansion.graphs.node_names import ALIAS
from suchlike.expansion.graphs.selection import lookup
from suchlike.expansion.graphs.vocabulary import MISSING
from suchlike.expansion.linking.kinship import profiles
from suchlike.expansion.linking.surroundings import Surroundings, follow_links
from suchlike.expansion.names import name_keys

# Shares of a name's mentions. A node that bears the whole name needs some links, and any other many.
_SOME_LINKS, _MANY_LINKS = 0.02, 0.4
# Links to a set's own bearers, for each one to a longer title.
_FACE_VALUE = 0.15
# A share of a set's mentions too small to say what kind it is.
_FEW_LINKS = 0.15
# Kinship is a mean cosine with the witnesses.
_LEAST_KINSHIP = 0.08
# Of the set's usual kinship: what a bearer of the whole name needs, and a qualified namesake.
_KIN_IF_WHOLE, _KIN_IF_QUALIFIED = 0.4, 0.9
# To be told from a namesake, a node must be this many times as kin, or have this many times its facts.
_KINSHIP_LEAD, _FAME_LEAD = 1.25, 4
# The share of a set that must be of one kind in the graph before kinship counts. Half of a league's clubs
# are called after towns, and many colours after albums; a name of several words has few namesakes.
_COVERAGE_IF_QUALIFIED, _COVERAGE_IF_ONE_WORD, _LEAST_COVERAGE = 0.7, 0.5, 0.25
# Fewer names than this can fill a class by chance.
_LEAST_CLASS = 4
_FAME_WEIGHT = 0.01


class Names(NamedTuple):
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
    coverage: float
    """How far the set is one kind of the graph's, from 0 to 1."""


def identify(graph: KnowledgeGraph, around: Surroundings | None, names: Names) -> Array:
    """For each name its node, or `MISSING`."""
    senses, chosen = _senses(graph, around, names), np.full(len(names.texts), MISSING)
    if not len(senses.nodes):
        return chosen
    kinship = _kinship(graph, senses, names.weights, around is None)
    fame = graph.facts.lengths(senses.nodes) + 1
    is_kin = _is_kin(senses, kinship, names) & _stands_out(senses, kinship.of_senses, fame)
    if around is not None:
        # A name that nothing lists with the set, such as a stray "Franklin", may be one that the graph lacks.
        is_kin &= senses.whole | senses.hinted | (names.weights[senses.owners] > 0)
    # Each kind of evidence counts for more if the node bears the name: "Togo" also leads to its team.
    merit = np.average([senses.linked, is_kin], axis=0) * (2 + 2 * senses.whole + senses.hinted)
    merit += kinship.of_senses + _FAME_WEIGHT * np.log(fame)
    best = _best(graph, senses, merit, senses.linked | is_kin)
    chosen[senses.owners[best]] = senses.nodes[best]
    return np.where(names.settled == MISSING, chosen, names.settled)


def _is_kin(senses: _Senses, kinship: _Kinship, names: Names) -> Array:
    is_likely = senses.whole | (senses.hinted & (names.weights[senses.owners] > 0))
    is_one_word = np.array([len(text.split()) == 1 for text in names.texts])[senses.owners]
    coverage = np.select(
        [~is_likely, is_one_word], [_COVERAGE_IF_QUALIFIED, _COVERAGE_IF_ONE_WORD], _LEAST_COVERAGE
    )
    bar = np.maximum(np.where(is_likely, _KIN_IF_WHOLE, _KIN_IF_QUALIFIED) * kinship.usual, _LEAST_KINSHIP)
    is_kin: Array = (kinship.of_senses >= bar) & (kinship.coverage >= coverage) & ~senses.denied
    return is_kin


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
    owners, rows = senses.owners, profiles(graph, senses.nodes)
    standing = np.select([senses.settled, senses.linked & senses.whole, senses.linked], [4, 3, 2], 0)
    standing = np.maximum(standing, (senses.whole | alone) & ~senses.denied)
    witness = (standing > 0) & (standing >= _best_rival(owners, standing))
    witness &= np.bincount(rows.rows, minlength=len(owners)) > 0
    belief = witness.astype(float)
    # The second round leans towards those of a name's senses that fitted in the first.
    for _ in range(2):
        belief /= np.maximum(np.bincount(owners, belief), 1e-30)[owners]
        say = belief * weights[owners]
        others = say.sum() - np.bincount(owners, say)[owners]
        shared = rows.dot(*rows.mixed(say)) - rows.dot_within(owners, say)
        kinship = np.where(others > 1e-9, shared / np.maximum(others, 1e-9), 0).astype(np.float32)
        belief = witness * (kinship + 0.01) ** 3
    usual = float(say @ kinship / max(say.sum(), 1e-30))
    agreeing = say * (kinship >= max(_LEAST_KINSHIP, _KIN_IF_WHOLE * usual))
    if not np.any(agreeing * (senses.whole | senses.linked | senses.settled)):
        return _Kinship(kinship, usual, 0)
    # A small graph may know few of the set, yet nothing else of their class.
    share_of_class = _share_of_class(graph, distinct(senses.nodes[agreeing > 0]))
    return _Kinship(kinship, usual, max(float(agreeing.sum() / weights.sum()), share_of_class))


def _share_of_class(graph: KnowledgeGraph, nodes: Array) -> float:
    """How much `nodes` make up of the widest class that most of them are in."""
    classes, counts = np.unique(graph.types.take(nodes, "node")[1], return_counts=True)
    common = (counts >= _LEAST_CLASS) & (2 * counts > len(nodes))
    return float(min(counts[common] / graph.instances.lengths(classes[common]), default=0))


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
    best: Array = np.append(values[order], 0)[rivals] * exists
    return best


def _senses(graph: KnowledgeGraph, around: Surroundings | None, names: Names) -> _Senses:
    keys = graph.keys.find(name_keys(names.texts))
    known = np.flatnonzero(names.settled != MISSING)
    settled = pack(known, names.settled[known])
    links = follow_links(graph, around, names.texts, names.listed, names.weights)
    pairs = distinct(
        np.concatenate([graph.namesakes(keys), links.targets[links.shares >= _MANY_LINKS], settled])
    )
    owners, nodes = unpack(pairs)
    whole, shares = among(pairs, graph.bearers(keys, ALIAS)), lookup(links.targets, links.shares, pairs)
    hinted = shares >= _SOME_LINKS
    confirmed = np.bincount(owners, whole & hinted, len(keys)) > 0
    leads_on = links.longer >= _MANY_LINKS
    # Where most of a set's names lead to longer titles, as "Boston" does to its team, a name's own bearer is
    # of another kind, and a few links to it are strays. Elsewhere it is the longer title that is the stray.
    to_bearers = (names.weights[owners] * whole) @ shares
    to_longer = names.weights @ links.longer
    at_face_value = to_bearers >= _FACE_VALUE * to_longer or to_longer < _FEW_LINKS * names.weights.sum()
    linked = shares >= np.where(whole & at_face_value, _SOME_LINKS, _MANY_LINKS)
    if at_face_value:
        denied = leads_on[owners] & ~confirmed[owners] & ~whole & ~hinted
    else:
        denied = np.where(whole, ~linked, leads_on[owners] & ~hinted)
    return _Senses(owners, nodes, whole, among(pairs, settled), linked, hinted, denied)
