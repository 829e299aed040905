"""The ways in which a match goes wrong. Any other exception is the platform's fault."""

from bullring.replay import FaultKind


class BotFault(Exception):
    """The bot failed, and can make no more moves."""

    def __init__(self, kind: FaultKind, sentence: str) -> None:
        super().__init__(sentence)
        self.kind = kind
        self.sentence = sentence


class MatchCancelled(Exception):
    """The caller no longer wants the result."""


def duration(seconds: float) -> str:
    return f"{seconds * 1000:.3g} ms" if seconds < 1 else f"{seconds:.3g} s"
