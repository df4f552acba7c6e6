"""Fills a timeline from a simulation that is running at the timeline's end."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from itertools import product

import numpy as np

from engine.ai.node import Node
from engine.ai.wording import title
from engine.arrays import Array, Table
from engine.sim.frames.thoughts import IDLE_LABEL, is_action, is_check
from engine.sim.history.recording import ACTION, CHECK, OTHER, lay_out_recording, record_tick
from engine.sim.history.rows import EVENT, NO_LABEL, Kind
from engine.sim.history.timeline import Timeline
from engine.sim.simulation import Simulation, Stretch
from engine.sim.stage.references import entity_id
from engine.tables import bind
from engine.world.records import NOBODY

DEADLOCK_METRES = 2.0
"""Stuck agents this near each other are in each other's way."""


class Recorder:
    """Give `call` to `Simulation.record_with` and each stretch to `note`; `flush` before reading."""

    def __init__(self, simulation: Simulation, timeline: Timeline) -> None:
        self.simulation = simulation
        self.timeline = timeline
        stage, world, ai = simulation.stage, simulation.world, simulation.ai.tables
        lanes = [timeline.names.number(entity_id(stage, index)) for index in range(len(stage.entities))]
        self._entities = {lane: index for index, lane in enumerate(lanes)}
        self._sounds: list[tuple[int, int, int, int]] = []
        number, behaviours = timeline.names.number, simulation.ai.behaviours
        self._tables = replace(
            lay_out_recording(world, ai.agents, ai.minds, ai.memories, ai.raised, ai.raised_count),
            state_labels=_by_handle([[number(state.name) for state in each.states] for each in behaviours]),
            node_labels=_by_handle([[number(title(node)) for node in each.nodes] for each in behaviours]),
            node_roles=_by_handle([list(map(_role, each.nodes)) for each in behaviours]),
            idle_label=number(IDLE_LABEL),
            sample_ticks=timeline.sample_ticks,
        )
        self._tables.lanes[: len(lanes)] = lanes
        self.call = bind(record_tick, self._tables)
        self._carry_on()

    def note(self, stretch: Stretch) -> None:
        clips, names = self.simulation.loaded.sounds.clips, self.timeline.names
        for sound in stretch.sounds:
            if sound.kind == "started" and sound.sound in clips:
                lane = names.number("") if sound.entity == NOBODY else self._tables.lanes[sound.entity]
                self._sounds.append((sound.tick + 1, lane, names.number(clips[sound.sound].name), Kind.SOUND))
        if self._tables.tally[0]["is_full"]:
            self.flush()

    def flush(self) -> None:
        tables, tally, timeline = self._tables, self._tables.tally[0], self.timeline
        events = tables.events[: tally["events"]]
        self._name_commands(events)
        timeline.samples.append(tables.samples[: tally["samples"]])
        timeline.digests.append(tables.digests[: tally["digests"]])
        self._find_deadlocks(events)
        if self._sounds:
            events = np.concatenate([events, np.array(self._sounds, EVENT)])
            events = events[np.argsort(events["tick"], kind="stable")]
        timeline.events.append(events)
        timeline.last_tick += int(tally["digests"])
        tables.tally[0], self._sounds = (0, 0, 0, False), []

    def _carry_on(self) -> None:
        """Start from the spans that the timeline has open, so that none is noted twice."""
        subjects = self._tables.subjects
        lanes = self._tables.lanes[subjects["entity"]].tolist()
        for column, kind in (("state", Kind.STATE), ("action", Kind.NODE), ("sight", Kind.SIGHT)):
            held = dict(self.timeline.holding(kind)[["lane", "label"]].tolist())
            subjects[column] = [held.get(lane, NO_LABEL) for lane in lanes]

    def _name_commands(self, events: Table) -> None:
        """The kernel knows a command only by its row in the compiled behaviours."""
        places = np.flatnonzero(events["kind"] == Kind.COMMAND)
        if len(places):
            rows, firsts, which = np.unique(events["label"][places], return_index=True, return_inverse=True)
            raisers = [self._entities[lane] for lane in events["lane"][places[firsts]].tolist()]
            commands = map(self.simulation.ai.command_at, raisers, rows.tolist())
            events["label"][places] = np.array([self.timeline.names.number(c.name) for c in commands])[which]

    def _find_deadlocks(self, events: Table) -> None:
        stuck = np.flatnonzero(events["kind"] == Kind.STUCK)
        for tick in np.unique(events["tick"][stuck]).tolist():
            places = stuck[events["tick"][stuck] == tick]
            samples = self.timeline.samples.between(tick - self.timeline.sample_ticks + 1, tick)
            positions = dict(zip(samples["lane"].tolist(), samples["position"], strict=True))
            points = [positions.get(lane, np.zeros(3)) for lane in events["lane"][places].tolist()]
            events["kind"][places[_have_neighbours(np.array(points))]] = Kind.DEADLOCK


def _role(node: Node) -> int:
    return CHECK if is_check(node) else ACTION if is_action(node) else OTHER


def _by_handle(rows: Sequence[Sequence[int]]) -> Array:
    """Behaviours' handles count from 1."""
    table = np.full((len(rows) + 1, max(map(len, rows), default=0)), NO_LABEL, np.int32)
    for handle, row in enumerate(rows, 1):
        table[handle, : len(row)] = row
    return table


def _have_neighbours(points: Array) -> Array:
    """Which points share a cell with another, on any of eight lattices half a cell apart."""
    crowded = np.zeros(len(points), bool)
    for shift in product((0, 0.5), repeat=3):
        cells = list(map(tuple, np.floor(points / DEADLOCK_METRES + shift).tolist()))
        counts = Counter(cells)
        crowded |= [counts[cell] > 1 for cell in cells]
    return crowded
