"""A dictionary checked against text: how often each entry occurs, and which are mostly everyday words."""
