"""The commands' names, flags and help. The work is done elsewhere."""
