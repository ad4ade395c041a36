"""Steers a crawl that has seeds towards lists of their kind."""
