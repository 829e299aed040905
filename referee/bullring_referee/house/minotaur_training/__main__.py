"""The command that trains minotaur."""

import argparse
import multiprocessing
import os
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

from bullring_referee.house.minotaur_training.training import EPOCHS, PROCESSES, train


def main() -> None:
    parser = argparse.ArgumentParser(
        prog=f"python -m {__package__}", description="Train minotaur's networks by self-play."
    )
    parser.add_argument("file", type=Path, help="where to save the weights, as .npz")
    parser.add_argument("--epochs", type=int, default=EPOCHS, help="default: %(default)s")
    parser.add_argument("--seed", type=int, default=0, help="default: %(default)s")
    options = parser.parse_args()
    if options.epochs < 1 or options.seed < 0:
        parser.error("--epochs must be at least 1, and --seed at least 0")
    if options.file.is_dir():
        parser.error(f"{options.file} is a folder; name a file, such as weights.npz")
    if not options.file.parent.is_dir():
        parser.error(f"there is no folder {options.file.parent}")
    # Each process has a core, so threads would only get in its way. A spawned one reads this.
    os.environ["OPENBLAS_NUM_THREADS"] = "1"
    with ProcessPoolExecutor(PROCESSES, multiprocessing.get_context("spawn")) as pool:
        for epoch, model in enumerate(train(options.epochs, options.seed, pool), 1):
            if epoch % 10 == 0 or epoch == options.epochs:
                model.save(options.file)
                print(f"Saved after epoch {epoch} of {options.epochs}", flush=True)


if __name__ == "__main__":
    main()
