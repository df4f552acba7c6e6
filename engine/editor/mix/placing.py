"""Moving sources and zones by hand."""

from collections.abc import Hashable

import numpy as np
from psygnal import Signal

from engine.arrays import Array
from engine.audio.components import REVERB_ZONE
from engine.editor.mix.scene import SoundScene
from engine.editor.simulate.inputs import RecordedInputs
from engine.editor.simulate.model import SimulationModel
from engine.nav.components import NAV_AGENT
from engine.project.session import Session
from engine.view.geometry import Pose, as_point, combine, rotate
from engine.world.components import TRANSFORM
from engine.world.records import NOBODY
from engine.world.world import World

_INVERSE = np.array([-1, -1, -1, 1])


class Placing:
    """A fixture's place is an edit to the stage. An entity that walks is teleported, which is an input."""

    changed = Signal()

    def __init__(self, session: Session) -> None:
        self._simulation, self._scene = session.model(SimulationModel), session.model(SoundScene)
        self._held: tuple[str, Pose] | None = None
        """Where something is shown while the world catches up with the drag."""
        self._is_dragging = False
        self._inputs = session.model(RecordedInputs)
        self._simulation.rebuilt.connect(self._settle)

    def walks(self, name: str) -> bool:
        index = self._scene.index_of(name)
        return index is not None and self._scene.has(index, NAV_AGENT)

    def pose(self, world: World, index: int) -> Pose:
        """An entity's place in the world, with a zone's box as its size."""
        if self._held and self._held[0] == world.names[index]:
            return self._held[1]
        pose, is_zone = world.poses[index], world.has(index, REVERB_ZONE)
        size = world.table(REVERB_ZONE)[index]["size"] * pose["scale"] if is_zone else (1, 1, 1)
        return Pose(as_point(pose["position"]), tuple(pose["quaternion"].tolist()), as_point(size))

    def positions(self, world: World, entities: Array) -> Array:
        positions = world.poses["position"][entities]
        if self._held:
            positions[entities == world.find(self._held[0])] = self._held[1].position
        return positions

    def place(self, name: str, pose: Pose, gesture: Hashable) -> None:
        running, staged = self._simulation.simulation, self._scene.index_of(name)
        index = running.world.find(name) if running else None
        if running is None or index is None or staged is None:
            return
        world, before = running.world, self.pose(running.world, index)
        if self.walks(name):
            self._inputs.teleport(index, pose.position)
            return
        self._held, self._is_dragging = (name, pose), True
        position, turn = _within_parent(world, index, pose)
        self._scene.set_fields(staged, TRANSFORM, {"position": position.round(2)}, gesture)
        if not np.allclose(pose.quaternion, before.quaternion):
            self._scene.set_fields(staged, TRANSFORM, {"quaternion": turn.round(5)}, gesture)
        if not np.allclose(pose.size, before.size):
            size = np.abs(pose.size / _nonzero(world.poses[index]["scale"]))
            self._scene.set_fields(staged, REVERB_ZONE, {"size": size.round(2)}, gesture)
        self.changed.emit()

    def let_go(self) -> None:
        self._is_dragging = False
        self._settle()

    def _settle(self) -> None:
        if self._held and not self._is_dragging and not self._simulation.building:
            self._held = None
            self.changed.emit()


def _within_parent(world: World, index: int, pose: Pose) -> tuple[Array, Array]:
    parent = world.entities[index]["parent"]
    if parent == NOBODY:
        return np.array(pose.position, float), np.array(pose.quaternion, float)
    outer = world.poses[parent]
    back = outer["quaternion"] * _INVERSE
    return rotate(back, pose.position - outer["position"]) / _nonzero(outer["scale"]), combine(
        back, pose.quaternion
    )


def _nonzero(scale: Array) -> Array:
    return np.where(scale == 0, 1.0, scale.astype(float))
