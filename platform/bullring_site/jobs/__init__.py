"""The queue of checks and matches, and the workers that take them. See docs/workers.md."""
