from bullring_referee.sandbox import SandboxError


class SetupError(Exception):
    """A runtime could not be added or removed. The message tells the operator what to do."""


class MissingRuntime(SandboxError):
    """A bot wants a runtime that this machine lacks. That is never the bot's fault."""
