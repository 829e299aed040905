"""Ratings and marks rest on the released house bots, so not a byte of theirs may change."""

import pytest

from bullring_referee.house import house_bundle

RELEASED = {
    "random": "0f4f7f6973887757da1798fce02b3f6c2bbd365488eda2ecd32d214ad6eaf923",
    "highest": "3a4b2a4393a13285b999694a1799bd4cfa589469f78b52777b1492e5041acf90",
    "greedy": "3e7929511cab4c2e36f1da4eae7b1ac1784ebcbcaadc166b9ab6ac6953298175",
    "montecarlo": "74e0c5b6db4161ce1938f92f8fa045e760eac74349844e541987fc539e2e409e",
    "matador": "1e9bef30671ebfc9e2c1c31190593ed1a312e0b9e0efd7c1baf4230c6c3278e9",
}


@pytest.mark.parametrize("name", RELEASED)
def test_a_released_house_bot_keeps_its_digest(name):
    assert house_bundle(name).digest == RELEASED[name]
