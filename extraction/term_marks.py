"""What a dictionary's exports and the reader of term lists agree on."""

CSV_HEADER = ["name", "aliases", "iri", "origin", "id"]
CSV_ALIAS_SEPARATOR = " | "
SOLR_NO_RULE = "# no rule: "
"""Starts a comment that holds an entry, or those of its aliases, that Solr has no use for."""
