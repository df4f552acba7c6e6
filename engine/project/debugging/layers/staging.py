"""Picking, dragging and adding what is on the stage."""

from collections.abc import Hashable, Iterator
from functools import partial
from pathlib import Path

import numpy as np

from engine.arrays import Vec3
from engine.nav.components import NAV_AGENT
from engine.ogt import edits
from engine.ogt.spelling import spell_point
from engine.project.debugging.layers.actors import HEIGHT, middles
from engine.project.debugging.layers.live import LiveLayer
from engine.project.debugging.observing import living
from engine.project.debugging.stage_edits import ENTITY, OBSTACLE
from engine.project.debugging.staging import PLACEABLE_KINDS, Staging, Thing
from engine.project.navigation.model import NavigationModel
from engine.project.session import Session
from engine.sim.script.steps import step
from engine.sim.stage.references import entity_id
from engine.view import figures
from engine.view.drawing import Depth, Drawing, Lines
from engine.view.geometry import Pose, as_point
from engine.view.handles import Gizmo, Handle, Slide, Turn
from engine.view.layer import Action, Pick
from engine.view.pointer import Pointer


class StagingLayer(LiveLayer):
    """Before the first tick a drag edits the stage. Later it is an input, so the past stays as it was."""

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._staging, self._navigation = session.model(Staging), session.model(NavigationModel)
        session.selection.subject_changed.connect(self.redraw)
        self.run.transport_changed.connect(self.redraw)

    @property
    def _is_at_start(self) -> bool:
        return self.run.tick == 0 and not self.run.playing

    def _obstacles(self) -> Iterator[tuple[Thing, Pose, bool]]:
        for obstacle, is_closed in self.simulation.obstacles if self.simulation else ():
            yield Thing(OBSTACLE, obstacle.name), Pose(obstacle.box.center, size=obstacle.box.size), is_closed

    def draw(self) -> Iterator[Drawing]:
        for thing, pose, _ in self._obstacles():
            if thing == self._staging.selected:
                yield Lines(figures.box_edges(pose), "text", width=2, depth=Depth.ON_TOP)

    def pick(self, pointer: Pointer) -> Pick | None:
        simulation = self.simulation
        if simulation is None:
            return None
        indices = living(simulation)
        if near := pointer.nearest(middles(simulation, indices), radius=HEIGHT / 2.5):
            index = int(indices[near[0]])
            thing = Thing(ENTITY, entity_id(simulation.stage, index))
            walks = simulation.world.has(index, NAV_AGENT)
            position = as_point(simulation.world.poses[index]["position"])
            body = Handle(
                thing,
                position,
                partial(self._move, thing, index, walks),
                slide=Slide.SURFACE if walks else Slide.LEVEL,
            )
            return Pick(near[1], partial(self._staging.select, thing), thing.name, body)
        hits = ((pointer.ray.to_box(pose), thing) for thing, pose, _ in self._obstacles())
        picks = (
            Pick(far, partial(self._staging.select, hit), hit.name) for far, hit in hits if far is not None
        )
        return min(picks, key=lambda pick: pick.distance, default=None)

    def _move(self, thing: Thing, index: int, walks: bool, point: Vec3, gesture: Hashable) -> None:
        point = self._navigation.snap(point) if walks else point
        if self._is_at_start:
            self._staging.place(thing, point, gesture=gesture)
        else:
            self.run.teleport(index, point)

    def handles(self) -> Iterator[Gizmo]:
        thing, simulation, index = self._staging.selected, self.simulation, self.run.agent
        if thing is None or simulation is None:
            return
        if thing.key == ENTITY and index is not None and self._is_at_start:
            row = simulation.world.poses[index]
            pose = Pose(as_point(row["position"]), tuple(row["quaternion"].tolist()))
            yield Gizmo(thing, pose, partial(self._pose_entity, thing, pose), turn=Turn.UPRIGHT)
        for obstacle, pose, _ in self._obstacles():
            if obstacle == thing:
                yield Gizmo(thing, pose, partial(self._pose_obstacle, thing), size=True)

    def _pose_entity(self, thing: Thing, before: Pose, pose: Pose, gesture: Hashable) -> None:
        has_turned = not np.allclose(before.quaternion, pose.quaternion)
        self._staging.place(thing, pose.position, pose.quaternion if has_turned else None, gesture)

    def _pose_obstacle(self, thing: Thing, pose: Pose, gesture: Hashable) -> None:
        for key, lanes in (("center", pose.position), ("size", pose.size)):
            if (entry := self._staging.entry(thing)) and (file := self._staging.file):
                change = edits.put(entry, key, spell_point(*lanes, decimals=2))
                file.edit(f"Move {thing.name}", change, gesture=gesture)

    def deselect(self) -> None:
        if self._staging.selected:
            self._staging.select(None)

    def actions(self, pointer: Pointer) -> Iterator[Action]:
        point = self._navigation.snap(pointer.point)
        for thing, pose, is_closed in self._obstacles():
            if pointer.ray.to_box(pose) is not None:
                toggle = partial(self.perform, step(OBSTACLE, thing.name, "open" if is_closed else "close"))
                yield Action(f"{'Open' if is_closed else 'Close'} {thing.name}", toggle)
        yield Action("Add a hero here", partial(self._staging.add_hero, point))
        yield Action("Add an obstacle here", partial(self._staging.add_obstacle, pointer.point))
        yield Action("Add an empty entity here", partial(self._staging.add_empty, point))

    def key(self, name: str, down: bool) -> bool:
        commands = {"Delete": self._staging.delete, "Ctrl+D": self._staging.duplicate}
        if not (down and name in commands and self._staging.selected):
            return False
        commands[name](self._staging.selected)
        return True

    def accepts(self, path: Path) -> bool:
        return self.session.project.kind(path) in PLACEABLE_KINDS

    def drop(self, path: Path, pointer: Pointer) -> None:
        self._staging.add_file(path, self._navigation.snap(pointer.point))
