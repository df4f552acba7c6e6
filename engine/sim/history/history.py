"""A run that remembers its past, so that any tick can be seen again, changed, and run on from."""

import math
from bisect import bisect_left, insort_right
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from itertools import zip_longest
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from engine.ai.perception.inspect import Verdict, cone_outlines, sighting
from engine.arrays import Array
from engine.ogt.problems import Problem
from engine.sim.frames.capture import capture
from engine.sim.frames.frame import Frame
from engine.sim.frames.sight import SightLine
from engine.sim.frames.source import Ability, RunSource
from engine.sim.history.breakpoints import Breakpoints, Lookout, Stop
from engine.sim.history.player import TICK, Input, Keyframe, Player, Tape
from engine.sim.history.recorder import Recorder
from engine.sim.history.rows import READING, Log
from engine.sim.history.series import Series
from engine.sim.history.timeline import Timeline
from engine.sim.loaded_stage import LoadedStage
from engine.sim.run_problems import earliest, moved_lines
from engine.sim.script.steps import Step
from engine.sim.script.verbs import numbers_in
from engine.sim.simulation import Simulation
from engine.sim.stage.description import Stage
from engine.sim.stage.matching import changed_ids

if TYPE_CHECKING:
    from engine.audio.explanation import Loudness
    from engine.audio.mixer.mixer import Mixer

KEYFRAME_SECONDS = 2
MAX_BYTES = 512 << 20
"""Past this, the oldest part of the run is forgotten."""

_FORGOTTEN_SHARE = 1 / 8
_MOVES = ("teleport", "go_to", "steer")
_OVERWRITES = ("teleport", "set", "steer")


class _Edit(NamedTuple):
    before: Simulation
    hash_after: str


