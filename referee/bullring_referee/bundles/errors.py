class BundleError(ValueError):
    """These files cannot be a bot. The message tells their author why."""
