"""Tells a table of triples from one of lists, and reads it: YAGO's TSV, or head, relation and tail."""

import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from itertools import chain, islice

import pyarrow as pa
from pyoxigraph import RdfFormat, parse

from suchlike.extraction.inputs import UNCLEAR_TABLE, ReadError
from suchlike.extraction.readers.rdf import terms
from suchlike.extraction.readers.source import InputFile
from suchlike.extraction.readers.tabular.columns import is_value
from suchlike.extraction.readers.tabular.headers import is_header
from suchlike.extraction.text import tidy

SAMPLE_ROWS = 1000

_HEADERS = (
    re.compile(r"(subj(ect)?|s|head|h|source|src|from|node1|entity_?1|e1)([_ ]?(id|name|label|entity))?"),
    re.compile(r"(pred(icate)?|p|rel(ation(ship)?)?|r|property|edge|label)([_ ]?(id|name|label|type))?"),
    re.compile(r"(obj(ect)?|o|tail|t|target|dst|to|node2|entity_?2|e2)([_ ]?(id|name|label|entity))?"),
)
_TERM = re.compile(r"<[^<>]+>|[a-z]+:\w+")
_CODED_RELATION = re.compile(r"P\d+|[a-z]{2,}[A-Z]\w+|[a-z]*[_/:][\w/:.#-]+")
_MOST = 0.8

_PREFIXES = {
    "owl": terms.OWL,
    "rdf": terms.RDF,
    "rdfs": terms.RDFS,
    "schema": "http://schema.org/",
    "skos": "http://www.w3.org/2004/02/skos/core#",
    "xsd": "http://www.w3.org/2001/XMLSchema#",
}
_LITERAL = re.compile(r'"(.*)"(?:@([\w-]+)|\^\^\S+)?', re.DOTALL)
_CODE_POINT = re.compile(r"(?:\\u[0-9a-fA-F]{4})+")
# Their objects are text, though CSV has taken the quotes off.
_LABELS = ("rdfs:label", "rdf-schema#label", "prefLabel", "altLabel")
_BROKEN = "rows that are not a triple"


@dataclass(frozen=True)
class TripleLayout:
    columns: tuple[int, ...]
    """Where the subject, predicate and object are."""
    first_row: int = 0
    has_terms: bool = False
    """The cells are written as in Turtle, with brackets and quotes."""


def triple_layout(source: InputFile, sample: list[list[str]]) -> TripleLayout | None:
    """None for a table of lists. Raises if the table could be either."""
    choice = source.options.tables
    if choice == "lists":
        return None
    rows = [[tidy(cell) for cell in row] for row in sample]
    if layout := _named_columns(rows) or _term_columns(rows):
        return layout
    filled = [row for row in rows if sum(map(bool, row)) > 1]
    triples = [row for row in filled if len(row) >= 3 and all(row[:3])]
    if not triples or len(triples) < _MOST * len(filled):
        if choice == "triples":
            raise ReadError("Its rows are not head, relation and tail; add it without --tables triples.")
        return None
    has_header = is_header(triples[0], triples[1:])
    body = triples[has_header:]
    heads, relations, tails = ([row[column] for row in body] for column in range(3))
    columns = (0, 1, 2)
    if are_coded(tails) and len(set(tails)) < len(set(relations)):
        columns, relations, tails = (0, 2, 1), tails, relations
    signs = _Signs(heads, relations, tails, has_header, is_wide=any(any(row[3:]) for row in body))
    if choice == "triples" or (columns == (0, 1, 2) and signs.are_sure):
        return TripleLayout(columns, rows.index(triples[0]) + has_header)
    if signs.are_doubtful:
        raise ReadError(f"{UNCLEAR_TABLE}; say which with --tables lists or --tables triples.")
    return None


@dataclass(frozen=True)
class _Signs:
    """Whether three columns that do not say so hold triples."""

    heads: list[str]
    relations: list[str]
    tails: list[str]
    has_header: bool
    is_wide: bool

    @property
    def are_sure(self) -> bool:
        is_bare = not self.has_header and not self.is_wide
        return is_bare and are_coded(self.relations) and (self._is_linked or self._repeats)

    @property
    def are_doubtful(self) -> bool:
        if _most(map(is_value, self.relations)):
            return False
        if are_coded(self.relations) and (self._is_linked or not self.has_header):
            return True
        if self.is_wide or len(self.relations) == 1:
            return False
        are_verbs = 2 * sum(relation[0].islower() for relation in self.relations) > len(self.relations)
        if self._is_linked and (self._repeats or are_verbs):
            return True
        # Unless it is a header in words that we do not know, the first row's relation tends to recur.
        is_bare = not self.has_header and (are_verbs or self.relations[0] in self.relations[1:])
        return is_bare and not _most(map(is_value, self.tails))

    @property
    def _is_linked(self) -> bool:
        return not set(self.heads).isdisjoint(self.tails)

    @property
    def _repeats(self) -> bool:
        return len(set(self.relations)) < len(self.relations)


