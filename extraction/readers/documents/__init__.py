"""A user's own texts, and the lists in them."""
