"""Carrying agents' minds over to a system built from edited files.

An agent keeps its home, its keys and its state. A tree or a state's body keeps its memory if it kept its
shape, and restarts if not. An agent whose state is gone restarts altogether.
"""

from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

import numpy as np

from engine.ai import grammar
from engine.ai.behaviour import Behaviour, State
from engine.ai.compiler import Compiled, Unit
from engine.ai.node import Node
from engine.ai.records import NEVER, NONE
from engine.ai.runtime.tables import AiTables
from engine.arrays import Array


class Side(NamedTuple):
    """The old system or the new."""

    compiled: Compiled
    tables: AiTables


class _Match(NamedTuple):
    """The new number of each old row, state and slot, or NONE. Rows count from their behaviour's first."""

    rows: Array
    states: Array
    slots: Array


def adopt_minds(new: Side, old: Side, agents: Array, sources: Array) -> None:
    """`sources` are the old places of `agents`."""
    minds, old_minds = new.tables.minds, old.tables.minds[sources]
    for name in ("thought", "base_speed"):
        minds[name][agents] = old_minds[name]
    handles = new.tables.ai_agents["behaviour"][new.tables.agents["entity"][agents]]
    successors = _successors(new, old)
    for old_handle, old_unit in enumerate(old.compiled.units, 1):
        if unit := successors.get(old_unit):
            handle, match = new.compiled.units.index(unit) + 1, _match(unit, old_unit)
            rows, old_rows = _pairs(match.rows)
            new.tables.runs[unit.first_row + rows] = old.tables.runs[old_unit.first_row + old_rows]
            kept = (old_minds["behaviour"] == old_handle) & (handles == handle)
            kept[kept] = match.states[old_minds["state"][kept]] != NONE
            _carry_minds(new, old, agents[kept], sources[kept], handle, match)
            _carry_memories(new, old, agents[kept], sources[kept], unit.rows, match)


def adopt_commands(new: Side, old: Side, entities: Mapping[int, int]) -> None:
    """Commands that the game has yet to get. `entities` gives each old entity's new index."""
    successors, count = _successors(new, old), 0
    for entity, row in old.tables.raised[: old.tables.raised_count[0]].tolist():
        raised = old.compiled.node_at(row)
        unit = successors.get(old.compiled.unit_at(row))
        if unit and entity in entities and count < len(new.tables.raised):
            alike = [
                n for n in unit.behaviour.every_node if n.kind is grammar.COMMAND and n.name == raised.name
            ]
            if node := min(
                alike,
                key=lambda n: (n.arguments != raised.arguments, abs(n.index - raised.index)),
                default=None,
            ):
                new.tables.raised[count] = entities[entity], unit.row(node)
                count += 1
    new.tables.raised_count[0] = count


def adopt_action_events(new: Side, old: Side, entities: Mapping[int, int]) -> None:
    """Starts and ends that the game has yet to hear of, for the actions that kept their place."""
    successors, matches = _successors(new, old), dict[Unit, _Match]()
    events = []
    for entity, row, result in old.tables.action_events[: old.tables.action_event_count[0]].tolist():
        old_unit = old.compiled.unit_at(row)
        if (unit := successors.get(old_unit)) and entity in entities:
            match = matches[unit] = matches.get(unit) or _match(unit, old_unit)
            if (offset := match.rows[row - old_unit.first_row]) != NONE:
                events.append((entities[entity], unit.first_row + offset, result))
    new.tables.action_events[: len(events)] = events
    new.tables.action_event_count[0] = len(events)


def _successors(new: Side, old: Side) -> dict[Unit, Unit]:
    """By file. One was moved if a new file with the same `name` and nodes stands where it did."""
    by_file = {unit.behaviour.file: unit for unit in new.compiled.units}
    found = {
        unit: by_file[unit.behaviour.file] for unit in old.compiled.units if unit.behaviour.file in by_file
    }
    for was, now in zip(old.compiled.units, new.compiled.units, strict=False):
        if was not in found and now not in found.values():
            before, after = (
                (each.behaviour.name, [n.kind for n in each.behaviour.every_node]) for each in (was, now)
            )
            if before == after:
                found[was] = now
    return found


