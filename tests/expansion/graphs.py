"""Knowledge graphs for tests, written as `subject predicate object` lines."""

from importlib.resources import files

import numpy as np
import pyarrow as pa
import pyoxigraph
from hypothesis import strategies as st

from suchlike.expansion.graphs.knowledge_graph import KnowledgeGraph
from suchlike.expansion.options import Options
from suchlike.expansion.ranker import Entity, Query, Sources
from suchlike.extraction.index.graph import build_graph_layer
from suchlike.extraction.index.layer_file import open_layers
from suchlike.extraction.jobs import write_triples
from suchlike.extraction.segments import TRIPLES
from tests.samples import workspace


def batch(triples):
    """A triple is a line of three terms, or a tuple whose fourth part is a literal's language."""
    rows = [(*(triple.split() if isinstance(triple, str) else triple), None)[:4] for triple in triples]
    return pa.RecordBatch.from_pylist([dict(zip(TRIPLES.names, row, strict=True)) for row in rows], TRIPLES)


def layers_of(*layers_of_triples, languages=("en",), **settings):
    """As in a library, all is built anew when a layer cannot be laid on the others."""
    with workspace(**settings) as work:
        layers, segments = [], []
        for triples in layers_of_triples:
            # Small row groups, so that a small task has only some of the triples.
            rows, step = batch(triples), work.task_rows
            batches = [rows.slice(start, step) for start in range(0, len(rows), step)]
            new = [write_triples(batches, work.parent).folder] if triples else []
            segments += new
            layer = build_graph_layer(work, new, layers, languages)
            layers = [*layers, layer] if layer else [build_graph_layer(work, segments, [], languages)]
        return open_layers(layers)


def graph_of(*layers_of_triples, **settings):
    return KnowledgeGraph(layers_of(*layers_of_triples, **settings))


def demo_triples():
    text = files("suchlike.data").joinpath("graph.ttl").read_bytes()
    return [
        (quad.subject.value, quad.predicate.value, quad.object.value, getattr(quad.object, "language", None))
        for quad in pyoxigraph.parse(text, pyoxigraph.RdfFormat.TURTLE)
    ]


def senses(graph, name):
    return graph.named(graph.keys.find([name.casefold()]))[1]


def nodes(graph, *names):
    return np.array([senses(graph, name).item() for name in names], int)


def names(graph, ids):
    return [graph.name(node) for node in ids]


def query(graph, seeds, rejected=(), **options):
    seeds, rejected = (
        tuple(Entity(node=node) for node in nodes(graph, *given)) for given in (seeds, rejected)
    )
    return Query(seeds, rejected, Options(**options))


def rank(ranker, graph, seeds, rejected=(), **options):
    return ranker(Sources(graph=graph)).rank(query(graph, seeds, rejected, **options))


def scores_by_name(graph, ranking):
    return dict(zip(names(graph, ranking.nodes), ranking.scores, strict=True))


@st.composite
def small_graphs(draw):
    """Dense enough for paths to cross, with loops and parallel facts; and seeds among its entities."""
    entities = st.sampled_from("abcdefgh"[: draw(st.integers(3, 8))])
    facts = draw(st.sets(st.tuples(entities, st.sampled_from("pqr"), entities), min_size=6, max_size=24))
    present = sorted({entity for subject, _, target in facts for entity in (subject, target)})
    return sorted(facts), draw(st.lists(st.sampled_from(present), min_size=2, max_size=4, unique=True))