class History(RunSource):
    def __init__(self, loaded: LoadedStage, seed: int | None = None, max_bytes: int = MAX_BYTES) -> None:
        simulation = Simulation(loaded, seed)
        self.loaded = loaded
        """The files as they are now. The past keeps the loaded stages that it ran with."""
        self.tape = Tape(simulation.seed, [Keyframe(0, loaded, simulation.snapshot())])
        self.timeline = Timeline(loaded.stage.rate)
        self.ghost: Timeline | None = None
        """The run as it was before its past was last changed."""
        self.max_bytes = max_bytes
        self._player = Player(self.tape, 0, simulation=simulation)
        self._recorder: Recorder | None = Recorder(simulation, self.timeline)
        self._warnings: list[Problem] = []
        self._last_edit: _Edit | None = None
        self._series: dict[str, Series] = {}
        self._keyframe_bytes = _bytes_in(self.tape.keyframes)

    @property
    def simulation(self) -> Simulation:
        """At the cursor. It is another object whenever the cursor crosses an edit."""
        return self._player.simulation

    @property
    def stage(self) -> Stage:
        return self.tape.shown(self.simulation.stage)

    @property
    def seed(self) -> int:
        return self.tape.seed

    @property
    def tick(self) -> int:
        return self._player.tick

    @property
    def warnings(self) -> list[Problem]:
        """Of the whole recorded run since its files were last edited, wherever the cursor is."""
        self._gather_warnings()
        return self._warnings

    @property
    def size(self) -> int:
        return self._keyframe_bytes + self.timeline.size + (self.ghost.size if self.ghost else 0)

    def why_not(self, ability: Ability) -> str:
        return ""

    def frame(self) -> Frame:
        return replace(capture(self.simulation), stage=self.stage)

    def sight(self, watcher: int, other: int) -> SightLine:
        verdict, *rest = sighting(self.simulation.ai, watcher, other)
        return SightLine._make((verdict is Verdict.SEEN, *rest))

    def cones(self, watchers: Array, rays: int) -> Array:
        return cone_outlines(self.simulation.ai, watchers.tolist(), rays)

    def loudness(self, mixer: "Mixer | None") -> "list[Loudness]":
        from engine.audio.explanation import explain  # a run that nobody listens to loads no mixer

        return explain(self.simulation.audio, mixer)

    def anew(self) -> "History":
        return History(self.loaded, self.tape.seed, self.max_bytes)

    def seek(self, tick: int) -> None:
        self._gather_warnings()
        self._player.seek(min(max(tick, self.timeline.first_tick), self.timeline.last_tick))

    def catch_up(self) -> None:
        """If the cursor is before an edit, make the edit here: running on always uses today's files."""
        if self.simulation.loaded is not self.loaded:
            self._branch()
            self._go_on_with(self.loaded)

    def advance(self, ticks: int, stops: Callable[[], bool] = bool, *, stride: int | None = None) -> None:
        """Run on, recording what is new. `stops` is asked after each stretch of at most `stride` ticks."""
        self.catch_up()
        end, stopped = self.tick + ticks, False
        while self.tick < min(end, self.timeline.last_tick) and not stopped:
            self._player.run_stretch(min(end, self.timeline.last_tick, self.tick + (stride or ticks)))
            stopped = stops()
        if self.tick < end and not stopped:
            self._record(end, stops, 1 if self._series else stride or ticks)

    def play(self, portions: Iterable[int], breakpoints: Breakpoints) -> Stop | None:
        lookout = Lookout(breakpoints.armed(self.stage), self.simulation)
        for ticks in portions:
            self.advance(ticks, lookout.stops, stride=lookout.stride)
            if lookout.stop:
                break
        return lookout.stop

    def perform(self, step: Step) -> None:
        """An input at the cursor. Raises `Mistake`, having changed nothing."""
        self.simulation.perform(step)
        self._branch()
        inputs, here = self.tape.inputs, self.tape.inputs_at(self.tick)
        inputs[:] = [old for old in inputs if old.tick <= self.tick or not _move_one_entity(old.step, step)]
        keyframe = self.tape.keyframes[-1]
        is_open = len(here) > (keyframe.inputs_done if keyframe.tick == self.tick else 0)
        if is_open and _overwrites(step, here[-1].step):
            inputs[bisect_left(inputs, self.tick, key=TICK) + len(here) - 1] = Input(self.tick, step)
        else:
            insort_right(inputs, Input(self.tick, step), key=TICK)

    def can_take(self, inputs: Sequence[tuple[int, Step]]) -> bool:
        """Whether the run still remembers the time before these inputs begin to differ from its own."""
        return self._first_difference(inputs) > self.timeline.first_tick or not self.timeline.first_tick

    def set_inputs(self, inputs: Sequence[tuple[int, Step]]) -> None:
        """Go back to just before the first one that differs, and run to the cursor again with these."""
        cursor, first = self.tick, self._first_difference(inputs)
        if first <= self.timeline.last_tick:
            self.seek(int(first) - 1)
            self._branch()
        self.tape.inputs[:] = map(Input._make, inputs)
        self._player.seek(min(self.tick, cursor), afresh=True)
        self.advance(cursor - self.tick)

    def _first_difference(self, inputs: Sequence[tuple[int, Step]]) -> float:
        pair = next((pair for pair in zip_longest(self.tape.inputs, inputs) if pair[0] != pair[1]), ())
        return min((each[0] for each in pair if each), default=math.inf)

    def revise(self, loaded: LoadedStage) -> None:
        """Take in edited files at the cursor. One that no tick can tell from the last keeps the future."""
        self._gather_warnings()
        earlier, self.loaded = self.loaded, loaded
        if not loaded.runs_like(earlier):
            self._take_edit(changed_ids(earlier.stage, loaded.stage))
            return
        self.tape.keyframes = [
            keyframe._replace(loaded=loaded) if keyframe.loaded is earlier else keyframe
            for keyframe in self.tape.keyframes
        ]
        moved = moved_lines(earlier.stage, loaded.stage)
        self._warnings = [replace(w, line=moved.get((w.file, w.line), w.line)) for w in self._warnings]
        if self.simulation.loaded is earlier and loaded.has_minds_of(earlier) and not moved:
            self.simulation.loaded, self.simulation.audio.mix = loaded, loaded.stage.mix
        self._player.seek(self.tick)

    def watch(self, path: str) -> None:
        """Record a key or field from now on. Raises `Mistake`. `read_series` fills in its past."""
        self._series[path] = Series(path, self.stage)
        self.timeline.series.setdefault(path, Log(np.zeros(0, READING)))

    def unwatch(self, path: str) -> None:
        self._series.pop(path, None)
        super().unwatch(path)

    def fork(self) -> Tape:
        """A tape that begins at the cursor, and shares nothing that changes."""
        return Tape(
            self.tape.seed, [self._keyframe(len(self.tape.inputs_at(self.tick)))], list(self.tape.inputs)
        )

    def _record(self, end: int, stops: Callable[[], bool], stride: int) -> None:
        simulation, interval = self.simulation, KEYFRAME_SECONDS * self.timeline.rate
        if not self._recorder or self._recorder.simulation is not simulation:
            self._recorder = Recorder(simulation, self.timeline)
        simulation.record_with(self._recorder.call)
        try:
            while self.tick < end:
                limit = min(end, self.tick + stride, self.tape.keyframes[-1].tick + interval)
                self._recorder.note(self._player.run_stretch(limit, self._keep_keyframe))
                for path, series in self._series.items():
                    self.timeline.series[path].append(
                        np.array([(self.tick, series.read(simulation))], READING)
                    )
                if stops():
                    break
        finally:
            simulation.record_with(None)
            self._recorder.flush()

    def _take_edit(self, new_ids: dict[str, str]) -> None:
        """The past goes by today's names."""
        if new_ids:
            self.tape.rename_entities(new_ids)
            for timeline in filter(None, (self.timeline, self.ghost)):
                timeline.rename_lanes(new_ids)
        # Entities are paired by name, so a new name must not be carried over together with other edits.
        stands_alone = any(not name.startswith("#") for name in new_ids.values())
        if stands_alone:
            self._last_edit = None
        self.catch_up()
        if stands_alone:
            self._last_edit = None

    def _gather_warnings(self) -> None:
        if self.simulation.loaded is self.loaded:
            self._warnings = earliest([*self._warnings, *self.simulation.warnings])

    def _keyframe(self, inputs_done: int = 0) -> Keyframe:
        """Arrays that have not changed are shared with the keyframe before."""
        before, now = self.tape.keyframes[-1].state, self.simulation.snapshot()
        state = {name: before[name] if before.get(name) == data else data for name, data in now.items()}
        return Keyframe(self.tick, self.simulation.loaded, state, inputs_done)

    def _keep_keyframe(self) -> None:
        keyframes = self.tape.keyframes
        if self.tick - keyframes[-1].tick >= KEYFRAME_SECONDS * self.timeline.rate:
            keyframes.append(self._keyframe())
            self._keyframe_bytes += _bytes_in(keyframes[-2:]) - _bytes_in(keyframes[-2:-1])
            while self.size > self.max_bytes and len(keyframes) > 1:
                self._forget(math.ceil(len(keyframes) * _FORGOTTEN_SHARE))

    def _forget(self, keyframes: int) -> None:
        del self.tape.keyframes[:keyframes]
        first = self.tape.keyframes[0].tick
        if self._recorder:
            self._recorder.flush()
        self.timeline.forget_before(first)
        self.ghost = self.ghost if self.ghost and self.ghost.last_tick > first else None
        self._keyframe_bytes = _bytes_in(self.tape.keyframes)

    def _branch(self) -> None:
        """Make the cursor the end of the run, and what lay after it the ghost."""
        if self.tick < self.timeline.last_tick:
            self._warnings = [warning for warning in self._warnings if (warning.tick or 0) <= self.tick]
            self.ghost = self.timeline.copy()
            self.timeline.cut_after(self.tick)
            self.tape.keyframes = [keyframe for keyframe in self.tape.keyframes if keyframe.tick <= self.tick]
            self._keyframe_bytes = _bytes_in(self.tape.keyframes)
            self._recorder = None

    def _go_on_with(self, loaded: LoadedStage) -> None:
        tick, carries = self.tick, self.tick > 0
        simulation = self._carried_over(loaded) if carries else Simulation(loaded, self.tape.seed)
        self._player.simulation, self._warnings = simulation, []
        keyframe = self._keyframe(len(self.tape.inputs_at(tick)) if carries else 0)
        self.tape.keyframes = [*(earlier for earlier in self.tape.keyframes if earlier.tick < tick), keyframe]
        self._keyframe_bytes = _bytes_in(self.tape.keyframes)
        self._player.do_inputs(keyframe.inputs_done)

    def _carried_over(self, loaded: LoadedStage) -> Simulation:
        """Edits with no tick or input between them all start from one run, so that they undo exactly."""
        before = self.simulation
        if self._last_edit and self._last_edit.hash_after == before.hash():
            before = self._last_edit.before
        if loaded.runs_like(before.loaded):
            simulation = Simulation(loaded, self.tape.seed)
            simulation.restore(before.snapshot())
            simulation.world.warnings.replace(before.world.warnings.all())
        else:
            simulation = Simulation(loaded, self.tape.seed, after=before)
        self._last_edit = _Edit(before, simulation.hash())
        return simulation


def _bytes_in(keyframes: list[Keyframe]) -> int:
    return sum({id(data): len(data) for keyframe in keyframes for data in keyframe.state.values()}.values())


def _move_one_entity(first: Step, second: Step) -> bool:
    """Whoever rewinds and steers anew does not want the old steering to take over again."""
    return first.action in _MOVES and second.action in _MOVES and first.arguments[0] == second.arguments[0]


def _overwrites(new: Step, old: Step) -> bool:
    """Whether the new step leaves no trace of the old, as in a drag."""
    if new.action != old.action or new.action not in _OVERWRITES or new.arguments[0] != old.arguments[0]:
        return False
    return len(numbers_in(new.arguments[1])) == len(numbers_in(old.arguments[1])) > 0
