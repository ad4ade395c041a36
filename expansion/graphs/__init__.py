"""The entity–list graph and the knowledge graph, as arrays that are read in place."""
