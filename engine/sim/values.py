"""Reading and writing what a `Reference` points at in a running world."""

from typing import TYPE_CHECKING, Any

import numpy as np

from engine.ai.components import AI_AGENT
from engine.arrays import Row, Vec3
from engine.ogt.schema import Field, Kind, Schema
from engine.ogt.tokens import excerpt
from engine.sim.script.verbs import Mistake
from engine.sim.stage.binding import held_by
from engine.sim.stage.references import NODE, STATE, Reference
from engine.world.records import NOBODY
from engine.world.world import World

if TYPE_CHECKING:
    from engine.ai.system import AiSystem  # the window opens without it

_LARGEST = float(np.finfo(np.float32).max)


class Values:
    """Each method raises `Mistake` if the thing is not there right now."""

    def __init__(self, world: World, ai: "AiSystem") -> None:
        self.world = world
        self.ai = ai

    def read(self, operand: Any) -> Any:
        """A literal is itself, an entity its handle, an enum its index, and a vector a tuple."""
        if not isinstance(operand, Reference):
            return operand
        if operand.field is None:
            return self.world.handle(self.living(operand))
        value = self._whole(operand, operand.field)
        return value if operand.lane is None else value[operand.lane]

    def write(self, reference: Reference, value: Any) -> None:
        """The value is held to the field's type and range."""
        field = held_by(reference)
        value = _fitted(field, value)
        if reference.lane is not None:
            lanes = list(self._whole(reference, field))
            lanes[reference.lane] = value
            value = tuple(lanes)
        if reference.record:
            self.row(reference, reference.record)[field.name] = value
        else:
            self.ai.set_key(self.thinker(reference), field.name, value)

    def describe(self, reference: Reference) -> Any:
        """As `read`, but for people: enums by name, and whole records and entities as dictionaries."""
        if reference.field:
            return _shown(reference.field, self.read(reference))
        if reference.record:
            fields = [field for field in reference.record.fields if field.kind is not Kind.TEXT]
            return {field.name: self.describe(reference._replace(field=field)) for field in fields}
        index, records = self.living(reference), self.world.components.values()
        present = [record for record in records if self.world.has(index, record)]
        return {record.name: self.describe(reference._replace(record=record)) for record in present}

    def place(self, place: Reference | tuple[float, ...], depth: float = 0.0) -> Vec3:
        """An entity's position in the world, or a point, with `depth` for a z that is left out."""
        if isinstance(place, Reference):
            x, y, z = self.world.poses[self.living(place)]["position"].tolist()
        else:
            x, y, z, *_ = *place, depth
        return x, y, z

    def living(self, reference: Reference) -> int:
        if not self.world.entities[reference.entity]["alive"]:
            raise Mistake(f"{self._name(reference)} has been despawned.", "Do this earlier.")
        return reference.entity

    def row(self, reference: Reference, record: Schema) -> Row:
        if reference.entity == NOBODY:
            return self.world.table(record)[0]
        if not self.world.has(self.living(reference), record):
            raise Mistake(f"{self._name(reference)} has no {record.name}.", "Give it one in the stage.")
        return self.world.table(record)[reference.entity]

    def thinker(self, reference: Reference) -> int:
        self.row(reference, AI_AGENT)
        if not self.ai.has_thought(reference.entity):
            raise Mistake(f"{self._name(reference)} has not thought yet.", "Do this a tick later.")
        return reference.entity

    def running_path(self, reference: Reference) -> list[str]:
        trace = self.ai.trace(self.thinker(reference))
        return [node.dump_name for node in trace.running] if trace else []

    def _whole(self, reference: Reference, field: Field) -> Any:
        if reference.record:
            return _plain(self.row(reference, reference.record)[field.name])
        index = self.thinker(reference)
        behaviour, agent = self.ai.behaviour_of(index), self.row(reference, AI_AGENT)
        if behaviour and field is STATE:
            return behaviour.states[agent["state"]].name if behaviour.states else ""
        if behaviour and field is NODE:
            return behaviour.nodes[agent["node"]].dump_name if behaviour.nodes else ""
        try:
            value = self.ai.get_key(index, field.name)
        except ValueError as error:
            raise Mistake(str(error)) from None
        if reference.field and isinstance(value, tuple) != (reference.field.kind is Kind.VEC3):
            raise Mistake(f"`{field.name}` now holds another kind of value.", "Keep a key to one kind.")
        return value

    def _name(self, reference: Reference) -> str:
        return excerpt(self.world.names[reference.entity])


def _plain(stored: Any) -> Any:
    """A 32-bit 0.1 reads as 0.1, which is stored as the same bits again."""
    if isinstance(stored, np.ndarray):
        return tuple(map(_plain, stored))
    return float(str(stored)) if isinstance(stored, np.float32) else stored.item()


def _shown(field: Field, value: Any) -> Any:
    return field.choices[value] if field.kind is Kind.ENUM and value < len(field.choices) else value


def _fitted(field: Field, value: Any) -> Any:
    """Another field may hold anything, even an infinity that a runaway Velocity has reached."""
    if field.kind is Kind.BOOL:
        return bool(value)
    if isinstance(value, float | tuple | list):
        value = np.clip(np.nan_to_num(value), -_LARGEST, _LARGEST).tolist()
    if field.kind is Kind.ENUM:
        return min(max(int(value), 0), len(field.choices) - 1)
    if field.kind.is_whole:
        limits = np.iinfo(field.kind.storage)
        return field.clamp(min(max(round(value), limits.min), limits.max))
    return field.clamp(tuple(value) if isinstance(value, list) else float(value))
