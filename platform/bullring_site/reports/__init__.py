"""Reports on where a version's heads go: asking for one, making it, and reading it."""
