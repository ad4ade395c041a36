"""Turns Wikidata's statement nodes into the triples that those of the best rank state, as `wdt:` does."""

import numpy as np

from suchlike.expansion.graphs.id_sets import among, distinct, pack
from suchlike.extraction.index.graph.roles import PredicateRole as Role
from suchlike.extraction.index.graph.roles import interpret
from suchlike.extraction.index.graph.statements import Links, Statements

CLAIM_ROLES = (Role.CLAIM, Role.CLAIMED, Role.RANK)


def claimed_values(statements: Statements) -> Statements:
    """From all links of some statement nodes, links that go from each item straight to a value.

    A preferred one is a `FACT`, and any other a `CLAIM`. A `RANK` says that its property has a preferred
    statement, though that may have no value.
    """
    claims, found = statements[Role.CLAIM], statements.where(slice(0))
    preferred, deprecated = (
        statements.among(statements.pointing_at(statements[Role.RANK], f"wikibase:{rank}Rank"))[
            claims.objects
        ]
        for rank in ("Preferred", "Deprecated")
    )
    places, values = statements[Role.CLAIMED].follow(claims.objects)
    direct = Links(claims.subjects[places], claims.predicates[places], values)
    found.add(Role.FACT, direct.where((preferred & ~deprecated)[places]))
    found.add(Role.CLAIM, direct.where((~preferred & ~deprecated)[places]))
    found.add(Role.RANK, claims._replace(objects=claims.subjects).where(preferred))
    return found


def best_values(values: Statements) -> Statements:
    """From all `claimed_values` of some items, the best, in the roles of their properties."""
    topics = pack(values.links.subjects, values.links.predicates)
    is_outranked = among(topics, distinct(topics[values.roles == Role.RANK]))
    best = values.where((values.roles == Role.FACT) | ~is_outranked)
    relations, relation = np.unique(best.links.predicates, return_inverse=True)
    best.roles = np.array([interpret(term)[0] for term in best.spelt(relations)], np.int8)[relation]
    return best
