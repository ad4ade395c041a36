"""Graphs in the syntaxes of RDF."""
