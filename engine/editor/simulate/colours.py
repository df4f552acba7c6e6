"""One colour for a state, wherever it is shown."""

from itertools import cycle

from engine.editor.simulate.model import SimulationModel
from engine.project.session import Session
from engine.view.colours import Role

_ROLES: tuple[Role, ...] = ("blue", "yellow", "red", "purple", "green", "teal", "orange", "pink")
"""A machine's first states are usually calm, wary and hostile. Nodes take the later half."""


class StateColours:
    def __init__(self, session: Session) -> None:
        self._run = session.model(SimulationModel)
        self._roles: dict[str, Role] = {}
        self._node_roles = cycle(_ROLES[len(_ROLES) // 2 :])

    def role(self, label: str) -> Role:
        """The theme role of a state's or a node's name."""
        if label and label not in self._roles:
            behaviours = self._run.stage.behaviours.values() if self._run.stage else ()
            states = dict.fromkeys(s.name for b in sorted(behaviours, key=lambda b: b.file) for s in b.states)
            self._roles |= dict(zip(states, cycle(_ROLES)))
            self._roles.setdefault(label, next(self._node_roles))
        return self._roles.get(label, "grey")
