"""Which clip a model plays, and how far into it."""

from pathlib import Path
from typing import NamedTuple

from engine.arrays import Row
from engine.sim.stage.description import Model
from engine.sim.stage.schemas import MAX_CLIP_NAME
from engine.world.records import record

ANIMATION = record(clip=f"S{MAX_CLIP_NAME}", since="i8", switched="?", loop="?")


class Animation(NamedTuple):
    model: Path
    node: str
    clip: str
    """The name asked for, which the model may not have."""
    seconds: float
    loop: bool


def animation_at(model: Model, row: Row | None, tick: int, rate: int) -> Animation:
    """`row` is its `ANIMATION`."""
    clip, loop, since = model.autoplay, model.loop, 0
    if row is not None and row["switched"]:
        clip, loop, since = row["clip"].decode(), bool(row["loop"]), int(row["since"])
    return Animation(model.path, model.node, clip, (tick - since) * model.speed / rate, loop)
