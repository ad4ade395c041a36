"""Lists in the columns, rows and cells of a page's tables."""
