"""How long work reports back and learns that it is no longer wanted."""

from collections.abc import Callable


class Cancelled(Exception):
    """Unwinds work whose result nobody waits for."""


class Progress:
    """Handed to long work, which calls `report` between its steps."""

    def __init__(self, listener: Callable[[float, str], None] | None = None) -> None:
        self._listener = listener
        self.cancelled = False

    def cancel(self) -> None:
        self.cancelled = True

    def report(self, fraction: float, doing: str = "") -> None:
        """Say how much is done, from 0 to 1. Raises `Cancelled` once the work is unwanted."""
        if self.cancelled:
            raise Cancelled
        if self._listener:
            self._listener(fraction, doing)
