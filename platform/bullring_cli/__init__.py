"""The `bullring` command."""
