"""Picking, dragging and adding what is on the stage. Simulate, Navmesh and Mix all show this layer."""

from collections.abc import Callable, Hashable, Iterator, Mapping, Sequence
from functools import partial
from pathlib import Path

import numpy as np

from engine.arrays import Array, Vec3
from engine.audio.components import REVERB_ZONE, VOLUME
from engine.editor.shapes import pose_of
from engine.editor.simulate.inputs import RecordedInputs
from engine.editor.simulate.layers.actors import HEIGHT, middles
from engine.editor.simulate.model import SimulationModel
from engine.editor.simulate.placing import Placing
from engine.editor.stage import templates
from engine.editor.stage.editor import SOUND_KINDS, StageEditor
from engine.editor.stage.items import ENTITY, OBSTACLE, WALL, StageItem
from engine.editor.stage.loop_marks import LoopMarks
from engine.editor.stage.obstacle_shapes import obstacle_shape
from engine.editor.stage.poses import as_turn
from engine.editor.viewport.ground import GroundModel
from engine.nav.components import NAV_AGENT
from engine.nav.shapes import Prism, Shape, edges_of
from engine.project.session import Session
from engine.sim.frames.source import Ability
from engine.sim.script.steps import step
from engine.sim.stage.description import FloorGround
from engine.view import figures
from engine.view.action import Action
from engine.view.drawing import Depth, Drawing, Lines, Points, Rings
from engine.view.geometry import Box, Pose, as_point, combine, rotate
from engine.view.handles import Gizmo, Handle, Slide, Turn
from engine.view.layer import Layer, Pick
from engine.view.pointer import Pointer

_BODY_RADIUS = HEIGHT / 2.5
_FOCUS_METRES = 4
_NOT_SHOWN = "The view does not show the stage. Go back to the stage's own run to add to it."
_FEET = (0.0, 0.0, 0.0)


