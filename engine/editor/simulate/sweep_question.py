"""The question that the Sweeps panel is putting together, and those that the stage keeps."""

import math
from collections.abc import Hashable
from contextlib import suppress
from dataclasses import replace
from typing import Any

from psygnal import Signal

from engine.editor.bindings import Binding, bind_text
from engine.editor.stage.editor import StageEditor
from engine.ogt import edits
from engine.ogt.problems import Report
from engine.ogt.schema import Field, Kind
from engine.ogt.spelling import spell_name, spell_number
from engine.project.session import Session
from engine.sim.script.verbs import Mistake
from engine.sim.stage.binding import commands_of
from engine.sim.stage.conditions import Quantity
from engine.sim.stage.references import entity_id
from engine.sim.tuning.kept import SEEDS, kept_sweeps, sweep_text
from engine.sim.tuning.question import MEASURE, Axis, Goal, Question, outcomes_of
from engine.sim.tuning.tunables import Tunable, find_tunable, written_numbers

_VALUES = Field("values", Kind.U32, 0, "How many values to try, both ends included.", low=2, high=100)
_TARGET = Field("rate", Kind.F32, 50.0, "How often the outcome should hold.", low=0, high=100, unit="%")
_SUGGESTED_WATCHERS = 8
_REACH = 5.0
"""How far each way a range begins around a value that gives no scale."""


