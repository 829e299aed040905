import pytest
from django.urls import reverse

from bullring_site.analysis import estimates
from bullring_site.pages.matches import analysis
from tests.site.support import played

RELEASED_KEYS = (
    "turn",
    "at_row_choice",
    "options",
    "costs",
    "played",
    "best",
    "gap",
    "error",
    "blunder",
)


@pytest.fixture
def url(season, worker):
    return reverse("game_analysis", args=["club", played(season, worker).pk, 1])


def test_a_busy_site_answers_at_once_and_still_serves_what_it_remembers(client, url):
    first = client.get(url, {"round": 1, "seat": 1}).json()
    assert len(first["decisions"]) >= 9
    assert set(first["decisions"][0]) == {*RELEASED_KEYS, "why"}
    with analysis.gate.passage():
        assert client.get(url, {"round": 1, "seat": 1}).json() == first
        busy = client.get(url, {"round": 1, "seat": 2})
    assert busy.status_code == 202
    assert busy["Retry-After"] == "1"
    assert client.get(url, {"round": 1, "seat": 2}).json() != first


@pytest.mark.parametrize(
    ("query", "status"),
    [("", 400), ("round=0&seat=1", 400), ("round=2&seat=1", 404), ("round=1&seat=5", 404)],
)
def test_it_refuses_what_the_game_does_not_have(client, url, query, status):
    assert client.get(f"{url}?{query}").status_code == status


def test_the_page_states_the_real_figures(client, url):
    page = client.get(url.removesuffix("analysis")).text
    assert "One bot’s opinion. It never affects a rating." in page
    assert f"at least {estimates.CRUDE_HEADS} even if" in page
    assert f"adds {estimates.NETWORK_ERROR} heads" in page
    assert f"at least {estimates.BLUNDER_HEADS} heads" in page
