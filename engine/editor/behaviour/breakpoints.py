"""The breakpoints on the open file's cards."""

from engine.ai.breakpoints import Breakpoint, Trigger
from engine.ai.node import NodeId
from engine.editor.behaviour.model import BehaviourModel
from engine.editor.behaviour.node_tracker import NodeTracker
from engine.editor.simulate.model import SimulationModel
from engine.ogt.document import Entry
from engine.project.session import Session


class CardBreakpoints:
    """In a file that was opened through a `use`, a breakpoint is for every use or for that one alone."""

    def __init__(self, session: Session) -> None:
        self._editor, self._all = session.model(BehaviourModel), session.model(SimulationModel).breakpoints
        self.changed = self._all.changed
        session.model(NodeTracker)

    def triggers(self, entry: Entry) -> Trigger:
        found = Trigger(0)
        for point in self._on(entry):
            found |= point.on
        return found

    def is_for_one_use(self, entry: Entry) -> bool:
        return any(point.node.calls for point in self._on(entry))

    def set(self, entry: Entry, triggers: Trigger, *, one_use: bool | None = None) -> None:
        """No triggers clear it. Otherwise it keeps its agent, and unless `one_use` is given, its uses."""
        points = self._on(entry)
        node = (
            points[0].node
            if points and one_use is None
            else NodeId.of(entry, self._editor.calls if one_use else ())
        )
        for point in points[bool(triggers) :]:
            self._all.remove(point)
        if triggers and points:
            self._all.move({points[0]: Breakpoint(node, triggers)})
        elif triggers:
            self._all.add(Breakpoint(node, triggers))

    def toggle(self, entry: Entry, *, one_use: bool = False) -> None:
        self.set(entry, Trigger(0) if self.triggers(entry) else Trigger.ENTERED, one_use=one_use)

    def shown(self) -> dict[Entry, bool]:
        """The entries that have one, or whose subtree has, and whether any of those is switched on."""
        behaviour, found = self._editor.behaviour, dict[Entry, bool]()
        if behaviour is None:
            return found
        for point, scope in self._all.scopes.items():
            if isinstance(point, Breakpoint):
                used = (node for node in behaviour.nodes if node.calls and node.entry.file == point.node.file)
                entries = (
                    [self._entry(point)]
                    if point.node.file == behaviour.file
                    else [
                        behaviour.document.at(node.calls[0].address)
                        for node in used
                        if self._stops_at(point, node.id)
                    ]
                )
                for entry in filter(None, entries):
                    found[entry] = found.get(entry, False) or scope.is_on
        return found

    def _entry(self, point: Breakpoint) -> Entry | None:
        entry = self._editor.behaviour and self._editor.behaviour.document.at(point.node.address)
        return entry if entry and self._stops_at(point, NodeId.of(entry)) else None

    def _stops_at(self, point: Breakpoint, node: NodeId) -> bool:
        """A file that was opened by itself stands for all of its uses."""
        shown = node._replace(calls=(*self._editor.calls, *node.calls))
        return point.node.covers(shown) or shown.covers(point.node)

    def _on(self, entry: Entry) -> list[Breakpoint]:
        node = NodeId.of(entry)
        return [
            point for point in self._all.all if isinstance(point, Breakpoint) and self._stops_at(point, node)
        ]
