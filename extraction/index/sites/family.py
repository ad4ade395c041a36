"""A family is one way in which snippets fall into sets: the rows that take part, and a key for each."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import pyarrow as pa

from suchlike.expansion.graphs.adjacency import Array
from suchlike.expansion.graphs.id_sets import starts_run
from suchlike.expansion.graphs.site_sets import Form, Kind
from suchlike.extraction.arrays import encode, narrowed, without
from suchlike.extraction.index.sites.cleaning import CleanNames, trimmed, without_numbering
from suchlike.extraction.index.sites.rows import SiteRows
from suchlike.extraction.snippet_table import Role

NAVIGATION = Role.MENU | Role.NAVBOX
"""What stands there is no part of its page's sections."""
_TALLY = r" \(\d+\):?$"


class Words(NamedTuple):
    """A text for each row of a family."""

    texts: pa.Array
    ids: Array
    rewrite: Callable[[pa.Array], pa.Array] | None = None
    """Applied only to the texts of the sets that are kept."""

    def of(self, rows: Array) -> pa.Array:
        texts = self.texts.take(self.ids[rows])
        return self.rewrite(texts) if self.rewrite else texts


@dataclass(frozen=True)
class Family:
    kind: Kind
    form: Form
    rows: Array
    keys: Array
    """The rows that have one key are one set."""
    members: Array | None = None
    """The row that names each member, if it is not the row itself."""
    scope: Words | None = None
    """Where the members are, or what they share."""
    heading: Words | None = None
    """What to call a set, if not by the heading that its rows stand under."""
    fewest_pages: int = 1
    exclusive: Array | None = None
    """For each row: the share of its field's records that have just one value there."""


class NamedRows:
    """What every family starts from: the rows, their names, and their headings and labels made plain."""

    def __init__(self, rows: SiteRows, names: CleanNames, page_names: Array) -> None:
        self.rows, self.names, self.page_names = rows, names, page_names
        ids, self.headings = encode(without_numbering(rows.headings))
        self.heading = narrowed(ids)[rows.heading]
        # A heading's own row has the heading above it.
        heads = np.flatnonzero(rows.has(Role.HEADING | Role.LINE))
        starts = np.flatnonzero(starts_run(rows.section))
        own = heads.take(np.searchsorted(rows.record[heads], rows.section[starts]), mode="clip")
        self.heading_row = np.repeat(own.astype(np.int32), np.diff(starts, append=len(rows)))
        self.outer_heading = self.heading[self.heading_row]
        ids, self.labels = encode(trimmed(without(rows.labels, _TALLY)))
        self.label = narrowed(ids)[rows.label]

    def of_form(self, form: Form, without: int = NAVIGATION) -> Array:
        """The rows that can be members in this form, less those that have any of the roles `without`."""
        role = {
            Form.LINE: Role.LINE,
            Form.LEAD: Role.LEAD,
            # Bare links are of every kind, so they go by where they lead.
            Form.MARKED: Role.STYLED,
            Form.PART: Role.PART,
            Form.ASIDE: Role.ASIDE,
        }[form]
        return np.flatnonzero(self.rows.role & (role | without | Role.TITLE) == role)

    def style(self, form: Form, rows: Array) -> Array:
        """Whole lines are alike whether or not one of them is linked or bold."""
        style: Array = self.rows.style[rows] * (form in (Form.LEAD, Form.MARKED))
        return style

    def name_of(self, rows: Array) -> Words:
        return Words(self.names.spellings, self.names.spelling[rows])
