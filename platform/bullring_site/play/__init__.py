"""Unrated games of one person against house bots."""
