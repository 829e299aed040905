"""The conditions under which local games are played."""

import hashlib
import secrets
from dataclasses import dataclass, field

from bullring.engine import Deck, RuleError, Rules
from bullring_cli.errors import CommandError
from bullring_referee.limits import Limits
from bullring_referee.match import MatchSpec


def make_rules(
    players: int, target: int | None, rounds: int | None, deck: str, automatic_rows: bool
) -> Rules:
    try:
        return Rules(
            players=players,
            target=target,
            rounds=rounds,
            deck=Deck(deck),
            automatic_rows=automatic_rows,
        )
    except RuleError as error:
        hint = ". Add an opponent, such as house:random" if players == 1 else ""
        raise CommandError(f"{error}{hint}") from None


@dataclass(kw_only=True)
class Setting:
    rules: Rules
    limits: Limits = field(default_factory=Limits)
    lenient: bool = False
    sandbox: bool = False
    seed_text: str | None = None
    """What the user gave as `--seed`. A random one is made up if they gave none."""

    def __post_init__(self) -> None:
        if self.seed_text is None:
            self.seed_text = secrets.token_hex(16)

    @property
    def seed(self) -> bytes:
        text = f"bullring/seed/1{self.seed_text}"
        return hashlib.sha256(text.encode(errors="surrogateescape")).digest()

    def spec(self, tables: range) -> MatchSpec:
        return MatchSpec(
            rules=self.rules,
            limits=self.limits,
            lenient=self.lenient,
            seed=self.seed,
            tables=tables,
        )
