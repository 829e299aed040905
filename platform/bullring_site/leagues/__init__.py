"""Leagues, and the seasons that hold their rules and limits."""
