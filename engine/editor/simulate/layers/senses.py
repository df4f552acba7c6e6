"""What agents see, remember and hear."""

from collections.abc import Hashable, Iterator
from functools import partial
from typing import Any, NamedTuple

import numpy as np

from engine.ai.components import PERCEPTION
from engine.arrays import Array, Vec3
from engine.editor.simulate.layers.live import LiveLayer
from engine.editor.stage.editor import StageEditor
from engine.editor.stage.items import ENTITY, StageItem
from engine.project.session import Session
from engine.sim.frames.frame import Frame
from engine.sim.frames.sight import headings, pairs_around, reported_sight, target_of
from engine.sim.frames.source import Ability, RunSource
from engine.sim.stage.references import entity_id
from engine.view import figures
from engine.view.colours import Role
from engine.view.drawing import Depth, Drawing, Label, Lines, Points, Shades, Triangles, faded
from engine.view.geometry import as_point, unit
from engine.view.handles import Handle, Slide
from engine.view.layer import Toggle

_MOODS: dict[str, Role] = {"idle": "text", "remembering": "yellow", "seeing": "red"}
_EXPLAINED = 8
"""Only the nearest show the wall that is in their way, or a crowd would be a web."""
_RAYS = 48
_RAY_BUDGET = 2400
"""A crowd's cones share this many rays."""
_RIPPLE_SECONDS = 0.8
_RIPPLE_METRES = PERCEPTION.by_name["hearing"].default


class _Watcher(NamedTuple):
    position: Array
    heading: Array
    fields: dict[str, Any]
    """Its Perception."""


class SenseLayer(LiveLayer):
    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.cones, self.hearing = Toggle("Sight cones"), Toggle("Hearing")
        self.toggles = self.cones, self.hearing
        self._stage_editor = session.model(StageEditor)

    def draw(self) -> Iterator[Drawing]:
        source, frame, agent = self.run.source, self.frame, self.run.agent
        if source is None or frame is None:
            return
        chosen = self._chosen(frame)
        if self.cones.on:
            yield from self._cones(source, frame)
            if agent is not None and frame.alive[agent]:
                yield from self._sight_lines(source, frame, agent)
            if chosen and chosen.fields["target"] and not chosen.fields["sees"]:
                yield from self._memory(chosen)
        if self.hearing.on:
            yield from self._ripples(frame)
            if chosen:
                ring = figures.rings(self.above_floor(chosen.position), chosen.fields["hearing"], self.flat)
                yield Lines(ring, "teal", dashed=True, opacity=0.7, depth=Depth.GHOSTED)

    def _chosen(self, frame: Frame) -> _Watcher | None:
        agent = self.run.agent
        if agent is None or not frame.has(agent, PERCEPTION):
            return None
        heading = headings(frame, np.array([agent]))[0]
        return _Watcher(frame.poses["position"][agent], heading, frame.read(agent, PERCEPTION))

    def _cones(self, source: RunSource, frame: Frame) -> Iterator[Drawing]:
        watchers = frame.living(PERCEPTION)
        if not len(watchers):
            return
        rays = int(np.clip(_RAY_BUDGET // len(watchers), 8, _RAYS))
        senses, roles = frame.table(PERCEPTION), tuple(_MOODS.values())
        moods = ((senses["target"] != 0).astype(int) + senses["sees"])[watchers]
        order = np.argsort(-moods, kind="stable")  # where cones overlap, the most alarmed shows
        watchers, moods = watchers[order], moods[order]
        outlines = self.above_floor(source.cones(watchers, rays))
        fans = figures.fan(outlines[:, 0], outlines[:, 1:])
        yield Triangles(fans, Shades(roles, moods.repeat(rays - 1)), merged=True, opacity=0.22, bias=0.1)
        rims = np.stack([outlines, np.roll(outlines, -1, axis=1)], axis=2).reshape(-1, 2, 3)
        opacity = np.where(watchers == self.run.agent, 0.9, 0.7 * faded(len(watchers))).repeat(rays + 1)
        yield Lines(rims, Shades(roles, moods.repeat(rays + 1)), width=1.2, opacity=opacity, bias=0.1)

    def _sight_lines(self, source: RunSource, frame: Frame, agent: int) -> Iterator[Drawing]:
        pairs = pairs_around(frame, agent)
        lines = [source.sight(*pair) for pair in pairs[:_EXPLAINED]]
        lines += [reported_sight(frame, *it) for it in pairs[_EXPLAINED:] if target_of(frame, it[0]) == it[1]]
        if seen := [(line.eye, line.other_eye) for line in lines if line.is_seen]:
            yield Lines(seen, "red", width=2.5, opacity=faded(len(seen)), depth=Depth.GHOSTED)
        if blocked := [(line.eye, line.blocked_at) for line in lines if line.blocked_at and not line.is_seen]:
            yield Lines(blocked, "text", dashed=True, depth=Depth.GHOSTED)
            yield Points([end for _, end in blocked], "red", size=9, depth=Depth.ON_TOP)

    def _memory(self, chosen: _Watcher) -> Iterator[Drawing]:
        place, memory = chosen.fields["lastSeen"], chosen.fields["memory"]
        share = max(1 - chosen.fields["sinceSeen"] / memory, 0) if memory else 1
        left = figures.arc(place, chosen.heading, 0.5, 360 * share, self.flat)
        yield Lines(figures.polyline(left), "yellow", width=3, depth=Depth.ON_TOP)
        yield Points([place], "yellow", depth=Depth.ON_TOP)
        yield Label(place, "last seen", "yellow")

    def _ripples(self, frame: Frame) -> Iterator[Drawing]:
        ages = (frame.tick + 1 - frame.noises["due"].astype(float)) / frame.stage.rate / _RIPPLE_SECONDS
        if (is_heard := (ages >= 0) & (ages < 1)).any():
            noises, ages = frame.noises[is_heard], ages[is_heard]
            radii = (0.1 + 0.9 * ages) * noises["loudness"] * _RIPPLE_METRES
            rings = figures.rings(self.above_floor(noises["position"]), radii, self.flat)
            opacity = (0.6 * (1 - ages)).repeat(figures.CIRCLE_STEPS)
            yield Lines(rings, "teal", opacity=opacity, depth=Depth.GHOSTED)

    def handles(self) -> Iterator[Handle]:
        frame, agent = self.frame, self.run.agent
        if agent is None or self.run.why_not(Ability.BRANCH) or not (frame and self.cones.on):
            return
        if chosen := self._chosen(frame):
            thing, fields = StageItem(ENTITY, entity_id(frame.stage, agent)), chosen.fields
            rim = figures.arc(
                chosen.position, chosen.heading, fields["sight"], min(fields["fov"], 359), self.flat
            )
            far = chosen.position + chosen.heading * fields["sight"]
            for name, point, unit_name in (("sight", far, " m"), ("fov", rim[0], "°")):
                tip = f"Drag to change {name} ({fields[name]:g}{unit_name})"
                drag = partial(self._drag, thing, chosen, name)
                yield Handle((thing, name), as_point(point), drag, "yellow", tip, Slide.LEVEL)

    def _drag(self, thing: StageItem, chosen: _Watcher, name: str, point: Vec3, gesture: Hashable) -> None:
        offset = np.subtract(point, chosen.position)
        turn = np.degrees(np.arccos(np.clip(unit(offset) @ unit(chosen.heading), -1, 1)))
        value = round(float(np.linalg.norm(offset)), 1) if name == "sight" else float(round(2 * turn))
        self._stage_editor.set_fields(
            [thing], PERCEPTION, {name: PERCEPTION.by_name[name].clamp(value)}, gesture
        )
