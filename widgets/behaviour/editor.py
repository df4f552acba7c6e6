"""The commands that need more than the model: a prompt, the clipboard, a file dialog or the camera."""

import json
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import partial

from PySide6.QtCore import QMimeData, QPoint, QRect
from PySide6.QtWidgets import QApplication

from engine.ai import grammar
from engine.ai.editing import values
from engine.ai.editing.structure import Holds, holds
from engine.ai.layout.geometry import Point
from engine.editor.behaviour import (
    actions,
    cards,
    drops,
    keyboard_navigation,
    palette,
    state_actions,
    subtrees,
)
from engine.editor.behaviour.cards import Card
from engine.editor.behaviour.operands import Operands
from engine.editor.behaviour.palette import Offer
from engine.ogt.problems import Refused
from widgets import theme
from widgets.behaviour.canvas import GraphCanvas
from widgets.behaviour.popups import TextPopup
from widgets.exporting import ask_where_to_export
from widgets.forms.search import Choice, SearchPopup
from widgets.parts import follow

DECLARATIONS_TYPE = "application/x-playbench-declarations"
NAMES_TYPE = "application/x-playbench-node-names"

_CONDITION_HINT = "Add a condition, such as sees or after 2"
_NODE_HINT = "Add a node. Shift+Enter adds it beside"
_COMMENT_LINES = 4
_NUDGE = 2 * state_actions.GRID
_NEW_STATE_CENTRE = complex(64, cards.HEAD_HEIGHT / 2)


