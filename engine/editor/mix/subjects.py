"""What the sound panels ask the inspector to show."""

from dataclasses import dataclass


@dataclass(frozen=True)
class MixSettings:
    """What all voices of the mix on the desk share."""


@dataclass(frozen=True)
class ShownEvent:
    """The event that the Events panel shows."""


@dataclass(frozen=True)
class GameState:
    name: str
