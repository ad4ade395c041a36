"""The lists command: what the extractor sees."""

import csv
import json
import sys
from collections.abc import Iterable
from dataclasses import asdict
from itertools import chain
from typing import Annotated, Any, Literal

import typer

import suchlike
from suchlike.cli.common import ItemSelectorOption, LibraryOption, NameSelectorOption, report
from suchlike.extraction.inputs import Skips
from suchlike.extraction.records import Document, ExtractedList
from suchlike.plain_text import counted, printable, spreadsheet_cell
from suchlike.reports import list_skips

_NAMES_IN_A_TABLE = 8
_Found = Iterable[tuple[Document, int, ExtractedList]]


def lists(
    paths: Annotated[
        list[str] | None,
        typer.Argument(metavar="[PATH]...", help="Files and folders. Default: the library's pages."),
    ] = None,
    library: LibraryOption = None,
    url: Annotated[str | None, typer.Option(help="The page's address, to resolve its links.")] = None,
    item_selector: ItemSelectorOption = None,
    name_selector: NameSelectorOption = None,
    top: Annotated[
        int | None,
        typer.Option("--top", "-n", min=1, metavar="N", help="Only the N weightiest lists of each page."),
    ] = None,
    output_format: Annotated[
        Literal["table", "txt", "csv", "json", "jsonl", "xml"],
        typer.Option("--format", "-f", help="csv, json, jsonl and xml give whole records."),
    ] = "table",
) -> None:
    """Show the lists on pages, with their records.

    \b
    Examples:
      suchlike lists page.html
      suchlike lists page.html --top 1 --format csv > products.csv
    """
    skips = Skips()
    selectors = {"item_selector": item_selector, "name_selector": name_selector}
    if paths:
        documents = chain(*(suchlike.read_lists(path, url=url, skips=skips, **selectors) for path in paths))
    else:
        documents = chain(suchlike.Library(library).documents())
    found = ((page, number, one) for page in documents for number, one in enumerate(page.lists[:top], 1))
    first = next(found, None)
    _PRINTERS[output_format](chain([first], found) if first else ())
    if not first:
        report("No lists were found.")
    report(*list_skips(skips))


def _about(page: Document, number: int, one: ExtractedList) -> dict[str, Any]:
    where = {"page": page.url or page.origin, "list": number, "heading": one.heading, "column": one.column}
    return where | {"kind": one.kind, "weight": round(one.weight, 3)}


def _print_table(found: _Found) -> None:
    for page, number, one in found:
        if number == 1:
            print(printable(page.url or page.origin))
        heading = " › ".join(dict.fromkeys(filter(None, (one.heading, one.column))))
        names = " · ".join(one.items[:_NAMES_IN_A_TABLE]) + " ..." * (len(one.items) > _NAMES_IN_A_TABLE)
        size = counted(len(one.items), "name")
        print(printable(f"{number:3}. {one.weight:.2f} {one.kind}, {size}  {heading}"))
        print(printable(f"     {names}"))


def _print_txt(found: _Found) -> None:
    for place, (_, _, one) in enumerate(found):
        if place:
            print()
        print(*map(printable, one.items), sep="\n")


def _print_csv(found: _Found) -> None:
    """Every attribute gets a column, so all rows are read before the first is printed."""
    fixed = ["page", "list", "heading", "column", "kind", "weight", "name", "link"]
    rows = [
        _about(*entry)
        | {"name": record.name, "link": record.link or ""}
        | {f"{name} (attribute)" if name in fixed else name: text for name, text in record.attributes.items()}
        for entry in found
        for record in entry[2].records
    ]
    columns = list(dict.fromkeys(chain(fixed, *rows)))
    writer = csv.writer(sys.stdout, lineterminator="\n")
    writer.writerow(map(spreadsheet_cell, columns))
    writer.writerows([spreadsheet_cell(str(row.get(column, ""))) for column in columns] for row in rows)


def _print_json(found: _Found) -> None:
    whole = [_about(*entry) | {"records": list(map(asdict, entry[2].records))} for entry in found]
    print(json.dumps(whole, indent=2, ensure_ascii=False))


def _print_jsonl(found: _Found) -> None:
    for entry in found:
        about = _about(*entry)
        for record in entry[2].records:
            print(json.dumps(asdict(record) | about, ensure_ascii=False))


def _print_xml(found: _Found) -> None:
    from xml.etree.ElementTree import Element, SubElement, indent, tostring

    print('<?xml version="1.0" encoding="UTF-8"?>\n<lists>')
    for entry in found:
        element = Element("list", {name: printable(str(value)) for name, value in _about(*entry).items()})
        for record in entry[2].records:
            child = SubElement(element, "record", {"link": printable(record.link)} if record.link else {})
            SubElement(child, "name").text = printable(record.name)
            for name, text in record.attributes.items():
                SubElement(child, "attribute", name=printable(name)).text = printable(text)
        indent(element, level=1)
        print(f"  {tostring(element, encoding='unicode')}")
    print("</lists>")


_PRINTERS = {
    "table": _print_table,
    "txt": _print_txt,
    "csv": _print_csv,
    "json": _print_json,
    "jsonl": _print_jsonl,
    "xml": _print_xml,
}
