"""Filling a world with a stage's entities, as written or as another seed varies them."""

import math
import random
from collections.abc import Callable, Sequence

import numpy as np

from engine.ai.components import AI_AGENT
from engine.arrays import Vec3
from engine.audio.components import AUDIO, AUDIO_LISTENER, AUDIO_SOURCE
from engine.nav.components import NAV_AGENT, NO_NAV, STAGE_NAV
from engine.nav.shapes import Box, Cylinder
from engine.sim.loaded_stage import LoadedStage
from engine.sim.stage.binding import held_by
from engine.sim.stage.description import Obstacle, Stage, StageStep, Values
from engine.sim.stage.references import resolve
from engine.sim.values import Values as WorldValues
from engine.world.components import COLLIDER, SHAPES, TRANSFORM
from engine.world.records import NOBODY
from engine.world.world import World

_SPAWN_TRIES = 16
_SALT_BITS = 62


def spawn_world(loaded: LoadedStage, seed: int) -> World:
    """The stage's entities by their own indices, then one for each solid obstacle."""
    stage = loaded.stage
    solids = [obstacle for obstacle in stage.obstacles if obstacle.solid]
    components, resources = stage.records.components.values(), stage.records.resources.values()
    capacity = len(stage.entities) + len(solids)
    world = World(capacity, components, resources, rate=stage.rate, flat=stage.flat, seed=seed)
    for name, values in resource_values(stage).items():
        world.insert(0, world.resources[name], **values)
    handles = {path: handle for handle, path in enumerate(stage.behaviours, 1)}
    meshes: dict[str | None, int] = {name: nav for nav, name in enumerate(loaded.profiles, STAGE_NAV)}
    for entity in stage.entities:
        index = world.spawn(entity.name, entity.parent)
        implied: dict[str, Values] = {
            NAV_AGENT.name: {
                "nav": NO_NAV if loaded.ground is None else meshes.get(entity.profile, STAGE_NAV)
            },
            AI_AGENT.name: {"behaviour": handles.get(entity.behaviour, 0) if entity.behaviour else 0},
            AUDIO_SOURCE.name: {"sound": loaded.sounds.load(entity.sound)},
            AUDIO_LISTENER.name: stage.mix.listener,
        }
        for name, values in entity.components.items():
            world.insert(index, world.components[name], **{**implied.get(name, {}), **values})
    for obstacle in solids:
        _spawn_solid(world, obstacle)
    return world


def _spawn_solid(world: World, obstacle: Obstacle) -> None:
    shape = obstacle.shape
    half = shape.yaw / 2 if isinstance(shape, Box) else 0
    body = world.spawn(
        obstacle.name, position=obstacle.box.center, quaternion=(0, math.sin(half), 0, math.cos(half))
    )
    if isinstance(shape, Cylinder):
        world.insert(body, COLLIDER, shape=SHAPES.index("cylinder"), radius=shape.radius, height=shape.height)
    else:
        world.insert(body, COLLIDER, size=obstacle.box.size)


def resource_values(stage: Stage) -> dict[str, Values]:
    """What the stage writes, over what its mix does."""
    return {**stage.resources, AUDIO.name: {**stage.mix.voices, **stage.resources.get(AUDIO.name, {})}}


def vary_spawns(stage: Stage, seed: int, world: World, nearest: Callable[[Vec3, int], Vec3 | None]) -> None:
    """`nearest` keeps a spawn point where agents can stand."""
    for index, entity in enumerate(stage.entities):
        if seed != stage.seed and entity.vary.keys() - {"wander"}:
            dice, transform = random.Random(f"{seed} entity {index}"), world.table(TRANSFORM)[index]
            turn = math.radians(entity.vary.get("heading", 0)) * dice.uniform(-1, 1)
            transform["quaternion"] = _turned(transform["quaternion"], turn, stage.flat)
            radius = entity.vary.get("position", 0)
            for _ in range(_SPAWN_TRIES if radius else 0):
                wanted = tuple(transform["position"] + _within(radius, dice, stage.flat))
                spot = nearest(wanted, index) if entity.parent == NOBODY else wanted
                if spot is not None and math.dist(spot, transform["position"]) <= radius:
                    transform["position"] = spot
                    break


def vary_fields(stage: Stage, seed: int, values: WorldValues) -> None:
    """Each field has dice of its own, so that varying one more leaves the others as they were."""
    for path, amount in stage.spreads if seed != stage.seed else ():
        dice, reference = random.Random(f"{seed} field {path}"), resolve(stage, path)
        is_whole = held_by(reference).kind.is_whole
        shift = dice.randint(-int(amount), int(amount)) if is_whole else dice.uniform(-amount, amount)
        values.write(reference, values.read(reference) + shift)


def wander_salts(stage: Stage, seed: int, agents: Sequence[int]) -> list[int]:
    salt = 0 if seed == stage.seed else random.Random(f"{seed} wander").getrandbits(_SALT_BITS)
    return [salt if stage.entities[index].vary.get("wander") else 0 for index in agents]


def step_times(stage: Stage, seed: int) -> list[tuple[float, StageStep]]:
    dice, spread = random.Random(f"{seed} steps"), float(seed != stage.seed)
    return [(max(0.0, step.seconds + spread * step.vary * dice.uniform(-1, 1)), step) for step in stage.steps]


def _within(radius: float, dice: random.Random, flat: bool) -> Vec3:
    reach, angle = radius * math.sqrt(dice.random()), dice.uniform(0, math.tau)
    across, along = reach * math.cos(angle), reach * math.sin(angle)
    return (across, along, 0) if flat else (across, 0, along)


def _turned(quaternion: np.ndarray, angle: float, flat: bool) -> tuple[float, ...]:
    """A rotation, then a turn about the axis that stands on the ground."""
    axis = np.array((0, 0, 1) if flat else (0, 1, 0)) * math.sin(angle / 2)
    along, vector, scalar = math.cos(angle / 2), quaternion[:3], quaternion[3]
    return (*(along * vector + scalar * axis + np.cross(axis, vector)), along * scalar - axis @ vector)
