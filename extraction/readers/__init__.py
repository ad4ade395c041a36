"""Files in; pages, users' own lists and triples out. `formats.FORMATS` is the registry."""

from suchlike.extraction.readers.folders import find_files
from suchlike.extraction.readers.formats import read, split
from suchlike.extraction.readers.name_files import read_json_lines, read_names, read_terms

__all__ = ["find_files", "read", "read_json_lines", "read_names", "read_terms", "split"]
