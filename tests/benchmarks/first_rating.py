"""How soon a new installation shows a ranking, and an upload has a rating.

python -m tests.benchmarks.first_rating
"""

import tempfile
import time
from pathlib import Path

import httpx

from tests.support.commands import readme_bot
from tests.support.installation import Installation
from tests.support.visitor import sign_up_over_http, submit_form


def seconds_until(condition, since):
    while not condition():
        assert time.monotonic() - since < 300
        time.sleep(0.25)
    return time.monotonic() - since


def measure(folder, pause):
    began = time.monotonic()
    with (
        Installation(folder, quiet=True, demo="as shipped") as site,
        httpx.Client(base_url=site.url, trust_env=False) as client,
    ):
        ranking = seconds_until(site.standings, began)
        sign_up_over_http(client, "contestant")
        time.sleep(pause)
        began = time.monotonic()
        bot = {"file": ("bot.py", readme_bot())}
        submit_form(client, "/leagues/demo/upload/", {"name": "cautious"}, bot)
        return ranking, seconds_until(lambda: "cautious" in site.standings(), began)


def main():
    runs = []
    for pause in 0, 15, 30:
        with tempfile.TemporaryDirectory() as folder:
            runs.append((pause, *measure(Path(folder), pause)))
    for run in runs:
        print("upload after {:2} s: first ranking in {:.1f} s, rated in {:.1f} s".format(*run))


if __name__ == "__main__":
    main()
