class CommandError(Exception):
    """Ends the command with this one line and exit code 1, and no traceback."""
