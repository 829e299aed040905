"""Which addresses a worker may dial for a remote bot."""

import ipaddress
import re
import socket
from dataclasses import dataclass
from ipaddress import IPv4Address, IPv4Network, IPv6Address, IPv6Network
from typing import Self

Address = IPv4Address | IPv6Address

_HOST_AND_PORT = re.compile(
    r"(?:(?P<name>[A-Za-z0-9_-]{1,63}(?:\.[A-Za-z0-9_-]{1,63})*\.?)|\[(?P<v6>[0-9A-Fa-f:.]+)\])"
    r":(?P<port>[0-9]{1,5})"
)
# All of IPv6's public space. What lies outside it includes the forms that wrap an IPv4 address.
_PUBLIC_V6 = IPv6Network("2000::/3")
# Some Python releases take parts of this reserved block for public.
_PROTOCOL_V4 = IPv4Network("192.0.0.0/24")


def split_address(text: str) -> tuple[str, int]:
    """Raises ValueError, with a sentence, unless the text is `HOST:PORT`."""
    found = _HOST_AND_PORT.fullmatch(text)
    if not found or len(text) > 260 or not 1 <= int(found["port"]) <= 65535:
        raise ValueError("Give the address as HOST:PORT, such as bot.example.org:50051.")
    return found["name"] or found["v6"], int(found["port"])


def is_public(address: Address) -> bool:
    if isinstance(address, IPv4Address):
        return address.is_global and not address.is_multicast and address not in _PROTOCOL_V4
    is_tunnel = address.sixtofour is not None or address.teredo is not None
    return address in _PUBLIC_V6 and address.is_global and not is_tunnel


@dataclass(frozen=True)
class AddressPolicy:
    """Public addresses, and the networks that the operator has listed."""

    networks: tuple[IPv4Network | IPv6Network, ...] = ()

    @classmethod
    def parse(cls, text: str) -> Self:
        """From networks such as `10.1.0.0/16`, between commas. Raises ValueError."""
        return cls(tuple(map(ipaddress.ip_network, text.replace(",", " ").split())))

    def allows(self, address: Address) -> bool:
        return is_public(address) or any(address in network for network in self.networks)

    def resolve(self, host: str, port: int) -> str:
        """A gRPC target made of allowed numeric addresses, so that no later look-up can differ.

        Raises ValueError, with one sentence for every cause: it must not tell a stranger which
        names exist on the worker's network.
        """
        try:
            answers = socket.getaddrinfo(host, port, type=socket.SOCK_STREAM)
        except (OSError, UnicodeError):
            answers = []
        found = dict.fromkeys(ipaddress.ip_address(answer[4][0]) for answer in answers)
        allowed = [address for address in found if self.allows(address)]
        if v4 := [f"{address}:{port}" for address in allowed if address.version == 4]:
            return "ipv4:" + ",".join(v4)
        if allowed:
            return "ipv6:" + ",".join(f"[{address}]:{port}" for address in allowed)
        raise ValueError(
            f"{host} has no address that this site may dial. Private, loopback and link-local "
            "addresses are refused unless the operator lists them."
        )
