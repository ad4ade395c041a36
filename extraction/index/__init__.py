"""Builds the arrays of the entity–list graph and the knowledge graph from segments, in layers."""