def _carry_minds(new: Side, old: Side, agents: Array, sources: Array, handle: int, match: _Match) -> None:
    minds = old.tables.minds[sources]
    state, previous, node = (
        match.states[minds["state"]],
        match.states[minds["previous_state"]],
        match.rows[minds["node"]],
    )
    minds["behaviour"], minds["state"] = handle, state
    minds["previous_state"] = np.where(previous == NONE, state, previous)
    is_node = (node != NONE) & (node < len(new.compiled.units[handle - 1].behaviour.nodes))
    minds["node"], minds["has_path"] = np.where(is_node, node, 0), minds["has_path"] & is_node
    new.tables.minds[agents] = minds
    entities = new.tables.agents["entity"][agents]
    for name in ("state", "node"):
        new.tables.ai_agents[name][entities] = minds[name]

    slots, old_slots = _pairs(match.slots)
    values = old.tables.blackboards[sources[:, None], old_slots]
    values["writer"] = np.where(values["writer"] == NONE, NONE, match.rows[values["writer"]])
    new.tables.blackboards[agents] = new.compiled.blackboards[handle - 1]
    new.tables.blackboards[agents[:, None], slots] = values


def _carry_memories(new: Side, old: Side, agents: Array, sources: Array, count: int, match: _Match) -> None:
    firsts, (rows, old_rows) = new.tables.agents["first_memory"][agents, None], _pairs(match.rows)
    for name in ("ticked", "preempted"):
        new.tables.memories[name][firsts + np.arange(count)] = NEVER
    memories = old.tables.memories[old.tables.agents["first_memory"][sources, None] + old_rows]
    causes = match.rows[np.where(memories["preempted"] == NEVER, 0, memories["preempted_by"])]
    memories["preempted"] = np.where(causes == NONE, NEVER, memories["preempted"])
    memories["preempted_by"] = np.where(memories["preempted"] == NEVER, 0, causes)
    new.tables.memories[firsts + rows] = memories


def _pairs(numbers: Array) -> tuple[Array, Array]:
    """The new numbers that there are, and the old ones that they stand for."""
    old = np.flatnonzero(numbers != NONE)
    return numbers[old], old


def _match(unit: Unit, old_unit: Unit) -> _Match:
    new, old = unit.behaviour, old_unit.behaviour
    match = _Match(
        *(np.full(size, NONE) for size in (old_unit.rows, len(old.states) or 1, len(old_unit.slots)))
    )
    if not (new.is_machine or old.is_machine):
        match.states[0] = 0
    rows = list(_same_nodes(unit, old_unit, new.roots, old.roots))
    for state, old_state in _same_states(new, old):
        match.states[old_state.index] = state.index
        rows += _same_rows(unit, old_unit, state, old_state)
    for row, old_row in rows:
        match.rows[old_row - old_unit.first_row] = row - unit.first_row
    # A key whose declared value was edited is left out, so that it takes that value.
    declared = {(name, key.value) for name, key in old.all_keys.items()}
    edited = {name for name, key in new.all_keys.items() if (name, key.value) not in declared}
    for owner, old_slot in old_unit.slots.items():
        if owner not in edited:
            match.slots[old_slot] = unit.slots.get(
                owner if isinstance(owner, str) else int(match.rows[owner]), NONE
            )
    return match


def _same_states(new: Behaviour, old: Behaviour) -> Iterator[tuple[State, State]]:
    """By name. A state was renamed if a new name stands where its own did."""
    by_name, old_names = {state.name: state for state in new.states}, {state.name for state in old.states}
    renamed = {state.index: state for state in new.states if state.name not in old_names}
    for old_state in old.states:
        if state := by_name.get(old_state.name) or renamed.get(old_state.index):
            yield state, old_state


def _same_rows(unit: Unit, old_unit: Unit, state: State, old: State) -> Iterator[tuple[int, int]]:
    yield unit.row(state), old_unit.row(old)
    yield unit.exit_row(state), old_unit.exit_row(old)
    yield from _same_nodes(unit, old_unit, state.enter, old.enter)
    yield from _same_nodes(unit, old_unit, state.exit, old.exit)
    if state.body and old.body:
        yield from _same_nodes(unit, old_unit, [state.body], [old.body])
    if len(state.transitions) == len(old.transitions):
        for way, old_way in zip(state.transitions, old.transitions, strict=True):
            if _shape(way.checks) == _shape(old_way.checks):
                yield unit.row(way), old_unit.row(old_way)
                yield from _same_nodes(unit, old_unit, way.checks, old_way.checks)


def _same_nodes(
    unit: Unit, old_unit: Unit, tops: Sequence[Node], old_tops: Sequence[Node]
) -> Iterator[tuple[int, int]]:
    if _shape(tops) == _shape(old_tops):
        for node, old_node in zip(_all(tops), _all(old_tops), strict=True):
            yield unit.row(node), old_unit.row(old_node)
            for score, old_score in zip(node.scores, old_node.scores, strict=False):
                yield unit.score_row(score), old_unit.score_row(old_score)


def _shape(tops: Sequence[Node]) -> list[tuple[str, int]]:
    return [(node.kind.keyword, len(node.children)) for node in _all(tops)]


def _all(tops: Sequence[Node]) -> Iterator[Node]:
    return (node for top in tops for node in top.walk())
