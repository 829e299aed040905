"""The conditions under which local games are played."""

import hashlib
import secrets
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import cycle, islice

from bullring.engine import Deck, RuleError, Rules
from bullring_cli.errors import CommandError
from bullring_referee.bundles import UPLOAD_BYTES
from bullring_referee.limits import Limits
from bullring_referee.match import MatchSpec

QUICK_OPPONENTS = ("house:greedy", "house:highest", "house:random")


@dataclass(frozen=True, kw_only=True)
class RuleFlags:
    """The rules as the command line gives them."""

    league: str | None = None
    target: int | None = None
    rounds: int | None = None
    deck: str | None = None
    automatic_rows: bool = False
    lenient: bool = False


@dataclass(frozen=True, kw_only=True)
class Setting:
    rules: Rules
    limits: Limits = field(default_factory=Limits)
    lenient: bool = False
    upload_bytes: int = UPLOAD_BYTES
    runtimes: Sequence[str] | None = None
    """Those that the league takes; None for any."""
    sandbox: bool = False
    seed_text: str = field(default_factory=lambda: secrets.token_hex(16))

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

    def filled(self, bots: Sequence[str]) -> list[str]:
        """The line-up, with house bots in the seats that a league's table has left."""
        spare = self.rules.players - len(bots)
        if spare < 0:
            raise CommandError(f"the league's tables seat {self.rules.players}, not {len(bots)}")
        return [*bots, *islice(cycle(QUICK_OPPONENTS), spare)]


def make_setting(players: int, flags: RuleFlags, seed: str | None, *, sandbox: bool) -> Setting:
    """With a league, the number of players is the league's."""
    seed = secrets.token_hex(16) if seed is None else seed
    if flags.league is None:
        rules = _rules(players, flags)
        return Setting(rules=rules, lenient=flags.lenient, seed_text=seed, sandbox=sandbox)
    if flags != RuleFlags(league=flags.league):
        raise CommandError("--league sets the rules, so it goes with no other flag for them")

    from bullring_cli.online.leagues import league_terms

    terms = league_terms(flags.league)
    return Setting(
        rules=terms.rules,
        limits=terms.limits,
        lenient=terms.lenient,
        upload_bytes=terms.upload_bytes,
        runtimes=terms.runtimes,
        seed_text=seed,
        sandbox=sandbox,
    )


def _rules(players: int, flags: RuleFlags) -> Rules:
    try:
        return Rules(
            players=players,
            target=flags.target,
            rounds=flags.rounds,
            deck=Deck(flags.deck or Deck.CLASSIC),
            automatic_rows=flags.automatic_rows,
        )
    except RuleError as error:
        hint = ". Add an opponent, such as house:random" if players == 1 else ""
        raise CommandError(f"{error}{hint}") from None
