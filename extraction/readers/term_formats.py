"""Term lists as other programs keep them, and as a dictionary exports them. Each is told by its opening."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from typing import Any, NamedTuple

import orjson

from suchlike.extraction.inputs import NotReadableError, ReadError
from suchlike.extraction.readers.formats import recognise
from suchlike.extraction.readers.lines import whole_text
from suchlike.extraction.readers.source import InputFile
from suchlike.extraction.term_marks import CSV_ALIAS_SEPARATOR, CSV_HEADER, SOLR_NO_RULE
from suchlike.extraction.text import tidy

_SKOS = "http://www.w3.org/2004/02/skos/core#"
_LABELS = [f"{_SKOS}prefLabel", f"{_SKOS}altLabel", f"{_SKOS}hiddenLabel"]
_MATCH = f"{_SKOS}exactMatch"
_TYPE = "http://www.w3.org/1999/02/22-rdf-syntax-ns#type"
_SOLR_RULE = re.compile(r"\w\W? ?=> ?\W?\w")
_SPACY = re.compile(r'[\s\[]*\{(?=[^{}]*"pattern"\s*:\s*["\[]).*?"label"\s*:', re.DOTALL)
_TOKEN_TEXTS = ("ORTH", "TEXT", "LOWER", "NORM", "LEMMA")
_BETWEEN_TOKENS = re.compile(r" ?([-/]) ?| (?=[.,]|['’]s\b)")
_JIEBA_TAG = r"(?:[a-z]|n[rstzg]|nrt|nrfg|[avd][dgn]|eng|[mt][qg]|u[a-z])"
_JIEBA = re.compile(rf"(.+?)(?: +(\d+))?(?: +({_JIEBA_TAG}))?")
_HAN = re.compile("[\u3400-\u9fff]")
_SOLR_PIECE = re.compile(r"\\(.)|(=>|,)|(.)", re.DOTALL)
_MOST = 0.5


class Term(NamedTuple):
    name: str
    aliases: tuple[str, ...] = ()
    iri: str | None = None


Notify = Callable[[str], None]
Reader = Callable[[InputFile, Notify], Iterable[Term]]


def find_reader(source: InputFile) -> Reader | None:
    """None for a plain list or a table."""
    lines = [line for line in map(tidy, source.opening.splitlines()) if line and not line.startswith("```")]
    opening = "".join(lines)
    module = ""
    with suppress(NotReadableError):
        module = recognise(source).module
    if module.startswith("rdf."):
        return _skos
    if re.match(r"(<\?.*?\?>)?<dictionary\s[^>]*><entry[^>]*><name>", opening):
        return _xml
    if _SPACY.match(opening):
        return _spacy
    if lines and _is_our_record(lines[0]):
        return _records
    if lines[:1] == [",".join(CSV_HEADER)]:
        return _csv
    if module not in ("", "documents.plain_text"):
        return None
    return _jieba if _is_jieba(lines) else _solr if _is_solr(lines, source.stem) else None


def _grouped(pairs: Iterable[tuple[Any, str]]) -> Iterator[tuple[Any, Term]]:
    """The first name under each key, with the others as its aliases."""
    groups = defaultdict(list)
    for key, name in pairs:
        groups[key].append(name)
    return ((key, Term(name, tuple(aliases))) for key, (name, *aliases) in groups.items())


def _json_values(source: InputFile) -> Iterator[tuple[int, dict[str, Any]]]:
    from suchlike.extraction.readers.tabular.json_lines import values

    for line, value in values(source):
        if not isinstance(value, dict):
            raise ReadError(f"Line {line} is not an object like the first; mend it.")
        yield line, value


def _spacy(source: InputFile, notify: Notify) -> Iterator[Term]:
    """Patterns that share a label and an id are names of one thing."""
    pairs, rules = [], 0
    for _, row in _json_values(source):
        if name := _matched_text(row.get("pattern")):
            pairs.append((f"{row.get('label')} {row['id']}" if row.get("id") else (name,), name))
        else:
            rules += 1
    if rules:
        notify(f"Patterns that match more than one text are no names, and were left out: {rules:,}.")
    return (term for _, term in _grouped(pairs))


def _matched_text(pattern: Any) -> str:
    if not isinstance(pattern, list):
        return pattern if isinstance(pattern, str) else ""
    words = []
    for token in pattern:
        given = {key.upper(): value for key, value in token.items()} if isinstance(token, dict) else {}
        if given.get("OP") not in ("?", "*"):
            words.append(next((given[key] for key in _TOKEN_TEXTS if key in given), None))
    texts = [word for word in words if isinstance(word, str)]
    return _BETWEEN_TOKENS.sub(r"\1", " ".join(texts)) if texts == words else ""


def _is_our_record(line: str) -> bool:
    with suppress(ValueError):
        row = orjson.loads(line)
        return isinstance(row, dict) and "name" in row and isinstance(row.get("aliases"), list)
    return False


def _records(source: InputFile, notify: Notify) -> Iterator[Term]:
    for line, row in _json_values(source):
        name, aliases, iri = row.get("name"), row.get("aliases") or [], row.get("iri")
        if not (
            isinstance(aliases, list) and all(isinstance(one, str) for one in (name, iri or "", *aliases))
        ):
            raise ReadError(f"Line {line} needs a name, and texts for its aliases; mend it.")
        yield Term(str(name), tuple(aliases), iri or None)


def _csv(source: InputFile, notify: Notify) -> Iterator[Term]:
    from suchlike.extraction.readers.tabular.delimited import records

    for _, row in records(whole_text(source).splitlines(keepends=True), ","):
        if row != CSV_HEADER:
            name, aliases, iri = map(unguarded, (*row, "", "", "")[:3])
            yield Term(name, tuple(aliases.split(CSV_ALIAS_SEPARATOR)), iri or None)


def unguarded(cell: str) -> str:
    """Without the apostrophe that keeps a spreadsheet from running it."""
    return cell[1:] if cell.startswith(("'=", "'+", "'-", "'@")) else cell


def _xml(source: InputFile, notify: Notify) -> Iterator[Term]:
    from suchlike.extraction.readers.tabular.xml import root_of

    for entry in root_of(source).iter("entry"):
        aliases = tuple(alias.text or "" for alias in entry.iter("alias"))
        yield Term(entry.findtext("name") or "", aliases, entry.findtext("iri"))


def _skos(source: InputFile, notify: Notify) -> Iterator[Term]:
    """A concept's name is its preferred label in English or in no language, if it has one."""
    import pyarrow as pa
    import pyarrow.compute as pc

    labels, matches, others = [], dict[str, str](), set()
    for batch in recognise(source).read(source):
        assert isinstance(batch, pa.RecordBatch)
        batch = batch.filter(pc.is_in(batch.column(1), pa.array([*_LABELS, _MATCH, _TYPE])))
        for subject, predicate, value, language in zip(*batch.to_pydict().values(), strict=True):
            if predicate == _MATCH:
                matches.setdefault(subject, value)
            elif predicate != _TYPE:
                labels.append((_LABELS.index(predicate), (language or "en")[:2] != "en", subject, value))
            elif value in (f"{_SKOS}ConceptScheme", f"{_SKOS}Collection"):
                others.add(subject)
    if not labels:
        raise ReadError("It is a graph without SKOS labels; add it to the library, and start from a set.")
    labels.sort(key=lambda label: label[:2])
    for subject, term in _grouped(label[2:] for label in labels if label[2] not in others):
        is_ours = subject.startswith(("urn:uuid:", "_:"))
        yield term._replace(iri=matches.get(subject) if is_ours else subject)