class StagingLayer(Layer):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session, self._editor = session, session.model(StageEditor)
        self._placing, self._ground = session.model(Placing), session.model(GroundModel)
        run = session.model(SimulationModel)
        for signal in (
            *(run.rebuilt, run.ticked, run.transport_changed, self._placing.changed),
            *(self._editor.changed, self._ground.chosen.changed, session.selection.subject_changed),
        ):
            signal.connect(self.redraw)

    @property
    def _selected(self) -> dict[StageItem, Pose]:
        return {item: pose for item in self._editor.selected if (pose := self._placing.pose(item))}

    def _boxes(self) -> dict[StageItem, Pose]:
        """The box around each obstacle and wall."""
        poses = {item: pose for item in self._editor.boxes if (pose := self._placing.pose(item))}
        return poses | {item: pose_of(shape) for item in poses if (shape := self._shape(item))}

    def _bodies(self) -> tuple[Array, Array]:
        """The living entities, and where to aim at each."""
        if (frame := self._placing.frame) is None:
            return np.zeros(0, int), np.zeros((0, 3))
        indices = frame.living()
        lifts = middles(frame, indices) - frame.poses["position"][indices]
        return indices, self._placing.positions(indices) + lifts

    def draw(self) -> Iterator[Drawing]:
        if self._ground.chosen.at_workbench:  # no other layer there shows entities
            yield Points(self._bodies()[1], "dim", 7, depth=Depth.GHOSTED)
        selected = self._selected
        if feet := [pose.position for item, pose in selected.items() if item.kind == ENTITY]:
            yield Rings(feet, "text", 0.62, 2.5, self._editor.flat, depth=Depth.ON_TOP)
        if edges := [self._edges(item, pose) for item, pose in selected.items() if item.kind != ENTITY]:
            yield Lines(np.concatenate(edges), "text", 2, depth=Depth.ON_TOP, cut=False)

    def _shape(self, item: StageItem) -> Shape | None:
        return obstacle_shape(self._editor, item).read() if item.kind == OBSTACLE else None

    def _edges(self, item: StageItem, pose: Pose) -> Array:
        return edges_of(shape) if (shape := self._shape(item)) else figures.box_edges(pose)

    def focus(self) -> Box | None:
        poses = self._selected.items()
        return Box.union(
            Box.around(pose.corners, _FOCUS_METRES * (each.kind == ENTITY)) for each, pose in poses
        )

    def pick(self, pointer: Pointer) -> Pick | None:
        indices, bodies = self._bodies()
        if near := pointer.nearest(bodies, radius=_BODY_RADIUS):
            return self.pick_of(self._placing.item_at(int(indices[near[0]])), near[1], pointer)
        hits = [(far, item) for item, pose in self._boxes().items() if (far := pointer.to_box(pose))]
        return self.pick_of(min(hits)[1], min(hits)[0], pointer) if hits else None

    def pick_of(self, item: StageItem, distance: float, pointer: Pointer) -> Pick:
        """Ctrl or Shift adds it to the selection. Dragging one of the selected entities moves them all."""
        editor, pose = self._editor, self._placing.pose(item)
        if pointer.ctrl or pointer.shift:
            return Pick(distance, partial(editor.toggle, item), editor.title(item))
        pick = Pick(distance, partial(editor.select, item), editor.title(item))
        if item.kind != ENTITY or pose is None:
            return pick
        group = editor.selected if item in editor.selected else (item,)
        drag = partial(self._drag, self._placing.poses(group), pose)

        def move(point: Vec3, gesture: Hashable) -> None:
            drag(pose._replace(position=point), gesture)

        press, slide = partial(editor.select, *group), self._slide(item)
        return pick._replace(
            drag=Handle(item, pose.position, move, slide=slide, press=press, release=self._placing.let_go)
        )

    def select_within(self, contains: Callable[[Array], Array]) -> None:
        indices, bodies = self._bodies()
        entities = map(self._placing.item_at, indices[contains(bodies)].tolist())
        boxes = (item for item, pose in self._boxes().items() if contains(pose.corners).all())
        if inside := [*entities, *boxes]:
            self._editor.select(*inside)

    def handles(self) -> Iterator[Gizmo | Handle]:
        starts = self._placing.poses(self._editor.selected)
        if not starts or any(
            self._placing.is_teleported(item) or not self._editor.entry(item) for item in starts
        ):
            return
        (first, anchor), *others = starts.items()
        if others:
            anchor = Pose(as_point(np.mean([pose.position for pose in starts.values()], axis=0).round(2)))
        yield Gizmo(
            tuple(starts),
            anchor,
            partial(self._drag, starts, anchor),
            Turn.NONE if any(item.kind == WALL for item in starts) else Turn.UPRIGHT,
            size=not others and self._has_size(first),
            release=self._placing.let_go,
            slide=Slide.LEVEL if others else self._slide(first),
        )
        if first.kind == OBSTACLE and not others:
            yield from obstacle_shape(self._editor, first).handles(first)

    def _slide(self, item: StageItem) -> Slide:
        return Slide.SURFACE if self._placing.walks(item) else Slide.LEVEL

    def _has_size(self, item: StageItem) -> bool:
        entity = self._editor.entity(item)
        zone = entity.components.get(REVERB_ZONE.name) if entity else {}
        if entity and zone is not None:
            zone = entity.components.get(VOLUME.name, zone)
        return zone is not None and not zone.get("radius") and not isinstance(self._shape(item), Prism)

    def _drag(self, starts: Mapping[StageItem, Pose], anchor: Pose, pose: Pose, gesture: Hashable) -> None:
        """All keep their places around the anchor as it goes to `pose`."""

        def carried(start: Pose) -> Pose:
            if start == anchor:
                return pose
            offset = np.subtract(start.position, anchor.position)
            if pose.quaternion != anchor.quaternion:  # only a group's anchor turns, and it starts unturned
                offset = rotate(pose.quaternion, offset)
                start = start._replace(quaternion=as_turn(combine(pose.quaternion, start.quaternion)))
            return start._replace(position=as_point((pose.position + offset).round(3)))

        ends = starts if pose == anchor else {item: carried(start) for item, start in starts.items()}
        self._placing.move(starts, ends, gesture)

    def deselect(self) -> None:
        if self._editor.selected:
            self._editor.select()

    def additions(self, point: Vec3) -> dict[str, Callable[[], None]]:
        """What may be put on a point without a file being chosen first."""
        offered = {
            "a hero": templates.HERO,
            "an obstacle": templates.NEW_OBSTACLE,
            **({"a wall": templates.NEW_WALL} if isinstance(self._ground.chosen.line, FloorGround) else {}),
            "a reverb zone": templates.ZONE,
            "an empty entity": templates.EMPTY,
        }
        return {name: partial(self._placing.add, template, point) for name, template in offered.items()}

    def actions(self, pointer: Pointer) -> Iterator[Action]:
        frame, perform = self._placing.frame, self._session.model(RecordedInputs).perform
        for obstacle, is_closed in frame.obstacles if frame else ():
            if pointer.ray.to_box(pose_of(obstacle.shape)) is not None:
                change = "open" if is_closed else "close"
                toggle = partial(perform, step("obstacle", obstacle.name, change))
                reason = self._session.model(SimulationModel).why_not(Ability.BRANCH)
                yield Action(f"{change.capitalize()} {obstacle.name}", toggle, why_not=reason)
        for name, add in self.additions(pointer.point).items():
            yield Action(f"Add {name} here", add, why_not="" if self._placing.is_editable else _NOT_SHOWN)
        if self._placing.is_editable and (selected := list(self._selected)):
            title = self._editor.title(*selected)
            yield Action(f"Duplicate {title}", partial(self._editor.duplicate, *selected))
            yield Action(f"Delete {title}", partial(self._editor.delete, *selected))

    def key(self, name: str, down: bool) -> bool:
        editor = self._editor
        commands = {"Delete": editor.delete, "Ctrl+D": editor.duplicate}
        if not (down and editor.selected and self._placing.is_editable):
            return False
        if name == "Esc":
            editor.select()
        elif name in commands:
            commands[name](*editor.selected)
        return name == "Esc" or name in commands

    def accepts(self, path: Path) -> bool:
        project = self._session.project
        return path.is_relative_to(project.folder) and project.kind(path) in ("behaviour", *SOUND_KINDS)

    def drop(self, path: Path, pointer: Pointer) -> Sequence[Action]:
        if self._session.project.kind(path) == "behaviour":
            return [Action("Add an agent", partial(self._placing.add_agent, path, pointer.point))]
        loose: Action = Action(
            "Play it from this spot", partial(self._placing.add_source, path, pointer.point)
        )
        if (walker := self._walker_under(pointer)) is None:
            return [loose]
        names = path.stem, self._session.project.assets.name_of(path)
        steps, carried = (
            templates.footsteps(*names),
            templates.source(*names, self._session.model(LoopMarks).of(path)),
        )
        return [
            Action(f"Footsteps of {walker.name}", partial(self._editor.add, steps, _FEET, walker)),
            Action(f"A loop that {walker.name} carries", partial(self._editor.add, carried, _FEET, walker)),
            loose,
        ]

    def _walker_under(self, pointer: Pointer) -> StageItem | None:
        if (frame := self._placing.frame) is None:
            return None
        walkers = frame.living(NAV_AGENT)
        near = pointer.nearest(middles(frame, walkers), radius=HEIGHT * 0.6)
        return self._placing.item_at(int(walkers[near[0]])) if near else None
