"""Picking, dragging and adding what is on the stage."""

from collections.abc import Hashable, Iterator
from functools import partial
from pathlib import Path

import numpy as np

from engine.arrays import Vec3
from engine.editor.simulate.layers.actors import HEIGHT, middles
from engine.editor.simulate.layers.live import LiveLayer
from engine.editor.stage.editor import PLACEABLE_KINDS, StageEditor, StageItem
from engine.editor.stage.stage_edits import ENTITY, OBSTACLE
from engine.editor.viewport.ground import GroundModel
from engine.nav.components import NAV_AGENT
from engine.ogt import edits
from engine.ogt.spelling import spell_point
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
        self._stage_editor, self._navigation = session.model(StageEditor), session.model(GroundModel)
        session.selection.subject_changed.connect(self.redraw)
        self.run.transport_changed.connect(self.redraw)

    def _obstacles(self) -> Iterator[tuple[StageItem, Pose, bool]]:
        for obstacle, is_closed in self.frame.obstacles if self.frame else ():
            yield (
                StageItem(OBSTACLE, obstacle.name),
                Pose(obstacle.box.center, size=obstacle.box.size),
                is_closed,
            )

    def draw(self) -> Iterator[Drawing]:
        for thing, pose, _ in self._obstacles():
            if thing == self._stage_editor.selected:
                yield Lines(figures.box_edges(pose), "text", width=2, depth=Depth.ON_TOP)

    def pick(self, pointer: Pointer) -> Pick | None:
        frame = self.frame
        if frame is None:
            return None
        indices = frame.living()
        if near := pointer.nearest(middles(frame, indices), radius=HEIGHT / 2.5):
            index = int(indices[near[0]])
            thing = StageItem(ENTITY, entity_id(frame.stage, index))
            walks = frame.has(index, NAV_AGENT)
            position = as_point(frame.poses[index]["position"])
            body = Handle(
                thing,
                position,
                partial(self._move, thing, index, walks),
                slide=Slide.SURFACE if walks else Slide.LEVEL,
            )
            return Pick(near[1], partial(self._stage_editor.select, thing), thing.name, body)
        hits = ((pointer.ray.to_box(pose), thing) for thing, pose, _ in self._obstacles())
        picks = (
            Pick(far, partial(self._stage_editor.select, hit), hit.name)
            for far, hit in hits
            if far is not None
        )
        return min(picks, key=lambda pick: pick.distance, default=None)

    def _move(self, thing: StageItem, index: int, walks: bool, point: Vec3, gesture: Hashable) -> None:
        point = self._navigation.snap(point) if walks else point
        if self.run.is_as_written:
            self._stage_editor.place(thing, point, gesture=gesture)
        else:
            self.inputs.teleport(index, point)

    def handles(self) -> Iterator[Gizmo]:
        thing, frame, index = self._stage_editor.selected, self.frame, self.run.agent
        if thing is None or frame is None:
            return
        if thing.key == ENTITY and index is not None and self.run.is_as_written:
            row = frame.poses[index]
            pose = Pose(as_point(row["position"]), tuple(row["quaternion"].tolist()))
            yield Gizmo(thing, pose, partial(self._pose_entity, thing, pose), turn=Turn.UPRIGHT)
        for obstacle, pose, _ in self._obstacles():
            if obstacle == thing:
                yield Gizmo(thing, pose, partial(self._pose_obstacle, thing), size=True)

    def _pose_entity(self, thing: StageItem, before: Pose, pose: Pose, gesture: Hashable) -> None:
        has_turned = not np.allclose(before.quaternion, pose.quaternion)
        self._stage_editor.place(thing, pose.position, pose.quaternion if has_turned else None, gesture)

    def _pose_obstacle(self, thing: StageItem, pose: Pose, gesture: Hashable) -> None:
        for key, lanes in (("center", pose.position), ("size", pose.size)):
            if (entry := self._stage_editor.entry(thing)) and (file := self._stage_editor.file):
                change = edits.put(entry, key, spell_point(*lanes, decimals=2))
                file.edit(f"Move {thing.name}", change, gesture=gesture)

    def deselect(self) -> None:
        if self._stage_editor.selected:
            self._stage_editor.select(None)

    def actions(self, pointer: Pointer) -> Iterator[Action]:
        point = self._navigation.snap(pointer.point)
        for thing, pose, is_closed in self._obstacles():
            if pointer.ray.to_box(pose) is not None:
                toggle = partial(self.perform, step("obstacle", thing.name, "open" if is_closed else "close"))
                yield Action(f"{'Open' if is_closed else 'Close'} {thing.name}", toggle)
        yield Action("Add a hero here", partial(self._stage_editor.add_hero, point))
        yield Action("Add an obstacle here", partial(self._stage_editor.add_obstacle, pointer.point))
        yield Action("Add an empty entity here", partial(self._stage_editor.add_empty, point))

    def key(self, name: str, down: bool) -> bool:
        commands = {"Delete": self._stage_editor.delete, "Ctrl+D": self._stage_editor.duplicate}
        if not (down and name in commands and self._stage_editor.selected):
            return False
        commands[name](self._stage_editor.selected)
        return True

    def accepts(self, path: Path) -> bool:
        return self.session.project.kind(path) in PLACEABLE_KINDS

    def drop(self, path: Path, pointer: Pointer) -> None:
        self._stage_editor.add_file(path, self._navigation.snap(pointer.point))
