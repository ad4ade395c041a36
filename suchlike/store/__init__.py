"""The library folder: segments, the index and the manifest that commits them."""
