"""What layers offer for dragging.

Each change of a drag comes with one `gesture`. Handing it to the project's edit makes the drag one undo
step, and Esc sends the starting value again, which drops that step.
"""

from collections.abc import Callable, Hashable
from dataclasses import dataclass
from enum import Enum, auto

from engine.arrays import Vec3
from engine.view.colours import Role
from engine.view.geometry import Pose


class Slide(Enum):
    SURFACE = auto()
    """Over the level, up its stairs and onto its roofs."""
    LEVEL = auto()
    """At the height that it has."""


class Turn(Enum):
    NONE = auto()
    UPRIGHT = auto()
    """About the vertical alone."""
    FREE = auto()


@dataclass(frozen=True)
class Handle:
    """A dot that is dragged to a point."""

    id: Hashable
    position: Vec3
    move: Callable[[Vec3, Hashable], None]
    colour: Role = "accent"
    tip: str = ""
    slide: Slide | Vec3 = Slide.SURFACE
    """How it moves; a direction keeps it on that line."""
    press: Callable[[], None] | None = None
    release: Callable[[], None] | None = None


@dataclass(frozen=True)
class Gizmo:
    """Arrows, rings and face grips that move, turn and size something."""

    id: Hashable
    pose: Pose
    change: Callable[[Pose, Hashable], None]
    turn: Turn = Turn.NONE
    size: bool = False
    release: Callable[[], None] | None = None
    slide: Slide = Slide.LEVEL
    """How the dot in its middle moves it."""