def _is_solr(lines: list[str], file_name: str) -> bool:
    """Lines of nothing but equal names look like any others, so the file's name must say what they are."""
    rules = [line for line in lines if not line.startswith("#")]
    is_named = "synonym" in file_name.lower() and sum("," in line for line in rules) >= _MOST * len(rules)
    is_ours = any(line.startswith(SOLR_NO_RULE) for line in lines)
    return is_named or is_ours or any(map(_SOLR_RULE.search, rules))


def _solr(source: InputFile, notify: Notify) -> Iterator[Term]:
    """The name is the first on the right of `=>`, or else the first."""
    for line in whole_text(source).split("\n"):
        if (line := line.strip().removeprefix(SOLR_NO_RULE)) and not line.startswith("#"):
            sides = [[""]]
            for escaped, mark, plain in _SOLR_PIECE.findall(line):
                if mark == "=>":
                    sides.append([""])
                elif mark:
                    sides[-1].append("")
                else:
                    sides[-1][-1] += escaped or plain
            names = [name for side in reversed(sides) for name in side if name.strip()]
            yield from (Term(name, tuple(names[1:])) for name in names[:1])


def _is_jieba(lines: list[str]) -> bool:
    """`Windows 10` and `小米 14` are names. So tags must be the rule, or be found among Chinese words."""
    rows = [found.groups() for found in map(_JIEBA.fullmatch, lines) if found]
    if sum(bool(count and tag) for _, count, tag in rows) > _MOST * len(rows):
        return True
    words = [word for word, count, tag in rows if (count or tag) and " " not in word and _HAN.search(word)]
    is_tagged = any(tag and (count or tag[0] in "nv") and _HAN.search(word) for word, count, tag in rows)
    return is_tagged or len(set(words)) == len(words) > max(_MOST * len(rows), 1)


def _jieba(source: InputFile, notify: Notify) -> Iterator[Term]:
    notify("It was read as a jieba dictionary, without the frequencies and tags.")
    rows = map(_JIEBA.fullmatch, map(tidy, whole_text(source).split("\n")))
    return (Term(row[1]) for row in rows if row)
