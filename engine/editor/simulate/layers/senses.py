"""What agents see, remember and hear."""

from collections.abc import Hashable, Iterator
from functools import partial
from typing import TYPE_CHECKING

import numpy as np

from engine.ai.components import PERCEPTION
from engine.arrays import Vec3
from engine.editor.simulate.describe import is_seen, living, sightings
from engine.editor.simulate.layers.live import LiveLayer
from engine.editor.stage.editor import StageEditor, StageItem
from engine.editor.stage.stage_edits import ENTITY
from engine.ogt import edits
from engine.project.session import Session
from engine.sim.stage.references import entity_id
from engine.view import figures
from engine.view.colours import Role
from engine.view.drawing import Depth, Drawing, Label, Lines, Points, Shades, Triangles
from engine.view.geometry import as_point, unit
from engine.view.handles import Handle, Slide
from engine.view.layer import Toggle

if TYPE_CHECKING:
    from engine.ai.perception.inspect import Senses
    from engine.sim.simulation import Simulation

MAX_CONES = 256

_MOODS: dict[str, Role] = {"idle": "text", "remembering": "yellow", "seeing": "red"}
_RAYS = 48
_RAY_BUDGET = 2400
"""A crowd's cones share this many rays."""
_RIPPLE_SECONDS = 0.8
_RIPPLE_METRES = PERCEPTION.by_name["hearing"].default


class SenseLayer(LiveLayer):
    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.cones, self.hearing = Toggle("Sight cones"), Toggle("Hearing")
        self.toggles = self.cones, self.hearing
        self._stage_editor = session.model(StageEditor)

    def draw(self) -> Iterator[Drawing]:
        simulation, agent = self.simulation, self.run.agent
        if simulation is None:
            return
        from engine.ai.perception.inspect import senses

        chosen = (
            senses(simulation.ai, agent) if self._perceives(simulation, agent) and agent is not None else None
        )
        if self.cones.on:
            yield from self._cones(simulation)
            if agent is not None and simulation.world.entities[agent]["alive"]:
                yield from self._sight_lines(simulation, agent)
            if chosen and chosen.mood == "remembering":
                yield from self._memory(chosen)
        if self.hearing.on:
            yield from self._ripples(simulation)
            if chosen:
                ring = figures.rings(self.above_floor(np.array(chosen.position)), chosen.hearing, self.flat)
                yield Lines(ring, "teal", dashed=True, opacity=0.7, depth=Depth.GHOSTED)

    def _perceives(self, simulation: "Simulation", index: int | None) -> bool:
        return index is not None and simulation.world.has(index, PERCEPTION)

    def _cones(self, simulation: "Simulation") -> Iterator[Drawing]:
        from engine.ai.perception.inspect import cone_outlines

        watchers = living(simulation, PERCEPTION)
        if len(watchers) > MAX_CONES:
            watchers = watchers[watchers == self.run.agent]
        if not len(watchers):
            return
        rays = int(np.clip(_RAY_BUDGET // len(watchers), 8, _RAYS))
        outlines = self.above_floor(cone_outlines(simulation.ai, watchers.tolist(), rays))
        rows = simulation.world.table(PERCEPTION)[watchers]
        moods, roles = (rows["target"] != 0).astype(int) + rows["sees"], tuple(_MOODS.values())
        fans = figures.fan(outlines[:, 0], outlines[:, 1:])
        yield Triangles(fans, Shades(roles, moods.repeat(len(fans) // len(watchers))), opacity=0.22, bias=0.1)
        rims = np.stack([outlines, np.roll(outlines, -1, axis=1)], axis=2).reshape(-1, 2, 3)
        yield Lines(rims, Shades(roles, moods.repeat(outlines.shape[1])), width=1.2, opacity=0.7, bias=0.1)

    def _sight_lines(self, simulation: "Simulation", agent: int) -> Iterator[Drawing]:
        for found in sightings(simulation, agent):
            if is_seen(found):
                yield Lines([(found.eye, found.other_eye)], "red", width=2.5, depth=Depth.GHOSTED)
            elif found.blocked_at is not None:
                yield Lines([(found.eye, found.blocked_at)], "text", dashed=True, depth=Depth.GHOSTED)
                yield Points([found.blocked_at], "red", size=9, depth=Depth.ON_TOP)

    def _memory(self, chosen: "Senses") -> Iterator[Drawing]:
        left = figures.arc(chosen.last_seen, chosen.heading, 0.5, 360 * chosen.memory_left, self.flat)
        yield Lines(figures.polyline(left), "yellow", width=3, depth=Depth.ON_TOP)
        yield Points([chosen.last_seen], "yellow", depth=Depth.ON_TOP)
        yield Label(chosen.last_seen, "last seen", "yellow")

    def _ripples(self, simulation: "Simulation") -> Iterator[Drawing]:
        for noise in simulation.ai.recent_noises():
            age = (simulation.tick - noise.tick) / simulation.stage.rate / _RIPPLE_SECONDS
            if 0 <= age < 1:
                radius = (0.1 + 0.9 * age) * noise.loudness * _RIPPLE_METRES
                ring = figures.rings(self.above_floor(np.array(noise.position)), radius, self.flat)
                yield Lines(ring, "teal", opacity=0.6 * (1 - age), depth=Depth.GHOSTED)

    def handles(self) -> Iterator[Handle]:
        simulation, agent = self.simulation, self.run.agent
        if agent is None or not (simulation and self.cones.on and self._perceives(simulation, agent)):
            return
        from engine.ai.perception.inspect import senses

        chosen, thing = senses(simulation.ai, agent), StageItem(ENTITY, entity_id(simulation.stage, agent))
        rim = figures.arc(chosen.position, chosen.heading, chosen.sight, min(chosen.fov, 359), self.flat)
        far = as_point(np.add(chosen.position, unit(chosen.heading) * chosen.sight))
        for name, point, unit_name in (("sight", far, " m"), ("fov", as_point(rim[0]), "°")):
            tip = f"Drag to change {name} ({getattr(chosen, name):g}{unit_name})"
            yield Handle(
                (thing, name), point, partial(self._drag, thing, chosen, name), "yellow", tip, Slide.LEVEL
            )

    def _drag(self, thing: StageItem, chosen: "Senses", name: str, point: Vec3, gesture: Hashable) -> None:
        offset = np.subtract(point, chosen.position)
        turn = np.degrees(np.arccos(np.clip(unit(offset) @ unit(chosen.heading), -1, 1)))
        value = round(float(np.linalg.norm(offset)), 1) if name == "sight" else float(round(2 * turn))
        field = PERCEPTION.by_name[name]
        if (entry := self._stage_editor.entry(thing)) and (file := self._stage_editor.file):
            change = edits.put(entry, [PERCEPTION.name, name], field.spell(field.clamp(value)))
            file.edit(f"Change {name}", change, gesture=gesture)
