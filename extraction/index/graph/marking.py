"""What each triple tells of its terms. With the marks of all batches pooled, most can be folded alone."""

import pyarrow.compute as pc

from suchlike.extraction.arrays import to_mask
from suchlike.extraction.index.graph.roles import PredicateRole as Role
from suchlike.extraction.index.graph.statements import Links, Mark, Statements

EXPRESSION_ROLES = (
    *(Role.EQUIVALENT, Role.ON_PROPERTY, Role.FILLER, Role.INTERSECTION, Role.UNION),
    *(Role.FIRST, Role.REST, Role.LABEL_NODE),
)

_TERM_CLASSES = "owl:Class rdfs:Class skos:Concept owl:ObjectProperty owl:DatatypeProperty rdf:Property"
_SCAFFOLD_CLASSES = (
    "owl:Axiom owl:Annotation owl:Ontology owl:DeprecatedClass owl:DeprecatedProperty skosxl:Label "
    "wikibase:Statement wikibase:Reference wikibase:TimeValue wikibase:QuantityValue "
    "wikibase:GlobecoordinateValue wikibase:GlobeCoordinatesValue"
)
_OBSOLETE = "oboInOwl:ObsoleteClass"
_NO_VALUE = "http://www.wikidata.org/prop/novalue/"


def marked(statements: Statements) -> Statements:
    """Without the links that have nothing more to tell, and with a thesaurus's links as a hierarchy."""
    mark, pointing_at, typed = statements.mark, statements.pointing_at, statements[Role.TYPE]
    broader, narrower = statements[Role.BROADER], statements[Role.NARROWER]
    statements.add(Role.SUBCLASS, broader, narrower.inverse)
    # They stay facts as well, for paths such as "has a subject whose broader concept is X".
    statements.add(Role.FACT, broader, narrower)
    mark_hierarchy(statements, statements[Role.SUBCLASS])
    mark(Mark.TERM, pointing_at(typed, _TERM_CLASSES))
    mark(Mark.BLANK, to_mask(pc.starts_with(statements.terms, "_:")))

    claims, is_empty = statements[Role.CLAIM], to_mask(pc.starts_with(statements.terms, _NO_VALUE))
    scaffolds = statements.links.subjects[statements.in_role(Role.SCAFFOLD, Role.CLAIMED, Role.RANK)]
    mark(Mark.LEFT_OUT, scaffolds, claims.objects, pointing_at(typed, _SCAFFOLD_CLASSES))
    mark(Mark.LEFT_OUT, typed.objects[is_empty[typed.objects]])
    mark(Mark.ENTANGLED, claims.subjects, statements[Role.CREDIT].subjects)
    mark(Mark.NOTE | Mark.ENTANGLED, statements[Role.NOTE].objects)
    # Files declare `skos:broader` and its like as annotations too, though they tell the meaning.
    declared = pointing_at(typed, "owl:AnnotationProperty")
    is_skos = to_mask(pc.match_substring(statements.terms.take(declared), "skos"))
    mark(Mark.ANNOTATION | Mark.ENTANGLED, declared[~is_skos])

    expressions, labels = statements.links.where(statements.in_role(*EXPRESSION_ROLES)), statements.labels
    mark(Mark.IN_EXPRESSION, *expressions.ends, labels.nodes[labels.is_form])
    mark(Mark.REDIRECT | Mark.ENTANGLED, statements[Role.REDIRECT].subjects)
    mark(Mark.TARGET, statements[Role.REDIRECT].objects)
    return statements.where(~statements.in_role(Role.BROADER, Role.NARROWER, Role.NOTE, Role.SCAFFOLD))


def mark_hierarchy(statements: Statements, upward: Links) -> None:
    statements.mark(Mark.TERM, *upward.ends)
    statements.mark(Mark.LEFT_OUT, statements.pointing_at(upward, _OBSOLETE))
