"""The site from a terminal, through its public API."""
