"""Playing the game's part by hand: ending the `action` that the watched agent is running."""

from engine.ai import grammar
from engine.ai.node import Node
from engine.editor.behaviour.live import LiveModel
from engine.editor.behaviour.model import BehaviourModel
from engine.editor.simulate.inputs import RecordedInputs
from engine.editor.simulate.model import SimulationModel
from engine.project.session import Session
from engine.sim.script.steps import step
from engine.sim.stage.references import entity_id


class Finishing:
    def __init__(self, session: Session) -> None:
        self._editor, self._live = session.model(BehaviourModel), session.model(LiveModel)
        self._run, self._inputs = session.model(SimulationModel), session.model(RecordedInputs)

    @property
    def is_offered(self) -> bool:
        """For as long as the agent's behaviour has an action at all, so that the panel does not jump."""
        frame, agent = self._run.frame, self._live.agent
        behaviour = frame.behaviour(self._live.agents[agent]) if frame and agent is not None else None
        return bool(self._run.history and behaviour and grammar.ACTION in behaviour.kinds)

    @property
    def action(self) -> Node | None:
        """The selected action if it waits for the game, or else the first that does."""
        trace, current = self._live.trace, self._editor.current
        running = (node for node in trace.running if node.kind is grammar.ACTION) if trace else ()
        waiting = [
            node for node in running if not (trace and node in trace.visits and trace.visits[node].cursor)
        ]
        selected = self._live.part_of(current) if current else None
        return min(waiting, key=lambda node: (node is not selected, node.index), default=None)

    @property
    def sentence(self) -> str:
        return f"“{action.name}” waits for the game." if (action := self.action) else "No action is waiting."

    def finish(self, success: bool) -> None:
        """As a recorded input."""
        frame, agent, action = self._run.frame, self._live.agent, self.action
        if frame and action and agent is not None:
            entity = entity_id(frame.stage, self._live.agents[agent])
            self._inputs.perform(step("finish", entity, "success" if success else "failure", action.name))
