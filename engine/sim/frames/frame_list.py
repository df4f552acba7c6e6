"""A run that is only its frames, with no simulation behind it."""

import math
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from operator import attrgetter

import numpy as np

from engine.ai.components import AI_AGENT, PERCEIVABLE
from engine.nav.components import NAV_AGENT
from engine.ogt.problems import Problem
from engine.sim.frames.frame import Frame
from engine.sim.frames.sight import target_of
from engine.sim.frames.source import Ability, RunSource
from engine.sim.history.rows import EVENT, LASTING, NO_LABEL, READING, SAMPLE, Log
from engine.sim.history.series import Series
from engine.sim.history.timeline import Timeline
from engine.sim.stage.description import Stage
from engine.sim.stage.references import entity_id

_REASONS = {
    Ability.BRANCH: "This run is a recording, so it cannot be changed.",
    Ability.FORECAST: "This run is a recording, so it has no future to forecast.",
    Ability.BREAK: "This run is a recording, so it does not stop at breakpoints.",
}


class FrameList(RunSource):
    """It works out its timeline from the frames, which need not come at every tick."""

    def __init__(
        self,
        frames: Sequence[Frame],
        *,
        stride: int = 1,
        seed: int | None = None,
        warnings: Sequence[Problem] = (),
    ) -> None:
        """There is at least one frame. Frames more than `stride` ticks apart leave a gap."""
        self.frames: list[Frame] = []
        self.gaps: list[range] = []
        self.timeline = Timeline(frames[0].stage.rate, frames[0].tick)
        self._stride, self._seed, self._warnings = stride, seed, list(warnings)
        self._cursor = frames[0].tick
        self._held: dict[tuple[int, int], int] = {}
        self._series: dict[str, Series] = {}
        for frame in frames:
            self.append(frame)

    @property
    def stage(self) -> Stage:
        return self.frame().stage

    @property
    def tick(self) -> int:
        return self._cursor

    @property
    def seed(self) -> int | None:
        return self._seed

    @property
    def warnings(self) -> list[Problem]:
        return self._warnings

    @property
    def has_ended(self) -> bool:
        return self._cursor == self.timeline.last_tick

    def why_not(self, ability: Ability) -> str:
        return _REASONS[ability]

    def frame(self) -> Frame:
        return self.frames[bisect_right(self.frames, self._cursor, key=attrgetter("tick")) - 1]

    def seek(self, tick: int) -> None:
        self._cursor = min(max(tick, self.timeline.first_tick), self.timeline.last_tick)

    def watch(self, path: str) -> None:
        series = self._series[path] = Series(path, self.stage)
        readings = [(frame.tick, series.in_frame(frame)) for frame in self.frames]
        readings += [(gap.start, math.nan) for gap in self.gaps]
        self.timeline.series[path] = Log(np.array(sorted(readings), READING))

    def append(self, frame: Frame) -> None:
        timeline = self.timeline
        if self.frames and frame.tick <= timeline.last_tick:
            raise ValueError(f"Tick {frame.tick} does not come after tick {timeline.last_tick}.")
        if frame.tick - timeline.last_tick > self._stride:
            self._leave_gap(range(timeline.last_tick + self._stride, frame.tick))
        self.frames.append(frame)
        timeline.last_tick = frame.tick
        samples = []
        for index, lane, labels in self._labels(frame):
            for kind, label in zip(LASTING, labels, strict=True):
                self._note(frame.tick, lane, kind, label)
            if frame.alive[index]:
                doing = labels[1] if labels[0] == NO_LABEL else labels[0]
                samples.append((frame.tick, lane, doing, frame.poses["position"][index]))
        timeline.samples.append(np.array(samples, SAMPLE))
        for path, log in timeline.series.items():
            log.append(np.array([(frame.tick, self._series[path].in_frame(frame))], READING))

    def _labels(self, frame: Frame) -> Iterator[tuple[int, int, list[int]]]:
        """Each actor's index and lane, and the labels of its state, its node and whom it sees."""
        stage, number = frame.stage, self.timeline.names.number
        for index, entity in enumerate(stage.entities):
            if any(schema.name in entity.components for schema in (AI_AGENT, NAV_AGENT, PERCEIVABLE)):
                behaviour, seen = frame.behaviour(index), target_of(frame, index)
                state = frame.doing(index) if behaviour and behaviour.is_machine else ""
                texts = state, frame.action(index), "" if seen is None else entity_id(stage, seen)
                yield index, number(entity_id(stage, index)), [number(t) if t else NO_LABEL for t in texts]

    def _leave_gap(self, gap: range) -> None:
        """What was true before a gap is not shown as true during it."""
        self.gaps.append(gap)
        for lane, kind in list(self._held):
            if kind in LASTING[:2]:  # sight is marked where it changes, and a gap is no change
                self._note(gap.start, lane, kind, NO_LABEL)
        for log in self.timeline.series.values():
            log.append(np.array([(gap.start, math.nan)], READING))

    def _note(self, tick: int, lane: int, kind: int, label: int) -> None:
        if self._held.get((lane, kind), NO_LABEL) != label:
            self._held[lane, kind] = label
            self.timeline.events.append(np.array([(tick, lane, label, kind)], EVENT))
