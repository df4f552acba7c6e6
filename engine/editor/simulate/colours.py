"""One colour for a state or an action, wherever it is shown and on any day."""

from collections import Counter
from collections.abc import Iterable

from engine.ai.behaviour import Behaviour
from engine.ai.node import NodeId
from engine.ai.wording import title
from engine.editor.simulate.model import SimulationModel
from engine.project.session import Session
from engine.sim.frames.thoughts import is_action
from engine.sim.stage.description import Stage
from engine.view.colours import Role

_ROLES: tuple[Role, ...] = ("blue", "yellow", "red", "purple", "green", "teal", "orange", "pink")
"""A machine's first states are usually calm, wary and hostile. Actions take the later half."""


class StateColours:
    """A name keeps the colour that it was first given, whatever is added before it later."""

    def __init__(self, session: Session) -> None:
        self._run = session.model(SimulationModel)
        self._roles: dict[str, Role] = {}
        self._roles = session.view_state.keep("colours", dict[str, Role], lambda: self._roles) or {}
        self._coloured: Stage | None = None

    def role(self, label: str) -> Role:
        """The theme role of a state's or an action's name."""
        if label not in self._roles and (stage := self._run.stage) and stage is not self._coloured:
            self._coloured = stage
            self._colour(stage.behaviours.values())
        return self._roles.get(label, "grey")

    def of_states(self, behaviour: Behaviour) -> dict[NodeId, Role]:
        """The same whether or not the stage runs it."""
        if any(state.name not in self._roles for state in behaviour.states):
            self._colour([*(self._run.stage.behaviours.values() if self._run.stage else ()), behaviour])
        return {state.id: self._roles[state.name] for state in behaviour.states}

    def _colour(self, given: Iterable[Behaviour]) -> None:
        """Each new name gets the colour least used in its behaviour, and then on the stage.

        A tree's last action is what it does most of the time, so that one chooses first.
        """
        behaviours = sorted(given, key=lambda each: (not each.is_machine, each.file))
        groups = [
            [state.name for state in each.states]
            or [title(node) for node in each.nodes[::-1] if is_action(node)]
            for each in behaviours
        ]
        everywhere = self._uses({label for group in groups for label in group})
        for behaviour, group in zip(behaviours, groups, strict=True):
            roles, nearby = _ROLES if behaviour.is_machine else _ROLES[len(_ROLES) // 2 :], self._uses(group)
            for label in group:
                if label not in self._roles:
                    role = self._roles[label] = min(roles, key=lambda it: (nearby[it], everywhere[it]))
                    nearby[role] += 1
                    everywhere[role] += 1

    def _uses(self, labels: Iterable[str]) -> Counter[Role]:
        return Counter(self._roles[label] for label in labels if label in self._roles)
