"""Games on this machine."""
