"""Files that hold pages or other files."""
