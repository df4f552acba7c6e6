"""Carrying agents' minds over to a system built from edited files."""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from engine.ai import grammar
from engine.ai.compiler import Compiled, Unit
from engine.ai.kernels.tables import Minds
from engine.ai.records import NONE
from engine.arrays import Array


class Side(NamedTuple):
    """The old system or the new."""

    compiled: Compiled
    tables: Minds


def adopt_minds(new: Side, old: Side, new_agents: Array, old_agents: Array) -> None:
    """Agents are paired by their places in the two arrays, and behaviours by their files.

    An agent keeps its memory if its behaviour kept its shape, and restarts if not.
    """
    minds, old_minds = new.tables.minds, old.tables.minds[old_agents]
    handles = new.tables.ai_agents["behaviour"][new.tables.agents["entity"][new_agents]]
    for name in ("thought", "base_speed"):
        minds[name][new_agents] = old_minds[name]
    for old_handle, handle in _same_shapes(new.compiled, old.compiled).items():
        unit, old_unit = new.compiled.units[handle - 1], old.compiled.units[old_handle - 1]
        new.tables.runs[unit.first_row :][: unit.rows] = old.tables.runs[old_unit.first_row :][: unit.rows]
        kept = (old_minds["behaviour"] == old_handle) & (handles == handle)
        agents, sources = new_agents[kept], old_agents[kept]
        minds[agents] = old_minds[kept]
        minds["behaviour"][agents] = handle
        rows = np.arange(unit.rows)
        memories = old.tables.memories[old.tables.agents["first_memory"][sources, None] + rows]
        new.tables.memories[new.tables.agents["first_memory"][agents, None] + rows] = memories
        new.tables.blackboards[agents] = new.compiled.blackboards[handle - 1]
        for slot, old_slot in _kept_slots(unit, old_unit).items():
            new.tables.blackboards[agents, slot] = old.tables.blackboards[sources, old_slot]


def adopt_commands(new: Side, old: Side, entities: Mapping[int, int]) -> None:
    """Commands that the game has yet to get. `entities` gives each old entity's new index."""
    by_file = {unit.behaviour.file: unit for unit in new.compiled.units}
    count = 0
    for entity, row in old.tables.raised[: old.tables.raised_count[0]].tolist():
        raised = old.compiled.node_at(row)
        unit = by_file.get(raised.entry.file)
        if unit and entity in entities and count < len(new.tables.raised):
            alike = [
                n for n in unit.behaviour.every_node if n.kind is grammar.COMMAND and n.name == raised.name
            ]
            if node := min(alike, key=lambda n: abs(n.index - raised.index), default=None):
                new.tables.raised[count] = entities[entity], unit.row(node)
                count += 1
    new.tables.raised_count[0] = count


def _same_shapes(new: Compiled, old: Compiled) -> dict[int, int]:
    """The new handle of each old behaviour whose rows still mean the same."""
    handles = {(unit.behaviour.file, _shape(new, unit)): handle for handle, unit in enumerate(new.units, 1)}
    keys = ((unit.behaviour.file, _shape(old, unit)) for unit in old.units)
    return {handle: handles[key] for handle, key in enumerate(keys, 1) if key in handles}


def _shape(compiled: Compiled, unit: Unit) -> bytes:
    rows = compiled.instructions[unit.first_row :][: unit.rows]
    links = [
        np.where(rows[link] == NONE, NONE, rows[link] - unit.first_row) for link in ("parent", "sibling")
    ]
    sources = np.array([way.source for way in unit.behaviour.transitions], np.int64)
    bodies = np.array([state.body.index if state.body else NONE for state in unit.behaviour.states], np.int64)
    return np.concatenate([rows["opcode"], *links, sources, bodies]).tobytes()


def _kept_slots(unit: Unit, old_unit: Unit) -> dict[int, int]:
    """Each slot's old place. A key whose declared value was edited is left out, so that it takes it."""
    keys, old_keys = unit.behaviour.keys, old_unit.behaviour.keys
    edited = {name for name, key in keys.items() if name not in old_keys or old_keys[name].value != key.value}
    shared = unit.slots.keys() & old_unit.slots.keys() - edited
    return {unit.slots[owner]: old_unit.slots[owner] for owner in shared}
