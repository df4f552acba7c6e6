"""A recording file has one stage, and a game's frames have another whenever someone is spawned."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np

from engine.ai.components import AI_AGENT
from engine.ai.node import Handle
from engine.arrays import Array, Table
from engine.link.sample import Sample, sample_of
from engine.link.stage_text import StageWriter, stage_text
from engine.ogt.problems import Report
from engine.ogt.schema import Kind, Schema
from engine.sim.frames.frame import Frame
from engine.sim.stage.description import Stage
from engine.world.records import INDEX_BITS, INDEX_MASK, POSE, layout


def on_one_stage(frames: Sequence[Frame], writer: StageWriter, seed: int | None) -> list[Frame]:
    """The stage has everyone who was ever there, with the behaviour that each had last."""
    firsts = {frame.stage: frame for frame in reversed(frames)}
    everyone, behaviours = Sample(frames[0].tick, {}, {}, seed), dict[str, Path]()
    for frame in sorted(firsts.values(), key=lambda each: each.tick):
        sample = sample_of(frame, seed)
        everyone.resources = sample.resources | everyone.resources
        for name, records in sample.entities.items():
            everyone.entities[name] = records | everyone.entities.get(name, {})
        behaviours |= {each.name: each.behaviour for each in frame.stage.entities if each.behaviour}
    stage = writer.read(stage_text(writer.entries(everyone, behaviours)), Report())
    movers = {old: _Mover(old, stage) for old in firsts}
    return [movers[frame.stage].move(frame) for frame in frames]


class _Mover:
    def __init__(self, old: Stage, new: Stage) -> None:
        self._stage = new
        self._places = np.array([new.indices[each.name] for each in old.entities], np.int64)
        self._used = {name for each in new.entities for name in each.components}
        self._others = [
            place for index, place in enumerate(self._places) if _texts(old, index) != _texts(new, place)
        ]
        """Agents whose indices counted into another behaviour then."""

    def move(self, frame: Frame) -> Frame:
        stage, places, count = self._stage, self._places, len(self._stage.entities)
        components, resources = stage.records
        tables = {name: self._table(frame, components[name], places, count) for name in self._used}
        tables |= {name: self._table(frame, resources[name], np.array([0]), 1) for name in stage.resources}
        if self._others:
            tables[AI_AGENT.name]["status"][self._others] = 0
        alive, poses, corners = np.zeros(count, bool), np.zeros(count, POSE), frame.corners.copy()
        alive[places], poses[places], corners["entity"] = frame.alive, frame.poses, places[corners["entity"]]
        keys = {  # the file has no form for a key that holds an entity
            int(places[index]): {
                name: value for name, value in board.items() if not isinstance(value, Handle)
            }
            for index, board in frame.keys.items()
        }
        return replace(
            frame, stage=stage, alive=alive, poses=poses, tables=tables, corners=corners, keys=keys
        )

    def _table(self, frame: Frame, schema: Schema, places: Array, count: int) -> Table:
        table = np.zeros(count, layout(schema))
        if (old := frame.tables.get(schema.name)) is not None:
            for name in set(table.dtype.names or ()).intersection(old.dtype.names or ()):
                if table.dtype[name] == old.dtype[name]:
                    is_link = name in schema.by_name and schema.by_name[name].kind is Kind.ENTITY
                    column = old[name][: len(places)]
                    table[name][places] = self._handles(column) if is_link else column
        return table

    def _handles(self, handles: Array) -> Array:
        return np.where(handles != 0, (1 << INDEX_BITS) + self._places[handles & INDEX_MASK], 0)


def _texts(stage: Stage, index: int) -> Mapping[str, str]:
    behaviour = stage.behaviour_of(index)
    return {file: each.text for file, each in behaviour.documents.items()} if behaviour else {}
