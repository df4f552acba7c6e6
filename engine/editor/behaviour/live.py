"""The selected agent's mind at the tick under the cursor, laid over the open behaviour."""

import math
from collections.abc import Mapping
from pathlib import Path
from typing import NamedTuple, TypeVar

from psygnal import Signal

from engine.ai import explain
from engine.ai.behaviour import Behaviour, Part
from engine.ai.breakpoints import Breakpoint
from engine.ai.node import NodeId
from engine.ai.trace import Trace
from engine.editor.behaviour import marks
from engine.editor.behaviour.breakpoints import CardBreakpoints
from engine.editor.behaviour.marks import Mark, ScoreBar
from engine.editor.behaviour.model import BehaviourModel
from engine.editor.behaviour.overlay import Overlay
from engine.editor.behaviour.past_thinks import PastThinks
from engine.editor.behaviour.view_memory import ViewMemory
from engine.editor.simulate.colours import StateColours
from engine.editor.simulate.model import SimulationModel
from engine.ogt.document import Entry
from engine.project.session import Session
from engine.sim.history.breakpoints import Stop
from engine.view.colours import Role

Shown = TypeVar("Shown")


class Heat(NamedTuple):
    runs: int
    share: float
    """From 0 to 1, on a logarithmic scale up to the busiest part."""

    @property
    def note(self) -> str:
        return {0: "never ran", 1: "ran once"}.get(self.runs, f"ran {self.runs:,} times")


