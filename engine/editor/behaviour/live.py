"""The selected agent's mind at the tick under the cursor, laid over the open behaviour."""

import math
from collections.abc import Mapping
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from psygnal import Signal

from engine.ai import explain
from engine.ai.behaviour import Behaviour, Part
from engine.ai.breakpoints import Breakpoint, Trigger
from engine.ai.editing.change import Addresses, follow_lines
from engine.ai.node import NodeId
from engine.ai.trace import Trace
from engine.editor.behaviour import marks
from engine.editor.behaviour.marks import Mark
from engine.editor.behaviour.model import BehaviourModel
from engine.editor.simulate.colours import StateColours
from engine.editor.simulate.model import SimulationModel
from engine.ogt.document import Document, Entry
from engine.project.session import Session
from engine.sim.history.breakpoints import Stop
from engine.view.colours import Role

if TYPE_CHECKING:
    from engine.ai.system import AiSystem


class Heat(NamedTuple):
    runs: int
    share: float
    """From 0 to 1, on a logarithmic scale up to the busiest part."""


class LiveModel:
    changed = Signal()
    agents_changed = Signal()

    def __init__(self, session: Session) -> None:
        self._session = session
        self._editor, self._simulation = session.model(BehaviourModel), session.model(SimulationModel)
        self.shows_heat = False
        self.step: int | None = None
        """The event of the think that node-by-node stepping has reached."""
        self._trace: Trace | None = None
        self._is_fresh = False
        self._moves: tuple[Document | None, Document | None, dict[int, int]] = None, None, {}
        self._simulation.ticked.connect(self._outdate)
        self._simulation.rebuilt.connect(self._follow_agent)
        self._simulation.stopped.connect(self._show_stop)
        self._simulation.breakpoints.changed.connect(self.changed)
        session.selection.entity_changed.connect(self._follow_agent)
        session.opened.connect(self._select_its_agent)
        self._editor.page_changed.connect(self._turn_page)
        self._editor.readdressed.connect(self._move_breakpoints)
        self._followed: str | None = None
        self.agents = self._find_agents()
        """The entities that run the open behaviour, with their indices."""

    @property
    def agent(self) -> str | None:
        """The selected entity if it runs the open behaviour, else the last that did, or any that does."""
        wanted = (self._session.selection.entity, self._followed, next(iter(self.agents), None))
        return next((name for name in wanted if name in self.agents), None)

    def mind(self) -> "tuple[AiSystem, int] | None":
        simulation, agent = self._simulation.simulation, self.agent
        return (simulation.ai, self.agents[agent]) if simulation and agent is not None else None

    def _find_agents(self) -> dict[str, int]:
        simulation, path = self._simulation.simulation, self._editor.file and self._editor.file.path
        entities = simulation.stage.entities if simulation and path else ()
        return {entity.name: index for index, entity in enumerate(entities) if entity.behaviour == path}

    @property
    def trace(self) -> Trace | None:
        if not self._is_fresh:
            mind, self._is_fresh = self.mind(), True
            self._trace = mind[0].trace(mind[1]) if mind else None
        return self._trace

    def marks(self) -> Mapping[int, Mark] | None:
        """By line; None while no agent has thought with this behaviour, or this shape of it."""
        if not ((trace := self.trace) and (trace.visits or trace.state)):
            return None
        found = marks.of_think(trace) if self.step is None else marks.up_to(trace, self.step)
        lines = self._lines(trace.behaviour)
        return {lines[line]: mark for line, mark in found.items() if line in lines}

    def heat(self) -> Mapping[int, Heat] | None:
        mind = self.mind() if self.shows_heat else None
        if not (mind and (behaviour := mind[0].behaviour_of(mind[1]))):
            return None
        counts, lines = mind[0].heat(behaviour), self._lines(behaviour)
        most = math.log1p(max(counts.values(), default=0)) or 1
        runs = {
            part.entry.line: counts[part]
            for part in marks.parts_by_line(behaviour).values()
            if part in counts
        }
        return {lines[line]: Heat(n, math.log1p(n) / most) for line, n in runs.items() if line in lines}

    def state_roles(self) -> dict[int, Role]:
        """By line, the colours that the timeline and the 3D view give the states."""
        behaviour, colours = self._editor.behaviour, self._session.model(StateColours)
        return (
            {s.entry.line: colours.role(s.name) for s in behaviour.states}
            if behaviour and self.agents
            else {}
        )

    def set_shows_heat(self, shown: bool) -> None:
        self.shows_heat = shown
        self.changed.emit()

    def line_of(self, behaviour: Behaviour, part: Part) -> int | None:
        """Where a part of the running behaviour stands in the text, which may have been edited since."""
        return self._lines(behaviour).get(part.entry.line)

    def why(self, entry: Entry) -> str:
        if not (trace := self.trace):
            return ""
        lines = self._lines(trace.behaviour)
        parts = (
            p for line, p in marks.parts_by_line(trace.behaviour).items() if lines.get(line) == entry.line
        )
        return next((explain.why(trace, part) for part in parts), "")

    def sentence(self) -> str:
        """What the step shows, or why the selection did or did not run, or what the agent is doing."""
        if not (trace := self.trace):
            return ""
        if self.step is not None:
            return f"{self.step + 1} of {len(trace.events)}: {marks.describe(trace, trace.events[self.step])}"
        current = self._editor.current
        return (current and self.why(current)) or marks.summary(trace, self.agent or "")

    def step_node(self, by: int) -> None:
        """One event on or back. Past either end of a think, it goes to the next or the last tick."""
        self._simulation.pause()
        wanted = (0 if by > 0 else -1) if self.step is None else self.step + by
        if not self.trace or (self.step is not None and not 0 <= wanted < len(self.trace.events)):
            self._simulation.step(by)
            wanted = 0 if by > 0 else -1
        if (trace := self.trace) and trace.events:
            self._step_to(trace, wanted % len(trace.events))

    def stop_stepping(self) -> None:
        self._outdate()

    def breakpoints(self) -> dict[int, Trigger]:
        found: dict[int, Trigger] = {}
        for point in self._own_breakpoints():
            if entry := self._editor.behaviour and self._editor.behaviour.document.at(point.node.address):
                found[entry.line] = found.get(entry.line, Trigger(0)) | point.on
        return found

    def set_breakpoint(self, line: int, triggers: Trigger) -> None:
        """No triggers clear it."""
        entry = self._editor.entry(line)
        for point in self._own_breakpoints():
            if entry and point.node.address == entry.address:
                self._simulation.breakpoints.remove(point)
        if triggers and entry:
            self._simulation.breakpoints.add(Breakpoint(NodeId.of(entry), triggers))

    def toggle_breakpoint(self, line: int) -> None:
        self.set_breakpoint(line, Trigger(0) if line in self.breakpoints() else Trigger.ENTERED)

    def _own_breakpoints(self) -> list[Breakpoint]:
        path = str(self._editor.file.path) if self._editor.file else ""
        return [
            p for p in self._simulation.breakpoints.all if isinstance(p, Breakpoint) and p.node.file == path
        ]

    def _move_breakpoints(self, file: str, addresses: Addresses) -> None:
        points = self._simulation.breakpoints
        places = {p: p.node.moved(file, addresses) for p in points.all if isinstance(p, Breakpoint)}
        for point in (point for point, node in places.items() if node is None):
            points.remove(point)
        points.move({point: point._replace(node=node) for point, node in places.items() if node})

    def _step_to(self, trace: Trace, step: int) -> None:
        self.step = step
        if line := self.line_of(trace.behaviour, trace.events[step].part):
            self._editor.reveal(line)
        self.changed.emit()

    def _show_stop(self, stop: Stop) -> None:
        point = stop.breakpoint
        if not isinstance(point, Breakpoint):
            return
        self._editor.show(Path(point.node.file))
        if entry := self._editor.behaviour and self._editor.behaviour.document.at(point.node.address):
            self._editor.reveal(entry.line)
        if trace := self.trace:
            for step, event in enumerate(trace.events):
                is_there = point.node.covers(event.part.id)
                if is_there and marks.trigger(event) & point.on:
                    self._step_to(trace, step)
                    return

    def _lines(self, running: Behaviour) -> dict[int, int]:
        old, new = running.document, (self._editor.behaviour or running).document
        if self._moves[:2] != (old, new):
            self._moves = old, new, follow_lines(old, new)
        return self._moves[2]

    def _follow_agent(self) -> None:
        """Only a change of agent turns the page, so that a rebuild leaves the file being edited in front."""
        simulation, index = self._simulation.simulation, self._simulation.agent
        name = self._session.selection.entity
        path = simulation.stage.entities[index].behaviour if simulation and index is not None else None
        if path and name != self._followed:
            is_first, self._followed = self._followed is None, name
            if not (is_first and self._session.last_opened("behaviour")):
                self._editor.show(path)
        self._turn_page(keep_step=False)

    def _select_its_agent(self, path: Path) -> None:
        if self._editor.file and path == self._editor.file.path and self.agent is not None:
            self._session.selection.pick_entity(self.agent)
            self._session.selection.inspect(path)

    def _turn_page(self, keep_step: bool = True) -> None:
        trace, file, self.agents = self._trace, self._editor.file, self._find_agents()
        if not (keep_step and trace and file and trace.behaviour.file == str(file.path)):
            self._outdate()
        self.agents_changed.emit()

    def _outdate(self) -> None:
        self._is_fresh, self.step = False, None
        self.changed.emit()
