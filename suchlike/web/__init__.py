"""The web page and the JSON API under it. `server.serve` is the way in."""
