"""How one address is fetched: safely, politely, and if need be through a browser."""
