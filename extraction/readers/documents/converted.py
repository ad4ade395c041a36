"""What the formats share that are turned into HTML."""

from html import escape

from suchlike.extraction.html.page import extract_lists
from suchlike.extraction.readers.tabular.columns import UserTable
from suchlike.extraction.readers.tabular.headers import table_of


def as_page(body: str, title: str) -> str:
    return f"<!doctype html><title>{escape(title)}</title><body>{body}"


def tables_of(page: str) -> list[UserTable]:
    """Its tables and lists, for a file that serves as a file of names."""
    lists = extract_lists(page)
    grids = dict.fromkeys(found.fields for found in lists if found.kind == "table" and found.fields)
    headed = {found.fields for found in lists if found.column}
    columns = ([[name] for name in found.items] for found in lists if found.kind == "list")
    # A header that is not marked as one is in the same doubt as that of a CSV file.
    tables = (UserTable(grid.rows, grid.names) if grid in headed else table_of(grid.rows) for grid in grids)
    return [*tables, *map(UserTable, columns)]


def names_in(page: str) -> list[UserTable]:
    """The same, or else its chief run of names, such as a paragraph for each."""
    return tables_of(page) or [UserTable([[name] for name in one.items]) for one in extract_lists(page)[:1]]
