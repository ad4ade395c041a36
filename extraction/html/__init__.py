"""HTML in, weighted lists of names out."""
