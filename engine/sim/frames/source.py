"""Where frames come from: a simulation, a recording or a running game."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Sequence
from enum import Enum, auto
from typing import TYPE_CHECKING

from engine.arrays import Array
from engine.ogt.problems import Problem
from engine.sim.frames.frame import Frame
from engine.sim.frames.sight import SightLine, open_cones, reported_sight
from engine.sim.history.breakpoints import AnyBreakpoint, Breakpoints, Stop
from engine.sim.history.timeline import Timeline
from engine.sim.script.steps import Step
from engine.sim.stage.description import Stage

if TYPE_CHECKING:
    from engine.audio.explanation import Loudness
    from engine.audio.mixer.mixer import Mixer


class Ability(Enum):
    BRANCH = auto()
    """Take an input or an edit at the cursor, and run on from it."""
    FORECAST = auto()
    BREAK = auto()
    """Stop at breakpoints."""


class RunSource(ABC):
    """A run, with a cursor in it."""

    timeline: Timeline
    noun = "recording"
    """What it is called while it stands in front of the stage's own run."""
    ghost: Timeline | None = None
    """Another run to compare it with."""
    ghost_name = "the earlier run"
    gaps: Sequence[range] = ()
    """Ticks of which nothing is known."""

    @property
    @abstractmethod
    def stage(self) -> Stage:
        """The one that the frame at the cursor describes."""

    @property
    @abstractmethod
    def tick(self) -> int: ...

    @property
    @abstractmethod
    def seed(self) -> int | None:
        """None if it is not known."""

    @property
    @abstractmethod
    def warnings(self) -> list[Problem]:
        """What went wrong in the whole run, each with its tick and entity."""

    @property
    def parting_tick(self) -> int | None:
        return self.timeline.parting_tick(self.ghost) if self.ghost else None

    @property
    def is_live(self) -> bool:
        """Whether it is a running game, which keeps its own time."""
        return False

    @property
    def has_ended(self) -> bool:
        """Whether the cursor is at a tick that none will ever follow."""
        return False

    @abstractmethod
    def why_not(self, ability: Ability) -> str:
        """A sentence for the user, or nothing if it can."""

    def why_blind(self, point: AnyBreakpoint) -> str:
        """Why it cannot see what one breakpoint waits for; nothing if it can."""
        return ""

    @abstractmethod
    def frame(self) -> Frame:
        """The latest at or before the cursor."""

    @abstractmethod
    def seek(self, tick: int) -> None:
        """Move the cursor, within the timeline."""

    @abstractmethod
    def watch(self, path: str) -> None:
        """Keep a key or field in `timeline.series`. Raises `Mistake`."""

    def unwatch(self, path: str) -> None:
        self.timeline.series.pop(path, None)

    def take(self, action: Step) -> bool:
        """Returns whether the source does an input itself, so that it is not recorded. Raises `Mistake`."""
        return False

    def advance(self, ticks: int) -> None:
        """Move the cursor on. A source that can make new ticks does."""
        self.seek(self.tick + ticks)

    def play(self, portions: Iterable[int], breakpoints: Breakpoints) -> Stop | None:
        """Advance by each count of ticks in turn, unless a breakpoint is hit first."""
        for ticks in portions:
            self.advance(ticks)
            if self.has_ended:
                break
        return None

    # The rest cost too much to put in every frame. A source with the level or the mix at hand says more.

    def sight(self, watcher: int, other: int) -> SightLine:
        return reported_sight(self.frame(), watcher, other)

    def cones(self, watchers: Array, rays: int) -> Array:
        return open_cones(self.frame(), watchers, rays)

    def loudness(self, mixer: "Mixer | None") -> "list[Loudness]":
        """How loud each voice is, and why."""
        from engine.audio.explanation import Loudness

        frame = self.frame()
        return [
            Loudness(
                entity=entity,
                name=frame.sound_names.get(sound, ""),
                bus=frame.stage.mix.bus_name(bus),
                voice=number,
                status="playing",
                seconds=seconds,
                metres=None,
                position=tuple(position.tolist()) if spatial else None,
                cutoff=0.0,
                factors={"volume": gain},
            )
            for number, (entity, sound, bus, gain, seconds, position, spatial) in enumerate(
                frame.voices.tolist(), 1
            )
        ]
