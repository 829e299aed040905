"""Trains minotaur's two networks by self-play. `docs/house-bots.md` has the command."""
