"""The entities: their bodies, names and paths."""

from collections.abc import Iterator
from pathlib import Path

import numpy as np

from engine.ai.components import AI_AGENT, PERCEIVABLE
from engine.arrays import Array
from engine.editor.simulate.colours import StateColours
from engine.editor.simulate.layers.characters import Characters
from engine.editor.simulate.layers.live import LiveLayer
from engine.editor.stage.facing import forward_axis
from engine.editor.viewport.markup import LINK_ROLE, link_figure, link_name
from engine.level.gltf.rig import Rig, load_rig
from engine.nav.components import NAV_AGENT
from engine.ogt.problems import Refused, Report
from engine.progress import Progress
from engine.project.session import Session
from engine.sim.frames.frame import Frame
from engine.view import figures, shapes
from engine.view.colours import Role
from engine.view.drawing import Depth, Drawing, Label, Lines, Shades, Shapes
from engine.view.geometry import Box, Y, rotate, turn_between, up_axis, upright
from engine.view.layer import Toggle
from engine.world.components import COLLIDER
from engine.world.records import PRESENT

HEIGHT = 1.7
MAX_LABELS = 24
MAX_PATHS = 64
"""Past these counts only the selected entity has its label and path."""

_BODY = shapes.capsule(0.3, HEIGHT)
_ROLES: tuple[Role, ...] = ("orange", "green")  # those who seek, and those who are sought


def middles(frame: Frame, indices: Array) -> Array:
    """Where to aim at each entity."""
    has_body = np.any([frame.table(s)[PRESENT][indices] for s in (NAV_AGENT, AI_AGENT, PERCEIVABLE)], axis=0)
    return frame.poses["position"][indices] + np.outer(has_body * HEIGHT / 2, up_axis(frame.stage.flat))


class ActorLayer(LiveLayer):
    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.names, self.paths, self.models = Toggle("Names"), Toggle("Paths"), Toggle("Character models")
        self.toggles = self.names, self.paths, self.models
        self._colours = session.model(StateColours)
        self._characters = Characters({})
        self.run.rebuilt.connect(self._load_rigs)
        self._load_rigs()

    def _load_rigs(self) -> None:
        paths = {each.model.path for each in self.run.stage.entities if each.model} if self.run.stage else ()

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
        self._characters = Characters(loaded[0])
        self.session.problems.publish("rigs", loaded[1])
        self.redraw()

    def bounds(self) -> Box | None:
        frame = self.frame
        if frame and len(indices := frame.living()):
            return Box.around(frame.poses["position"][indices], margin=2)
        return None

    def focus(self) -> Box | None:
        if self.frame and self.run.agent is not None:
            return Box.around(self.frame.poses[self.run.agent]["position"], margin=4)
        return None

    def draw(self) -> Iterator[Drawing]:
        if frame := self.frame:
            actors = frame.living(NAV_AGENT, AI_AGENT, PERCEIVABLE)
            modelled = self._characters.shown(frame) if self.models.on else []
            yield from self._characters.draw(frame, modelled)
            yield from self._capsules(frame, np.setdiff1d(actors, modelled))
            yield from self._props(frame, np.setdiff1d(frame.living(), [*actors, *modelled]))
            yield from self._rings(frame, actors)
            if crossed := [link_figure(link) for link in set(frame.crossings.values())]:
                yield Lines(np.concatenate(crossed), LINK_ROLE, 4, depth=Depth.ON_TOP)
            if self.paths.on:
                yield from self._paths(frame)
            if self.names.on:
                yield from self._labels(frame, actors)

    def _few(self, indices: Array, most: int) -> list[int]:
        """The selected entity comes last, so that it is drawn over the others."""
        chosen = indices[indices == self.run.agent].tolist()
        return (
            [*(at for at in indices.tolist() if at != self.run.agent), *chosen]
            if len(indices) <= most
            else chosen
        )

    def _capsules(self, frame: Frame, indices: Array) -> Iterator[Drawing]:
        poses, flat = frame.poses[indices], self.flat
        colour = Shades(_ROLES, frame.table(PERCEIVABLE)[PRESENT][indices].astype(int))
        yield Shapes(_BODY, poses["position"], colour, rotations=upright(flat), cut=False)
        facing = rotate(poses["quaternion"], forward_axis(flat))
        noses = poses["position"] + up_axis(flat) * HEIGHT * 0.8 + facing * 0.38
        yield Shapes(shapes.CONE, noses, colour, (0.25, 0.3, 0.25), turn_between(Y, facing), cut=False)

    def _props(self, frame: Frame, indices: Array) -> Iterator[Drawing]:
        yield Shapes(shapes.SPHERE, frame.poses["position"][indices], "purple", 0.35, cut=False)
        solid = np.setdiff1d(frame.living(COLLIDER), frame.living(NAV_AGENT))
        poses, colliders = frame.poses[solid], frame.table(COLLIDER)[solid]
        centres = poses["position"] + rotate(poses["quaternion"], colliders["offset"] * poses["scale"])
        across, height = 2 * colliders["radius"], colliders["height"]
        rounded = {
            "sphere": (shapes.SPHERE, (across, across, across)),
            "cylinder": (shapes.CYLINDER, (across, height, across)),
            "capsule": (shapes.CYLINDER, (across, height + across, across)),
        }
        for number in np.unique(colliders["shape"]).tolist():
            kind, these = COLLIDER.by_name["shape"].choices[number], colliders["shape"] == number
            shape, sides = rounded.get(kind, (shapes.BOX, colliders["size"].T))
            sizes = np.transpose(sides) * poses["scale"]
            yield Shapes(shape, centres[these], "grey", sizes[these], poses["quaternion"][these])

    def _rings(self, frame: Frame, actors: Array) -> Iterator[Drawing]:
        """A ring in its state's colour under each agent, which shows through walls."""
        if shown := self._few(actors, MAX_PATHS):
            feet = self.above_floor(frame.poses["position"][shown])
            roles = [self._colours.role(frame.doing(at)) for at in shown]
            colour = Shades(roles, np.arange(len(shown)).repeat(figures.CIRCLE_STEPS))
            yield Lines(figures.rings(feet, 0.45, self.flat), colour, width=2, depth=Depth.GHOSTED)
            if shown[-1] == self.run.agent:
                yield Lines(figures.rings(feet[-1], 0.62, self.flat), "text", width=2.5, depth=Depth.ON_TOP)

    def _paths(self, frame: Frame) -> Iterator[Drawing]:
        positions = frame.poses["position"]
        for index in self._few(frame.living(NAV_AGENT), MAX_PATHS):
            if len(corners := frame.path(index)):
                line = figures.polyline(self.above_floor(np.vstack([positions[index], corners])))
                is_chosen = index == self.run.agent
                yield Lines(
                    line,
                    "text",
                    2.5 if is_chosen else 1.5,
                    opacity=0.9 if is_chosen else 0.5,
                    depth=Depth.GHOSTED,
                )

    def _labels(self, frame: Frame, actors: Array) -> Iterator[Drawing]:
        lift = Y * (0.3 if self.flat else HEIGHT)
        for index in self._few(actors, MAX_LABELS):
            label, behaviour = frame.doing(index), frame.behaviour(index)
            is_state = bool(label and behaviour and behaviour.is_machine)
            text = f"{frame.name(index)} · {label}" if is_state else frame.name(index)
            if link := frame.crossings.get(index):
                text += f" · {'waits at' if link.by_game else 'on'} {link_name(link)}"
            role = self._colours.role(label) if is_state else "text"
            yield Label(frame.poses[index]["position"] + lift, text, role)
