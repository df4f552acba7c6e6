"""What can go wrong with a game, each said once."""

from collections.abc import Callable
from typing import NamedTuple


class Notice(NamedTuple):
    code: str
    text: str


class LinkLost(Exception):
    """The link cannot go on. What was recorded stays."""

    def __init__(self, code: str, text: str) -> None:
        super().__init__(text)
        self.notice = Notice(code, text)


class CallRefused(Exception):
    """The game returned an error for one call, and can still be asked others."""


class Notices:
    def __init__(self, deliver: Callable[[Notice], object]) -> None:
        self._deliver, self._said = deliver, set[tuple[str, object]]()

    def say(self, code: str, text: str) -> None:
        self._deliver(Notice(code, text))

    def once(self, code: str, text: str, topic: object = None) -> None:
        """For what every poll would find again."""
        if (code, topic) not in self._said:
            self._said.add((code, topic))
            self.say(code, text)
