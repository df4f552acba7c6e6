"""What a drag on the canvas does, and what is drawn while it lasts."""

from collections.abc import Callable, Collection, Sequence

from PySide6.QtCore import Qt
from PySide6.QtGui import QPainter, QPen

from engine.ai.editing import machines, nodes
from engine.ai.layout.geometry import Curve, Point, Rect
from engine.editor.behaviour import actions, state_actions
from engine.editor.behaviour.cards import Card, Style
from engine.editor.behaviour.drops import Drop, drop_at
from engine.editor.behaviour.model import BehaviourModel
from engine.view.colours import Role
from widgets import theme
from widgets.behaviour import primitives
from widgets.behaviour.painter import CORNER, draw_arrow


class Gesture:
    """Points are the diagram's."""

    lifted: Collection[int] = ()

    def __init__(self, model: BehaviourModel, start: Point) -> None:
        self.model, self.start, self.point = model, start, start

    def move(self, point: Point) -> None:
        self.point = point

    def finish(self) -> None:
        """May raise `Refused`."""

    def cancel(self) -> None:
        """Put back what was only for show."""

    def draw(self, painter: QPainter) -> None:
        """Over the diagram."""


class RubberBand(Gesture):
    def __init__(self, model: BehaviourModel, start: Point) -> None:
        super().__init__(model, start)
        self._before = [entry.line for entry in model.selected]

    def move(self, point: Point) -> None:
        self.point = point
        caught = self.model.diagram.within(Rect.through([self.start, point]))
        lines = list(dict.fromkeys([*self._before, *(card.line for card in caught)]))
        if lines != [entry.line for entry in self.model.selected]:
            self.model.select(lines)

    def draw(self, painter: QPainter) -> None:
        painter.setPen(QPen(theme.colour("accent"), 0))
        painter.setBrush(theme.colour("accent", 0.12))
        painter.drawRect(primitives.rect(Rect.through([self.start, self.point])))


class MoveNodes(Gesture):
    def __init__(self, model: BehaviourModel, start: Point, grabbed: Card) -> None:
        super().__init__(model, start)
        self._entries = actions.chosen(model)
        self.drop: Drop | None = None
        self._title = grabbed.title if len(self._entries) == 1 else f"{len(self._entries)} nodes"
        self.lifted = {line for entry in self._entries for line in range(entry.line, entry.last_line + 1)}

    def move(self, point: Point) -> None:
        self.point = point
        self.drop = drop_at(self.model.diagram, point, [entry.key for entry in self._entries], self._entries)

    def finish(self) -> None:
        if self.drop:
            self.model.apply(nodes.move(self._entries, self.drop.slot))

    def draw(self, painter: QPainter) -> None:
        draw_drop(painter, self.drop, self.point, self._title)


class DropText(Gesture):
    """Something from the palette or another program."""

    def __init__(self, model: BehaviourModel, start: Point, text: str, keys: Sequence[str]) -> None:
        super().__init__(model, start)
        self._text, self._keys = text, keys
        self.move(start)

    def move(self, point: Point) -> None:
        self.point, self.drop = point, drop_at(self.model.diagram, point, self._keys)

    def finish(self) -> None:
        actions.add(self.model, self._text, self.drop.slot if self.drop else None)

    def draw(self, painter: QPainter) -> None:
        draw_drop(painter, self.drop, self.point, "")


class Connect(Gesture):
    """From a state's port, to another state or to where a new one should stand."""

    def __init__(
        self, model: BehaviourModel, start: Point, source: Card, to_nowhere: Callable[[Point], None]
    ) -> None:
        super().__init__(model, start)
        self._source, self._to_nowhere = source, to_nowhere

    def finish(self) -> None:
        if target := _state_at(self.model, self.point):
            state_actions.connect(self.model, self._source.entry, target.entry.name or "")
        else:
            self._to_nowhere(self.point)

    def draw(self, painter: QPainter) -> None:
        _draw_link(painter, self._source.box, _state_at(self.model, self.point), self.point, "To a new state")


