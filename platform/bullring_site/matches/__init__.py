"""Matches: their seats, tallies and replays."""
