"""From names to the things that they mean."""
