"""Which address is fetched next, and when."""
