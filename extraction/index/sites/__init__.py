"""Site sets: the lists that only the like places of many pages make together."""
