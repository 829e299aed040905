"""`debug`: one position from a replay, fed to a local bot."""
