"""What the lint knows of a behaviour's project."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Protocol

from engine.ai.behaviour import Behaviour
from engine.ai.node import Point
from engine.ogt.schema import Schema


class WalkQuery(Protocol):
    """Tells where agents can walk."""

    def nearest(self, point: Point) -> Point | None: ...
    def connects(self, start: Point, end: Point) -> bool: ...


@dataclass(frozen=True)
class Surroundings:
    records: Iterable[Schema] = ()
    """The game's components and resources. With none, any `Record.field` is taken on trust."""
    think_every: int = 1
    """The largest among the agents that run the behaviour."""
    ground: WalkQuery | None = None
    rate: int = 60
    are_records_partial: bool = False
    """They were written down for other behaviours, so only a name very like one of them is doubted."""
    users: Sequence[Behaviour] = ()
    """The behaviours that `use` it, whose keys it shares."""
