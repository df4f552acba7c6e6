"""The layouts of the world's own tables, and of any table made from a schema."""

from functools import cache
from typing import Any

import numpy as np

from engine.ogt.schema import Kind, Schema

NOBODY = -1
"""The index of no entity. The handle of no entity is 0."""

PRESENT = "present"
"""The field of every component's row that says whether the entity has it."""

INDEX_BITS = 32
INDEX_MASK = (1 << INDEX_BITS) - 1


def record(**fields: Any) -> np.dtype:
    """A record type: `record(count="i4", position=("f4", 3))`."""
    return np.dtype(list(fields.items()), align=True)


ENTITY = record(
    handle="i8",  # generation × 2³² + index
    parent="i4",  # always a lower index, so one pass composes transforms
    alive="?",
)

CLOCK = record(
    tick="i8",  # the tick being run, or the next to run
    random="u8",  # the state of the world's random stream
    rate="i4",  # ticks a second
    dt="f4",
    flat="?",  # a 2D project: the ground is XY and forward is +X
)

POSE = record(position=("f4", 3), quaternion=("f4", 4), scale=("f4", 3))
"""An entity's transform with its parents' applied."""


@cache
def layout(schema: Schema) -> np.dtype:
    """A row of a component's table: its fields but for text, and whether the entity has it."""
    stored = [field for field in schema.fields if field.kind is not Kind.TEXT]
    formats = {f.name: (f.kind.storage, f.kind.lanes) if f.kind.lanes > 1 else f.kind.storage for f in stored}
    return record(**formats, **{PRESENT: "?"})
