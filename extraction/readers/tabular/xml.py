"""XML in which an element repeats, once for each record."""

from collections import defaultdict
from collections.abc import Iterator

from lxml import etree

from suchlike.extraction.inputs import ReadError
from suchlike.extraction.limits import check_entities
from suchlike.extraction.readers.failures import detail
from suchlike.extraction.readers.source import InputFile
from suchlike.extraction.readers.tabular.columns import UserTable, document, table_of_records
from suchlike.extraction.records import Document
from suchlike.extraction.text import tidy

_LABELS = ("name", "key")


def read(source: InputFile) -> Iterator[Document]:
    yield document(source, tables(source), "records")


def root_of(source: InputFile) -> etree._Element:
    check_entities(source.opening)
    # A byte-order mark outranks the declaration, which editors leave as it was.
    encoding = "utf-16" if source.is_utf16 else None
    parser = etree.XMLParser(
        encoding=encoding, resolve_entities="internal", no_network=True, remove_comments=True, remove_pis=True
    )
    data = source.read_whole()
    try:
        return etree.fromstring(data if source.is_utf16 else data.lstrip(), parser)
    except etree.XMLSyntaxError as error:
        line = (error.lineno or 1) + data[: len(data) - len(data.lstrip())].count(b"\n")
        raise ReadError(f"Line {line} is not valid XML ({detail(error.msg)}); mend it.") from error


def tables(source: InputFile) -> list[UserTable]:
    return [
        table_of_records([dict(_cells(record, "")) for record in records], _heading(parent))
        for parent in root_of(source).iter(etree.Element)
        for records in _groups(parent).values()
        if len(records) > 1 and not _are_fields(parent, records)
    ]


def _groups(parent: etree._Element) -> dict[str, list[etree._Element]]:
    groups = defaultdict(list)
    for child in parent.iterchildren(etree.Element):
        groups[_local(child.tag)].append(child)
    return groups


def _are_fields(parent: etree._Element, children: list[etree._Element]) -> bool:
    """As in `<row><field name="city">Oslo</field><field name="area">454</field></row>`, row after row."""
    if not all(_label(child) and not len(child) and len(child.attrib) == 1 for child in children):
        return False
    neighbours = (parent.getprevious(), parent.getnext())
    labels = set(map(_label, children))
    return any(other is not None and not labels.isdisjoint(map(_label, other)) for other in neighbours)


def _cells(element: etree._Element, path: str) -> Iterator[tuple[str, str]]:
    prefix = f"{path}." if path else ""
    groups = _groups(element)
    is_mixed = any((child.tail or "").strip() for child in element) or (element.text or "").strip()
    if is_mixed:
        yield path or _local(element.tag), tidy("".join(element.itertext()))
    for name, value in element.attrib.items():
        yield prefix + _local(name), tidy(value)
    for tag, children in () if is_mixed else groups.items():
        if _are_fields(element, children):
            yield from ((prefix + _label(child), tidy(child.text or "")) for child in children)
        elif len(children) == 1:
            yield from _cells(children[0], prefix + tag)
        elif not any(map(len, children)):
            yield prefix + tag, "; ".join(tidy(child.text or "") for child in children)


def _label(element: etree._Element) -> str:
    return tidy(next(filter(None, map(element.get, _LABELS)), ""))


def _heading(parent: etree._Element) -> str:
    return _label(parent) or _local(parent.tag)


def _local(name: str) -> str:
    return name.rpartition("}")[2]
