"""Making frames: of a running simulation, or from nothing but a stage."""

from collections.abc import Mapping
from typing import TYPE_CHECKING

import numpy as np

from engine.arrays import Array, Table
from engine.nav.components import NAV_AGENT, NavStatus
from engine.sim.animation import ANIMATION
from engine.sim.frames.frame import CORNER, VOICE, Frame
from engine.sim.frames.thoughts import Thoughts
from engine.sim.stage.description import Stage, Values
from engine.world.components import TRANSFORM
from engine.world.records import NOBODY, POSE
from engine.world.world import World

if TYPE_CHECKING:
    from engine.sim.simulation import Simulation


def capture(simulation: "Simulation") -> Frame:
    """It copies whole arrays, so a crowd costs little more than one agent."""
    world, ai, actions = simulation.world, simulation.ai.tables, simulation.actions
    count, senses = len(simulation.stage.entities), simulation.ai.senses
    strides, clips = np.zeros((count, 3), np.float32), np.zeros(count, ANIMATION)
    strides[ai.agents["entity"]] = senses.sensed["heading"]
    clips[list(actions.animation_rows)] = actions.animations
    minds = map(_copy, (ai.minds, ai.memories, ai.blackboards, ai.runs))
    nav = simulation.nav
    crossing = np.flatnonzero(world.table(NAV_AGENT)["status"][:count] == NavStatus.ON_LINK)
    return Frame(
        stage=simulation.stage,
        tick=simulation.tick,
        alive=world.entities["alive"][:count].copy(),
        poses=_copy(world.poses[:count]),
        tables={
            name: _copy(world.state[name][: count or 1]) for name in (*world.components, *world.resources)
        },
        closed=actions.closed.copy(),
        corners=_corners(simulation),
        strides=strides,
        noises=np.concatenate([table[table["due"] != 0] for table in (senses.echoes, senses.noises)]),
        voices=_voices(simulation),
        sound_names={handle: clip.name for handle, clip in simulation.loaded.sounds.clips.items()},
        clips=clips,
        thoughts=Thoughts(simulation.ai.compiled, ai.agents, *minds),
        open_links=dict(zip((link.id for link in nav.links), nav.open_links.tolist(), strict=False)),
        crossings={index: link for index in crossing.tolist() if (link := nav.link_of(index))},
    )


def from_fields(stage: Stage, tick: int, fields: Mapping[str, Mapping[str, Values]]) -> Frame:
    """The stage as written, with other fields by entity and component. Transforms are in world space."""
    records = stage.records
    world = World(len(stage.entities), records.components.values(), records.resources.values())
    for name, values in stage.resources.items():
        world.insert(0, world.resources[name], **values)
    for entity in stage.entities:
        index, changed = world.spawn(entity.name), fields.get(entity.name, {})
        for name in {*entity.components, *changed}:
            values = {**entity.components.get(name, {}), **changed.get(name, {})}
            world.insert(index, world.components[name], **values)
    for part in POSE.names or ():
        world.poses[part] = world.table(TRANSFORM)[part]
    tables = {name: world.state[name] for name in (*world.components, *world.resources)}
    closed = np.array([obstacle.closed for obstacle in stage.obstacles], bool)
    return Frame(stage, tick, world.entities["alive"], world.poses, tables, closed)


def _copy(table: Table) -> Table:
    """NumPy copies records a field at a time, which is many times slower."""
    return np.frombuffer(table.tobytes(), table.dtype).reshape(table.shape)


def _corners(simulation: "Simulation") -> Table:
    nav = simulation.nav.tables
    first, count = nav.walkers["next"], nav.walkers["corner_count"]
    steps = np.arange(count.max(initial=0))
    walkers, places = np.nonzero((steps >= first[:, None]) & (steps < count[:, None]))
    return _table(CORNER, entity=nav.members[walkers], position=nav.corners[walkers, places])


def _voices(simulation: "Simulation") -> Table:
    from engine.audio.playhead import ONE_FRAME  # its module compiles kernels

    audio, count = simulation.audio, len(simulation.stage.entities)
    voices = audio.voices[~audio.voices["fading"]]
    owners = np.concatenate([np.arange(simulation.world.capacity), audio.tables.anchors["follows"]])
    entities = owners[voices["emitter"]]
    return _table(
        VOICE,
        entity=np.where(entities < count, entities, NOBODY),
        gain=voices["gain"] * voices["bus_gain"],
        seconds=voices["cursor"] / ONE_FRAME / np.maximum(audio.tables.sounds["rate"][voices["sound"]], 1),
        **{name: voices[name] for name in ("sound", "bus", "position", "spatial")},
    )


def _table(dtype: np.dtype, **columns: Array) -> Table:
    table = np.zeros(len(columns["entity"]), dtype)
    for name, column in columns.items():
        table[name] = column
    return table
