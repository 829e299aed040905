"""Remote bots. The policy is tested as a function, and only the tests' own servers are dialled."""

import socket
from ipaddress import ip_address

import pytest

from bullring.engine import Rules
from bullring_referee.match import MatchSpec, RemoteBot, play_match
from bullring_referee.match.addresses import AddressPolicy, split_address
from bullring_referee.match.stand_ins import Sparring
from tests.support.bots import faults, source
from tests.support.remote import remote_bot

LOOPBACK = AddressPolicy.parse("127.0.0.1")
NOT_PUBLIC = """
    127.0.0.1 127.8.8.8 0.0.0.0 10.0.0.1 172.16.0.1 192.168.1.1 169.254.1.1 100.64.0.1 192.0.0.8
    224.0.0.1 255.255.255.255 :: ::1 fe80::1 fd00::1 fec0::1 ff02::1 ::ffff:127.0.0.1 ::10.0.0.1
    64:ff9b::a00:1 2002:a00:1:: 2001:0:a00:1::
"""


@pytest.mark.parametrize("address", NOT_PUBLIC.split())
def test_by_default_only_public_addresses_are_allowed(address):
    assert not AddressPolicy().allows(ip_address(address))


def test_the_operator_can_add_networks():
    policy = AddressPolicy.parse("10.1.0.0/16, fd00::/8")
    allowed = "10.1.2.3", "fd00::1", "93.184.216.34", "2606:2800::1"
    assert all(policy.allows(ip_address(address)) for address in allowed)
    assert not policy.allows(ip_address("10.2.0.1"))


def test_only_the_allowed_answers_of_a_look_up_are_dialled(monkeypatch):
    answers = [(0, 0, 0, "", (address, 1)) for address in ("10.0.0.1", "93.184.216.34", "::1")]
    monkeypatch.setattr(socket, "getaddrinfo", lambda *_, **__: answers)
    assert AddressPolicy().resolve("bot.example", 443) == "ipv4:93.184.216.34:443"


@pytest.mark.parametrize(
    "text",
    ["host", "host:0", "host:70000", "unix:/run/x", "dns:///a:1", "a:1,b:2", "a b:1", "a:1\n"],
)
def test_an_address_is_one_host_and_one_port(text):
    assert split_address("[::1]:5") == ("::1", 5)
    with pytest.raises(ValueError, match="HOST:PORT"):
        split_address(text)


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    stalls = "def choose_card(s, v):\n    time.sleep(v.table == 9 and 2)\n    return v.hand[0]"
    with remote_bot(tmp_path_factory.mktemp("remote"), source(stalls)) as served:
        yield served


def play(bot, tables=range(8)):
    return play_match(MatchSpec(rules=Rules(players=2, rounds=1), tables=tables), [bot, Sparring()])


def test_a_bot_with_a_certificate_and_the_token_plays(server):
    outcome = play(RemoteBot(f"localhost:{server.port}", "secret", LOOPBACK, server.roots))
    assert faults(outcome) == [[]] * 8


@pytest.mark.parametrize(
    ("host", "token", "trusted", "told"),
    [
        ("localhost", "wrong", True, "refused its token"),
        ("localhost", "secret", False, "trusted certificate"),
        ("127.0.0.1", "secret", True, "certificate for 127.0.0.1"),
    ],
)
def test_a_wrong_token_or_certificate_is_a_failed_start(server, host, token, trusted, told):
    roots = server.roots if trusted else None
    outcome = play(RemoteBot(f"{host}:{server.port}", token, LOOPBACK, roots))
    assert faults(outcome)[0] == [(0, "start_failed", 0, 0)]
    assert told in outcome.seats[0].problem


@pytest.mark.parametrize("host", ["127.0.0.1", "localhost"])
def test_a_refused_address_is_never_connected_to(host):
    with socket.create_server(("127.0.0.1", 0)) as mine:
        outcome = play(RemoteBot(f"{host}:{mine.getsockname()[1]}", "secret", AddressPolicy()))
        mine.setblocking(False)
        with pytest.raises(BlockingIOError):
            mine.accept()
    assert "no address that this site may dial" in outcome.seats[0].problem


def test_a_remote_bot_pays_in_wall_time(server):
    bot = RemoteBot(f"localhost:{server.port}", "secret", LOOPBACK, server.roots)
    assert faults(play(bot, range(9, 10))) == [[(0, "out_of_time", 0, 0)]]