def sampled(rows: Iterator[tuple[int, list[str]]]) -> tuple[list[list[str]], Iterator[tuple[int, list[str]]]]:
    """The first rows, and all the rows again."""
    first = list(islice(rows, SAMPLE_ROWS))
    return [row for _, row in first], chain(first, rows)


def _named_columns(rows: list[list[str]]) -> TripleLayout | None:
    number, header = next(
        ((number, row) for number, row in enumerate(rows) if sum(map(bool, row)) > 2), (0, [])
    )
    columns = [
        next((column for column, name in enumerate(header) if pattern.fullmatch(name.lower())), -1)
        for pattern in _HEADERS
    ]
    if -1 in columns:
        return None
    return TripleLayout(tuple(columns), number + 1, _has_terms(rows[number + 1 :], columns[0], columns[1]))


def _term_columns(rows: list[list[str]]) -> TripleLayout | None:
    wide = [row for row in rows if len(row) >= 3]
    # YAGO puts an id, which may be empty, before each fact.
    start = int(_most(len(row) > 3 and (not row[0] or row[0].startswith("<id_")) for row in wide))
    return (
        TripleLayout((start, start + 1, start + 2), 0, True) if _has_terms(wide, start, start + 1) else None
    )


def _has_terms(rows: list[list[str]], subject: int, predicate: int) -> bool:
    return _most(
        _TERM.fullmatch(row[predicate]) and (row[subject].startswith("<") or row[predicate].startswith("<"))
        for row in rows
        if len(row) > max(subject, predicate)
    )


def are_coded(relations: list[str]) -> bool:
    """Written for a program, as in `isLocatedIn`, `_hypernym`, `/film/film/genre` or `P31`."""
    coded = [relation for relation in relations if _CODED_RELATION.fullmatch(relation)]
    plain = [relation for relation in relations if relation.isalpha() and relation.islower()]
    return len(coded) >= len(relations) / 4 and len(coded) + len(plain) >= _MOST * len(relations)


def _most(facts: Iterable[object]) -> bool:
    truths = list(map(bool, facts))
    return bool(truths) and sum(truths) >= _MOST * len(truths)


def read_triples(
    source: InputFile, rows: Iterable[tuple[int, list[str]]], layout: TripleLayout
) -> Iterator[pa.RecordBatch]:
    """`rows` are numbered as the user sees them."""
    return terms.batches(_triples(source, islice(rows, layout.first_row, None), layout), source.origin)


def _triples(
    source: InputFile, rows: Iterable[tuple[int, list[str]]], layout: TripleLayout
) -> Iterator[terms.Row]:
    width = max(layout.columns) + 1
    node = _term if layout.has_terms else _name
    for number, row in rows:
        cells = [row[column].strip() for column in layout.columns] if len(row) >= width else [""]
        if all(cells):
            subject, predicate, target = cells
            if literal := _LITERAL.fullmatch(target):
                yield node(subject), node(predicate), _unescaped(literal[1]), terms.language(literal[2])
            elif predicate.endswith(_LABELS):
                yield node(subject), node(predicate), target, ""
            else:
                yield node(subject), node(predicate), node(target), None
        elif (text := "".join(row).strip()) and not text.startswith("#"):
            source.skips.add(_BROKEN, f"{source.origin}, line {number}")


def _name(cell: str) -> str:
    cell = tidy(cell)
    prefix, colon, local = cell.partition(":")
    return _PREFIXES[prefix] + local if colon and prefix in _PREFIXES else cell


def _term(cell: str) -> str:
    if not (cell.startswith("<") and cell.endswith(">")):
        return _name(cell)
    return terms.yago_iri(_CODE_POINT.sub(lambda escapes: _unescaped(escapes[0]), cell[1:-1]))


def _unescaped(text: str) -> str:
    """As in N-Triples; or as it is, if it is not written that way."""
    if "\\" in text:
        with suppress(SyntaxError):
            (quad,) = parse(f'<s> <p> "{text}" .', RdfFormat.N_TRIPLES, lenient=True)
            return str(quad.object.value)
    return text
