"""Runs the benchmarks that are named, or all of them, each in a process of its own."""

import subprocess
import sys

NAMES = (
    "engine",
    "simulator",
    "view_encoding",
    "refereeing",
    "local_play",
    "line_bots",
    "start_up",
    "kits",
    "first_rating",
    "workshop_runs",
    "whole_class",
    "finals_estimate",
    "extra_lane",
    "throughput",
    "crowd",
    "deadline_night",
    "fleet",
    "pages",
    "large_league",
    "large_finals",
    "rosters",
    "memory",
    "parsers",
    "similarity",
    "comparisons",
    "tuning",
    "rankings",
    "house_bots",
    "minotaur",
    "minotaur_time",
    "analysis",
)

if unknown := set(sys.argv[1:]) - set(NAMES):
    sys.exit(f"There is no benchmark {min(unknown)}, only {', '.join(NAMES)}.")
for name in sys.argv[1:] or NAMES:
    print(f"== {name}", flush=True)
    subprocess.run([sys.executable, "-m", f"tests.benchmarks.{name}"], check=True)
