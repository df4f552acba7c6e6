"""Carrying a run over an edit: the new world takes the old one's state, except where the edit changed it."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from engine.ai.components import AI_AGENT
from engine.audio.components import AUDIO_LISTENER, AUDIO_PLAYBACK, AUDIO_SOURCE
from engine.nav.components import NAV_AGENT
from engine.ogt.schema import Field, Kind, Schema
from engine.sim.actions import Actions
from engine.sim.spawning import resource_values
from engine.sim.stage.description import Stage, Values
from engine.sim.stage.matching import old_indices
from engine.sim.systems import Systems
from engine.world.records import INDEX_MASK, NOBODY, PRESENT

_ASSET_HANDLES = {(AI_AGENT.name, "behaviour"), (AUDIO_SOURCE.name, "sound"), (NAV_AGENT.name, "nav")}
"""These count into lists that the edit may have reordered, so the new stage's values stand."""


def carry_over(was: Actions, now: Actions) -> None:
    """Both must have the same tick rate and profile."""
    old, new = was.systems, now.systems
    origins = old_indices(old.stage, new.stage)
    new.world.clock[:] = old.world.clock
    _carry_resources(old, new)
    for schema in new.world.components.values():
        _carry_component(old, new, schema, origins)
    for index, origin in origins.items():
        if not old.world.entities[origin]["alive"]:
            new.world.despawn(index)
    _carry_actions(was, now, origins)
    new.ai.adopt(old.ai, origins)
    new.audio.adopt(old.audio, origins)
    in_order = list(range(len(old.stage.entities)))
    if [origins.get(index) for index in range(len(new.stage.entities))] == in_order and _walks_alike(
        was, now
    ):
        _carry_paths(old, new)
    new.refresh()


def _lasting_fields(old: Schema | None, new: Schema) -> list[Field]:
    earlier = old.by_name if old else {}
    stored = [field for field in new.fields if field.kind is not Kind.TEXT and field.name in earlier]
    return [f for f in stored if earlier[f.name].kind is f.kind and (new.name, f.name) not in _ASSET_HANDLES]


def _authored(schema: Schema, values: Values, name: str) -> Any:
    return values.get(name, schema.by_name[name].default)


def _carry_resources(old: Systems, new: Systems) -> None:
    was, now = resource_values(old.stage), resource_values(new.stage)
    for name, schema in new.world.resources.items():
        for field in _lasting_fields(old.world.resources.get(name), schema):
            earlier = _authored(old.world.resources[name], was.get(name, {}), field.name)
            if earlier == _authored(schema, now.get(name, {}), field.name):
                new.world.table(schema)[field.name] = old.world.table(schema)[field.name]


def _carry_component(old: Systems, new: Systems, schema: Schema, origins: Mapping[int, int]) -> None:
    earlier = old.world.components.get(schema.name)
    if earlier is None:
        return
    source, table = old.world.table(schema), new.world.table(schema)
    if schema.name == AUDIO_PLAYBACK.name:
        table[list(origins)] = source[list(origins.values())]
        return
    pairs = [
        (index, origin)
        for index, origin in origins.items()
        if table[PRESENT][index] and source[PRESENT][origin]
    ]
    written = [
        (_written(new.stage, index, schema), _written(old.stage, origin, schema)) for index, origin in pairs
    ]
    for field in _lasting_fields(earlier, schema):
        default, old_default = field.default, earlier.by_name[field.name].default
        same = [now.get(field.name, default) == was.get(field.name, old_default) for now, was in written]
        indices, sources = np.array(pairs, np.int64).reshape(-1, 2)[np.array(same, bool)].T
        values = source[field.name][sources]
        table[field.name][indices] = (
            _renumbered(values, new, origins) if field.kind is Kind.ENTITY else values
        )


def _written(stage: Stage, index: int, schema: Schema) -> Values:
    own = stage.entities[index].components.get(schema.name, {})
    return {**stage.mix.listener, **own} if schema.name == AUDIO_LISTENER.name else own


def _renumbered(handles: np.ndarray, new: Systems, origins: Mapping[int, int]) -> list[int]:
    moved = {origin: new.world.handle(index) for index, origin in origins.items()}
    return [moved.get(handle & INDEX_MASK if handle else NOBODY, 0) for handle in handles.tolist()]


def _carry_actions(was: Actions, now: Actions, origins: Mapping[int, int]) -> None:
    now.taken_over[list(origins)] = was.taken_over[list(origins.values())]
    for index, row in now.animation_rows.items():
        if origins.get(index) in was.animation_rows:
            now.animations[row] = was.animations[was.animation_rows[origins[index]]]
    gates = {(obstacle.name, obstacle.closed): closed for obstacle, closed in was.obstacles}
    written = enumerate(now.systems.stage.obstacles)
    now.set_obstacles({slot: gates.get((each.name, each.closed), each.closed) for slot, each in written})
    old, new = was.systems.nav, now.systems.nav
    doors = {(link.id, link.open): is_open for link, is_open in zip(old.links, old.open_links, strict=True)}
    new.open_links[:] = [doors.get((link.id, link.open), link.open) for link in new.links]


def _walks_alike(was: Actions, now: Actions) -> bool:
    layouts = [
        (
            [(obstacle.shape, closed) for obstacle, closed in each.obstacles],
            [flow.targets for flow in each.systems.stage.flows],
            each.world.having(NAV_AGENT),
            each.systems.nav.filters,
            {name: array.shape for name, array in each.world.state.items() if name.startswith("nav.")},
        )
        for each in (was, now)
    ]
    return now.systems.loaded.has_ground_of(was.systems.loaded) and layouts[0] == layouts[1]


def _carry_paths(old: Systems, new: Systems) -> None:
    """Otherwise every agent plans afresh, which would part the two runs whatever the edit was."""
    for name, array in new.world.state.items():
        if name.startswith("nav."):
            array[:] = old.world.state[name]