class LiveModel:
    """What it gives for drawing is keyed by `NodeId`s as seen from the open file."""

    changed = Signal()
    agents_changed = Signal()

    def __init__(self, session: Session) -> None:
        self._session = session
        self._editor, self._run = session.model(BehaviourModel), session.model(SimulationModel)
        self._past, self._memory = session.model(PastThinks), session.model(ViewMemory)
        self.step: int | None = None
        """The event of the think that node-by-node stepping has reached."""
        self._trace: Trace | None = None
        self._traced: str | None = None
        """The agent that `_trace` is up to date for."""
        self._overlay: Overlay | None = None
        self._run.ticked.connect(self._outdate)
        self._run.rebuilt.connect(self._follow_agent)
        self._run.stopped.connect(self._show_stop)
        session.model(CardBreakpoints).changed.connect(self.changed)
        session.selection.entity_changed.connect(self._follow_agent)
        session.opened.connect(self._select_its_agent)
        self._editor.page_changed.connect(self._turn_page)
        self._followed: str | None = None
        self.agents = self._find_agents()
        """The entities that run or use the open behaviour, with their indices."""

    @property
    def agent(self) -> str | None:
        """The selected entity if it runs the open behaviour, else the last that did, or any that does."""
        wanted = (self._session.selection.entity, self._followed, next(iter(self.agents), None))
        return next((name for name in wanted if name in self.agents), None)

    @property
    def trace(self) -> Trace | None:
        if (agent := self.agent) != self._traced or agent is None:
            self._traced, self._trace = agent, None if agent is None else self._past.trace(agent)
        return self._trace

    @property
    def shows_heat(self) -> bool:
        return self._memory.state.shows_heat

    @property
    def follows(self) -> bool:
        """Whether the view keeps the running node in sight."""
        return self._memory.state.follows

    def set_shows_heat(self, shown: bool) -> None:
        self._memory.state.shows_heat = shown
        self.changed.emit()

    def set_follows(self, follows: bool) -> None:
        self._memory.state.follows = follows
        self._outdate()

    def marks(self) -> Mapping[NodeId, Mark] | None:
        """None while no agent has thought with this behaviour, or this shape of it."""
        trace, frame = self.trace, self._run.frame
        if not (
            trace and frame and (trace.visits or trace.state) and (overlay := self._over(trace.behaviour))
        ):
            return None
        is_timed = frame.thoughts is not None
        found = (
            marks.of_think(trace, is_timed=is_timed) if self.step is None else marks.up_to(trace, self.step)
        )
        found |= {node: found[node].edited() for node in overlay.edited_leaves if node in found}
        return self._on_cards(trace.behaviour, found)

    def score_bars(self) -> Mapping[NodeId, ScoreBar]:
        trace = self.trace
        return (
            self._on_cards(trace.behaviour, marks.score_bars(trace))
            if trace and trace.behaviour.scores
            else {}
        )

    def heat(self) -> Mapping[NodeId, Heat] | None:
        frame, agent = self._run.frame, self.agent
        if not (
            self.shows_heat
            and frame
            and agent is not None
            and (behaviour := frame.behaviour(self.agents[agent]))
        ):
            return None
        counts = frame.heat(behaviour)
        most = math.log1p(max(counts.values(), default=0)) or 1
        heat = {part.id: Heat(runs, math.log1p(runs) / most) for part, runs in counts.items()}
        return self._on_cards(behaviour, heat)

    def state_roles(self) -> dict[NodeId, Role]:
        """The colours that the timeline and the 3D view give the states."""
        behaviour = self._editor.behaviour
        return self._session.model(StateColours).of_states(behaviour) if behaviour else {}

    def running_entry(self) -> Entry | None:
        """The deepest part of the open file that the agent is running, or else the last that it reports."""
        trace = self.trace
        parts: list[Part] = [*filter(None, [trace.state]), *trace.path] if trace else []
        return next(filter(None, map(self.entry_of, parts[::-1])), None)

    def entry_of(self, part: Part) -> Entry | None:
        """Where a part of the traced behaviour stands in the open text, which may have been edited since."""
        overlay = self.trace and self._over(self.trace.behaviour)
        return overlay.entry_of(part) if overlay else None

    def part_of(self, entry: Entry) -> Part | None:
        overlay = self.trace and self._over(self.trace.behaviour)
        return overlay.part_of(entry) if overlay else None

    def why(self, entry: Entry) -> str:
        trace, part = self.trace, self.part_of(entry)
        if not (trace and part and self._overlay):
            return ""
        is_edited = self._overlay.is_edited(part)
        return f"Edited since tick {trace.tick}. Then: " * is_edited + explain.why(trace, part)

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
        self._run.pause()
        wanted = (0 if by > 0 else -1) if self.step is None else self.step + by
        if not self.trace or (self.step is not None and not 0 <= wanted < len(self.trace.events)):
            self._run.step(by)
            wanted = 0 if by > 0 else -1
        if (trace := self.trace) and trace.events:
            self._step_to(trace, wanted % len(trace.events))

    def stop_stepping(self) -> None:
        self._outdate()

    def _find_agents(self) -> dict[str, int]:
        frame, top = self._run.frame, self._editor.top_path
        if not (frame and top):
            return {}
        behaviours, now = frame.stage.behaviours, self._past.path_now
        running = {path for path, each in behaviours.items() if top in map(now, (path, *each.used.values()))}
        return {
            each.name: index for index, each in enumerate(frame.stage.entities) if each.behaviour in running
        }

    def _on_cards(self, running: Behaviour, found: Mapping[NodeId, Shown]) -> dict[NodeId, Shown]:
        overlay = self._over(running)
        return {card: shown for node, shown in found.items() if overlay and (card := overlay.card_id(node))}

    def _over(self, running: Behaviour) -> Overlay | None:
        if not self._editor.behaviour:
            return None
        shown, overlay = self._editor.behaviour.document, self._overlay
        wanted = running, shown, self._calls(running, Path(shown.file)), self._past.moves
        if not overlay or (overlay.running, overlay.shown, overlay.calls, overlay.moves) != wanted:
            self._overlay = Overlay(*wanted)
        return self._overlay

    def _calls(self, running: Behaviour, file: Path) -> tuple[NodeId, ...]:
        """Of the copies of a used file that the page may stand for, the one that the agent is in."""
        opened, now, moves = self._editor.calls, self._past.path_now, self._past.moves
        if now(running.file) == file or (opened and Path(opened[0].file) == now(running.file)):
            return opened
        uses = (use.in_files(moves) for use, path in running.used.items() if now(path) == file)
        copies = [(*use.calls, use._replace(calls=())) for use in uses]
        copies = [calls for calls in copies if not opened or calls[-len(opened) :] == opened]
        ticked = [*self.trace.path[::-1], *self.trace.visits] if self.trace else []
        entered = (part.id.in_files(moves).calls for part in ticked)
        return next((calls for calls in entered if calls in copies), copies[0] if copies else opened)

    def _step_to(self, trace: Trace, step: int) -> None:
        part = trace.events[step].part
        node = part.id.in_files(self._past.moves)
        self._editor.show(Path(node.file), node.calls)
        self.step = step
        if entry := self.entry_of(part):
            self._editor.reveal(entry.line)
        self.changed.emit()

    def _show_stop(self, stop: Stop) -> None:
        point = stop.breakpoint
        if not isinstance(point, Breakpoint):
            return
        if self._session.selection.entity not in self.agents:
            self._editor.reveal_node(point.node)
        if trace := self.trace:
            for step, event in enumerate(trace.events):
                if point.node.covers(event.part.id) and marks.trigger(event) & point.on:
                    self._step_to(trace, step)
                    return
        self._editor.reveal_node(point.node)

    def _follow_agent(self) -> None:
        """Only a change of agent turns the page, so that a rebuild leaves the file being edited in front."""
        frame, index, name = self._run.frame, self._run.agent, self._session.selection.entity
        path = frame.stage.entities[index].behaviour if frame and index is not None else None
        if path and name != self._followed:
            is_first, self._followed = self._followed is None, name
            if not (is_first and self._session.last_opened("behaviour")) and name not in self._find_agents():
                self._editor.show(self._past.path_now(path))
        self._traced = None
        self._turn_page()

    def _select_its_agent(self, path: Path) -> None:
        if self._editor.file and path == self._editor.file.path and self.agent is not None:
            self._session.selection.pick_entity(self.agent)
            self._session.selection.inspect(path)

    def _turn_page(self) -> None:
        self.agents = self._find_agents()
        if self.agent != self._traced or self.agent is None:
            self.step = None
        self.changed.emit()
        self.agents_changed.emit()

    def _outdate(self) -> None:
        self._traced, self.step = None, None
        if self.follows and self._editor.opened and (trace := self.trace) and trace.state:
            self._editor.open_state(self.entry_of(trace.state))
        self.changed.emit()
