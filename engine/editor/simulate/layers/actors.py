"""The entities: their bodies, names and paths."""

from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from engine.ai.components import AI_AGENT, PERCEIVABLE
from engine.arrays import Array
from engine.editor.simulate.colours import StateColours
from engine.editor.simulate.describe import doing, living
from engine.editor.simulate.layers.live import LiveLayer
from engine.editor.stage.facing import forward_axis
from engine.level.gltf.clips import choose_clip
from engine.level.gltf.rig import Rig, load_rig
from engine.nav.components import NAV_AGENT
from engine.ogt.problems import Refused, Report
from engine.progress import Progress
from engine.project.session import Session
from engine.view import figures, shapes
from engine.view.colours import Role
from engine.view.drawing import Depth, Drawing, Label, Lines, Paints, Shades, Shapes, Triangles
from engine.view.geometry import Box, Y, rotate, turn_between, up_axis, upright
from engine.view.layer import Toggle
from engine.world.components import COLLIDER
from engine.world.records import PRESENT

if TYPE_CHECKING:
    from engine.sim.simulation import Simulation

HEIGHT = 1.7
MAX_LABELS = 24
MAX_PATHS = 64
MAX_ANIMATED = 24
"""Past these counts only the selected entity has its label and path, and models give way to capsules."""

_BODY = shapes.capsule(0.3, HEIGHT)
_ROLES: tuple[Role, ...] = ("orange", "green")  # those who seek, and those who are sought


def middles(simulation: "Simulation", indices: Array) -> Array:
    """Where to aim at each entity."""
    world = simulation.world
    has_body = np.any([world.table(s)[PRESENT][indices] for s in (NAV_AGENT, AI_AGENT, PERCEIVABLE)], axis=0)
    return world.poses["position"][indices] + np.outer(has_body * HEIGHT / 2, up_axis(world.flat))


