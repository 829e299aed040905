"""Runs matches between bots: the match loop, clocks, sandbox, builds and the worker."""
