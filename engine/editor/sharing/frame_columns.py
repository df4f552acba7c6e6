"""Frames as a few large arrays, one for each of their parts, and back again."""

from collections.abc import Iterator, Mapping, Sequence

import numpy as np

from engine.ai import records
from engine.ai.compiler import compile_behaviours
from engine.ai.components import AI_AGENT
from engine.arrays import Array
from engine.editor.sharing.recording_format import Crossing, FrameNotes, Manifest, to_npy
from engine.nav.markup import Link, LinkKind
from engine.sim.animation import ANIMATION
from engine.sim.frames.frame import CORNER, VOICE, Frame
from engine.sim.frames.thoughts import Thoughts
from engine.sim.stage.description import Stage
from engine.world.records import POSE
from engine.world.world import World

_TABLE, _COUNTS = "table.", ".counts"
_LISTS = {"corners": CORNER, "noises": records.NOISE, "voices": VOICE}
"""These have another length in each frame."""
_BY_ENTITY = {"alive": np.dtype(bool), "poses": POSE, "strides": np.dtype("f4"), "clips": ANIMATION}
_THOUGHTS = {
    "agents": records.AGENT,
    "minds": records.MIND,
    "memories": records.MEMORY,
    "blackboards": records.VALUE,
    "runs": records.RUNS,
}


def size_of(frame: Frame) -> int:
    return sum(part.nbytes for part in (*_parts(frame).values(), *(getattr(frame, name) for name in _LISTS)))


def notes_of(frame: Frame) -> FrameNotes:
    crossings = {at: Crossing(it.id, it.start, it.end, it.kind) for at, it in frame.crossings.items()}
    return FrameNotes(
        frame.tick,
        dict(frame.open_links),
        crossings,
        {index: dict(keys) for index, keys in frame.keys.items()},
    )


def to_columns(frames: Sequence[Frame]) -> Iterator[tuple[str, bytes]]:
    """Each frame's bytes are XORed with those before, so what stays the same compresses to nothing."""
    parts = list(map(_parts, frames))
    for name, first in parts[0].items():
        if all(name in each for each in parts):
            rows = np.stack([np.frombuffer(each[name].tobytes(), np.uint8) for each in parts])
            rows[1:] = rows[1:] ^ rows[:-1]
            yield name, to_npy(first.dtype, (len(frames), *first.shape), rows.tobytes())
    for name, dtype in _LISTS.items():
        lists = [getattr(frame, name) for frame in frames]
        counts = np.array(list(map(len, lists)), np.int32)
        yield name, to_npy(dtype, (int(counts.sum()),), b"".join(each.tobytes() for each in lists))
        yield name + _COUNTS, to_npy(counts.dtype, counts.shape, counts.tobytes())


def from_columns(columns: Mapping[str, Array], manifest: Manifest, stage: Stage) -> list[Frame]:
    """The frames are views of `columns`. Raises `ValueError` or `LookupError` if those do not fit."""
    count, entities, kinds = len(manifest.frames), len(stage.entities), stage.records
    world = World(entities, kinds.components.values(), kinds.resources.values(), rate=stage.rate)

    def column(name: str, dtype: np.dtype, rows: int | None = None) -> Array:
        stored = columns[name]
        if len(stored) != count or rows not in (None, stored.shape[1]):
            raise ValueError(f"{name} has the wrong size")
        changes = stored.reshape(count, -1).view(np.uint8) if stored.size else np.zeros((0, 0), np.uint8)
        for at in range(1, len(changes)):
            changes[at] ^= changes[at - 1]
        return as_type(stored, dtype)

    own = {name: column(name, dtype, entities) for name, dtype in _BY_ENTITY.items() if name in columns}
    own["closed"] = column("closed", np.dtype(bool), len(stage.obstacles))
    tables = {
        name: column(
            _TABLE + name,
            world.state[name].dtype,
            entities if entities and name in world.components else None,
        )
        for name in (*world.components, *world.resources)
        if _TABLE + name in columns
    }
    lists = {
        name: np.split(as_type(columns[name], dtype), np.cumsum(columns[name + _COUNTS])[:-1])
        for name, dtype in _LISTS.items()
    }
    minds = [column(name, dtype) for name, dtype in _THOUGHTS.items()] if "minds" in columns else []
    compiled = compile_behaviours(list(stage.behaviours.values()), world)
    _check_agents(tables.get(AI_AGENT.name), stage)
    if minds and minds[1]["behaviour"].max(initial=0) > len(compiled.units):
        raise ValueError("an agent thinks with a behaviour that is not there")
    return [
        Frame(
            stage=stage,
            tick=notes.tick,
            tables={name: table[at] for name, table in tables.items()},
            sound_names=manifest.sound_names,
            thoughts=Thoughts(compiled, *(table[at] for table in minds)) if minds else None,
            keys={
                index: {name: value for name, value in keys.items() if value is not None}
                for index, keys in notes.keys.items()
            },
            open_links=notes.open_links,
            crossings={
                index: Link(it.link, it.start, it.end, LinkKind(it.kind))
                for index, it in notes.crossings.items()
            },
            **{name: part[at] for name, part in (own | lists).items()},
        )
        for at, notes in enumerate(manifest.frames)
    ]


def as_type(stored: Array, dtype: np.dtype) -> Array:
    """Records go by their fields' names, so a recording outlives a field being added or dropped."""
    if stored.dtype == dtype or not dtype.names:
        return stored.astype(dtype, copy=False)
    table = np.zeros(stored.shape, dtype)
    for name in set(dtype.names).intersection(stored.dtype.names or ()):
        table[name] = stored[name]
    return table


def _parts(frame: Frame) -> dict[str, Array]:
    """Those whose size is the same in every frame."""
    parts = {name: getattr(frame, name) for name in (*_BY_ENTITY, "closed")}
    parts |= {_TABLE + name: table for name, table in frame.tables.items()}
    parts |= {name: getattr(frame.thoughts, name) for name in _THOUGHTS if frame.thoughts}
    return {name: part for name, part in parts.items() if part is not None}


def _check_agents(agents: Array | None, stage: Stage) -> None:
    behaviours = stage.behaviours.values()
    for name, counts in (
        ("state", [len(b.states) for b in behaviours]),
        ("node", [len(b.nodes) for b in behaviours]),
    ):
        if (
            agents is not None
            and behaviours
            and agents[name][agents["status"] != 0].max(initial=0) >= max(1, *counts)
        ):
            raise ValueError(f"an agent is in a {name} that is not there")
