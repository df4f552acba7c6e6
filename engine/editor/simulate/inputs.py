"""What the user does to a run. Each input is recorded at the cursor, so that the run replays exactly."""

from collections.abc import Hashable, Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any

from engine.arrays import Vec3
from engine.editor.simulate.model import SimulationModel
from engine.ogt.problems import Severity
from engine.project.session import Session
from engine.project.unsaved_inputs import InputList
from engine.sim.script.steps import Step, step
from engine.sim.script.verbs import Mistake
from engine.sim.stage.references import entity_id

if TYPE_CHECKING:
    from engine.sim.history.player import Input

_DECIMALS = 3
_DRAGGED = ("teleport", "set", "steer")
"""A drag or a walk makes many of these, and is one undo step."""


class RecordedInputs:
    """The project holds them as unsaved work. This keeps the run and the project in step, both ways."""

    def __init__(self, session: Session) -> None:
        self._session, self._run = session, session.model(SimulationModel)
        self._unsaved = session.project.inputs
        self._unsaved.changed.connect(self._follow_project)
        self._run.source_changed.connect(self._replay)
        self._replay()

    @property
    def all(self) -> "list[Input]":
        return self._run.history.tape.inputs if self._run.history else []

    def perform(self, action: Step) -> bool:
        """One that cannot be done becomes a notice."""
        try:
            self.record(action)
        except Mistake as mistake:
            self._session.notify(str(mistake), Severity.WARNING)
            return False
        return True

    def record(self, action: Step) -> None:
        """As `perform`, but raises `Mistake`."""
        if self._run.source and self._run.source.take(action):
            return
        with self._run.rewriting() as history:
            history.perform(action)
        is_held = action.action == "steer" or self._run.playing
        gesture = action.action, action.arguments[:1], None if is_held else self._run.tick
        self._keep(f"Input: {action.action}", gesture if action.action in _DRAGGED else None)

    def teleport(self, index: int, point: Vec3) -> bool:
        return self.perform(step("teleport", self._id(index), _rounded(point)))

    def teleport_all(self, points: Mapping[int, Vec3]) -> None:
        """Of living entities. The panels catch up once, however many there are."""
        if len(points) < 2 or not self._run.history:
            for index, point in points.items():
                self.teleport(index, point)
            return
        with self._run.rewriting() as history:
            for index, point in points.items():
                history.perform(step("teleport", self._id(index), _rounded(point)))
        self._keep("Input: teleport")

    def go_to(self, index: int, point: Vec3) -> bool:
        return self.perform(step("go_to", self._id(index), _rounded(point)))

    def steer(self, index: int, direction: Vec3) -> bool:
        return self.perform(step("steer", self._id(index), _rounded(direction)))

    def noise(self, point: Vec3, loudness: float = 1.0) -> bool:
        return self.perform(step("noise", _rounded(point), loudness))

    def set_field(self, path: str, value: Any) -> bool:
        return self.perform(step("set", path, value))

    def remove(self, place: int) -> None:
        self._run.pause()
        with self._run.rewriting() as history:
            history.set_inputs([*self.all[:place], *self.all[place + 1 :]])
        self._keep("Remove an input")

    def save(self) -> None:
        """Write them into the stage as `at` lines, and run it again to the cursor."""
        if stage := self._run.chosen.path:
            with self._session.complaining():
                self._unsaved.write_into(stage)

    def _keep(self, label: str, gesture: Hashable = None) -> None:
        if (history := self._run.history) and (stage := self._run.chosen.path):
            seed = history.tape.seed if self._run.is_varied else None
            self._unsaved.set(label, stage, InputList(tuple(self.all), history.timeline.rate, seed), gesture)

    def _follow_project(self, stage: Path, is_in_text: bool) -> None:
        """After an undo, a redo, a restore or a save."""
        run = self._run
        if stage != run.chosen.path:
            return
        if is_in_text:
            seed = run.history.tape.seed if run.history and run.is_varied else None
            run.start(stage, seed, run.tick, with_inputs=True)
        else:
            self._replay()

    def _replay(self) -> None:
        """Give the run the inputs that the project has for its stage."""
        run, history, stage = self._run, self._run.history, self._run.chosen.path
        if not (history and stage):
            return
        kept, rate = self._unsaved.by_stage.get(stage), history.timeline.rate
        steps = [(round(tick * rate / kept.rate), step) for tick, step in kept.steps] if kept else []
        if kept and history.tape.seed != (history.loaded.stage.seed if kept.seed is None else kept.seed):
            run.start(stage, kept.seed, run.tick, with_inputs=True)
        elif steps != self.all and not history.can_take(steps):
            run.start(stage, history.tape.seed, run.tick, with_inputs=True)
        elif steps != self.all:
            with run.rewriting():
                history.set_inputs(steps)

    def _id(self, index: int) -> str:
        return entity_id(self._run.source.stage, index) if self._run.source else ""


def _rounded(point: Vec3) -> tuple[float, ...]:
    """What is recorded is what is done, so a saved input replays exactly."""
    return tuple(round(float(component), _DECIMALS) for component in point)
