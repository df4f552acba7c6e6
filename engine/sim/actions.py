"""What the actions that change the world do."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np

from engine.ai.components import AI_AGENT
from engine.audio.components import AUDIO_SOURCE
from engine.nav.components import NAV_AGENT
from engine.ogt.schema import Schema
from engine.ogt.tokens import excerpt
from engine.sim.animation import ANIMATION, Animation, animation_at
from engine.sim.navigation_checks import link_index
from engine.sim.script.actions import ActionName
from engine.sim.script.verbs import Mistake
from engine.sim.stage.binding import Bound, held_by
from engine.sim.stage.description import Obstacle, Values
from engine.sim.stage.references import Reference, behaviours_of, keys_of, look_up
from engine.sim.stage.schemas import PITCH_SPREAD
from engine.sim.systems import Systems
from engine.world.components import COLLIDER, TRANSFORM
from engine.world.records import NOBODY, PRESENT
from engine.world.warning_log import Cause

_STILL = (0.0, 0.0, 0.0)
_NEEDS: dict[ActionName, Schema] = {"go_to": NAV_AGENT, "steer": NAV_AGENT, "restart": AI_AGENT}
_Place = Reference | tuple[float, ...]


class Actions:
    def __init__(self, systems: Systems) -> None:
        self.systems = systems
        self.world, self.values, stage = systems.world, systems.values, systems.stage
        modelled = [index for index, entity in enumerate(stage.entities) if entity.model]
        solid = [slot for slot, obstacle in enumerate(stage.obstacles) if obstacle.solid]
        self.animation_rows = {index: row for row, index in enumerate(modelled)}
        self.animations = self.world.allocate("sim.animations", ANIMATION, len(modelled))
        self.closed = systems.nav.closed_obstacles
        self.taken_over = self.world.allocate("sim.taken_over", bool, self.world.capacity)
        self._bodies = {slot: index for index, slot in enumerate(solid, len(stage.entities))}

    def check(self, effect: Bound[ActionName]) -> None:
        """Raise `Mistake` now for anything that would stop `apply` half way."""
        for value in effect.values:
            if isinstance(value, Reference):
                self._check_reference(effect, value)
        if effect.name in _NEEDS:
            self.values.row(effect.values[0], _NEEDS[effect.name])
        if effect.name == "finish":
            agent, _, name = effect.values
            if not any(
                name in (None, each.node.name) for each in self.systems.ai.actions.running(agent.entity)
            ):
                wanted = f"the action `{name}`" if name else "an action"
                raise Mistake(
                    f"{self.systems.ai.name_of(agent.entity)} is not running {wanted}.",
                    "Finish it while its node runs.",
                )
        if effect.name == "clip" and effect.values[0].entity not in self.animation_rows:
            raise Mistake("That entity has no model.", "Give it a `model` line.")
        if effect.name == "link":
            link_index(self.systems.nav.markup, effect.values[0])
        if effect.name == "finish_link" and not self.systems.nav.link_of(effect.values[0].entity):
            raise Mistake("That entity is not on a link.", "Finish it while its status is `on_link`.")

    def _check_reference(self, effect: Bound[ActionName], reference: Reference) -> None:
        is_new_value = effect.name == "set" and reference is effect.values[0] and reference.lane is None
        if is_new_value and reference.record is None:
            keys = keys_of(behaviours_of(self.systems.stage, self.values.thinker(reference)))
            look_up(held_by(reference).name, keys, "a key of that agent")
        else:
            self.values.read(reference)

    def apply(self, effect: Bound[ActionName], options: Values) -> None:
        HANDLERS[effect.name](self, *effect.values, **options)

    @property
    def obstacles(self) -> list[tuple[Obstacle, bool]]:
        return list(zip(self.systems.stage.obstacles, self.closed.tolist(), strict=True))

    def animation(self, index: int) -> Animation | None:
        model = self.systems.stage.entities[index].model if index in self.animation_rows else None
        row = self.animations[self.animation_rows[index]] if model else None
        return model and animation_at(model, row, self.world.tick, self.world.rate)

    def set(self, target: Reference, value: Any) -> None:
        self.values.write(target, self.values.read(value))
        if target.record is TRANSFORM:
            self.systems.moved.add(target.entity)
            self.systems.place_entities()
        elif target.field is AI_AGENT.by_name["behaviour"]:
            self.systems.ai.warn()

    def add(self, target: Reference, amount: Any) -> None:
        self.set(target, np.add(self.values.read(target), self.values.read(amount), dtype=float).tolist())

    def subtract(self, target: Reference, amount: Any) -> None:
        self.add(target, np.negative(self.values.read(amount), dtype=float).tolist())

    def teleport(self, entity: Reference, place: _Place) -> None:
        position = self.values.row(entity, TRANSFORM)["position"]
        position[:] = self.values.place(place, position[2])
        self.systems.moved.add(entity.entity)
        self.systems.place_entities()
        if not np.allclose(self.values.place(entity), position, atol=1e-3):
            message = (
                "`teleport` sets its position within its parent, so it ended somewhere else in the world."
            )
            fix = "Teleport the parent, or move this entity's block to the top level."
            self.world.warnings.add(Cause("has-parent", message, fix), entity.entity)

    def go_to(self, entity: Reference, place: _Place) -> None:
        self.steer(entity, _STILL)
        agent = self.values.row(entity, NAV_AGENT)
        agent["target"], agent["seeking"] = self.values.place(place, self.values.place(entity)[2]), True

    def steer(self, entity: Reference, direction: tuple[float, ...]) -> None:
        mind = self.world.table(AI_AGENT)[entity.entity]
        if mind[PRESENT] and mind["active"]:
            mind["active"], self.taken_over[entity.entity] = False, True
        self.values.row(entity, NAV_AGENT)["seeking"] = False
        self.systems.nav.steer(entity.entity, self.values.place(direction))

    def restart(self, entity: Reference) -> None:
        if self.taken_over[entity.entity]:
            self.systems.nav.steer(entity.entity, _STILL)
            self.values.row(entity, AI_AGENT)["active"], self.taken_over[entity.entity] = True, False
        self.systems.ai.restart(entity.entity)

    def finish(self, entity: Reference, result: str, name: str | None, after: float = 0) -> None:
        """A rule has already waited for `after`."""
        self.systems.ai.actions.finish(entity.entity, result == "success", name)

    def despawn(self, entity: Reference) -> None:
        self.world.despawn(entity.entity)
        self.systems.place_entities()

    def noise(self, place: _Place | None, loudness: float) -> None:
        source = place.entity if isinstance(place, Reference) else NOBODY
        position = self.values.place(place or _STILL)
        try:
            self.systems.ai.noise(position, loudness, source, delay=0)
        except ValueError as error:
            message = f"A noise went unheard. {error}"
            self.world.warnings.add(Cause("noise-dropped", message, "Make fewer in one tick."), source)

    def play(self, sound: Path | str | None, place: _Place | None, **fields: Any) -> None:
        if spread := fields.pop(PITCH_SPREAD.name, 0):
            pitch = fields.get("pitch", 1) * (1 + spread * (2 * self.systems.draw() - 1))
            fields["pitch"] = AUDIO_SOURCE.by_name["pitch"].clamp(pitch)
        entity = place.entity if isinstance(place, Reference) else NOBODY
        position = self.values.place(place) if place and entity == NOBODY else None
        if isinstance(sound, str):
            self.systems.audio.play_event(sound, entity, position)
        else:
            self.systems.audio.play(self.systems.loaded.sounds.load(sound), entity, position, **fields)

    def game_state(self, name: str) -> None:
        self.mix("state", name)

    def mix(self, verb: str, *words: str | None) -> None:
        self.systems.audio.perform(verb, *filter(None, words))

    def clip(self, entity: Reference, name: str, playback: str) -> None:
        model = self.systems.stage.entities[entity.entity].model
        if model and not any(name in clip for clip in model.clips):
            message = f"Its model has no clip called {excerpt(name)}."
            fix = f"Use one of: {', '.join(map(excerpt, model.clips))}." if model.clips else "Give it clips."
            self.world.warnings.add(Cause("unknown-clip", message, fix, model.entry, name), entity.entity)
        row = self.animations[self.animation_rows[entity.entity]]
        row["clip"], row["since"], row["switched"], row["loop"] = (
            name.encode(),
            self.world.tick,
            True,
            playback == "loop",
        )

    def seed(self, seed: int) -> None:
        self.world.clock[0]["random"] = seed
        self.systems.audio.reseed(seed)

    def link(self, link_id: int, change: str) -> None:
        nav = self.systems.nav
        index = link_index(nav.markup, link_id)
        nav.set_link(index, not nav.open_links[index] if change == "toggle" else change == "open")

    def finish_link(self, entity: Reference) -> None:
        self.systems.nav.finish_link(entity.entity)

    def obstacle(self, slot: int, change: str) -> None:
        self.set_obstacles({slot: not self.closed[slot] if change == "toggle" else change == "close"})

    def set_obstacles(self, closed: dict[int, bool]) -> None:
        """Several at once, so that the mesh is rebuilt only once."""
        self.systems.nav.set_obstacles(closed)
        for slot in closed.keys() & self._bodies.keys():
            self.world.table(COLLIDER)[self._bodies[slot]][PRESENT] = closed[slot]
        self.systems.place_entities()
        self.systems.link_all()


HANDLERS: dict[ActionName, Callable[..., None]] = {
    "set": Actions.set,
    "add": Actions.add,
    "subtract": Actions.subtract,
    "teleport": Actions.teleport,
    "go_to": Actions.go_to,
    "steer": Actions.steer,
    "restart": Actions.restart,
    "despawn": Actions.despawn,
    "finish": Actions.finish,
    "noise": Actions.noise,
    "play": Actions.play,
    "game_state": Actions.game_state,
    "mix": Actions.mix,
    "clip": Actions.clip,
    "seed": Actions.seed,
    "obstacle": Actions.obstacle,
    "link": Actions.link,
    "finish_link": Actions.finish_link,
}