class ActorLayer(LiveLayer):
    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.names, self.paths, self.models = Toggle("Names"), Toggle("Paths"), Toggle("Character models")
        self.toggles = self.names, self.paths, self.models
        self._colours = session.model(StateColours)
        self._rigs: dict[Path, Rig] = {}
        self.run.rebuilt.connect(self._load_rigs)
        self._load_rigs()

    def _load_rigs(self) -> None:
        paths = (
            {each.model.path for each in self.run.chosen.stage.entities if each.model}
            if self.run.chosen.stage
            else ()
        )

        def load(progress: Progress) -> tuple[dict[Path, Rig], Report]:
            rigs, report = {}, Report()
            for path in paths:
                try:
                    rigs[path] = load_rig(path, report)
                except Refused as refusal:
                    report += refusal.problems
            return rigs, report

        self.session.jobs.start("rigs", "", load, self._take_rigs, needs_kernels=False)

    def _take_rigs(self, loaded: tuple[dict[Path, Rig], Report]) -> None:
        self._rigs = loaded[0]
        self.session.problems.publish("rigs", loaded[1])
        self.redraw()

    def bounds(self) -> Box | None:
        simulation = self.simulation
        if simulation and len(indices := living(simulation)):
            return Box.around(simulation.world.poses["position"][indices], margin=2)
        return None

    def focus(self) -> Box | None:
        if self.simulation and self.run.agent is not None:
            return Box.around(self.simulation.world.poses[self.run.agent]["position"], margin=4)
        return None

    def draw(self) -> Iterator[Drawing]:
        if simulation := self.simulation:
            actors = living(simulation, NAV_AGENT, AI_AGENT, PERCEIVABLE)
            modelled = [index for index in living(simulation).tolist() if self._has_model(simulation, index)]
            modelled = modelled[:MAX_ANIMATED] if self.models.on else []
            yield from self._characters(simulation, modelled)
            yield from self._capsules(simulation, np.setdiff1d(actors, modelled))
            yield from self._props(simulation, np.setdiff1d(living(simulation), [*actors, *modelled]))
            yield from self._rings(simulation, actors)
            if self.paths.on:
                yield from self._paths(simulation)
            if self.names.on:
                yield from self._labels(simulation, actors)

    def _has_model(self, simulation: "Simulation", index: int) -> bool:
        model = simulation.stage.entities[index].model
        return model is not None and model.path in self._rigs

    def _few(self, indices: Array, most: int) -> list[int]:
        """The selected entity comes last, so that it is drawn over the others."""
        chosen = indices[indices == self.run.agent].tolist()
        return (
            [*(at for at in indices.tolist() if at != self.run.agent), *chosen]
            if len(indices) <= most
            else chosen
        )

    def _characters(self, simulation: "Simulation", indices: list[int]) -> Iterator[Drawing]:
        corners, colours = [], []
        for index in indices:
            if animation := simulation.animation(index):
                rig, pose = self._rigs[animation.model], simulation.world.poses[index]
                posed = rig.pose(
                    choose_clip(rig.clips_of(animation.node or None), animation.clip),
                    animation.seconds,
                    animation.loop,
                )
                corners.append(rotate(pose["quaternion"], posed.corners * pose["scale"]) + pose["position"])
                colours.append(posed.colours)
        if corners:
            yield Triangles(np.concatenate(corners), Paints(np.concatenate(colours)), lit=True, cut=False)

    def _capsules(self, simulation: "Simulation", indices: Array) -> Iterator[Drawing]:
        poses, flat = simulation.world.poses[indices], self.flat
        colour = Shades(_ROLES, simulation.world.table(PERCEIVABLE)[PRESENT][indices].astype(int))
        yield Shapes(_BODY, poses["position"], colour, rotations=upright(flat), cut=False)
        facing = np.array([rotate(turn, forward_axis(flat)) for turn in poses["quaternion"]]).reshape(-1, 3)
        noses = poses["position"] + up_axis(flat) * HEIGHT * 0.8 + facing * 0.38
        yield Shapes(shapes.CONE, noses, colour, (0.25, 0.3, 0.25), turn_between(Y, facing), cut=False)

    def _props(self, simulation: "Simulation", indices: Array) -> Iterator[Drawing]:
        world = simulation.world
        yield Shapes(shapes.SPHERE, world.poses["position"][indices], "purple", 0.35, cut=False)
        solid = np.setdiff1d(living(simulation, COLLIDER), living(simulation, NAV_AGENT))
        for index in solid[:MAX_PATHS].tolist():
            pose, collider = world.poses[index], world.read(index, COLLIDER)
            shape, across = COLLIDER.by_name["shape"].choices[collider["shape"]], 2 * collider["radius"]
            solid_shape, size = {
                "sphere": (shapes.SPHERE, (across,) * 3),
                "cylinder": (shapes.CYLINDER, (across, collider["height"], across)),
                "capsule": (shapes.CYLINDER, (across, collider["height"] + across, across)),
            }.get(shape, (shapes.BOX, collider["size"]))
            centre = pose["position"] + rotate(pose["quaternion"], collider["offset"] * pose["scale"])
            yield Shapes(solid_shape, [centre], "grey", size * pose["scale"], pose["quaternion"])

    def _rings(self, simulation: "Simulation", actors: Array) -> Iterator[Drawing]:
        """A ring in its state's colour under each agent, which shows through walls."""
        shown = self._few(actors, MAX_PATHS)
        feet = self.above_floor(simulation.world.poses["position"][shown])
        for index, foot in zip(shown, feet, strict=True):
            role = self._colours.role(doing(simulation, index))
            yield Lines(figures.rings(foot, 0.45, self.flat), role, width=2, depth=Depth.GHOSTED)
            if index == self.run.agent:
                yield Lines(figures.rings(foot, 0.62, self.flat), "text", width=2.5, depth=Depth.ON_TOP)

    def _paths(self, simulation: "Simulation") -> Iterator[Drawing]:
        positions = simulation.world.poses["position"]
        for index in self._few(living(simulation, NAV_AGENT), MAX_PATHS):
            if len(corners := simulation.nav.path_of(index)):
                line = figures.polyline(self.above_floor(np.vstack([positions[index], corners])))
                is_chosen = index == self.run.agent
                yield Lines(
                    line,
                    "text",
                    2.5 if is_chosen else 1.5,
                    opacity=0.9 if is_chosen else 0.5,
                    depth=Depth.GHOSTED,
                )

    def _labels(self, simulation: "Simulation", actors: Array) -> Iterator[Drawing]:
        lift = Y * 0.5 if self.flat else Y * (HEIGHT + 0.3)
        for index in self._few(actors, MAX_LABELS):
            label, behaviour = doing(simulation, index), simulation.ai.behaviour_of(index)
            is_state = bool(label and behaviour and behaviour.is_machine)
            text = f"{simulation.world.names[index]} · {label}" if is_state else simulation.world.names[index]
            role = self._colours.role(label) if is_state else "text"
            yield Label(simulation.world.poses[index]["position"] + lift, text, role)
