"""A redirect's names become aliases of its target, which also gets the links that point at it."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from suchlike.expansion.graphs.adjacency import Array
from suchlike.expansion.graphs.id_sets import distinct
from suchlike.expansion.graphs.iris import name_from_term
from suchlike.expansion.graphs.node_names import ALTERNATIVE
from suchlike.extraction.index.graph.roles import PredicateRole as Role
from suchlike.extraction.index.graph.statements import Mark, Statements

_LONGEST_CHAIN = 8


def simple_redirects(statements: Statements) -> Array:
    """Marks the redirects that are no part of a chain or an expression, and so can be folded beforehand."""
    subjects, objects = statements.links.ends
    is_redirect, involved = statements.roles == Role.REDIRECT, Mark.BLANK | Mark.IN_EXPRESSION
    is_hard = (
        statements.has(involved | Mark.TARGET)[subjects] | statements.has(involved | Mark.REDIRECT)[objects]
    )
    simple: Array = is_redirect & ~statements.among(subjects[is_redirect & is_hard])[subjects]
    return simple


def fold_redirects(statements: Statements, chosen: Array, no_language: int) -> None:
    """The statements must hold all labels of the `chosen` redirects, and all links that point at them."""
    sources, _, targets = statements.links.where(chosen)
    if not len(sources):
        return
    # Of two targets, the choice must not depend on the order of the triples.
    order = pc.sort_indices(statements.terms.take(targets)).to_numpy()
    leads_to = np.arange(len(statements.terms), dtype=np.int32)
    leads_to[sources[order]] = targets[order]
    is_source, ends = statements.among(sources), leads_to[sources]
    for _ in range(_LONGEST_CHAIN):
        ends = leads_to[ends]
    # Redirects that go round in a circle stay what they are.
    leads_to[sources] = np.where(is_source[ends], sources, ends)
    sources = distinct(sources[~is_source[ends]])
    statements.mark(Mark.LEFT_OUT, sources)

    labels = statements.labels.where(statements.among(sources)[statements.labels.nodes])
    statements.add_labels(leads_to[labels.nodes], labels.ranks | ALTERNATIVE, labels.texts)
    bare = sources[~statements.among(labels.nodes)[sources]]
    names = pa.array(map(name_from_term, statements.spelt(bare)), pa.large_string())
    texts = np.arange(len(bare), dtype=np.int32) + len(statements.texts)
    statements.texts = pa.concat_arrays([statements.texts, names])
    statements.add_labels(leads_to[bare], np.full_like(texts, ALTERNATIVE + no_language), texts)
    statements.links = statements.links._replace(objects=leads_to[statements.links.objects])
