"""What the user does to a run. Each input is recorded at the cursor, so that the run replays exactly."""

from typing import TYPE_CHECKING, Any

from engine.arrays import Vec3
from engine.editor.simulate.model import SimulationModel
from engine.editor.stage.chosen import ChosenStage
from engine.ogt import edits
from engine.ogt.problems import Severity
from engine.ogt.spelling import quote, spell_number
from engine.project.session import Session
from engine.sim.script.steps import Step, step
from engine.sim.script.verbs import Mistake
from engine.sim.stage.references import entity_id

if TYPE_CHECKING:
    from engine.sim.history.player import Input

_DECIMALS = 3
_TIME_DECIMALS = 4


class RecordedInputs:
    def __init__(self, session: Session) -> None:
        self._session, self._run = session, session.model(SimulationModel)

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
        with self._run.rewriting() as history:
            history.perform(action)

    def teleport(self, index: int, point: Vec3) -> bool:
        return self.perform(step("teleport", self._id(index), _rounded(point)))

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
            tick = history.tick
            history.remove_input(place)
            history.advance(max(tick - history.tick, 0))

    def save(self) -> None:
        """Write them into the stage as `at` lines, and run it again to the cursor."""
        history, path = self._run.history, self._session.model(ChosenStage).path
        if history and path and self.all:
            rate = history.timeline.rate
            times = (spell_number(round(each.tick / rate, _TIME_DECIMALS)) for each in self.all)
            lines = [f"at {time} {quote(str(each.step))}" for time, each in zip(times, self.all, strict=True)]
            with self._session.complaining():
                file = self._session.project.open(path)
                file.edit("Save inputs", edits.insert(file.document.root, "\n".join(lines)))
                self._run.start(file.path, history.tape.seed, history.tick)

    def _id(self, index: int) -> str:
        return entity_id(self._run.simulation.stage, index) if self._run.simulation else ""


def _rounded(point: Vec3) -> tuple[float, ...]:
    """What is recorded is what is done, so a saved input replays exactly."""
    return tuple(round(float(component), _DECIMALS) for component in point)
