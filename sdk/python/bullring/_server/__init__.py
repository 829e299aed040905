"""The player service, implemented on top of a `Bot` class."""
