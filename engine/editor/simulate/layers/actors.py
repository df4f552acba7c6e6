"""The entities: their bodies, names and paths."""

from collections.abc import Iterator
from pathlib import Path

import numpy as np

from engine.ai.components import AI_AGENT, PERCEIVABLE
from engine.arrays import Array
from engine.editor.simulate.colours import StateColours
from engine.editor.simulate.layers.characters import Characters
from engine.editor.simulate.layers.live import LiveLayer
from engine.editor.stage.poses import forward_axis
from engine.editor.viewport.markup import LINK_ROLE, link_figure, link_name
from engine.level.gltf.rig import Rig, load_rig
from engine.nav.components import NAV_AGENT
from engine.ogt.problems import Refused, Report
from engine.progress import Progress
from engine.project.session import Session
from engine.sim.frames.frame import Frame
from engine.view import shapes
from engine.view.colours import Role
from engine.view.drawing import Depth, Drawing, Label, Lines, Rings, Shades, Shapes, faded
from engine.view.geometry import Box, Y, rotate, turn_between, up_axis, upright
from engine.view.layer import Toggle
from engine.world.components import COLLIDER
from engine.world.records import PRESENT

HEIGHT = 1.7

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
            is_bare = frame.alive.copy()
            is_bare[modelled] = False
            yield from self._capsules(frame, actors[is_bare[actors]])
            is_bare[actors] = False
            yield Shapes(shapes.SPHERE, frame.poses["position"][is_bare], "purple", 0.35, cut=False)
            yield from self._colliders(frame)
            states = frame.states(actors)
            yield from self._rings(frame, actors, states)
            if crossed := [link_figure(link) for link in set(frame.crossings.values())]:
                yield Lines(np.concatenate(crossed), LINK_ROLE, 4, depth=Depth.ON_TOP)
            if self.paths.on:
                yield from self._paths(frame)
            if self.names.on:
                yield from self._labels(frame, actors, states)

    def _capsules(self, frame: Frame, indices: Array) -> Iterator[Drawing]:
        poses, flat = frame.poses[indices], self.flat
        colour = Shades(_ROLES, frame.table(PERCEIVABLE)[PRESENT][indices].astype(int))
        yield Shapes(_BODY, poses["position"], colour, rotations=upright(flat), cut=False)
        facing = rotate(poses["quaternion"], forward_axis(flat))
        noses = poses["position"] + up_axis(flat) * HEIGHT * 0.8 + facing * 0.38
        yield Shapes(shapes.CONE, noses, colour, (0.25, 0.3, 0.25), turn_between(Y, facing), cut=False)

    def _colliders(self, frame: Frame) -> Iterator[Drawing]:
        solid = frame.living(COLLIDER)
        if not len(solid := solid[~frame.table(NAV_AGENT)[PRESENT][solid]]):
            return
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

    def _rings(self, frame: Frame, actors: Array, states: list[str]) -> Iterator[Drawing]:
        """A ring in its state's colour under each agent, which shows through walls."""
        doings = [state or frame.action(at) for at, state in zip(actors.tolist(), states, strict=True)]
        numbers = {doing: number for number, doing in enumerate(set(doings))}
        colour = Shades([*map(self._colours.role, numbers)], [numbers[doing] for doing in doings])
        feet = self.above_floor(frame.poses["position"][actors])
        yield Rings(feet, colour, 0.45, flat=self.flat, depth=Depth.GHOSTED)
        yield Rings(feet[actors == self.run.agent], "text", 0.62, 2.5, self.flat, depth=Depth.ON_TOP)

    def _paths(self, frame: Frame) -> Iterator[Drawing]:
        corners = frame.corners[np.isin(frame.corners["entity"], frame.living(NAV_AGENT))]
        owners, ends = corners["entity"], corners["position"]
        is_first = np.diff(owners, prepend=-1) != 0
        starts = np.where(is_first[:, None], frame.poses["position"][owners], np.roll(ends, 1, axis=0))
        legs, is_chosen = self.above_floor(np.stack([starts, ends], axis=1)), owners == self.run.agent
        for these, width, opacity in ((~is_chosen, 1.5, 0.5 * faded(is_first.sum())), (is_chosen, 2.5, 0.9)):
            if these.any():
                yield Lines(legs[these], "text", width, opacity=opacity, depth=Depth.GHOSTED)

    def _labels(self, frame: Frame, actors: Array, states: list[str]) -> Iterator[Drawing]:
        heads = frame.poses["position"][actors] + Y * (0.3 if self.flat else HEIGHT)
        chosen = self.run.agent
        for index, head, state in zip(actors.tolist(), heads.tolist(), states, strict=True):
            text = f"{frame.name(index)} · {state}" if state else frame.name(index)
            if link := frame.crossings.get(index):
                text += f" · {'waits at' if link.by_game else 'on'} {link_name(link)}"
            yield Label(head, text, self._colours.role(state) if state else "text", index != chosen)
