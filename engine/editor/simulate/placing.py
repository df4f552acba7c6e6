"""Putting things on the stage by hand, in the world's coordinates, from whichever workspace."""

from collections.abc import Callable, Hashable, Iterable, Mapping
from functools import partial
from pathlib import Path

import numpy as np
from psygnal import Signal

from engine.ai.components import AI_AGENT, PERCEIVABLE
from engine.arrays import Array, Vec3
from engine.audio.components import REVERB_ZONE
from engine.editor.simulate.inputs import RecordedInputs
from engine.editor.simulate.model import SimulationModel
from engine.editor.stage import templates
from engine.editor.stage.components import Components
from engine.editor.stage.editor import StageEditor
from engine.editor.stage.items import ENTITY, StageItem, index_in
from engine.editor.stage.loop_marks import LoopMarks
from engine.editor.stage.poses import as_turn, divisor, within, written_pose
from engine.editor.stage.templates import Template
from engine.editor.viewport.ground import GroundModel
from engine.nav.components import NAV_AGENT
from engine.project.session import Session
from engine.sim.frames.frame import Frame
from engine.sim.stage.references import entity_id
from engine.view.geometry import Pose, as_point
from engine.world.records import NOBODY

_ELBOW_ROOM = 1.5
_CROWD = 50
"""Rewriting the stage for so many would not keep up with the pointer."""
_ACTORS = NAV_AGENT, AI_AGENT, PERCEIVABLE