class SweepQuestion:
    changed = Signal()
    outcome_chosen = Signal()

    def __init__(self, session: Session) -> None:
        self._session, self._editor = session, session.model(StageEditor)
        self.question = Question()
        self._tunables: dict[str, Tunable] = {}
        self._editor.chosen.switched.connect(lambda: self.take(Question(seeds=self.question.seeds)))

    def change(self, **fields: Any) -> None:
        self.question = self.question._replace(**fields)
        self.changed.emit()

    def take(self, question: Question) -> None:
        self._tunables = {}
        for axis in question.axes:
            with suppress(Mistake):  # running it says why
                self._tunables[axis.name] = self._find(axis.name)
        self.change(**question._asdict())

    def add(self, name: str, *, alone: bool = False) -> None:
        """With a range around its present value. Raises `Mistake`."""
        self._tunables[name] = tunable = self._find(name)
        others = () if alone else tuple(axis for axis in self.question.axes if axis.name != name)
        self.change(axes=(*others, Axis(name, *_range_around(tunable))))

    def remove(self, name: str) -> None:
        self.change(axes=tuple(axis for axis in self.question.axes if axis.name != name))

    def complete(self, goal: Goal) -> Question:
        """Only a plain sweep of a stage that judges something can do without an outcome."""
        stage, outcome = self._editor.stage, self.question.outcome
        if not outcome and not (goal is Goal.SWEEP and stage and stage.judged):
            outcome = next((each for each in self.outcomes() if not each.startswith(MEASURE)), "")
        self.change(goal=goal, outcome=outcome)
        return self.question

    def title(self, name: str) -> str:
        return self._tunables[name].title if name in self._tunables else name

    def present_value(self, name: str) -> float:
        """NaN if it has gone."""
        with suppress(Mistake):
            return self._find(name).value
        return math.nan

    def is_field(self, name: str) -> bool:
        """Whether it is a number of the stage, rather than of a behaviour."""
        with suppress(Mistake):
            return self._find(name).file == self._editor.chosen.path
        return False

    def numbers(self) -> list[str]:
        reading = self._editor.chosen.reading
        return written_numbers(reading.stage, reading.assets) if reading else []

    def outcomes(self) -> list[str]:
        """The stage's own, then whether, when and how often a command is raised or an agent sees."""
        if not (stage := self._editor.stage):
            return []
        watchers = [index for index, each in enumerate(stage.entities) if "Perception" in each.components]
        events = [f"command {spell_name(name)}" for name in commands_of(stage)]
        events += [
            spell_name(f"{entity_id(stage, i)}.Perception.sees") for i in watchers[:_SUGGESTED_WATCHERS]
        ]
        ever = (f"by {spell_number(stage.duration)} {event}" for event in events)
        measures = (f"measure {how} {event}" for how in (Quantity.FIRST, Quantity.COUNT) for event in events)
        return list(dict.fromkeys([*outcomes_of(stage), *ever, *measures]))

    def _find(self, name: str) -> Tunable:
        if not (reading := self._editor.chosen.reading):
            raise Mistake("There is no stage to play.", "Make one, or try a behaviour.")
        return find_tunable(reading.stage, reading.assets, name)

    def range_bindings(self, name: str) -> list[Binding]:
        """Its two ends and its number of values."""
        field = self._tunables[name].field if name in self._tunables else Field("", Kind.F32, 0.0)

        def bind(part: str, shown: Field) -> Binding:
            def read() -> float:
                return next((getattr(axis, part) for axis in self.question.axes if axis.name == name), 0)

            def write(value: Any, _gesture: Hashable) -> None:
                axes = (a._replace(**{part: value}) if a.name == name else a for a in self.question.axes)
                self.change(axes=tuple(axes))

            return Binding(shown, read, write)

        ends = (
            replace(field, name=word, help=f"The {which} value to try.")
            for word, which in (("from", "lowest"), ("to", "highest"))
        )
        return list(map(bind, ("low", "high", "steps"), (*ends, _VALUES)))

    def outcome_binding(self) -> Binding:
        def write(text: str) -> None:
            self.change(outcome=text.removeprefix("expect "))
            self.outcome_chosen.emit()

        help_text = "What to count: one of the stage's expectations or measures, or any other that you type."
        return bind_text(
            "outcome",
            help_text,
            lambda: self.question.outcome,
            write,
            self.outcomes,
            placeholder="whichever moves most",
        )

    def seeds_binding(self) -> Binding:
        return Binding(
            replace(SEEDS, unit="seeds"),
            lambda: self.question.seeds,
            lambda seeds, _: self.change(seeds=seeds),
        )

    def target_binding(self) -> Binding:
        return Binding(
            _TARGET,
            lambda: self.question.target * 100,
            lambda new, _: self.change(target=round(new / 100, 6)),
        )

    def kept(self) -> dict[str, Question]:
        file = self._editor.file
        return (
            {name: each for name, (each, _) in kept_sweeps(file.document, Report()).items()} if file else {}
        )

    def keep(self) -> None:
        """It replaces one of the same numbers, outcome and goal."""
        if not (self.question.axes and (file := self._editor.file)):
            return
        titles = " and ".join(self.title(axis.name) for axis in self.question.axes)
        name = f"{self.question.goal.capitalize()} {titles}" + f" for {self.question.outcome}" * bool(
            self.question.outcome
        )
        text, old = (
            sweep_text(name, self.question),
            [e for e in file.document.root.all("sweep") if e.name == name],
        )
        file.edit(
            "Keep a sweep", edits.replace(old[0], text) if old else edits.insert(file.document.root, text)
        )
        self._session.notify(f"Kept in {file.path.name}: {name}")

    def forget(self, name: str) -> None:
        if file := self._editor.file:
            file.edit(
                "Remove a sweep",
                *(edits.remove(e) for e in file.document.root.all("sweep") if e.name == name),
            )


def _range_around(tunable: Tunable) -> tuple[float, float]:
    """A fifth to double of an amount, and a few units each way of a coordinate or a zero."""
    field, value = tunable.field, tunable.value
    is_amount = value > 0 and not tunable.name.endswith((".x", ".y", ".z"))
    ends = (value / 5, value * 2) if is_amount else (value - _REACH, value + _REACH)
    low, high = (field.clamp(float(round(end) if field.kind.is_whole else f"{end:.3g}")) for end in ends)
    return max(low, 0) if field.kind is Kind.U32 else low, high
