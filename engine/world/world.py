"""All that changes in a simulation, in arrays, so that a snapshot is a copy and the hash is of bytes."""

from collections.abc import Iterable, Mapping
from typing import Any, NamedTuple, TypeAlias

import numpy as np
import xxhash
from numpy.typing import DTypeLike

from engine.arrays import Array, Row, Table
from engine.ogt.schema import Kind, Schema
from engine.world.components import COMPONENTS, TRANSFORM
from engine.world.records import CLOCK, ENTITY, INDEX_BITS, INDEX_MASK, NOBODY, POSE, PRESENT, layout
from engine.world.warning_log import WarningLog

Snapshot: TypeAlias = dict[str, bytes]

_ALIGNMENT = 8


class FieldAddress(NamedTuple):
    """Where a field is in `World.memory`: entity i has it at byte `offset + i × stride`."""

    offset: int
    stride: int
    """0 for a resource."""
    present_offset: int
    kind: Kind


class World:
    """Entities with components, resources, a clock, and whatever state the systems ask for.

    A component is a table with a row for every entity, and a resource is a table of one row. Arrays are
    never replaced, only written, so a system may keep hold of them across `restore`.
    """

    def __init__(
        self,
        capacity: int,
        components: Iterable[Schema] = (),
        resources: Iterable[Schema] = (),
        *,
        rate: int = 60,
        flat: bool = False,
        seed: int = 0,
    ) -> None:
        self.capacity = capacity
        self.components = {schema.name: schema for schema in (*COMPONENTS, *components)}
        self.resources = {schema.name: schema for schema in resources}
        self.names: list[str] = []
        self._state: dict[str, Array] = {}
        self._tables: dict[str, Table] = {}
        self._starts: dict[str, int] = {}
        self.memory = self._lay_out_tables()
        """The bytes of every component and resource, for kernels that find a field by its address."""
        self.entities = self.allocate("world.entities", ENTITY, capacity)
        self.entities["parent"] = NOBODY
        self.poses = self.allocate("world.poses", POSE, capacity)
        self.clock = self.allocate("world.clock", CLOCK, 1)
        self.clock[0] = 0, seed % 2**64, rate, np.float32(1) / np.float32(rate), flat
        self.warnings = WarningLog(self.clock)
        for schema in self.resources.values():
            self.insert(0, schema)

    def _lay_out_tables(self) -> Array:
        shapes = {name: (layout(schema), self.capacity) for name, schema in self.components.items()}
        shapes |= {name: (layout(schema), 1) for name, schema in self.resources.items()}
        size = 0
        for name, (dtype, rows) in shapes.items():
            self._starts[name] = size
            size += -(-dtype.itemsize * rows // _ALIGNMENT) * _ALIGNMENT
        memory = np.zeros(size, np.uint8)
        for name, (dtype, rows) in shapes.items():
            self._tables[name] = self._state[name] = np.frombuffer(memory, dtype, rows, self._starts[name])
        return memory

    @property
    def tick(self) -> int:
        return int(self.clock[0]["tick"])

    @property
    def rate(self) -> int:
        return int(self.clock[0]["rate"])

    @property
    def flat(self) -> bool:
        return bool(self.clock[0]["flat"])

    def allocate(self, name: str, dtype: DTypeLike, shape: int | tuple[int, ...]) -> Array:
        """Zeroed state for a system, which snapshots and the hash then cover. Name it `system.what`."""
        self._state[name] = np.zeros(shape, dtype)
        return self._state[name]

    def table(self, schema: Schema) -> Table:
        return self._tables[schema.name]

    def spawn(self, name: str, parent: int = NOBODY, **transform: Any) -> int:
        """Add an entity with a Transform, and answer its index."""
        index = len(self.names)
        self.names.append(name)
        self.entities[index] = (1 << INDEX_BITS) + index, parent, True
        self.insert(index, TRANSFORM, **transform)
        return index

    def despawn(self, index: int) -> None:
        """Remove an entity, its components and its children."""
        for child in np.flatnonzero(self.entities["parent"] == index):
            self.despawn(int(child))
        self.entities[index]["alive"] = False
        for schema in self.components.values():
            self.table(schema)[index][PRESENT] = False

    def insert(self, index: int, schema: Schema, /, **values: Any) -> Row:
        """Give an entity a component, with the defaults for fields left out."""
        row = self.table(schema)[index]
        for name, value in (schema.defaults() | values).items():
            if schema.by_name[name].kind is not Kind.TEXT:
                row[name] = value
        row[PRESENT] = True
        return row

    def has(self, index: int, schema: Schema) -> bool:
        return schema.name in self._tables and bool(self.table(schema)[index][PRESENT])

    def having(self, schema: Schema) -> list[int]:
        return [int(index) for index in np.flatnonzero(self.table(schema)[PRESENT])]

    def read(self, index: int, schema: Schema) -> dict[str, Any]:
        """A component's fields (a resource's, at index 0) as Python values."""
        return read_row(self.table(schema)[index])

    def handle(self, index: int) -> int:
        return int(self.entities[index]["handle"])

    def index_of(self, handle: int) -> int | None:
        """The index of a living entity."""
        index = handle & INDEX_MASK
        is_live = index < self.capacity and self.entities[index]["alive"] and self.handle(index) == handle
        return index if is_live else None

    def find(self, name: str) -> int | None:
        """The first living entity of a name."""
        named = (index for index, other in enumerate(self.names) if other == name)
        return next((index for index in named if self.entities[index]["alive"]), None)

    def address(self, record_name: str, field_name: str) -> FieldAddress | None:
        schema = self.components.get(record_name) or self.resources.get(record_name)
        field = schema.find(field_name) if schema else None
        if schema is None or field is None or field.kind is Kind.TEXT:
            return None
        dtype, start = layout(schema), self._starts[record_name]
        places: Mapping[str, Any] = dtype.fields or {}
        stride = dtype.itemsize if record_name in self.components else 0
        return FieldAddress(start + places[field.name][1], stride, start + places[PRESENT][1], field.kind)

    @property
    def state(self) -> Mapping[str, Array]:
        """Every array that a snapshot covers, by name."""
        return self._state

    def snapshot(self) -> Snapshot:
        return {name: _bytes_of(array).tobytes() for name, array in self._state.items()}

    def restore(self, snapshot: Snapshot) -> None:
        for name, array in self._state.items():
            _bytes_of(array)[:] = np.frombuffer(snapshot[name], np.uint8)
        self.warnings.rewind()

    def hash(self) -> str:
        digest = xxhash.xxh3_64()
        for array in self._state.values():
            digest.update(_bytes_of(array).data)
        return digest.hexdigest()


def read_row(row: Row) -> dict[str, Any]:
    return {name: _plain(row[name]) for name in row.dtype.names if name != PRESENT}


def _bytes_of(array: Array) -> Array:
    return array.reshape(-1).view(np.uint8)


def _plain(value: Any) -> Any:
    """A stored value for people: a 32-bit 0.1 reads as 0.1."""
    if isinstance(value, np.ndarray):
        return tuple(map(_plain, value))
    return float(str(value)) if isinstance(value, np.float32) else value.item()
