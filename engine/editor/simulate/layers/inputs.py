"""Playing the hero: keys, clicks and noises, all of them recorded."""

from collections.abc import Iterator
from functools import partial

import numpy as np

from engine.ai.components import PERCEIVABLE
from engine.arrays import Array
from engine.editor.simulate.layers.live import LiveLayer
from engine.editor.viewport.model import ViewModel
from engine.nav.components import NAV_AGENT
from engine.project.session import Session
from engine.sim.frames.source import Ability
from engine.sim.script.steps import step
from engine.sim.stage.references import entity_id
from engine.view.action import Action
from engine.view.geometry import X, Y, as_point, unit, up_axis
from engine.view.layer import Tool
from engine.view.pointer import Pointer

_KEYS = {"W": (0, 1), "S": (0, -1), "A": (-1, 0), "D": (1, 0)}
"""Each key's push to the right of the screen, and up it."""


class InputLayer(LiveLayer):
    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._held: set[str] = set()
        self.tools = (
            Tool(
                "Send the hero",
                "mdi6.walk",
                "Click where the hero should go. WASD steers him too.",
                self._send,
                why_not=self._why_not,
            ),
            Tool(
                "Throw a noise",
                "mdi6.bullhorn-outline",
                "Click to make a noise that agents hear.",
                self._throw,
                why_not=self._why_not,
            ),
        )

    @property
    def hero(self) -> int | None:
        """The selected entity if it can be seen and can walk, or else the first that can."""
        if self.frame is None:
            return None
        heroes = np.intersect1d(self.frame.living(PERCEIVABLE), self.frame.living(NAV_AGENT)).tolist()
        return self.run.agent if self.run.agent in heroes else next(iter(heroes), None)

    def _why_not(self) -> str:
        return self.run.why_not(Ability.BRANCH) if self.run.source else ""

    def _send(self, pointer: Pointer) -> None:
        if self.hero is None:
            self.session.notify("There is no hero. Right-click the level to add one.")
        else:
            self.inputs.go_to(self.hero, pointer.point)

    def _throw(self, pointer: Pointer) -> None:
        self.inputs.noise(pointer.point, 1.0)

    def actions(self, pointer: Pointer) -> Iterator[Action]:
        frame, agent, offer = self.frame, self.run.agent, partial(Action, why_not=self._why_not())
        if frame is None:
            return
        if self.hero is not None:
            yield offer(f"Send {frame.name(self.hero)} here", partial(self._send, pointer))
        yield offer("Throw a noise here", partial(self._throw, pointer))
        if agent is not None and frame.behaviour(agent):
            name = entity_id(frame.stage, agent)
            yield offer(f"Restart the behaviour of {name}", partial(self.perform, step("restart", name)))

    def key(self, name: str, down: bool) -> bool:
        hero, held = self.hero, self._held | {name} if down else self._held - {name}
        if name not in _KEYS or hero is None:
            return False
        if held != self._held:
            self._held = held
            push = np.sum([(0, 0), *(_KEYS[key] for key in held)], axis=0) @ self._screen_axes()
            self.inputs.steer(hero, as_point(unit(push).round(3)))
        return True

    def _screen_axes(self) -> Array:
        if self.flat:
            return np.array([X, Y])
        right = self.session.model(ViewModel).camera.lens.axes[0]
        return np.array([right, np.cross(up_axis(False), right)])
