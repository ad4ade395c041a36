"""A user's own tables and records."""
