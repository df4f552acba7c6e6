"""The lists and names of a world's records, which no run changes, as tables for the audio step."""

from collections.abc import Iterable, Mapping, Sequence
from itertools import chain, repeat
from operator import itemgetter
from typing import NamedTuple

import numpy as np

from engine.arrays import Array, Table
from engine.audio.clips.bank import SoundBank
from engine.audio.components import AUDIO_EVENT, AUDIO_SNAPSHOT, FOOTSTEPS, MAX_BUSES, MAX_TAKES
from engine.audio.control.tables import MIX_INSERTS, NO_EVENT, SNAPSHOT_LISTS, TAKES
from engine.audio.mix.description import SNAPSHOT_KEYS, Mix, Values
from engine.ogt.list_field import numbers_of
from engine.ogt.schema import Schema
from engine.world.records import NOBODY, PRESENT, layout
from engine.world.world import World


class Written(NamedTuple):
    """What a stage says of an entity that a world has no room for."""

    components: Mapping[str, Values] = {}
    """The fields that are written, by component."""
    takes: Sequence[int] = ()
    """The handles of its AudioEvent's sounds."""

    def field(self, schema: Schema, name: str) -> str:
        return self.components.get(schema.name, {}).get(name, "")


def rows_of(schema: Schema, values: Sequence[Values]) -> Table:
    table = np.zeros(len(values), layout(schema))
    for row, given in zip(table, values, strict=True):
        for name, value in {**schema.defaults(), **given, PRESENT: True}.items():
            if name in row.dtype.names:
                row[name] = value
    return table


def parent_table(mix: Mix) -> Array:
    return np.array(_padded((bus.settings["parent"] for bus in mix.buses), 0, MAX_BUSES), np.int64)


def insert_table(mix: Mix) -> Table:
    table = np.zeros(MAX_BUSES, MIX_INSERTS)
    table[: len(mix.buses)] = [itemgetter(*table.dtype.names or ())(bus.in_effect) for bus in mix.buses]
    return table


def snapshot_table(world: World, written: Mapping[int, Written], mix: Mix) -> Table:
    def row(entity: int, lists: Mapping[str, Iterable[float]]) -> tuple[object, ...]:
        return entity, *(_padded(lists[name], name == "volume", MAX_BUSES) for name in SNAPSHOT_KEYS)

    rows = []
    for entity in world.having(AUDIO_SNAPSHOT):
        own = written.get(entity, Written())
        rows.append(
            row(entity, {name: numbers_of(own.field(AUDIO_SNAPSHOT, name)) for name in SNAPSHOT_KEYS})
        )
    return np.array(rows + [row(NOBODY, lists) for lists in mix.snapshots.values()], SNAPSHOT_LISTS)


def take_table(world: World, written: Mapping[int, Written], mix: Mix, bank: SoundBank) -> Table:
    rows = []
    for entity in world.having(AUDIO_EVENT):
        own = written.get(entity, Written())
        rows.append(_takes(entity, own.takes, numbers_of(own.field(AUDIO_EVENT, "weights"))))
    for event in mix.events:
        sounds = [bank.load(take.path) for take in event.takes]
        rows.append(_takes(NOBODY, sounds, [take.weight for take in event.takes]))
    return np.array(rows, TAKES)


def _takes(entity: int, sounds: Sequence[int], weights: Sequence[float]) -> tuple[object, ...]:
    handles = _padded(sounds, 0, MAX_TAKES)
    chances = np.where(handles, _padded(weights, 1, MAX_TAKES), 0)
    return entity, handles, chances, sum(1 << take for take, handle in enumerate(handles) if handle)


def footstep_table(world: World, written: Mapping[int, Written], events: Mapping[str, int]) -> Array:
    """Each entity's event for its steps: the one that its Footsteps names, or else its own."""
    table = np.full(world.capacity, NO_EVENT, np.int64)
    own = world.having(AUDIO_EVENT)
    table[own] = range(len(own))
    for entity, each in written.items():
        table[entity] = events.get(each.field(FOOTSTEPS, "event"), table[entity])
    return table


def _padded(items: Iterable[float], missing: float, count: int) -> list[float]:
    return [item for item, _ in zip(chain(items, repeat(missing)), range(count), strict=False)]
