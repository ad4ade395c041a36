"""Puts what RDF says in roundabout ways as plain facts, types, hierarchy and labels.

OWL says "the heart is part of the body" through a restriction node, and SKOS-XL gives a name through a label
node. What those nodes say is kept, and they themselves are left out.

The `roundabout` triples must be folded together, with all that mention a term which they have `affected`.
Any of the others can be folded apart, given their terms' marks.
"""

from dataclasses import replace

import numpy as np

from suchlike.expansion.graphs.adjacency import Array
from suchlike.expansion.graphs.id_sets import among, distinct, pack, unpack
from suchlike.extraction.index.graph.marking import EXPRESSION_ROLES, mark_hierarchy
from suchlike.extraction.index.graph.redirects import fold_redirects
from suchlike.extraction.index.graph.roles import PredicateRole as Role
from suchlike.extraction.index.graph.roles import label_rank
from suchlike.extraction.index.graph.statements import Links, Mark, Statements, equal_pairs

_STORED = (Role.FACT, Role.TYPE, Role.SUBCLASS, Role.SAME)


def roundabout(statements: Statements) -> tuple[Array, Array]:
    """Marks links and labels."""
    (subjects, objects), roles = statements.links.ends, statements.roles
    links = statements.in_role(*EXPRESSION_ROLES, Role.REDIRECT)
    links |= statements.in_role(Role.TYPE, Role.SUBCLASS) & statements.has(Mark.BLANK)[objects]
    links |= (roles == Role.SUBCLASS) & statements.has(Mark.BLANK | Mark.LEFT_OUT)[subjects]
    return links, statements.labels.is_form


def affected(statements: Statements, no_language: int) -> Array:
    """The sorted hashes of the terms whose other triples these might change, or be changed by."""
    folding = replace(statements)
    _fold_in_place(folding, no_language)
    gained = replace(folding, marks=folding.marks & ~statements.marks).has(Mark.LEFT_OUT | Mark.TERM)
    bypassed = folding.has(Mark.LEFT_OUT) & folding.among(folding[Role.SUBCLASS].subjects)
    others = folding.links.subjects[folding.in_role(Role.ON_PROPERTY, Role.REDIRECT)]
    return np.sort(folding.hashes[folding.among(gained, bypassed, others)])


def folded(statements: Statements, no_language: int) -> Statements:
    """With only the roles that the index stores."""
    statements = replace(statements)
    _fold_in_place(statements, no_language)
    kept, (subjects, objects) = ~statements.has(Mark.LEFT_OUT), statements.links.ends
    links = statements.in_role(*_STORED) & kept[subjects] & kept[objects]
    return statements.where(links, kept[statements.labels.nodes])


def _fold_in_place(statements: Statements, no_language: int) -> None:
    _fold_class_expressions(statements)
    _fold_label_nodes(statements)
    _fold_bookkeeping(statements)
    is_redirect = statements.roles == Role.REDIRECT
    # A redirect whose link is not here was a simple one, and has been folded.
    is_here = statements.among(statements.links.subjects[is_redirect])
    statements.mark(Mark.LEFT_OUT, statements.has(Mark.REDIRECT) & ~is_here)
    fold_redirects(statements, is_redirect, no_language)
    _bypass_left_out(statements)


def _fold_class_expressions(statements: Statements) -> None:
    """A is under B, and part of C, if it is under or equivalent to "B and (part of some C)"."""
    equivalent, properties = statements[Role.EQUIVALENT], statements[Role.ON_PROPERTY]
    both, either = _operands(statements, Role.INTERSECTION), _operands(statements, Role.UNION)
    typed, related = statements[Role.TYPE], (statements[Role.SUBCLASS], equivalent, both, either)
    is_class = statements.among(typed.objects, *(end for some in related for end in some.ends))
    restricted = statements.among(properties.subjects)
    anonymous = (is_class & statements.has(Mark.BLANK)) | restricted
    anonymous[statements.labels.nodes[~statements.labels.is_form]] = False
    statements.mark(Mark.LEFT_OUT, anonymous)
    is_part = statements.in_role(Role.ON_PROPERTY, Role.FILLER, Role.INTERSECTION, Role.UNION)
    statements.mark(Mark.ENTANGLED, statements.links.subjects[is_part])

    is_defined = anonymous[equivalent.subjects] | anonymous[equivalent.objects]
    statements.add(Role.SAME, equivalent.where(~is_defined))
    definitions = equivalent.where(is_defined)
    for upward in (definitions, definitions.inverse, both, either.inverse):
        statements.add(Role.SUBCLASS, upward)
        mark_hierarchy(statements, upward)
    statements.add(Role.FACT, statements[Role.FIRST], statements[Role.REST])
    if not len(properties.subjects):
        return
    starts, _, ends = statements.links.where(statements.in_role(Role.TYPE, Role.SUBCLASS))
    kept = ~anonymous[starts] & (anonymous | restricted)[ends]
    starts, ends = _reach(starts[kept], ends[kept], statements[Role.SUBCLASS], anonymous)
    places, relations = properties.follow(ends)
    filled, fillers = statements[Role.FILLER].follow(ends[places])
    statements.add(Role.FACT, Links(starts[places][filled], relations[filled], fillers))


