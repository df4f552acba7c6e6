"""Following a stage's expectations and measures through its runs."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from engine.sim.compiled.condition_layout import Layout
from engine.sim.compiled.operands import ABSENT
from engine.sim.playtest import judging
from engine.sim.playtest.results import Outcome
from engine.sim.script.steps import tick_at
from engine.sim.script.verbs import Mistake
from engine.sim.simulation import Simulation
from engine.sim.stage.binding import Bound, bind
from engine.sim.stage.conditions import FormName, Quantity, Timing
from engine.sim.stage.description import Expectation, Stage
from engine.sim.stage.references import Reference, entity_id
from engine.sim.systems import Systems
from engine.sim.tick import REFEREE
from engine.tables import bind as bind_kernel
from engine.world.records import NOBODY
from engine.world.warning_log import Cause

_WANTED = {
    Timing.AT: judging.HOLDS_THROUGHOUT,
    Timing.ALWAYS: judging.HOLDS_THROUGHOUT,
    Timing.BY: judging.HOLDS_ONCE,
    Timing.NEVER: judging.NEVER_HOLDS,
}


class Window(NamedTuple):
    """The ticks that are judged, both ends included."""

    first: int
    last: int


def window_of(expectation: Expectation, stage: Stage) -> Window:
    is_constant = expectation.timing in (Timing.ALWAYS, Timing.NEVER)
    first = max(tick_at(expectation.start, stage.rate), int(is_constant))
    until = stage.duration if expectation.until is None else expectation.until
    return Window(first, max(tick_at(until, stage.rate), first))


class Referee:
    """Call `judge` before a run and after each stretch, and then `finish`. The kernel judges the rest."""

    def __init__(self, simulation: Simulation, *, explains: bool) -> None:
        """With `explains`, a failure says what it found."""
        self._simulation, stage = simulation, simulation.stage
        self._expectations, self._measures = stage.expectations, stage.measures
        self._conditions = [bind(stage, condition) for condition in stage.judged]
        self._tables = _lay_out(simulation.systems, self._conditions, explains)
        self._windows = [window_of(expectation, stage) for expectation in stage.expectations]
        self.end = max([tick_at(stage.duration, stage.rate), *(window.last for window in self._windows)])
        watches, measured = self._tables.watches, [Window(0, self.end)] * len(stage.measures)
        watches["first"], watches["last"] = np.reshape([*self._windows, *measured], (-1, 2)).T
        watches["wanted"] = [_WANTED[e.timing] for e in stage.expectations] + [judging.MEASURED] * len(
            measured
        )
        self._unjudged = watches.copy()
        self._headings = [(str(each), each.entry.line) for each in stage.expectations]
        self._open_ended = [each.until is None and not stage.states_duration for each in stage.expectations]
        self._of_one_tick = [
            index
            for index, (first, last) in enumerate(self._windows)
            if first == last and stage.expectations[index].until is None
        ]
        self._found: dict[int, tuple[str, str]] = {}
        simulation.systems.link(REFEREE, bind_kernel(judging.judge_tick, self._tables))

    def reset(self) -> None:
        """For another run of the same simulation."""
        self._tables.watches[:], self._tables.wants_python[0], self._found = self._unjudged, 0, {}

    def judge(self) -> None:
        tables = self._tables
        while judging.judge_tick(tables):
            tables.wants_python[0] = 0
            for index in np.flatnonzero(tables.watches["asks"]).tolist():
                self._answer(index)
            for index in np.flatnonzero(tables.watches["needs_words"]).tolist():
                self._explain(index)
            tables.watches["needs_words"] = False

    def finish(self) -> None:
        for index in self._of_one_tick:
            watch = self._tables.watches[index]
            if watch["passed"] and not watch["blind_since"]:
                message = "This begins where the run ends, so only one tick was judged."
                self._warn(index, message, "Give the stage a longer `duration`.")

    @property
    def passes(self) -> bytes:
        """A 1 or a 0 for each expectation."""
        return bytes(self._tables.watches["passed"][: len(self._expectations)].tobytes())

    def outcomes(self) -> list[Outcome]:
        rate, ticks = self._simulation.stage.rate, self._tables.watches["judged"].tolist()
        outcomes = []
        for index, (passed, (text, line)) in enumerate(
            zip(map(bool, self.passes), self._headings, strict=True)
        ):
            tick, (found, entity) = ticks[index], self._found.get(index, ("", ""))
            by_default = passed and self._open_ended[index]
            outcomes.append(Outcome(text, line, passed, tick, found, tick / rate, by_default, entity))
        return outcomes

    def readings(self) -> list[float | None]:
        """A number for each measure. None is a condition that never held, or a field that is gone."""
        return [
            self._reading(index, m.quantity) for index, m in enumerate(self._measures, len(self._windows))
        ]

    def _reading(self, index: int, quantity: Quantity) -> float | None:
        watch, rate = self._tables.watches[index], self._simulation.stage.rate
        match quantity:
            case Quantity.FIRST:
                return None if watch["first_held"] == judging.NO_TICK else int(watch["first_held"]) / rate
            case Quantity.DURATION:
                return int(watch["ticks_held"]) / rate
            case Quantity.COUNT:
                return float(watch["times"])
        try:
            value = float(self._simulation.values.read(self._conditions[index].values[0]))
        except Mistake:
            return None
        return value if np.isfinite(value) else None

    def _answer(self, index: int) -> None:
        watch, verdict = self._tables.watches[index], self._simulation.judge.verdict(self._conditions[index])
        watch["answer"] = int(verdict.holds) if verdict.is_known else ABSENT
        watch["answered"], watch["asks"] = self._simulation.tick, False

    def _explain(self, index: int) -> None:
        watch, condition = self._tables.watches[index], self._conditions[index]
        found = self._simulation.judge.verdict(condition).found
        if not watch["passed"]:
            self._found[index] = found, self._subject(condition)
            return
        since, fix = int(watch["blind_since"]), "Expect it of an entity that is there."
        if since > watch["first"]:
            until = (since - 1) / self._simulation.stage.rate
            fix = f"If that is meant, give it a block with `until {until:.3f}`."
        self._warn(index, f"This passed with nothing to judge from tick {since} on: {found}.", fix)

    def _warn(self, index: int, message: str, fix: str) -> None:
        self._simulation.world.warnings.add(
            Cause("empty-pass", message, fix, self._expectations[index].entry)
        )

    def _subject(self, condition: Bound[FormName]) -> str:
        """Whom to look at: the entity that it names, or else one that raised its command or could have."""
        stage = self._simulation.stage
        entities = [v.entity for v in condition.values if isinstance(v, Reference) and v.entity != NOBODY]
        if condition.name == "command" and not entities:
            name, ai = condition.values[0], self._simulation.ai
            able = [each for each in ai.behaviours if any(node.name == name for node in each.every_node)]
            entities = [command.entity for command in ai.raised() if command.name == name]
            entities += [index for index in ai.agents if stage.behaviour_of(index) in able][:1]
        return entity_id(stage, entities[0]) if entities else ""


def _lay_out(systems: Systems, conditions: Sequence[Bound[FormName]], explains: bool) -> judging.Judging:
    layout, watches, readers = Layout(systems), np.zeros(len(conditions), judging.WATCH), dict[object, int]()
    watches["judged"] = watches["answered"] = watches["first_held"] = watches["read_on"] = judging.NO_TICK
    for index, condition in enumerate(conditions):
        layout.add(condition)
        left_side = condition.name, condition.values[:-2] or condition.values  # less its operator and limit
        watches["reader"][index] = readers.setdefault(left_side, index)
    return judging.Judging(systems.world.clock, layout.tables(), watches, np.zeros(1, np.int64), explains)
