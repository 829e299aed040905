"""Holds NumPy to one thread, for the commands that compute with it."""

import os


def keep_numpy_to_one_thread() -> None:
    """Call this before NumPy is first imported.

    Its threads would take cores from games, keep a pool from forking, and slow small matrices down.
    """
    os.environ["OPENBLAS_NUM_THREADS"] = "1"
