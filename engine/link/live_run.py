"""A running game as a source of frames."""

from collections.abc import Iterable, Sequence
from functools import partial
from typing import TYPE_CHECKING

from engine.link.driver import Driver
from engine.link.faults import Notice
from engine.link.stage_text import StageWriter
from engine.link.stops import why_blind
from engine.link.writes import Write, write
from engine.ogt.problems import Problem, Severity
from engine.sim.frames.frame import Frame
from engine.sim.frames.frame_list import FrameList
from engine.sim.frames.source import Ability
from engine.sim.history.breakpoints import AnyBreakpoint, Breakpoints, Stop
from engine.sim.script.steps import Step
from engine.sim.script.verbs import Mistake
from engine.sim.stage.binding import bind, held_by
from engine.sim.stage.references import Reference
from engine.world.components import TRANSFORM
from engine.world.records import NOBODY

if TYPE_CHECKING:
    from engine.link.comparing.comparison import Comparison
    from engine.link.link import Link

MAX_BYTES = 512 << 20
GAP_SECONDS = 0.25
"""Frames further apart than this leave a gap on the timeline."""

_OVERHEAD_BYTES = 1500
"""Of a frame's objects, and again of each blackboard's."""
_REASONS = {
    Ability.BRANCH: "A live game takes only new values for its fields. Make a stage from here for the rest.",
    Ability.FORECAST: "A live game has no forecast. Make a stage from here.",
    Ability.BREAK: "",
}


class LiveRun(FrameList):
    """Without its `link`, it is a recording."""

    ghost_name = "the prediction"

    def __init__(self, frames: Sequence[Frame], writer: StageWriter, seed: int | None) -> None:
        self.writer, self.size = writer, 0
        self.link: Link | None = None
        self.comparison: Comparison | None = None
        self.follows = True
        """Whether the cursor moves on to each new frame."""
        super().__init__(frames, stride=max(round(writer.rate * GAP_SECONDS), 1), seed=seed)
        self.seek(frames[-1].tick)

    @property
    def is_live(self) -> bool:
        return self.link is not None

    @property
    def has_ended(self) -> bool:
        return self.link is None and super().has_ended

    @property
    def parting_tick(self) -> int | None:
        return self.comparison.parting.tick if self.comparison and self.comparison.parting else None

    def why_not(self, ability: Ability) -> str:
        return _REASONS[ability] if self.link else super().why_not(ability)

    def why_blind(self, point: AnyBreakpoint) -> str:
        return why_blind(point, self.stage) if self.link else ""

    def append(self, frame: Frame) -> None:
        """A paused game may change without a tick, and its last frame is then replaced."""
        if self.frames and frame.tick == self.timeline.last_tick:
            self.frames[-1] = frame
            return
        super().append(frame)
        self.size += sum(table.nbytes for table in frame.tables.values())
        self.size += _OVERHEAD_BYTES * (1 + len(frame.keys))
        if self.follows:
            self.seek(frame.tick)

    def note(self, notice: Notice, tick: int | None = None) -> None:
        file = self.writer.model.file if self.writer.model else self.stage.file
        tick = self.timeline.last_tick if tick is None else tick
        self.warnings.append(Problem(file, 1, 1, Severity.WARNING, notice.code, notice.text, tick=tick))

    def seek(self, tick: int) -> None:
        super().seek(tick)
        self.follows = self.tick == self.timeline.last_tick

    def advance(self, ticks: int) -> None:
        beyond = self.tick + ticks - self.timeline.last_tick
        super().advance(ticks)
        if self.link and beyond > 0:
            self.link.order(partial(Driver.step, ticks=beyond))

    def play(self, portions: Iterable[int], breakpoints: Breakpoints) -> Stop | None:
        if not self.link:
            return super().play(portions, breakpoints)
        self.seek(self.timeline.last_tick)  # the game keeps its own time
        return None

    def take(self, action: Step) -> bool:
        if not self.link:
            return False
        change = self._as_write(action)
        self.seek(self.timeline.last_tick)
        self.send(change)
        return True

    def send(self, change: Write) -> None:
        if self.link:
            key = change.entity, change.record, change.field.name
            self.link.order(lambda driver: write(driver.watcher, change), key)

    def _as_write(self, action: Step) -> Write:
        if action.action not in ("set", "teleport"):
            raise Mistake(_REASONS[Ability.BRANCH])
        frame = self.frames[-1]
        target, value = bind(frame.stage, action).values
        if action.action == "teleport":
            target = target._replace(record=TRANSFORM, field=TRANSFORM.by_name["position"])
        if target.record is None:
            raise Mistake("A live game has no way to write a blackboard key.", "Make a stage from here.")
        if isinstance(value, Reference):
            raise Mistake("A live game takes only a plain value.", "Type the value itself.")
        field, index = held_by(target._replace(lane=None)), max(target.entity, 0)
        if field.kind.lanes > 1:
            whole = list(frame.read(index, target.record)[field.name])
            parts = value if target.lane is None else [value]
            whole[target.lane or 0 : (target.lane or 0) + len(parts)] = parts
            value = tuple(whole)
        return Write(None if target.entity == NOBODY else frame.name(index), target.record.name, field, value)
