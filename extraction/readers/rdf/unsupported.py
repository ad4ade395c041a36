"""Graphs in syntaxes that are not read. Each is refused by its true name, not mistaken for another."""

from typing import NoReturn

from suchlike.extraction.inputs import ReadError
from suchlike.extraction.readers.source import InputFile

_CONVERT = "save it as RDF/XML or Turtle, in Protégé or with `robot convert`."


def read_owl_xml(_: InputFile) -> NoReturn:
    raise ReadError(f"It is an ontology in OWL/XML, which is not read; {_CONVERT}")


def read_functional(_: InputFile) -> NoReturn:
    raise ReadError(f"It is an ontology in OWL's functional syntax, which is not read; {_CONVERT}")


def read_manchester(_: InputFile) -> NoReturn:
    raise ReadError(f"It is an ontology in OWL's Manchester syntax, which is not read; {_CONVERT}")


def read_obo_graphs(_: InputFile) -> NoReturn:
    raise ReadError("It is an ontology in OBO Graphs JSON, which is not read; add its .obo or .owl file.")


def read_wikidata_json(_: InputFile) -> NoReturn:
    raise ReadError(
        "It holds Wikidata's entities as JSON, which is not read; add Wikidata's RDF instead, "
        "such as latest-truthy.nt.gz, or an entity's .ttl."
    )
