"""The long-running processes, and their supervision."""
