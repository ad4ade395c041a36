"""HTML in, weighted lists of names out."""

from suchlike.extraction.html.page import extract_lists, extract_page
from suchlike.extraction.html.selectors import check_selectors

__all__ = ["check_selectors", "extract_lists", "extract_page"]
