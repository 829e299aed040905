"""Keeping the data: backups, pruning, and exporting or deleting an account."""
