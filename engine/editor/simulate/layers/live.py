"""What the debugger's layers share."""

from engine.arrays import Array
from engine.editor.simulate.inputs import RecordedInputs
from engine.editor.simulate.model import SimulationModel
from engine.project.session import Session
from engine.sim.frames.frame import Frame
from engine.sim.script.steps import Step
from engine.view.geometry import up_axis
from engine.view.layer import Layer

_HOVER = 0.06


class LiveLayer(Layer):
    """Drawn again whenever there is another frame."""

    def __init__(self, session: Session) -> None:
        super().__init__()
        self.session = session
        self.run, self.inputs = session.model(SimulationModel), session.model(RecordedInputs)
        for signal in (self.run.rebuilt, self.run.ticked, session.selection.entity_changed):
            signal.connect(self.redraw)

    @property
    def frame(self) -> Frame | None:
        return self.run.frame

    @property
    def flat(self) -> bool:
        return bool(self.run.stage and self.run.stage.flat)

    def perform(self, action: Step) -> None:
        self.inputs.perform(action)

    def above_floor(self, points: Array) -> Array:
        return points + up_axis(self.flat) * _HOVER
