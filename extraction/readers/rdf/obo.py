"""OBO ontologies, as the triples that their OWL form would give, under the same IRIs."""

import re
from collections.abc import Iterator
from typing import Any

import fastobo
import pyarrow as pa

from suchlike.extraction.inputs import NotReadableError, ReadError
from suchlike.extraction.readers.failures import detail
from suchlike.extraction.readers.lines import text_lines
from suchlike.extraction.readers.rdf import terms
from suchlike.extraction.readers.rdf.terms import OWL, RDF, RDFS
from suchlike.extraction.readers.source import InputFile

_OBO = "http://purl.obolibrary.org/obo/"
_SYNONYM = "http://www.geneontology.org/formats/oboInOwl#has{}Synonym"
_LINES_AT_ONCE = 20_000

_WANTED = frozenset({"id", "is_a", "intersection_of", "relationship", "is_obsolete"})
_SYNONYM_CLAUSE = re.compile(
    r'(?:(?P<old_scope>exact|broad|narrow|related)_)?synonym:\s*(?P<text>"(?:[^"\\]|\\.)*+")'
    r"\s*(?P<scope>EXACT|BROAD|NARROW|RELATED)?\s*(?P<kind>\w*)"
)
# As in N-{2-[...]}amine. One that opens a qualifier is followed by a key and an equals sign.
_BRACE_IN_NAME = re.compile(r"(?<!\\)\{(?![\w:/.#-]+=)")
# Chemical ontologies file these codes under synonyms.
_NOT_NAMES = frozenset({"FORMULA", "InChI", "InChIKey", "SMILES"})


def read(source: InputFile) -> Iterator[pa.RecordBatch]:
    return terms.batches(_rows(source), source.origin)


def _rows(source: InputFile) -> Iterator[terms.Row]:
    iris, has_terms = _Iris(source.stem), False
    for before, text in _stretches(source, iris):
        try:
            frames = fastobo.loads(text, threads=1)
        except SyntaxError as error:
            place = f"Line {before + error.lineno}" if error.lineno else "It"
            raise ReadError(f"{place} is not valid OBO ({detail(error.msg)}); mend it.") from error
        for frame in frames:
            has_terms = True
            yield from _frame_rows(frame, iris)
    if not has_terms:
        raise NotReadableError("It holds no [Term]; check that it is the whole file.")


class _Iris:
    def __init__(self, ontology: str) -> None:
        self.ontology = ontology
        self.spaces = {"owl": OWL}

    def of(self, identifier: Any) -> str:
        if isinstance(identifier, fastobo.id.PrefixedIdent):
            prefix = identifier.prefix
            return terms.iri(self.spaces.get(prefix, f"{_OBO}{prefix}_") + identifier.local)
        if isinstance(identifier, fastobo.id.Url):
            return terms.iri(str(identifier))
        home = self.ontology if "://" in self.ontology else _OBO + self.ontology
        return terms.iri(f"{home}#{identifier.unescaped}")


def _stretches(source: InputFile, iris: _Iris) -> Iterator[tuple[int, str]]:
    """Some whole frames at a time, and the number of lines before them. The header goes to `iris`."""
    lines: list[str] = []
    before, in_header = 0, True
    for line in map(str.strip, text_lines(source)):
        if line.startswith("["):
            if len(lines) >= _LINES_AT_ONCE:
                yield before, "\n".join([*lines, ""])
                before, lines = before + len(lines), []
            in_header = False
        elif in_header:
            match line.split():
                case ["ontology:", name, *_]:
                    iris.ontology = name.removesuffix(".obo")
                case ["idspace:", prefix, start, *_]:
                    iris.spaces[prefix] = start
        lines.append("" if in_header else _needed(line))
    yield before, "\n".join([*lines, ""])


def _needed(line: str) -> str:
    """fastobo is strict, and real files break its rules in the definitions and references that we skip."""
    tag, _, value = line.partition(":")
    if tag == "name":
        return _BRACE_IN_NAME.sub(r"\\\g<0>", line)
    if tag in _WANTED:
        return line
    if line.startswith("["):
        # It cannot read instances, so they pass for terms.
        return line.replace("[Instance]", "[Term]")
    if tag == "instance_of":
        return f"relationship: instance_of {value.strip()}"
    if (synonym := _SYNONYM_CLAUSE.match(line)) and synonym["kind"] not in _NOT_NAMES:
        return (
            f"synonym: {synonym['text']} {(synonym['scope'] or synonym['old_scope'] or 'related').upper()} []"
        )
    return ""


def _frame_rows(frame: Any, iris: _Iris) -> Iterator[terms.Row]:
    term, is_class = iris.of(frame.id), isinstance(frame, fastobo.term.TermFrame)
    kind = OWL + ("Class" if is_class else "ObjectProperty")
    for clause in frame:
        match clause.raw_tag():
            case "name":
                name = clause.name.strip()
                yield term, RDFS + "label", name if is_class else name.replace("_", " "), ""
            case _ if not is_class:
                continue
            case "synonym":
                yield term, _SYNONYM.format(clause.synonym.scope.title()), clause.synonym.desc, ""
            case "is_obsolete" if clause.obsolete:
                yield term, OWL + "deprecated", "true", ""
            case "is_a" | "intersection_of" | "relationship":
                relation = getattr(clause, "typedef", None)
                predicate = RDFS + "subClassOf" if relation is None else iris.of(relation)
                if str(relation) == "instance_of":
                    predicate, kind = RDF + "type", OWL + "NamedIndividual"
                yield term, predicate, iris.of(clause.term), None
    yield term, RDF + "type", kind, None
