"""Bots, their versions, and each version's entry in a season."""