class GraphEditor:
    """Each method may raise `Refused`."""

    def __init__(self, canvas: GraphCanvas, find: Callable[[], None]) -> None:
        self.canvas, self.model, self.live, self.find = canvas, canvas.model, canvas.live, find
        self._operands = self.model.session.model(Operands)

    @property
    def card(self) -> Card | None:
        return self.model.diagram.card_of(self.model.current) if self.model.current else None

    def add(self, typed: str = "") -> None:
        """A node, or in a machine a state, or on a transition a check."""
        model, current = self.model, self.model.current
        model.editable()
        is_on_transition = current is not None and holds(current) is Holds.CHECKS
        if model.diagram.is_machine and not is_on_transition:
            return self.add_state(None, False, typed)

        def offers(text: str) -> list[Offer]:
            found = self._nodes(text)
            return palette.condition_offers(text, found) if is_on_transition else actions.by_fit(model, found)

        def chosen(offer: Offer, beside: bool) -> None:
            actions.add(model, offer.text, beside=beside)

        with suppress(Refused):
            slot = actions.slot_for(model, [grammar.CHECK.keyword])
            self.canvas.pending_drop = drops.drop_for(model.diagram, slot)
        return self._choose(_CONDITION_HINT if is_on_transition else _NODE_HINT, offers, chosen, typed)

    def add_state(self, point: Point | None, connected: bool, typed: str = "") -> None:
        model, behaviour = self.model, self.model.editable()
        source = model.current if connected else None
        corner = None if point is None else point - _NEW_STATE_CENTRE

        def chosen(offer: Offer, _: bool) -> None:
            if source:
                state_actions.connect(model, source, offer.text, corner)
            else:
                state_actions.add_state(model, offer.text, corner)

        hint = "The state to go to" if connected else "The new state's name"
        self._choose(
            hint, lambda text: palette.state_offers(text, behaviour, existing=connected), chosen, typed, point
        )

    def wrap(self) -> None:
        actions.chosen(self.model)
        self._choose(
            "Wrap in",
            lambda text: palette.kind_offers(self._nodes(text), parents_only=True),
            lambda offer, _: actions.wrap(self.model, offer.detail),
        )

    def change_kind(self) -> None:
        def chosen(offer: Offer, _: bool) -> None:
            actions.change_kind(self.model, offer.text, keep_values=not offer.has_values)

        actions.chosen(self.model)
        self._choose("Change into", lambda text: palette.kind_offers(self._nodes(text)), chosen)

    def rename(self) -> None:
        if entry := self.model.current:
            self.model.editable()
            text, done = actions.text_to_edit(self.model, entry)
            self._retype("Name or values", text, done, 1)

    def extract(self) -> None:
        def chosen(offer: Offer, _: bool) -> None:
            subtrees.extract(self.model, offer.text)

        offers, name = partial(subtrees.file_offers, self.model), subtrees.suggested_name(self.model)
        self._choose("The new file's name", offers, chosen, name, is_suggestion=True)

    def comment(self) -> None:
        if entry := self.model.current:
            self.model.editable()
            self._retype(
                "Comment",
                values.comment_of(entry),
                lambda text: self.model.apply(values.set_comment(entry, text)),
                _COMMENT_LINES,
            )

    def open(self) -> None:
        """A state or a `use` opens as a tree; anything else, in the inspector."""
        current = self.model.current
        if current and current.key == "state" and not self.model.opened:
            self.model.open_state(current)
        elif current and self.model.used_by(current):
            self.model.open_use(current)
        else:
            self.model.session.show_panel("inspector")
            self.model.form_wanted.emit()

    def show_tables(self) -> None:
        self.model.select([])
        self.open()

    def back(self) -> None:
        if self.canvas.cancel_gesture():
            return
        if self.live.step is not None:
            self.live.stop_stepping()
        elif self.model.opened or self.model.calls:
            self.model.go_up()
        else:
            self.model.select([])

    def copy(self) -> None:
        clip, data = actions.copy(self.model), QMimeData()
        data.setText(clip.text)
        data.setData(DECLARATIONS_TYPE, clip.declarations.encode())
        data.setData(NAMES_TYPE, json.dumps(clip.names).encode())
        QApplication.clipboard().setMimeData(data)

    def cut(self) -> None:
        self.copy()
        actions.delete(self.model)

    def paste(self) -> None:
        data = QApplication.clipboard().mimeData()
        declarations = bytes(data.data(DECLARATIONS_TYPE).data()).decode(errors="replace") if data else ""
        text = data.text() if data else ""
        names = json.loads(bytes(data.data(NAMES_TYPE).data()) or "[]") if data else []
        text = f"{declarations}\n\n{text}" if declarations else text
        actions.add(self.model, text, verb="Paste", names=names)

    def walk(self, way: Point, *, extend: bool = False) -> None:
        diagram, card = self.model.diagram, self.card
        if (
            target := keyboard_navigation.neighbour(diagram, card, way)
            if card
            else next(iter(diagram.cards), None)
        ):
            kept = [entry.line for entry in self.model.selected if extend and entry is not target.entry]
            self.model.select([*kept, target.line])
            self.canvas.bring_into_sight(target.line)
        elif card and card.hidden and diagram.direction and diagram.direction.upright_point(way) == 1j:
            actions.toggle_fold(self.model)

    def push(self, way: Point) -> None:
        """Move the selection as an arrow points: among its siblings, in or out, or across the page."""
        direction = self.model.diagram.direction
        if direction is None and actions.chosen(self.model)[0].key == "state":
            return state_actions.nudge_states(self.model, way * _NUDGE)
        way = direction.upright_point(way) if direction else way.real + way.imag
        if way.real:
            return actions.shift(self.model, int(way.real))
        return (actions.move_in if way.imag > 0 else actions.move_out)(self.model)

    def export(self, suffix: str) -> None:
        from widgets.behaviour.export import export

        if file := self.model.file:
            start = self.model.session.project.folder / f"{file.path.stem}.{suffix}"
            if path := ask_where_to_export(
                self.canvas, "Export the graph", start, {f".{suffix}": suffix.upper()}
            ):
                export(self.model.diagram, path)
                self.model.session.notify(f"Exported {path.name}.")

    def _nodes(self, typed: str) -> list[Offer]:
        return palette.node_offers(
            typed, self.model.editable(), self._operands.names(), self._operands.subtrees()
        )

    def area_of_card(self) -> QRect:
        """On the screen; with no selection, a point in the canvas."""
        canvas, card = self.canvas, self.card
        middle = QPoint(canvas.width() // 3, canvas.height() // 3)
        corners = (
            (canvas.pixel_of(card.box.corner), canvas.pixel_of(card.box.corners[-1]))
            if card
            else (middle, middle)
        )
        return QRect(*(canvas.mapToGlobal(corner) for corner in corners))

    def _choose(
        self,
        hint: str,
        offers: Callable[[str], Sequence[Offer]],
        chosen: Callable[[Offer, bool], object],
        typed: str = "",
        at: Point | None = None,
        *,
        is_suggestion: bool = False,
    ) -> None:
        """Typing goes on after `typed`, or replaces it if it is only a suggestion."""

        def take(offer: Offer, shift: bool) -> None:
            with self.model.session.complaining():
                chosen(offer, shift)

        def choice(offer: Offer) -> Choice:
            icon = theme.icon(offer.icon, "faint" if offer.fault else offer.role)
            plain, shifted = partial(take, offer, False), partial(take, offer, True)
            return Choice(offer.title, plain, offer.detail, icon, offer.help, offer.fault, shifted)

        if self.model.current:
            self.canvas.bring_into_sight(self.model.current.line)
        chooser = SearchPopup(self.canvas, hint, lambda text: [*map(choice, offers(text))], typed)
        below = self.area_of_card().bottomLeft()
        chooser.closed.connect(self._forget_drop)
        follow(chooser, self.model.edited, lambda _: chooser.close())
        corner = (
            below + QPoint(0, 2 * theme.GAP)
            if at is None
            else self.canvas.mapToGlobal(self.canvas.pixel_of(at))
        )
        chooser.open_at(corner)
        (chooser.search.selectAll if is_suggestion else chooser.search.deselect)()
        self.canvas.update()

    def _forget_drop(self) -> None:
        self.canvas.pending_drop = None
        self.canvas.update()

    def _retype(self, name: str, text: str, done: Callable[[str], object], lines: int) -> None:
        document = self.model.editable().document

        def take(typed: str) -> None:
            if self.model.file and self.model.file.document is document:
                with self.model.session.complaining():
                    done(typed)

        TextPopup(self.canvas, name, text, take, lines=lines).open_over(self.area_of_card())
