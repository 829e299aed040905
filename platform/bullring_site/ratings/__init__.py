"""The stored outcome of each season's latest fit."""