def _operands(statements: Statements, role: Role) -> Links:
    """From each expression to each item of its list."""
    (expressions, heads), rest = statements[role].ends, statements[Role.REST]
    expressions, cells = _reach(expressions, heads, rest, statements.among(rest.subjects))
    places, items = statements[Role.FIRST].follow(cells)
    statements.mark(Mark.LEFT_OUT, cells[places])
    statements.mark(Mark.ENTANGLED, cells)
    return Links(expressions[places], items, items)


def _fold_label_nodes(statements: Statements) -> None:
    bearers, predicates, label_nodes = statements[Role.LABEL_NODE]
    forms = statements.labels.where(statements.labels.is_form)
    statements.labels = statements.labels.where(~statements.labels.is_form)
    statements.mark(Mark.LEFT_OUT, label_nodes, forms.nodes)
    kinds, kind = np.unique(predicates, return_inverse=True)
    ranks = np.array(list(map(label_rank, statements.spelt(kinds))), np.int32)[kind]
    places, rows = equal_pairs(forms.nodes, label_nodes)
    statements.add_labels(bearers[places], ranks[places] + forms.ranks[rows], forms.texts[rows])


def _fold_bookkeeping(statements: Statements) -> None:
    """Who wrote a term, from what source and with what doubts, says nothing of what it stands for."""
    is_term, (subjects, predicates, _), roles = statements.has(Mark.TERM), statements.links, statements.roles
    statements.mark(Mark.LEFT_OUT, statements.has(Mark.NOTE) & ~is_term)
    annotates = (roles == Role.FACT) & statements.has(Mark.ANNOTATION)[predicates]
    statements.mark(Mark.ENTANGLED, subjects[annotates])
    doubtful = np.flatnonzero(annotates | (roles == Role.CREDIT))
    statements.roles = roles.copy()
    statements.roles[doubtful] = np.where(is_term[subjects[doubtful]], Role.IGNORED, Role.FACT)


def _bypass_left_out(statements: Statements) -> None:
    """What stood under a class that is left out now stands under that one's parents."""
    left_out, upward = statements.has(Mark.LEFT_OUT), statements[Role.SUBCLASS]
    statements.mark(Mark.ENTANGLED, left_out)
    for role in Role.TYPE, Role.SUBCLASS:
        lower, upper = statements[role].ends
        is_cut_off = ~left_out[lower] & left_out[upper]
        lower, upper = _reach(lower[is_cut_off], upper[is_cut_off], upward, left_out)
        statements.add(role, Links(lower, upper, upper))


def _reach(owners: Array, nodes: Array, links: Links, passable: Array) -> tuple[Array, Array]:
    """The pairs, and each owner with all that its nodes lead to through passable ones. Cycles do no harm."""
    subjects, objects = links.where(passable[links.subjects]).ends
    order = np.argsort(subjects)
    found = frontier = distinct(pack(owners, nodes))
    while len(frontier):
        owners, nodes = unpack(frontier)
        places, rows = equal_pairs(subjects, nodes.astype(subjects.dtype), order)
        frontier = distinct(pack(owners[places], objects[rows]))
        frontier = frontier[~among(frontier, found)]
        found = np.insert(found, np.searchsorted(found, frontier), frontier)
    owners, nodes = unpack(found)
    return owners.astype(np.int32), nodes.astype(np.int32)
