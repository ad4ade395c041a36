"""How the weights of `auto` are made. README.md says how to run it."""
