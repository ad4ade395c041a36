"""Lists in a page's repeated templates, such as cards and search results."""
