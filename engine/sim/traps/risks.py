"""The traps that a node can fall into."""

from enum import IntEnum


class Risk(IntEnum):
    FALSE_ARRIVAL = 0
    """A mover that believes its NavAgent's `arrived`."""
    ENDLESS_MOVE = 1
    """A mover that no clock ends."""
    WANDER_FROM_HOME = 2
    """A `wander` that seems meant to search where the agent is."""
    OUT_OF_STEP = 3
    """A `parallel` that needs all its children to succeed in one think."""
