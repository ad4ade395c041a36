"""Dictionaries: the user's own decisions, one plain file each. `editing.Dictionary` is the way in."""
