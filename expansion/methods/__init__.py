"""The published methods, and those that their papers compare them with."""