class Placing:
    """A move is an edit of the stage. Once the run has begun, moving an actor is an input instead."""

    changed = Signal()

    def __init__(self, session: Session) -> None:
        self._session, self._editor = session, session.model(StageEditor)
        self._run, self._ground = session.model(SimulationModel), session.model(GroundModel)
        self._held: dict[StageItem, Pose] = {}
        """Where things are shown while the world catches up with a drag."""
        self._is_dragging = False
        self._unwritten: Callable[[], None] | None = None
        self._run.transport_changed.connect(self._settle)
        self._run.ticked.connect(self._settle)

    @property
    def is_editable(self) -> bool:
        """Whether the view shows the stage being edited, and not a recording or another level."""
        return not (self._is_elsewhere or self._run.stage is not self._editor.stage)

    @property
    def is_as_written(self) -> bool:
        """Whether the frame shows the stage just as its file has it, so that a drag may edit the file."""
        run = self._run
        return run.source is run.history and not (run.tick or run.playing or run.is_varied)

    @property
    def _is_elsewhere(self) -> bool:
        return self._ground.chosen.at_workbench and self._ground.chosen.stage is None

    @property
    def frame(self) -> Frame | None:
        return None if self._is_elsewhere else self._run.frame

    def item_at(self, index: int) -> StageItem:
        assert self.frame
        return StageItem(ENTITY, entity_id(self.frame.stage, index))

    def index_of(self, item: StageItem) -> int | None:
        """In the frame, if it is alive there."""
        frame = self.frame
        index = index_in(frame.stage, item) if frame else None
        return index if frame and index is not None and frame.alive[index] else None

    def walks(self, item: StageItem) -> bool:
        index = self.index_of(item)
        return bool(self.frame and index is not None and self.frame.has(index, NAV_AGENT))

    def is_teleported(self, item: StageItem) -> bool:
        index, frame = self.index_of(item), self.frame
        if frame is None or index is None or self.is_as_written:
            return False
        return self._run.is_varied or not self.is_editable or any(frame.has(index, each) for each in _ACTORS)

    def pose(self, item: StageItem) -> Pose | None:
        """Its size is that of a box or of a reverb zone."""
        if item in self._held:
            return self._held[item]
        if item.kind != ENTITY:
            entry = self._editor.entry(item) if self.is_editable else None
            return written_pose(entry) if entry else None
        if self.frame is None or (index := self.index_of(item)) is None:
            return None
        frame = self.frame
        row, is_zone = frame.poses[index], frame.has(index, REVERB_ZONE)
        size = frame.table(REVERB_ZONE)[index]["size"] * row["scale"] if is_zone else (1, 1, 1)
        return Pose(as_point(row["position"]), as_turn(row["quaternion"]), as_point(size))

    def positions(self, indices: Array) -> Array:
        assert self.frame
        positions = self.frame.poses["position"].copy()
        for item, pose in self._held.items():
            if (index := self.index_of(item)) is not None:
                positions[index] = pose.position
        return positions[indices]

    def poses(self, items: Iterable[StageItem]) -> dict[StageItem, Pose]:
        """Without those that another of them carries."""
        poses = {item: pose for item in items if (pose := self.pose(item))}
        indices = {self.index_of(item) for item in poses}
        return {item: pose for item, pose in poses.items() if indices.isdisjoint(self._ancestors(item))}

    def move(
        self, starts: Mapping[StageItem, Pose], ends: Mapping[StageItem, Pose], gesture: Hashable = None
    ) -> None:
        """One step of a drag, which `let_go` ends. Of a crowd, only the outlines move until then."""
        self._is_dragging = True
        if len(starts) < _CROWD:
            self._write(starts, ends, gesture)
        else:
            self._held, self._unwritten = dict(ends), partial(self._write, starts, ends, gesture)
        self.changed.emit()

    def let_go(self) -> None:
        write, self._unwritten = self._unwritten, None
        if write:
            self._held = {}
            write()
            self.changed.emit()
        self._is_dragging = False
        self._settle()

    def _write(
        self, starts: Mapping[StageItem, Pose], ends: Mapping[StageItem, Pose], gesture: Hashable
    ) -> None:
        """Whatever walks lands on the floor."""
        written, teleported = {}, {}
        with self._session.project.step(f"Move {self._editor.title(*starts)}", gesture):
            for item, start in starts.items():
                end = ends[item]
                if end.position != start.position and self.walks(item):
                    end = end._replace(position=self._landed(end.position))
                if self.is_teleported(item) and (index := self.index_of(item)) is not None:
                    teleported[index] = end.position
                else:
                    written[item] = self._as_written(item, start, end)
                    self._held |= {item: end} if item.kind == ENTITY and self._editor.entry(item) else {}
            self._session.model(RecordedInputs).teleport_all(teleported)
            self._editor.place(written, gesture)

    def free_spot(self, point: Vec3) -> Vec3:
        """The point itself, or the first place along x where nobody stands."""
        spot = np.array(point, float)
        ground = [0, 1] if self._editor.flat else [0, 2]
        taken = self.frame.poses["position"][:, ground] if self.frame else np.zeros((0, 2))
        while (np.abs(taken - spot[ground]).max(1) < _ELBOW_ROOM).any():
            spot[0] += _ELBOW_ROOM
        return as_point(spot)

    def add(self, template: Template, point: Vec3) -> None:
        with self._session.project.step(f"Add {template.name}"):
            self._require_stage()
            self._editor.add(template, self._landed(point) if template.walks else point)

    def add_agent(self, behaviour: Path, point: Vec3) -> None:
        with self._session.project.step(f"Add {behaviour.stem}"):
            self._require_stage()
            self._session.model(Components).add_agent(behaviour, self._landed(point))

    def add_source(self, sound: Path, point: Vec3) -> None:
        name, loop = self._session.project.assets.name_of(sound), self._session.model(LoopMarks).of(sound)
        self.add(templates.source(sound.stem, name, loop), point)

    def _require_stage(self) -> None:
        if self._ground.chosen.at_workbench:
            self._ground.chosen.require_stage()

    def _landed(self, point: Vec3) -> Vec3:
        return as_point(np.round(self._ground.land(point), 2) + 0.0)

    def _ancestors(self, item: StageItem) -> list[int]:
        found, index = list[int](), self.index_of(item)
        while self.frame and index is not None:
            if (index := self.frame.stage.entities[index].parent) == NOBODY:
                break
            found.append(index)
        return found

    def _as_written(self, item: StageItem, start: Pose, end: Pose) -> dict[str, tuple[float, ...]]:
        """The parts of the pose that changed, in the parent's space."""
        local, index = end, self.index_of(item)
        if self.frame and index is not None:
            poses = self.frame.poses
            local = local._replace(size=as_point(np.abs(end.size / divisor(poses[index]["scale"]))))
            if parents := self._ancestors(item):
                local = within(poses[parents[0]], local)
        return {name: new for name, a, b, new in zip(Pose._fields, start, end, local, strict=True) if a != b}

    def _settle(self) -> None:
        if self._held and not (self._is_dragging or self._run.loader.is_busy):
            self._held = {}
            self.changed.emit()