class Redirect(Gesture):
    """A transition's label, dragged to the state that it should lead to."""

    def __init__(self, model: BehaviourModel, start: Point, label: Card) -> None:
        super().__init__(model, start)
        self._label, self.lifted = label, [label.line]

    def finish(self) -> None:
        if target := _state_at(self.model, self.point):
            self.model.apply(machines.retarget(self._label.entry, target.entry.name or ""))

    def draw(self, painter: QPainter) -> None:
        if source := self.model.diagram.card_of(self._label.entry.parent or self._label.entry):
            target = _state_at(self.model, self.point)
            _draw_link(painter, source.box, target, self.point, "Drop on a state to lead there")


class MoveStates(Gesture):
    """A state that is dropped on another goes back to its place, and gains a transition to that one."""

    def __init__(self, model: BehaviourModel, start: Point, grabbed: Card) -> None:
        super().__init__(model, start)
        model.editable()
        chosen = {entry.name for entry in model.selected if entry.key == "state"}
        self._corners = {name: corner for name, corner in model.corners().items() if name in chosen}
        self._grabbed = grabbed
        self._target: Card | None = None
        self._others = [c for c in model.diagram.cards if not c.curve and c.entry.name not in chosen]

    @property
    def _moved(self) -> dict[str, Point]:
        return {name: corner + self.point - self.start for name, corner in self._corners.items()}

    def move(self, point: Point) -> None:
        self.point = point
        self._target = next((c for c in self._others if len(self._corners) == 1 and c.box.holds(point)), None)
        state_actions.drag_states(self.model, {} if self._target else self._moved)

    def finish(self) -> None:
        if self._target:
            state_actions.connect(self.model, self._grabbed.entry, self._target.entry.name or "")
        else:
            state_actions.place_states(self.model, self._moved)

    def cancel(self) -> None:
        state_actions.drag_states(self.model, {})

    def draw(self, painter: QPainter) -> None:
        if self._target:
            _draw_link(painter, self._grabbed.box, self._target, self.point, "")


def draw_drop(painter: QPainter, drop: Drop | None, point: Point, title: str) -> None:
    role: Role = "error" if drop and drop.fault else "accent"
    if drop:
        _outline(painter, drop.mark, role, filled=not drop.is_inside)
    _caption(painter, (drop and drop.fault) or title, point, role)


def _state_at(model: BehaviourModel, point: Point) -> Card | None:
    return next((card for card in model.diagram.cards if not card.curve and card.box.holds(point)), None)


def _draw_link(painter: QPainter, source: Rect, target: Card | None, point: Point, otherwise: str) -> None:
    end = target.box.border_towards(source.centre) if target and target.box != source else point
    draw_arrow(painter, Curve((source.border_towards(end), end)), theme.colour("accent"), 2)
    if target:
        _outline(painter, target.box, "accent", filled=False)
    _caption(painter, f"Transition to {target.title}" if target else otherwise, point, "accent")


def _outline(painter: QPainter, box: Rect, role: Role, *, filled: bool) -> None:
    painter.setPen(Qt.PenStyle.NoPen if filled else QPen(theme.colour(role), 2, Qt.PenStyle.DashLine))
    painter.setBrush(theme.colour(role, 1 if filled else 0.12))
    painter.drawRoundedRect(primitives.rect(box.grown(0.5 if filled else 4)), CORNER, CORNER)


def _caption(painter: QPainter, text: str, point: Point, role: Role) -> None:
    """At the pointer, and of one size at any zoom."""
    if text:
        at = primitives.point_of(painter.transform().map(primitives.qt_point(point)))
        half = primitives.measure(text, Style.SMALL) / 2 + theme.GAP
        centre = complex(min(at.real + 12 + half, painter.window().width() - half), at.imag + 22)
        painter.save()
        painter.resetTransform()
        primitives.draw_pill(painter, text, centre, theme.colour(role), theme.colour("on_accent"))
        painter.restore()
