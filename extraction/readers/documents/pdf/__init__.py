"""PDF, turned into the page that the HTML extractor reads."""
